"""What the worlds of a calibration say: estimates with limits, and whether the matcher errs unevenly."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv

from topoi_app.research.stats.calibration import Counts
from topoi_app.research.stats.estimates import Estimate
from topoi_app.research.stats.uncertainty import divide

_RISK = 0.05
# One known mistake makes a good matcher certainly worse in one set, but by less than this.
_MATTERS = 0.1


@dataclass(frozen=True)
class Corrected:
    """A share of some pages. Its limits are for these very pages: they hold the matcher's error alone."""

    value: float
    low: float
    high: float
    # The same with the works' error too; without limits where the plain share has none.
    with_works: Estimate


def limited(worlds: np.ndarray, means: np.ndarray | None = None) -> list[Estimate]:
    """One estimate a row. Its value is the middle of `means`, if they are given."""
    low, high = np.quantile(worlds, [_RISK / 2, 1 - _RISK / 2], axis=1, method="inverted_cdf")
    value = np.median(worlds if means is None else means, axis=1).clip(low, high)
    return [Estimate(*each) for each in zip(value.tolist(), low.tolist(), high.tolist(), strict=True)]


def precision(counts: Counts, matches: np.ndarray) -> list[Estimate]:
    found = limited(*(divide(each, matches[:, None]) for each in (counts.found, counts.mean_found)))
    return [each if some else Estimate(None) for each, some in zip(found, matches, strict=True)]


def recall(counts: Counts) -> list[Estimate]:
    """Where there is nothing to find, nothing is missed."""
    found = limited(1 - divide(counts.missed, counts.total), 1 - divide(counts.mean_missed, counts.mean))
    return [each if some else Estimate(None) for each, some in zip(found, counts.total.sum(1), strict=True)]


def with_works(corrected: Estimate, plain: Estimate, share_found: float, least: float = 0) -> Estimate:
    """Add the works' error of the plain figure to the matcher's.

    The right matches vary from work to work at most as all matches do. The missed pages are taken to lie
    where the found ones do, which multiplies that error by one over the share found.
    """
    if corrected.value is None or plain.value is None or plain.low is None or plain.high is None:
        return Estimate(corrected.value)
    assert corrected.low is not None and corrected.high is not None
    down, up = (each / max(share_found, 1e-9) for each in (plain.value - plain.low, plain.high - plain.value))
    # The corrected difference may lie on the other side of zero, towards which the plain one reaches further.
    if least < 0:
        down = up = max(down, up)
    return Estimate(
        corrected.value,
        max(least, corrected.value - math.hypot(corrected.value - corrected.low, down)),
        min(1.0, corrected.value + math.hypot(corrected.high - corrected.value, up)),
    )


def share_found(counts: Counts) -> np.ndarray:
    return np.median(1 - divide(counts.mean_missed, counts.mean), axis=1)


def shares(counts: Counts, pages: np.ndarray, plain: list[Estimate]) -> list[Corrected | None]:
    """None for a set without pages. Where `pages` are weighted, a share could pass 1."""
    found = limited(*(divide(each, pages[:, None]).clip(0, 1) for each in (counts.total, counts.mean)))
    return [
        Corrected(**vars(own), with_works=with_works(own, raw, part)) if some else None
        for own, raw, part, some in zip(found, plain, share_found(counts).tolist(), pages, strict=True)
    ]


def uneven(counts: Counts, matches: np.ndarray) -> list[int]:
    """The sets whose precision, recall or factor of correction differs clearly from that of all others."""
    tested = np.flatnonzero(matches > 0)
    if len(tested) < 2:
        return []

    def measured(found: np.ndarray, total: np.ndarray, raw: np.ndarray) -> np.ndarray:
        return np.array([found / raw, divide(found, total), np.log((total + 1) / (raw + 1))])

    parts = counts.found[tested], counts.total[tested], matches[tested, None]
    gaps = measured(*parts) - measured(*(each.sum(0) - each for each in parts))
    # The risk is shared among the sets, and among the measures, of which the third follows from the others.
    risk = _RISK / 2 / (len(tested) if len(tested) > 2 else 1)
    rarer = np.minimum((gaps >= 0).mean(2), (gaps <= 0).mean(2))
    return tested[((rarer < risk / 2) & (np.abs(np.median(gaps, axis=2)) >= _MATTERS)).any(0)].tolist()


def ceiling(found: np.ndarray, judged: np.ndarray) -> float:
    """The highest share of yes in the last of some tiers, if none of them is likelier than the one before.

    It owes nothing to the priors, which know nothing of pages that are meant without a sign of it.
    It is Clopper and Pearson's upper limit, over as many of the last tiers as give the lowest.
    """
    found, judged = np.cumsum(found[::-1]), np.cumsum(judged[::-1])
    limits = betaincinv(found + 1, judged - found, 1 - _RISK / 2)[found < judged]
    # A tier cannot be argued below its own verdicts.
    return float(max(limits.min(initial=1), found[0] / max(judged[0], 1)))


def agreement(one: np.ndarray, other: np.ndarray) -> tuple[float, float | None]:
    """The share of equal verdicts, and Cohen's kappa, which is None if both always said the same thing."""
    same = float(np.mean(one == other))
    by_chance = sum(float(np.mean(one == each) * np.mean(other == each)) for each in np.unique(one))
    return same, (same - by_chance) / (1 - by_chance) if by_chance < 1 else None
