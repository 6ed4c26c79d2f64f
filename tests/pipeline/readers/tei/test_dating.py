import pytest

from tests.pipeline.readers.tei.encoded import BOOK, SENT, case, columns, document, header, tei


@pytest.mark.parametrize(
    ("name", "date"),
    [
        ("tei-by-the-guidelines/bce", "1200 BC"),
        ("tei-by-the-guidelines/early2", "850–855"),
        ("tei-by-the-guidelines/early3", "900–1100"),
        ("tei-by-the-guidelines/iso", "1871–1872"),
        ("tei-by-the-guidelines/letter", "1799-06-05"),
        ("tei-by-the-guidelines/mslit", "1799-06-05"),
        ("tei-by-the-guidelines/life", "1845"),
        ("tei-by-the-guidelines/notafter", "–1850"),
        ("tei-by-the-guidelines/titledate", "1882"),
        ("tei-date-of-later-edition/letter", "1871-03-04"),
        ("tei-date-of-later-edition/play", "1611"),
        ("tei-date-of-later-edition/session", "1799-04-03"),
    ],
)
def test_the_date_is_that_of_the_text(shelf, name, date):
    (page,) = shelf.pages(case(f"{name}.xml"))
    assert page["date"] == date and page["dated_by"]


def test_members_of_a_corpus_inherit(shelf):
    assert columns(shelf.pages(case("tei-by-the-guidelines/corpus.xml")), "date") == [("1850",)] * 2


def test_a_members_own_date_comes_before_the_span_of_its_corpus(shelf):
    span = header(source="<p/>", profile='<creation><date from="1830" to="1839"/></creation>')
    pages = shelf.pages(
        {"a.xml": f"<teiCorpus>{span}{document('a')}{document('b', source='<p/>')}</teiCorpus>"}
    )
    assert columns(pages, "date") == [("1837",), ("1830–1839",)]


LATER = '<biblStruct><monogr><imprint><date when="1987"/></imprint></monogr></biblStruct>'
UNDATED = '<correspDesc><correspAction type="sent"><persName>Tom</persName></correspAction></correspDesc>'
ORIGIN = '<msDesc><history><origin><origDate when="1450"/></origin></history></msDesc>'


@pytest.mark.parametrize(
    ("described", "date"),
    [
        ({"source": LATER, "profile": UNDATED}, None),
        ({"source": LATER, "title": '<meeting><date when="1848-04-03"/></meeting>'}, "1848-04-03"),
        ({"source": LATER, "title": '<title type="iso-date" when-iso="1901-02-03"/>'}, "1901-02-03"),
        ({"source": LATER, "profile": "<creation><date>May 1799</date></creation>"}, "1799-05"),
        ({"source": LATER, "title": "<author>Roe, Ann (1812-1882)</author>"}, None),
        ({"source": LATER + ORIGIN}, "1450"),
        ({"source": LATER, "profile": '<setting><date when="1848-04-03"/></setting>'}, "1848-04-03"),
        ({"source": "<bibl>Project Gutenberg, 1997</bibl>"}, None),
        ({"source": ORIGIN, "profile": '<creation><date when="2015"/></creation>'}, "1450"),
        ({"profile": '<creation><date notBefore="1790" notAfter="1860"/></creation>'}, "1837"),
        ({"profile": '<settingDesc><setting><date when="1066"/></setting></settingDesc>'}, "1837"),
        ({"source": '<bibl><date>1980</date><date type="firstPublication">1856</date></bibl>'}, "1856"),
        ({"source": f'<bibl type="digitalSource"><date>2008</date>{BOOK}</bibl>'}, "1837"),
        (
            {"source": '<msDesc><history><acquisition><date when="1932"/></acquisition></history></msDesc>'},
            None,
        ),
        ({"source": "<bibl>Ann Roe (1812-1882): History of the war of 1812</bibl>"}, None),
        ({"source": "<bibl><title>Krieg 1870</title>. Band 2, München 1880</bibl>"}, "1880"),
        ({"source": '<bibl><date when-iso="-0043-03-15"/></bibl>'}, "0044-03-15 BC"),
        ({"source": '<bibl><date notBefore="1871-06-01" notAfter="1871-06-28"/></bibl>'}, "1871-06"),
    ],
)
def test_among_a_headers_dates(shelf, described, date):
    assert columns(shelf.pages(tei("<p>Wool.</p>", **described)), "date") == [(date,)]


def test_a_dateline_dates_a_letter_unless_its_editors_do(shelf):
    body = '<div><opener><dateline><date when="1870-03-04"/></dateline></opener><p>Wool.</p></div>'
    pages = shelf.pages(
        {"a.xml": document(body, source=LATER, profile=UNDATED), "b.xml": document(body, profile=SENT)}
    )
    assert columns(pages, "date") == [("1870-03-04",), ("1871-03-04",)]


def test_a_date_that_a_book_tells_of_is_not_its_own(shelf):
    body = '<div><head>The great battle of <date when="1815-06-18">that day</date></head><p>Guns.</p></div>'
    assert columns(shelf.pages(tei(body * 2)), "date") == [("1837",)] * 2


def test_the_dateline_of_the_whole_text_comes_before_a_later_print(shelf):
    body = '<dateline><date when="1848-04-03"/></dateline><p>Wool.<note place="foot">See p. 3.</note></p>'
    assert columns(shelf.pages(tei(body, source=LATER)), "date", "text") == [("1848-04-03", "Wool.")]
