from contextvars import copy_context

import pytest
from playwright.sync_api import expect

from topoi import i18n
from topoi_app.exports.citations import cite
from topoi_app.exports.footnotes import footnote
from topoi_app.research.matching.references import Reference

BOOK = {
    "author": ["Müller, Jörg", "Twain, Mark, 1835-1910"],
    "editor": ["Anna Roth"],
    "edition": ["3"],
    "place": ["Leipzig"],
    "publisher": ["Teubner"],
}


def note(language="en", opening="", **changes):
    page = {"id": "p", "volume": "v", "page": "14", "chunk": False, "title": "Erdkunde", "date": "1871"}
    page |= {"year": 1871, "chapter": None, "url": None, "metadata": {}} | changes

    def written():
        i18n.language.set(language)
        return footnote(cite(Reference(**page), "de", None, note="Her own note", opening=opening))

    return copy_context().run(written)


@pytest.mark.parametrize(
    ("given", "text"),
    [
        ({}, "Erdkunde (1871), p. 14."),
        ({"title": "Erdkunde. Gotha, 1871."}, "Erdkunde. Gotha, 1871, p. 14."),
        ({"date": None, "page": ""}, "Erdkunde (n.d.)."),
        ({"date": "1871-03-02"}, "Erdkunde (March 2, 1871), p. 14."),
        ({"date": "1871-03", "language": "de"}, "Erdkunde, März 1871, S.\xa014."),
        (
            {"date": "1871–1873", "url": "https://example.org/1"},
            "Erdkunde (1871–1873), p. 14, https://example.org/1.",
        ),
        ({"chunk": True, "opening": "Es war\neinmal"}, "Erdkunde (1871), at “Es war einmal …”."),
        ({"page": "", "opening": "Es war einmal"}, "Erdkunde (1871), at “Es war einmal …”."),
        ({"metadata": {"author": list("ABCD")}}, "A et al., Erdkunde (1871), p. 14."),
        (
            {"metadata": BOOK, "chapter": "Asien"},
            "Jörg Müller and Twain, Mark, 1835-1910, “Asien”, in Erdkunde, ed. Anna Roth, edn. 3 "
            "(Leipzig: Teubner, 1871), p. 14.",
        ),
        (
            {"metadata": BOOK | {"author": []}, "chapter": "Asien", "language": "de"},
            "„Asien“, in: Erdkunde, hg. von Anna Roth, 3. Aufl., Leipzig: Teubner, 1871, S.\xa014.",
        ),
    ],
)
def test_a_footnote_has_what_is_known(given, text):
    assert note(**given).text == text


def test_a_title_stays_text():
    found = note(title="<b>100%s</b>\n& {0}", chapter="<u>")
    assert found.html == "“&lt;u&gt;”, in <i>&lt;b&gt;100%s&lt;/b&gt; &amp; {0}</i> (1871), p. 14."


def test_the_page_the_clipboard_the_api_and_the_download_agree(portal, tab, rows):
    wanted = f"{rows[0]['title']} ({rows[0]['year']}), p. 2."
    assert portal.api("footnotes/v0-2")["text"] == wanted
    assert wanted in portal.get("export/citations/search.txt?filter=volume:v0").text.splitlines()
    assert (
        ", S.\xa02."
        in portal.get("export/citations/page.txt?page=v0-2", headers={"Accept-Language": "de"}).text
    )
    tab.context.grant_permissions(["clipboard-read"])
    tab.goto(f"{portal.url}pages/v0-2")
    tab.get_by_role("button", name="Copy the footnote").press("Enter")
    expect(tab.get_by_text("Copied.")).to_be_visible()
    assert tab.evaluate("navigator.clipboard.readText()") == wanted
    rich = tab.evaluate(
        "async () => (await (await navigator.clipboard.read())[0].getType('text/html')).text()"
    )
    assert f"<i>{rows[0]['title']}</i>" in rich


def test_a_newspaper_is_cited_by_its_name_and_day():
    metadata = {"newspaper": ["The Kelby Post"], "publisher": ["Renner"]}
    issue = {"title": "The Kelby Post. No. 12", "date": "1850-03-02", "page": "1–2", "metadata": metadata}
    assert note(**issue, chapter="Storm").text == "“Storm”, in The Kelby Post, March 2, 1850, p. 1–2."
    assert note(**issue).text == "The Kelby Post, March 2, 1850, p. 1–2."
