"""The blend of docs/method.md, worked out once for all pages and kept for the next view."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from topoi_app.research.corpus import occurrences, postings
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.ranking import Scores
from topoi_app.research.corpus.topics import SHORT_PAGE, TopicId
from topoi_app.research.corpus.vocabulary import Term
from topoi_app.research.matching.scoring import K1, B, rarity, saturated

CUT = 0.18
# The weights of the parts.
SEEDS, RELATED, TOPICS, OPENING = 1.0, 0.5, 0.4, 1.5
# The most that one seed can prove, however often it occurs; a second seed adds to it.
ONE_SEED = 0.7
# How much more of the topics than is usual on the seeds' pages makes half of their evidence.
HALF_TOPICS = 3
# The weight of related words that a seed has at a page's opening, and that which makes half the evidence.
OPENING_SEED, HALF_OPENING = 2, 8
# How many concepts are kept, at five bytes a page each.
KEPT = 32
_PIECE = 50_000


@dataclass(frozen=True, eq=False)
class Evidence(Scores):
    values: np.ndarray
    # The pages for which anything speaks. No other matches, however low the cut.
    reached: np.ndarray

    def at(self, rows: np.ndarray) -> np.ndarray:
        return self.values[rows]


@dataclass(frozen=True)
class Harmonic(Scores):
    parts: tuple[Scores, ...]

    def at(self, rows: np.ndarray) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return np.asarray(len(self.parts) / sum(1 / part.at(rows) for part in self.parts))


@dataclass(frozen=True)
class Blend:
    """All that a concept's evidence depends on."""

    seeds: tuple[Term, ...]
    home: str | None
    # With their weights.
    related: tuple[tuple[int, float], ...]
    topics: tuple[tuple[TopicId, float], ...]
    usual_share: float
    is_rare: bool
    openings: bool


@remembered(KEPT)
def blended(build: Build, blend: Blend) -> Evidence:
    related, topics = dict(blend.related), dict(blend.topics)
    opening = OPENING * bool(related and blend.openings)
    whole = SEEDS * bool(blend.seeds) + RELATED * bool(related) + TOPICS * bool(topics) + opening
    values = np.zeros(build.bundle.manifest.pages, np.float32)
    if blend.seeds:
        rows, strengths = seed_evidence(build, blend.seeds, blend.home)
        if blend.is_rare and not topics:
            # It is its words, so any of them reaches the usual cut.
            values[rows] = strengths
            return Evidence(values * (1 - CUT) + CUT, values > 0)
        values[rows] = strengths * (SEEDS / whole)
    if related:
        amounts = postings.weighted_lemmas(build, related)
        _add(values, amounts, related_length(build), RELATED / whole)
    if opening:
        _add(values, _at_opening(build, blend.seeds, related), HALF_OPENING, opening / whole)
    if topics and blend.usual_share:
        _add(values, _topic_share(build, topics), HALF_TOPICS * blend.usual_share, TOPICS / whole)
    elif topics:
        values += _topic_share(build, topics) * (TOPICS / whole)
    return Evidence(values, values > 0)


def _add(values: np.ndarray, amounts: np.ndarray, half: np.ndarray | float, weight: float) -> None:
    """Of an amount as large as `half`, half of the weight. In pieces that stay in the processor's cache."""
    halves = np.broadcast_to(np.asarray(half, np.float32), values.shape)
    for first in range(0, len(values), _PIECE):
        own = slice(first, first + _PIECE)
        values[own] += saturated(amounts[own] / halves[own]) * weight


@remembered(16)
def seed_evidence(build: Build, seeds: tuple[Term, ...], home: str | None) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the pages with a seed, and the evidence on each.

    Each seed is an independent witness. One name among two says more than one among twenty.
    """
    slope = K1 * B / ((build.models[home].mean_length if home else build.mean_length) + 1)
    rarities = {seed: rarity(build, seed) for seed in seeds}
    rarest, doubt = max(rarities.values()), np.ones(build.bundle.manifest.pages, np.float32)
    for seed, own in rarities.items():
        (rows, counts), weight = occurrences.on_pages(build, seed), ONE_SEED * own / rarest
        half = postings.lengths(build, home)[rows] * slope + (K1 * (1 - B) + slope)
        doubt[rows] *= weight / (counts.astype(np.float32) / half + 1) + (1 - weight)
    rows = np.flatnonzero(doubt < 1)
    return rows, 1 - doubt[rows]


@remembered()
def related_length(build: Build) -> np.ndarray:
    """On a page of the mean length, a related word counts half as much as on the shortest."""
    return postings.lengths(build, None) * (1 / build.mean_length) + 1


def _at_opening(build: Build, seeds: tuple[Term, ...], related: Mapping[int, float]) -> np.ndarray:
    """Openings are known by lemma, so a seed counts there only with all forms of one."""
    vocabulary = build.vocabulary
    rows = vocabulary.rows_of(key for seed in seeds if len(seed.slots) == 1 for key in seed.slots[0])
    lemmas, counted = np.unique(vocabulary.likeliest[np.unique(rows)], return_counts=True)
    found = postings.weighted_lemmas(build, related, opening=True)
    found[build.bundle.by_opening[lemmas[counted == vocabulary.family_sizes[lemmas]]].indices] += OPENING_SEED
    return found


def _topic_share(build: Build, weights: Mapping[TopicId, float]) -> np.ndarray:
    """The weighted sum of n / N, with short pages held back. Without seeds, that is the evidence."""
    shares = [
        postings.held(build, model, {topic.number: w for topic, w in weights.items() if topic.model == model})
        / _held_back(build, model)
        for model in dict.fromkeys(topic.model for topic in weights)
    ]
    return shares[0] if len(shares) == 1 else np.minimum(sum(shares[1:], shares[0]), 1)


@remembered()
def _held_back(build: Build, model: str) -> np.ndarray:
    return postings.lengths(build, model) + SHORT_PAGE
