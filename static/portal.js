// All state is in the URL, so every control just leads to another one.

// On a narrow screen the filters are a panel, which takes the focus when it opens and gives it back when it closes.
const filters = document.querySelector("[data-open-when-wide]");
const wide = matchMedia("(min-width: 50rem)");
if (filters) {
  const summary = filters.querySelector("summary");
  const show = (open) => {
    const hadFocus = filters.contains(document.activeElement);
    filters.open = open;
    if (hadFocus) (open ? filters.querySelector(".panel") : summary).focus({ preventScroll: open });
  };
  wide.onchange = () => show(wide.matches);
  show(wide.matches);
  filters.addEventListener("click", (event) => {
    if (!event.target.closest("summary, [data-close]")) return;
    event.preventDefault();
    // Safari does not focus what is tapped.
    summary.focus();
    show(!filters.open);
  });
  filters.addEventListener("keydown", ({ key }) => key === "Escape" && !wide.matches && show(false));
}

// Focus and scroll position survive the step, so that she can tick one box after another.
function rememberPlace(control) {
  const id = control.dataset.focus ?? control.id;
  sessionStorage.setItem("place", JSON.stringify({ id, y: scrollY, inFilters: filters?.contains(control) }));
}

const place = JSON.parse(sessionStorage.getItem("place"));
sessionStorage.removeItem("place");
if (place) {
  const panel = place.inFilters ? filters?.querySelector(".panel") : null;
  if (panel) filters.open = true;
  (document.getElementById(place.id) ?? panel)?.focus({ preventScroll: true });
  scrollTo(0, place.y);
}

filters?.addEventListener("submit", ({ submitter }) => submitter && rememberPlace(submitter));

document.addEventListener("change", ({ target }) => {
  if (target.dataset.href) {
    rememberPlace(target);
    location.assign(new URL(target.dataset.href, document.baseURI));
  } else if ("submit" in target.dataset) {
    rememberPlace(target);
    target.form.requestSubmit();
  }
});

document.addEventListener("click", ({ target }) => {
  if (target.dataset.focus) rememberPlace(target);
  const kind = "addConcept" in target.dataset ? "label" : "addGroup" in target.dataset ? "fieldset" : null;
  const spare = kind && target.form.querySelector(`${kind}[hidden]`);
  if (spare) {
    spare.hidden = false;
    spare.querySelector("input").focus();
  }
});

function parameter(control) {
  const { prefix, ticked } = control.dataset;
  const value = control.value.trim();
  if (prefix?.endsWith("year:")) {
    // In a corpus that begins before the era, -44 is a year, and not all years up to 44.
    const dash = control.placeholder.startsWith("-") ? /–|(?<=\d)-/ : /[-–]/;
    return value && prefix + value.replace(/\s/g, "").replace(dash, "..");
  }
  if (prefix?.endsWith("day:")) {
    const last = control.closest(".days").querySelector("[data-last]").value;
    return (value || last) && prefix + (value === last ? value : `${value}..${last}`);
  }
  if (prefix) return value && prefix + value;
  // What she ticked belongs to the seeds that she ticked it for, and a dropped sense to exactly those.
  const seeds = (text) => text.toLowerCase().replace(/\{.*?\}/g, "").split(/\s*[,;]\s*/).filter(Boolean).sort();
  const [now, before] = [seeds(value), seeds(control.defaultValue ?? "")];
  if (ticked && now.some((seed) => before.includes(seed))) {
    const kept = ticked.split(",").filter((part) => `${now}` === `${before}` || !part.startsWith("-"));
    return [value, ...kept].join();
  }
  return control.value;
}

document.addEventListener(
  "formdata",
  ({ target: form, formData }) => {
    if (form.method !== "get") return;
    const controls = [...form.elements].filter((control) => control.name && control.type !== "submit");
    for (const control of controls) formData.delete(control.name);
    for (const control of controls) {
      const unticked = ["checkbox", "radio"].includes(control.type) && !control.checked;
      if (!unticked && parameter(control)) formData.append(control.name, parameter(control));
    }
  },
  true,
);

// After the back button, controls must show the address's state, not what she last clicked.
addEventListener("pageshow", () => {
  for (const box of document.querySelectorAll("[data-href]")) box.checked = box.defaultChecked;
  for (const control of document.querySelectorAll("[data-submit]")) control.form.reset();
});

// A library's server may be down, or may have moved its images; the link to the image stays.
for (const image of document.querySelectorAll(".facsimile img")) {
  const drop = () => image.closest(".reading-room").classList.replace("with-image", "image-failed");
  if (image.complete && !image.naturalWidth) drop();
  else image.addEventListener("error", drop);
}

// A library's server may be down, or out of reach.
for (const image of document.querySelectorAll("img[data-missing]")) {
  image.decode().catch(() => image.replaceWith(image.dataset.missing));
}

// A pasted list has a line or a cell for each seed, which an input would run together.
document.addEventListener("paste", (event) => {
  const { target } = event;
  const seeds = event.clipboardData.getData("text").trim().split(/\s*[\r\n\t]\s*/);
  if (target.name !== "concept" || seeds.length < 2) return;
  event.preventDefault();
  target.setRangeText(seeds.join(", "), target.selectionStart, target.selectionEnd, "end");
});
