"""An edition in the portal: what was saved from the first release's reading of it, and its editors' notes."""

import json
import random

import pytest
import rispy
from lxml import html

from tests.app.exports.test_findings import save
from tests.app.workspace.test_pages import ASKED, page_links, verdicts
from tests.app.workspace.test_workspace import bookmark
from tests.harness import build_here
from tests.pipeline.readers.tei.encoded import SENT, document
from tests.running import serving

SETTINGS = (
    'language = "en"\nsources = ["{}"]\n[models.words]\nvocabulary = "words"\ntopics = 2\niterations = 10\n'
)
NOTE = "The <editor> doubts this."


def write_edition(folder):
    """Letters as TEI, and as 0.1.0 read them: by leaves, dated by a print, with the editors' words."""
    rng, rows = random.Random(1), []
    words = ["".join(rng.choices("bdfgklmnaeiou", k=6)) for _ in range(400)]

    def some(count):
        return " ".join(rng.choices(words, k=count))

    (folder / "letters").mkdir()
    for number in range(6):
        leaves, register = [f"To {some(4)}", f"Stealing wool {some(150)}", some(20)], some(120)
        body = "".join(f"<pb/><p>{leaf}</p>" for leaf in leaves).replace(
            "wool", f"wool<note>{NOTE.replace('<', '&lt;')}</note>"
        )
        back = f"<listPerson><person><note>{register}</note></person></listPerson>"
        (folder / f"letters/L{number}.xml").write_text(document(body, back, profile=SENT))
        leaves[1:] = f"{leaves[1]}\n\n{NOTE}", f"{leaves[2]}\n\n{register}"
        rows += [
            {"id": f"L{number}-{page}", "volume": f"L{number}", "date": "1837", "text": text}
            for page, text in enumerate(leaves, 1)
        ]
    source = '<bibl><date>1980</date><date type="firstPublication">1856</date></bibl>'
    (folder / "letters/essay.xml").write_text(
        document(f'<p>{some(30)} <pb n="9"/>{some(30)}</p>', source=source)
    )
    (folder / "old.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return [row["id"] for row in rows]


@pytest.fixture(scope="module")
def edition(tmp_path_factory, solr_env):
    folder = tmp_path_factory.mktemp("edition")
    leaves = write_edition(folder)
    (folder / "corpus.toml").write_text(SETTINGS.format("old.jsonl"))
    build_here(folder, solr_env)
    with serving(folder, env=solr_env) as portal:
        for leaf in leaves:
            bookmark(portal, leaf, leaf)
        portal.post("api/evaluate", params=ASKED, json={"judgements": {"L0-2": True, "L1-3": False}})
        links, finding = page_links(portal, "search", rows=100), save(portal, "search", {"q": "wool"})
        (folder / "corpus.toml").write_text(SETTINGS.format("letters"))
        build_here(folder, solr_env)
        yield portal, links, finding


def test_saved_work_follows_a_letters_leaves_to_the_letter(edition):
    portal, links, finding = edition
    letters = {leaf: f"{leaf[:2]}-1" for leaf in links}
    assert len(letters) == 18
    assert {leaf: portal.get(f"api/{link}").json().get("id") for leaf, link in links.items()} == letters
    marks = portal.api("workspace")["bookmarks"]
    assert {each["note"]: each["present"] and each["page"]["id"] for each in marks} == letters
    assert verdicts(portal) == {"L0-1": True, "L1-1": False}
    cited = page_links(portal, f"findings/{finding}").values()
    assert {portal.get(f"api/{link}").json()["id"] for link in cited} == set(letters.values())


def test_the_editors_words_are_shown_and_exported_but_not_found(edition):
    portal = edition[0]
    page = portal.api("pages/L0-1")
    note = page["asides"][0]
    assert (note["kind"], note["text"], note["number"]) == ("commentary", NOTE, 1)
    assert page["text"][: note["at"]].endswith("Stealing wool")
    assert portal.ids(q="doubts") == []
    row = next(row for row in portal.get("export/texts.json").json() if row["id"] == "L0-1")
    assert row["asides"].startswith(f"commentary: {NOTE}\nregisters: ") and NOTE not in row["text"]


def test_a_call_leads_to_its_note_and_back(edition, tab):
    tab.goto(f"{edition[0].url}pages/L0-1?q=wool")
    assert tab.locator("mark + .call").count() == 1
    tab.get_by_label("Note 1", exact=True).press("Enter")
    assert NOTE in tab.locator("li:target").inner_text()
    tab.get_by_label("Back to the place of note 1").press("Enter")
    assert tab.locator(".call:target").count() == 1 and tab.locator("mark").count() == 1


def test_no_page_number_is_made_up_and_a_later_print_is_cited_as_such(edition):
    portal = edition[0]
    assert "p. " not in html.fromstring(portal.get("pages/essay-1").text).xpath(
        "string(//nav[@class='pager leaves'])"
    )
    assert ">[1]</a>" in portal.get("volumes/essay").text
    cited = {each["id"]: each for each in rispy.loads(portal.get("export/citations/search.ris").text)}
    assert "start_page" not in cited["essay-1"]
    assert (cited["essay-2"]["start_page"], cited["essay-2"]["year"]) == ("9", "1980")
    assert cited["essay-2"]["notes"] == ["Date of the text: 1856."]
