"""German capitalises every noun: that finds nouns without a tagger, and hides names among them."""

import re
from functools import cache

import numpy as np

from pipeline.vocabularies.forms import Forms

# Stop words that are also nouns. The dictionary would add "das Ich" and "das Aber".
_NOUNS_AMONG_STOP_WORDS = """
    beispiel dank ende ernst gott gut jahr jahre jahren macht mann mensch menschen mittel morgen recht
    rechte rechten rechtes schluss sache tag tage tagen teil uhr weg wissen zeit würde
"""
_ARTICLES = "der die das dem den des im am vom zum zur beim ins"
# Even names that take an article, such as the Rhine, seldom take one of these.
_OTHER_DETERMINERS = r"^(?i:([kms]?ein|ihr|unser)(e[mnrs]?)?|(dies|jen|jed|solch|welch)e[mnrs]?)$"
_ADJECTIVE = r"^.{3,}e[mnrs]?$"
_NOUN_ENDING = re.compile(r"...(?:(?:ung|heit|keit|schaft|tion|tät)(?:en|s)?|ismus|nis(?:s|sen?)?)$")
_NAME_ENDING = re.compile(
    r"(?:strasse|gasse|plaz|berg|burg|dorf|stadt|land|see|meer|bach|hof|feld|heim|tal|wald|kirchen"
    r"|mann|meier|maier|bauer|müller|stein|rich|hard|hart|bruck|brück)s?$"
)


def german_nouns(forms: Forms) -> np.ndarray:
    """Capitalised forms, less those that owe their capital to the start of a sentence or a line."""
    allowed = set(_NOUNS_AMONG_STOP_WORDS.split())
    stop = forms.where(forms.stop, lambda word: forms.modern(word) not in allowed)
    candidates = forms.capital & forms.wordlike & ~stop
    inside, lower = forms.as_capital, forms.as_lower
    capitalised = forms.by_key(forms.counts * forms.capital)
    often_inside = inside >= 0.3 * capitalised
    no_evidence = (lower == 0) & (capitalised < 5)
    clear = candidates & often_inside & (inside > lower)
    doubtful = candidates & ~clear & (often_inside | no_evidence)
    known = forms.where(doubtful, lambda word: (forms.lemma(word.capitalize()) or "")[:1].isupper())
    return clear | known | forms.where(doubtful & (lower == 0), lambda word: not forms.lemma(word.lower()))


def is_adjective(forms: Forms, word: str) -> bool:
    """Whether a word, in either letter case, is an inflected adjective or participle."""
    word = word.lower()
    lemma = forms.lemma(word) if re.match(_ADJECTIVE, word) else None
    return bool(lemma and lemma.islower() and forms.lemma(re.sub("e[mnrs]?$", "em", word)))


def capitalised_adjectives(forms: Forms) -> np.ndarray:
    shaped = forms.capital & forms.matching(_ADJECTIVE) & ~forms.stop
    return forms.where(shaped, lambda word: is_adjective(forms, word))


def in_nominative(forms: Forms, names: dict[str, str]) -> dict[str, str]:
    """Schwarzes Meer for Schwarzen Meeres, for those names that are an adjective and a noun."""
    pairs = {}
    for group, name in names.items():
        adjective, _, noun = name.partition(" ")
        lemma = forms.lemma(noun) if noun.isalpha() and is_adjective(forms, adjective) else None
        if lemma and lemma[0].isupper():
            singular = noun.removeprefix(lemma) in ("s", "es", "e", "ns")
            pairs[group] = re.sub("e[mnrs]?$", "", adjective).capitalize(), lemma if singular else noun
    # The articles that a noun takes show its gender.
    nouns = forms.capital & forms.spelt_as({noun.casefold() for _, noun in pairs.values()})
    die, das, dem = (
        forms.count(nouns, forms.spelt_as(after), -1) for after in (["die"], ["das"], ["dem", "im"])
    )
    endings = np.select([die > das + dem, 10 * das > dem, dem > 0], ["e", "es", "er"], "")
    ending = {forms.spellings[form]: str(endings[form]) for form in np.flatnonzero(nouns).tolist()}
    return {
        group: f"{stem}{ending[noun]} {noun}" for group, (stem, noun) in pairs.items() if ending.get(noun)
    }


def votes_needed(forms: Forms, candidates: np.ndarray) -> np.ndarray:
    """The share of its windows that must call a form a name; above 1 for a common noun.

    The tagger takes many nouns for names, so the dictionary and the words before a form are asked first.
    """
    other = forms.matching(_OTHER_DETERMINERS)
    indefinite = _share_after(forms, candidates, other)
    determined = _share_after(forms, candidates, other | forms.spelt_as(_ARTICLES.split()))
    bare = (determined < 0.2) & (forms.counts >= 3)
    like_the_rhine = (indefinite < 0.03) & (forms.counts >= 10)
    name_ending = forms.where(candidates, lambda word: _NAME_ENDING.search(forms.modern(word)))
    common = _common_nouns(forms, candidates, name_ending)
    rules = (
        (common & bare, 0.6),
        (common & like_the_rhine, 0.85),
        (common | ((indefinite >= 0.05) & ~bare), 2),
        (name_ending | (determined < 0.5), 0.5),
        (forms.counts >= 3, 0.7),
    )
    return np.select(*zip(*rules, strict=True), default=2)


def _share_after(forms: Forms, chosen: np.ndarray, determiner: np.ndarray) -> np.ndarray:
    """How often each chosen form follows a determiner, directly or after an adjective."""
    adjective = forms.lower & forms.matching(_ADJECTIVE) & ~forms.stop
    counts = np.zeros(len(chosen), np.int64)
    for at in forms.positions(chosen):
        further = forms.beside(at, -1, adjective) & forms.beside(at, -2, determiner)
        kept = at[forms.beside(at, -1, determiner) | further]
        counts += np.bincount(forms.tokens.ids[kept], minlength=len(chosen))
    return counts / np.maximum(forms.counts, 1)


def _common_nouns(forms: Forms, among: np.ndarray, name_ending: np.ndarray) -> np.ndarray:
    """Nouns that the dictionary inflects beyond a genitive, and compounds that end in one."""

    @cache
    def inflects(lemma: str) -> bool:
        plurals = (lemma + ending for ending in ("e", "n", "en", "er", "es", "nen"))
        return lemma[0].islower() or any(forms.dictionary.get(plural) == lemma for plural in plurals)

    def is_common(word: str) -> bool:
        lemma = forms.lemma(word) or forms.lemma(word.lower())
        return bool(lemma and (inflects(lemma) or word not in (lemma, lemma + "s")))

    def is_compound(word: str) -> bool:
        if forms.lemma(word):
            return False
        modern = forms.modern(word)
        tails = (modern[start:] for start in range(3, len(modern) - 3))
        return bool(_NOUN_ENDING.search(modern)) or any(tail in heads for tail in tails)

    common = forms.where(among, is_common)
    heads = {forms.modern(forms.spellings[form]) for form in np.flatnonzero(common).tolist()}
    return common | forms.where(among & ~common & ~name_ending, is_compound)
