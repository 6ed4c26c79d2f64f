import numpy as np

from topoi_app.research.stats.companions import companions

PAGES, WORKS = 2000, 100


def scores(own, others):
    """From masks: one over the pages, and one of pages by candidates. Works are runs of pages."""

    def counted(mask):
        return mask.sum(axis=0), mask.reshape(WORKS, PAGES // WORKS, -1).any(axis=1).sum(axis=0)

    works = int(counted(own[:, None])[1][0])
    return companions((int(own.sum()), PAGES), works, counted(others & own[:, None]), counted(others))


def test_chance_makes_hardly_any_companion():
    rng = np.random.default_rng(1)
    rates = np.geomspace(0.001, 0.5, 300)
    trials = [scores(rng.random(PAGES) < 0.05, rng.random((PAGES, 300)) < rates) for _ in range(60)]
    assert sum(np.isfinite(each).any() for each in trials) <= 6


def test_a_companion_needs_works_and_is_ranked_by_them():
    page = np.arange(PAGES)
    own = (page < 40) | (page % 20 == 0)
    one_book, two_books, many = page < 20, page < 40, page % 100 == 0
    found = scores(own, np.stack([one_book, two_books, many], axis=1))
    assert np.isnan(found[0])
    assert np.allclose(found[1:], [14 + np.log2(2 * 2 / 102), 14 + np.log2(2 * 20 / 120)])
