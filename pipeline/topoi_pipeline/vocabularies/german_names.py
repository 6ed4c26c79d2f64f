"""German names, which their capitals do not set apart from other nouns."""

import re
from functools import cache

import numpy as np

from topoi_pipeline.vocabularies.forms import Forms

_ARTICLES = "der die das dem den des im am vom zum zur beim ins"
# Even names that take an article, such as the Rhine, seldom take one of these.
_OTHER_DETERMINERS = r"^(?i:([kmds]?ein|ihr)(e[mnrs]?)?|(dies|jen|jed|solch|welch)e[mnrs]?)$"
_ADJECTIVE = r"^(?P<stem>.{3,})e[mnrs]?$"
_INFLECTED = re.compile(f"(?!{_OTHER_DETERMINERS}){_ADJECTIVE}")
REGION = re.compile(r"(?:nord|süd|ost|west|mittel|zentral|inner|ober|unter|nieder|vorder|hinter)+(.{4,})")
_NOUN_ENDING = re.compile(r"...(?:(?:ung|heit|keit|schaft|tion|tät)(?:en|s)?|ismus|nis(?:s|sen?)?|öh?l)$")
PLACE_ENDING = re.compile(
    r"...(?:burg|dorf|stadt|heim|kirchen|hausen|ingen|bruck|brück|furt|hafen|stein|berg|bach|[ie]z|ow|au|ien)$"
)
_NAME_ENDING = re.compile(
    r"(?:strasse|gasse|plaz|berg|burg|dorf|stadt|land|see|meer|bach|hof|feld|heim|tal|wald|kirchen"
    r"|mann|meier|maier|bauer|müller|stein|rich|hard|hart|bruck|brück)s?$"
)


def is_adjective(forms: Forms, word: str) -> bool:
    """Whether a word, in either letter case, is an inflected adjective or participle."""
    word = word.lower()
    if not (found := _INFLECTED.match(word)):
        return False
    stem = found["stem"]
    return (forms.lemma(stem + "em") or "").islower() or (
        len(stem) > 8 and stem.endswith(("ig", "isch", "lich"))
    )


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
    articles = (forms.spelt_as(some) for some in (["die"], ["das"], ["dem", "im"]))
    die, das, dem = (forms.count(nouns, some, -1) + forms.count(nouns, some, -2) for some in articles)
    endings = np.select([die > das + dem, 10 * das > dem, dem > 0], ["e", "es", "er"], "")
    ending = {forms.spellings[form]: str(endings[form]) for form in np.flatnonzero(nouns).tolist()}
    return {
        group: f"{stem}{ending[noun]} {noun}" for group, (stem, noun) in pairs.items() if ending.get(noun)
    }


def votes_needed(forms: Forms, candidates: np.ndarray, common: np.ndarray, vouched: np.ndarray) -> np.ndarray:
    """The share of its windows that must call a form a name; above 1 if it need not be tagged at all.

    The tagger takes many nouns for names, most of all substances, so the words before a form are asked first.
    `vouched` are the forms that often stand where only a name can.
    """
    other = forms.matching(_OTHER_DETERMINERS)
    indefinite = _shares_after(forms, candidates, other)[1]
    direct, determined = _shares_after(forms, candidates, other | forms.spelt_as(_ARTICLES.split()))
    bare = (direct < 0.08) & (determined < 0.3)
    like_the_rhine = (indefinite < 0.012) & (determined > 0.5)
    name_ending = forms.where(candidates & ~common, lambda word: _NAME_ENDING.search(forms.modern(word)))
    inflected = forms.where(
        candidates & forms.matching("e[sm]$"), lambda word: forms.lemma(word) not in (word, None)
    )
    rules = (
        (common & inflected & ~bare, 2),
        (common & bare & (forms.counts >= 3), 0.7),
        (vouched & ~bare & (indefinite < 0.05), 0.7),
        (common & like_the_rhine & (forms.counts >= 10), 0.85),
        (common | ((indefinite >= 0.05) & ~bare), 2),
        (name_ending | bare, 0.5),
        (like_the_rhine & (forms.counts >= 20), 0.7),
        (forms.counts >= 3, 0.85),
    )
    return np.select([applies for applies, _ in rules], [share for _, share in rules], 2)


def _shares_after(forms: Forms, chosen: np.ndarray, determiner: np.ndarray) -> np.ndarray:
    """How often each chosen form has a determiner: directly before it, and also before an adjective."""
    adjective = forms.lower & forms.matching(_ADJECTIVE) & ~forms.stop
    comma, joint = forms.matching("^,$"), forms.matching("^[-'’]$")
    counts = np.zeros((2, len(chosen)), np.int64)
    for at in forms.positions(chosen):
        # In "die Watt'sche Maschine" the article is not Watt's; after a comma it may be a pronoun.
        at = at[~forms.beside(at, 1, joint)]
        direct = forms.beside(at, -1, determiner) & ~forms.beside(at, -2, comma)
        further = forms.beside(at, -1, adjective) & forms.beside(at, -2, determiner)
        counts += [
            np.bincount(forms.tokens.ids[at[kept]], minlength=len(chosen))
            for kept in (direct, direct | further)
        ]
    return counts / np.maximum(forms.counts, 1)


def common_nouns(forms: Forms, among: np.ndarray) -> np.ndarray:
    """Words that the dictionary inflects beyond a genitive, and compounds that end in a common noun."""

    @cache
    def inflects(lemma: str) -> bool:
        umlaut = re.sub("[aou](?=u?[^aeiou]*$)", lambda vowel: "äöü"["aou".index(vowel[0])], lemma)
        plurals = (umlaut + "e", *(lemma + ending for ending in ("e", "n", "en", "er", "es", "nen")))
        return lemma[0].islower() or any(forms.dictionary.get(plural) == lemma for plural in plurals)

    def is_common(word: str) -> bool:
        lemma = forms.lemma(word) or forms.lemma(word.lower())
        return bool(lemma and (inflects(lemma) or word not in (lemma, lemma + "s")))

    def is_compound(word: str) -> bool:
        modern = forms.modern(word)
        # In a short word, a short ending is chance: Newton, Lancaster.
        tails = (modern[start:] for start in range(3, len(modern) - (3 if len(modern) < 9 else 2)))
        if _NAME_ENDING.search(modern):
            return False
        return bool(_NOUN_ENDING.search(modern)) or any(tail in heads for tail in tails)

    common = forms.where(among, is_common)
    articled = forms.count(among, forms.spelt_as(_ARTICLES.split()), -1) >= np.maximum(3, 0.15 * forms.counts)
    heads = {
        forms.modern(forms.spellings[form])
        for form in np.flatnonzero((common & (forms.counts > 1)) | articled).tolist()
    }
    return common | forms.where(among & ~common, is_compound)


def compounds(forms: Forms, among: np.ndarray) -> np.ndarray:
    """Words that are two of the dictionary's, joined by the language or by a lost space: Warenoder."""

    def is_word(part: str) -> bool:
        return part in forms.dictionary or part.swapcase()[0] + part[1:] in forms.dictionary

    def is_compound(word: str) -> bool:
        if _NAME_ENDING.search(modern := forms.modern(word)) or PLACE_ENDING.search(modern):
            return False
        cuts = range(4, len(word) - (1 if len(word) > 8 else 2))
        return any(is_word(word[cut:]) and is_word(word[:cut]) for cut in cuts)

    return forms.where(among, is_compound)


def of_towns(forms: Forms, places: np.ndarray) -> np.ndarray:
    """The adjectives of places: Berliner, Münchner."""
    keys = {forms.modern(forms.spellings[form]) for form in np.flatnonzero(places).tolist()}
    stems = keys | {re.sub("en?$", ending, key) for key in keys for ending in ("", "n")}
    return forms.where(
        forms.capital & forms.matching("...er$"), lambda word: forms.modern(word)[:-2] in stems
    )
