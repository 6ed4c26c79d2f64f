"""Words that OCR misread: unknown ones that look like a far more frequent word."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance.Levenshtein import distance

from topoi import look_alikes

# How many times rarer a misreading is than what was printed.
_THAN_STOP_WORD, _THAN_LOOK_ALIKE, _THAN_WORD, _THAN_NAME = 8, 10, 25, 100
_LONGEST = 30
# Clean text has rare words that resemble frequent ones too. Only noisy text has many misread stop words.
_NOISY_SHARE = 0.001


def misreadings(
    forms: pa.Array, counts: np.ndarray, is_stop: np.ndarray, is_known: Callable[[str], bool]
) -> np.ndarray:
    """For each form, the form that it stands for: itself, always so in a clean corpus."""
    shape = _shapes(forms).dictionary_encode().indices.to_numpy()
    by_count = np.argsort(-counts, kind="stable")
    usual = by_count[np.unique(shape[by_count], return_index=True)[1]][shape]
    rare = np.flatnonzero(
        (counts * _THAN_LOOK_ALIKE <= counts[usual]) & (pc.utf8_length(forms).to_numpy() > 1)
    )
    pairs = zip(rare.tolist(), forms.take(rare).to_pylist(), forms.take(usual[rare]).to_pylist(), strict=True)
    found = [
        form
        for form, wrong, right in pairs
        if right.isalpha() and distance(wrong, right) <= 1 + len(right) // 4 and not is_known(wrong)
    ]
    meant = np.arange(len(counts))
    if counts[found][is_stop[usual[found]]].sum() > _NOISY_SHARE * counts.sum():
        near = _one_letter_off(forms.to_pylist(), counts, is_stop, is_known)
        meant[list(near)] = list(near.values())
        meant[found] = usual[found]
    # Each step leads to a more frequent form, so this ends.
    while (meant != meant[meant]).any():
        meant = meant[meant]
    return meant


def _shapes(forms: pa.Array) -> pa.Array:
    """Equal for forms that look alike. As one text, which is many times faster than form by form."""
    text = pc.binary_join(pa.ListArray.from_arrays([0, len(forms)], forms), "\n")[0].as_buffer().to_pybytes()
    for letter, others in look_alikes.USUAL.items():
        for other in others.split():
            text = text.replace(other.encode(), letter.encode())
    return pc.split_pattern(pa.array([text], pa.string()), "\n").flatten()[: len(forms)]


def _one_letter_off(
    forms: list[str], counts: np.ndarray, is_stop: np.ndarray, is_known: Callable[[str], bool]
) -> dict[int, int]:
    """Unknown words that differ from a very frequent word in any one letter."""

    def masked(word: str) -> list[str]:
        return [f"{word[:at]} {word[at + 1 :]}" for at in range(len(word))]

    frequent: dict[str, int] = {}
    by_count = np.argsort(counts, kind="stable")
    for form in by_count[counts[by_count] >= _THAN_STOP_WORD].tolist():
        word = forms[form]
        if word.isalpha() and (3 if is_stop[form] else 5) <= len(word) <= _LONGEST:
            frequent |= dict.fromkeys(masked(word), form)
    near = {}
    for form, word in enumerate(forms):
        options = [frequent[mask] for mask in masked(word[: _LONGEST + 1]) if mask in frequent]
        # A capital inside a sentence is more likely a name than a misread small letter.
        options = [other for other in options if forms[other][0].isupper() == word[0].isupper()]
        best = max(options, key=counts.__getitem__, default=form)
        # A name that comes again may well be meant: Austrasien is not Australien.
        recurring_name = word[0].isupper() and counts[form] > 2
        times = _THAN_STOP_WORD if is_stop[best] else _THAN_NAME if recurring_name else _THAN_WORD
        if counts[form] * times <= counts[best] and not is_known(word):
            near[form] = best
    return near
