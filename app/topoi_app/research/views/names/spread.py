"""On how many pages and in how many works something stands, and the way to those pages."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from topoi.arrays import grouping
from topoi.names import Register
from topoi_app.research.corpus import sets
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.members import members
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.sets import PageSet
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.query import Query

_USUAL_ROWS = Query().rows


@dataclass(frozen=True)
class Spread:
    """One entry a column of a matrix of pages."""

    pages: np.ndarray
    works: np.ndarray
    occurrences: np.ndarray

    def of(self, column: int) -> tuple[int, int, int]:
        return int(self.pages[column]), int(self.works[column]), int(self.occurrences[column])


def spread(build: Build, own: csr_array, rows: np.ndarray) -> Spread:
    """`own` has one row for each of these pages."""
    works, width = build.bundle.column("work")[rows], own.shape[1]
    by_work = grouping(works, works.max(initial=0) + 1).T.tocsr() @ own
    pages, in_works = (np.bincount(each.indices, minlength=width) for each in (own, by_work))
    return Spread(pages, in_works, np.bincount(by_work.indices, by_work.data, width))


def chosen_names(selection: Selection, register: Register) -> Spread:
    return names_in(selection.build, register, *chosen_sets(selection))


@remembered(8)
def names_in(build: Build, register: Register, *wanted: PageSet) -> Spread:
    """Remembered, since it stays the same while she goes from the list to name after name."""
    rows = np.flatnonzero(members(build, *wanted))
    return spread(build, register.counts[rows], rows)


def chosen_sets(selection: Selection) -> list[PageSet]:
    return [each for each in selection.filters() if each != sets.EVERYTHING]


def chosen_rows(selection: Selection) -> np.ndarray:
    """The pages that a search for the question lists."""
    return np.flatnonzero(members(selection.build, *chosen_sets(selection)))


def narrowed(selection: Selection, *conditions: tuple[str, object]) -> Query:
    """The question with further filters of ours, each of which a page must pass."""
    query = selection.query.but(
        name="", kind=None, rows=_USUAL_ROWS, reprints=selection.query.reprints or "list"
    )
    for kind, value in conditions:
        query = query.within([selection.build.fields.ours(kind, value)])
    return query


def pages_link(selection: Selection, *conditions: tuple[str, object]) -> str:
    return narrowed(selection, *conditions).link("search")
