"""Compiled loops over a bundle's arrays, where NumPy would copy more than it computes.

None checks its bounds. Indices are made unsigned, which spares Numba's test for negative ones.
"""

import numpy as np
from numpy import uint32, uint64

from topoi.compiled import kernel

# The pages whose sums fit into a processor's cache together.
_AT_ONCE = 16_384
# As powers of two: the places between two entries of `nearest`, and the pages that share a mark.
STRIDE, _MARKED = 5, 6
# What is kept of a column, side by side so that one fetch from memory brings it all.
_SUM, _FIRST, _SECOND, _PART = range(4)


@kernel
def add_rows(
    bounds: np.ndarray,
    pages: np.ndarray,
    amounts: np.ndarray | None,
    rows: np.ndarray,
    weights: np.ndarray,
    width: int,
) -> np.ndarray:
    """The weighted sum of some sorted rows. Without amounts, every entry counts 1."""
    sums, part, reached = np.empty(width, np.float32), np.zeros(_AT_ONCE), bounds[rows]
    for first in range(0, width, _AT_ONCE):
        for number, row in enumerate(rows):
            begin, weight = reached[number], weights[number]
            reached[number] += np.searchsorted(pages[begin : bounds[row + 1]], first + _AT_ONCE)
            for at in range(uint64(begin), uint64(reached[number])):
                part[uint32(pages[at] - first)] += weight if amounts is None else weight * amounts[at]
        own = sums[first : first + _AT_ONCE]
        for at in range(len(own)):
            own[at], part[at] = part[at], 0
    return sums


@kernel
def _page(place: int, nearest: np.ndarray, ends: np.ndarray) -> int:
    row = nearest[uint64(place >> STRIDE)]
    while place >= ends[uint32(row)]:
        row += 1
    return row


@kernel
def pages_of(places: np.ndarray, nearest: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """`nearest` has the page at every so many places, and `ends` the place after each page."""
    rows = np.empty(len(places), np.int32)
    for at, place in enumerate(places):
        rows[at] = _page(place, nearest, ends)
    return rows


@kernel
def count_by_page(
    bounds: np.ndarray, places: np.ndarray, forms: np.ndarray, nearest: np.ndarray, ends: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The pages that have any of the forms, and how often."""
    counts, marks = np.zeros(len(ends), np.int32), np.zeros((len(ends) >> _MARKED) + 1, np.bool_)
    for form in forms:
        for place in places[bounds[form] : bounds[form + 1]]:
            page = uint32(_page(place, nearest, ends))
            counts[page] += 1
            marks[page >> _MARKED] = True
    rows, size = np.empty((marks.sum() << _MARKED) + 1, np.intp), uint64(0)
    for mark in np.flatnonzero(marks):
        first = int(mark) << _MARKED
        for row in range(uint64(first), uint64(min(first + (1 << _MARKED), len(ends)))):
            rows[size] = row
            size += uint64(counts[row] > 0)
    return rows[:size].copy(), counts[rows[:size]]


@kernel
def add_by_group(groups: np.ndarray, rows: np.ndarray, values: np.ndarray | None, width: int) -> np.ndarray:
    """The sum in each group, of a value or else 1 for each row. Those of group -1 count nowhere."""
    sums = np.zeros(width + 1)
    for at, row in enumerate(rows):
        sums[uint32(groups[uint64(row)] + 1)] += 1 if values is None else values[at]
    return sums[1:]


@kernel
def pick(
    bounds: np.ndarray, columns: np.ndarray, rows: np.ndarray, renamed: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The columns and bounds of some rows, with each column renamed, or left out if its new name is -1."""
    picked = np.empty((bounds[rows + 1] - bounds[rows]).sum() + 1, np.int32)
    ends, size = np.zeros(len(rows) + 1, np.int32), uint64(0)
    for number, row in enumerate(rows):
        for column in columns[bounds[row] : bounds[row + 1]]:
            picked[size] = name = renamed[uint32(column)]
            size += uint64(name >= 0)
        ends[number + 1] = size
    return picked[:size], ends


@kernel
def sums_by_group(
    bounds: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    weights: np.ndarray,
    group_bounds: np.ndarray,
    members: np.ndarray,
    width: int,
) -> np.ndarray:
    """For each column its weighted sum, and the largest and second largest part that a group has in it."""
    found = np.zeros((width, 4))
    for group in range(len(group_bounds) - 1):
        rows = members[group_bounds[group] : group_bounds[group + 1]]
        for row in rows:
            for at in range(uint64(bounds[row]), uint64(bounds[row + 1])):
                found[uint32(columns[at]), _PART] += weights[row] * values[at]
        for row in rows:
            for column in columns[bounds[row] : bounds[row + 1]]:
                own = uint32(column)
                part, found[own, _PART] = found[own, _PART], 0
                found[own, _SUM] += part
                found[own, _SECOND] = max(found[own, _SECOND], min(found[own, _FIRST], part))
                found[own, _FIRST] = max(found[own, _FIRST], part)
    return found[:, :_PART].T
