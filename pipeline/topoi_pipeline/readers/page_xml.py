"""PRImA's PAGE, as Transkribus, eScriptorium and OCR-D write it."""

import re
from collections.abc import Iterator
from pathlib import Path

from topoi_pipeline.readers.hyphens import flow
from topoi_pipeline.readers.markup import Element, number, parse
from topoi_pipeline.readers.source import Leaf

_HOLDERS = ("{*}TextRegion", "{*}TableCell")


def leaves(path: Path) -> Iterator[Leaf]:
    for page in parse(path, blanks_matter=False).iter("{*}Page"):
        names = [name for order in page.iterchildren("{*}ReadingOrder") for name in _order(order)]
        ranks = {name: rank for rank, name in enumerate(dict.fromkeys(names))}
        paragraphs, label, initial = [], None, ""
        for region in sorted(page.iter(*_HOLDERS), key=lambda region: _rank(region, ranks)):
            if not (lines := _lines(region)):
                continue
            lines[0], initial = initial + lines[0], ""
            if region.get("type") == "drop-capital" and len(lines) == 1 and len(lines[0]) == 1:
                initial = lines[0]
                continue
            if region.get("type") == "page-number":
                label = label or lines[0].strip("()[]—–-. ")
            paragraphs.append(lines)
        yield Leaf(flow([*paragraphs, [initial]]), label, image=page.get("imageFilename"))


def _order(group: Element) -> Iterator[str]:
    if name := group.get("regionRef"):
        yield name
    for member in sorted(group, key=lambda member: number(member.get("index"))):
        yield from _order(member)


def _rank(region: Element, ranks: dict[str, int]) -> tuple[int, float]:
    """A region that the reading order omits goes with the region around it, or else to the end."""
    for element in (region, *region.iterancestors()):
        if (rank := ranks.get(element.get("id"))) is not None:
            return rank, 0
    return len(ranks), _position(region) if region.getparent().tag.endswith("Page") else float("inf")


def _position(element: Element) -> float:
    custom = re.search(r"readingOrder *\{ *index: *(\d+)", element.get("custom", ""))
    return number(custom[1] if custom else element.get("index"))


def _own_text(element: Element) -> str:
    """Of several readings, the one with the lowest index is the main one."""
    readings = list(element.iterchildren("{*}TextEquiv"))
    if len(readings) > 1:
        readings.sort(key=lambda reading: number(reading.get("index")))
    for reading in readings:
        for text in reading.iterchildren("{*}Unicode", "{*}PlainText", reversed=True):
            if text.text and not text.text.isspace():
                return text.text.strip()
    return ""


def _word(word: Element) -> str:
    return _own_text(word) or "".join(map(_own_text, word.iterchildren("{*}Glyph")))


def _lines(region: Element) -> list[str]:
    """The text is repeated on every level; take it from the lines where they have it."""
    elements = list(region.iterchildren("{*}TextLine"))
    if float("inf") not in (positions := list(map(_position, elements))):
        elements = [elements[index] for index in sorted(range(len(elements)), key=positions.__getitem__)]
    lines = [_own_text(line) or " ".join(map(_word, line.iterchildren("{*}Word"))) for line in elements]
    if not any(map(str.strip, lines)):
        nested = any(_lines(inner) for inner in region.iterchildren(*_HOLDERS))
        lines = [] if nested else _own_text(region).split("\n")
    return list(filter(None, (" ".join(line.split()) for line in lines)))
