// A line opens in place: its whole page appears below it, scrolled to the word.

async function open(button) {
  const line = button.closest("tr");
  const row = Object.assign(document.createElement("tr"), { className: "opened" });
  const cell = Object.assign(row.insertCell(), { colSpan: line.cells.length });
  const link = line.querySelector("a");
  const title = Object.assign(document.createElement("a"), { href: link.href, textContent: link.title });
  const sheet = Object.assign(document.createElement("div"), { className: "source", tabIndex: 0, lang: button.parentNode.lang });
  cell.append(title, sheet);
  line.after(row);
  try {
    // The server counts characters, and JavaScript counts halves of some.
    const text = [...(await (await fetch(button.dataset.page)).json()).text];
    const [start, word] = [Number(button.dataset.start), button.firstChild.cloneNode(true)];
    const length = [...word.textContent].length;
    sheet.append(text.slice(0, start).join(""), word, text.slice(start + length).join(""));
    sheet.scrollTop = word.offsetTop - sheet.clientHeight / 2;
  } catch {
    sheet.textContent = line.closest("table").dataset.failed;
  }
}

function toggle(button) {
  const opening = button.ariaExpanded !== "true";
  button.ariaExpanded = opening;
  if (opening) open(button);
  else button.closest("tr").nextElementSibling.remove();
}

const lines = document.querySelector(".concordance");
lines?.addEventListener("click", ({ target }) => target.closest("[data-page]") && toggle(target.closest("[data-page]")));
lines?.addEventListener("keydown", ({ key, target }) => {
  const line = target.closest(".opened")?.previousElementSibling ?? target.closest("tr");
  const button = line?.querySelector("[aria-expanded=true]");
  if (key !== "Escape" || !button) return;
  toggle(button);
  button.focus();
});
