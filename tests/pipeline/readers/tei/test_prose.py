import pytest

from tests.pipeline.readers.tei.encoded import case, columns, header, tei


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("words-glued-or-split/gap", "the whole contrey"),
        ("words-glued-or-split/join", "Verlake, didn't sail."),
        ("words-glued-or-split/letterhead", "Norrby\n\nQuay Lane Norrby"),
        ("words-glued-or-split/tokens", "The Verlake line sailed."),
        ("tei-by-the-guidelines/rdggrp", "a LEM b"),
        ("tei-by-the-guidelines/sourcedoc", "Only sourceDoc line"),
        ("tei-by-the-guidelines/twotexts", "Hello world text.\n\nSECOND text lost?"),
    ],
)
def test_words_are_neither_glued_nor_split(shelf, name, text):
    assert shelf.texts(case(f"{name}.xml")) == [text]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<hi>K</hi>olo<!-- c --><supplied>n</supplied>ien", "Kolonien"),
        ('Kolo\n  <lb break="no"/>\n  nien', "Kolonien"),
        ("Kolo¬<lb/>\nnien", "Kolonien"),
        ("eins<lb/>zwei", "eins zwei"),
        ("<choice>\n<reg>Teil</reg>\n<orig>Theil</orig>\n</choice>e", "Theile"),
        ("<choice><sic>nnd</sic><corr>und</corr></choice>", "und"),
        ("<app><rdg>b</rdg><lem>a</lem></app> <del>c</del>", "a"),
        ('a <app from="#x"><lem>a</lem><rdg>b</rdg></app>', "a"),
        ("W<subst>\n<del>a</del>\n<add>o</add>\n<add>l</add>\n</subst>le", "Wolle"),
        ("<restore><del>doch</del></restore>", "doch"),
        ('zusa<c rendition="#gemination-m"/>en', "zusammen"),
        ('eins<gap quantity="2" unit="words"/>vier', "eins vier"),
        ("<persName><forename>Ida</forename><surname>Roe</surname></persName>s", "Ida Roes"),
        ("<w>eins</w><w>zwei</w><pc>.</pc>", "eins zwei."),
        ("<w>a</w><pc>(</pc><w>b</w><pc>-</pc><w>c</w><pc>)</pc><w>d</w>", "a (b-c) d"),
        ("<w>a</w>\n<pc>,</pc>\n<w>Ko-<lb/>lo</w>\n<w>Ein-</w>\n<w>aber</w>", "a, Kolo Ein- aber"),
        ("<w>\n<w>di</w>\n<w>st</w>\n</w><c> </c><w>b</w>", "dist b"),
        ('<w part="I">Ko</w>\n<w part="F">lo</w>', "Kolo"),
    ],
)
def test_words(shelf, markup, text):
    assert shelf.texts(tei(f"<p>{markup}</p>")) == [text]


def test_a_source_document_beside_a_text_is_not_read_twice(shelf):
    surfaces = """<surface n="1r"><line>one</line><line>two</line></surface>
    <surface n="1v"><zone>three</zone></surface>"""
    alone = f"<TEI>{header()}<sourceDoc>{surfaces}</sourceDoc></TEI>"
    both = alone.replace("</TEI>", "<text><p>one two three</p></text></TEI>")
    pages = shelf.pages({"a.xml": alone, "b.xml": both})
    assert columns(pages, "page", "text") == [("1r", "one two"), ("1v", "three"), ("1", "one two three")]
