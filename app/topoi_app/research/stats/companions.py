"""What stands on the same pages as something else: more often than by chance, and in many works."""

import numpy as np
from scipy.special import bdtrc

from topoi_app.research.stats.uncertainty import divide

# It must be this many times as frequent on those pages as on the others.
LEAST_RATIO = 1.5
# The chance that any of all candidates passes, if pages were independent and it had no tie to them.
CHANCE = 0.05


def companions(
    pages: tuple[int, int],
    works: int,
    together: tuple[np.ndarray, np.ndarray],
    overall: tuple[np.ndarray, np.ndarray],
) -> np.ndarray:
    """Each candidate's logDice in works (Rychlý 2008), from 14 down; NaN for one that is no companion.

    The thing is on `pages[0]` of `pages[1]` pages, and in `works`. `together` has each candidate's pages and
    works where it shares a page with the thing, and `overall` all its pages and works.
    """
    (own, everything), (shared, shared_works), (all_pages, all_works) = pages, together, overall
    # One work is enough only for what is in one work itself.
    chosen = np.flatnonzero((shared >= 2) & (shared_works >= min(2, works)))
    here, anywhere = shared[chosen], all_pages[chosen]
    more = here * (everything - own) >= LEAST_RATIO * (anywhere - here) * own
    # Of the candidate's pages, so many or more fall among the thing's.
    chance = bdtrc(here - 1, anywhere, own / max(everything, 1))
    chosen = chosen[more & (chance * np.count_nonzero(all_pages >= 2) <= CHANCE)]
    scores = np.full(len(shared), np.nan)
    scores[chosen] = 14 + np.log2(divide(2 * shared_works[chosen], works + all_works[chosen]))
    return scores
