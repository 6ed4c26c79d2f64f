"""How a corpus uses each word, by its spelling in small letters, and what the dictionary says of it."""

from collections import Counter

import numpy as np

from topoi import dictionary, words
from topoi_pipeline.annotate import keys
from topoi_pipeline.vocabularies.forms import Forms

# A reading this many times rarer than its rival is a slip, of the printer or of the dictionary.
SLIP = 20
_DETERMINERS = "the a an this that these those each every any no my his her its our their your said"
_DATIVES = "dem im am vom zum beim einem diesem jedem seinem meinem ihrem welchem"


class Usage:
    def __init__(self, forms: Forms) -> None:
        self._forms, self.language, self.german = forms, forms.language, forms.language == "de"
        titled = forms.capital & ~forms.matching(r"^\P{Ll}+$")
        self.lower = self._tally(forms.counts * (forms.is_word & ~forms.capital))
        self.capital = self._tally(forms.counts * forms.capital)
        joined = keys.hyphenated(forms.tokens)[1]
        for run, count in zip(
            joined.dictionary.to_pylist(), np.bincount(joined.indices).tolist(), strict=True
        ):
            (self.capital if run[0].isupper() else self.lower)[run.lower()] += count
        # With a capital: inside a sentence, there without an article, in the dative, and before another.
        self.inside = self._tally(forms.count(titled, keys.telling(forms.tokens), -1))
        small_word = (forms.lower | forms.matching("^,$")) & ~forms.spelt_as(_DETERMINERS.split())
        self.alone = self._tally(forms.count(titled & (not self.german), small_word, -1))
        self.dative = self._tally(forms.count(titled & self.german, forms.spelt_as(_DATIVES.split()), -1))
        self.attributive = self._tally(forms.count(titled & self.german, titled, 1))
        self._present = Counter[str](), Counter[str]()
        for capital, counts in ((False, self.lower), (self.german, self.capital)):
            for word, count in counts.items():
                self._present[capital][self.modern(word)] += count

    def _tally(self, by_form: np.ndarray) -> Counter[str]:
        counts: Counter[str] = Counter()
        for form, count in zip(np.flatnonzero(by_form).tolist(), by_form[by_form > 0].tolist(), strict=True):
            counts[self._forms.spellings[form].lower()] += count
        return counts

    def written(self, word: str) -> int:
        """How often it is spelt just so, in any letter case."""
        return self.lower[word.lower()] + self.capital[word.lower()]

    def modern(self, word: str) -> str:
        return self._forms.listed(word.casefold())

    def count(self, word: str) -> int:
        """In any spelling; in German, only in this letter case."""
        return self._present[self.german and word[0].isupper()][self.modern(word)]

    def is_listed(self, word: str) -> bool:
        return word in self._forms.dictionary

    def entry(self, word: str) -> str | None:
        """The dictionary's one answer, if that has the word's letter case."""
        lemma = dictionary.look_up(self._forms.dictionary, word, self.modern(word))
        is_word = lemma and (lemma.isalpha() or words.WORD.fullmatch(lemma.replace("-", "")))
        return lemma if lemma and is_word and lemma[0].isupper() == word[0].isupper() else None

    def is_lemma(self, word: str) -> bool:
        return self.modern(self.entry(word) or "") == self.modern(word)
