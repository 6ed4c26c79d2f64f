"""Arrays and sparse matrices. On disk they open by memory map and hold no pickles."""

import threading
from pathlib import Path
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

_PARTS = ("data", "indices", "indptr")
# NumPy reads a file's header with `ast`, which two threads must not use at once before Python 3.11.8.
_reading = threading.Lock()


def load_array(path: Path, mapped: Literal["r", "c"] | None = None) -> np.ndarray:
    with _reading:
        return np.asarray(np.load(path, mmap_mode=mapped))  # noqa: TID251


def load_arrays(path: Path) -> dict[str, np.ndarray]:
    with _reading, np.load(path) as saved:  # noqa: TID251
        return dict(saved)


def save_matrix(folder: Path, matrix: csr_array) -> None:
    folder.mkdir(parents=True)
    matrix.sort_indices()
    np.save(folder / "shape.npy", matrix.shape)
    kind = np.int32 if max(matrix.nnz, *matrix.shape) < 2**31 else np.int64
    np.save(folder / "data.npy", matrix.data)
    for part in _PARTS[1:]:
        np.save(folder / f"{part}.npy", getattr(matrix, part).astype(kind, copy=False))


def load_matrix(folder: Path) -> csr_array:
    # Copy-on-write, since SciPy's routines refuse read-only buffers.
    parts = tuple(load_array(folder / f"{part}.npy", "c") for part in _PARTS)
    return csr_array(parts, shape=tuple(load_array(folder / "shape.npy")))


def row_of(matrix: csr_array, row: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns and values of one row, without the cost of slicing a matrix."""
    span = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[span], matrix.data[span]


def joined_rows(entries: np.ndarray, bounds: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The entries of a few long rows, end to end."""
    spans = zip(bounds[rows].tolist(), bounds[rows + 1].tolist(), strict=True)
    return np.concatenate([entries[:0], *(entries[first:end] for first, end in spans)])


def distinct(numbers: np.ndarray, beyond: int) -> np.ndarray:
    """Like `np.unique`, and many times faster for a lot of small numbers."""
    seen = np.zeros(beyond, bool)
    seen[numbers] = True
    return np.flatnonzero(seen)


def grouping(groups: np.ndarray, width: int) -> csr_array:
    """Items by groups, for adding up by multiplication: 1 in each item's group, and nothing for group -1."""
    kept = np.flatnonzero(groups >= 0).astype(np.int32)
    return csr_array((np.ones_like(kept), (kept, groups[kept].astype(np.int32))), shape=(len(groups), width))


def covered(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The positions within some spans, end to end."""
    sizes = sizes.astype(np.int64)
    return np.arange(sizes.sum()) + np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)


def largest_columns(matrix: csr_array) -> np.ndarray:
    """For each row the first column with its largest entry; -1 for a row without any."""
    sizes, found = np.diff(matrix.indptr), np.full(matrix.shape[0], -1, np.int32)
    if len(starts := matrix.indptr[:-1][sizes > 0]):
        most = np.repeat(np.maximum.reduceat(matrix.data, starts), sizes[sizes > 0])
        best = np.flatnonzero(matrix.data == most)
        found[sizes > 0] = matrix.indices[best[np.searchsorted(best, starts)]]
    return found
