"""Whether one ranking's lead over the others could be chance."""

from collections.abc import Sequence

import numpy as np

_DRAWS = 1000
# As a 95% interval of the lead would have it.
CLEAR = 0.975


def leading_shares(runs: Sequence[np.ndarray], relevant: np.ndarray) -> np.ndarray:
    """How often each run alone has the best average precision, when the pages are weighted at random.

    A run lists positions in `relevant`, the best first. This is Rubin's Bayesian bootstrap over pages.
    """
    weights = np.random.default_rng(0).exponential(size=(_DRAWS, len(relevant))).astype(np.float32)
    sums = []
    for run in runs:
        own = weights[:, run]
        found = own * relevant[run]
        sums.append((found * found.cumsum(axis=1) / own.cumsum(axis=1)).sum(axis=1))
    is_best = np.isclose(sums, np.max(sums, axis=0), rtol=1e-4)
    return (is_best & (is_best.sum(axis=0) == 1)).mean(axis=1)
