"""Names of persons, places, organisations and the like."""

import numpy as np
from scipy.sparse import csr_array

from pipeline.vocabularies.cuts import cut, keep, min_pages
from pipeline.vocabularies.source import Source
from topoi import words
from topoi.bags import Bags
from topoi.model_settings import VocabularySettings


def entities(source: Source, settings: VocabularySettings) -> Bags:
    bags = _shortened(source.names.bags, min_pages(source, settings))
    kinds = set(settings.kinds) - ({"person"} if settings.drop_names else set())
    return cut(source, keep(bags, np.flatnonzero([kind in kinds for kind in bags.kinds or []])), settings)


def _shortened(bags: Bags, least: int) -> Bags:
    """Count a long name that is too rare for the model as the longest common name within it."""
    common = np.bincount(bags.counts.indices, minlength=len(bags.words)) >= least
    target = np.arange(len(bags.words), dtype=np.int32)
    for column in np.flatnonzero(~common).tolist():
        keys = words.keys(bags.words[column])
        # The last part first: that is the surname.
        sizes = range(len(keys) - 1, 0, -1)
        parts = (" ".join(keys[end - size : end]) for size in sizes for end in range(len(keys), size - 1, -1))
        found = (bags.forms[part] for part in parts if part in bags.forms)
        target[column] = next((other for other in found if common[other]), column)
    moves = csr_array((np.ones_like(target), target, np.arange(len(target) + 1)), shape=(len(target),) * 2)
    forms = {key: int(target[column]) for key, column in bags.forms.items()}
    merged = Bags(bags.words, bags.counts @ moves, forms, bags.kinds)
    return keep(merged, np.unique(target))
