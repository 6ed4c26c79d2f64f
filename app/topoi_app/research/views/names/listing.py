"""The names on the pages that a question matches."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topoi import words
from topoi.i18n import _, number
from topoi.names import KINDS, Register
from topoi_app.research.corpus.build import Build
from topoi_app.research.matching.selection import Selection
from topoi_app.research.stats.companions import companions
from topoi_app.research.views.names.spread import Spread, chosen_names, chosen_rows, names_in, pages_link
from topoi_app.research.views.table import Table

TYPICAL = 12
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
    # Those of the kind that go with these pages, against the rest of the corpus.
    typical: list[Listed]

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


def _typical(
    build: Build, register: Register, rows: np.ndarray, counted: Spread, among: np.ndarray
) -> np.ndarray:
    overall, works = names_in(build, register), len(np.unique(build.bundle.column("work")[rows]))
    both = (counted.pages, counted.works), (overall.pages, overall.works)
    scores = companions((len(rows), build.bundle.manifest.pages), works, *both)
    found = among[~np.isnan(scores[among])]
    return found[np.argsort(-scores[found], kind="stable")[:TYPICAL]]


def name_list(selection: Selection, count: int, find: str = "") -> NameList:
    build, query, register = selection.build, selection.query, selection.build.names()
    rows = chosen_rows(selection)
    counted = chosen_names(selection, register)
    ranked = _ranked(register, counted, query.kind, find)

    def listed(numbers: np.ndarray) -> list[Listed]:
        return [
            Listed(str(name), name.text, name.kind, *counted.of(each), pages_link(selection, ("name", name)))
            for each in numbers.tolist()
            for name in [register.name(each)]
        ]

    names, typical = (
        listed(ranked[query.start :][:count]),
        listed(_typical(build, register, rows, counted, ranked)),
    )
    kinds = np.bincount(register.kinds[counted.pages > 0], minlength=len(KINDS)).tolist()
    by_kind = dict(zip(map(str, KINDS), kinds, strict=True))
    counts = {"pages": number(len(rows)), "names": number(by_kind[query.kind] if query.kind else sum(kinds))}
    said = (
        _("Pages: %(pages)s. Different names of this kind on them: %(names)s.", **counts)
        if query.kind
        else _("Pages: %(pages)s. Different names on them: %(names)s.", **counts)
    )
    return NameList(build.id, selection.notices, said, len(rows), by_kind, len(ranked), names, typical)


def every_name(selection: Selection) -> Table:
    register = selection.build.names()
    counted = chosen_names(selection, register)

    def rows() -> Iterator[list]:
        for each in _ranked(register, counted, selection.query.kind).tolist():
            yield [*reversed(register.name(each)), *counted.of(each)]

    return Table(COLUMNS, rows())
