// Draws the figures that the server describes. A click on a point opens the pages behind it.

function address(point) {
  const [link, own] = [point.data.meta, point.customdata];
  if (!link || own == null) return null;
  const at = link.lastIndexOf("__when__");
  return new URL(link.slice(0, at) + own + link.slice(at + "__when__".length), document.baseURI);
}

for (const figure of document.querySelectorAll(".chart")) {
  const plot = figure.querySelector(".plot");
  const { data, layout } = JSON.parse(figure.querySelector("script").textContent);
  plot.style.height = `${layout.height}px`;
  Plotly.newPlot(plot, data, { dragmode: false, ...layout }, { responsive: true, displayModeBar: false });
  plot.on("plotly_click", ({ points }) => {
    const target = address(points[0]);
    if (target) location.assign(target);
  });
  for (const button of figure.querySelectorAll("[data-image]")) {
    const format = button.dataset.image;
    const filename = figure.dataset.name.replace(/\W/g, "-");
    const size = { width: 1000, height: layout.height, scale: format === "png" ? 3 : 1 };
    button.addEventListener("click", () => Plotly.downloadImage(plot, { format, filename, ...size }));
  }
}
