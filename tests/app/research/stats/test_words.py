import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import fisher_exact

from topoi_app.research.stats import words
from topoi_app.research.stats.estimates import Estimate, between


def usage(counts, size, work):
    return words.WordUse(csr_array(np.asarray(counts, int)), np.asarray(size), np.asarray(work))


def books(random, count, first=0, factor=1.0, pages=1):
    """Each work has its own liking for each of 200 words. The first ten are `factor` times as common."""
    size = np.repeat(random.lognormal(8, 0.8, count) // pages + 1, pages)
    liking = np.repeat(random.gamma(0.7, 1 / 0.7, (count, 200)), pages, axis=0)
    rates = liking * np.where(np.arange(200) < 10, factor, 1) / 1000
    return usage(random.poisson(rates * size[:, None]), size, first + np.repeat(np.arange(count), pages))


def test_one_work_cannot_make_a_word():
    counts = np.array([[9, 50, 40, 1], [8, 0, 1, 1], [0, 0, 1, 1], [0, 0, 1, 0], [0, 0, 0, 0], [3, 50, 0, 0]])
    found = words.spread(usage(counts, [100] * 6, [0, 1, 2, 3, 4, 0]).take(np.arange(6)))
    assert (found.count.tolist(), found.works.tolist()) == ([20, 100, 43, 3], [2, 1, 4, 3])
    assert found.confined.tolist() == [True, True, True, False]


def test_a_work_that_is_most_of_the_text_may_have_most_of_a_word():
    assert not words.spread(usage([[80], [5], [5], [5], [5]], [800, 50, 50, 50, 50], range(5))).confined[0]
    assert not words.spread(usage([[80]], [800], [0])).confined[0]


@pytest.mark.parametrize(("a", "b", "pages"), [(30, 30, 1), (6, 100, 1), (30, 30, 5)])
def test_groups_that_differ_only_by_chance_or_in_their_pages_seldom_yield_a_word(a, b, pages):
    random = np.random.default_rng(1)
    tests = (words.differences(books(random, a), books(random, b, a, pages=pages)) for _ in range(20))
    assert sum((each.q <= 0.05).any() for each in tests) <= 4


@pytest.mark.parametrize("works", [80, 2000])
def test_planted_words_are_found_however_many_the_works(works):
    random = np.random.default_rng(1)
    found = words.differences(books(random, works, factor=5), books(random, works, works)).q <= 0.05
    assert found[:10].sum() >= 8 and found[10:].sum() <= 4


def test_among_equal_works_a_new_word_gets_fishers_p():
    a = usage(np.arange(16)[:, None] < [[12, 9, 4]], [100] * 16, range(16))
    b = usage(np.arange(20)[:, None] < [[0, 3, 0]], [100] * 20, range(16, 36))
    tables = ([[12, 4], [0, 20]], [[9, 7], [3, 17]])
    expected = [*(2 * fisher_exact(each, "greater").pvalue for each in tables), np.nan]
    assert words.novelty(a, b) == pytest.approx(expected, nan_ok=True)
    assert words.novelty(b, a) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("other", [[30] * 40, [300] * 8, [5] * 36 + [3000] * 4])
def test_the_size_of_works_makes_no_word_new(other):
    random = np.random.default_rng(1)
    rates = np.geomspace(1e-4, 1e-2, 2000)
    a, b = (
        usage(
            random.poisson(np.outer(sizes, rates) * random.gamma(0.5, 2, (len(sizes), 2000))),
            sizes,
            range(len(sizes)),
        )
        for sizes in ([300] * 40, other)
    )
    assert np.mean(words.novelty(a, b) <= 0.01) <= 0.015


def test_the_errors_of_two_estimates_add_up_by_their_squares():
    assert between(Estimate(5, 2, 6), Estimate(1, 1, 5)) == Estimate(4, -1, 5)
    assert between(Estimate(5, 2, 6), Estimate(1)) == Estimate(4)
