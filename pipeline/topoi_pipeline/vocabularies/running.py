"""The running text of a bundle, from the corpus's tokens."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from topoi import words
from topoi.arrays import grouping
from topoi.running_text import RunningText
from topoi_pipeline.annotate.keys import Keys
from topoi_pipeline.annotate.tokens import Tokens


@dataclass(frozen=True)
class Sequence:
    """What is kept while the models train; the larger rest is worked out when the bundle is written."""

    forms: np.ndarray
    starts: np.ndarray
    pauses: np.ndarray
    # Where the hyphenated forms begin, and which they are.
    joined_at: np.ndarray
    joined: np.ndarray

    @classmethod
    def of(cls, tokens: Tokens, entries: Keys, rows: np.ndarray) -> "Sequence":
        """`rows` gives the form of each of the entries."""
        is_word, spaced = tokens.is_word[tokens.ids], tokens.spaced
        binding = tokens.matching(f"^[{''.join(sorted(words.HYPHENS))}'’]$")[tokens.ids]
        parting = ~is_word & ~(binding & ~spaced & ~np.append(spaced[1:], True))
        marks = np.flatnonzero(~is_word)

        def place(token: np.ndarray) -> np.ndarray:
            return token - np.searchsorted(marks, token)

        forms = rows.astype(np.int32)[entries.ids[is_word]]
        pauses = np.zeros(len(forms) + 1, bool)
        pauses[place(np.flatnonzero(parting))] = True
        packed = np.packbits(pauses, bitorder="little")
        return cls(forms, place(tokens.starts), packed, place(entries.joined_at), rows[entries.joined])

    def indexed(self, likeliest: np.ndarray, lemmas: int, cells: np.ndarray) -> RunningText:
        """Given each form's likeliest lemma and each page's cell."""
        size, kind = len(self.forms), np.int32 if len(self.forms) < 2**31 - len(self.joined) else np.int64
        ones = np.ones(size, np.int8)
        single = csr_array(
            (ones, self.forms, np.arange(size + 1, dtype=kind)), (size, len(likeliest))
        ).tocsc()
        joined = self.joined.astype(kind), self.joined_at.astype(kind)
        by_form = single.T + csr_array((ones[: len(self.joined)], joined), (len(likeliest), size))
        by_page = csr_array(
            (np.ones(size, np.int32), likeliest[self.forms], self.starts.astype(kind)), (len(cells), lemmas)
        )
        by_cell = grouping(cells, int(cells.max(initial=0)) + 1).T.tocsr() @ by_page
        return RunningText(self.forms, self.starts, self.pauses, by_form.indices, by_form.indptr, by_cell)
