"""Compiled passes over the corpus's tokens, for `Forms`. `opens` marks the first token of each page."""

import numpy as np

from topoi.compiled import kernel


@kernel
def positions(ids: np.ndarray, chosen: np.ndarray, start: int, end: int) -> np.ndarray:
    found, size = np.empty(end - start + 1, np.int64), 0
    for at in range(np.uint64(start), np.uint64(end)):
        found[np.uint64(size)] = at
        size += chosen[np.uint32(ids[at])]
    return found[:size].copy()


@kernel
def beside(
    ids: np.ndarray, opens: np.ndarray, places: np.ndarray, step: int, chosen: np.ndarray
) -> np.ndarray:
    found = np.zeros(len(places), np.bool_)
    for number, at in enumerate(places):
        first, last = at + min(step, 0), at + max(step, 0)
        if first >= 0 and last < len(ids) and chosen[ids[at + step]]:
            found[number] = True
            for between in range(first + 1, last + 1):
                found[number] &= not opens[between]
    return found


@kernel
def tally(ids: np.ndarray, places: np.ndarray, kept: np.ndarray, counts: np.ndarray) -> None:
    """Add the forms at the kept places to `counts`."""
    for number, at in enumerate(places):
        if kept[number]:
            counts[ids[at]] += 1
