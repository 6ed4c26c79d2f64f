"""Which lemmas each form belongs to, by the dictionary and by the corpus's own forms.

Search and models both count by this. A lemma is known by its modern key, with a capital if it is a German
noun, or a name beside an ordinary word: Turkey, turkey.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property

from rapidfuzz.distance import Prefix

from topoi import dictionary
from topoi_pipeline.vocabularies.forms import Forms
from topoi_pipeline.vocabularies.rivals import RIVALS
from topoi_pipeline.vocabularies.usage import SLIP, Usage

# A name mostly stands alone: "with Turkey", but "the Navy".
_ALONE = 0.6
# With fewer capitals than this, a corpus's letter case tells nothing.
_CASED = 0.01
_OPENING_NAME = 10
_LEARNT_ENDINGS = 30
_COMMON = 200


class Lemmas:
    def __init__(self, forms: Forms) -> None:
        self._usage = usage = Usage(forms)
        # How each lemma is written, by its key.
        self.shown: dict[str, str] = {}
        self._cased = usage.capital.total() > _CASED * usage.lower.total()
        self._readings: dict[str, tuple[list[str], list[str]]] = {}
        self._last_part = cache(self._word)
        self.twofold = self._twofold()

    def of(self, word: str, *, telling: bool) -> list[str]:
        """The likeliest first. Where its letter case tells nothing, a word is what it mostly is."""
        usage = self._usage
        small, capital = self.readings(lower := word.lower())
        if small is capital:
            return small
        # German nouns seldom open a sentence, while names often do.
        mostly = usage.inside[lower] * (1 if usage.german else _OPENING_NAME) >= usage.lower[lower]
        is_capital = word[0].isupper() if telling else mostly
        return capital if is_capital else small

    def own(self, word: str, lemmas: list[str]) -> str | None:
        """The lemma that a form is itself: meeting is a form of meet, and the lemma of meetings."""
        key = self._usage.modern(word).capitalize() if lemmas[0][:1].isupper() else self._usage.modern(word)
        return key if (shown := self.shown.get(key)) is not None and ("ß" in word) == ("ß" in shown) else None

    def readings(self, lower: str) -> tuple[list[str], list[str]]:
        """The lemmas of a word in small letters, and with a capital inside a sentence."""
        if known := self._readings.get(lower):
            return known
        usage = self._usage
        both = (usage.german or usage.capital[lower]) and self._word(lower.capitalize())
        small, capital = self._word(lower), both or []
        if not (small or capital):
            is_capital = usage.capital.get(lower, 0) > usage.lower.get(lower, 0)
            small = capital = self._guess(lower.capitalize() if is_capital else lower)
        elif not self._cased:
            small = capital = capital + small
        elif not small and usage.german and self._is_written_small(lower):
            small = self._guess(lower)
        elif not (small and capital):
            small = capital = small or capital
        elif not usage.german and capital[0] not in self._names:
            capital = small
        elif self._is_adjective(lower, small[0], capital[0]):
            capital = capital + small
        elif usage.inside[lower] > SLIP * max(usage.lower[lower], 1):
            small = capital
        keys = self._keys(small)
        self._readings[lower] = known = keys, keys if capital is small else self._keys(capital)
        return known

    def _keys(self, lemmas: list[str]) -> list[str]:
        return [self._key(lemmas[0])] if len(lemmas) == 1 else [*dict.fromkeys(map(self._key, lemmas))]

    def _is_written_small(self, lower: str) -> bool:
        """Far more often than this corpus does that to a noun: grad, for gerade, is no Grad."""
        small, inside = self._usage.lower[lower], self._usage.inside[lower]
        return small > max(2, (small + inside) * max(SLIP * self._small_nouns, 1 / SLIP))

    @cached_property
    def _small_nouns(self) -> float:
        """The share of common nouns without their capital, by a slip or in the manner of the Grimms."""
        usage = self._usage
        nouns = [lower for lower, _ in usage.inside.most_common(_COMMON) if not usage.entry(lower)]
        small = sum(usage.lower[noun] for noun in nouns)
        return small / (1 + small + sum(usage.inside[noun] for noun in nouns))

    def _is_adjective(self, lower: str, small: str, noun: str) -> bool:
        """Mostly before a noun, and no verb: das Deutsche Reich. One Reiches Ruhm does not show that."""
        least = 0 if noun.lower().startswith(small + "e") else 2
        return self._usage.attributive[lower] > max(self._usage.inside[lower] / 2, least) and small[-1] != "n"

    def _twofold(self) -> set[str]:
        """The keys that stand for different words in different letter cases, or with ß and ss."""
        firsts: dict[str, list[str]] = {}
        found = set()
        for counts, side in ((self._usage.lower, 0), (self._usage.inside, 1)):
            for lower in counts:
                own = self.readings(lower)[side]
                if firsts.setdefault(key := lower.casefold(), own)[0] != own[0] and "-" not in key:
                    found.add(key)
        return found

    def _key(self, lemma: str) -> str:
        usage = self._usage
        proper = lemma[0].isupper() and (usage.german or lemma in self._names)
        key = usage.modern(lemma).capitalize() if proper else usage.modern(lemma)
        shown = self.shown.setdefault(key, lemma)
        # The dictionary has both shew and show. A ß may make another word, which `own` tells by this one.
        if (
            lemma != shown
            and ("ß" in lemma) == ("ß" in shown)
            and usage.written(lemma) > usage.written(shown)
        ):
            self.shown[key] = lemma
        return key

    @cached_property
    def _names(self) -> set[str]:
        usage = self._usage
        return {
            lower.capitalize()
            for lower, alone in usage.alone.items()
            if alone >= _ALONE * usage.inside[lower]
            and usage.entry(lower)
            and usage.is_lemma(lower.capitalize())
        }

    def _word(self, word: str) -> list[str]:
        """The dictionary's lemma, and those that its one answer hides. Empty if it lacks the word."""
        if not (lemma := self._usage.entry(word)):
            return []
        rivals = RIVALS.get(self._usage.language)
        return (rivals and rivals(self._usage, word, lemma)) or [lemma]

    def _guess(self, word: str) -> list[str]:
        """For a word that the dictionary lacks: an inflection of another of the corpus's words, or itself."""
        usage = self._usage
        if len(word) > 60 or word[-1].isdigit():
            return [word]
        for base in self._bases(word):
            if base != word and (count := usage.count(base)) and count * SLIP > usage.count(word):
                small, capital = self.readings(base.lower()) if len(base) < len(word) else ([], [])
                lemmas = capital if base[0].isupper() else small
                return [self.shown[lemmas[0]] if lemmas else base]
        return [word]

    def _bases(self, word: str) -> Iterator[str]:
        usage = self._usage
        capital = word[0].isupper()
        if usage.german and capital:
            # A compound inflects as its last part does: Schutzzölle.
            for cut in range(3, len(word) - 3):
                last = word[cut:].capitalize()
                if last in usage.dictionary and (lemmas := self._last_part(last)):
                    if lemmas[0] == last and len(last) > 4:
                        return
                    yield word[:cut] + lemmas[0].lower()
                    break
        endings = dictionary.endings(usage.language, capital=capital) or self._learnt_endings
        # Short words with a capital are mostly names; of a known word, only old forms are missing.
        yield from [
            base
            for base, ending in dictionary.bases(word, endings)
            if ending in ("s", "ens")
            or not capital
            or len(word) >= 9
            or (ending in ("e", "es") and usage.entry(base))
        ]

    @cached_property
    def _learnt_endings(self) -> dictionary.Endings:
        """In other languages: the usual ways in which the corpus's known words differ from their lemmas."""
        counts: Counter[tuple[str, str]] = Counter()
        for word in self._usage.lower:
            if lemma := self._usage.entry(word):
                shared = Prefix.similarity(word, lemma)
                counts[word[shared:], lemma[shared:]] += 3 <= shared < len(word)
        return tuple(pair for pair, count in counts.most_common(_LEARNT_ENDINGS) if count >= 5)
