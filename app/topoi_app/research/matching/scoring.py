"""The formulas from which evidence is made, as docs/method.md gives them."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from topoi_app.research.corpus import sets
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.formulas import (
    LENGTH,
    ZERO,
    Formula,
    held,
    indicator,
    occurrences,
    product,
    size,
    total,
    weighted_lemmas,
)
from topoi_app.research.corpus.sets import PageSet
from topoi_app.research.corpus.topics import SHORT_PAGE, TopicId
from topoi_app.research.corpus.vocabulary import Term

# BM25's usual constants.
K1, B = 1.2, 0.75
# The most that one seed can prove, however often it occurs; a second seed adds to it.
ONE_SEED = 0.7
# How much more of the topics than is usual on the seeds' pages makes half of their evidence.
HALF_TOPICS = 3
# The weight of related words that a seed has at a page's opening, and that which makes half the evidence.
OPENING_SEED, HALF_OPENING = 2, 8
# An excluded topic rules out the pages on which it holds this share of its model's words.
EXCLUDING_SHARE = 0.1


def saturated(amount: Formula) -> Formula:
    """x / (x + 1), written so that x is computed once."""
    return 1 - amount.fading()


def rarity(build: Build, term: Term) -> float:
    """BM25's inverse document frequency, always of the whole corpus."""
    pages = build.bundle.manifest.pages
    having = min(term.pages, pages)
    return math.log(1 + (pages - having + 0.5) / (having + 0.5))


def bm25(build: Build, terms: Iterable[Term]) -> Formula:
    half = LENGTH.linear(K1 * B / build.mean_length, K1 * (1 - B))
    return total(saturated(occurrences(term) / half) * rarity(build, term) for term in terms)


def seed_evidence(build: Build, seeds: Sequence[Term], home: str | None) -> Formula:
    """Each seed is an independent witness. One name among two says more than one among twenty."""
    length, mean = (size(home), build.models[home].mean_length) if home else (LENGTH, build.mean_length)
    slope = K1 * B / (mean + 1)
    half = length.linear(slope, K1 * (1 - B) + slope)
    rarities = {seed: rarity(build, seed) for seed in seeds if seed.pages}
    rarest = max(rarities.values())
    weights = {seed: ONE_SEED * own / rarest for seed, own in rarities.items()}
    return 1 - product((occurrences(seed) / half).fading(w) + (1 - w) for seed, w in weights.items())


def related_length(build: Build, lengths: np.ndarray) -> np.ndarray:
    """On a page of the mean length, a related word counts half as much as on the shortest."""
    return 1 + lengths / build.mean_length


def related_evidence(build: Build, related: dict[int, float]) -> Formula:
    return saturated(weighted_lemmas(related) / LENGTH.linear(1 / build.mean_length, 1))


def opening_evidence(build: Build, seeds: Sequence[Term], related: dict[int, float]) -> Formula:
    """The index knows openings by lemma, so a seed counts there only with all forms of one."""
    vocabulary = build.vocabulary
    rows = vocabulary.rows_of(key for seed in seeds if len(seed.slots) == 1 for key in seed.slots[0])
    lemmas, counted = np.unique(vocabulary.likeliest[np.unique(rows)], return_counts=True)
    seeded = indicator(sets.among(".opening", lemmas[counted == vocabulary.family_sizes[lemmas]]))
    return saturated((seeded * OPENING_SEED + weighted_lemmas(related, opening=True)) / HALF_OPENING)


def topic_evidence(weights: dict[TopicId, float], usual: float) -> Formula:
    """Without seeds there is no usual share, and the share itself is the evidence."""
    share = topic_share(weights)
    return saturated(share / (HALF_TOPICS * usual)) if usual else share


def most_topic_evidence(usual: float) -> float:
    """What a page that consists of the topics alone would have."""
    return 1 / (1 + HALF_TOPICS * usual)


def topic_share(weights: dict[TopicId, float]) -> Formula:
    """The weighted sum of n / N, with short pages held back."""
    shares = [
        held({topic: w for topic, w in weights.items() if topic.model == model}) / (size(model) + SHORT_PAGE)
        for model in dict.fromkeys(topic.model for topic in weights)
    ]
    return shares[0] if len(shares) == 1 else total(shares).at_most(1)


def share(topics: Sequence[TopicId]) -> Formula:
    """n / N of some topics of one model."""
    return held(dict.fromkeys(topics, 1.0)) / size(topics[0].model).at_least(1)


def equation_2(build: Build, topics: Sequence[TopicId]) -> Formula:
    """The harmonic mean of p(topic | page) = (n + alpha) / (N + the sum of alpha)."""
    inverses = []
    for topic in topics:
        alpha = build.models[topic.model].model.alpha
        own = held({topic: 1.0}) + float(alpha[topic.number])
        inverses.append((size(topic.model) + float(alpha.sum())) / own)
    return len(topics) / total(inverses) if topics else ZERO


def excluding(words: Iterable[Term], topics: Iterable[TopicId]) -> list[PageSet]:
    """The pages that are ruled out."""
    return [sets.with_term(term) for term in words] + [
        sets.all_of([sets.with_topics([topic]), share([topic]).reaching(EXCLUDING_SHARE)]) for topic in topics
    ]
