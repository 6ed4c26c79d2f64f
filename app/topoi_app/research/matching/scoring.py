"""The formulas of docs/method.md that the index computes: BM25, equation 2, and what is excluded."""

import math
from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

from topoi_app.research.corpus import sets
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.formulas import LENGTH, ZERO, Formula, held, occurrences, size, total
from topoi_app.research.corpus.sets import PageSet
from topoi_app.research.corpus.topics import TopicId
from topoi_app.research.corpus.vocabulary import Term

# BM25's usual constants.
K1, B = 1.2, 0.75
# An excluded topic rules out the pages on which it holds this share of its model's words.
EXCLUDING_SHARE = 0.1

Amount = TypeVar("Amount", Formula, np.ndarray)


def saturated(amount: Amount) -> Amount:
    """x / (x + 1), written so that x is computed once."""
    return 1 - 1 / (amount + 1)


def rarity(build: Build, term: Term) -> float:
    """BM25's inverse document frequency, always of the whole corpus."""
    pages = build.bundle.manifest.pages
    having = min(term.pages, pages)
    return math.log(1 + (pages - having + 0.5) / (having + 0.5))


def bm25(build: Build, terms: Iterable[Term]) -> Formula:
    half = LENGTH.linear(K1 * B / build.mean_length, K1 * (1 - B))
    return total(saturated(occurrences(term) / half) * rarity(build, term) for term in terms)


def equation_2(build: Build, topics: Sequence[TopicId]) -> Formula:
    """The harmonic mean of p(topic | page) = (n + alpha) / (N + the sum of alpha)."""
    inverses = []
    for topic in topics:
        alpha = build.models[topic.model].model.alpha
        own = held(topic) + float(alpha[topic.number])
        inverses.append((size(topic.model) + float(alpha.sum())) / own)
    return len(topics) / total(inverses) if topics else ZERO


def excluding(words: Iterable[Term], topics: Iterable[TopicId]) -> list[PageSet]:
    """The pages that are ruled out."""
    shares = {topic: held(topic) / size(topic.model).at_least(1) for topic in topics}
    return [sets.with_term(term) for term in words] + [
        sets.all_of([sets.with_topics([topic]), share.reaching(EXCLUDING_SHARE)])
        for topic, share in shares.items()
    ]
