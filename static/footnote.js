// Not navigator.clipboard, which a portal on plain http in a seminar's network does not have.
{
  const note = document.getElementById("footnote");
  const [button, done] = ["[data-copy]", "[data-copied]"].map((each) => document.querySelector(each));
  const fill = (event) => {
    event.preventDefault();
    event.clipboardData.setData("text/plain", note.textContent);
    event.clipboardData.setData("text/html", note.innerHTML);
  };
  button.hidden = false;
  button.addEventListener("click", () => {
    // Where the browser refuses, the note is at least selected.
    getSelection().selectAllChildren(note);
    document.addEventListener("copy", fill);
    done.textContent = document.execCommand("copy") ? done.dataset.copied : "";
    document.removeEventListener("copy", fill);
    button.focus();
  });
}
