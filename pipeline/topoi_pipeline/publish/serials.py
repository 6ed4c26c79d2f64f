"""The numbers by which the index knows pages.

They rise with the rows, so Solr can sort by them. But they leave gaps between the parts of the text, so that
a page keeps its number when others come before it, and the next index can begin as a copy of this one.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from topoi.arrays import covered
from topoi.bundle import Bundle, TextPart

# Room for a thousand parts of the usual size between any two.
_GAP = 2**22


def spans(parts: Sequence[TextPart]) -> list[slice]:
    """The rows of each part."""
    ends = np.cumsum([part.pages for part in parts]).tolist()
    return [slice(end - part.pages, end) for part, end in zip(parts, ends, strict=True)]


def numbered_parts(bundle: Bundle) -> dict[tuple[str, int], slice]:
    """The rows of each part, by its digest and its first number."""
    parts, serials = bundle.manifest.text, bundle.column("serial")
    return {
        (part.digest, int(serials[rows.start])): rows for part, rows in zip(parts, spans(parts), strict=True)
    }


def number_pages(parts: Sequence[TextPart], earlier: Sequence[tuple[str, int]] = ()) -> np.ndarray:
    """A part keeps its earlier numbers if those before it fit. New ones are spread over the gap."""
    known = defaultdict(list)
    for digest, first in earlier:
        known[digest].append(first)
    firsts, waiting, free = list[int](), list[int](), 0

    def place_waiting(gap: int) -> None:
        firsts.extend(free + gap * (at + 1) + sum(waiting[:at]) for at in range(len(waiting)))

    for part in parts:
        least = free + sum(waiting)
        if (kept := next((first for first in known[part.digest] if first >= least), None)) is None:
            waiting.append(part.pages)
        else:
            place_waiting((kept - least) // (len(waiting) + 1))
            firsts.append(kept)
            waiting, free = [], kept + part.pages
    place_waiting(_GAP)
    return covered(np.array(firsts), np.array([part.pages for part in parts]))
