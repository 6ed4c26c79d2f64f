"""Split every page into tokens once, so that later stages work on numbers and on distinct forms only."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from topoi import words
from topoi.arrays import grouping
from topoi.files import replacing
from topoi_pipeline.runner import Runner
from topoi_pipeline.shards import Shard

# Part of every cache entry's name: raise it when tokens or `words.plain` change.
VERSION = 3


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
        return (self._by_form.T @ np.ones(len(self.starts) - 1, self._by_form.indptr.dtype)).astype(np.int64)

    @cached_property
    def is_word(self) -> np.ndarray:
        """For each form."""
        return self.keys.is_valid().to_numpy(zero_copy_only=False)

    @cached_property
    def lengths(self) -> np.ndarray:
        """The words on each page."""
        return self.page_sums(self.is_word.astype(np.int32))

    def page_sums(self, by_form: np.ndarray) -> np.ndarray:
        return self._by_form @ by_form

    def bags(self, columns: np.ndarray, width: int) -> csr_array:
        """Counts of pages by columns, given each form's column, or -1 to leave the form out."""
        counts = self._by_form @ grouping(columns, width)
        counts.sort_indices()
        return counts

    @cached_property
    def _by_form(self) -> csr_array:
        shape = len(self.starts) - 1, len(self.forms)
        return csr_array((np.ones_like(self.ids), self.ids, self.bounds), shape=shape)

    @property
    def bounds(self) -> np.ndarray:
        """`starts` in the type of `ids` if they fit, or SciPy would widen those."""
        return self.starts.astype(np.int32) if len(self.ids) < 2**31 else self.starts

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

    def before(self, positions: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        """Whether the token before each position is on the same page, and is one of the chosen forms."""
        return chosen[self.ids[positions - 1]] & ~self.opens[positions]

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
    path = cache / _entry(shard)
    if not path.exists():
        tokens = tokenise(shard.texts())
        forms = np.frombuffer("\n".join(tokens.spellings).encode(), np.uint8)
        with replacing(path) as draft:
            np.savez(draft, forms=forms, ids=tokens.ids, spaced=tokens.spaced, starts=tokens.starts)
        return tokens
    with np.load(path) as saved:
        distinct = pa.array(
            saved["forms"].tobytes().decode().split("\n") if len(saved["ids"]) else [], pa.string()
        )
        return Tokens(distinct, saved["ids"], saved["spaced"], saved["starts"])


def token_cache(shards: list[Shard], runner: Runner) -> Path:
    """The folder to hand to `shard_tokens`, with the entries of these shards marked as in use."""
    for shard in shards:
        runner.cached("tokens", _entry(shard))
    return runner.cache / "tokens"


def _entry(shard: Shard) -> str:
    return f"{shard.digest}-{VERSION}.npz"


def annotate(shards: list[Shard], runner: Runner) -> Tokens:
    """The tokens of the whole corpus. Forms are sorted, so their numbers do not depend on the sharding."""
    parts = list(
        runner.map("Splitting into words", partial(shard_tokens, token_cache(shards, runner)), shards)
    )
    merged = pa.concat_arrays([part.forms for part in parts]).dictionary_encode()
    order = pc.sort_indices(merged.dictionary).to_numpy()
    renumbered = np.argsort(order).astype(np.int32)[merged.indices.to_numpy()]
    tables = np.split(renumbered, np.cumsum([len(part.forms) for part in parts])[:-1])
    lengths = np.concatenate([[0], *(np.diff(part.starts) for part in parts)])
    return Tokens(
        merged.dictionary.take(order),
        np.concatenate([table[part.ids] for table, part in zip(tables, parts, strict=True)]),
        np.concatenate([part.spaced for part in parts]),
        np.cumsum(lengths),
    )
