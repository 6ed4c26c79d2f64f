"""The names that a build found, and what people's corrections make of them.

A name is a text with a kind, written `place:Köln`, so Washington the man and Washington the city are two. A
bundle keeps them as they were found; the portal and the entity model apply the same corrections to that.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple, cast, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from topoi import words
from topoi.arrays import grouping, load_matrix, save_matrix
from topoi.errors import TopoiError
from topoi.i18n import _
from topoi.tables import load_table, save_table

Kind = Literal["person", "place", "organisation", "other"]
KINDS: tuple[Kind, ...] = get_args(Kind)
STRUCK = -1


def kind_words() -> dict[str, str]:
    return dict(zip(KINDS, (_("person"), _("place"), _("organisation"), _("other name")), strict=True))


class Name(NamedTuple):
    kind: Kind
    text: str

    @classmethod
    def parse(cls, written: str) -> "Name":
        kind, _colon, text = written.partition(":")
        if kind not in KINDS or not text.strip():
            raise TopoiError(
                _(
                    "“%(text)s” is not a name; write it with its kind (%(kinds)s), such as place:Berlin.",
                    text=written,
                    kinds=", ".join(KINDS),
                )
            )
        return cls(cast(Kind, kind), " ".join(text.split()))

    def __str__(self) -> str:
        return f"{self.kind}:{self.text}"

    def described(self) -> str:
        return _("“%(name)s” (%(kind)s)", name=self.text, kind=kind_words()[self.kind])


class Correction(NamedTuple):
    """Count one name as another, which merges, renames or changes its kind; or, without `to`, strike it."""

    name: str
    to: str | None


@dataclass(frozen=True, eq=False)
class FoundNames:
    # One row a spelling: `spelling`, and its name's `word` and `kind`. Format 1 has one row a name, and no
    # `spelling`.
    table: pa.Table
    # Pages by those rows.
    counts: csr_array
    # Format 1 has only the keys of spellings, each a `form` with its row as `word`, and no counts of them.
    keys: pa.Table | None = None

    def save(self, folder: Path) -> None:
        save_matrix(folder / "counts", self.counts)
        save_table(folder / "words.arrow", self.table)

    @classmethod
    def load(cls, folder: Path) -> "FoundNames":
        keys = load_table(folder / "forms.arrow") if (folder / "forms.arrow").exists() else None
        return cls(load_table(folder / "words.arrow"), load_matrix(folder / "counts"), keys)

    @property
    def has_spellings(self) -> bool:
        return "spelling" in self.table.column_names

    def spelt(self, rows: np.ndarray) -> list[str]:
        """Every way in which the pages have these rows."""
        if self.keys is None:
            return pc.unique(self.spellings.take(rows)).to_pylist()
        return self.keys["form"].filter(np.isin(self.keys["word"].to_numpy(), rows)).to_pylist()

    def terms(self, rows: np.ndarray) -> pa.Array:
        """What the index knows these rows by. Unlike a row's number, it is the same in the next build."""
        return pc.binary_join_element_wise(*self.table.take(rows).columns, "\t").combine_chunks()

    @cached_property
    def spellings(self) -> pa.Array:
        return self.table["spelling" if self.has_spellings else "word"].combine_chunks()

    @cached_property
    def _names(self) -> tuple[dict[str, int], np.ndarray]:
        encoded = self._with_kinds(self.table["word"].combine_chunks()).dictionary_encode()
        names = encoded.dictionary.to_pylist()
        return dict(zip(names, range(len(names)), strict=True)), encoded.indices.to_numpy()

    def _with_kinds(self, texts: pa.Array) -> pa.Array:
        return pc.binary_join_element_wise(self.table["kind"].combine_chunks(), texts, ":")

    @cached_property
    def _spelt(self) -> pa.Array:
        return self._with_kinds(self.spellings)

    def corrected(self, corrections: Iterable[Correction], language: str) -> "Register":
        """Each correction applies to what those before it have left."""
        numbers, of_row = dict(self._names[0]), self._names[1].copy()

        def rows_of(name: str) -> np.ndarray:
            if (rows := of_row == numbers.get(name, len(numbers))).any():
                return rows
            # Another build may show the name in another of its spellings.
            rows = pc.equal(self._spelt, name).to_numpy(zero_copy_only=False) & (of_row == self._names[1])
            for row in np.flatnonzero(rows).tolist():
                shown = self.table["word"][row].as_py()
                if _modern(shown, language) == _modern(Name.parse(name).text, language):
                    rows |= of_row == of_row[row]
            return rows

        idle = set()
        for each in corrections:
            if not (rows := rows_of(each.name)).any():
                idle.add(each)
            elif each.to is None:
                of_row[rows] = STRUCK
            else:
                of_row[rows | rows_of(each.to)] = numbers.setdefault(each.to, len(numbers))
        return Register(self, numbers, of_row, frozenset(idle))


def _modern(text: str, language: str) -> list[str]:
    return [words.modern(key, language) for key in words.keys(text)]


@dataclass(frozen=True, eq=False)
class Register:
    """The names after corrections. One that has been merged or struck keeps its number, and has no pages."""

    found: FoundNames
    numbers: dict[str, int]
    # The name of each of `found`'s rows, or STRUCK.
    of_row: np.ndarray
    # The corrections that met no name.
    idle: frozenset[Correction]

    @cached_property
    def ids(self) -> list[str]:
        return list(self.numbers)

    def name(self, number: int) -> Name:
        kind, _colon, text = self.ids[number].partition(":")
        return Name(cast(Kind, kind), text)

    @cached_property
    def kinds(self) -> np.ndarray:
        """As indices of KINDS."""
        kinds = pc.list_element(pc.split_pattern(pa.array(self.ids, pa.string()), ":", max_splits=1), 0)
        return pc.index_in(kinds, pa.array(KINDS)).to_numpy()

    @cached_property
    def counts(self) -> csr_array:
        """Pages by names."""
        counts = self.found.counts @ grouping(self.of_row, len(self.numbers))
        counts.sort_indices()
        return counts

    def rows(self, name: Name, spelling: str | None = None) -> np.ndarray:
        """Its spellings, or one of them."""
        rows = np.flatnonzero(self.of_row == self.numbers.get(str(name), len(self.numbers)))
        return (
            rows
            if spelling is None
            else rows[np.asarray(pc.equal(self.found.spellings.take(rows), spelling))]
        )
