import math
from collections import Counter

import pytest

from tests.neighbours import UNINFLECTED, near, opened, places, words_of
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.query import Query
from topoi_app.research.views.company import surroundings
from topoi_app.research.views.company.collocates import collocates


def everything(row):
    return True


@pytest.mark.parametrize(
    ("asked", "wanted", "admitted"),
    [
        ({"q": "Pagode"}, ["Pagode"], everything),
        ({"concept": "Pagode,Krieg", "rank": "keywords", "span": 2}, ["Pagode", "Krieg"], everything),
        ({"q": '"nach Japan"', "span": 20}, ["nach Japan"], everything),
        ({"q": "Pagode", "reprints": "once"}, ["Pagode"], lambda row: row["id"] != "second-printing"),
        ({"q": "Pagode", "filter": "school:Knaben"}, ["Pagode"], lambda row: row.get("school") == "Knaben"),
        ({"q": "Pagode", "filter": "q:Krieg"}, ["Pagode"], lambda row: "Krieg" in words_of(row)),
        ({"q": "Pagode", "filter": "-q:Krieg"}, ["Pagode"], lambda row: "Krieg" not in words_of(row)),
        ({"concept": "Pagode", "cut": 0, "q": "Krieg"}, ["Pagode"], lambda row: "Krieg" in words_of(row)),
    ],
)
def test_counts_and_scores_are_those_of_the_text(portal, rows, asked, wanted, admitted):
    rows = list(filter(admitted, rows))
    found, around = portal.api("collocates", **asked), list(near(rows, wanted, asked.get("span", 5)))
    occurrences = sum(len(places(words_of(row), wanted)) for row in rows)
    counts, totals = Counter(word for word, _row in around), Counter(w for row in rows for w in words_of(row))
    checked = [each for each in found["words"] if each["word"] in UNINFLECTED]
    assert found["occurrences"] == occurrences and len(checked) > 3
    for each in checked:
        word = each["word"]
        works = {row["volume"].replace("second", "first") for other, row in around if other == word}
        assert (each["count"], each["works"], each["frequency"]) == (counts[word], len(works), totals[word])
        assert each["score"] == pytest.approx(14 + math.log2(2 * counts[word] / (occurrences + totals[word])))
    scores = [each["score"] for each in found["words"]]
    assert scores == sorted(scores, reverse=True)
    assert [opened(portal, each["link"], rows=0)["neighbours"] for each in found["words"][:3]] == [
        each["count"] for each in found["words"][:3]
    ]


def test_a_neighbour_counts_by_its_lemma_and_her_own_word_by_her_switches(portal, rows):
    def count(word, **asked):
        return next(
            each["count"] for each in portal.api("collocates", **asked)["words"] if each["word"] == word
        )

    both = sum(word in ("Kolonie", "Kolonien") for word, _row in near(rows, ["Togo"]))
    assert count("Kolonie", q="Togo") == both
    assert count("Togo", q="Kolonie{-kolonien}") == sum(
        word == "Togo" for word, _row in near(rows, ["Kolonie"])
    )


def test_pages_that_do_not_match_lend_no_neighbours(portal, rows):
    for asked in ({"q": "Pagode -Krieg"}, {"concept": ["Pagode", "nouns:1"], "cut": 0.01}):
        matching = set(portal.ids(**asked))
        expected = sum(words_of(row).count("Pagode") for row in rows if row["id"] in matching)
        assert 0 < portal.api("collocates", **asked)["occurrences"] == expected
        assert expected < sum(words_of(row).count("Pagode") for row in rows)


@pytest.mark.parametrize(
    "groups",
    [
        {"split": "decade"},
        {"split": "year"},
        {"a": "school:Knaben", "hold": "subject"},
        {"a": "q:Krieg", "b": "q:Tee", "c": "year:..1879"},
    ],
)
def test_every_cell_of_the_groups_opens_its_lines(portal, groups):
    found = portal.api("collocates", q="Pagode OR Krieg OR Togo", **groups)
    cells = [cell for each in found["across"][::12] for cell in each["cells"][:3]]
    changes = found["changes"]["words"][:3]
    links = [(each["link"], each["count"]) for each in cells + changes]
    links += [(each["other_link"], each["other_count"]) for each in changes]
    assert len(links) > 4
    for link, count in links:
        assert opened(portal, link, rows=0)["neighbours"] == count, link
    assert all(
        opened(portal, g["link"], rows=0)["occurrences"] == g["occurrences"] for g in found["groups"][:3]
    )


def test_what_was_planted_in_the_late_books_is_more_there(portal):
    changes = portal.api("collocates", q="bei", split="decade")["changes"]["words"]
    late = {each["word"] for each in changes if "1880" in each["group"]}
    assert {"Kautschuk", "Togo", "ungesund"} <= late and not late & {"Tee", "Krieg", "der"}


def test_a_small_group_gets_no_collocate_from_one_book_and_its_reprint(portal):
    both = portal.api("collocates", q="Pagode", a="copies:first-printing")["groups"][0]
    assert (both["works"], both["words"]) == (1, []) and both["confined"]


def test_stop_words_that_are_no_more_frequent_than_anywhere_are_set_aside(portal):
    found = portal.api("collocates", q="Pagode")
    assert {"der", "und"} <= {each["word"] for each in found["words"] if each["commonplace"]}
    assert not {"der", "und"} & set(found["sentence"].replace(",", "").split())


def test_a_very_common_word_is_counted_in_a_stated_sample(portal, build, monkeypatch):
    monkeypatch.setattr(surroundings, "MOST_WORDS", 50_000)
    monkeypatch.setattr(surroundings, "SAMPLED_WORDS", 30_000)
    found = collocates(Selection(build, Query(q="bei")))
    assert found.sample > 2 and f"one page in {found.sample}" in found.notices[0]
    whole = portal.api("collocates", q="bei")["occurrences"]
    assert found.occurrences == pytest.approx(whole / found.sample, rel=0.3)
    assert opened(portal, found.words[0].link, rows=0)["neighbours"] == found.words[0].count


@pytest.mark.parametrize("view", ["collocates", "phrases", "tone"])
def test_without_a_word_the_view_says_why(portal, view):
    assert "looks for none" in portal.api(view)["cause"]
    assert "No page matches" in portal.get(view, params={"q": "Pagode", "from": 1999, "split": "school"}).text
    assert portal.get(view, params={"q": "Défilée", "a": "year:1999"}).status_code == 200
