"""Which lemmas approve and which disapprove, by the project's sentiment lexicon or else the language's."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from topoi import words
from topoi.project import Project
from topoi.settings import Settings
from topoi_pipeline.vocabularies.forms import Forms
from topoi_pipeline.vocabularies.lexicon import DEFAULT_NAMES, default_entries, mostly_names
from topoi_pipeline.vocabularies.word_lists import ListedWord, read_word_list

# Lexicons list these for a sense that they seldom have.
_NEUTRAL = {
    "en": "alone like no please pretty want well yes",
    "de": "achten allein anders genug gross hoch link mögen natürlich Nichts offen preussisch recht Tat "
    "osteuropäisch wirklich ziehen",
}


@dataclass(frozen=True)
class Lexicon:
    name: str
    entries: list[ListedWord]


def own_lexicon(project: Project, settings: Settings) -> Lexicon | None:
    """That of the first model whose word lists have both approving and disapproving words."""
    for model in settings.models.values():
        paths: list[Path] = [project.path(path) for path in model.lexicon or ()]
        if all(path.is_file() for path in paths):
            entries = [entry for path in paths for entry in read_word_list(path, "lexicon")]
            if {-1, 1} <= {entry.tone for entry in entries}:
                return Lexicon(", ".join(path.name for path in paths), entries)
    return None


def default_lexicon(forms: Forms) -> Lexicon:
    """Empty for a language that has none."""
    if forms.language not in DEFAULT_NAMES:
        return Lexicon("", [])
    neutral = _NEUTRAL[forms.language].split()
    return Lexicon(
        DEFAULT_NAMES[forms.language], [e for e in default_entries(forms) if e.text not in neutral]
    )


def tones(forms: Forms, rows: np.ndarray, table: pa.Table, keys: list[str], lexicon: Lexicon) -> np.ndarray:
    """1, -1 or 0 for each lemma: what the lexicon says of it, or else of most of its occurrences.

    `table` has the bundle's forms, `rows` the one of each of `forms`, and `keys` the lemmas.
    """
    german, listed = forms.language == "de", Counter[str]()
    for entry in lexicon.entries:
        if len(own := words.keys(entry.text)) == 1:
            modern = forms.listed(own[0])
            noun = entry.text[0].isupper() if entry.noun is None else entry.noun
            listed[modern.capitalize() if german and noun else modern] += entry.tone
            # A list in small letters may mean the noun.
            if german and entry.noun is None and not noun and not forms.lemma(own[0]):
                listed[modern.capitalize()] += entry.tone
    lemma, counts = table["lemma"].to_numpy(), table["count"].to_numpy()
    of_form = np.sign(
        [
            listed[keys[each]] or listed[modern.capitalize() if keys[each][:1].isupper() else modern]
            for each, modern in zip(lemma.tolist(), table["modern"].to_pylist(), strict=True)
        ]
    )
    if not german:
        of_form[rows[mostly_names(forms) & (rows >= 0)]] = 0
    balance = np.bincount(lemma, of_form * counts, len(keys))
    return (np.sign(balance) * (2 * np.abs(balance) > np.bincount(lemma, counts, len(keys)))).astype(np.int8)
