import pytest

from tests.pipeline.readers.tei.encoded import BOOK, case, tei


def test_a_letter_has_its_own_title_sender_recipient_and_place(shelf):
    (page,) = shelf.pages(case("tei-date-of-later-edition/letter.xml"))
    assert page["title"] == "Tom Verlake to Ida Brannock, 4 March 1871"
    assert page["metadata"] == {
        "author": ["Verlake, Tom"],
        "sender": ["Verlake, Tom"],
        "recipient": ["Brannock, Ida"],
        "place": ["Norrby"],
    }


def test_a_book_is_described_by_its_print(shelf):
    title = "<title>Reise</title><author><forename>Karl</forename><surname>Muster</surname></author>"
    source = f'<bibl type="digitalSource"><publisher>Kelby</publisher><date>2008</date></bibl>{BOOK}'
    (page,) = shelf.pages(tei("<p>Gold</p>", title=title, source=source))
    assert (page["title"], page["year"]) == ("Reise", 1837)
    assert page["metadata"] == {"author": ["Muster, Karl"], "place": ["Berlin"]}


def test_a_later_print_keeps_its_year_for_citations(shelf):
    source = '<bibl><date>1980</date><date type="firstPublication">1856</date></bibl>'
    (page,) = shelf.pages(tei("<p>Gold</p>", source=source))
    assert page["metadata"] == {"first published": ["1856"], "printed": ["1980"]}


@pytest.mark.parametrize(
    ("titles", "title"),
    [
        (
            '<title level="s">Papers</title><title level="m">Vol. 1</title><title level="a">No. 2</title>',
            "No. 2",
        ),
        ('<title type="series">Papers</title><title>To<lb/>Ida<note>Sic.</note></title>', "To Ida"),
        ('<title type="sub">A tale</title><title type="main">Wool.</title>', "Wool. A tale"),
        ('<title><title type="main">Wool</title><title type="short">W</title></title>', "Wool"),
        ('<title level="s">Papers</title>', "Heading"),
    ],
)
def test_the_title_is_the_documents(shelf, titles, title):
    assert shelf.pages(tei("<div><head>Heading</head><p>Gold</p></div>", title=titles))[0]["title"] == title
