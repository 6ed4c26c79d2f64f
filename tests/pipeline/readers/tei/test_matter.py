import pytest

from tests.pipeline.readers.tei.encoded import SENT, asides, case, document, tei

LETTER, MINUTES = {"profile": SENT}, {"title": '<meeting><date when="1848-04-03"/></meeting>'}


def test_commentary_and_registers_are_kept_but_not_counted(shelf):
    (page,) = shelf.pages(case("tei-apparatus-read-as-text/letter.xml"))
    assert page["text"] == "Dear Ida, the wool is sold."
    assert asides(page) == [
        ("commentary", "The modern editor thinks that this means the spring fair."),
        ("registers", "Brannock, Ida; † 1931; https://example.org/p/1"),
        ("registers", "Norrby; 54.1 9.9"),
    ]
    assert [aside["at"] for aside in page["asides"]] == [len(page["text"]), None, None]
    assert page["left_out"]["commentary"] == 10


@pytest.mark.parametrize(
    ("attributes", "described", "counts"),
    [
        ("", {}, True),
        ('place="foot"', {}, True),
        ('type="footnote"', {}, True),
        ('place="foot" resp="#jb"', {}, False),
        ('place="foot" type="editorial"', {}, False),
        ('type="whatever"', {}, False),
        ('type="footnote"', {"source": "<p/>"}, False),
        ("", LETTER, False),
        ('place="foot"', LETTER, False),
        ('type="footnote"', MINUTES, False),
        ('type="source"', MINUTES, False),
        ('place="margin"', LETTER, True),
        ('hand="#h1"', LETTER, True),
        ('type="authorial"', LETTER, True),
        ('type="footnote" resp="#author"', LETTER, True),
        ('resp="#tv"', LETTER | {"title": '<author xml:id="tv">Tom</author>'}, True),
    ],
)
def test_whose_note_it_is(shelf, attributes, described, counts):
    (page,) = shelf.pages(tei(f"<p>Wool<note {attributes}>Of sheep.</note> rose.</p>", **described))
    assert page["text"] == "Wool rose." + "\n\nOf sheep." * counts
    assert asides(page) == [("commentary", "Of sheep.")] * (not counts)


def test_an_editions_divisions_are_a_printed_books_own(shelf):
    body = "".join(f'<div type="{kind}"><p>{kind}</p></div>' for kind in ("regest", "edition", "translation"))
    edition, book = shelf.pages({"a.xml": document(body, **LETTER), "b.xml": document(body)})
    assert edition["text"] == "edition"
    assert asides(edition) == [("summaries", "regest"), ("translations", "translation")]
    assert book["text"].split() == ["regest", "edition", "translation"]


def test_a_translation_without_its_original_is_the_text(shelf):
    assert shelf.texts(tei('<div type="translation"><p>Wool</p></div>', **LETTER)) == ["Wool"]


def test_the_apparatus_reads_as_in_print(shelf):
    body = '<p>The <app><lem>wool</lem><rdg wit="#A #B">wood</rdg></app> <del>fell</del> rose.</p>'
    (page,) = shelf.pages(tei(body))
    assert (page["text"], asides(page)) == (
        "The wool rose.",
        [("apparatus", "wool] wood (A, B)"), ("deletions", "fell")],
    )


def test_notes_at_the_back_go_to_the_page_that_they_are_about(shelf):
    body = """<pb n="1"/><p>Wool<ref target="#n1">12</ref> rose.</p>
    <pb n="2"/><p>Corn<anchor xml:id="c"/> fell.</p><pb n="3"/><p>End</p>"""
    back = '<div type="notes"><note xml:id="n1">Of sheep.</note><note target="#c">Rye.</note></div>'
    pages = shelf.pages(tei(body, back, **MINUTES))
    assert [(page["text"], page["asides"]) for page in pages] == [
        ("Wool rose.", [{"kind": "commentary", "text": "Of sheep.", "at": 4}]),
        ("Corn fell.", [{"kind": "commentary", "text": "Rye.", "at": 4}]),
        ("End", None),
    ]


def test_a_register_by_itself_is_no_source(shelf):
    files = {"people.xml": document("<listPerson><person><persName>Ida</persName></person></listPerson>")}
    pages, (problem,) = shelf.read(files | tei("<p>Wool</p>"))
    assert len(pages) == 1 and "only the editors' words" in problem.cause and not problem.fatal


def test_a_newspapers_editorial_and_a_transcribers_division_count(shelf):
    source = '<bibl><title level="j">Gazette</title><date when="1871-03-04"/></bibl>'
    paper = document('<div type="editorial">Wool</div><div type="commentary">rose</div>', source=source)
    letter = document('<div resp="#ed"><head resp="#ed">To Ida</head><p>Corn</p></div>', **LETTER)
    assert shelf.texts({"a.xml": paper, "b.xml": letter}) == ["Wool\n\nrose", "Corn"]
