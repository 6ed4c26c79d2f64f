"""What spaCy makes of the middle of a short window of text. This runs in the workers."""

from typing import TYPE_CHECKING

import numpy as np

from topoi.names import KINDS as _NAMED
from topoi_pipeline.vocabularies import taggers

if TYPE_CHECKING:
    from spacy.tokens import Span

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
    nlp = taggers.load(language, names)
    # Without the zone, spaCy would remember every word that it has ever seen.
    with nlp.memory_zone():
        docs = nlp.pipe(map("".join, windows), batch_size=128)
        middles = (
            doc.char_span(len(before), len(before) + len(middle), alignment_mode="expand")
            for doc, (before, middle, _) in zip(docs, windows, strict=True)
        )
        return np.array([_tag_of(middle, names) if middle else 0 for middle in middles], np.uint8)


def _tag_of(middle: "Span", names: bool) -> int:
    if not names:
        return _PART.get(middle[0].pos_, 0)
    return _KIND.get(middle[0].ent_type_, 0) if all(token.ent_iob_ == "I" for token in middle[1:]) else 0
