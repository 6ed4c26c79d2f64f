"""Sets of pages as masks over the rows, for what is counted from the bundle's arrays."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from topoi_app.research.corpus import occurrences, sets
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.sets import Having, OfCells, PageSet, Picked


def members(build: Build, *wanted: PageSet) -> np.ndarray:
    """The pages in all of the sets. The mask is shared, so it must not be changed."""
    own = [each.mask for each in wanted if isinstance(each, Picked)]
    own += [_having(build, each) for each in wanted if isinstance(each, Having)]
    others = [each for each in wanted if not isinstance(each, Picked | Having) and each != sets.EVERYTHING]
    found = reduce(np.logical_and, [*own, _members(build, *others)] if others or not own else own)
    found.flags.writeable = False
    return found


@remembered(8)
def _having(build: Build, wanted: Having) -> np.ndarray:
    sides = np.zeros((len(wanted.sides), build.bundle.manifest.pages), bool)
    for side, terms in zip(sides, wanted.sides, strict=True):
        for term in terms:
            side[occurrences.on_pages(build, term)[0]] = True
    return np.logical_and.reduce(sides)


def apart(build: Build, wanted: Sequence[PageSet]) -> tuple[np.ndarray, tuple[PageSet, ...]]:
    """The cells that are in all those sets which consist of whole cells, and the other sets."""
    masks = (build.cells.passing(*each.conditions) for each in wanted if isinstance(each, OfCells))
    others = tuple(each for each in wanted if not isinstance(each, OfCells))
    return np.logical_and.reduce([np.ones(build.cells.count, bool), *masks]), others


@remembered(128)
def _members(build: Build, *wanted: PageSet) -> np.ndarray:
    pages, (cells, others) = build.bundle.manifest.pages, apart(build, wanted)
    if others != wanted:
        found = _members(build, *others) & cells.take(build.bundle.column("cell"))
    elif sets.FIRST_PRINTINGS in wanted:
        found = _members(build, *(s for s in wanted if s != sets.FIRST_PRINTINGS)) & (build.copies >= 0)
    else:
        found = build.index.mask(wanted) if wanted else np.ones(pages, bool)
    return found


def outside(build: Build, unwanted: tuple[PageSet, ...]) -> np.ndarray:
    """The pages in none of the sets. Those that only the index knows take one request together."""
    picked = [each.mask for each in unwanted if isinstance(each, Picked)]
    others = [each for each in unwanted if not isinstance(each, Picked)]
    found = ~members(build, sets.any_of(others)) if others else members(build)
    return reduce(np.logical_and, map(np.logical_not, picked), found)
