"""The names on the pages that a question matches."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topoi import words
from topoi.i18n import _, number
from topoi.names import KINDS, Register
from topoi_app.research.matching.selection import Selection
from topoi_app.research.views.names.spread import Spread, chosen_names, chosen_rows, pages_link
from topoi_app.research.views.table import Table

COLUMNS = ["name", "kind", "pages", "works", "occurrences"]


@dataclass(frozen=True)
class Listed:
    id: str
    name: str
    kind: str
    pages: int
    works: int
    occurrences: int
    link: str


@dataclass(frozen=True)
class NameList:
    build: str
    notices: list[str]
    sentence: str
    # The pages whose names these are, and how many names they have of each kind.
    pages: int
    kinds: dict[str, int]
    # Those of the kind and spelling that were asked for, of which `names` is a part.
    total: int
    names: list[Listed]

    def table(self) -> Table:
        return Table(COLUMNS, [[getattr(each, column) for column in COLUMNS] for each in self.names])


def _ranked(register: Register, counted: Spread, kind: str | None, find: str = "") -> np.ndarray:
    wanted = counted.pages > 0
    if kind:
        wanted &= register.kinds == KINDS.index(kind)
    if find := " ".join(words.plain(find).split()):
        wanted &= _having(register, find)
    numbers = np.flatnonzero(wanted)
    return numbers[np.lexsort((-counted.works[numbers], -counted.pages[numbers]))]


def _having(register: Register, part: str) -> np.ndarray:
    """The names that have this in themselves or in one of their spellings."""
    texts = pc.replace_substring_regex(pa.array(register.ids, pa.string()), "^[a-z]+:", "")
    own, spelt = (
        np.array(pc.match_substring(each, part, ignore_case=True))
        for each in (texts, register.found.spellings)
    )
    own[register.of_row[spelt & (register.of_row >= 0)]] = True
    return own


def name_list(selection: Selection, count: int, find: str = "") -> NameList:
    build, query, register = selection.build, selection.query, selection.build.names()
    rows = chosen_rows(selection)
    counted = chosen_names(selection, register)
    ranked = _ranked(register, counted, query.kind, find)
    names = [
        Listed(str(name), name.text, name.kind, *counted.of(each), pages_link(selection, ("name", name)))
        for each in ranked[query.start :][:count].tolist()
        for name in [register.name(each)]
    ]
    kinds = np.bincount(register.kinds[counted.pages > 0], minlength=len(KINDS)).tolist()
    by_kind = dict(zip(map(str, KINDS), kinds, strict=True))
    counts = {"pages": number(len(rows)), "names": number(by_kind[query.kind] if query.kind else sum(kinds))}
    said = (
        _("Pages: %(pages)s. Different names of this kind on them: %(names)s.", **counts)
        if query.kind
        else _("Pages: %(pages)s. Different names on them: %(names)s.", **counts)
    )
    return NameList(build.id, selection.notices, said, len(rows), by_kind, len(ranked), names)


def every_name(selection: Selection) -> Table:
    register = selection.build.names()
    counted = chosen_names(selection, register)

    def rows() -> Iterator[list]:
        for each in _ranked(register, counted, selection.query.kind).tolist():
            yield [*reversed(register.name(each)), *counted.of(each)]

    return Table(COLUMNS, rows())
