"""Split every page into tokens once, so that later stages work on numbers and on distinct forms only."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topoi import words
from topoi.files import replacing
from topoi.tables import load_table, save_table
from topoi_pipeline.runner import Runner
from topoi_pipeline.shards import Shard

# Part of every cache entry's name: raise it when tokens or `words.plain` change.
VERSION = 3
# NumPy widens indices to 64 bits, which is quick only for so many at a time.
_BLOCK = 250_000


@dataclass(frozen=True)
class Tokens:
    """Words and punctuation marks of many pages, end to end."""

    # The distinct tokens in their plain form, letter case kept.
    forms: pa.Array
    # For each token its index in `forms`, and whether white space or a page's start precedes it.
    ids: np.ndarray
    spaced: np.ndarray
    # Page i is ids[starts[i]:starts[i + 1]].
    starts: np.ndarray

    def save(self, path: Path) -> None:
        """As a table of one row."""
        arrays = {
            "forms": self.forms,
            "ids": self.ids,
            "spaced": self.spaced.view(np.uint8),
            "starts": self.starts,
        }
        lists = {name: pa.LargeListArray.from_arrays([0, len(each)], each) for name, each in arrays.items()}
        save_table(path, pa.table(lists))

    @classmethod
    def load(cls, path: Path) -> "Tokens":
        """By memory map, so that processes share them."""
        forms, *arrays = (column.chunk(0).values for column in load_table(path).columns)
        ids, spaced, starts = (each.to_numpy() for each in arrays)
        return cls(forms, ids, spaced.view(bool), starts)

    @cached_property
    def keys(self) -> pa.Array:
        """The key of each form; null for punctuation."""
        keys = [
            form.casefold() if form.isalnum() or words.WORD.match(form) else None for form in self.spellings
        ]
        return pa.array(keys, pa.string())

    @cached_property
    def spellings(self) -> list[str]:
        return self.forms.to_pylist()

    @cached_property
    def counts(self) -> np.ndarray:
        """How often each form occurs."""
        counts = np.zeros(len(self.forms), np.int64)
        for first in range(0, len(self.ids), _BLOCK):
            np.add.at(counts, self.ids[first : first + _BLOCK].astype(np.intp), 1)
        return counts

    @cached_property
    def is_word(self) -> np.ndarray:
        """For each form."""
        return self.keys.is_valid().to_numpy(zero_copy_only=False)

    @cached_property
    def telling(self) -> np.ndarray:
        """The forms after which a capital means something. Their last sign decides."""
        last = pc.utf8_slice_codeunits(self.forms, -1).dictionary_encode()
        return np.array(list(map(words.tells, last.dictionary.to_pylist())), bool)[last.indices.to_numpy()]

    @cached_property
    def lengths(self) -> np.ndarray:
        """The words on each page."""
        return self.page_sums(self.is_word.astype(np.int32))

    def page_sums(self, by_form: np.ndarray) -> np.ndarray:
        sums, filled = np.zeros(len(self.starts) - 1, by_form.dtype), np.flatnonzero(np.diff(self.starts))
        for pages in filter(len, np.array_split(filled, len(self.ids) // _BLOCK + 1)):
            firsts = self.starts[pages]
            values = by_form.take(self.ids[firsts[0] : self.starts[pages[-1] + 1]])
            sums[pages] = np.add.reduceat(values, firsts - firsts[0])
        return sums

    def matching(self, pattern: str) -> np.ndarray:
        """For each form."""
        if pattern not in self._matches:
            self._matches[pattern] = pc.match_substring_regex(self.forms, pattern)
        return self._matches[pattern].to_numpy(zero_copy_only=False)

    @cached_property
    def _matches(self) -> dict[str, pa.Array]:
        return {}

    @cached_property
    def opens(self) -> np.ndarray:
        """For each token, whether it is the first of its page."""
        opens = np.zeros(len(self.ids) + 1, bool)
        opens[self.starts] = True
        return opens

    def page_of(self, positions: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.starts, positions, "right") - 1


def code_points(texts: pa.Array, gap: str = "") -> np.ndarray:
    """Of all the texts, with `gap` around each."""
    joined = pc.binary_join(pa.ListArray.from_arrays([0, len(texts)], texts), gap)[0].as_py()
    return np.frombuffer(f"{gap}{joined}{gap * bool(len(texts))}".encode("utf-32-le"), np.uint32)


def tokenise(texts: pa.Array) -> Tokens:
    # Arrow cuts at white space; Python then looks at each distinct piece once, and at each distinct token.
    pieces = pc.utf8_split_whitespace(texts)
    distinct = pieces.flatten().dictionary_encode()
    split: list[Any] = [*words.split("\n".join([*distinct.dictionary.to_pylist(), ""]))]
    # A word is one token, and so is each character between words.
    split[1::2] = zip(split[1::2])
    found = pa.array(list(chain.from_iterable(split)), pa.string())
    ends = np.flatnonzero(is_end := np.asarray(pc.equal(found, "\n")))
    printed = found.filter(~is_end).dictionary_encode()
    forms = pa.array(map(words.plain, printed.dictionary.to_pylist()), pa.string()).dictionary_encode()
    offsets = np.append(0, ends - np.arange(len(ends))).astype(np.int32)
    by_piece = pa.ListArray.from_arrays(offsets, forms.indices.take(printed.indices)).take(distinct.indices)
    piece_starts = by_piece.offsets.to_numpy()
    spaced = np.zeros(piece_starts[-1] + 1, bool)
    spaced[piece_starts] = True
    starts = piece_starts[pieces.offsets.to_numpy()].astype(np.int64)
    return Tokens(forms.dictionary, by_piece.flatten().to_numpy(), spaced[:-1], starts)


def shard_tokens(cache: Path, shard: Shard) -> Tokens:
    """The tokens of one shard, from the cache if its text was seen before."""
    if not (path := cache / _entry(shard)).exists():
        with replacing(path) as draft:
            tokenise(shard.texts()).save(draft)
    return Tokens.load(path)


def _fill(cache: Path, shard: Shard) -> None:
    shard_tokens(cache, shard)


def token_cache(shards: list[Shard], runner: Runner) -> Path:
    """The folder to hand to `shard_tokens`, with the entries of these shards marked as in use."""
    for shard in shards:
        runner.cached("tokens", _entry(shard))
    return runner.cache / "tokens"


def _entry(shard: Shard) -> str:
    return f"{shard.digest}-{VERSION}.arrow"


def annotate(shards: list[Shard], runner: Runner) -> Tokens:
    """The tokens of the whole corpus. Forms are sorted, so their numbers do not depend on the sharding."""
    cache = token_cache(shards, runner)
    new = [shard for shard in shards if not (cache / _entry(shard)).exists()]
    for _ in runner.map("Splitting into words", partial(_fill, cache), new):
        pass
    parts = [shard_tokens(cache, shard) for shard in shards]
    merged = pa.concat_arrays([part.forms for part in parts]).dictionary_encode()
    order = pc.sort_indices(merged.dictionary).to_numpy()
    renumbered = np.argsort(order).astype(np.int32)[merged.indices.to_numpy()]
    tables = np.split(renumbered, np.cumsum([len(part.forms) for part in parts])[:-1])
    starts = np.cumsum(np.concatenate([[0], *(np.diff(part.starts) for part in parts)]))
    ids, first = np.empty(starts[-1], np.int32), 0
    for table, part in zip(tables, parts, strict=True):
        ids[first : first + len(part.ids)] = table.take(part.ids)
        first += len(part.ids)
    spaced = np.concatenate([part.spaced for part in parts])
    # As those from a file are, or Numba would compile every pass twice.
    for array in (ids, spaced, starts):
        array.flags.writeable = False
    return Tokens(merged.dictionary.take(order), ids, spaced, starts)
