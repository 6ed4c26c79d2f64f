"""Means, differences and ratios with 95% intervals, from sums over the pages of works."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import false_discovery_control

from topoi_app.research.stats.uncertainty import MIN_MATCHING_WORKS as MIN_MATCHING_WORKS
from topoi_app.research.stats.uncertainty import (
    Kind,
    Mean,
    Pair,
    add_up,
    degrees_of_freedom,
    divide,
    typical_level,
    weigh,
)

# Cells in one pass over many sets, which bounds its memory.
_MOST_AT_ONCE = 200_000
# A work with less than this share of a topic's typical level has only a trace of it.
TRACE = 0.1


@dataclass(frozen=True)
class Sums:
    """One entry a cell. A work may have several cells (volumes, strata, years), and may be in both groups."""

    work: np.ndarray
    # For a rate, words.
    pages: np.ndarray
    # Matching pages, occurrences, or the sum of proportions.
    total: np.ndarray
    # The pages that add to the total.
    matches: np.ndarray
    stratum: np.ndarray | None = None
    kind: Kind = "share"
    # A work whose own mean is lower does not count as matching.
    trace: np.ndarray | float = 0.0

    def take(self, cells: np.ndarray) -> "Sums":
        stratum = None if self.stratum is None else self.stratum[cells]
        taken = self.work[cells], self.pages[cells], self.total[cells], self.matches[cells]
        return Sums(*taken, stratum, self.kind, self.trace)

    def within(self, chosen: np.ndarray) -> "Sums":
        """With nothing in the other cells; or, given numbers, with each cell weighted."""
        return replace(
            self, pages=self.pages * chosen, total=self.total * chosen, matches=self.matches * chosen
        )

    def less(self, part: "Sums") -> "Sums":
        matches = self.matches - part.matches
        total = np.where(matches > 0, self.total - part.total, 0)
        return replace(self, pages=self.pages - part.pages, total=total, matches=matches)


@dataclass(frozen=True)
class Estimate:
    """`value` is None without pages; the limits are None when the works are too few for an interval."""

    value: float | None
    low: float | None = None
    high: float | None = None

    def times(self, factor: float) -> "Estimate":
        return Estimate(*(None if each is None else each * factor for each in vars(self).values()))

    @property
    def side(self) -> int | None:
        """1 or -1 if the interval lies above or below zero, 0 if it includes zero, None without one."""
        return None if self.low is None or self.high is None else (self.low > 0) - (self.high < 0)

    @property
    def reach(self) -> float:
        """How far from zero it goes."""
        return max(abs(each or 0) for each in (self.value, self.low, self.high))


@dataclass(frozen=True)
class Contrast:
    a: Estimate
    b: Estimate
    # a minus b, and a over b.
    difference: Estimate
    ratio: Estimate
    # The clustered standard error of the difference; None when that has no interval.
    error: float | None
    # The share of each group's pages that went into the comparison.
    compared_a: float = 1.0
    compared_b: float = 1.0


@dataclass(frozen=True)
class Differences:
    """One entry a topic. `low`, `high`, `p` and `q` are NaN where no interval may be drawn."""

    a: np.ndarray
    b: np.ndarray
    difference: np.ndarray
    low: np.ndarray
    high: np.ndarray
    p: np.ndarray
    q: np.ndarray
    # The works that have more than a trace of it.
    works_a: np.ndarray
    works_b: np.ndarray


def trace_level(pages: np.ndarray, total: np.ndarray) -> np.ndarray:
    """From sums by work. A topic model spreads a little of every topic over works that have nothing of it."""
    return TRACE * typical_level(pages, total)


def mean(sums: Sums) -> Estimate:
    return means(sums, [np.arange(len(sums.work))])[0]


def means(sums: Sums, sets: Sequence[np.ndarray]) -> list[Estimate]:
    """The mean of each set of cells."""
    step = max(1, _MOST_AT_ONCE // max([1, *map(len, sets)]))
    return [each for first in range(0, len(sets), step) for each in _means(sums, sets[first : first + step])]


def _means(sums: Sums, sets: Sequence[np.ndarray]) -> list[Estimate]:
    """Each set is a column with one row for each of its works, padded with works that have no pages."""
    own, works = sums.take(np.concatenate(sets)), sums.work.max(initial=0) + 1
    columns = np.repeat(np.arange(len(sets)), list(map(len, sets)))
    parts, part = np.unique(columns * works + own.work, return_inverse=True)
    column = parts // works
    row = np.arange(len(parts)) - np.searchsorted(column, column)
    pages, total = by_work = np.zeros((2, row.max(initial=0) + 1, len(sets)))
    by_work[:, row, column] = [add_up(part, each, len(parts)) for each in (own.pages, own.total)]
    found = _of_works(sums, np.arange(len(pages)), pages, total)
    values = zip(found.value.tolist(), *(limit.tolist() for limit in found.interval()), strict=True)
    return [
        Estimate(value, *limits * bool(has_matches)) if has_pages else Estimate(None)
        for (value, *limits), has_pages, has_matches in zip(
            values, found.present, found.has_matches, strict=True
        )
    ]


def contrast(a: Sums, b: Sums) -> Contrast:
    if not (a.pages.any() and b.pages.any()):
        return Contrast(mean(a), mean(b), Estimate(None), Estimate(None), None, 0.0, 0.0)
    return _contrast(Pair(_clustered(a), _clustered(b)))


def adjusted(a: Sums, b: Sums) -> Contrast:
    """The contrast if both groups had the same mix of the strata that both have."""
    pair, mix, pages_a, pages_b = _mixed(a, b)
    if not pair:
        return Contrast(Estimate(None), Estimate(None), Estimate(None), Estimate(None), None, 0.0, 0.0)
    return replace(
        _contrast(pair),
        compared_a=float(pages_a[mix > 0].sum() / pages_a.sum()),
        compared_b=float(pages_b[mix > 0].sum() / pages_b.sum()),
    )


def page_weights(a: Sums, b: Sums) -> list[np.ndarray]:
    """By cell: what a matching page adds to each group's mean in `contrast` or, with strata, `adjusted`."""
    if a.stratum is None or b.stratum is None:
        return [divide(np.ones(len(each.pages)), each.pages.sum()) for each in (a, b)]
    _pair, mix, *pages = _mixed(a, b)
    codes = np.split(
        np.unique(np.concatenate([a.stratum, b.stratum]), return_inverse=True)[1], [len(a.stratum)]
    )
    return [divide(mix, own)[stratum] for own, stratum in zip(pages, codes, strict=True)]


def _mixed(a: Sums, b: Sums) -> tuple[Pair | None, np.ndarray, np.ndarray, np.ndarray]:
    """Both groups in the same mix, if they share a stratum; that mix; and each one's pages by stratum."""
    if a.stratum is None or b.stratum is None:
        raise ValueError("Adjusting needs the stratum of every cell.")
    names, codes = np.unique(np.concatenate([a.stratum, b.stratum]), return_inverse=True)
    in_a, in_b = np.split(codes, [len(a.stratum)])
    pages_a, pages_b = add_up(in_a, a.pages, len(names)), add_up(in_b, b.pages, len(names))
    # Mantel and Haenszel's weights: a stratum counts little if either group has little in it.
    mix = divide(pages_a * pages_b, pages_a + pages_b)
    mix = divide(mix, mix.sum(0))
    pair = Pair(_standardised(a, in_a, mix), _standardised(b, in_b, mix)) if mix.any() else None
    return pair, mix, pages_a, pages_b


def distinguish(a: Sums, b: Sums) -> Differences:
    """Contrast the mean proportions of many topics at once.

    `total` is cells by topics. `pages` has one entry a cell, or, for several models, is cells by topics too.
    Strata, which need the latter, are held constant.
    """
    pair = None
    if a.pages.any() and b.pages.any():
        pair = Pair(_clustered(a), _clustered(b)) if a.stratum is None else _mixed(a, b)[0]
    if not pair:
        return Differences(*np.full((9, a.total.shape[1]), np.nan))
    low, high, p = np.where(pair.has_interval, [*pair.difference_limits(), pair.p_values()], np.nan)
    mean_a = np.where(pair.a.present, pair.a.value, np.nan)
    mean_b = np.where(pair.b.present, pair.b.value, np.nan)
    q = false_discovery_rates(p)
    return Differences(mean_a, mean_b, mean_a - mean_b, low, high, p, q, pair.a.matching, pair.b.matching)


def between(a: Estimate, b: Estimate) -> Estimate:
    """One estimate less another that is independent of it, with limits by Zou and Donner's method."""
    if a.value is None or b.value is None:
        return Estimate(None)
    if a.low is None or a.high is None or b.low is None or b.high is None:
        return Estimate(a.value - b.value)
    below, above = (
        math.hypot(a.value - a.low, b.high - b.value),
        math.hypot(a.high - a.value, b.value - b.low),
    )
    return Estimate(a.value - b.value, a.value - b.value - below, a.value - b.value + above)


def _clustered(sums: Sums) -> Mean:
    works, work = np.unique(sums.work, return_inverse=True)
    pages, total = add_up(work, sums.pages, len(works)), add_up(work, sums.total, len(works))
    if pages.ndim < total.ndim:
        pages = pages[:, None]
    return _of_works(sums, works, pages, total)


def _of_works(sums: Sums, works: np.ndarray, pages: np.ndarray, total: np.ndarray) -> Mean:
    all_pages = pages.sum(0)
    value, weights = divide(total.sum(0), all_pages), divide(pages, all_pages)
    residuals = (total - value * pages) * divide(1, all_pages * np.sqrt(1 - weights))
    return weigh(
        value,
        works,
        weights,
        residuals,
        freedom=degrees_of_freedom(weights),
        pages=pages,
        total=total,
        kind=sums.kind,
        trace=sums.trace,
    )


def _standardised(sums: Sums, stratum: np.ndarray, mix: np.ndarray) -> Mean:
    """The evidence for the mean of the strata's means, weighted by `mix`."""
    works, work = np.unique(sums.work, return_inverse=True)
    # From here on, one entry for each work within each stratum.
    parts, part = np.unique(work * len(mix) + stratum, return_inverse=True)
    pages, total = (add_up(part, cells, len(parts)) for cells in (sums.pages, sums.total))
    work, stratum = np.divmod(parts, len(mix))
    pages, total = (each * (mix[stratum] > 0) for each in (pages, total))
    stratum_pages = add_up(stratum, pages, len(mix))
    means = divide(add_up(stratum, total, len(mix)), stratum_pages)
    value = (mix * means).sum(0)
    share = divide(pages, stratum_pages[stratum])
    weight = mix[stratum] * share
    # A work that is alone in its stratum has no spread there, and is measured against the whole group.
    alone = share == 1
    centre, leverage = np.where(alone, value, means[stratum]), np.where(alone, weight, share)
    residuals = divide(weight * (divide(total, pages) - centre), np.sqrt(1 - leverage))
    weights = add_up(work, weight, len(works))
    # Each stratum's mean costs a degree of freedom.
    spent = np.minimum(divide(1 - (weight * leverage).sum(0), 1 - (weights**2).sum(0)), 1)
    return weigh(
        value,
        works,
        weights,
        add_up(work, residuals, len(works)),
        freedom=degrees_of_freedom(weights) * spent,
        pages=add_up(work, pages, len(works)),
        total=add_up(work, total, len(works)),
        kind=sums.kind,
        trace=sums.trace,
    )


def _estimate(clustered: Mean) -> Estimate:
    limits = clustered.interval() if clustered.has_matches else ()
    return Estimate(float(clustered.value), *map(float, limits))


def _contrast(pair: Pair) -> Contrast:
    a, b = pair.a, pair.b
    limits = pair.difference_limits() if pair.has_interval else ()
    has_ratio_interval = a.has_matches and b.has_matches and a.value > 0 and b.value > 0
    ratio_limits = pair.ratio_limits() if has_ratio_interval else ()
    return Contrast(
        _estimate(a),
        _estimate(b),
        Estimate(float(pair.difference), *map(float, limits)),
        Estimate(float(a.value / b.value) if b.value else None, *map(float, ratio_limits)),
        float(pair.error) if pair.has_interval else None,
    )


def false_discovery_rates(p: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's q values, over the topics or words that could be tested."""
    q, tested = p.copy(), ~np.isnan(p)
    q[tested] = false_discovery_control(p[tested])
    return q
