"""Sets of pages as masks over the rows, for what is counted from the bundle's arrays."""

import numpy as np

from topoi_app.research.corpus import sets
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.index import Breakdown
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.sets import PageSet

# Cells are not indexed, so each is a clause, of which Solr takes 1,024 in all.
_MOST_CELLS = 200


@remembered(64)
def members(build: Build, *wanted: PageSet) -> np.ndarray:
    """The pages in all of the sets. Only those of the cells that the sets split are listed by the index."""
    cell = build.bundle.column("cell")
    if not wanted:
        return np.ones(len(cell), bool)
    if sets.FIRST_PRINTINGS in wanted:
        others = (each for each in wanted if each != sets.FIRST_PRINTINGS)
        return members(build, *others) & (build.copies >= 0)
    counts = build.index.by_cell(wanted, build.cells.count)
    found, split = (counts == build.cells.sizes)[cell], (counts > 0) & (counts < build.cells.sizes)
    if split.any():
        few = np.count_nonzero(split) <= _MOST_CELLS
        among = sets.among(".cell", np.flatnonzero(split).tolist()) if few else sets.EVERYTHING
        found |= split[cell] & members_among(build, among, *wanted)
    return found


@remembered(64)
def members_among(build: Build, among: PageSet, *wanted: PageSet) -> np.ndarray:
    """A mask that is right for the pages of `among`. The index lists those within or without, if fewer."""
    index, inside = build.index, sets.all_of(wanted)
    mostly = 2 * index.count(among, inside) > index.count(among)
    listed = [among, sets.all_of([], but=[inside]) if mostly else inside]
    rows = index.ranked(listed, rows=0, breakdowns={"row": Breakdown(".row")}).counts["row"]
    found = np.full(build.bundle.manifest.pages, mostly)
    found[[int(row) for row in rows if row]] = not mostly
    return found
