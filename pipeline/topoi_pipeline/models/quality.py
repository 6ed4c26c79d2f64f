"""How good a model's topics are: their coherence, and whether any is empty or repeats another."""

import numpy as np
from scipy.sparse import csr_array, triu

from topoi.errors import TopoiError
from topoi.matching import top_columns, unit_rows
from topoi_pipeline.models.algorithm import Topics
from topoi_pipeline.models.sizing import FULL_SIZE, topic_count

# A topic that holds less than this many words is empty.
_EMPTY = 0.5
# The cosine from which two topics are the same.
_SAME = 0.999
# Added to the share of pages that have two words, for a pair that never meets.
_NEVER = 1e-12


def coherence(topic_words: csr_array, counts: csr_array) -> np.ndarray:
    """Each topic's NPMI over its ten heaviest words, with the page as the window; 0 for a single word.

    This is the `c_npmi` of gensim's CoherenceModel, on counts from the matrix instead of a pass over texts.
    """
    tops, pages = top_columns(topic_words, 10), counts.shape[0]
    columns = np.unique(np.concatenate(tops))
    page, word = counts[:, columns].nonzero()
    # A word's pages as bits.
    present = np.zeros((len(columns), pages // 64 + 1), np.uint64)
    np.bitwise_or.at(present, (word, page // 64), np.uint64(1) << (page % 64).astype(np.uint64))
    alone, scores = np.bitwise_count(present).sum(axis=1) / pages, np.zeros(len(tops))
    for topic, top in enumerate(tops):
        if len(top) > 1:
            a, b = np.searchsorted(columns, top)[np.array(np.triu_indices(len(top), 1))]
            together = np.bitwise_count(present[a] & present[b]).sum(axis=1) / pages + _NEVER
            scores[topic] = np.mean(np.log(together / (alone[a] * alone[b])) / -np.log(together))
    return scores


def sound_topics(name: str, topics: Topics, counts: csr_array, pages: int) -> Topics:
    """The topics that are neither empty nor a repetition. `counts` are the training pages, of `pages`.

    A few such topics are a matter of chance, and a vocabulary that the pages hardly use cannot fill even
    a modest number. Anything more is a degenerate model, and refused.
    """
    matrix, asked = topics.topic_words, len(topics.alpha)
    if not (np.isfinite(matrix.data).all() and np.isfinite(topics.alpha).all()):
        raise TopoiError(
            f"Model {name} has topics whose weights are not finite: under [models.{name}], "
            "go back to the default alpha and beta, or choose another algorithm."
        )
    empty = matrix.sum(axis=1) < _EMPTY
    unit = unit_rows(matrix)
    repeated = ~empty & (triu(unit @ unit.T >= _SAME, 1).tocsr()[~empty].sum(axis=0) > 0)
    kept = np.flatnonzero(~empty & ~repeated)
    if len(kept) == asked:
        return topics
    modest = asked <= topic_count("words", FULL_SIZE, pages)
    thin = counts.sum() < 50 * asked or len(np.unique(counts.indices)) < 10 * asked
    if not len(kept) or not (asked - len(kept) <= asked // 10 or (modest and thin)):
        remedy = f"lower topics to {len(kept)} or fewer" if len(kept) > 1 else "use more varied pages"
        raise TopoiError(
            f"Model {name} is degenerate, with {empty.sum()} empty and {repeated.sum()} repeated topics "
            f"among {asked}: under [models.{name}], {remedy}, or choose another algorithm."
        )
    extras = {key: array[kept] if key.startswith("topic_") else array for key, array in topics.extras.items()}
    return Topics(matrix[kept], topics.alpha[kept], topics.beta, extras)
