"""The compiled loops, against dense arrays."""

import numpy as np
import pytest
from scipy.sparse import csr_array, random_array

from topoi.arrays import grouping
from topoi_app.research.corpus import loops


def matrix(rng, rows, columns, density):
    found = random_array((rows, columns), density=density, format="csr", dtype=np.float32, rng=rng)
    found.sort_indices()
    return found


@pytest.mark.parametrize("width", [1, 16_384, 40_000])
def test_rows_add_up_across_blocks_of_pages(width):
    rng = np.random.default_rng(width)
    held, rows, weights = matrix(rng, 9, width, 0.3), np.array([7, 0, 3]), rng.random(3, np.float32)
    dense = held.toarray()[rows].astype(float)
    for amounts, counted in ((None, dense > 0), (held.data, dense)):
        found = loops.add_rows(held.indptr, held.indices, amounts, rows, weights, width)
        np.testing.assert_allclose(found, weights @ counted, rtol=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_picked_columns_and_their_sums_by_group(seed):
    rng = np.random.default_rng(seed)
    held, rows = matrix(rng, 30, 12, 0.3), rng.permutation(30)[:20]
    renamed = np.maximum(rng.permutation(12) - 4, -1).astype(np.int32)
    columns, bounds = loops.pick(held.indptr, held.indices, rows, renamed)
    picked = csr_array((np.ones(len(columns)), columns, bounds), (20, 8))
    assert (picked.toarray() == (held.toarray()[rows] > 0)[:, np.argsort(renamed)[4:]]).all()

    # Whole weights, so that groups tie.
    weights, groups = rng.integers(1, 3, 20).astype(float), grouping(rng.integers(0, 5, 20), 5).T.tocsr()
    parts = np.sort(groups @ (weights[:, None] * picked.toarray()), axis=0)
    found = loops.sums_by_group(bounds, columns, picked.data, weights, groups.indptr, groups.indices, 8)
    assert (found == [parts.sum(axis=0), parts[-1], parts[-2]]).all()
