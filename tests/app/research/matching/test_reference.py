"""BM25 and blend as docs/method.md gives them, in plain loops over the text, against Topoi's scores.

What was learnt (forms, related words, weights) is taken as given; all that is done with it is done again.
"""

import math
import random
import re

import pytest

from tests.schoolbooks import THEMES
from topoi_app.research.corpus.judged import Lesson
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.query import Query

SEEDS = sorted({word for theme in THEMES.values() for words in theme for word in words.split()})


def saturated(x):
    return x / (x + 1)


def frequency(term, page):
    return sum(word in term.slots[0] for word in page)


def rarity(term, pages):
    """A page with two forms counts twice, since the vocabulary knows pages by form."""
    having = min(len(pages), sum(form in page for page in pages for form in term.slots[0]))
    return math.log(1 + (len(pages) - having + 0.5) / (having + 0.5))


def bm25(concept, pages):
    mean, scores = sum(map(len, pages)) / len(pages), [0.0] * len(pages)
    for seed in concept.seeds:
        weight = rarity(seed.plain, pages)
        for row, page in enumerate(pages):
            found = frequency(seed.plain, page)
            scores[row] += weight * found / (found + 1.2 * (0.25 + 0.75 * len(page) / mean))
    return scores


def blend(concept, pages, models, openings):
    mean, rarities = sum(map(len, pages)) / len(pages), [rarity(seed.wide, pages) for seed in concept.seeds]
    sizes = models[concept.home].lengths.tolist() if concept.home else list(map(len, pages))
    held = {topic: models[topic.model].mixtures.toarray()[:, topic.number] for topic in concept.topics}
    mean_size = sum(sizes) / len(sizes)
    for row, page in enumerate(pages):
        doubt, related, share = 1, 0, 0
        for seed, own in zip(concept.seeds, rarities, strict=True):
            half = 1.2 * (0.25 + 0.75 * (sizes[row] + 1) / (mean_size + 1))
            doubt *= 1 - 0.7 * own / max(rarities) * saturated(frequency(seed.wide, page) / half)
        for word in concept.related:
            related += word.weight * any(form.key in page for form in word.forms) / (1 + len(page) / mean)
        for topic, weight in concept.topics.items():
            share += weight * held[topic][row] / (models[topic.model].lengths[row] + 3)
        parts = [(1, 1 - doubt)] + [(0.5, saturated(related))] * bool(concept.related)
        parts += [(0.4, saturated(min(share, 1) / (3 * concept.usual_share)))] * bool(concept.topics)
        if openings and concept.related:
            early = sum(
                word.weight for word in concept.related if any(f.key in page[:40] for f in word.forms)
            )
            early += 2 * any(frequency(seed.wide, page[:40]) for seed in concept.seeds)
            parts += [(1.5, saturated(early / 8))]
        yield sum(weight * part for weight, part in parts) / sum(weight for weight, _part in parts)


def split(rows):
    odd = {"old/spelling?": "ein theil der cultur mühle und kloster der völker"}
    return [re.findall(r"\w+", odd.get(row["id"], row["text"]).casefold()) for row in rows]


@pytest.mark.parametrize("rank", ["keywords", "blend"])
@pytest.mark.parametrize("seed", range(12))
def test_pages_score_and_match_as_the_formulas_say(build, rows, rank, seed, monkeypatch):
    assert not build.has_openings
    monkeypatch.setattr(build, "has_openings", seed % 2)
    rng = random.Random(seed)
    asked = [",".join(rng.sample(SEEDS, rng.randint(1, 3))) for _ in range(rng.randint(1, 2))]
    selection = Selection(
        build, Query(concept=asked, rank=rank, cut=0 if rank == "keywords" else rng.random() / 4)
    )
    pages, expected = split(rows), {}
    each = [
        bm25(c, pages) if rank == "keywords" else blend(c, pages, build.bundle.models, seed % 2)
        for c in selection.concepts
    ]
    for row, evidence in enumerate(zip(*each, strict=True)):
        if min(evidence) > selection.cut:
            expected[row] = sum(evidence) if rank == "keywords" else len(each) / sum(1 / e for e in evidence)
    assert expected
    assert dict(selection.every_hit()) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_a_taught_concept_scores_as_its_list_of_words_says(build, rows, seed, monkeypatch):
    rng, theme = random.Random(seed), list(THEMES)[seed]
    verdicts = {row: theme in rows[row]["themes"] for row in rng.sample(range(len(rows) - 5), 60)}
    monkeypatch.setattr(build, "has_openings", seed % 2)
    monkeypatch.setattr(build, "lesson", lambda name: Lesson(name, "", "", tuple(verdicts.items())))
    selection = Selection(build, Query(concept=[f"{THEMES[theme][0].split()[0]},lesson:a"]))
    (concept,), pages = selection.concepts, split(rows)
    learnt, mean, expected = concept.learnt, sum(map(len, pages)) / len(pages), {}
    for row, (page, blended) in enumerate(
        zip(pages, blend(concept, pages, build.bundle.models, seed % 2), strict=True)
    ):
        odds = learnt.bias + learnt.seeds * blended
        for word in learnt.words:
            if any(form.key in (page[:40] if word.opening else page) for form in word.forms):
                odds += word.weight / (1 if word.opening else math.sqrt(0.25 + 0.75 * len(page) / mean))
        if odds > 0 and row not in verdicts:
            expected[row] = 1 / (1 + 0.82 / 0.18 * math.exp(-odds / 2))
    found = dict(selection.every_hit())
    assert any(word.opening for word in learnt.words) == seed % 2 and len(expected) > 100
    assert {row: found[row] for row in found.keys() - verdicts.keys()} == pytest.approx(expected, rel=1e-3)
    assert {row: row in found for row in verdicts} == verdicts
