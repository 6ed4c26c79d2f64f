"""Comparing topics: within one model, and between two models whose vocabularies may differ."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array, diags_array

from topoi.arrays import row_of
from topoi.model import Model


def top_columns(topic_words: csr_array, count: int) -> list[np.ndarray]:
    """The columns of every topic's heaviest words."""
    rows = (row_of(topic_words, topic) for topic in range(topic_words.shape[0]))
    return [columns[np.argsort(-held, kind="stable")[:count]] for columns, held in rows]


def unit_rows(matrix: csr_array) -> csr_array:
    """Rows scaled to length 1, so that their products are cosines. An empty row stays empty."""
    lengths = np.sqrt(matrix.astype(np.float64).power(2).sum(axis=1))
    return diags_array(1 / np.where(lengths > 0, lengths, 1)) @ matrix


def similarities(a: Model, b: Model) -> np.ndarray:
    """Topics of `a` by topics of `b`: the cosine of their word weights, from 0 to 1.

    Only shared words add to it, but all of a topic's words count in its length: two topics do not become
    alike through the one rare word that both vocabularies have.
    """
    in_b = {word: column for column, word in enumerate(b.bags.words)}
    shared = [(column, in_b[word]) for column, word in enumerate(a.bags.words) if word in in_b]
    left, right = np.array(shared, np.int64).reshape(-1, 2).T
    cosines = unit_rows(a.topic_words)[:, left] @ unit_rows(b.topic_words)[:, right].T
    return np.minimum(cosines.toarray(), 1)


def likeness(model: Model, topics: np.ndarray) -> np.ndarray:
    """Some topics by the same: the cosines of their top words.

    With the roots of the weights, one frequent word that two topics share does not make them twins.
    """
    unit = unit_rows(model.top_by_word.T.tocsr()[topics].sqrt())
    return (unit @ unit.T).toarray().astype(np.float32)


def match(a: Model, b: Model) -> list[tuple[int, int, float]]:
    """(topic of a, topic of b, similarity), one to one with the greatest sum; the most similar first."""
    cosines = similarities(a, b)
    left, right = linear_sum_assignment(cosines, maximize=True)
    pairs = zip(left.tolist(), right.tolist(), cosines[left, right].tolist(), strict=True)
    return sorted(pairs, key=lambda pair: -pair[2])


def diversity(model: Model) -> float:
    """The share of different words among the 25 heaviest of every topic: 1 when no two topics share one."""
    columns = np.concatenate(top_columns(model.topic_words, 25))
    return len(np.unique(columns)) / len(columns)
