"""The corpus word by word, for questions about what stands beside what.

A place is a word's position in the whole corpus. Places are those of the index: marks of punctuation have
none, and words that hyphens join have one each. A form is a row of the bundle's `forms.arrow`.
"""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from topoi.arrays import load_array, load_matrix, save_matrix


@dataclass(frozen=True)
class RunningText:
    # The form at each place. Page i is forms[starts[i]:starts[i + 1]].
    forms: np.ndarray
    starts: np.ndarray
    # A bit for each place: whether punctuation, other than a hyphen or apostrophe within a word, precedes it.
    pauses: np.ndarray
    # Where each hyphenated form begins, in order, and which it is.
    joined_at: np.ndarray
    joined: np.ndarray
    # Form i is at places[bounds[i]:bounds[i + 1]], in order. A hyphenated form is at that of its first part.
    places: np.ndarray
    bounds: np.ndarray
    # Cells by lemmas: occurrences, with each form counted for its likeliest lemma.
    cell_lemmas: csr_array

    def save(self, folder: Path) -> None:
        save_matrix(folder / "cell_lemmas", self.cell_lemmas)
        for name in _ARRAYS:
            np.save(folder / f"{name}.npy", getattr(self, name))

    @classmethod
    def load(cls, folder: Path) -> "RunningText":
        arrays = {name: load_array(folder / f"{name}.npy", "r") for name in _ARRAYS}
        return cls(**arrays, cell_lemmas=load_matrix(folder / "cell_lemmas"))

    def pause_before(self, places: np.ndarray) -> np.ndarray:
        return (self.pauses.take(places >> 3, mode="clip") >> (places & 7) & 1).astype(bool)


_ARRAYS = [each.name for each in fields(RunningText) if each.name != "cell_lemmas"]
