"""Invented texts, in the ways in which some large editions are encoded."""

import pytest

from tests.pipeline.readers.tei.encoded import SENT, asides, columns, document, header, tei

LATER = '<bibl><pubPlace>Wien</pubPlace><date when="1985"/></bibl>'
LETTER = {"source": "<p/>", "profile": SENT}


def origin(*dates):
    return "".join(f"<msDesc><history><origin>{date}</origin></history></msDesc>" for date in dates)


def action(kind, dates):
    return f'<correspDesc><correspAction type="{kind}">{dates}</correspAction></correspDesc>'


def letter(day, more=""):
    return f'<div type="letter"><dateline><date>{day}</date></dateline><p>Wool rose.{more}</p></div>'


@pytest.mark.parametrize(
    ("described", "date"),
    [
        ({"source": origin('<origDate datingMethod="#islamic" when-custom="1336-02-01"/>')}, None),
        ({"source": origin('<origDate calendar="#Hijri">1036</origDate>')}, None),
        ({"source": origin('<origDate calendar="#Hijri" when="1626">1036</origDate>')}, "1626"),
        ({"source": origin('<origDate datingMethod="#julian" when-custom="1489-05-25"/>')}, "1489-05-25"),
        ({"source": origin('<origDate when-custom="1711" notBefore="1712" notAfter="1712"/>')}, "1712"),
        ({"source": origin('<origDate when="1650"/>', '<origDate when="1288"/>')}, "1288"),
        ({"profile": action("archived", '<date when="1932"/>')}, None),
        ({"profile": action("received", '<date when="1871"/>')}, "1871"),
        ({"profile": action("sent", '<date type="postmark" when="1900"/><date when="1899"/>')}, "1899"),
        ({"profile": action("sent", '<date when="0001-01-01">unknown</date>')}, None),
        (
            {
                "source": '<bibl type="firstEdition"><date when="1808"/></bibl>',
                "profile": '<creation><date from="1772" to="1806"/></creation>',
            },
            "1808",
        ),
    ],
)
def test_a_header_s_date(shelf, described, date):
    assert columns(shelf.pages(tei("<p>Wool.</p>", **described)), "date") == [(date,)]


def test_a_diary_s_entry_begins_with_its_day_or_is_numbered_by_it(shelf):
    body = """<div type="entry"><p><date when="1915-01-02">Saturday</date> Rain.<note>3 mm</note></p></div>
    <div type="entry" n="1916-01-03"><p>Sun.</p></div>
    <div type="entry" n="1870"><p>Fog, as on <date when="1870-01-04">that day</date>.</p></div>"""
    assert columns(shelf.pages(tei(body, source=LATER)), "date", "text") == [
        ("1915-01-02", "Saturday Rain."),
        ("1916-01-03", "Sun."),
        (None, "Fog, as on that day."),
    ]


def test_a_few_old_dates_show_that_the_print_is_a_later_edition(shelf):
    lines = ('Romae <date when="-0043">a. 711</date>', "Romae", "Athenis")
    body = "".join(
        f'<div type="textpart" subtype="letter"><label><seg rend="dateline">{line}</seg></label>'
        "<p>Vale.</p></div>"
        for line in lines
    )
    assert columns(shelf.pages(tei(body, source=LATER)), "date") == [("43 BC",), (None,), (None,)]


def test_the_charters_of_a_cartulary(shelf):
    texts = "".join(
        f'<text><front><docDate><date when="{year}"/></docDate><argument><p>A gift.</p></argument></front>'
        "<body><p>Ego Guido dedi terram.</p></body></text>"
        for year in (1204, 1211)
    )
    pages = shelf.pages({"a.xml": f"<TEI>{header(LATER)}<text><group>{texts}</group></text></TEI>"})
    assert columns(pages, "date", "text") == [(year, "Ego Guido dedi terram.") for year in ("1204", "1211")]


@pytest.mark.parametrize(
    "described",
    [
        {"title": "<title>Ida. A Novel</title>"},
        {"profile": "<textClass><classCode>Roman</classCode></textClass>"},
    ],
)
def test_a_novel_s_letters_are_of_the_year_of_the_novel(shelf, described):
    body = letter("3 May 1771", '<note place="foot">Mine.</note>') + letter("9 May 1771")
    pages = shelf.pages(tei(body, "<div><p>The end.</p></div>", **described))
    assert columns(pages, "date") == [("1837",)] * 3
    assert pages[0]["text"].endswith("Mine.") and pages[2]["text"] == "The end."


@pytest.mark.parametrize(
    ("year", "title"), [(1836, "<title>News</title>"), (1820, "<author>Roe, Ann (1790-1860)</author>")]
)
def test_letters_printed_in_their_day_or_by_their_writer_have_no_editors(shelf, year, title):
    body = letter(f"3 May {year}", '<note place="foot">Mine.</note>') + letter(f"9 May {year}") + letter("")
    pages = shelf.pages(tei(body, title=title))
    assert columns(pages, "date") == [(f"{year}-05-03",), (f"{year}-05-09",), ("1837",)]
    assert pages[0]["text"].endswith("Mine.")


@pytest.mark.parametrize("kind", ["textual_notes", "appCrit", "Anmerkungen", "Überlieferung", "end-notes"])
def test_the_editors_divisions_however_they_are_spelt(shelf, kind):
    assert shelf.texts(tei(f'<div><p>Wool</p></div><div type="{kind}"><p>Ours</p></div>', **LETTER)) == [
        "Wool"
    ]


def test_the_heading_of_the_editors_notes_is_theirs(shelf):
    body = '<div><p>Wool</p></div><div type="x"><head>Marks</head><note>In pencil.</note></div>'
    assert columns(shelf.pages(tei(body, **LETTER)), "text", "chapter") == [("Wool", None)]


def test_what_follows_one_letter_is_the_editors_unless_it_is_part_of_it(shelf):
    back = '<div type="envelope"><p>To Ida</p></div><div><head>On this letter</head><p>Ours.</p></div>'
    (page,) = shelf.pages(tei("<p>Wool</p>", back, **LETTER))
    assert (page["text"], asides(page)) == ("Wool\n\nTo Ida", [("commentary", "On this letter\n\nOurs.")])


def test_the_editors_preface_in_a_file_of_its_own(shelf):
    preface = document(
        "<p>We thank.</p>", title='<title>Preface</title><author ref="#editor_Roe">Roe</author>'
    )
    novel = document("<p>Wool</p>", title='<title>Ice</title><author ref="#edith">Roe</author>')
    (page,), (note,) = shelf.read({"a.xml": preface, "b.xml": novel})
    assert page["text"] == "Wool" and "only the editors' words" in note.cause


def test_an_inscription_is_its_first_edition_under_the_date_of_its_heading(shelf):
    body = """<head><date>AD 54</date> <placeName>Roma</placeName></head>
    <div type="edition"><ab>Dis manibus</ab></div>
    <div type="edition" subtype="simple-lemmatized"><ab>Dis manibus</ab></div>"""
    assert columns(shelf.pages(tei(body, source="<p/>")), "year", "text") == [(54, "Dis manibus")]


def test_words_and_numbers_in_indented_markup(shelf):
    body = """<p>Rex Anglo<expan>
        <am>
          <g ref="char:abrum"/>
        </am>
        <ex>rum</ex>
    </expan> at 10<formula><math><mfrac><mn>1</mn><mn>2</mn></mfrac></math></formula></p>"""
    assert shelf.texts(tei(body)) == ["Rex Anglorum at 10 1 2"]


@pytest.mark.parametrize(
    "title",
    [
        '<title type="main" xml:lang="en">Lords</title><title type="main" xml:lang="de">Oberhaus</title>'
        '<title type="sub" xml:lang="de">Protokoll</title><title type="sub" xml:lang="en">Minutes</title>',
        '<title type="complete">Lords. Minutes</title><title type="volume">Minutes</title>',
    ],
)
def test_a_title_says_each_part_once(shelf, title):
    assert columns(shelf.pages(tei("<p>Wool</p>", title=title)), "title") == [("Lords. Minutes",)]
