import pytest

from tests.pipeline.readers.tei.encoded import case, columns, document, header, tei

XI = 'xmlns:xi="http://www.w3.org/2001/XInclude"'


def test_a_missing_file_is_named_and_one_in_the_folder_is_read(shelf):
    assert "xi.xml: It includes ch1.inc. That file is missing" in shelf.error(
        case("tei-by-the-guidelines/xi.xml")
    )
    assert shelf.texts({"ch1.inc": "<div><p>Chapter.</p></div>"}) == ["Preface.\n\nChapter."]


def test_parts_are_read_once_and_again_when_they_change(shelf):
    shelf.write(
        tei('<xi:include href="parts/one.xml"/> <xi:include href="parts/two.txt" parse="text"/> end')
        | {
            "parts/one.xml": f'<p {XI}>one <xi:include href="more.xml" xpointer="b"/></p>',
            "parts/more.xml": '<p><seg xml:id="a">no</seg><seg xml:id="b">more</seg> no</p>',
            "parts/two.txt": "two",
        }
    )
    assert shelf.corpus().shards[0].texts().to_pylist() == ["one more\n\ntwo end"]
    shelf.write({"parts/two.txt": "three"})
    corpus = shelf.corpus()
    assert (corpus.shards[0].texts().to_pylist(), corpus.problems) == (["one more\n\nthree end"], [])


@pytest.mark.parametrize(
    "link", ["../private.txt", "{root}/private.txt", "file://{root}/private.txt", ".hidden"]
)
def test_nothing_outside_the_folder_is_included(shelf, link):
    (shelf.root / "private.txt").write_text("private")
    body = f'<p>own</p><xi:include href="{link.format(root=shelf.root)}" parse="text"/>'
    pages, (problem,) = shelf.read(tei(body) | {".hidden": "private"})
    assert [page["text"] for page in pages] == ["own"] and problem.fatal


def test_a_fallback_stands_in(shelf):
    assert shelf.texts(
        tei('<xi:include href="x.xml"><xi:fallback><p>Lost.</p></xi:fallback></xi:include>')
    ) == ["Lost."]


def test_includes_without_end_are_refused(shelf, monkeypatch):
    assert "leads back to this one" in shelf.error(tei('<p>a</p><xi:include href="a.xml"/>'))
    monkeypatch.setattr("topoi_pipeline.readers.limits.INCLUDES", 100)
    parts = {
        f"{level}.inc": f"<p {XI}>" + f'<xi:include href="{level + 1}.inc"/>' * 9 + "</p>"
        for level in range(9)
    }
    _, problems = shelf.read(tei('<xi:include href="0.inc"/>') | parts | {"9.inc": "<p>a</p>"})
    assert any(problem.fatal and "past the limit" in problem.cause for problem in problems)


@pytest.mark.parametrize("sources", [["sources"], ["sources/all.xml"]])
def test_included_documents_are_read_once_and_inherit(shelf, sources):
    files = {
        "all.xml": f"""<teiCorpus {XI}>{header(profile='<xi:include href="people.xml"/>')}
        <xi:include href="1837/one.xml"/></teiCorpus>""",
        "people.xml": '<listPerson><person xml:id="r"><persName>Ann Roe</persName></person></listPerson>',
        "1837/one.xml": document('<u who="#r">Order.</u>', source="<p/>"),
    }
    pages = shelf.pages(files, sources=sources)
    assert columns(pages, "volume", "date", "speaker") == [("one", "1837", ["Ann Roe"])]
