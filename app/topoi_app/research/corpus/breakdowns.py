"""Pages counted by their values, as the index counts them, for sets that only the portal knows."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from topoi.solr.fields import LONGEST_VALUE
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.index import Breakdown
from topoi_app.research.corpus.members import members
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.sets import PageSet
from topoi_app.research.corpus.topics import largest


class _Field(NamedTuple):
    # In the index's order.
    values: list[str]
    # Pages that are alike in it are of one kind. Values by kinds, and a last row for those without any.
    kind: np.ndarray
    holding: csr_array


def counted(
    build: Build, within: Sequence[PageSet], breakdowns: Mapping[str, Breakdown]
) -> dict[str, dict[str, int]]:
    @cache
    def rows(*ignoring: PageSet) -> np.ndarray:
        return np.flatnonzero(members(build, *(each for each in within if each not in ignoring)))

    return {name: _counts(build, rows(*asked.ignoring), asked) for name, asked in breakdowns.items()}


def _counts(build: Build, rows: np.ndarray, asked: Breakdown) -> dict[str, int]:
    values, kind, holding = _field(build, asked.by)
    counts = holding @ np.bincount(kind.take(rows), minlength=holding.shape[1])
    listed = np.flatnonzero(counts[:-1]) if asked.most is None else largest(counts[:-1], asked.most)
    found = {values[at]: int(counts[at]) for at in listed.tolist()}
    return found | {"": int(counts[-1])} if counts[-1] and asked.counts_missing else found


@remembered(64)
def _field(build: Build, name: str) -> _Field:
    kind = build.bundle.column("cell")
    of_kind: list[tuple[str, ...]]
    if name == ".chapter":
        chapters = build.bundle.pages["chapter"].combine_chunks().dictionary_encode(null_encoding="encode")
        kind = chapters.indices.to_numpy()
        of_kind = [() if each is None else (each,) for each in chapters.dictionary.to_pylist()]
    elif name == ".year":
        of_kind = [() if np.isnan(year) else (str(int(year)),) for year in build.cells.year.tolist()]
    else:
        of_kind = build.cells.values(name)
    held = [{value[:LONGEST_VALUE] for value in own} for own in of_kind]
    values = sorted(set().union(*held), key=int if name == ".year" else str)
    number = {value: at for at, value in enumerate(values)}
    pairs = [(number.get(value, len(values)), at) for at, own in enumerate(held) for value in own or [""]]
    places = tuple(np.array(pairs).T)
    return _Field(values, kind, csr_array((np.ones(len(pairs)), places), (len(values) + 1, len(held))))
