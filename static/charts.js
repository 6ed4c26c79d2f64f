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

const ruler = document.createElement("canvas").getContext("2d");

// The text in lines of at most `width` pixels, with a little to spare, since other programs have other fonts.
function wrapped(text, font, width) {
  ruler.font = font;
  const lines = [];
  for (const word of text.match(/[^ \n\t]{1,70}/gu) ?? []) {
    const fits = lines.length && ruler.measureText(`${lines.at(-1)} ${word}`).width < 0.95 * width;
    lines.push(fits ? `${lines.pop()} ${word}` : word);
  }
  return lines;
}

// Names that do not fit in one row stand one below the other, and the figure grows to hold them all.
function makeRoomForLegend(data, layout, width) {
  const named = data.filter((trace) => layout.showlegend && trace.name && trace.showlegend !== false);
  const font = `${layout.font.size}px ${layout.font.family}`;
  const [sample, room] = [50, width - layout.margin.l - layout.margin.r];
  if (wrapped(named.map((trace) => trace.name).join(" "), font, room - sample * named.length).length < 2) return;
  let height = 0;
  for (const trace of named) {
    const lines = wrapped(trace.name, font, room - sample - 40);
    trace.name = lines.join("<br>");
    height += Math.max(16, 1.3 * layout.font.size * lines.length) + 3;
  }
  layout.margin.t += height;
  layout.height += height;
  Object.assign(layout.legend, { orientation: "v", tracegroupgap: 0, maxheight: layout.height });
}

const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replace(/[\0-\x1f]/g, " ");

// Where there is a question, every chart of the page is about it.
const asked = document.getElementById("asked");
const usualTitle = [asked?.dataset.title, document.title].filter(Boolean).join(" · ");

// A finding's own page of figures has no such control.
function offerTitle(figure) {
  const control = document.getElementById("retitling")?.content.firstElementChild.cloneNode(true);
  if (!control) return;
  control.querySelector("input").value = usualTitle;
  figure.querySelector("figcaption").append(control);
}

// A saved image leaves the page behind, so it takes a title and its caption along. They are set above and
// below Plotly's drawing, where nothing of that can run into them. All is done on the SVG's text, since the
// page's security policy objects to parsing its styles.
async function standalone(figure) {
  const [width, inset] = [1000, 12];
  const { data, layout } = described(figure);
  const { family, color } = layout.font;
  makeRoomForLegend(data, layout, width);
  const drawn = await Plotly.toImage({ data, layout }, { format: "svg", imageDataOnly: true, width, height: layout.height });
  const parts = ['<rect width="100%" height="100%" fill="#fff"/>'];
  let y = inset;

  function write(text, size, weight = "normal") {
    const style = `fill="${color}" font-family="${family}" font-size="${size}" font-weight="${weight}"`;
    for (const line of wrapped(text ?? "", `${weight} ${size}px ${family}`, width - 2 * inset)) {
      y += Math.round(1.35 * size);
      parts.push(`<text x="${inset}" y="${y}" ${style}>${escaped(line)}</text>`);
    }
  }

  const caption = figure.querySelector("figcaption").cloneNode(true);
  for (const part of caption.querySelectorAll(".on-screen")) part.remove();
  write(figure.querySelector(".retitling input")?.value ?? usualTitle, 15, "bold");
  parts.push(`<g class="drawing" transform="translate(0 ${y + 8})">${drawn.replace(/^<svg[^>]*>|<\/svg>$/g, "")}</g>`);
  y += 8 + layout.height;
  for (const text of [figure.dataset.says, asked?.textContent, caption.textContent]) write(text, 12);
  const size = `width="${width}" height="${y + inset}" viewBox="0 0 ${width} ${y + inset}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size}>${parts.join("\n")}</svg>`;
}

async function asPng(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  // Safari draws nothing on a canvas of over 16 million pixels.
  const scale = Math.min(3, Math.sqrt(16e6 / image.width / image.height));
  const canvas = Object.assign(document.createElement("canvas"), { width: scale * image.width, height: scale * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

async function save(figure, format) {
  const svg = await standalone(figure);
  const href = URL.createObjectURL(format === "png" ? await asPng(svg) : new Blob([svg], { type: "image/svg+xml" }));
  const download = `${figure.dataset.name.replace(/\W/g, "-")}.${format}`;
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// On a phone, margins and labels must leave room for the data.
function narrow(data, layout) {
  layout.font.size = 11;
  layout.margin = { ...layout.margin, l: 12, r: 12 };
  const { xaxis, yaxis, grid } = layout;
  if (grid) {
    // Panels stand one below the other.
    const rows = layout.annotations.length;
    layout.height *= rows / grid.rows;
    layout.margin.l = 42;
    Object.assign(grid, { rows, columns: 1 });
  }
  if (xaxis.title) xaxis.title.text = xaxis.title.text.replace(", ", ",<br>");
  if (yaxis.ticktext) {
    // The names of rows go above them.
    const above = { xref: "paper", x: 0, xanchor: "left", yshift: 16, showarrow: false, bgcolor: "#fff" };
    layout.annotations = yaxis.ticktext.map((text, row) => ({ text, y: yaxis.tickvals[row], ...above }));
    layout.height += 8 * yaxis.ticktext.length + 16;
    yaxis.showticklabels = false;
  }
}

// Plotly takes every lifted finger for a click, also one that has scrolled the page.
function watchSwipes(plot) {
  const SLIP = 10;
  let start = null;
  let swiped = false;
  const listen = (type, listener) => plot.addEventListener(type, listener, { capture: true, passive: true });
  listen("pointerdown", (event) => ([start, swiped] = [event, !event.isPrimary]));
  // The browser cancels the pointer when it begins to scroll or zoom.
  listen("pointercancel", () => (swiped = true));
  listen("pointermove", ({ screenX, screenY, buttons }) => {
    swiped ||= Boolean(buttons && start) && Math.hypot(screenX - start.screenX, screenY - start.screenY) > SLIP;
  });
  return () => swiped;
}

for (const figure of document.querySelectorAll(".chart")) {
  const plot = figure.querySelector(".plot");
  const { data, layout } = described(figure);
  if (plot.clientWidth < 520) narrow(data, layout);
  makeRoomForLegend(data, layout, plot.clientWidth);
  plot.style.height = `${layout.height}px`;
  Plotly.newPlot(plot, data, { dragmode: false, ...layout }, { responsive: true, displayModeBar: false });
  offerTitle(figure);
  const wasSwipe = watchSwipes(plot);
  plot.on("plotly_click", ({ points }) => {
    const target = address(points[0]);
    if (target && !wasSwipe()) location.assign(target);
  });
  for (const button of figure.querySelectorAll("[data-image]")) {
    button.addEventListener("click", () => save(figure, button.dataset.image));
  }
}
