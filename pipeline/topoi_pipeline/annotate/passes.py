"""Compiled passes over the corpus's tokens. Page i is ids[starts[i]:starts[i + 1]].

Indices are made unsigned, which spares Numba's test for negative ones.
"""

import numpy as np
from numpy import uint32, uint64
from scipy.sparse import csr_array

from topoi.compiled import kernel


@kernel
def positions(ids: np.ndarray, chosen: np.ndarray, start: int, end: int) -> np.ndarray:
    found, size = np.empty(end - start + 1, np.int64), 0
    for at in range(uint64(start), uint64(end)):
        found[uint64(size)] = at
        size += chosen[uint32(ids[at])]
    return found[:size].copy()


@kernel
def beside(
    ids: np.ndarray, opens: np.ndarray, places: np.ndarray, step: int, chosen: np.ndarray
) -> np.ndarray:
    """`opens` marks the first token of each page."""
    found = np.zeros(len(places), np.bool_)
    for number, at in enumerate(places):
        first, last = at + min(step, 0), at + max(step, 0)
        if first >= 0 and last < len(ids):
            # No branch asks for the form, since none could guess it.
            is_so = chosen[uint32(ids[uint64(at + step)])] & ~opens[uint64(last)]
            for between in range(uint64(first + 1), uint64(last)):
                is_so &= ~opens[between]
            found[number] = is_so
    return found


@kernel
def tally(ids: np.ndarray, places: np.ndarray, kept: np.ndarray, counts: np.ndarray) -> None:
    """Add the forms at the kept places to `counts`."""
    for number, at in enumerate(places):
        if kept[number]:
            counts[uint32(ids[uint64(at)])] += 1


@kernel
def renamed(ids: np.ndarray, names: np.ndarray) -> np.ndarray:
    """Each token's name, less the tokens whose name is -1."""
    found, size = np.empty(len(ids) + 1, np.int32), uint64(0)
    for form in ids:
        found[size] = name = names[uint32(form)]
        size += uint64(name >= 0)
    return found[:size]


@kernel
def pages_having(ids: np.ndarray, starts: np.ndarray, width: int) -> np.ndarray:
    """For each form, how many pages have it."""
    last_and_count = np.zeros((width, 2), np.int32)
    for page in range(1, len(starts)):
        for form in ids[starts[page - 1] : starts[page]]:
            last_and_count[uint32(form), 1] += last_and_count[uint32(form), 0] != page
            last_and_count[uint32(form), 0] = page
    return last_and_count[:, 1].astype(np.int64)


@kernel
def file_places(ids: np.ndarray, given: np.ndarray | None, filled: np.ndarray, places: np.ndarray) -> None:
    """Add each token's place, or its position, to its form's list in `places`, which reaches to `filled`."""
    for at, form in enumerate(ids):
        places[uint64(filled[uint32(form)])] = at if given is None else given[at]
        filled[uint32(form)] += 1


def bags(ids: np.ndarray, starts: np.ndarray, columns: np.ndarray, width: int) -> csr_array:
    """Counts of pages by columns, given each form's column, or -1 to leave it out. Rows are unsorted."""
    counts, found, bounds = _bags(ids, starts, columns.astype(np.int32), width)
    # Or SciPy would widen the columns too.
    bounds = bounds.astype(np.int32) if len(found) < 2**31 else bounds
    return csr_array((counts, found, bounds), (len(starts) - 1, width))


@kernel
def _bags(
    ids: np.ndarray, starts: np.ndarray, columns: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    # Memory that is never written costs nothing.
    counts, found = np.empty(len(ids), np.int32), np.empty(len(ids) + 1, np.int32)
    held, bounds, size = np.zeros(width + 1, np.int32), np.zeros(len(starts), np.int64), uint64(0)
    for page in range(1, len(starts)):
        for form in ids[starts[page - 1] : starts[page]]:
            found[size] = column = columns[uint32(form)]
            size += uint64((column >= 0) & (held[uint32(column + 1)] == 0))
            held[uint32(column + 1)] += 1
        bounds[page] = size
        for at in range(uint64(bounds[page - 1]), size):
            counts[at], held[uint32(found[at] + 1)] = held[uint32(found[at] + 1)], 0
    return counts[:size], found[:size], bounds
