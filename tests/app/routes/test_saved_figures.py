"""Charts as the browser saves them."""

import io
from urllib.parse import urlencode
from zipfile import ZipFile

import pytest
from PIL import Image

LONG = [
    "subject:Geschichte",
    "subject:Geographie",
    "q:der OR die OR das OR Krieg OR Seide OR Tempel OR Acker",
]
SIX = {name: [*LONG, f"year:1870..{1884 + i}"] for i, name in enumerate("abcdef")}
ASKED = {
    "concept": "Krieg,Heer",
    "filter": "school:Knaben",
    "from": 1871,
    "missed": "true",
    "reprints": "once",
}
SAID = ["Krieg, Heer", "Knaben, from 1871", "counted once", "cut: 0.18", "did not count as matches"]
# Texts that run into one another, or out of the image.
CLASHES = """() => {
  const image = document.documentElement.getBoundingClientRect();
  const texts = [...document.querySelectorAll("text")].filter((each) => each.textContent);
  const meet = (a, b) =>
    a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 3 && b.top < a.bottom - 3;
  const boxes = texts.map((each) => each.getBoundingClientRect());
  const outside = (a) => a.left < 0 || a.top < 0 || a.right > image.right || a.bottom > image.bottom;
  return texts
    .filter((_, i) => outside(boxes[i]) || boxes.some((other, j) => i !== j && meet(boxes[i], other)))
    .map((each) => each.textContent);
}"""
LINES = "all => all.map(each => each.textContent)"


def saved(tab, kind, folder, position=0):
    with tab.expect_download() as download:
        tab.get_by_role("button", name=kind.upper()).nth(position).click()
    download.value.save_as(path := folder / f"figure.{kind}")
    return path


def read(browser, path):
    with browser.new_page() as image:
        image.goto(path.as_uri())
        assert image.evaluate(CLASHES) == []
        return " ".join(image.locator("text:not(:has(tspan)), tspan.line").evaluate_all(LINES))


@pytest.mark.parametrize(
    ("view", "more", "position", "groups"),
    [
        ("timeline", SIX, 0, 6),
        ("timeline", {}, -1, 0),
        ("timeline", {"split": "year"}, 0, 0),
        ("compare", SIX, 0, 6),
        ("challenge", SIX, 0, 2),
    ],
)
def test_an_image_has_the_whole_question_and_every_name(
    portal, tab, browser, tmp_path, view, more, position, groups
):
    tab.goto(f"{portal.url}{view}?{urlencode(ASKED | more, doseq=True)}")
    text = read(browser, saved(tab, "svg", tmp_path, position))
    for part in SAID + [f"Acker, 1870–{1884 + i}" for i in range(groups)]:
        assert part in text


@pytest.mark.parametrize("address", ["corpus", "topics/nouns:0", "topics/map", "volumes/v1", "words/Krieg"])
def test_an_image_of_the_whole_corpus_names_no_question(portal, tab, browser, tmp_path, address):
    tab.goto(f"{portal.url}{address}?concept=Pagode&from=1875")
    text = read(browser, saved(tab, "svg", tmp_path))
    assert "Schulbücher <b>&</b>" in text and "from 1875" not in text and not text.startswith("Pagode")
    with Image.open(saved(tab, "png", tmp_path)) as image:
        assert image.width == 3000 and len(image.getcolors(2**24)) > 100


def test_a_findings_figures_say_the_same_on_its_page_and_in_its_zip(desk, tab, browser, tmp_path):
    tab.goto(f"{desk.url}timeline?{urlencode(ASKED | SIX, doseq=True)}")
    tab.locator("details:has([data-finding]) summary").click()
    tab.fill("[name=title]", "Six groups")
    tab.keyboard.press("Enter")
    tab.wait_for_url("**/findings/*")
    ZipFile(io.BytesIO(desk.get(f"{tab.url}.zip").content)).extractall(tmp_path / "zip")
    texts = [read(browser, tmp_path / "zip/figure.svg"), read(browser, saved(tab, "svg", tmp_path))]
    tab.goto((tmp_path / "zip/figure.html").as_uri())
    texts.append(read(browser, saved(tab, "svg", tmp_path)))
    assert all(part in text for text in texts for part in [*SAID, "Acker, 1870–1889"])


def test_she_gives_a_figure_a_title_of_her_own(portal, tab, browser, tmp_path):
    tab.goto(f"{portal.url}timeline?concept=Krieg")
    tab.get_by_text("Edit the title before saving").first.press("Enter")
    title = tab.get_by_label("Title of the saved figure").first
    usual = title.input_value()
    assert read(browser, saved(tab, "svg", tmp_path)).startswith(usual)
    title.fill("Abb. 3: Krieg & <Frieden>")
    text = read(browser, saved(tab, "svg", tmp_path))
    assert text.startswith("Abb. 3: Krieg & <Frieden>") and usual not in text and "Edit the title" not in text
