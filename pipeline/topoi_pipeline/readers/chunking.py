"""Cutting text that has no pages into chunks of about equal length."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from topoi_pipeline.readers import limits
from topoi_pipeline.readers.decoding import looked_up

_CLOSERS = "[\"'”’“»«)\\]_*]*"
# From the best place for a cut to the worst. The pair of letters keeps "z. B." and "18. Januar" whole.
_CUTS = (
    re.compile(r"\n[ \t]*\n"),
    re.compile(rf"[.!?…]{_CLOSERS}[ \t]*\n(?![ \t]*[a-zäöü])"),
    re.compile(
        r"[.!?…](?<=[^\W\d_]{2}.)(?<!Mr\.|Dr\.|St\.|Nr\.|Hr\.|No\.|Bd\.)(?<!Mrs\.|Fig\.|vgl\.|bzw\.)"
        rf"{_CLOSERS}\s(?!\s*[a-zäöü])"
    ),
    re.compile(rf"[.!?…;:]{_CLOSERS}\s"),
)
# A run of characters without a space counts as several words past this length.
_LONGEST_WORD = 100
_IS_SPACE = np.array([chr(code).isspace() for code in range(ord("\N{IDEOGRAPHIC SPACE}") + 2)])


def _word_ends(text: str) -> np.ndarray:
    is_space = looked_up(f" {text} ", _IS_SPACE)
    edges = (is_space[1:] != is_space[:-1]).nonzero()[0]
    starts, ends = edges[::2], edges[1::2]
    long = (ends - starts > _LONGEST_WORD).nonzero()[0]
    within = [np.arange(starts[word] + _LONGEST_WORD, ends[word], _LONGEST_WORD) for word in long]
    return np.sort(np.concatenate([ends, *within])) if within else ends


def _cut(text: str, word_ends: np.ndarray, start: int, size: int) -> int | None:
    """Where the chunk that begins at `start` ends; None if the rest is one chunk."""
    last, third = int(word_ends.searchsorted(start, "right")) + size - 1, size // 3
    if last + third + size // 6 >= len(word_ends):
        return None
    earliest, ideal, latest = map(word_ends.item, (last - third, last, last + third))
    for pattern in _CUTS:
        if ends := [match.end() for match in pattern.finditer(text, earliest, latest)]:
            return min(ends, key=lambda end: abs(end - ideal))
    return ideal


def chunks(blocks: Iterable[str], size: int) -> Iterator[str]:
    """Chunks of about `size` words, and at most half as many again, from the pieces of a text."""
    text = ""
    for block in (one[at : at + limits.MB] for one in blocks for at in range(0, len(one), limits.MB)):
        text, start = text + block, 0
        # Most cells of a table are too short to have that many words.
        if len(text) > 2 * size:
            word_ends = _word_ends(text)
            while end := _cut(text, word_ends, start, size):
                yield text[start:end].strip()
                start = end
        text = text[start:].lstrip()
    if text:
        yield text.strip()
