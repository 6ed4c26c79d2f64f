"""Looking words up in the corpus's own vocabulary."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topoi import words
from topoi.bundle import Bundle


@dataclass(frozen=True)
class Entry:
    key: str
    spelling: str
    modern: str
    count: int
    pages: int
    # Whether a dictionary of the language has it.
    is_word: bool


class Vocabulary:
    def __init__(self, bundle: Bundle) -> None:
        self.table = bundle.vocabulary
        self.language = bundle.settings.language
        self._page_stems = bundle.page_stems
        self.related_forms = lru_cache(4096)(self._related_forms)

    def entries(self, rows: np.ndarray | list[int]) -> list[Entry]:
        """The commonest first."""
        columns = self.table.select(list(Entry.__annotations__)).take(np.asarray(rows, np.int64)).to_pydict()
        return sorted(map(Entry, *columns.values()), key=lambda entry: -entry.count)

    def _related_forms(self, key: str) -> list[Entry]:
        """The key itself, its inflections, and their old and new spellings."""
        stem = words.stem(words.modern(key, self.language), self.language)
        return self.entries(pc.indices_nonzero(pc.equal(self.table["stem"], stem)).to_numpy())

    def spellings(self, key: str) -> list[Entry]:
        modern = words.modern(key, self.language)
        return [entry for entry in self.related_forms(key) if entry.modern == modern]

    def matching(self, pattern: str) -> np.ndarray:
        """The rows whose old or new spelling fits a pattern with * and ?."""

        def fits(column: str, wanted: str) -> pa.ChunkedArray:
            return pc.match_like(self.table[column], wanted.replace("*", "%").replace("?", "_"))

        either = pc.or_(fits("key", pattern), fits("modern", words.modern(pattern, self.language)))
        return pc.indices_nonzero(either).to_numpy()

    def stems_of(self, keys: Sequence[str]) -> np.ndarray:
        return self.stems[
            pc.indices_nonzero(pc.is_in(self.table["key"], pa.array(keys, pa.string()))).to_numpy()
        ]

    def families(self, stems: np.ndarray, most: int) -> list[tuple[Entry, ...]]:
        """The commonest forms of each stem, by its number."""
        rows = np.flatnonzero(np.isin(self.stems, stems, kind="table"))
        rows = rows[np.argsort(-self.counts[rows], kind="stable")]
        found: dict[int, list[Entry]] = {stem: [] for stem in stems.tolist()}
        for stem, entry in zip(self.stems[rows].tolist(), self.entries(rows), strict=True):
            found[stem].append(entry)
        return [tuple(forms[:most]) for forms in found.values()]

    @cached_property
    def stems(self) -> np.ndarray:
        """The number of each key's stem."""
        return self.table["stem_number"].to_numpy()

    @cached_property
    def stem_pages(self) -> np.ndarray:
        return np.bincount(self._page_stems.indices, minlength=self._page_stems.shape[1])

    @cached_property
    def counts(self) -> np.ndarray:
        return self.table["count"].to_numpy()

    @cached_property
    def by_length(self) -> dict[int, tuple[np.ndarray, list[str]]]:
        """For each length, the rows and keys that have it, the commonest first."""
        lengths = pc.utf8_length(self.table["key"]).to_numpy()
        order = np.lexsort((-self.counts, lengths))
        distinct, firsts = np.unique(lengths[order], return_index=True)
        groups = zip(distinct.tolist(), np.split(order, firsts[1:]), strict=False)
        return {length: (rows, self.table["key"].take(rows).to_pylist()) for length, rows in groups}
