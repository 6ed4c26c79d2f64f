"""German capitalises every noun: that finds nouns without a tagger, and hides names among them."""

import numpy as np

from pipeline.vocabularies.forms import Forms

# Stop words that are also nouns. The dictionary would add "das Ich" and "das Aber".
_NOUNS_AMONG_STOP_WORDS = """
    beispiel dank ende ernst gott gut jahr jahre jahren macht mann mensch menschen mittel morgen recht
    rechte rechten rechtes schluss sache tag tage tagen teil uhr weg wissen zeit würde
"""
_DETERMINERS = """
    der die das dem den des ein eine einem einen einer eines kein keine keinen dieser diese dieses diesem diesen
    sein seine seinem seinen seiner seines ihre ihrem ihren ihrer ihres jede jeder jedes jedem jeden
    im am vom zum zur beim ins
"""


def german_nouns(forms: Forms) -> np.ndarray:
    """Capitalised forms, less those that owe their capital to the start of a sentence or a line."""
    allowed = set(_NOUNS_AMONG_STOP_WORDS.split())
    stop = forms.where(forms.stop, lambda word: forms.modern(word) not in allowed)
    candidates = forms.capital & forms.wordlike & ~stop
    capital, lower = forms.as_capital, forms.as_lower
    clear = (capital > lower) & (capital >= 0.3 * forms.by_key(forms.counts))

    def is_noun(word: str) -> bool:
        return (forms.lemma(word.capitalize()) or "")[:1].isupper()

    noun = forms.where(candidates & ~clear, is_noun)
    # Without any evidence from the corpus, a word is a noun unless the dictionary has it in lower case.
    unseen = forms.where(candidates & ~clear & (lower == 0), lambda word: not forms.lemma(word.lower()))
    few = forms.by_key(forms.counts * forms.capital)
    meant = (capital >= 0.3 * few) | ((lower == 0) & (few < 5))
    return (candidates & clear) | (noun & meant) | (unseen & (few < 5))


def determined(forms: Forms, chosen: np.ndarray) -> np.ndarray:
    """How often each chosen form follows an article or the like, directly or after an adjective."""
    determiner = forms.spelt_as(_DETERMINERS.split())
    adjective = forms.lower & forms.matching(r"^.{3,}e[mnrs]?$") & ~forms.stop
    counts = np.zeros(len(chosen), np.int64)
    for at in forms.positions(chosen):
        kept = forms.beside(at, -1, determiner) | (
            forms.beside(at, -1, adjective) & forms.beside(at, -2, determiner)
        )
        counts += np.bincount(forms.tokens.ids[at[kept]], minlength=len(chosen))
    return counts
