"""Other words that are made from a word: national, Zollverein, Schutzzoll."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow.compute as pc
from rapidfuzz.distance import Prefix

from topoi import words
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.memory import remembered

MOST = 100
_SHORTEST_PART = 3
_PREFIXES = {
    "de": "un|ur|be|ge|er|ver|ent|zer|ab|an|zu|um|erz|anti",
    "en": "un|in|im|re|de|en|ex|co|non|dis|mis|anti|pro|pre|sub|inter|trans|multi",
}
_SUFFIXES = {
    "de": "er|ler|ner|in|ig|isch|lich|bar|los|haft|sam|ung|heit|keit|schaft|tum|chen|lein|ei|ismus|ist|en",
    "en": "al|i[sz]e?|ism|ist|ity|ic|er|or|ess|ish|ly|ful|less|ness|hood|ship|dom|ment|ation|able|ous|y",
}
_LINKS = ("", "s", "es", "n", "en", "e", "er")


@dataclass(frozen=True)
class Relative:
    word: str
    count: int


class LemmaList:
    """The lemmas' keys in small letters, a line each. The commonest come first, so a search ends early."""

    def __init__(self, build: Build) -> None:
        counts = build.vocabulary.lemma_counts
        self._lemmas = np.argsort(-counts, kind="stable")
        keys = pc.utf8_lower(build.bundle.lemmas["key"].take(self._lemmas))
        self._lines = "\n".join(keys.to_pylist()).encode()
        self._ends = (pc.binary_length(keys).to_numpy() + 1).cumsum().data

    def holding(self, letters: str) -> Iterator[tuple[int, str]]:
        sought, end = letters.encode(), 0
        while (found := self._lines.find(sought, end)) >= 0:
            line = bisect_right(self._ends, found)
            start, end = self._ends[line - 1] if line else 0, self._ends[line]
            yield int(self._lemmas[line]), self._lines[start : end - 1].decode()


@remembered()
def lemma_list(build: Build) -> LemmaList:
    return LemmaList(build)


@remembered(20_000)
def _is_part(build: Build, text: str) -> bool:
    return len(text) >= _SHORTEST_PART and build.vocabulary.has_lemma(text)


@remembered(256)
def relatives(build: Build, word: str) -> list[Relative]:
    """The commonest first. The same form in another letter case is among them."""
    vocabulary, language, keys = build.vocabulary, build.settings.language, build.bundle.lemmas["key"]
    entries = vocabulary.inflections(word, False)
    own, forms = vocabulary.rows_of(entry.key for entry in entries), {words.uncased(e.key) for e in entries}
    base = keys[vocabulary.likeliest[own[0]]].as_py().lower() if len(own) else ""
    typed = words.modern(word.casefold(), language)
    base = typed if vocabulary.has_lemma(typed) or not base else base
    stem = words.stem(base, language)
    shared = Prefix.similarity(base, stem)
    root = base[:shared] if shared > _SHORTEST_PART else base
    opens = re.compile(_PREFIXES.get(language, ".{2,5}") + "|").fullmatch
    closes = re.compile(f"(?:{_SUFFIXES.get(language, '..')}){{0,3}}").fullmatch
    counted, form_keys = set(own.tolist()), vocabulary.table["key"]

    def has_part(text: str, unlinked: Callable[[str, str], str]) -> bool:
        return any(_is_part(build, part) for part in {unlinked(text, link) for link in _LINKS})

    def is_made_from(key: str) -> bool:
        at = len(key) - len(base) if key.endswith(base) else key.find(base if base in key else root)
        head, tail = key[:at], key[at:].removeprefix(base if base in key else root)
        if (opens(head) or has_part(head, str.removesuffix)) and (
            closes(tail) or has_part(tail, str.removeprefix)
        ):
            return True
        return words.stem(key, language) == stem

    def is_new(lemma: int) -> bool:
        """It has a form that is not counted yet; the word is found within a hyphenated one anyway."""
        others = (
            form_keys[row].as_py() for row in vocabulary.lemma_rows(lemma).tolist() if row not in counted
        )
        return any("-" not in key or forms.isdisjoint(key.split("-")) for key in others)

    found: dict[str, int] = {}
    for lemma, key in islice(lemma_list(build).holding(root), 10 * MOST):
        if is_made_from(key) and is_new(lemma):
            found[vocabulary.lemma_word(lemma)] = int(vocabulary.lemma_counts[lemma])
            if len(found) == MOST:
                break
    return list(map(Relative, found, found.values()))
