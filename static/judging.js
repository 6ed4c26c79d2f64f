// Verdicts on pages: on the judging screen, in its list of judged pages, and among the hits of a search.

const unsaved = document.getElementById("unsaved");
const screen_ = document.querySelector(".judging");
const again = document.querySelector("[data-again]");

// Sends what she has said to one address. One request at a time, so that no correction overtakes what it corrects.
class Sender {
  static all = new Map();
  waiting = {};
  sending = null;

  static of(element) {
    const { action, build, concept } = element.closest("[data-action]").dataset;
    const key = `${action} ${concept}`;
    if (!Sender.all.has(key)) Sender.all.set(key, Object.assign(new Sender(), { action, build, concept }));
    return Sender.all.get(key);
  }

  get isIdle() {
    return !this.sending && !Object.keys(this.waiting).length;
  }

  add(said) {
    this.waiting = Sender.merged(this.waiting, said);
    this.send();
  }

  static merged(earlier, later) {
    return { ...earlier, ...later, judgements: { ...earlier?.judgements, ...later.judgements } };
  }

  post(said) {
    const body = JSON.stringify({ ...said, build: this.build, concept: this.concept });
    return fetch(this.action, { method: "POST", headers: { "Content-Type": "application/json" }, body, keepalive: true });
  }

  async send() {
    if (this.sending || this.isIdle) return;
    [this.sending, this.waiting] = [this.waiting, {}];
    const reply = await this.post(this.sending).catch(() => null);
    const answer = await reply?.json().catch(() => null);
    const sent = this.sending;
    this.sending = null;
    unsaved.hidden = Boolean(reply?.ok && answer);
    if (!unsaved.hidden) {
      this.waiting = Sender.merged(sent, this.waiting);
      unsaved.querySelector("span").textContent = answer?.detail ?? "";
      return;
    }
    if (this.concept) this.concept = renamed(this.concept, answer.concept);
    saved(sent.judgements);
    this.send();
  }

  // She leaves: whatever is not known to have arrived goes now, after the request that is under way.
  flush() {
    if (!this.isIdle) this.post({ ...Sender.merged(this.sending, this.waiting), latest: true });
  }
}

// A new lesson has a new name, which the address and every link and form must carry.
function renamed(old, now) {
  const swapped = (address) => {
    const url = new URL(address, document.baseURI);
    const pairs = [...url.searchParams].map(([name, value]) => [name, name === "concept" && value === old ? now : value]);
    url.search = new URLSearchParams(pairs).toString().replaceAll("%2C", ",").replaceAll("%3A", ":");
    return url;
  };
  for (const name of ["href", "action", "data-href"]) {
    for (const each of document.querySelectorAll(`[${name}*="concept="]`)) each.setAttribute(name, swapped(each.getAttribute(name)));
  }
  for (const input of document.querySelectorAll("input[name=concept]")) {
    const { whole, ticked } = input.dataset;
    if (whole === old) {
      const others = ticked.split(",").filter((part) => part && !part.startsWith("lesson:"));
      Object.assign(input.dataset, { whole: now, ticked: [...others, ...(now.match(/lesson:\w+$/) ?? [])].join() });
    } else if (input.value === old) input.value = now;
  }
  history.replaceState(history.state, "", again.href);
  return now;
}

const groups = (page) => [...document.querySelectorAll(".verdicts")].filter((group) => group.dataset.page === page);
const verdictOf = (group) => JSON.parse(group.querySelector("[aria-pressed=true]")?.dataset.verdict ?? "null");

function say(group, verdict) {
  const sender = Sender.of(group);
  for (const each of groups(group.dataset.page).filter((each) => Sender.of(each) === sender)) {
    for (const button of each.children) button.setAttribute("aria-pressed", JSON.parse(button.dataset.verdict) === verdict);
  }
  sender.add({ judgements: { [group.dataset.page]: verdict } });
}

// The screen.

const cards = [...document.querySelectorAll(".to-judge")];
const done = document.querySelector("[data-done]");
const counter = document.querySelector("[data-count]");
const groupOf = (card) => card.querySelector(".verdicts");
const judgedPages = () => [...document.querySelectorAll(".verdicts")].filter((group) => verdictOf(group) !== null);
const onDisk = new Set(judgedPages().map((group) => group.dataset.page));
const unlisted = counter?.dataset.count - onDisk.size;
const firstOpen = () => cards.concat([null]).findIndex((card) => !card || verdictOf(groupOf(card)) === null);
let at = firstOpen();
let isFinishing = false;

function saved(judgements) {
  for (const [page, verdict] of Object.entries(judgements)) verdict === null ? onDisk.delete(page) : onDisk.add(page);
  if (counter) counter.textContent = (unlisted + onDisk.size).toLocaleString(document.documentElement.lang);
  document.getElementById("applied")?.removeAttribute("hidden");
  if (screen_ && at === cards.length) isFinishing = true;
  if (isFinishing && Sender.of(screen_).isIdle) nextRound();
}

function nextRound() {
  sessionStorage.setItem("place", JSON.stringify({ id: "", y: scrollY }));
  sessionStorage.setItem("judging", "on");
  location.replace(again.href);
}

function show(position) {
  at = Math.max(0, position);
  isFinishing = false;
  cards.forEach((card, each) => (card.hidden = each !== at));
  done.hidden = at < cards.length;
  (cards[at] ?? done).focus({ preventScroll: true });
  if (cards[at]?.getBoundingClientRect().top < 0) cards[at].scrollIntoView();
}

function answer(verdict) {
  // Nothing further counts as judged while a verdict could not be saved.
  if (!cards[at] || !unsaved.hidden) return unsaved.hidden || Sender.of(screen_).send();
  say(groupOf(cards[at]), verdict);
  show(firstOpen());
}

const keys = {
  y: () => answer(true),
  j: () => document.documentElement.lang === "de" && answer(true),
  n: () => answer(false),
  "?": () => answer("unsure"),
  u() {
    if (!cards[at] || verdictOf(groupOf(cards[at])) === null) show(at - 1);
    if (cards[at] && verdictOf(groupOf(cards[at])) !== null) say(groupOf(cards[at]), null);
  },
  w() {
    const button = cards[at]?.querySelector("[data-key=w]");
    if (!button) return;
    const isOpen = button.ariaExpanded !== "true";
    button.ariaExpanded = isOpen;
    cards[at].querySelector("[data-whole]").hidden = !isOpen;
    cards[at].querySelector("[data-passage]").hidden = isOpen;
  },
  ArrowLeft: () => show(at - 1),
  ArrowRight: () => show(Math.min(at + 1, firstOpen())),
};

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  if (unsaved.contains(button)) return Sender.all.forEach((sender) => sender.send());
  if (button.dataset.key) return keys[button.dataset.key]();
  if (!button.dataset.verdict) return;
  const verdict = JSON.parse(button.dataset.verdict);
  if (button.closest(".to-judge")) answer(verdict);
  else say(button.parentElement, verdict === verdictOf(button.parentElement) ? null : verdict);
});

if (screen_) {
  document.addEventListener("keydown", (event) => {
    const act = keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!act || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches("input, select, textarea")) return;
    event.preventDefault();
    act();
  });
  const meaning = screen_.querySelector("textarea");
  meaning?.addEventListener("change", () => Sender.of(meaning).add({ meaning: meaning.value }));
  if (sessionStorage.getItem("judging")) show(at);
  sessionStorage.removeItem("judging");
}

addEventListener("pagehide", () => {
  document.activeElement?.blur();
  Sender.all.forEach((sender) => sender.flush());
});
addEventListener("beforeunload", (event) => unsaved.hidden || event.preventDefault());
