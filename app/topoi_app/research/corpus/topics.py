"""The topics of a build, and the tables that find them by word."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from topoi.arrays import largest_columns, row_of
from topoi.model import Model
from topoi.settings import MODEL_NAME
from topoi_app.research.corpus.memory import remembered

# Added to a page's length wherever pages are ranked by a share, so that one stray word does not win.
SHORT_PAGE = 3
TOPIC_ID = rf"{MODEL_NAME}:[0-9]{{1,9}}"


class TopicId(NamedTuple):
    model: str
    number: int

    @classmethod
    def parse(cls, text: str) -> "TopicId | None":
        model, _, number = text.partition(":")
        return cls(model, int(number)) if re.fullmatch(TOPIC_ID, text) else None

    def __str__(self) -> str:
        return f"{self.model}:{self.number}"


@dataclass(frozen=True)
class TopicCard:
    """A topic as it is shown wherever it is mentioned."""

    id: str
    model: str
    label: str | None
    words: list[str]


class IndexedModel:
    """One model, indexed for the portal."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.top, self.top_by_word = model.top, model.top_by_word
        self.mean_length = float(model.lengths.mean())

    def words(self, topic: int, count: int = 10) -> list[str]:
        return [self.model.bags.words[column] for column in self.top[topic][0][:count]]

    @cached_property
    def by_word(self) -> csr_array:
        """Words by topics: the occurrences that each topic holds."""
        return self.model.topic_words.T.tocsr()

    @cached_property
    def by_topic(self) -> csr_array:
        """Topics by pages: n."""
        return self.model.mixtures.T.tocsr()

    @cached_property
    def strongest(self) -> np.ndarray:
        """Each page's strongest topic; -1 for a page without any."""
        return largest_columns(self.model.mixtures)

    @cached_property
    def word_totals(self) -> np.ndarray:
        return self.by_word.sum(axis=1)

    @cached_property
    def forms(self) -> dict[int, list[str]]:
        """For each top word, the keys that count as it."""
        wanted = np.diff(self.top_by_word.indptr).tolist()
        forms: dict[int, list[str]] = {}
        for form, column in self.model.bags.forms.items():
            if wanted[column]:
                forms.setdefault(column, []).append(form)
        return forms

    def proportions(self, rows: np.ndarray, groups: np.ndarray, width: int) -> tuple[csr_array, np.ndarray]:
        """The two halves of mean proportions, for some pages and the group of each (-1 for none).

        The sums of n / N, groups by topics; and each group's pages with N > 0, by which they are divided.
        """
        lengths = self.model.lengths[rows]
        kept = (lengths > 0) & (groups >= 0)
        weights = csr_array((1 / lengths[kept], (groups[kept], np.flatnonzero(kept))), (width, len(rows)))
        return weights @ self.model.mixtures[rows], np.bincount(groups[kept], minlength=width)

    def mean_proportions(self, rows: np.ndarray, groups: np.ndarray, width: int) -> np.ndarray:
        """Groups by topics; NaN for a group without words of this model."""
        sums, pages = self.proportions(rows, groups, width)
        return sums.toarray() / np.where(pages, pages, np.nan)[:, None]

    @remembered(1024)
    def top_pages(self, topic: int, count: int) -> list[int]:
        rows, held = row_of(self.by_topic, topic)
        # The typical length is added, since a sample should show the topic at some length.
        shares = held / (self.model.lengths[rows] + self.mean_length + SHORT_PAGE)
        return rows[largest(shares, count)].tolist()


def dense_row(matrix: csr_array, row: int) -> np.ndarray:
    dense = np.zeros(matrix.shape[1])
    columns, values = row_of(matrix, row)
    dense[columns] = values
    return dense


def largest(values: np.ndarray, count: int) -> np.ndarray:
    """The positions of the largest positive values, largest first."""
    positions = np.flatnonzero(values > 0)
    if len(positions) > count > 0:
        positions = positions[values[positions] >= np.partition(values[positions], -count)[-count]]
    return positions[np.argsort(-values[positions], kind="stable")][:count]
