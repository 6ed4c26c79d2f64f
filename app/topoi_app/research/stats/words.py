"""Many words at once: which of them one work accounts for, and whose rates differ between two groups."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaln, logit, softmax

from topoi_app.research.stats import estimates
from topoi_app.research.stats.estimates import Differences, Sums
from topoi_app.research.stats.uncertainty import MIN_MATCHING_WORKS, divide

# Beyond this many, works are pooled. Pools of independent works are independent too.
_MOST_WORKS = 1500
# Numbers in one pass, which bounds its memory.
_AT_ONCE = 250_000


@dataclass(frozen=True)
class WordUse:
    """One entry for each page or cell."""

    # Entries by words, and all the words that an entry has.
    counts: csr_array
    size: np.ndarray
    work: np.ndarray
    stratum: np.ndarray | None = None

    def take(self, entries: np.ndarray) -> "WordUse":
        stratum = None if self.stratum is None else self.stratum[entries]
        return WordUse(self.counts[entries], self.size[entries], self.work[entries], stratum)

    def of(self, words: np.ndarray) -> "WordUse":
        return replace(self, counts=self.counts[:, words])


@dataclass(frozen=True)
class WordSpread:
    """One entry a word."""

    count: np.ndarray
    works: np.ndarray
    # Whether it is in fewer works than `least`, or one work has most of it and far more than its share.
    confined: np.ndarray
    least: int
    all_works: int


def _added(counts: csr_array, into: np.ndarray, length: int) -> csr_array:
    """The sums of the rows that have the same number."""
    starts = np.append(0, np.cumsum(np.bincount(into, minlength=length))).astype(np.int32)
    members = np.argsort(into, kind="stable").astype(np.int32)
    return csr_array((np.ones_like(members), members, starts), (length, len(into))) @ counts


def least_works(works: int) -> int:
    return 3 if works >= MIN_MATCHING_WORKS else min(works, 2)


def spread(usage: WordUse, least: int = 0) -> WordSpread:
    """Without `least`, a word needs three works, or what can be asked of the few that there are."""
    sizes = np.bincount(usage.work, usage.size)
    by_work = _added(usage.counts, usage.work, len(sizes))
    by_work.eliminate_zeros()
    word, width, all_works = by_work.indices, by_work.shape[1], int(np.count_nonzero(sizes))
    count, works = np.bincount(word, by_work.data, width).astype(np.int64), np.bincount(word, minlength=width)
    share = np.repeat(divide(sizes, sizes.sum()), np.diff(by_work.indptr))
    least = least or least_works(all_works)
    confined = works < least
    confined[word[by_work.data > count[word] * (1 + share) / 2]] |= all_works >= MIN_MATCHING_WORKS
    return WordSpread(count, works, confined, least, all_works)


def log_dice(together: np.ndarray, one: np.ndarray | int, other: np.ndarray) -> np.ndarray:
    """Rychlý's (2008)."""
    with np.errstate(divide="ignore"):
        return 14 + np.log2(divide(2 * together, one + other))


def same_mix(a: np.ndarray, b: np.ndarray) -> list[np.ndarray]:
    """From two groups' sizes by stratum: weights that give both Mantel and Haenszel's mix, at Kish's size."""
    mix = divide(a * b, a + b)
    return [each * divide(mix.sum(), each @ mix) for each in (divide(mix, a), divide(mix, b))]


def differences(a: WordUse, b: WordUse) -> Differences:
    """Of every word's rate, by the test that topics are put to."""
    both = np.intersect1d(a.work, b.work)
    sides = [_gathered(each, both, side) for side, each in enumerate((a, b), 1)]
    step = max(1, _AT_ONCE // max(1, *(len(each.size) for each in sides)))
    parts = [
        estimates.distinguish(*(_sums(each, slice(first, first + step)) for each in sides))
        for first in range(0, max(1, a.counts.shape[1]), step)
    ]
    found = Differences(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))
    return replace(found, q=estimates.false_discovery_rates(found.p))


def novelty(a: WordUse, b: WordUse) -> np.ndarray:
    """p values for the words that one group has in hardly any work; NaN for the others.

    Such a group shows no spread, so `differences` must assume the worst of it. This is Fisher's exact test of
    which works have the word, with the odds raised for the group whose works are the longer.
    """
    sizes = [size[size > 0] for size in (np.bincount(each.work, each.size) for each in (a, b))]
    having, p = [spread(a).works, spread(b).works], np.full(a.counts.shape[1], np.nan)
    if min(map(len, sizes)) < MIN_MATCHING_WORKS:
        return p
    for more, less in ((0, 1), (1, 0)):
        own = np.flatnonzero((having[less] < MIN_MATCHING_WORKS) & (having[more] >= MIN_MATCHING_WORKS))
        if not len(own):
            continue
        total, few = (having[more] + having[less])[own, None], np.arange(len(sizes[less]) + 1)
        ways = _log_choose(len(sizes[less]), few) + _log_choose(len(sizes[more]), total - few)
        chances = softmax(ways - few * np.log(_odds(sizes[more], sizes[less], total)), axis=1)
        p[own] = np.minimum(1, 2 * (chances * (few <= having[less][own, None])).sum(axis=1))
    return p


def _log_choose(n: int, k: np.ndarray) -> np.ndarray:
    possible = np.clip(k, 0, n)
    return np.where(
        k == possible, gammaln(n + 1) - gammaln(possible + 1) - gammaln(n - possible + 1), -np.inf
    )


def _odds(more: np.ndarray, less: np.ndarray, works: np.ndarray) -> np.ndarray:
    """How much likelier size alone makes a work of one group to have a word that so many works have."""
    rates = np.geomspace(0.1 / (more.sum() + less.sum()), 5 / min(more.min(), less.min()), 40)
    shares = [-np.expm1(-np.outer(rates, each)).mean(axis=1).clip(-1 + 1e-9) for each in (more, less)]
    expected = shares[0] * len(more) + shares[1] * len(less)
    odds = np.exp(np.interp(works, expected, logit(shares[0]) - logit(shares[1])))
    return np.maximum(odds, max(1, more.mean() / less.mean()))


def _gathered(usage: WordUse, shared: np.ndarray, side: int) -> WordUse:
    """One entry for each work within each stratum. Works that both groups have are numbered alike."""
    usage = usage if usage.size.all() else usage.take(np.flatnonzero(usage.size))
    is_shared = np.isin(usage.work, shared)
    own = np.unique(usage.work[~is_shared])
    work = np.where(is_shared, np.searchsorted(shared, usage.work), np.searchsorted(own, usage.work))
    work = work % _MOST_WORKS + np.where(is_shared, 0, side * _MOST_WORKS)
    strata = 0 if usage.stratum is None else usage.stratum
    parts, part = np.unique(strata * 3 * _MOST_WORKS + work, return_inverse=True)
    stratum, work = np.divmod(parts, 3 * _MOST_WORKS)
    counts = _added(usage.counts, part, len(parts))
    return WordUse(counts, np.bincount(part, usage.size), work, None if usage.stratum is None else stratum)


def _sums(usage: WordUse, words: slice) -> Sums:
    total = usage.counts[:, words].toarray().astype(float)
    size = usage.size if usage.stratum is None else np.repeat(usage.size[:, None], total.shape[1], axis=1)
    return Sums(usage.work, size, total, total, usage.stratum, "rate")
