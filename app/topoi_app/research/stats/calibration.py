"""From verdicts on a sample to what the unread pages are.

The chance that a page is the thing meant is a Bayesian logistic regression on its tier, its period and its
groups. The draw depends on nothing else, so it needs no weights. The posterior is taken as the nearest normal
one: a variational fit, which unlike Laplace's stays sound where every verdict of a tier is the same.
A *world* is one draw from it, with the unread pages drawn in turn.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular
from scipy.sparse import csc_array
from scipy.special import expit

from topoi_app.research.stats.sampling import MATCH_TIERS, TIERS
from topoi_app.research.stats.uncertainty import divide

WORLDS = 1000
PERIODS = 12
UNSURE = 0.5
# The priors, in log odds, each a mean and a spread: the last tier of the matches, the step to each better
# one, the step across the cut, and the step to each further tier.
_AT_CUT, _UP, _ACROSS, _DOWN = (0.8, 2.2), (1.1, 0.7), (-1.6, 1.8), (-0.77, 0.38)
# How far all steps of one kind may be steeper or flatter together.
_UP_TOGETHER, _DOWN_TOGETHER = 0.8, 0.3
# How far a time may differ, by a slow drift and by itself; and a group.
_DRIFT, _PERIOD, _GROUP = 1.1, 0.55, 1.1
# How far a group may differ in each step up: a second sense of a word fools the best scores too.
_GROUP_UP = 0.6
# The part of each such variance that the matches share with the other pages.
_SHARED = 0.5
# In periods.
_DRIFT_LASTS = 3
# A lesson fits its own pages at least as well as others; by how much is unknown.
_TAUGHT = 4.0
_ROUNDS = 30
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(15)
# Sorts of pages in one pass, which bounds its memory.
_AT_ONCE = 2000


@dataclass(frozen=True)
class Pages:
    """One entry a page, or a set of unread pages that are alike."""

    tier: np.ndarray
    # `PERIODS` for the undated.
    period: np.ndarray
    # Whether a lesson was trained on them. Such pages are never drawn.
    taught: np.ndarray
    # Its row in the table of memberships.
    kind: np.ndarray
    size: np.ndarray
    # 1, 0, `UNSURE`, or NaN for unread.
    verdict: np.ndarray

    def take(self, chosen: np.ndarray) -> "Pages":
        return Pages(*(each[chosen] for each in vars(self).values()))

    @property
    def matching(self) -> np.ndarray:
        return self.tier < MATCH_TIERS


@dataclass(frozen=True)
class Counts:
    """The pages that are the thing meant, among the matches and among the others. Sets by worlds."""

    found: np.ndarray
    missed: np.ndarray
    # The same without the chance of single pages, so that less than one page is not none.
    mean_found: np.ndarray
    mean_missed: np.ndarray

    @property
    def total(self) -> np.ndarray:
        return self.found + self.missed

    @property
    def mean(self) -> np.ndarray:
        return self.mean_found + self.mean_missed


def _curve() -> tuple[np.ndarray, np.ndarray]:
    """By tier: the prior's mean, and what each of its independent causes adds."""
    tier = np.arange(TIERS)[:, None]
    up, down = tier < np.arange(1, MATCH_TIERS), tier > np.arange(MATCH_TIERS, TIERS - 1)
    parts = [(tier >= 0, _AT_CUT), (up, _UP), (tier >= MATCH_TIERS, _ACROSS), (down, _DOWN)]
    together = [_UP_TOGETHER * up.sum(1, keepdims=True), _DOWN_TOGETHER * down.sum(1, keepdims=True)]
    mean = np.sum([steps.sum(1) * usual for steps, (usual, _) in parts], axis=0)
    return mean, np.hstack([*(steps * spread for steps, (_, spread) in parts), *together])


def _times() -> np.ndarray:
    """The same by period."""
    apart = (np.arange(PERIODS)[:, None] - np.arange(PERIODS)) / _DRIFT_LASTS
    drift = np.eye(PERIODS + 1)
    drift[:-1, :-1] = np.exp(-(apart**2) / 2)
    return np.linalg.cholesky(_DRIFT**2 * drift + _PERIOD**2 * np.eye(PERIODS + 1))


_MEAN, _CURVE = _curve()
_TIMES = _times()


class Calibration:
    """`members` has a row for each kind of page and a column for each group.

    The same calls in the same order give the same worlds.
    """

    def __init__(self, pages: Pages, members: np.ndarray, seed: int) -> None:
        self.pages, self._members, self._random = pages, members, np.random.default_rng(seed)
        self._read = np.flatnonzero(~np.isnan(pages.verdict))
        judged = pages.take(self._read)
        design, unsure = self._design(judged), judged.verdict == UNSURE
        mean, root = _fit(design, _MEAN[judged.tier], judged.verdict)
        self._verdicts = _resolved(judged, self._random)
        pull = solve_triangular(root, design[unsure].T @ (self._verdicts[unsure] - UNSURE), lower=True)
        # In opposite pairs, so that the middle of the worlds hardly depends on the seed.
        noise = self._random.standard_normal((len(mean), WORLDS // 2))
        self._worlds = mean[:, None] + solve_triangular(root.T, pull + np.hstack([noise, -noise]))
        self._fitted = _TAUGHT * np.abs(self._random.standard_normal(WORLDS))

    def counts(self, sets: np.ndarray, count: int) -> Counts:
        """`sets` has the set of each entry, or -1."""
        drawn, means = [], []
        for side in (self.pages.matching, ~self.pages.matching):
            known, mean, variance = self._sums(np.where(side, sets, -1), count, np.ones(len(sets)))
            # The binomial with this mean and variance, as nearly as its whole number of trials allows.
            trials = np.ceil(divide(mean**2, mean - variance) - 1e-6)
            drawn.append(known + self._random.binomial(trials.astype(int), divide(mean, trials).clip(0, 1)))
            means.append(known + mean)
        return Counts(*drawn, *means)

    def weighted(self, weights: np.ndarray) -> np.ndarray:
        """By world: the weights of the pages that are the thing meant, added up."""
        known, mean, variance = self._sums(np.where(weights != 0, 0, -1), 1, weights)
        return (known + mean + np.sqrt(variance) * self._random.standard_normal(WORLDS))[0]

    def _sums(self, sets: np.ndarray, count: int, weights: np.ndarray) -> np.ndarray:
        """Each set's sum over the read pages, and the mean and variance of that over the others."""
        known, mean, variance = found = np.zeros((3, count, WORLDS))
        own = sets[self._read] >= 0
        np.add.at(known, sets[self._read][own], weights[self._read][own, None] * self._verdicts[own])
        for entries, sort, chances in self._sorts(np.flatnonzero((sets >= 0) & np.isnan(self.pages.verdict))):
            for power, target, each in ((1, mean, chances), (2, variance, chances * (1 - chances))):
                amounts = self.pages.size[entries] * weights[entries] ** power
                target += csc_array((amounts, (sets[entries], sort)), (count, len(each))) @ each
        return found

    def _sorts(self, entries: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Some of the entries, the sort of each, and the chances by sort and world."""
        own = self.pages.take(entries)
        key = ((own.kind * TIERS + own.tier) * (PERIODS + 1) + own.period) * 2 + own.taught
        _, examples, sort = np.unique(key, return_index=True, return_inverse=True)
        for first in range(0, len(examples), _AT_ONCE):
            alike, chosen = (
                own.take(examples[first : first + _AT_ONCE]),
                sort // _AT_ONCE == first // _AT_ONCE,
            )
            odds = _MEAN[alike.tier, None] + self._design(alike) @ self._worlds
            odds += np.outer(alike.taught * (2 * alike.matching - 1), self._fitted)
            yield entries[chosen], sort[chosen] - first, expit(odds)

    def _design(self, pages: Pages) -> np.ndarray:
        """Scaled so that every coefficient has the standard normal prior."""
        groups = self._members[pages.kind]
        effects = np.hstack([_TIMES[pages.period], _GROUP * groups])
        sides = (np.sqrt(1 - _SHARED) * side[:, None] for side in (pages.matching, ~pages.matching))
        slopes = _GROUP_UP * np.maximum(MATCH_TIERS - 1 - pages.tier, 0)[:, None] * groups
        return np.hstack(
            [_CURVE[pages.tier], np.sqrt(_SHARED) * effects, *(effects * s for s in sides), slopes]
        )


def _fit(design: np.ndarray, prior: np.ndarray, verdicts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The posterior's mean, and the Cholesky factor of its precision."""
    mean, curvature = np.zeros(design.shape[1]), np.full(len(design), 0.25)
    weights = _WEIGHTS / _WEIGHTS.sum()
    for _ in range(_ROUNDS):
        root = np.linalg.cholesky(np.eye(len(mean)) + design.T * curvature @ design)
        whitened = solve_triangular(root, np.column_stack([design.T, mean]), lower=True)
        spread = np.linalg.norm(whitened[:, :-1], axis=0)
        chances = expit((prior + design @ mean)[:, None] + np.outer(spread, _NODES))
        slope = whitened[:, :-1] @ (verdicts - chances @ weights) - whitened[:, -1]
        # Half steps, since whole ones overshoot where the verdicts are far from the prior.
        mean = mean + solve_triangular(root.T, slope) / 2
        curvature = (curvature + chances * (1 - chances) @ weights) / 2
    return mean, root


def _resolved(judged: Pages, random: np.random.Generator) -> np.ndarray:
    """By page and world. The unsure are all no, all yes, or mixed; in every second world, kind by kind."""
    leaning = random.integers(3, size=(judged.kind.max(initial=0) + 1, WORLDS)) / 2
    leaning[:, ::2] = leaning[0, ::2]
    guessed = random.random((len(judged.kind), WORLDS)) < leaning[judged.kind]
    return np.where(judged.verdict[:, None] == UNSURE, guessed, judged.verdict[:, None])
