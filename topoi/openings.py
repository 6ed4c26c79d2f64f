"""The first words of pages, where an article, a letter or a trial says what it is about."""

import numpy as np
from scipy.sparse import csr_array

from topoi.bundle import Bundle

OPENING_WORDS = 40
# The pages that are asked, their commonest lemmas, and the share of those that must tell opening from rest.
_PAGES, _LEMMAS, _TELLING = 2000, 200, 0.1


def opening_lemmas(bundle: Bundle, rows: np.ndarray) -> csr_array:
    """Those rows of `page_lemmas`, with only the lemmas of each page's first words."""
    return bundle.page_lemmas[rows].multiply(_stretch(bundle, rows, 0))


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
    """Pages by lemmas: those of as many words as an opening has."""
    text = bundle.running
    places = text.starts[rows, None] + start + np.arange(OPENING_WORDS)
    page, at = np.nonzero(places < text.starts[rows + 1, None])
    lemmas = bundle.forms["lemma"].to_numpy()[text.forms[places[page, at]]]
    return csr_array((np.ones(len(page), bool), (page, lemmas)), (len(rows), len(bundle.lemmas)))
