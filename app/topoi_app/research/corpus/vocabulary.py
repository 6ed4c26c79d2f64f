"""Looking words up in the corpus's own vocabulary, which may have millions of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topoi import dictionary, words
from topoi.arrays import grouping, row_of
from topoi.bundle import Bundle
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.neighbours import Neighbours

_COMMON_WORDS = 30_000
# A word in small letters also stands for its twin with a capital, if that is this many times as frequent.
_CARELESS = 5
# The most forms that can stand for one word of a phrase, or count towards a score.
MAX_FORMS = 200


@dataclass(frozen=True)
class Entry:
    """A form. Its key is what the index has."""

    key: str
    spelling: str
    modern: str
    count: int
    pages: int


@dataclass(frozen=True)
class Term:
    """A word or a phrase: for each of its positions, the keys that may stand there."""

    text: str
    slots: tuple[tuple[str, ...], ...]
    # An estimate of how many pages have it, for its weight.
    pages: int

    @classmethod
    def of(cls, text: str, slots: list[list[Entry]]) -> "Term":
        pages = min(sum(entry.pages for entry in slot) for slot in slots)
        return cls(text, tuple(tuple(entry.key for entry in slot) for slot in slots), pages)


@dataclass(frozen=True)
class Near:
    """Terms that are at most so many words apart, in any order. Each side has its alternatives."""

    sides: tuple[tuple[Term, ...], ...]
    within: int


class Lookup:
    """The rows that hold a value. Sorted hashes take a tenth of a dictionary's memory."""

    def __init__(self, column: pa.Array | pa.ChunkedArray) -> None:
        hashes = np.fromiter(map(hash, column.to_numpy(zero_copy_only=False)), np.int64, len(column))
        self._rows = np.argsort(hashes).astype(np.int32)
        self._hashes = hashes[self._rows]

    def rows(self, value: object) -> np.ndarray:
        first, beyond = self._hashes.searchsorted([hash(value), hash(value) + 1])
        return np.sort(self._rows[first:beyond])


def _without_accents(keys: pa.Array) -> tuple[np.ndarray, pa.Array]:
    """The rows of the keys that have accents, and those keys without. An umlaut is a letter of its own."""
    rows = pc.indices_nonzero(pc.invert(pc.string_is_ascii(keys)))
    apart = pc.utf8_normalize(keys.take(rows), "NFD")
    bare = pc.replace_substring_regex(apart, "[\u0300-\u0307\u0309-\u036f]", "")
    changed = pc.not_equal(apart, bare)
    return rows.filter(changed).to_numpy(), pc.utf8_normalize(bare.filter(changed), "NFC")


class Vocabulary:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle, self.table, self.twofold = bundle, bundle.forms, bundle.twofold
        # Rows are taken from a batch several times faster than from a table.
        (self._listed,) = self.table.select(list(Entry.__annotations__)).combine_chunks().to_batches()
        self.language = bundle.settings.language
        self.counts = self.table["count"].to_numpy()
        # Each form's likeliest lemma, and for each lemma its occurrences and its pages in `page_lemmas`.
        self.likeliest = self.table["lemma"].to_numpy()
        self.family_sizes = np.bincount(self.likeliest)
        self.lemma_counts = bundle.lemma_forms @ self.counts
        self.lemma_pages = bundle.lemmas["pages"].to_numpy()
        self._stems = bundle.lemmas["stem"].to_numpy()
        self._by_stem = grouping(self._stems, self._stems.max(initial=0) + 1).T.tocsr()
        # The lemmas that can be related words, and each lemma's number among them.
        self.relatable = np.flatnonzero(self.lemma_pages)
        self.relatable_number = np.cumsum(self.lemma_pages > 0, dtype=np.int32) - 1
        self._by_key, self._by_modern = Lookup(self.table["key"]), Lookup(self.table["modern"])
        self._by_lemma = Lookup(bundle.lemmas["key"])
        keys = self.table["key"].combine_chunks()
        self._accented, bare = _without_accents(keys)
        self._by_bare = Lookup(bare)
        by_count = np.argsort(-self.counts, kind="stable")
        self._is_word = self.table["is_word"].to_numpy()
        # Rows that a misreading may stem from, and rows that may be one.
        plain = pc.utf8_lower(pc.utf8_ltrim(keys, words.OPENING))
        self.common, self.non_words = (
            Neighbours(plain, by_count[:_COMMON_WORDS]),
            Neighbours(plain, np.flatnonzero(~self._is_word)),
        )

    def entries(self, rows: np.ndarray | list[int]) -> list[Entry]:
        """The commonest first."""
        return self._entries(self._commonest_first(np.unique(np.asarray(rows, np.int64))))

    def _commonest_first(self, rows: np.ndarray) -> np.ndarray:
        return rows[np.argsort(-self.counts[rows], kind="stable")]

    def _entries(self, rows: np.ndarray) -> list[Entry]:
        return list(map(Entry, *(column.to_pylist() for column in self._listed.take(rows).columns)))

    def rows_of(self, keys: Iterable[str]) -> np.ndarray:
        return np.array([row for key in keys for row in self._by_key.rows(key)], int)

    def lemma_rows(self, lemma: int) -> np.ndarray:
        return row_of(self._bundle.lemma_forms, lemma)[0]

    def kin(self, lemmas: np.ndarray) -> np.ndarray:
        """The other lemmas with one of their stems. Some are made from them, and some only look so."""
        found = [row_of(self._by_stem, stem)[0] for stem in self._stems[lemmas].tolist()]
        return np.setdiff1d(np.concatenate([lemmas, *found]), lemmas)

    def has_lemma(self, modern: str) -> bool:
        return any(
            self.lemma_counts[self._by_lemma.rows(name)].any() for name in (modern, modern.capitalize())
        )

    def lemma_word(self, lemma: int) -> str:
        return self._bundle.lemmas["word"][lemma].as_py()

    @remembered(256)
    def spellings(self, word: str) -> list[Entry]:
        """The forms that differ from a plain word only in spelling or letter case."""
        return self.entries([row for modern in self._moderns(word) for row in self._by_modern.rows(modern)])

    @remembered(4096)
    def inflections(self, word: str, either_case: bool = False) -> list[Entry]:
        """The forms of the lemma that a plain word stands for."""
        lemmas = [each for modern in self._moderns(word) for each in self._meant(word, modern, either_case)]
        rows = [row for lemma in lemmas for row in self.lemma_rows(lemma)]
        return self.entries(rows if lemmas else self._unlisted(word, either_case))

    def _moderns(self, word: str) -> set[str]:
        """Typed without accents, a key also stands for the words that have them, unless it is one itself."""
        key = word.casefold()
        accented = (
            [] if self._is_word[self._by_key.rows(key)].any() else self._accented[self._by_bare.rows(key)]
        )
        return {words.modern(key, self.language), *(self.table["modern"][row].as_py() for row in accented)}

    def _meant(self, word: str, modern: str, either_case: bool) -> list[int]:
        small, capital = (self._lemma(word, modern, name) for name in (modern, modern.capitalize()))
        if small is None or capital is None or either_case or word.isupper():
            return list({each for each in (small, capital) if each is not None})
        if word[0].isupper():
            return [capital]
        # People type in small letters what they mean with a capital.
        return (
            [small, capital] if self.lemma_counts[small] * _CARELESS < self.lemma_counts[capital] else [small]
        )

    def _lemma(self, word: str, modern: str, name: str) -> int | None:
        """Of the letter case of `name`: the lemma of that name, or else the likeliest one of such a form."""
        rows = self._commonest_first(self._by_modern.rows(modern)).tolist()
        spelt = [row for row in rows if self.table["spelling"][row].as_py().lower() == word.lower()]
        keys = self._bundle.lemmas["key"]
        rows = [
            row
            for row in spelt or rows
            if keys[self.likeliest[row]].as_py()[:1].isupper() == name[:1].isupper()
        ]
        for lemma in self._by_lemma.rows(name).tolist():
            if not rows or np.isin(rows, self.lemma_rows(lemma)).any():
                return lemma
        return int(self.likeliest[rows[0]]) if rows else None

    def _unlisted(self, word: str, either_case: bool) -> list[int]:
        """For a word that is neither a form nor a lemma here: what it is shown for, or what inflects it."""
        key, rows = word.casefold(), []
        for bags in (model.bags for model in self._bundle.models.values() if key in model.bags.forms):
            rows += self.rows_of(
                form for form, column in bags.forms.items() if column == bags.forms[key]
            ).tolist()
        known = dictionary.lemmas(self.language)
        modern = words.modern(key, self.language)
        found = (dictionary.look_up(known, each, modern) for each in (word, word.lower(), word.capitalize()))
        if lemmas := [lemma for lemma in found if lemma][: None if either_case else 1]:
            named = (
                self._meant(lemma, words.modern(lemma.casefold(), self.language), False) for lemma in lemmas
            )
            return rows + [row for own in named for each in own for row in self.lemma_rows(each)]
        endings = dictionary.endings(self.language, capital=word[0].isupper())
        inflected = self.rows_of(key + ending for ending, instead in endings if not instead)
        return rows + inflected[~self._is_word[inflected]].tolist()

    def nearest(self, word: str, most: int = 3) -> list[str]:
        """The commonest words that a slip in typing could have turned into this one."""
        key = words.key(word)
        for edits in (1, 2)[: 1 + (len(key) > 4)]:
            found = self.entries(list(self.common.of(key, edits) | self.non_words.of(key, edits)))
            if near := list({words.uncased(e.key): e.spelling for e in reversed(found)}.values())[::-1]:
                return [each for each in near if each.casefold() != key][:most]
        return []

    def families(self, lemmas: np.ndarray) -> list[tuple[Entry, ...]]:
        """The forms that are likeliest each lemma's, the commonest first."""
        rows = [self.lemma_rows(lemma) for lemma in lemmas.tolist()]
        rows = [
            self._commonest_first(own[self.likeliest[own] == n]) for n, own in zip(lemmas, rows, strict=True)
        ]
        entries = iter(self._entries(np.concatenate(rows)) if rows else ())
        return [tuple(islice(entries, len(own))) for own in rows]

    @remembered(256)
    def fitting(self, pattern: str) -> list[Entry]:
        """The commonest forms that fit a pattern."""
        return self._entries(self._commonest_first(self.matching(pattern))[:100])

    def matching(self, pattern: str) -> np.ndarray:
        """The rows whose old or new spelling fits a pattern with * and ?."""

        def fits(column: str, wanted: str) -> pa.ChunkedArray:
            return pc.match_like(
                self.table[column], wanted.replace("*", "%").replace("?", "_"), ignore_case=True
            )

        either = pc.or_(fits("spelling", pattern), fits("modern", words.modern(pattern, self.language)))
        # The parts of a hyphenated word are words too, and would count twice.
        return pc.indices_nonzero(pc.and_not(either, pc.match_substring(self.table["key"], "-"))).to_numpy()
