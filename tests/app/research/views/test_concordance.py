import re

import pytest

from tests.neighbours import places, words_of
from topoi_app.research.corpus.text import offsets


def every(portal, **asked):
    """In small steps, each of which sorts anew."""
    lines, reply = [], {"next": 0, "has_more": True}
    while reply["has_more"]:
        reply = portal.api("concordance", rows=250, start=reply["next"], **asked)
        lines += reply["lines"]
    assert len(lines) == len({(line["page"]["id"], line["start"]) for line in lines}) == reply["occurrences"]
    return lines


def alphabetical(words):
    bare = [word.casefold().translate(str.maketrans("äöüé", "aoue")) for word in words[:3]]
    return bare + ["~"] * (3 - len(bare))


@pytest.mark.parametrize(
    ("order", "key"),
    [
        ("left", lambda line: alphabetical(re.findall(r"\w+", line["before"])[::-1])),
        ("right", lambda line: alphabetical(re.findall(r"\w+", line["after"]))),
        ("date", lambda line: line["page"]["year"] or 9999),
        ("-date", lambda line: -(line["page"]["year"] or 0)),
    ],
)
def test_all_lines_are_sorted(portal, rows, order, key):
    lines = every(portal, q="Pagode", line_order=order)
    assert len(lines) == sum(words_of(row).count("Pagode") for row in rows) > 500
    assert lines == sorted(lines, key=key)
    exported = portal.get("export/concordance.json", params={"q": "Pagode", "line_order": order}).json()
    assert [(each["volume"], each["page"], each["after"]) for each in exported] == [
        (line["page"]["volume"], line["page"]["page"], line["after"]) for line in lines
    ]


def test_a_random_order_is_the_same_each_time_and_spread_over_the_corpus(portal):
    first, again, other = (every(portal, q="Pagode", line_order="random", draw=draw) for draw in (1, 1, 2))
    assert first == again != other
    assert len({line["page"]["volume"] for line in first[:40]}) > 20


@pytest.mark.parametrize(("word", "span"), [("Tee", 5), ("bei", 2), ("Napoleon", 20)])
def test_a_neighbour_keeps_the_lines_that_have_it(portal, rows, word, span):
    lines, texts = every(portal, q="Pagode", near=word, span=span), {row["id"]: row["text"] for row in rows}
    expected = [
        row["id"]
        for row in rows
        for words in [words_of(row)]
        for at, _last in places(words, ["Pagode"])
        if word in words[max(0, at - span) : at + span + 1]
    ]
    assert sorted(line["page"]["id"] for line in lines) == sorted(expected) != []
    for line in lines:
        text = texts[line["page"]["id"]]
        assert text[line["start"] :].startswith("Pagode") and {text[a:b] for a, b in line["marked"]} == {word}


def test_a_filter_that_leaves_nothing_says_so(portal):
    assert "None of the" in portal.api("concordance", q="Pagode", near="Zwiebel")["cause"]
    assert "None of the" in portal.api("concordance", q="Pagode", phrase="die ! Zwiebel")["cause"]
    assert "single word" in portal.get("api/concordance?q=Pagode&near=Tee Reis").json()["detail"]


def test_signs_that_count_as_words_do_not_shift_the_line():
    text = "Haus № 5, am Wald"
    assert [text[a:b] for a, b in offsets(text, 5)] == ["Haus", "№", "5", "am", "Wald"]


def test_a_line_opens_in_place_and_closes_again(portal, tab):
    tab.goto(portal.url + "concordance?q=Krieg&filter=volume:hostile")
    word = tab.locator(".concordance button")
    word.press("Enter")
    assert tab.locator(".opened mark").inner_text() == "Krieg"
    assert tab.locator(".opened .source").text_content() == portal.api("pages/hostile")["text"]
    word.press("Escape")
    assert not tab.locator(".opened").count()
