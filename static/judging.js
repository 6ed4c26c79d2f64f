// Judging pooled pages by keyboard, without leaving the list.

const cards = [...document.querySelectorAll(".pooled")];
// Verdicts are sent one after another, so that a quick correction cannot overtake what it corrects.
let sending = Promise.resolve();

function move(from, step) {
  const next = cards[cards.indexOf(from) + step] ?? (step > 0 && document.getElementById("more"));
  if (!next) return;
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: "center" });
}

async function send(card, button, body) {
  const reply = await fetch(card.action, { method: "POST", body }).catch(() => null);
  const answer = reply?.ok && new DOMParser().parseFromString(await reply.text(), "text/html");
  const metrics = answer && answer.getElementById("metrics");
  document.getElementById("unsaved").hidden = Boolean(metrics);
  if (!metrics) return document.getElementById("unsaved").scrollIntoView();
  document.getElementById("metrics").replaceChildren(...metrics.childNodes);
  for (const each of card.querySelectorAll("[aria-pressed]")) each.setAttribute("aria-pressed", each === button);
}

for (const card of cards) {
  card.addEventListener("submit", (event) => {
    event.preventDefault();
    const button = event.submitter;
    const body = new URLSearchParams(new FormData(card, button));
    sending = sending.then(() => send(card, button, body));
    if (button.value !== "none") move(card, 1);
  });
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select, textarea")) return;
  const card = event.target.closest(".pooled");
  if (!card) {
    if (["j", "k", "y", "n"].includes(event.key)) move(null, event.target.id === "more" ? cards.length : 1);
  } else if (event.key === "j" || event.key === "k") {
    move(card, event.key === "j" ? 1 : -1);
  } else {
    [...card.querySelectorAll("button")].find((button) => button.dataset.key === event.key)?.click();
  }
});
