"""Pages as bags of words in one vocabulary."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
from scipy.sparse import csr_array

from topoi.arrays import load_matrix, save_matrix
from topoi.tables import load_table, save_table


@dataclass(frozen=True)
class Bags:
    # Each word as it is shown: "Kolonie", "Deutsches Reich". No two are equal.
    words: list[str]
    # Pages by words, int32. A page without any of these words keeps its empty row.
    counts: csr_array
    # Every key that is counted as a word, with that word's column. A name's keys are joined by spaces.
    forms: dict[str, int]
    # For names: "person", "place", "organisation" or "other", one a word.
    kinds: list[str] | None = None

    def save(self, folder: Path) -> None:
        save_matrix(folder / "counts", self.counts)
        kinds = {} if self.kinds is None else {"kind": pa.array(self.kinds, pa.string())}
        save_table(folder / "words.arrow", pa.table({"word": pa.array(self.words, pa.string()), **kinds}))
        forms = pa.array(self.forms, pa.string()), pa.array(self.forms.values(), pa.int32())
        save_table(folder / "forms.arrow", pa.table(list(forms), names=["form", "word"]))

    @classmethod
    def load(cls, folder: Path) -> "Bags":
        words = load_table(folder / "words.arrow").to_pydict()
        forms = load_table(folder / "forms.arrow").to_pydict()
        columns = dict(zip(forms["form"], forms["word"], strict=True))
        return cls(words["word"], load_matrix(folder / "counts"), columns, words.get("kind"))
