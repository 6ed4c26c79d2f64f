"""Looking words up in the corpus's own vocabulary, which may have millions of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from app.research.neighbours import Neighbours
from topoi import words
from topoi.bundle import Bundle

_COMMON_WORDS = 30_000


@dataclass(frozen=True)
class Entry:
    key: str
    spelling: str
    modern: str
    count: int
    pages: int


class _Index:
    """The rows that hold a value. Sorted hashes take a tenth of a dictionary's memory."""

    def __init__(self, column: pa.ChunkedArray) -> None:
        hashes = np.fromiter(map(hash, column.to_numpy()), np.int64, len(column))
        self._rows = np.argsort(hashes).astype(np.int32)
        self._hashes = hashes[self._rows]

    def rows(self, value: object) -> np.ndarray:
        first, beyond = self._hashes.searchsorted([hash(value), hash(value) + 1])
        return np.sort(self._rows[first:beyond])


class Vocabulary:
    def __init__(self, bundle: Bundle) -> None:
        self.table = bundle.vocabulary
        self.language = bundle.settings.language
        self.counts = self.table["count"].to_numpy()
        # The number of each key's stem, and by that number the pages on which it could be a related word.
        self.stems = self.table["stem_number"].to_numpy()
        self.stem_pages = np.bincount(bundle.page_stems.indices, minlength=bundle.page_stems.shape[1])
        self.related_forms = lru_cache(4096)(self._related_forms)
        self.fitting = lru_cache(256)(self._fitting)
        self._by_key, self._by_stem = _Index(self.table["key"]), _Index(self.table["stem"])
        self._one_of_stem = np.unique(self.stems, return_index=True)[1]
        keys = self.table["key"].combine_chunks()
        by_count = np.argsort(-self.counts, kind="stable")
        is_word = self.table["is_word"].to_numpy()
        # Rows that a misreading may stem from, and rows that may be one.
        self.common, self.non_words = (
            Neighbours(keys, by_count[:_COMMON_WORDS]),
            Neighbours(keys, np.flatnonzero(~is_word)),
        )

    def entries(self, rows: np.ndarray | list[int]) -> list[Entry]:
        """The commonest first."""
        columns = self.table.select(list(Entry.__annotations__)).take(np.asarray(rows, np.int64)).to_pydict()
        return sorted(map(Entry, *columns.values()), key=lambda entry: -entry.count)

    def _related_forms(self, key: str) -> list[Entry]:
        """The key itself, its inflections, and their old and new spellings."""
        return self.entries(self._by_stem.rows(words.stem(words.modern(key, self.language), self.language)))

    def spellings(self, key: str) -> list[Entry]:
        modern = words.modern(key, self.language)
        return [entry for entry in self.related_forms(key) if entry.modern == modern]

    def stems_of(self, keys: Iterable[str]) -> np.ndarray:
        return self.stems[np.array([row for key in keys for row in self._by_key.rows(key)], int)]

    def families(self, stems: np.ndarray, most: int) -> list[tuple[Entry, ...]]:
        """The commonest forms of each stem, by its number."""
        named = self.table["stem"].take(self._one_of_stem[stems]).to_pylist()
        return [tuple(self.entries(self._by_stem.rows(stem))[:most]) for stem in named]

    def _fitting(self, pattern: str) -> list[str]:
        """The commonest keys that fit a pattern."""
        rows = self.matching(pattern)
        return self.table["key"].take(rows[np.argsort(-self.counts[rows], kind="stable")[:100]]).to_pylist()

    def matching(self, pattern: str) -> np.ndarray:
        """The rows whose old or new spelling fits a pattern with * and ?."""

        def fits(column: str, wanted: str) -> pa.ChunkedArray:
            return pc.match_like(self.table[column], wanted.replace("*", "%").replace("?", "_"))

        either = pc.or_(fits("key", pattern), fits("modern", words.modern(pattern, self.language)))
        return pc.indices_nonzero(either).to_numpy()
