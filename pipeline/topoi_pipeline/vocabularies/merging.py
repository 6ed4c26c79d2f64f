"""Merging spellings and inflections into words, and counting them."""

from collections import Counter
from collections.abc import Mapping
from itertools import filterfalse

import numpy as np

from topoi import words
from topoi_pipeline.vocabularies.forms import Forms
from topoi_pipeline.vocabularies.lemmas import Lemmas


def merge(
    forms: Forms, lemmas: Lemmas, chosen: np.ndarray, how: str, given: Mapping[str, str]
) -> tuple[np.ndarray, list[str], dict[str, int]]:
    """Each form's column or -1, each column's word as shown, and each key's column.

    `given` has the lemmas of some modern keys, and overrules the dictionary.
    """
    usual, counts = _usual_spellings(forms, chosen)
    groups = {key: forms.modern(key) for key in usual}
    shown: dict[str, str] = {}
    if how == "stem":
        groups = {key: words.stem(modern, forms.language) for key, modern in groups.items()}
    elif how == "lemma":
        groups, shown = _by_lemma(forms, lemmas, usual, groups, given)
    for key, _ in counts.most_common():
        shown.setdefault(groups[key], usual[key])
    ordered = sorted(set(groups.values()), key=shown.__getitem__)
    column_of = {group: column for column, group in enumerate(ordered)}
    by_key = {key: column_of[group] for key, group in groups.items()}
    columns = np.full(len(chosen), -1, np.int32)
    columns[chosen] = [by_key[spelling.casefold()] for spelling in forms.spelt(chosen)]
    return columns, [shown[group] for group in ordered], by_key


def _usual_spellings(forms: Forms, chosen: np.ndarray) -> tuple[dict[str, str], Counter[str]]:
    """For each key its spelling inside sentences, and its count."""
    among = np.flatnonzero(chosen)
    evidence = np.where(forms.lower, forms.counts, forms.inside)[among]
    usual: dict[str, str] = {}
    counts: Counter[str] = Counter()
    ranked = among[np.lexsort((-forms.counts[among], -evidence))]
    columns = (
        forms.tokens.forms.take(ranked).to_pylist(),
        forms.inside[ranked].tolist(),
        forms.counts[ranked].tolist(),
    )
    for spelling, inside, count in zip(*columns, strict=True):
        key = spelling.casefold()
        if key not in usual:
            if spelling.isupper() and len(spelling) > 4:
                spelling = spelling.capitalize()
            # A capital seen only where sentences start.
            if not inside and not forms.lemma(spelling) and forms.lemma(spelling.lower()):
                spelling = spelling.lower()
            usual[key] = spelling
        counts[key] = counts.get(key, 0) + count
    return usual, counts


def _by_lemma(
    forms: Forms, lemmas: Lemmas, usual: dict[str, str], moderns: dict[str, str], given: Mapping[str, str]
) -> tuple[dict[str, str], dict[str, str]]:
    """Each key's lemma, as search knows it, and how the lemmas are shown."""
    chosen = set(moderns.values())
    # A meeting is no form of meet in a vocabulary that leaves meet out.
    refused = (
        set(forms.tokens.keys.filter(forms.lower & (forms.counts > 1)).to_pylist()) - chosen - usual.keys()
    )
    groups, shown = dict[str, str](), dict[str, str]()
    for (key, spelling), modern in zip(usual.items(), moderns.values(), strict=True):
        word = forms.corrected(spelling)
        found = lemmas.of(word, telling=True)
        found = [*found, lemmas.own(word, found) or found[0]]
        lemma = next(filterfalse(refused.__contains__, found), None)
        written = given.get(modern) or (lemmas.shown[lemma] if lemma else word)
        groups[key] = group = forms.listed(written.casefold())
        # A lemma that the corpus has is shown as the corpus writes it, but German in today's spelling.
        if forms.language == "de" or written.casefold() not in usual:
            shown.setdefault(group, written)
    for spelling, modern, group in zip(usual.values(), moderns.values(), groups.values(), strict=True):
        if modern == group:
            shown.setdefault(group, spelling)
    return groups, shown
