"""What the bundle knows of every page, for a few lemmas, topics or words: one number a row.

Sums are of single precision, as the index's scores are, and of weights with six decimals. So no machine's
last digits move a page over a cut.
"""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csc_array, csr_array

from topoi.arrays import joined_rows
from topoi.solr.fields import WEIGHT_SCALE, scaled
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.memory import remembered


@remembered()
def lengths(build: Build, model: str | None) -> np.ndarray:
    """A page's words, or its N."""
    found = build.models[model].model.lengths if model else build.bundle.column("length")
    return found.astype(np.float32)


def weighted_lemmas(build: Build, weights: Mapping[int, float], opening: bool = False) -> np.ndarray:
    """The sum of the weights of the lemmas that a page has, or that it has among its first words."""
    return _summed(build.bundle.by_opening if opening else build.bundle.by_lemma, weights, counted=False)


def held(build: Build, model: str, weights: Mapping[int, float]) -> np.ndarray:
    """The weighted sum of the topics' n."""
    return _summed(build.models[model].by_topic, weights, counted=True) / WEIGHT_SCALE


def _summed(matrix: csr_array, weights: Mapping[int, float], *, counted: bool) -> np.ndarray:
    rows, own = np.array(list(weights), int), np.round(list(weights.values()), 6).astype(np.float32)
    pages = joined_rows(matrix.indices, matrix.indptr, rows)
    sizes = matrix.indptr[rows + 1] - matrix.indptr[rows]
    terms = np.repeat(own if counted else own.astype(float), sizes)
    if counted:
        terms *= scaled(joined_rows(matrix.data, matrix.indptr, rows)).astype(np.float32)
    # As one column, since SciPy adds that up several times faster than `np.bincount`.
    column = csc_array((terms, pages, np.array([0, len(pages)], pages.dtype)), (matrix.shape[1], 1))
    return (column @ np.ones(1)).astype(np.float32)
