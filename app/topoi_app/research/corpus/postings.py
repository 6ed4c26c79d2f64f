"""What the bundle knows of every page, for a few lemmas, topics or words: one number a row.

Sums are of single precision, as the index's scores are, and of weights with six decimals. So no machine's
last digits move a page over a cut.
"""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array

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
    own = (build.bundle.by_opening if opening else build.bundle.by_lemma)[list(weights)]
    return _summed(own, _spread(own, weights))


def held(build: Build, model: str, weights: Mapping[int, float]) -> np.ndarray:
    """The weighted sum of the topics' n."""
    own = build.models[model].by_topic[list(weights)]
    return _summed(own, _spread(own, weights) * scaled(own.data).astype(np.float32)) / WEIGHT_SCALE


def _spread(own: csr_array, weights: Mapping[int, float]) -> np.ndarray:
    return np.repeat(np.round(list(weights.values()), 6).astype(np.float32), np.diff(own.indptr))


def _summed(own: csr_array, terms: np.ndarray) -> np.ndarray:
    return np.bincount(own.indices, terms, own.shape[1]).astype(np.float32)
