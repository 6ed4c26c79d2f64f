"""What the portal reads from the bundle agrees with what Solr finds, and both agree on sets and orders."""

import random

import numpy as np
import pytest

from topoi_app.research.corpus import formulas, occurrences, ranking, sets
from topoi_app.research.corpus.index import Breakdown
from topoi_app.research.corpus.members import members
from topoi_app.research.corpus.text import text_of
from topoi_app.research.corpus.topics import TopicId
from topoi_app.research.corpus.vocabulary import Term
from topoi_app.research.matching.blend import Evidence
from topoi_app.research.question.typed import Typed, read


def random_pages(build, seed, share):
    return np.random.default_rng(seed).random(build.bundle.manifest.pages) < share


@pytest.mark.parametrize("share", [0, 0.002, 0.3, 0.8, 1])
def test_any_set_of_pages_goes_to_solr_and_comes_back_the_same(build, share):
    mask = random_pages(build, 1, share)
    sent = sets.all_of([build.index.picked(mask), sets.EVERYTHING])
    assert (members(build, sent) == mask).all()
    assert (members(build, sets.all_of([], but=[build.index.picked(mask)])) == ~mask).all()
    assert [hit.row for hit in build.index.every([sent])] == np.flatnonzero(mask).tolist()


def both_ways(build, within, order="score", **options):
    """By Solr, and by the portal. Lengths have many ties."""
    lengths = build.bundle.column("length").astype(np.float32)
    scores = formulas.LENGTH, Evidence(lengths, lengths > 0)
    return [ranking.ranked(build, within, score, order, **options) for score in scores]


@pytest.mark.parametrize("order", ["score", "date", "-date"])
@pytest.mark.parametrize(("start", "rows"), [(0, 0), (0, 7), (30, 20), (0, 10_000)])
def test_scores_in_the_portal_fall_in_the_order_that_solr_gives_them(build, order, start, rows):
    within = [build.index.picked(random_pages(build, 2, 0.7)), sets.between(".ocr", 0.1, None)]
    assert np.isnan(build.bundle.column("year")[members(build, *within)]).any()
    theirs, ours = both_ways(build, within, order, start=start, rows=rows)
    assert ours == theirs and len(ours.hits) == min(rows, ours.total - start)


def test_a_fair_order_shuffles_only_pages_of_equal_score(build):
    by_row = both_ways(build, [], rows=10_000)[0].hits
    for found in both_ways(build, [], "fair", rows=10_000):
        assert found.hits != by_row == sorted(found.hits, key=lambda hit: (-hit.score, hit.row))
        assert [hit.score for hit in found.hits] == [hit.score for hit in by_row]


@pytest.mark.parametrize("share", [0, 0.02, 1])
@pytest.mark.parametrize("most", [3, 500])
def test_the_portal_counts_facets_as_solr_does_and_in_its_order(build, share, most):
    school = sets.equal("school", "Knaben")
    fields = [*build.bundle.manifest.fields, ".volume", ".chapter"]
    asked = {name: Breakdown(name, most, [school] * (name != ".volume")) for name in fields}
    within = [build.index.picked(random_pages(build, 3, share)), school]
    theirs, ours = (
        {name: list(counts.items()) for name, counts in found.counts.items()}
        for found in both_ways(build, within, rows=0, breakdowns=asked | {".year": Breakdown(".year")})
    )
    assert ours == theirs and (share < 1 or dict(ours["school"]).keys() == {"Knaben", "Mädchen", ""})


def test_words_and_phrases_occur_on_each_page_as_often_as_solr_counts(build, rows):
    rng, found = random.Random(0), 0
    for page in rng.sample([each["text"].split() for each in rows if each["text"].count(" ") > 5], 40):
        first = rng.randrange(len(page) - 3)
        term = read(build, Typed(" ".join(page[first : first + rng.randint(1, 3)])), True).wide
        having, counts = (each.tolist() for each in occurrences.on_pages(build, term))
        expected = dict(build.index.every([sets.with_term(term)], formulas.occurrences(term)))
        assert dict(zip(having, counts, strict=True)) == expected
        found += bool(having)
    assert found > 30


def test_two_forms_meet_on_as_many_pages_as_solr_finds(build):
    """Pairs from the running text, among them the last word of a page with the first of the next."""
    text, keys = text_of(build), build.bundle.forms["key"].to_pylist()
    rng, ends = random.Random(0), np.unique(text.starts)[1:-1] - 1
    for place in [0, len(text.forms) - 2, *rng.sample(range(len(text.forms) - 1), 30), *ends[:10]]:
        pair = text.forms[place : place + 2].tolist()
        phrase = Term("", tuple((keys[form],) for form in pair), 0)
        assert text.pages_with_pair(*pair) == build.index.count(sets.with_term(phrase))


def test_every_place_is_on_its_page(build):
    text = text_of(build)
    places = np.random.default_rng(0).permutation(len(text.forms))
    assert (text.rows(places) == np.repeat(np.arange(len(text.lengths)), text.lengths)[places]).all()


def test_the_strongest_topic_of_each_page_is_that_of_the_index(build):
    for name, topics in build.models.items():
        for number in range(min(topics.model.topics, 5)):
            indexed = members(build, sets.equal(".strongest", str(TopicId(name, number))))
            assert ((topics.strongest == number) == indexed).all()
