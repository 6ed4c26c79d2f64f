"""Score each page by the share of its words that look rightly read.

A word counts in full if the dictionary has it, in its own or in modern spelling. Names, compounds and the
habits of a printer are in no dictionary, so other words count in part: if the language has all their runs of
letters, or if they recur in the corpus without being a misreading of a more frequent word.
"""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topoi import dictionary, words
from topoi_pipeline.annotate.tokens import Tokens, code_points

# Digits between letters, or a capital within a word other than a name like McKinley.
_MISSHAPEN = r"\pL\pN+\pL|(?:^\p{Ll}?|\p{Ll}{2})\p{Ll}\p{Lu}"
_RUN = 4
# Short debris is pronounceable by chance; from this length on, a word hardly is.
_CONVINCING_LENGTH = 10
_RECURRING_TRUST = 0.8
# A word is suspect if one other letter makes it this many times as frequent.
_RIVAL_FACTOR = 3
# A corpus can be its own dictionary with this many words that occur this often.
_OWN_WORDS, _OWN_COUNT = 5_000, 5
_TABLE_BITS = 24
# More would say nothing, and would change on every page whenever the corpus grows.
_DIGITS = 3


def ocr_quality(tokens: Tokens, language: str) -> np.ndarray:
    """From 0 to 1 for each page; NaN for a page without words. Numbers are no words here."""
    is_word = _mask(pc.match_substring_regex(tokens.keys, r"\pL").fill_null(False))
    distinct = tokens.keys.filter(is_word).dictionary_encode()
    keys, key = distinct.dictionary, distinct.indices.to_numpy()
    counts = np.bincount(key, tokens.counts[is_word])
    lexicon = _lexicon(keys, counts, language) if len(keys) else None
    trust = np.zeros(len(tokens.forms), np.float32)
    trust[is_word] = 1 if lexicon is None else _trust(keys, counts, lexicon, language)[key]
    trust[_mask(pc.match_substring_regex(tokens.forms, _MISSHAPEN))] = 0
    right, total = tokens.page_sums(trust), tokens.page_sums(is_word.astype(np.int32))
    share = np.divide(right, total, out=np.full(len(right), np.nan), where=total > 0)
    return share.round(_DIGITS).astype(np.float32)


@cache
def real_words(language: str) -> pa.Array:
    """The keys of the dictionary's words."""
    listed = dictionary.entries(language)["word"].combine_chunks()
    plain = _mask(pc.string_is_ascii(listed))
    others = map(words.key, listed.filter(~plain).to_pylist())
    return pa.concat_arrays([pc.ascii_lower(listed.filter(plain)), pa.array(others, pa.string())])


def _mask(flags: pa.Array) -> np.ndarray:
    return flags.to_numpy(zero_copy_only=False)


def _lexicon(keys: pa.Array, counts: np.ndarray, language: str) -> pa.Array | None:
    """The language's dictionary; failing that, the words that recur in the corpus, if they are enough."""
    if len(known := real_words(language)):
        return known
    recurs = counts >= _OWN_COUNT
    if recurs.sum() < _OWN_WORDS or counts[recurs].sum() < counts.sum() / 2:
        return None
    # The commonest words are short, and rival each other.
    is_common = counts >= counts.sum() / _OWN_WORDS
    return keys.filter(recurs & (is_common | ~_has_rival(keys, counts)))


def _trust(keys: pa.Array, counts: np.ndarray, lexicon: pa.Array, language: str) -> np.ndarray:
    """How far each key counts as a real word."""
    trust = np.where(_has_rival(keys, counts), 0, _RECURRING_TRUST * (1 - 1 / counts))
    known = _mask(pc.is_in(keys, lexicon))
    trust[known] = 1
    strange = keys.filter(~known)
    respelt = [words.modern(key, language) for key in strange.to_pylist()]
    is_old = _mask(pc.is_in(pa.array(respelt, pa.string()), lexicon))
    length = np.minimum(pc.utf8_length(strange).to_numpy() / _CONVINCING_LENGTH, 1)
    trust[~known] = np.max([trust[~known], is_old, _is_pronounceable(strange, lexicon) * length], axis=0)
    return trust


def _is_pronounceable(keys: pa.Array, lexicon: pa.Array) -> np.ndarray:
    """Whether the lexicon has every run of letters of each key, its beginning and end included."""
    gap = " " * (_RUN - 1)

    def runs(letters: np.ndarray) -> np.ndarray:
        hashes = np.zeros(len(letters) - len(gap), np.uint32)
        for shift in range(_RUN):
            hashes += letters[shift : shift + len(hashes)]
            hashes *= np.uint32(0x9E3779B1)
        return hashes >> (32 - _TABLE_BITS)

    seen = np.zeros(1 << _TABLE_BITS, bool)
    seen[runs(code_points(lexicon, gap))] = True
    lengths = pc.utf8_length(keys).to_numpy() + len(gap)
    return np.logical_and.reduceat(seen[runs(code_points(keys, gap))], np.cumsum(lengths) - lengths)


def _has_rival(keys: pa.Array, counts: np.ndarray) -> np.ndarray:
    """Whether a recurring key is one letter from a far more frequent one, as "uud" is from "und"."""
    has_rival = np.zeros(len(keys), bool)
    # Initials and the letters of formulae would all rival each other.
    recurs = (counts > 1) & (pc.utf8_length(keys).to_numpy() > 1)
    if not recurs.any():
        return has_rival
    rows = np.flatnonzero(recurs)[np.argsort(-counts[recurs], kind="stable")]
    keys, counts = keys.take(rows), counts[rows]
    lengths = pc.utf8_length(keys).to_numpy()
    starts, owner = np.cumsum(lengths) - lengths, np.repeat(np.arange(len(keys)), lengths)
    # A key's hash is a sum over its places. Less one letter, it is the same for keys that differ only there.
    places = np.random.default_rng(0).integers(2**62, size=lengths.max())[
        np.arange(len(owner)) - starts[owner]
    ]
    terms = places * (code_points(keys).astype(np.int64) + 1)
    pattern, bits = np.add.reduceat(terms, starts)[owner] - terms + places, len(keys).bit_length()
    # With its key in the low bits, so that the commonest key of each pattern comes first.
    pattern, owner = np.divmod(np.sort(pattern >> bits << bits | owner), 1 << bits)
    firsts = np.flatnonzero(np.diff(pattern, prepend=~pattern[:1]))
    highest = np.repeat(counts[owner[firsts]], np.diff(firsts, append=len(owner)))
    has_rival[rows[owner[highest >= _RIVAL_FACTOR * counts[owner]]]] = True
    return has_rival
