"""The words of a list: the admin's, or else the language's sentiment lexicon. The model ignores polarity."""

from functools import cache
from xml.etree import ElementTree

import numpy as np

from topoi import words
from topoi.bags import Bags
from topoi.errors import TopoiError
from topoi.model_settings import VocabularySettings
from topoi.paths import package_file
from topoi_pipeline.vocabularies.counting import count
from topoi_pipeline.vocabularies.forms import Forms
from topoi_pipeline.vocabularies.material import Choice, Material
from topoi_pipeline.vocabularies.word_lists import ListedWord, tone_of


@cache
def _vader() -> list[ListedWord]:
    lines = package_file("vaderSentiment", "vader_lexicon.txt").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines)
    # Its raters scored from -4 to 4; near 0 are words such as "number" and "treasury".
    return [
        ListedWord(row[0], tone=tone_of(row[1]))
        for row in rows
        if row[0].isalpha() and abs(float(row[1])) >= 1
    ]


@cache
def _klenner() -> list[ListedWord]:
    listed = ElementTree.parse(package_file("textblob_de", "data", "de-sentiment.xml")).iter("word")
    polar = (word.attrib for word in listed if float(word.attrib["polarity"]))
    return [
        ListedWord(word["form"], noun=word["form"][0].isupper(), tone=tone_of(word["polarity"]))
        for word in polar
        if word["form"].isalpha()
    ]


_DEFAULTS = {"en": _vader, "de": _klenner}
DEFAULT_NAMES = {
    "en": "VADER (Hutto and Gilbert 2014)",
    "de": "German Polarity Lexicon (Klenner and others 2010)",
}


def has_default(language: str) -> bool:
    return language in _DEFAULTS


def lexicon(material: Material, settings: VocabularySettings) -> Bags:
    forms = material.forms
    if settings.lexicon:
        return count(
            material,
            _listed(material, material.word_lists(settings.lexicon, "lexicon"), forms.is_word),
            settings,
        )
    if not has_default(forms.language):
        raise TopoiError(
            f"There is no default lexicon for the language `{forms.language}`; "
            "name a word list in the model's setting `lexicon`, or remove the model."
        )
    name = mostly_names(forms) & ~material.german_nouns
    return count(material, _listed(material, default_entries(forms), material.content & ~name), settings)


def default_entries(forms: Forms) -> list[ListedWord]:
    """Less chat's abbreviations, which in old text are OCR's debris."""
    return [entry for entry in _DEFAULTS[forms.language]() if len(entry.text) > 4 or forms.lemma(entry.text)]


def mostly_names(forms: Forms) -> np.ndarray:
    """The United States are not united."""
    return forms.capital & (forms.inside > forms.as_lower)


def _listed(material: Material, entries: list[ListedWord], among: np.ndarray) -> Choice:
    forms = material.forms
    # The modern keys of other words and of nouns: `reich` is not `Reich` if the list tells them apart.
    listed: tuple[set[str], set[str]] = set(), set()
    lemmas: dict[str, str] = {}
    phrases: dict[str, str] = {}
    for entry in entries:
        keys = words.keys(entry.text)
        if len(keys) > 1:
            phrases.setdefault(" ".join(keys), entry.text)
            continue
        modern = forms.listed(keys[0])
        for noun in (False, True):
            if entry.noun in (noun, None) or forms.language != "de":
                listed[noun].add(modern)
        if entry.lemma and not forms.lemma(keys[0]) and not forms.lemma(keys[0].capitalize()):
            lemmas.setdefault(modern, entry.lemma.capitalize() if entry.noun else entry.lemma.lower())

    def is_listed(word: str, noun: bool) -> bool:
        if forms.modern(word) in listed[noun]:
            return True
        lemma = forms.lemma(word.capitalize() if noun else word.lower()) or forms.lemma(word)
        return lemma is not None and forms.modern(lemma) in listed[noun]

    nouns = forms.where(among & material.german_nouns, lambda word: is_listed(word, True))
    others = forms.where(among & ~material.german_nouns, lambda word: is_listed(word, False))
    return Choice(nouns | others, lemmas, sorted(phrases.values()))
