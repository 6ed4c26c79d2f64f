"""How a corpus uses each word, by its spelling in small letters, and what the dictionary says of it."""

from collections import Counter

import numpy as np
import pyarrow as pa

from topoi import dictionary, words
from topoi_pipeline.annotate import keys
from topoi_pipeline.vocabularies.forms import Forms

# A reading this many times rarer than its rival is a slip, of the printer or of the dictionary.
SLIP = 20
_DETERMINERS = "the a an this that these those each every any no my his her its our their your said"
_DATIVES = "dem im am vom zum beim einem diesem jedem seinem meinem ihrem welchem"


class Usage:
    def __init__(self, forms: Forms) -> None:
        self.language, self.german = forms.language, forms.language == "de"
        self.dictionary, self._listed = forms.dictionary, forms.listed
        lowered = pa.array(list(map(str.lower, forms.spellings)), pa.string()).dictionary_encode()
        self._lowered, self._lowers = (
            lowered.indices.to_numpy(),
            np.array(lowered.dictionary.to_pylist(), object),
        )
        titled = forms.capital & ~forms.matching(r"^\P{Ll}+$")
        self.lower = self._tally(forms.counts * (forms.is_word & ~forms.capital))
        self.capital = self._tally(forms.counts * forms.capital)
        joined = keys.hyphenated(forms.tokens)[1]
        for run, count in zip(
            joined.dictionary.to_pylist(), np.bincount(joined.indices).tolist(), strict=True
        ):
            (self.capital if run[0].isupper() else self.lower)[run.lower()] += count
        # With a capital: inside a sentence, there without an article, in the dative, and before another.
        self.inside = self._tally(forms.count(titled, forms.tokens.telling, -1))
        small_word = (forms.lower | forms.matching("^,$")) & ~forms.spelt_as(_DETERMINERS.split())
        self.alone = self._tally(forms.count(titled & (not self.german), small_word, -1))
        self.dative = self._tally(forms.count(titled & self.german, forms.spelt_as(_DATIVES.split()), -1))
        self.attributive = self._tally(forms.count(titled & self.german, titled, 1))
        self._present: tuple[dict[str, int], dict[str, int]] = {}, {}
        for capital, counts in ((False, self.lower), (self.german, self.capital)):
            present = self._present[capital]
            for modern, count in zip(
                map(forms.listed, map(str.casefold, counts)), counts.values(), strict=True
            ):
                present[modern] = present.get(modern, 0) + count

    def _tally(self, by_form: np.ndarray) -> Counter[str]:
        """In the order of the forms."""
        seen = self._lowered[by_form > 0]
        sums = np.bincount(seen, by_form[by_form > 0])[seen].astype(np.int64)
        return Counter(dict(zip(self._lowers[seen].tolist(), sums.tolist(), strict=True)))

    def written(self, word: str) -> int:
        """How often it is spelt just so, in any letter case."""
        return self.lower.get(lower := word.lower(), 0) + self.capital.get(lower, 0)

    def modern(self, word: str) -> str:
        return self._listed(word.casefold())

    def count(self, word: str) -> int:
        """In any spelling; in German, only in this letter case."""
        return self._present[self.german and word[0].isupper()].get(self._listed(word.casefold()), 0)

    def entry(self, word: str) -> str | None:
        """The dictionary's one answer, if that has the word's letter case."""
        lemma = dictionary.look_up(self.dictionary, word, self._listed(word.casefold()))
        if not lemma or lemma[0].isupper() != word[0].isupper():
            return None
        return lemma if lemma.isalpha() or words.WORD.fullmatch(lemma.replace("-", "")) else None

    def is_lemma(self, word: str) -> bool:
        return self.modern(self.entry(word) or "") == self.modern(word)
