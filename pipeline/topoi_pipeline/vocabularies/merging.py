"""Merging spellings and inflections into words, and counting them."""

from collections.abc import Mapping
from itertools import filterfalse

import numpy as np
import pyarrow as pa

from topoi import words
from topoi_pipeline.vocabularies.forms import Forms
from topoi_pipeline.vocabularies.lemmas import Lemmas


def merge(
    forms: Forms, lemmas: Lemmas, chosen: np.ndarray, how: str, given: Mapping[str, str], least: int
) -> tuple[np.ndarray, list[str], dict[str, int]]:
    """Each form's column or -1, each column's word as shown, and each key's column.

    `given` has the lemmas of some modern keys, and overrules the dictionary. A word that occurs less often
    than `least`, as most do, gets no column.
    """
    among, key_of, usual = _usual_spellings(forms, chosen)
    keys, spellings = list(usual), list(usual.values())
    groups, shown = list(map(forms.modern, keys)), dict[str, str]()
    if how == "stem":
        groups = [words.stem(modern, forms.language) for modern in groups]
    elif how == "lemma":
        groups, shown = _by_lemma(forms, lemmas, usual, groups, given)
    counts, group = np.bincount(key_of, forms.counts[among]), _numbered(pa.array(groups, pa.string()))
    kept = np.flatnonzero(np.bincount(group, counts)[group] >= least)
    for key in kept[np.argsort(-counts[kept], kind="stable")].tolist():
        shown.setdefault(groups[key], spellings[key])
    ordered = sorted({groups[key] for key in kept.tolist()}, key=shown.__getitem__)
    column_of = {group: column for column, group in enumerate(ordered)}
    by_key = {keys[key]: column_of[groups[key]] for key in kept.tolist()}
    of_key, columns = np.full(len(keys), -1), np.full(len(chosen), -1, np.int32)
    of_key[kept] = list(by_key.values())
    columns[among] = of_key[key_of]
    return columns, [shown[group] for group in ordered], by_key


def _numbered(texts: pa.Array) -> np.ndarray:
    """In the order in which they first occur."""
    return texts.dictionary_encode().indices.to_numpy()


def _usual_spellings(forms: Forms, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray, dict[str, str]]:
    """The chosen forms; the number of each one's key; and the keys, with their spelling inside sentences."""
    among = np.flatnonzero(chosen)
    evidence = np.where(forms.lower, forms.counts, forms.inside)[among]
    among = among[np.lexsort((-forms.counts[among], -evidence))]
    key_of = _numbered(forms.tokens.keys.take(among))
    firsts = among[np.unique(key_of, return_index=True)[1]]
    usual = {}
    for spelling, inside in zip(
        forms.tokens.forms.take(firsts).to_pylist(), forms.inside[firsts].tolist(), strict=True
    ):
        key = spelling.casefold()
        if spelling.isupper() and len(spelling) > 4:
            spelling = spelling.capitalize()
        # A capital seen only where sentences start.
        if not inside and not forms.lemma(spelling) and forms.lemma(spelling.lower()):
            spelling = spelling.lower()
        usual[key] = spelling
    return among, key_of, usual


def _by_lemma(
    forms: Forms, lemmas: Lemmas, usual: dict[str, str], moderns: list[str], given: Mapping[str, str]
) -> tuple[list[str], dict[str, str]]:
    """Each key's lemma, as search knows it, and how the lemmas are shown."""
    chosen = set(moderns)
    # A meeting is no form of meet in a vocabulary that leaves meet out.
    refused = (
        set(forms.tokens.keys.filter(forms.lower & (forms.counts > 1)).to_pylist()) - chosen - usual.keys()
    )
    groups, shown = list[str](), dict[str, str]()
    for spelling, modern in zip(usual.values(), moderns, strict=True):
        word = forms.corrected(spelling)
        found = lemmas.of(word, telling=True)
        found = [*found, lemmas.own(word, found) or found[0]]
        lemma = next(filterfalse(refused.__contains__, found), None)
        written = given.get(modern) or (lemmas.shown[lemma] if lemma else word)
        groups.append(group := forms.listed(written.casefold()))
        # A lemma that the corpus has is shown as the corpus writes it, but German in today's spelling.
        if forms.language == "de" or written.casefold() not in usual:
            shown.setdefault(group, written)
    for spelling, modern, group in zip(usual.values(), moderns, groups, strict=True):
        if modern == group:
            shown.setdefault(group, spelling)
    return groups, shown
