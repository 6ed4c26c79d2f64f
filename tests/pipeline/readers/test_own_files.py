"""Miniatures of what a historian has on her own disk."""

from pathlib import Path

import pytest

CASES = Path(__file__).parent / "cases"


@pytest.fixture
def case(shelf):
    return lambda name, **settings: shelf.pages(sources=[str(CASES / name)], **{"language": "en"} | settings)


def test_the_column_is_day_first(case):
    assert [page["date"] for page in case("dates-misread/british.csv")] == [
        "1872-11-23",
        "1891-07-15",
        "1871-03-04",
    ]


def test_early_open_and_foreign_dates(case):
    assert [(page["date"], page["year"]) for page in case("dates-misread/rows.csv")] == [
        *(("1200 BC", -1200), ("1500 BC", -1500), ("1200 BC", -1200), ("1871", 1871), ("1871–", None)),
        *(("–1871", None), ("1791-05-03", 1791), ("1917-11-07", 1917), ("1821-03-05", 1821)),
        *(("1945-05-05", 1945), ("0800-12-25", 800), ("850", 850), ("44 BC", -44), ("1700–1799", None)),
    ]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("greek", "cp1253"), ("koi8", "koi8-r"), ("latin2", "iso-8859-2"), ("turkish", "cp1254")],
)
def test_encodings(case, name, encoding):
    (page,) = case(path := f"wrong-encoding-no-warning/{name}.txt")
    assert page["text"] == (CASES / path).read_text(encoding).strip()


def test_a_declared_encoding(case):
    assert case("wrong-encoding-no-warning/declared.html")[0]["text"].startswith(
        "Rzeczpospolita była państwem"
    )


def test_a_book_as_json(case):
    pages = case("json-book-each-page-a-volume")
    assert [(page["page"], page["chunk"]) for page in pages] == [(f"Seite {n}", False) for n in (1, 2, 3)]
    assert {(page["volume"], page["title"], *page["metadata"]["author"], page["date"]) for page in pages} == {
        ("bk1", "A Voyage North", "Renner, Olaf", "1791")
    }


def described(pages):
    return [(page["volume"], page["title"], page["metadata"].get("author"), page["date"]) for page in pages]


VOYAGE = ["We left the harbour at dawn.", "The ice came close.", "We turned for home."]


def test_dates_in_names_and_front_matter(case):
    issue, post, letter = sorted(case("date-only-in-file-name"), key=lambda page: page["volume"])
    assert (issue["title"], issue["date"], post["date"]) == ("18451228_01", "1845-12-28", "1918-10-15")
    assert described([letter]) == [("letter", "Letter to Ida", ["Tom Verlake"], "1871-03-04")]
    assert letter["text"] == "Heading\n\nThe ship has come."


@pytest.mark.parametrize(
    ("name", "title", "text"),
    [
        ("book.epub", "A Voyage North", "We left the harbour."),
        ("letter.rtf", "letter", "Dear Ida, the wool is sold."),
        ("letter2.odt", "letter2", "Dear Tom, come on Friday."),
    ],
)
def test_documents(case, name, title, text):
    assert [(page["title"], page["text"]) for page in case(f"formats-refused/{name}")] == [(title, text)]


@pytest.mark.parametrize("name", ["", "/31000000000017.zip", "/31000000000017.mets.xml", "/*"])
def test_a_hathitrust_volume(case, name):
    pages = case(f"hathitrust-volume{name}")
    assert described(pages) == [("31000000000017", "A voyage north", None, "1791")] * 3
    assert [page["text"] for page in pages] == VOYAGE


def test_an_internet_archive_item(case):
    pages = case("internet-archive-item")
    assert described(pages) == [("voyagenorth00renn", "A Voyage North", ["Renner, Olaf"], "1791")] * 3
    assert [page["text"] for page in pages] == VOYAGE


def test_html_in_cells(case):
    assert [page["text"] for page in case("markup-in-text-cells")] == ["The barque arrived at noon & left."]


def test_a_zotero_export(shelf):
    pages, (note,) = shelf.read(sources=[str(CASES / "zotero-export")])
    assert sorted(each[1:] for each in described(pages)) == [
        ("A Voyage North", ["Renner, Olaf"], "1791"),
        ("Harbour Report", ["Quill, Mara"], "1871"),
        ("On Railways", ["Verlake, Tom"], "1872"),
    ]
    assert not note.fatal and "snapshot.html" in note.cause
    assert "date added" not in pages[0]["metadata"]
