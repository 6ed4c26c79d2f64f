import numpy as np
import pytest

from topoi_app.research.corpus.slices import BANDS_TO_DOUBLE
from topoi_app.research.stats import lengths
from topoi_app.research.stats.estimates import Sums, contrast, mean


def printed(random, medians, rates, spread=0.5, works=30, pages=40):
    """One entry a page: its group, its band, and the sums. Each work uses the word at a rate of its own."""
    group = np.repeat(np.arange(len(medians)), works * pages)
    work = np.arange(len(group)) // pages
    words = np.array(medians)[group] * random.lognormal(0, spread, len(group))
    rate = np.array(rates)[group] * random.gamma(8, 1 / 8, work.max() + 1)[work]
    matches = (random.poisson(rate * words) > 0).astype(float)
    return (
        group,
        (BANDS_TO_DOUBLE * np.log2(words)).astype(int),
        Sums(work, np.ones(len(work)), matches, matches),
    )


def sides(random, rates):
    group, band, sums = printed(random, (160, 280), rates)
    a, b = sums.within(group == 0), sums.within(group == 1)
    weights = lengths.balance(a.pages, b.pages, band, 0 * band)
    assert weights.overlap > lengths.LEAST_OVERLAP
    return contrast(a, b).difference.side, contrast(a.within(weights.a), b.within(weights.b)).difference.side


def test_length_alone_makes_no_difference_and_hides_none():
    random = np.random.default_rng(1)
    plain, level = np.array([sides(random, (0.001, 0.001)) for _ in range(80)]).T
    assert np.mean(plain == -1) > 0.7 and np.mean(level != 0) <= 0.16
    plain, level = np.array([sides(random, (0.002, 0.001)) for _ in range(40)]).T
    assert np.mean(plain == 1) < 0.5 and np.mean(level == 1) > 0.8


def test_the_weights_are_those_of_mantel_and_haenszel_within_each_stratum():
    a, b = np.array([100.0, 300, 50, 0]), np.array([300.0, 100, 0, 70])
    found = lengths.balance(a, b, np.array([8, 16, 8, 8]), np.array([0, 0, 1, 2]))
    assert found.a * a / (found.a @ a) == pytest.approx([0.5, 0.5, 0, 0]) == found.b * b / (found.b @ b)
    assert found.overlap == pytest.approx(150 / 200)
    alike = lengths.balance(a, 2 * a, np.arange(4), np.zeros(4, int))
    assert (alike.a[:3], alike.overlap) == (pytest.approx(1), pytest.approx(1))


@pytest.mark.parametrize("rates", [(1, 1, 1), (2, 1.5, 1)])
def test_a_trend_at_equal_length_follows_the_rate(rates):
    group, band, sums = printed(np.random.default_rng(2), (150, 200, 270), np.array(rates) / 3000, works=400)
    worth, overlap = lengths.exposure(sums.pages, sums.total, band, group)
    assert overlap > lengths.LEAST_OVERLAP and worth.mean() == pytest.approx(1)
    level = Sums(sums.work, worth, sums.total, sums.matches)
    first, _second, last = (mean(level.take(group == each)).value for each in range(3))
    assert first / last == pytest.approx(rates[0], rel=0.2)


def test_formats_that_do_not_overlap_are_noticed_even_if_the_first_returns():
    group, band, sums = printed(np.random.default_rng(3), (100, 400, 100), (0.001,) * 3, spread=0.1)
    assert lengths.exposure(sums.pages, sums.total, band, group)[1] < 0.1
    assert lengths.balance(1.0 * (group == 0), 1.0 * (group == 1), band, 0 * band).overlap < 0.01


@pytest.mark.parametrize(
    ("level", "agrees"),
    [
        ((5.1, 2, 8), True),
        ((4, 1, 7), True),
        ((2, -1, 5), False),
        ((10, 7, 13), False),
        ((5, np.nan, np.nan), False),
    ],
)
def test_two_differences_agree_in_conclusion_and_size(level, agrees):
    assert lengths.agree(np.array([5, 2, 8]), np.array(level)) == agrees
