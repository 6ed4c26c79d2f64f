"""Drawing the pages of an audit: stratified by tier, and spread within each tier.

Pages stand in one list, the matches first and the likeliest first among the others. A *tier* is a stretch of
that list. The tiers of the others double in size, and end where the audit's *reach* ends.
"""

import math

import numpy as np

# Where the tiers of the matches end, as shares of them; the doubtful ones are cut finest.
_MATCH_ENDS = (0.35, 0.6, 0.78, 0.91, 1)
# Where those of the other pages end, in multiples of the matches. A few matches count as `_FEWEST`.
_OTHER_ENDS = (1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8, 16, 32)
_FEWEST = 120
MATCH_TIERS = len(_MATCH_ENDS)
TIERS = MATCH_TIERS + len(_OTHER_ENDS)
# Where a lesson's own pages are counted: those that match, and the others.
TAUGHT_TIERS = (MATCH_TIERS // 2, MATCH_TIERS)
# Of a hundred draws, by tier. The last are for the pages beyond the reach.
_EFFORT = np.array([6, 6, 6, 6, 7, 7, 6, 8, 8, 9, 8, 7, 7, 5, 4])
_GOLDEN = (math.sqrt(5) - 1) / 2


def reach(matches: int) -> int:
    """How many of the other pages an audit speaks for, if there are that many."""
    return _OTHER_ENDS[-1] * max(matches, _FEWEST)


def tiers(matches: int, others: int) -> np.ndarray:
    """The tier of each place in the list."""
    ends = [*np.multiply(_MATCH_ENDS, matches), *matches + np.multiply(_OTHER_ENDS, max(matches, _FEWEST))]
    return np.searchsorted(np.round(ends), np.arange(matches + others), side="right")


def allot(sizes: np.ndarray, count: int) -> np.ndarray:
    """Draws by tier, and last those beyond the reach. A greater `count` takes from none (Sainte-Laguë)."""
    tier = np.repeat(np.arange(len(sizes)), np.minimum(sizes, count))
    claims = _EFFORT[tier] / (np.arange(len(tier)) - np.searchsorted(tier, tier) + 0.5)
    return np.bincount(tier[np.argsort(-claims, kind="stable")[:count]], minlength=len(sizes))


def spread(size: int, count: int, random: np.random.Generator) -> np.ndarray:
    """`count` places in a row of `size`, each with the chance `count / size`, and far from one another.

    With the same generator, a greater `count` gives the same places first.
    """
    if not size:
        return np.zeros(0, int)
    step = next(each for each in range(round(_GOLDEN * size), 2 * size) if math.gcd(each, size) == 1)
    return (random.integers(size) + step * np.arange(count)) % size
