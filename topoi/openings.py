"""The first words of pages, where an article, a letter or a trial says what it is about."""

import numpy as np
from scipy.sparse import csr_array

from topoi.arrays import covered
from topoi.bundle import Bundle
from topoi.running_text import RunningText

OPENING_WORDS = 40
# The pages that are asked, their commonest lemmas, and the share of those that must tell opening from rest.
_PAGES, _LEMMAS, _TELLING = 2000, 200, 0.1


def opening_lemmas(bundle: Bundle, rows: np.ndarray) -> csr_array:
    """Those rows of `page_lemmas`, with only the lemmas of each page's first words."""
    return bundle.page_lemmas[rows].multiply(_stretch(bundle, rows, 0))


def by_opening(by_lemma: csr_array, text: RunningText, likeliest: np.ndarray) -> csr_array:
    """The same for all pages, lemmas by pages. `likeliest` is each form's lemma."""
    first = _lemmas(text, likeliest, np.arange(by_lemma.shape[1]), 0).T.tocsr()
    first.sum_duplicates()
    return by_lemma.multiply(first)


def has_openings(bundle: Bundle) -> bool:
    """Whether the pages are texts of their own. A printed page or a chunk begins anywhere, with any words."""
    if bundle.settings.articles:
        return True
    is_first = bundle.column("original") == np.arange(bundle.manifest.pages)
    rows = np.flatnonzero(is_first & (np.diff(bundle.running.starts) >= 2 * OPENING_WORDS))
    rows = rows[:: len(rows) // _PAGES + 1]
    first, second = (_stretch(bundle, rows, start).sum(axis=0) for start in (0, OPENING_WORDS))
    common = np.argsort(-(first + second), kind="stable")[:_LEMMAS]
    return bool(np.mean(((first - second) ** 2 > 9 * (first + second))[common]) > _TELLING)


def _stretch(bundle: Bundle, rows: np.ndarray, start: int) -> csr_array:
    found = _lemmas(bundle.running, bundle.forms["lemma"].to_numpy(), rows, start)
    found.sum_duplicates()
    return found


def _lemmas(text: RunningText, likeliest: np.ndarray, rows: np.ndarray, start: int) -> csr_array:
    """Pages by lemmas, with an entry for each of as many words as an opening has."""
    firsts = text.starts[rows] + start
    sizes = np.clip(text.starts[rows + 1] - firsts, 0, OPENING_WORDS)
    lemmas = likeliest[text.forms[covered(firsts, sizes)]]
    bounds = np.append(0, np.cumsum(sizes)).astype(text.places.dtype)
    return csr_array((np.ones(len(lemmas), bool), lemmas, bounds), (len(rows), text.cell_lemmas.shape[1]))
