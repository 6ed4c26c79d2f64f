"""The statistics of an audit, on made-up corpora in which every page's truth is known."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import cohen_kappa_score

from topoi_app.research.stats import accuracy, estimates, sampling
from topoi_app.research.stats.calibration import PERIODS, UNSURE, Calibration, Pages
from topoi_app.research.stats.estimates import Estimate, Sums

MATCHES = 400
TWO_GROUPS, NO_GROUPS = np.eye(2), np.zeros((2, 0))


def corpus(rng, shift=lambda pages: 0):
    """The chance falls smoothly with a page's rank, and knows nothing of tiers."""
    tier = sampling.tiers(MATCHES, sampling.reach(MATCHES))
    count = len(tier)
    kinds = rng.integers(PERIODS, size=count), np.zeros(count, bool), rng.integers(2, size=count)
    pages = Pages(tier, *kinds, np.ones(count), np.full(count, np.nan))
    odds = rng.uniform(-1, 1) - rng.uniform(1.8, 3) * np.log((np.arange(count) + 1) / MATCHES)
    return pages, rng.random(count) < expit(odds + shift(pages))


def judged(rng, pages, truth, count=100):
    verdict = pages.verdict.copy()
    tiers = [np.flatnonzero((pages.tier == tier) & ~pages.taught) for tier in range(sampling.TIERS)]
    for own, drawn in zip(tiers, sampling.allot(np.array(list(map(len, tiers))), count), strict=True):
        chosen = own[sampling.spread(len(own), drawn, rng)]
        verdict[chosen] = truth[chosen]
    return replace(pages, verdict=verdict)


def total(pages):
    counts = Calibration(pages, NO_GROUPS, 0).counts(np.zeros(len(pages.tier), int), 1)
    return accuracy.limited(counts.total)[0]


@pytest.mark.parametrize("size", [1, 2, 10, 12, 97])
def test_every_page_of_a_tier_has_the_same_chance_and_more_pages_keep_the_first(size):
    class Starting(int):
        def integers(self, _size):
            return int(self)

    count = size // 2 + 1
    draws = [sampling.spread(size, count, Starting(start)) for start in range(size)]
    assert np.bincount(np.concatenate(draws)).tolist() == [count] * size
    everything = sampling.spread(size, size, Starting(0)).tolist()
    assert sorted(everything) == list(range(size)) and everything[:count] == draws[0].tolist()


def test_a_draw_leaves_no_long_stretch_out():
    places = np.sort(sampling.spread(1000, 10, np.random.default_rng(0)))
    assert np.diff(places).max() < 200


def test_no_tier_goes_without_or_loses_a_draw():
    sizes = np.random.default_rng(0).choice([0, 3, 40, 5000], sampling.TIERS + 1)
    allotted = np.array([sampling.allot(sizes, count) for count in range(20, 300)])
    assert allotted.sum(1).tolist() == list(range(20, 300))
    assert (np.diff(allotted, axis=0) >= 0).all() and (allotted <= sizes).all()
    assert ((allotted[0] > 0) == (sizes > 0)).all()


@pytest.mark.parametrize("matches", [0, 1, 4, 61, 1000])
def test_the_tiers_part_the_matches_from_the_others(matches):
    tiers = sampling.tiers(matches, sampling.reach(matches))
    assert (tiers < sampling.MATCH_TIERS).sum() == matches and tiers.max() == sampling.TIERS - 1


def test_limits_hold_each_period_although_the_error_drifts():
    rng, held, widths = np.random.default_rng(1), [], []
    for seed in range(40):
        slope = rng.uniform(-1, 1)
        pages, truth = corpus(rng, lambda pages, slope=slope: slope * (pages.period / 5.5 - 1))
        counts = Calibration(judged(rng, pages, truth), NO_GROUPS, seed).counts(pages.period, PERIODS)
        for found, true in zip(accuracy.limited(counts.total), np.bincount(pages.period, truth), strict=True):
            held.append(found.low <= true <= found.high)
            widths.append((found.high - found.low) / true)
    assert np.mean(held) > 0.9 and np.median(widths) < 2.2


def test_more_verdicts_narrow_the_limits_and_all_of_them_leave_none():
    rng = np.random.default_rng(2)
    pages, truth = corpus(rng)
    few, many = (total(judged(rng, pages, truth, count)) for count in (50, 1000))
    assert many.high - many.low < (few.high - few.low) * 0.7
    first = replace(pages, verdict=truth.astype(float)).take(np.arange(600))
    assert total(first) == Estimate(*[truth[:600].sum()] * 3)


def test_the_limits_take_the_unsure_either_way():
    rng = np.random.default_rng(3)
    pages = judged(rng, *corpus(rng))
    hard = ~np.isnan(pages.verdict) & np.isin(pages.tier, [2, 3, 4, 5])
    no, unsure, yes = (
        total(replace(pages, verdict=np.where(hard, said, pages.verdict))) for said in (0, UNSURE, 1)
    )
    assert unsure.low < no.value < unsure.value < yes.value < unsure.high


def test_the_pages_of_a_lesson_are_neither_drawn_nor_taken_for_right():
    rng = np.random.default_rng(4)
    pages, truth = corpus(rng)
    pages = replace(pages, taught=pages.matching & (rng.random(len(truth)) < 0.5))
    pages = judged(rng, pages, np.zeros_like(truth))
    counts = Calibration(pages, NO_GROUPS, 0).counts(pages.taught.astype(int), 2)
    fresh, own = accuracy.precision(counts, np.bincount(pages.taught, pages.matching))
    assert fresh.high < 0.25 and own.low < 0.1 and own.high > fresh.high


@pytest.mark.parametrize(("planted", "least", "most"), [(0, 0, 0.15), (2.5, 0.7, 1)])
def test_uneven_errors_are_told_from_chance(planted, least, most):
    rng, told, held = np.random.default_rng(5), [], []
    for seed in range(50):
        pages, truth = corpus(rng, lambda pages: -planted * pages.kind)
        fitted = Calibration(judged(rng, pages, truth), TWO_GROUPS, seed)
        told.append(
            bool(accuracy.uneven(fitted.counts(pages.kind, 2), np.bincount(pages.kind, pages.matching)))
        )
        signs = 1 - 2.0 * pages.kind
        (gap,) = accuracy.limited(fitted.weighted(signs)[None])
        held.append(gap.low <= signs @ truth <= gap.high)
    assert least <= np.mean(told) <= most and np.mean(held) >= 0.84


def test_the_works_widen_the_limits_the_more_the_more_is_missed():
    corrected, plain = Estimate(0.1, 0.07, 0.13), Estimate(0.2, 0.16, 0.24)
    assert list(vars(accuracy.with_works(corrected, plain, 1)).values()) == pytest.approx([0.1, 0.05, 0.15])
    assert accuracy.with_works(corrected, plain, 0.5).high == pytest.approx(0.1 + np.hypot(0.03, 0.08))
    assert accuracy.with_works(corrected, Estimate(0.2), 1) == Estimate(0.1)


@pytest.mark.parametrize("held", [False, True])
def test_the_weights_of_pages_give_the_plain_difference(held):
    rng = np.random.default_rng(6)
    strata, both = rng.integers(5, size=60) if held else None, []
    for _group in range(2):
        pages = rng.integers(30, size=60) * (rng.random(60) < 0.3)
        matches = rng.binomial(pages, 0.3)
        both.append(Sums(np.arange(60), pages, matches, matches, strata))
    a, b = (weights @ own.total for weights, own in zip(estimates.page_weights(*both), both, strict=True))
    assert a - b == pytest.approx(
        (estimates.adjusted if held else estimates.contrast)(*both).difference.value
    )


def test_the_ceiling_holds_a_floor_of_pages_that_no_score_finds():
    rng, judged = np.random.default_rng(8), np.array([7, 7, 8, 9, 9, 8, 7, 6, 4])
    for floor in (0.01, 0.05, 0.2):
        assert (
            np.mean([accuracy.ceiling(rng.binomial(judged, floor), judged) >= floor for _ in range(400)])
            > 0.9
        )
    assert accuracy.ceiling(0 * judged, judged) == pytest.approx(1 - 0.025 ** (1 / 65))
    assert accuracy.ceiling(judged, judged) == accuracy.ceiling(0 * judged, 0 * judged) == 1


def test_kappa_is_cohens():
    one, noise = np.random.default_rng(7).integers(3, size=(2, 80))
    other = np.where(np.arange(80) % 3, one, noise)
    assert accuracy.agreement(one, other) == pytest.approx(
        (np.mean(one == other), cohen_kappa_score(one, other))
    )
    assert accuracy.agreement(np.ones(5), np.ones(5)) == (1, None)
