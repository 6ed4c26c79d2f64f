"""Words that OCR misread: unknown ones that look like a far more frequent word."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance.Levenshtein import distance

# Letters that OCR confuses in Fraktur and roman type, and one to stand for each set.
_LOOK_ALIKE = (
    ("rn", "m"),
    ("ii|[ünv]", "u"),
    ("[l1íìt]", "i"),
    ("[céè]", "e"),
    ("[ö0]", "o"),
    ("[äáà]", "a"),
    ("ß", "ss"),
    ("f", "s"),
    ("b", "h"),
    ("[ÄU]", "A"),
    ("Ö", "O"),
    ("V", "B"),
    ("J", "I"),
)
_TIMES_RARER = 10
# Clean text has rare words that resemble frequent ones too. Only noisy text has many misread stop words.
_NOISY_SHARE = 0.001


def misreadings(
    forms: pa.Array, counts: np.ndarray, is_stop: np.ndarray, is_known: Callable[[str], bool]
) -> np.ndarray:
    """For each form, the form that it stands for: itself, always so in a clean corpus."""
    shapes = forms
    for pattern, letter in _LOOK_ALIKE:
        shapes = pc.replace_substring_regex(shapes, pattern, letter)
    shape = shapes.dictionary_encode().indices.to_numpy()
    by_count = np.argsort(-counts, kind="stable")
    usual = by_count[np.unique(shape[by_count], return_index=True)[1]][shape]
    rare = np.flatnonzero((counts * _TIMES_RARER <= counts[usual]) & (pc.utf8_length(forms).to_numpy() > 1))
    pairs = zip(rare.tolist(), forms.take(rare).to_pylist(), forms.take(usual[rare]).to_pylist(), strict=True)
    found = [
        form
        for form, wrong, right in pairs
        if right.isalpha() and distance(wrong, right) <= 1 + len(right) // 4 and not is_known(wrong)
    ]
    meant = np.arange(len(counts))
    if counts[found][is_stop[usual[found]]].sum() > _NOISY_SHARE * counts.sum():
        meant[found] = usual[found]
    return meant
