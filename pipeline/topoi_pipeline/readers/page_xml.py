"""PRImA's PAGE, as Transkribus, eScriptorium and OCR-D write it."""

import re
from collections.abc import Iterator, Set
from itertools import takewhile
from pathlib import Path

from topoi_pipeline.readers.markup import Element, number, parse
from topoi_pipeline.readers.sheets import END, Block, Line, Sheet, printed_number, role_named

_HOLDERS = ("{*}TextRegion", "{*}TableCell")
_INDEX = re.compile(r"readingOrder *\{ *index: *(\d{1,18})")
_HEIGHT = re.compile(r",(\d{1,9})")
_TYPE = re.compile(r"structure *\{[^}]*?type: *([^;}]+)")


def sheets(path: Path, wanted: Set[str] = frozenset()) -> Iterator[Sheet]:
    """`wanted` are the ids of regions whose spans are asked for."""
    for page in parse(path, blanks_matter=False).iter("{*}Page"):
        names = [name for order in page.iterchildren("{*}ReadingOrder") for name in _order(order)]
        ranks = {name: rank for rank, name in enumerate(dict.fromkeys(names))}
        sheet, initial = Sheet(image=page.get("imageFilename")), ""
        for region in sorted(page.iter(*_HOLDERS), key=lambda region: _rank(region, ranks)):
            if not (texts := _lines(region)):
                continue
            texts[0], initial = initial + texts[0], ""
            # Transkribus keeps the type among its own attributes.
            kind = region.get("type") or next(iter(_TYPE.findall(region.get("custom", ""))), None)
            if kind == "drop-capital" and len(texts) == 1 and len(texts[0]) == 1:
                initial = texts[0]
                continue
            lines: list[Line] = [*texts]
            position = len(sheet.blocks)
            sheet.blocks.append(Block(lines, role_named(kind, lines), _extent(region), position))
            for name in (holder.get("id") for holder in (region, *region.iterancestors())) if wanted else ():
                if name in wanted:
                    sheet.mark(name, (position, 0, 0), (position, END, END))
        if initial:
            sheet.blocks.append(Block([initial], position=len(sheet.blocks)))
        sheet.label = printed_number(sheet.blocks)
        yield sheet


def _extent(region: Element) -> tuple[float, float] | None:
    outline = next(region.iterchildren("{*}Coords"), region)
    heights = list(map(int, set(_HEIGHT.findall(outline.get("points", "")))))
    return (min(heights), max(heights)) if heights else None


def _order(group: Element) -> Iterator[str]:
    if name := group.get("regionRef"):
        yield name
    for member in sorted(group, key=lambda member: number(member.get("index"))):
        yield from _order(member)


def _rank(region: Element, ranks: dict[str, int]) -> tuple[float, ...]:
    """A region that the reading order omits goes with the region around it, or else to the end."""
    holders = [region, *takewhile(lambda holder: not holder.tag.endswith("Page"), region.iterancestors())]
    depth = next((depth for depth, holder in enumerate(holders) if holder.get("id") in ranks), None)
    if depth is None:
        outermost = holders[-1]
        place = [len(ranks), _position(outermost), outermost.getparent().index(outermost)]
    else:
        place = [ranks[holders[depth].get("id", "")]]
    return (
        *place,
        *(part for holder in holders[: -1 if depth is None else depth][::-1] for part in _cell(holder)),
    )


def _cell(region: Element) -> tuple[float, float, int]:
    """Its row and column, as PAGE has them since 2019 or as Transkribus does, and its place in the file."""
    role = region.find("{*}Roles/{*}TableCellRole")
    row, column = (
        map(region.get, ("row", "col")) if role is None else map(role.get, ("rowIndex", "columnIndex"))
    )
    return number(row), number(column), region.getparent().index(region)


def _position(element: Element) -> float:
    custom = _INDEX.search(element.get("custom", ""))
    return int(custom[1]) if custom else number(element.get("index"))


def _own_text(element: Element) -> str:
    """Of several readings, the one with the lowest index is the main one."""
    readings = list(element.iterchildren("{*}TextEquiv"))
    if len(readings) > 1:
        readings.sort(key=lambda reading: number(reading.get("index")))
    for reading in readings:
        # Its only children are PlainText and then Unicode.
        for text in reversed(reading):
            if text.text and not text.text.isspace():
                return text.text.strip()
    return ""


def _word(word: Element) -> str:
    return _own_text(word) or "".join(map(_own_text, word.iterchildren("{*}Glyph")))


def _lines(region: Element) -> list[str]:
    """The text is repeated on every level; take it from the lines where they have it."""
    elements = list(region.iterchildren("{*}TextLine"))
    if len(elements) > 1 and float("inf") not in (positions := list(map(_position, elements))):
        elements = [elements[index] for index in sorted(range(len(elements)), key=positions.__getitem__)]
    lines = [_own_text(line) or " ".join(map(_word, line.iterchildren("{*}Word"))) for line in elements]
    if not any(map(str.strip, lines)):
        nested = any(_lines(inner) for inner in region.iterchildren(*_HOLDERS))
        lines = [] if nested else _own_text(region).split("\n")
    return list(filter(None, (" ".join(line.split()) for line in lines)))
