"""Lemmas that the dictionary's one answer hides. Each rule gives a form's lemmas, or none to leave it be."""

import re
from collections.abc import Callable

from topoi import dictionary
from topoi_pipeline.vocabularies.usage import SLIP, Usage

# Nouns with two nominatives, which the dictionary takes for two words.
_TWO_NOMINATIVES = re.compile("(Friede|Glaube|Funke|Same|Haufe|Schade|Gedanke|Wille|Name|Buchstabe)n")
_DOUBTFUL, _GENITIVES = (("e", ""), ("n", ""), ("en", "")), (("s", ""), ("ens", ""))
# Forms that the dictionary knows only as words of their own, though they are mostly these.
_PAST = {"left": "leave", "felt": "feel", "rose": "rise", "bore": "bear", "fell": "fall", "lay": "lie"}


def _german(usage: Usage, word: str, lemma: str) -> list[str]:
    if not word[0].isupper():
        return []
    if shorter := _TWO_NOMINATIVES.fullmatch(lemma):
        return [shorter[1]]
    # The genitive of a real lemma is never in doubt: Eisens.
    doubtful = _DOUBTFUL + _GENITIVES * (lemma == word or not usage.is_lemma(lemma))
    bases = dictionary.bases(word, doubtful)
    rivals = [(base, ending) for base, ending in bases if usage.count(base) and usage.is_lemma(base)]
    base, ending = max(rivals, key=lambda rival: usage.count(rival[0]), default=(lemma, ""))
    if usage.modern(base) == usage.modern(lemma):
        return []
    if usage.modern(lemma) == usage.modern(word):
        return [base] * _is_inflected(usage, word, base, ending)
    # Reiche is given as Reicher, which the corpus hardly has.
    own = usage.count(lemma) * usage.is_lemma(lemma)
    return [] if own >= usage.count(base) else [base] + [lemma] * (own * SLIP > usage.count(base))


def _is_inflected(usage: Usage, word: str, base: str, ending: str) -> bool:
    """Zum Zwecke, Chinas and mit Blicken are given as a feminine noun, a name and a verb."""
    lower, count = word.lower(), usage.count(word)
    if usage.entry(word + "s") == word and usage.count(word + "s") * SLIP > count:
        return False
    if ending == "e":
        return usage.dative[lower] >= 0.15 * max(usage.inside[lower], 3)
    if ending in ("s", "ens"):
        return ending == "s" and base[-1] in "aoy"
    # Eisen is no plural of Eis, which has no verb and little of Eise; nor is Kosten one of the rare Kost.
    has_kin = usage.lower[lower] > 0 or usage.count(word[:-1]) > count / 2
    return has_kin and usage.count(base) > count / 4 and usage.is_lemma(lower)


def _english(usage: Usage, word: str, lemma: str) -> list[str]:
    if word in _PAST:
        return [_PAST[word], lemma]
    if word.endswith("ed") and lemma == word[:-1] and not usage.count(lemma):
        # Deposited is given as deposite.
        return [word[:-2]] * (usage.count(word[:-2]) > 0 and usage.entry(word[:-2] + "ing") == word[:-2])
    if not word.islower() or not re.search("[^siu]s$", word):
        return []

    def is_used(lemma: str) -> bool:
        return usage.count(lemma) * SLIP > usage.count(word)

    for noun in (word[:-3] + "f", word[:-3] + "fe") if word.endswith("ves") else ():
        if len(noun) > 3 and is_used(noun) and usage.is_lemma(noun):
            return [noun] + [lemma] * (is_used(lemma) and lemma != word)
    base = word[:-1]
    is_word = len(base) > 2 and usage.count(base) and any(map(usage.is_lemma, (base, base.capitalize())))
    if lemma not in (word, base) or not is_word:
        return []
    # Sales are a sale's, but goods and news are no forms of an adjective.
    compared = base == "good" or usage.entry(base + "est") == base
    return [word] if compared and (lemma == word or not usage.count(base + "ed")) else [base]


RIVALS: dict[str, Callable[[Usage, str, str], list[str]]] = {"de": _german, "en": _english}
