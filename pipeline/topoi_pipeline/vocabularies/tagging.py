"""What spaCy makes of the middle of a short window of text. This runs in the workers."""

import numpy as np

from topoi.names import KINDS as _NAMED
from topoi_pipeline.vocabularies import taggers

# A tag is an index into one of these; 0 means none of them.
KINDS = ("", *_NAMED)
PARTS_OF_SPEECH = ("", "noun", "name", "verb", "adjective", "adverb")
PERSON, PLACE, ORGANISATION, OTHER = 1, 2, 3, 4

_LABELS = {
    PERSON: "PER PERSON PRS PS persName",
    PLACE: "LOC GPE FAC GPE_LOC GPE_ORG LOCATION FACILITY LC placeName geogName",
    ORGANISATION: "ORG ORGANIZATION OG OGG_POLITICS orgName",
    OTHER: "MISC NORP NAT_REL_POL EVENT EVT EVN",
}
_KIND = {label: kind for kind, labels in _LABELS.items() for label in labels.split()}
_PART = {"NOUN": 1, "PROPN": 2, "VERB": 3, "ADJ": 4, "ADV": 5}

# The text before the middle, the middle, and the text after it.
Window = tuple[str, str, str]


def tag(language: str, names: bool, windows: list[Window]) -> np.ndarray:
    """For each window the kind of the name that covers its middle, or else the middle's part of speech."""
    # Only now, since loading spaCy takes a second, and all tags may be in the cache.
    from topoi_pipeline.vocabularies import network

    nlp = taggers.lean(language, names)
    before, middle = np.array([(len(before), len(middle)) for before, middle, _ in windows]).T
    with network.zone(nlp):
        texts = network.Texts.split(nlp, list(map("".join, windows)))
        firsts, lasts = texts.token_at(before), texts.token_at(before + middle - 1)
        if names:
            tags = [_KIND.get(label, 0) for label in network.labels(nlp, texts, firsts, lasts)]
        else:
            tags = [_PART.get(part, 0) for part in network.parts_of_speech(nlp, texts, firsts)]
    return np.array(tags, np.uint8)
