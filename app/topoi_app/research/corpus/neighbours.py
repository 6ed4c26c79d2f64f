"""Finding the keys that are a few edits away from another."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from topoi.errands import stop_if_abandoned


def _signs(keys: pa.Array) -> np.ndarray:
    """Two rows: a bit for each letter of a key, and one for each letter together with that before it.

    An edit takes away at most one letter and two pairs, and adds no more, which rules most keys out.
    """
    if not len(keys):
        return np.zeros((2, 0), np.uint64)
    starts = np.frombuffer(keys.buffers()[1], np.int32)[: len(keys) + 1]
    octets = np.frombuffer(keys.buffers()[2], np.uint8)[: starts[-1]]
    # Only the last octet of a letter counts.
    letters = octets[np.append(octets[1:] >> 6 != 2, True)]
    lengths = pc.utf8_length(keys).to_numpy()
    firsts, before = np.cumsum(lengths) - lengths, np.roll(letters, 1)
    before[firsts] = 0
    bits = (np.uint64(1) << (each & 63) for each in (letters, 11 * before + letters))
    return np.array([np.bitwise_or.reduceat(each, firsts) for each in bits])


def _signs_of(key: str) -> tuple[np.uint64, np.uint64]:
    letters = [letter.encode()[-1] for letter in key]
    pairs = (11 * before + letter for before, letter in zip([0, *letters], letters, strict=False))
    one, two = (np.uint64(sum({1 << (each & 63) for each in own})) for own in (letters, pairs))
    return one, two


class Neighbours:
    """Searches some rows of a list of keys."""

    def __init__(self, keys: pa.Array, rows: np.ndarray) -> None:
        lengths = pc.utf8_length(keys).to_numpy()[rows]
        order = np.argsort(lengths, kind="stable")
        self._rows, self._lengths = rows[order], lengths[order]
        self._keys = keys.take(self._rows)
        self._letters, self._pairs = _signs(self._keys)

    def of(self, key: str, edits: int) -> dict[int, str]:
        """By row: the keys within that many edits, and within one letter of its length."""
        stop_if_abandoned()
        first, beyond = self._lengths.searchsorted(
            np.array([len(key) - 1, len(key) + 2], self._lengths.dtype)
        )
        letters, pairs = _signs_of(key)
        places = first + np.flatnonzero(np.bitwise_count(self._letters[first:beyond] ^ letters) <= 2 * edits)
        theirs = self._pairs[places]
        places = places[np.bitwise_count([theirs & ~pairs, pairs & ~theirs]).max(axis=0) <= 2 * edits]
        keys = self._keys.take(places).to_numpy(zero_copy_only=False)
        found = process.extract(key, keys, scorer=Levenshtein.distance, score_cutoff=edits, limit=None)
        return {int(self._rows[places[position]]): other for other, _distance, position in found}
