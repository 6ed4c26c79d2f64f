"""The running text of a bundle, from the corpus's tokens."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from topoi import words
from topoi.arrays import grouping
from topoi.running_text import RunningText
from topoi_pipeline.annotate import passes
from topoi_pipeline.annotate.keys import Keys
from topoi_pipeline.annotate.tokens import Tokens


@dataclass(frozen=True)
class Sequence:
    """The part of a `RunningText` that is in the order of the text."""

    forms: np.ndarray
    starts: np.ndarray
    pauses: np.ndarray
    joined_at: np.ndarray
    joined: np.ndarray

    @classmethod
    def of(cls, tokens: Tokens, entries: Keys, rows: np.ndarray) -> "Sequence":
        """`rows` gives the form of each of the entries."""
        marks = passes.positions(tokens.ids, ~tokens.is_word, 0, len(tokens.ids))
        binding = tokens.matching(f"^[{''.join(sorted(words.HYPHENS))}'’]$")[tokens.ids[marks]]
        binding &= ~tokens.spaced[marks] & ~np.append(tokens.spaced, True)[1:][marks]

        def place(token: np.ndarray) -> np.ndarray:
            return token - np.searchsorted(marks, token)

        # A form that only ever opens a sentence has no row of its own.
        forms = passes.renamed(tokens.ids, np.where(tokens.is_word, rows[: len(tokens.forms)].clip(0), -1))
        forms[place(entries.opening_at)] = rows[entries.opening]
        pauses = np.zeros(len(forms) + 1, bool)
        pauses[(marks - np.arange(len(marks)))[~binding]] = True
        packed = np.packbits(pauses, bitorder="little")
        return cls(forms, place(tokens.starts), packed, place(entries.joined_at), rows[entries.joined])

    def _streams(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """The single words and the hyphenated ones, each with the starts of the pages."""
        return [(self.forms, self.starts), (self.joined, np.searchsorted(self.joined_at, self.starts))]

    def pages_having(self, forms: int) -> np.ndarray:
        single, joined = (passes.pages_having(*stream, forms) for stream in self._streams())
        return single + joined

    def present(self, columns: np.ndarray, width: int) -> csr_array:
        """Pages by columns, given each form's column or -1: 1 where a page has one."""
        (single, starts), (joined, joined_starts) = self._streams()
        found = passes.bags(np.insert(single, self.joined_at, joined), starts + joined_starts, columns, width)
        return csr_array((np.ones(found.nnz, np.int8), found.indices, found.indptr), found.shape)

    def indexed(
        self, counts: np.ndarray, likeliest: np.ndarray, lemmas: int, cells: np.ndarray
    ) -> RunningText:
        """Given each form's count and likeliest lemma, and each page's cell."""
        kind = np.int32 if counts.sum() < 2**31 else np.int64
        bounds = np.append(0, np.cumsum(counts)).astype(kind)
        places, filled = np.empty(bounds[-1], kind), bounds.copy()
        passes.file_places(self.forms, None, filled, places)
        passes.file_places(self.joined, self.joined_at, filled, places)
        firsts = np.flatnonzero(np.diff(cells, prepend=-1))
        by_run = passes.bags(self.forms, self.starts[np.append(firsts, len(cells))], likeliest, lemmas)
        by_cell = grouping(cells[firsts], int(cells.max(initial=0)) + 1).T.tocsr() @ by_run
        return RunningText(**vars(self), places=places, bounds=bounds, cell_lemmas=by_cell)
