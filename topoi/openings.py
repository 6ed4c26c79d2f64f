"""The first words of pages, where an article, a letter or a trial says what it is about."""

import numpy as np
from scipy.sparse import csr_array

from topoi.bundle import Bundle

OPENING_WORDS = 40


def opening_lemmas(bundle: Bundle, rows: np.ndarray) -> csr_array:
    """Those rows of `page_lemmas`, with only the lemmas of each page's first words."""
    text, anywhere = bundle.running, bundle.page_lemmas[rows]
    places = text.starts[rows, None] + np.arange(OPENING_WORDS)
    page, at = np.nonzero(places < text.starts[rows + 1, None])
    lemmas = bundle.forms["lemma"].to_numpy()[text.forms[places[page, at]]]
    return anywhere.multiply(csr_array((np.ones(len(page), bool), (page, lemmas)), anywhere.shape))
