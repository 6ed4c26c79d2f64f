"""Sets of pages as masks over the rows, for what is counted from the bundle's arrays."""

import numpy as np

from topoi_app.research.corpus import sets
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.sets import Listed, PageSet


def members(build: Build, *wanted: PageSet) -> np.ndarray:
    """The pages in all of the sets. The mask is shared, so it must not be changed."""
    found = _from_index(build, *(s for s in wanted if not isinstance(s, Listed) and s != sets.EVERYTHING))
    for each in wanted:
        found = found & each.mask if isinstance(each, Listed) else found
    return found


@remembered(128)
def _from_index(build: Build, *wanted: PageSet) -> np.ndarray:
    pages = build.bundle.manifest.pages
    if sets.FIRST_PRINTINGS in wanted:
        found = _from_index(build, *(s for s in wanted if s != sets.FIRST_PRINTINGS)) & (build.copies >= 0)
    else:
        found = build.index.mask(wanted, pages) if wanted else np.ones(pages, bool)
    found.flags.writeable = False
    return found


def outside(build: Build, unwanted: tuple[PageSet, ...]) -> np.ndarray:
    """The pages in none of the sets."""
    return ~members(build, sets.any_of(unwanted)) if unwanted else members(build)
