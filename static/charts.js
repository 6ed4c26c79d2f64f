// Draws the figures that the server describes. A click on a point opens the pages behind it.

function address(point) {
  const [link, own] = [point.data.meta, point.customdata];
  if (!link || own == null) return null;
  const at = link.lastIndexOf("__when__");
  return new URL(link.slice(0, at) + own + link.slice(at + "__when__".length), document.baseURI);
}

// The figure as the server sent it. This is what is saved, whatever the screen.
function described(figure) {
  return JSON.parse(figure.querySelector("script").textContent);
}

// A saved image leaves the page behind, so it must say what it shows.
function titled(figure) {
  const { data, layout } = described(figure);
  const text = figure.dataset.title.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const title = { text, x: 0.01, y: 1, yanchor: "top", pad: { t: 10 }, font: { size: 15 } };
  return { data, layout: { ...layout, title, margin: { ...layout.margin, t: layout.margin.t + 30 } } };
}

// On a phone, margins and labels must leave room for the data.
function narrow(data, layout) {
  layout.font.size = 11;
  layout.margin = { ...layout.margin, l: 12, r: 12 };
  for (const trace of data) trace.name &&= trace.name.replace(/(?=.{30})(.{15,28}) /g, "$1<br>");
  const { xaxis, yaxis } = layout;
  if (xaxis.title) xaxis.title.text = xaxis.title.text.replace(", ", ",<br>");
  if (yaxis.ticktext) {
    // The names of rows go above them.
    const above = { xref: "paper", x: 0, xanchor: "left", yshift: 16, showarrow: false, bgcolor: "#fff" };
    layout.annotations = yaxis.ticktext.map((text, row) => ({ text, y: yaxis.tickvals[row], ...above }));
    layout.height += 8 * yaxis.ticktext.length + 16;
    yaxis.showticklabels = false;
  }
}

for (const figure of document.querySelectorAll(".chart")) {
  const plot = figure.querySelector(".plot");
  const { data, layout } = described(figure);
  const { height } = layout;
  if (plot.clientWidth < 520) narrow(data, layout);
  plot.style.height = `${layout.height}px`;
  Plotly.newPlot(plot, data, { dragmode: false, ...layout }, { responsive: true, displayModeBar: false });
  plot.on("plotly_click", ({ points }) => {
    const target = address(points[0]);
    if (target) location.assign(target);
  });
  for (const button of figure.querySelectorAll("[data-image]")) {
    const format = button.dataset.image;
    const filename = figure.dataset.name.replace(/\W/g, "-");
    const size = { width: 1000, height: height + 30, scale: format === "png" ? 3 : 1 };
    button.addEventListener("click", () => Plotly.downloadImage(titled(figure), { format, filename, ...size }));
  }
}
