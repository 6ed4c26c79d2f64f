"""The notice that Google puts before each book that it has scanned, and that its OCR has as text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from topoi.corpus import Aside
from topoi_pipeline.readers.sheets import Sheet, spelt

_OPENING = re.compile(
    r"digital\s+copy\s+of\s+a\s+book\s+that\s+was\s+preserved|digitales\s+Exemplar\s+eines\s+Buches"
    r"|copie\s+num[eé]rique\s+d.\s?un\s+ouvrage\s+conserv"
)
_ADDRESS = re.compile(r"books\s*\.\s*[gq]oo[gq]le\s*\.\s*com.*", re.I)
# In characters: how soon a notice begins, and how long it may be.
_SOON, _LONGEST = 300, 6000
# It may be there in two languages, after a cover.
_SHEETS = 4


def notice_end(text: str) -> int:
    """Where the book begins."""
    end = 0
    while _OPENING.search(text, end, end + _SOON) and (address := _ADDRESS.search(text, end, end + _LONGEST)):
        end = address.end()
    return end


def without_notice(sheets: Iterable[Sheet]) -> Iterator[Sheet]:
    rest = iter(sheets)
    for sheet in islice(rest, _SHEETS):
        lines = (spelt(line) for block in sheet.blocks for line in block.lines)
        start = "\n".join(islice(lines, 8))
        if _OPENING.search(start, 0, _SOON) and "Google" in (text := "\n".join([start, *lines])):
            yield replace(sheet, blocks=[], asides=[*sheet.asides, Aside("boilerplate", text)])
        else:
            yield sheet
    yield from rest
