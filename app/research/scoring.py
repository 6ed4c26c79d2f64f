"""The Solr functions from which evidence is made. docs/method.md has the formulas."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from app.research.build import Build
from app.research.clauses import Clauses, everywhere, total
from app.research.keywords import Term
from app.research.topics import SHORT_PAGE, TopicId
from topoi.solr.fields import size_field

# BM25's usual constants.
K1, B = 1.2, 0.75
# The most that one seed can prove, however often it occurs; a second seed adds to it.
ONE_SEED = 0.7
# How much more of the topics than is usual on the seeds' pages makes half of their evidence.
HALF_TOPICS = 3
# An excluded topic rules out the pages on which it holds this share of its model's words.
EXCLUDING_SHARE = 0.1


def saturated(function: str) -> str:
    """x / (x + 1), written so that x is computed once."""
    return f"sub(1,recip({function},1,1,1))"


def rarity(build: Build, term: Term) -> float:
    """BM25's inverse document frequency, always of the whole corpus."""
    pages = build.bundle.manifest.pages
    having = min(term.pages, pages)
    return math.log(1 + (pages - having + 0.5) / (having + 0.5))


def bm25(build: Build, terms: Iterable[Term], clauses: Clauses) -> str:
    half = f"linear(length,{K1 * B / build.mean_length!r},{K1 * (1 - B)!r})"
    return total(
        f"mul({rarity(build, t)!r},{saturated(f'div({clauses.occurrences(t)},{half})')})" for t in terms
    )


def seed_evidence(build: Build, seeds: Sequence[Term], home: str | None, clauses: Clauses) -> str:
    """Each seed is an independent witness. One name among two says more than one among twenty."""
    field, mean = (
        (size_field(home), build.models[home].mean_length) if home else ("length", build.mean_length)
    )
    slope = K1 * B / (mean + 1)
    half = f"linear({field},{slope!r},{K1 * (1 - B) + slope!r})"
    rarities = {seed: rarity(build, seed) for seed in seeds if seed.pages}
    doubts = [
        f"recip(div({clauses.occurrences(seed)},{half}),1,{weight!r},1),{1 - weight!r}"
        for seed, weight in (
            (seed, ONE_SEED * own / max(rarities.values())) for seed, own in rarities.items()
        )
    ]
    return f"sub(1,mul({','.join(['1', *(f'sum({doubt})' for doubt in doubts)])}))"


def related_length(build: Build, lengths: np.ndarray) -> np.ndarray:
    """On a page of the mean length, a related word counts half as much as on the shortest."""
    return 1 + lengths / build.mean_length


def related_evidence(build: Build, related: dict[int, float], clauses: Clauses) -> str:
    return saturated(f"div({clauses.weighted_stems(related)},linear(length,{1 / build.mean_length!r},1))")


def topic_evidence(weights: dict[TopicId, float], usual: float, clauses: Clauses) -> str:
    """Without seeds there is no usual share, and the share itself is the evidence."""
    share = topic_share(weights, clauses)
    return saturated(f"div({share},{HALF_TOPICS * usual!r})") if usual else share


def most_topic_evidence(usual: float) -> float:
    """What a page that consists of the topics alone would have."""
    return 1 / (1 + HALF_TOPICS * usual)


def topic_share(weights: dict[TopicId, float], clauses: Clauses) -> str:
    """The weighted sum of n / N, with short pages held back."""
    shares = []
    for model in dict.fromkeys(topic.model for topic in weights):
        held = clauses.held({str(topic): weight for topic, weight in weights.items() if topic.model == model})
        shares.append(f"div({held},sum({size_field(model)},{SHORT_PAGE}))")
    return shares[0] if len(shares) == 1 else f"min(1,{everywhere(total(shares))})"


def share(topics: Sequence[TopicId], clauses: Clauses) -> str:
    """n / N of some topics of one model."""
    return f"div({clauses.held(dict.fromkeys(map(str, topics), 1.0))},max(1,{size_field(topics[0].model)}))"


def equation_2(build: Build, topics: Sequence[TopicId], clauses: Clauses) -> str:
    """The harmonic mean of p(topic | page) = (n + alpha) / (N + the sum of alpha)."""
    inverses = []
    for topic in topics:
        alpha = build.models[topic.model].model.alpha
        held = f"sum({clauses.held({str(topic): 1.0})},{float(alpha[topic.number])!r})"
        inverses.append(f"div(sum({size_field(topic.model)},{float(alpha.sum())!r}),{held})")
    return f"div({len(topics)},{total(inverses)})" if topics else "0.0"


def excluding(words: Iterable[Term], topics: Iterable[TopicId], clauses: Clauses) -> list[str]:
    """Queries for the pages that are ruled out."""
    return [clauses.keywords(term) for term in words] + [
        clauses.all_of(
            [clauses.topics([str(topic)]), clauses.at_least(share([topic], clauses), EXCLUDING_SHARE)]
        )
        for topic in topics
    ]
