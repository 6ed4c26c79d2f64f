"""Invented articles in the layouts of the press databases."""

import html
import io
import zipfile

import pytest

from tests.pipeline.readers.test_reading_order import pdf

ARTICLES = [
    {
        "headline": "Dock strike of May 1, 1990 ends",
        "paper": "The Kelby Post",
        "iso": "1991-03-04",
        "us": "March 4, 1991",
        "uk": "4 March 1991",
        "de": "04.03.1991",
        "first": "The dockers went back on Monday.",
        "second": "Source: a man who was there on June 3, 1990.",
    },
    {
        "headline": "Bridge Opens",
        "paper": "Norrby Herald (London)",
        "iso": "2003-06-09",
        "us": "June 9, 2003",
        "uk": "9 June 2003",
        "de": "09.06.2003",
        "first": "Update: the mayor cut the ribbon.",
        "second": "IN the end it rained.",
    },
]
# What stands before the articles, each article, and what follows. A bar ends a paragraph.
LAYOUTS = {
    "Nexis Uni": (
        "Date and Time: Tuesday, May 5, 2020 10:00:00 AM|Job Number: 1|Documents (2)|"
        "1. Dock strike|Client/Matter: -None-|",
        "{headline}|{paper}|{us} Monday, Late Edition|Copyright 2019 Kelby Ltd All Rights Reserved|"
        "Section: NEWS; Pg. 6|Length: 14 words|Byline: By Ida Verlake|Body|{first}|{second}|Classification|"
        "Language: ENGLISH|Subject: STRIKES (90%)|Load-Date: May 2, 2019|End of Document|",
        "",
    ),
    "LexisNexis": (
        "Download Request: Selected Items: 1-2\nTime Of Request: Friday, March 20, 2018|",
        "   {number} of 2 DOCUMENTS|   {paper}|   {us} Monday\n   Edition 1;\n   Scotland|{headline}|"
        "BYLINE: Ida Verlake|SECTION: NEWS; Pg. 6|LENGTH: 14 words|{first}|{second}|LOAD-DATE: May 2, 2019|"
        "LANGUAGE: ENGLISH|   Copyright 2019 Kelby\n   Newspapers Ltd\n   All Rights Reserved|",
        "",
    ),
    "Factiva": (
        "Page 1 of 2 © 2020 Factiva, Inc. All rights reserved.|",
        "News|{headline}|By Ida Verlake|14 words|{uk}|09:15|{paper}|KLBY|6|English|(c) 2019 Kelby Ltd|"
        "{first}|{second}|Document KLBY000020190502dn340000{number}|",
        "Search Summary|Text strike|Date 01/01/1990 to 01/01/2020",
    ),
    "Factiva with codes": (
        "",
        "SE News|HD {headline}|BY Ida Verlake|WC 14 words|PD {uk}|SN {paper}|SC KLBY|PG 6|LA English|"
        "CY (c) 2019|"
        "LP|{first}|TD|{second}|NS gcat : General News|AN Document KLBY000020190502dn340000{number}|",
        "",
    ),
    "ProQuest": (
        "Report Information from ProQuest\nMay 05 2020 10:00|",
        "_"
        * 60
        + "|Document {number} of 2|{headline}|Author: Ida Verlake|Publication info: {paper} {uk}: 6.|"
        "Abstract: A summary.|Full text: {first}\n{second}|Subject: Strikes|Title: {headline}|"
        "Publication title: {paper}; Kelby|Pages: 6|Publication date: {us}|Section: News|"
        "Language of publication: English|ProQuest document ID: 12{number}|Last updated: 2019-05-02|"
        "Database: News|",
        "_" * 60 + "|Contact ProQuest\nCopyright 2020 ProQuest LLC.",
    ),
    "Genios": (
        "",
        "{paper} vom {de}, S. 6 / News|{headline}|{first}|{second}|Quelle:|{paper} Nr. 52 vom {de}, Seite 6|"
        "Ressort:|News|Dokumentnummer:|12{number}|Dauerhafte Adresse des Dokuments: https://example.org/12|"
        "Alle Rechte vorbehalten: (c) Kelby|© GBI-Genios Deutsche Wirtschaftsdatenbank GmbH|",
        "",
    ),
}


def docx(paragraphs):
    file = io.BytesIO()
    runs = ("<br/>".join(f"<t>{line}</t>" for line in html.escape(one).split("\n")) for one in paragraphs)
    with zipfile.ZipFile(file, "w") as archive:
        body = "".join(f"<p><r>{run}</r></p>" for run in runs)
        archive.writestr("word/document.xml", f'<document xmlns="urn:w"><body>{body}</body></document>')
    return file.getvalue()


FORMATS = {
    "txt": lambda paragraphs: "\n\n".join(paragraphs).replace("\n", "\r\n"),
    "text": lambda paragraphs: "\n".join(paragraphs),
    "html": lambda paragraphs: (
        "<html>" + "".join(f"<div>{one}</div>" for one in paragraphs).replace("\n", "<br>")
    ),
    "docx": docx,
    "rtf": lambda paragraphs: (
        "{\\rtf1\\ansi\\ansicpg1252 "
        + "\\par ".join(paragraphs)
        .replace("\n", "\\line ")
        .replace("©", "\\'a9")
        .replace(":\\par ", ":\\cell ")
        + "}"
    ),
    "pdf": lambda paragraphs: pdf(
        [
            (20, 790 - 12 * row, line.replace("©", "(c)"))
            for row, line in enumerate("\n".join(paragraphs).split("\n"))
        ]
    ),
}


def export(layout, articles=ARTICLES):
    before, each, after = LAYOUTS[layout]
    return (
        before + "".join(each.format(number=n, **one) for n, one in enumerate(articles, 1)) + after
    ).split("|")


@pytest.mark.parametrize("ending", FORMATS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_article_has_its_own_text_paper_and_date(shelf, layout, ending):
    pages = shelf.pages({f"export-2020-05-05.{ending}": FORMATS[ending](export(layout))})
    assert [(page["chapter"], page["title"], page["date"], page["text"].split()) for page in pages] == [
        (one["headline"], one["paper"], one["iso"], "{headline} {first} {second}".format(**one).split())
        for one in ARTICLES
    ]
    last = pages[-1]
    assert (last["page"], last["article"], last["metadata"]["section"][0].lower()) == ("6", True, "news")
    assert layout == "Genios" or last["metadata"]["author"] == ["Ida Verlake"]
    assert all(page["left_out"]["boilerplate"] > 10 for page in pages)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_article_without_a_date_gets_no_other(shelf, layout):
    undated = ARTICLES[1] | dict.fromkeys(["us", "uk", "de"], "")
    pages = shelf.pages({"export-2020-05-05.txt": FORMATS["txt"](export(layout, [ARTICLES[0], undated]))})
    assert [page["date"] for page in pages] == ["1991-03-04", None]
    assert "ribbon" in pages[1]["text"]


def test_a_list_of_headlines_is_said_to_be_one(shelf):
    bare = [one | {"first": "Not available.", "second": ""} for one in ARTICLES]
    pages, (problem,) = shelf.read({"a.txt": FORMATS["txt"](export("ProQuest", bare))})
    assert [page["text"] for page in pages] == [one["headline"] for one in ARTICLES]
    assert "2 of its 2 articles" in problem.cause


def test_other_documents_are_no_export(shelf):
    text = "Minutes\n\nMarch 4, 1991\n\nSee Document 1 of 2.\n\nEnd of Document"
    assert shelf.texts({"a.txt": text}) == [text]


def test_an_article_without_the_word_body_keeps_its_text(shelf):
    before, _, after = "\n\n".join(export("Nexis Uni")).rpartition("Body\n")
    assert "the mayor cut the ribbon" in shelf.texts({"a.txt": before + after})[1]


@pytest.mark.parametrize(
    ("last", "counts"),
    [
        ("Kelby Verlag GmbH & Co. KG", False),
        ("The Kelby Times Company", False),
        ("It went to Kelby Ltd.", True),
    ],
)
def test_the_supplier_s_name_is_no_part_of_the_article(shelf, last, counts):
    lines = [
        "Wool",
        "9 words",
        "4 March 1991",
        "Post",
        "KP",
        "English",
        "It rose.",
        last,
        f"Document {'K' * 25}",
    ]
    assert shelf.texts({"a.txt": "\n".join(lines)}) == ["Wool\n\nIt rose." + f"\n\n{last}" * counts]
