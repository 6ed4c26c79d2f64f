"""Finding the keys that are a few edits away from another."""

from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from topoi.errands import stop_if_abandoned

# Up to so many keys are quicker to read one by one.
_FEW = 30


def _signs(keys: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """A bit for each letter of a key, and one for each letter together with that before it.

    An edit takes away at most one letter and two pairs, and adds no more, which rules most keys out.
    """
    if not len(keys):
        return np.zeros(0, np.uint32), np.zeros(0, np.uint64)
    starts = np.frombuffer(keys.buffers()[1], np.int32)[: len(keys) + 1]
    octets = np.frombuffer(keys.buffers()[2], np.uint8)[: starts[-1]]
    # Only the last octet of a letter counts.
    letters = octets[np.append(octets[1:] >> 6 != 2, True)]
    lengths = pc.utf8_length(keys).to_numpy()
    firsts, before = np.cumsum(lengths) - lengths, np.roll(letters, 1)
    before[firsts] = 0
    singles, pairs = np.uint32(1) << (letters & 31), np.uint64(1) << (11 * before + letters & 63)
    return np.bitwise_or.reduceat(singles, firsts), np.bitwise_or.reduceat(pairs, firsts)


def _signs_of(key: str) -> tuple[np.uint32, np.uint64]:
    """The same for one key, without the cost of arrays."""
    letters = [letter.encode()[-1] for letter in key]
    pairs = {1 << (11 * before + letter & 63) for before, letter in pairwise([0, *letters])}
    return np.uint32(sum({1 << (letter & 31) for letter in letters})), np.uint64(sum(pairs))


class Neighbours:
    """Searches some rows of a list of keys."""

    def __init__(self, keys: pa.Array, rows: np.ndarray) -> None:
        lengths = pc.utf8_length(keys).to_numpy()[rows]
        order = np.argsort(lengths, kind="stable")
        self._rows = rows[order]
        # Where the keys of each length begin.
        self._starts = np.append(0, np.cumsum(np.bincount(lengths))).tolist()
        self._keys = keys.take(self._rows)
        self._letters, self._pairs = _signs(self._keys)

    def of(self, key: str, edits: int) -> dict[int, str]:
        """By row: the keys within that many edits, and within one letter of its length."""
        stop_if_abandoned()
        first, beyond = (
            self._starts[min(max(len(key) + step, 0), len(self._starts) - 1)] for step in (-1, 2)
        )
        letters, pairs = _signs_of(key)
        places = first + np.flatnonzero(np.bitwise_count(self._letters[first:beyond] ^ letters) <= 2 * edits)
        theirs = self._pairs[places]
        places = places[np.bitwise_count([theirs & ~pairs, pairs & ~theirs]).max(axis=0) <= 2 * edits]
        keys = (
            self._keys.take(places).to_numpy(zero_copy_only=False)
            if len(places) > _FEW
            else [self._keys[at].as_py() for at in places.tolist()]
        )
        found = process.extract(key, keys, scorer=Levenshtein.distance, score_cutoff=edits, limit=None)
        return {int(self._rows[places[position]]): other for other, _distance, position in found}
