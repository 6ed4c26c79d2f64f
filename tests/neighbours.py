"""A word's company in the schoolbooks, counted from their text by plain loops."""

import re
from urllib.parse import parse_qs

# Words that have a single form there.
UNINFLECTED = {"Tee", "Seide", "Bambus", "China", "Peking", "Napoleon", "Festung", "grausam", "tapfer", "bei"}


def words_of(row):
    return re.findall(r"[^\W_]+", row["text"])


def places(words, wanted):
    """The first and last place of each occurrence of some words or phrases."""
    phrases = [each.split() for each in wanted]
    return [
        (at, at + len(phrase) - 1)
        for at in range(len(words))
        for phrase in phrases
        if words[at : at + len(phrase)] == phrase
    ]


def near(rows, wanted, span=5):
    """Each word within the span of an occurrence, once, with its row."""
    for row in rows:
        found = places(words := words_of(row), wanted)
        own = {at for first, last in found for at in range(first, last + 1)}
        around = {at for first, last in found for at in range(first - span, last + span + 1)}
        yield from ((words[at], row) for at in around - own if 0 <= at < len(words))


def opened(portal, link, **more):
    """The concordance that a cell leads to."""
    view, _mark, question = link.partition("?")
    assert view == "concordance"
    return portal.api(view, **parse_qs(question) | more)
