"""An issue's sheets, cut into articles."""

import random
from collections import Counter

import pytest

from tests.newsprint import area, block, division, issue, mets, sheet

FIRST = '<String ID="h" CONTENT="light" SUBS_TYPE="HypPart1" SUBS_CONTENT="lighthouse"/><HYP CONTENT="-"/>'
SECOND = '<String CONTENT="house" SUBS_TYPE="HypPart2" SUBS_CONTENT="lighthouse"/><String CONTENT="fell."/>'


def told(pages):
    return [(page["chapter"], *page["metadata"]["kind"], " ".join(page["text"].split())) for page in pages]


@pytest.mark.parametrize("seed", range(8))
def test_no_word_is_lost_or_doubled(shelf, seed):
    made = issue(random.Random(seed))
    pages = shelf.pages(made.files)
    assert {page["chapter"]: page["text"].split() for page in pages if page["article"]} == made.items
    rest = [word for page in pages if page["metadata"]["kind"] == ["other"] for word in page["text"].split()]
    assert sorted(rest) == sorted(made.loose)
    assert sum((Counter(page["left_out"]) for page in pages), Counter()) == {"running heads": 16}
    whole = Counter(word for text in shelf.texts(sheets=True) for word in text.split())
    assert whole == Counter(word for page in pages for word in page["text"].split())


def test_an_article_is_whole_across_pages_and_cited_by_them(shelf):
    logical = division("ARTICLE", area(1, "a"), area(2, "c"), LABEL="Storm") + division(
        "ARTICLE", area(2, "b")
    )
    files = {"1.xml": sheet(block("a", "The", FIRST)), "2.xml": sheet(block("b", "Wool"), block("c", SECOND))}
    storm, wool = shelf.pages(files | {"mets.xml": mets(2, logical)})
    assert (storm["text"].split(), storm["page"]) == (["The", "lighthouse", "fell."], "1–2")
    assert (storm["image"], wool["image"]) == ("https://example.org/1.jpg", "https://example.org/2.jpg")


def test_a_word_whose_halves_are_in_two_articles_is_not_doubled(shelf):
    logical = division("ARTICLE", area(1, "a")) + division("ARTICLE", area(1, "b"))
    files = {"1.xml": sheet(block("a", FIRST), block("b", SECOND)), "mets.xml": mets(1, logical)}
    assert shelf.texts(files) == ["light", "house fell."]
    another = [line.replace("light", "ware").replace('"h"', '"w"') for line in (FIRST, SECOND)]
    texts = shelf.texts({"1.xml": sheet(block("a", FIRST, "A", *another), block("b", SECOND))})
    assert texts == ["light A warehouse fell.", "house fell."]


def test_parts_of_pages_that_are_linked_to_articles(shelf):
    """As the British Library has them: ranges of words, which may end within a line."""
    parts = division("pagearea", area(1, "a.0.0", "a.0.1"), ID="x") + division(
        "pagearea", area(1, "a.0.2", "h"), ID="y"
    )
    parts += division("pagearea", area(1, "b"), ID="z")
    groups = "".join(
        "<smLinkGrp>" + "".join(f'<smLocatorLink x:href="#{name}"/>' for name in names) + "</smLinkGrp>"
        for names in (["one", "x"], ["two", "p1", "y", "z"])
    )
    logical = division("ADVERT", ID="one") + division("ARTICLE", ID="two", DMDID="m")
    about = "<titleInfo><title>Storm</title></titleInfo><name><namePart>Ida</namePart></name>"
    records = f'<dmdSec ID="m"><mods>{about}</mods></dmdSec>'
    record = mets(1, logical, parts={1: parts}, more=f"<structLink>{groups}</structLink>", records=records)
    pages = shelf.pages(
        {"mets.xml": record, "1.xml": sheet(block("a", "Buy pills. The", FIRST), block("b", SECOND))}
    )
    assert told(pages) == [
        (None, "advertisement", "Buy pills."),
        ("Storm", "article", "The lighthouse fell."),
    ]
    assert [page["metadata"].get("author") for page in pages] == [None, ["Ida"]]


def test_sections_mastheads_pictures_and_what_is_named_twice(shelf):
    blocks = [
        block(name, name) for name in ("post", "abroad", "paris", "caption", "pills", "cartoon", "imprint")
    ]
    paris = division(
        "ARTICLE", area(1, "paris"), division("ILLUSTRATION", area(1, "caption"), area(1, "image"))
    )
    logical = (
        division("TITLE_SECTION", division("TEXTBLOCK", area(1, "post")))
        + division(
            "SECTION", division("HEADING", division("TITLE", area(1, "abroad"))), paris, LABEL="Abroad"
        )
        + division("SECTION", division("BODY", division("ADVERTISEMENT", area(1, "pills"), area(1, "paris"))))
        + division("ILLUSTRATION", area(1, "cartoon"))
    )
    pages = shelf.pages({"mets.xml": mets(1, logical), "1.xml": sheet(*blocks, '<Illustration ID="image"/>')})
    assert [each[1:] for each in told(pages)] == [
        ("masthead", "post"),
        ("article", "abroad paris caption"),
        ("advertisement", "pills"),
        ("illustration", "cartoon"),
        ("other", "imprint"),
    ]
    assert pages[1]["metadata"]["section"] == ["Abroad"]


def test_a_genre_tells_an_advertisement(shelf):
    records = '<dmdSec ID="m"><mods><genre>article</genre><genre>Advertising</genre></mods></dmdSec>'
    record = mets(1, division("article", area(1, "a"), DMDID="m"), records=records)
    assert told(shelf.pages({"mets.xml": record, "1.xml": sheet(block("a", "Pills"))})) == [
        (None, "advertisement", "Pills")
    ]


@pytest.mark.parametrize("kind", ["ARTICLE", "CHAPTER"])
def test_what_is_only_said_to_be_on_a_page_leaves_it_whole(shelf, kind):
    logical = division(kind, ID="a", LABEL="Wool") + division(kind, ID="b", LABEL="Corn")
    links = '<structLink><smLink x:from="a" x:to="p1"/><smLink x:from="b" x:to="p1"/></structLink>'
    files = {"mets.xml": mets(1, logical, more=links), "1.xml": sheet(block("a", "Wool"), block("b", "Corn"))}
    (page,) = shelf.pages(files)
    assert (page["chapter"], page["article"]) == ("Wool", False)


def test_an_id_that_the_page_lacks_is_named_and_loses_nothing(shelf):
    logical = division("ARTICLE", area(1, "a"), area(1, "typo"))
    files = {"mets.xml": mets(1, logical), "1.xml": sheet(block("a", "Wool"), block("b", "Corn"))}
    pages, (problem,) = shelf.read(files)
    assert told(pages) == [(None, "article", "Wool"), (None, "other", "Corn")]
    assert "typo" in problem.cause


def test_articles_that_are_marked_only_on_the_scan_are_said_to_be(shelf):
    logical = division("ARTICLE", '<fptr><area FILEID="i1" SHAPE="RECT" COORDS="0,0,9,9"/></fptr>')
    (page,), (problem,) = shelf.read({"mets.xml": mets(1, logical), "1.xml": sheet(block("a", "Wool"))})
    assert (page["text"], problem.fatal) == ("Wool", False)
    assert "whole sheets" in problem.cause


def described(logical, record):
    section = f'<dmdSec ID="own"><mdWrap><xmlData><mods>{record}</mods></xmlData></mdWrap></dmdSec>'
    file = '<fileSec><fileGrp><file ID="alto1"><FLocat href="1.xml"/></file></fileGrp></fileSec>'
    pages = '<structMap TYPE="PHYSICAL"><div><div TYPE="page"><fptr FILEID="alto1"/></div></div></structMap>'
    return {
        "1.xml": sheet(block("a", "Wool"), block("b", "Soap")),
        "mets.xml": f'<mets>{section}{file}{pages}<structMap TYPE="LOGICAL">{logical}</structMap></mets>',
    }


def test_one_record_for_the_run_the_issue_and_its_articles(shelf):
    record = """<titleInfo><title>Post</title></titleInfo><part><date>1915-12-03</date></part><originInfo>
    <dateIssued point="start">1876</dateIssued><dateIssued point="end">2015</dateIssued></originInfo>
    <relatedItem type="constituent" ID="c1"><titleInfo><title>Sales</title></titleInfo></relatedItem>"""
    items = "".join(
        f'<div TYPE="{kind}" DMDID="{own}"><fptr><area FILEID="alto1" BEGIN="{begin}"/></fptr></div>'
        for kind, own, begin in (("TextContent", "c1", "a"), ("SponsoredAdvertisement", "", "b"))
    )
    pages = shelf.pages(described(f'<div TYPE="issue" DMDID="own">{items}</div>', record))
    assert told(pages) == [("Sales", "article", "Wool"), (None, "advertisement", "Soap")]
    assert {page["date"] for page in pages} == {"1915-12-03"}


def test_an_issue_has_the_day_that_it_stands_in(shelf):
    logical = '<div TYPE="day" ORDERLABEL="1871-04-03"><div TYPE="issue" DMDID="own"/></div>'
    (page,) = shelf.pages(described(logical, "<originInfo><dateIssued>1871</dateIssued></originInfo>"))
    assert page["date"] == "1871-04-03"
