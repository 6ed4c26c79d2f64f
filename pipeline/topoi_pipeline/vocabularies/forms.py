"""What the corpus and the dictionary say about each distinct form."""

from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from hashlib import blake2b
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topoi import dictionary, words
from topoi.arrays import covered
from topoi_pipeline.annotate import passes
from topoi_pipeline.annotate.tokens import Tokens
from topoi_pipeline.vocabularies.misreadings import misreadings
from topoi_pipeline.vocabularies.stop_words import default_stop_words

# Tokens looked at in one go, which bounds the memory that a pass over the corpus takes.
_BLOCK = 4_000_000
# So many stay in the processor's cache from one test to the next.
_CACHED_BLOCK = 200_000
_ROMAN_NUMBER = r"^(?i:m{0,2}(cm|cd|d?c{0,4})(xc|xl|l?x{0,4})(ix|iv|v?i{0,4}))$"


class _Listed(dict[str, str]):
    """What `Forms.modern` gives for the words that match an entry of a list. Lists are not misread."""

    def __init__(self, language: str) -> None:
        self._language = language

    def __missing__(self, key: str) -> str:
        self[key] = modern = words.modern(key, self._language)
        return modern


class Forms:
    """Every array here has one entry for each of `tokens.forms`."""

    def __init__(self, tokens: Tokens, language: str, known: Collection[str] = ()) -> None:
        """`known` are keys that are no misreadings, though the dictionary may lack them."""
        self.tokens = tokens
        self.matching, self.page_of = tokens.matching, tokens.page_of
        self.language = language
        self.dictionary = dictionary.lemmas(language)
        self.listed = _Listed(language).__getitem__
        self._known = {self.listed(key) for key in known}
        self.spellings, self.counts = tokens.spellings, tokens.counts
        self.is_word = tokens.is_word
        self.capital = self.matching(r"^\p{Lu}")
        self.lower = self.matching(r"^\p{Ll}")

    def where(self, among: np.ndarray, test: Callable[[str], object]) -> np.ndarray:
        """Those of `among` whose spelling passes a test."""
        result = among.copy()
        result[among] = np.fromiter(map(bool, map(test, self.spelt(among))), bool)
        return result

    def spelt(self, among: np.ndarray) -> list[str]:
        return list(compress(self.spellings, among.tobytes()))

    @cached_property
    def moderns(self) -> pa.Array:
        """`modern` of each form."""
        return pa.array(list(map(self.modern, self.spellings)), pa.string())

    def modern_in(self, keys: Collection[str]) -> np.ndarray:
        """The forms that have one of these modern keys."""
        return pc.is_in(self.moderns, pa.array(list(keys), pa.string())).to_numpy(zero_copy_only=False)

    def modern(self, word: str) -> str:
        """The key of a plain word in today's spelling, and read aright if OCR misread it."""
        key = word.casefold()
        return self.listed(self._corrections.get(key, key))

    def corrected(self, word: str) -> str:
        """A plain word as it was printed, in its own letter case."""
        right = self._corrections.get(word.casefold())
        return word if not right else right.capitalize() if word[0].isupper() else right

    @cached_property
    def meant(self) -> np.ndarray:
        """The form that OCR misread as this one, or else this one."""

        def is_known(word: str) -> bool:
            modern = self.listed(word.casefold())
            spellings = word.lower(), word.capitalize(), modern, modern.capitalize()
            return (
                not self.dictionary or modern in self._known or any(s in self.dictionary for s in spellings)
            )

        stop = self.spelt_as(default_stop_words(self.language))
        return misreadings(self.tokens.forms, self.counts, stop, is_known)

    @cached_property
    def misread(self) -> np.ndarray:
        return self.meant != np.arange(len(self.meant))

    @cached_property
    def _corrections(self) -> dict[str, str]:
        keys, correct = self.tokens.keys, self.counts * ~self.misread
        # A key that is also printed as it should be, in another letter case, keeps its meaning.
        wrong = np.flatnonzero(self.misread & (self.by_key(correct) < self.counts))
        return dict(zip(keys.take(wrong).to_pylist(), keys.take(self.meant[wrong]).to_pylist(), strict=True))

    def spelt_as(self, keys: Collection[str]) -> np.ndarray:
        """The forms that have one of these keys."""
        listed = pa.array(list(keys), pa.string())
        return pc.is_in(self.tokens.keys, listed).to_numpy(zero_copy_only=False)

    @cached_property
    def wordlike(self) -> np.ndarray:
        """Not a number, a formula, a single letter, an abbreviation or the debris of OCR."""
        letters = self.matching(r"^[\p{L}\p{M}]+$")
        debris = self.matching(r"^[\p{Latin}\p{Greek}\p{Cyrillic}]$|^.{61}|\p{Ll}\p{Lu}.*\p{Ll}\p{Lu}")
        no_vowel = self.matching(r"^[B-DF-HJ-NP-TV-XZ]?[b-df-hj-np-tv-xzß]+$")
        debris |= self.where(no_vowel, lambda word: len(word) < 4 or not self.lemma(word))
        debris |= self.matching(_ROMAN_NUMBER) & ~self.matching(r"^(\p{Lu}\p{Ll}|mix$)")
        frequent = letters & (self.counts >= np.where(self.matching(r"^.{1,5}$"), 5, 25))
        dotted = frequent & (self.count(frequent, self.matching(r"^\.$"), 1) >= 0.85 * self.counts)
        abbreviation = dotted & ~self.where(dotted & (self.counts < 25), self.lemma)
        return letters & ~debris & ~self._elided(frequent) & ~abbreviation & ~self.misread

    def _elided(self, among: np.ndarray) -> np.ndarray:
        """The halves of words such as Pudd'nhead and couldn't."""
        apostrophe, suffix = self.matching("^['’]$"), self.lower & ~self.matching("^(s|s?che[mnrs]?)$")
        counts = np.zeros(len(among), np.int64)
        for at in self.positions(apostrophe):
            at = at[self.beside(at, -1, self.is_word) & self.beside(at, 1, self.lower)]
            at = at[~self.tokens.spaced[at] & ~self.tokens.spaced[at + 1]]
            first, second = self.tokens.ids[at - 1], self.tokens.ids[at + 1]
            # After the French l' comes a whole word.
            halves = [first[suffix[second]], *([second] if self.language in ("de", "en") else [])]
            counts += np.bincount(np.concatenate(halves), minlength=len(among))
        return among & (counts >= 0.9 * self.counts)

    @cached_property
    def stop(self) -> np.ndarray:
        """The language's stop words, in old spellings too."""
        listed = {self.listed(word) for word in default_stop_words(self.language)}
        short = self.is_word & self.matching(r"^.{1,14}$")
        return short & self.modern_in(listed)

    def lemma(self, word: str) -> str | None:
        """The dictionary's lemma for a word in this letter case, in its own or its modern spelling."""
        return self.dictionary.get(word) or dictionary.look_up(self.dictionary, word, self.modern(word))

    @cached_property
    def inside(self) -> np.ndarray:
        """How often a capitalised form stands inside a sentence, where its capital means something."""
        # The words of an English heading are all capitalised, so there a capital before is no evidence.
        before = (
            self.matching(r"\p{Ll}$")
            if self.language == "de"
            else self.lower | (self.stop & self.matching(r"\p{Ll}$"))
        )
        return self.count(self.capital, before | self.matching(r"^[,&]$"), -1)

    @cached_property
    def as_capital(self) -> np.ndarray:
        """`inside`, summed over the forms of a key."""
        return self.by_key(self.inside)

    @cached_property
    def as_lower(self) -> np.ndarray:
        """How often the form's key is written in lower case."""
        return self.by_key(self.counts * self.lower)

    def by_key(self, values: np.ndarray) -> np.ndarray:
        """For each form, the sum over all forms with its key."""
        return np.bincount(self._key_ids, values)[self._key_ids]

    @cached_property
    def _key_ids(self) -> np.ndarray:
        return self.tokens.keys.dictionary_encode(null_encoding="encode").indices.to_numpy()

    @cached_property
    def hashes(self) -> np.ndarray:
        digests = (blake2b(form.encode(), digest_size=8).digest() for form in self.spellings)
        return np.frombuffer(b"".join(digests), "<u8")

    def positions(self, chosen: np.ndarray, block: int = _BLOCK) -> Iterator[np.ndarray]:
        """Where the chosen forms occur, block by block; at least one block."""
        ids = self.tokens.ids
        for start in range(0, len(ids) or 1, block):
            yield passes.positions(ids, chosen, start, min(start + block, len(ids)))

    def count(self, chosen: np.ndarray, neighbour: np.ndarray, step: int) -> np.ndarray:
        """How often each chosen form stands `step` places from one of those neighbours."""
        return self.tally(chosen, lambda at: self.beside(at, step, neighbour))[0]

    def tally(self, chosen: np.ndarray, *tests: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """How often each chosen form passes each test of positions."""
        counts = np.zeros((len(tests), len(chosen)), np.int64)
        for at in self.positions(chosen, _CACHED_BLOCK):
            for test, own in zip(tests, counts, strict=True):
                passes.tally(self.tokens.ids, at, test(at), own)
        return counts

    def beside(self, positions: np.ndarray, step: int, chosen: np.ndarray) -> np.ndarray:
        """Whether the token `step` places further is on the same page and is one of the chosen forms."""
        return passes.beside(self.tokens.ids, self.tokens.opens, positions, step, chosen)

    def texts(self, starts: np.ndarray, ends: np.ndarray) -> list[str]:
        """The plain text of spans of tokens."""
        return self.text_array(starts, ends).to_pylist()

    def text_array(self, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
        at, offsets = covered(starts, ends - starts), np.append(0, np.cumsum(ends - starts)).astype(np.int32)
        gaps = pa.array(["", " "]).take(self.tokens.spaced[at].astype(np.int8))
        pieces = pc.binary_join_element_wise(gaps, self.tokens.forms.take(self.tokens.ids[at]), "")
        return pc.utf8_ltrim(pc.binary_join(pa.ListArray.from_arrays(offsets, pieces), ""), " ")
