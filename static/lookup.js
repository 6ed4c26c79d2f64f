// The box in the masthead shows what she may mean while she types, so that she need not leave her page.
{
  const PAUSE = 200;
  const form = document.querySelector(".lookup");
  const [box, panel] = [form.elements.find, form.querySelector(".found")];
  let timer, asking;

  const forget = () => {
    clearTimeout(timer);
    asking?.abort();
  };

  const close = () => {
    forget();
    panel.hidden = true;
  };

  const ask = async () => {
    forget();
    if (box.value.trim().length < 2) return close();
    asking = new AbortController();
    try {
      const reply = await fetch(`${form.action}?${new URLSearchParams(new FormData(form))}`, { signal: asking.signal });
      const found = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("found");
      panel.replaceChildren(...(found?.childNodes ?? []));
      panel.hidden = !found;
    } catch (error) {
      // Enter still leads to the page, which says what is wrong.
      if (error.name !== "AbortError") close();
    }
  };

  box.addEventListener("input", () => {
    forget();
    timer = setTimeout(ask, PAUSE);
  });

  form.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !panel.hidden) {
      event.preventDefault();
      box.focus();
      close();
    }
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    if (panel.hidden) return ask();
    const stops = [box, ...panel.querySelectorAll("a")];
    stops.at((stops.indexOf(document.activeElement) + step) % stops.length).focus();
  });

  // Not on focusout: Safari does not focus a link that is clicked.
  for (const type of ["pointerdown", "focusin"]) {
    document.addEventListener(type, ({ target }) => form.contains(target) || close());
  }

  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.metaKey || event.ctrlKey !== event.altKey || event.target.closest("input, textarea, select")) return;
    event.preventDefault();
    const selected = `${getSelection()}`.trim().slice(0, box.maxLength);
    box.focus();
    if (selected) box.value = selected;
    box.select();
    ask();
  });
}
