"""From the sheets of a walk to pages, with each name and aside in its place.

Between the markup and the page, white space is tidied, divided words are joined and sections are cut into
chunks. None of that changes the number of other characters before a place, which is here called its ink.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise

from topoi.corpus import Aside, Page, Tagged, Volume
from topoi_pipeline.readers.chunking import chunks
from topoi_pipeline.readers.decoding import clean
from topoi_pipeline.readers.hyphens import MARKS, join_pages
from topoi_pipeline.readers.markup import Element
from topoi_pipeline.readers.source import Options, bounded, chapter_name
from topoi_pipeline.readers.tei.prose import GLUE, JOIN, running_text
from topoi_pipeline.readers.tei.register import Name

_NO_INK = re.compile(f"[{MARKS}{JOIN}{GLUE}]")
_BLANK = re.compile(rf"[{MARKS}\s]*")


@dataclass(slots=True)
class Mark:
    """A name, an aside or the speakers of `pieces[start:end]`; without an end, it runs over the sheet."""

    pieces: list[str]
    start: int
    end: int | None
    what: Name | Aside | list[str]

    def close(self, pieces: list[str]) -> None:
        if pieces is self.pieces:
            self.end = len(pieces)


@dataclass
class Sheet:
    """A page, an article, or a section of a text that has no pages."""

    volume: Volume
    # The page break before it, and whether that is what began it.
    page: Element | None
    is_page: bool
    is_article: bool
    text: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    asides: list[Aside] = field(default_factory=list)
    # Where headings stand in `text`, the chapters that begin here, and the one that runs through.
    headings: list[tuple[int, int]] = field(default_factory=list)
    beginning: list[tuple[str, ...]] = field(default_factory=list)
    running: tuple[str, ...] | None = None

    def has_text(self) -> bool:
        return not all(map(str.isspace, self.text))

    def has_only_headings(self) -> bool:
        edges = [0, *(edge for heading in self.headings for edge in heading), len(self.text)]
        rest = (
            piece
            for start, end in zip(edges[::2], edges[1::2], strict=True)
            for piece in self.text[start:end]
        )
        return not self.notes and all(map(str.isspace, rest))

    def all_asides(self) -> list[Aside]:
        return [mark.what for mark in self.marks if isinstance(mark.what, Aside)] + self.asides


@dataclass(slots=True)
class _Leaf:
    sheet: Sheet
    text: str
    notes: str
    # The ink of a divided word that has gone to the page before.
    given: int = 0


def _ink(text: str) -> int:
    return len("".join(text.split())) - len(_NO_INK.findall(text))


def _leaves(sheets: list[Sheet], has_units: bool) -> list[_Leaf]:
    """Printed pages stay when they are blank. Of anything else that is, the asides go to a neighbour."""
    leaves: list[_Leaf] = []
    waiting: list[Aside] = []
    for sheet in sheets:
        leaf = _Leaf(
            sheet,
            clean(running_text(sheet.text)).strip(),
            (sheet.notes and clean(running_text(sheet.notes))) or "",
        )
        # What stands between two speeches is said by neither speaker, and is no page either.
        if has_units and leaf.text and not sheet.is_article and sheet.has_only_headings():
            sheet.asides.append(Aside("headings", leaf.text))
            leaf.text = ""
        if not (leaf.text or leaf.notes or (sheet.is_page and not has_units)):
            waiting += sheet.all_asides()
            continue
        sheet.asides[:0], waiting = waiting, []
        if leaves and sheet.is_page and not leaves[-1].sheet.is_article:
            before, whole = leaves[-1], leaf.text
            before.text, leaf.text = join_pages(before.text, whole)
            leaf.given = _ink(whole[: len(whole) - len(leaf.text)]) if leaf.text != whole else 0
        leaves.append(leaf)
    if leaves:
        leaves[-1].sheet.asides += waiting
    return leaves


def _inks(leaf: _Leaf) -> list[tuple[int, int]]:
    """The ink before the start and the end of each mark, in the text and the notes after it."""
    sheet, found = leaf.sheet, {}
    for pieces in (sheet.text, sheet.notes):
        if own := [mark for mark in sheet.marks if mark.pieces is pieces]:
            edges = sorted({0, *(mark.start for mark in own), *(mark.end or 0 for mark in own)})
            sizes = (_ink(clean("".join(pieces[start:end]))) for start, end in pairwise(edges))
            first = -leaf.given if pieces is sheet.text else _ink(leaf.text)
            before = dict(zip(edges, accumulate(sizes, initial=first), strict=True))
            for mark in own:
                end = _ink(leaf.text) if mark.end is None else before[mark.end]
                found[id(mark)] = max(0, before[mark.start]), max(0, end)
    return [found[id(mark)] for mark in sheet.marks]


def _offsets(text: str, inks: set[int]) -> dict[int, int]:
    """The place just after so much ink."""
    found, place, passed = {}, 0, 0
    for ink in sorted(inks):
        while passed < ink and place < len(text):
            step = text[place : place + ink - passed]
            place, passed = place + len(step), passed + _ink(step)
        found[ink] = place
    return found


def _apart(names: list[Tagged], text: str) -> Iterator[Tagged]:
    """Of a name that holds another, what comes before that, or else after it."""
    for number, name in enumerate(names):
        start, end = name.start, name.end
        for inner in names[number + 1 :]:
            if inner.start >= end:
                break
            start, end = (max(start, inner.end), end) if inner.start <= start else (start, inner.start)
        if (start, end) != name[:2]:
            part = text[start:end]
            start, end = end - len(part.lstrip(" \n,")), start + len(part.rstrip(" \n,"))
        if start < end:
            yield name._replace(start=start, end=end)


def _marked(leaf: _Leaf, pages: list[Page]) -> Iterator[Page]:
    """A leaf's pages, each with what is marked in it."""
    ends = list(accumulate(_ink(page.text) for page in pages[:-1]))
    held: list[list[tuple[Name | Aside | list[str], int, int]]] = [[] for _ in pages]
    for mark, (start, end) in zip(leaf.sheet.marks, _inks(leaf), strict=True):
        last = bisect_left(ends, end)
        first = last if isinstance(mark.what, Aside) else bisect_right(ends, start)
        if isinstance(mark.what, Aside) or start < end:
            for number in range(first, (last if isinstance(mark.what, list) else first) + 1):
                before = ends[number - 1] if number else 0
                held[number].append((mark.what, start - before, end - before))
    for page, own in zip(pages, held, strict=True):
        places = _offsets(
            page.text, {ink for what, *inks in own if not isinstance(what, list) for ink in inks}
        )
        asides, names, speakers = [], [], []
        for what, start, end in own:
            if isinstance(what, Aside):
                asides.append(what._replace(at=places[end]))
            elif isinstance(what, Name):
                blank = _BLANK.match(page.text, places[start])
                names.append(Tagged(blank.end() if blank else places[start], places[end], *what))
            else:
                speakers += what
        volume = page.volume
        if speakers:
            volume = replace(volume, metadata={"speaker": list(dict.fromkeys(speakers))} | volume.metadata)
        yield replace(
            page,
            volume=volume,
            asides=(*sorted(asides, key=lambda aside: aside.at or 0), *page.asides),
            tagged=tuple(_apart(sorted(names, key=lambda name: name.start), page.text)),
        )


def pages_of(
    sheets: list[Sheet], has_breaks: bool, image: Callable[[Element], str | None], options: Options
) -> Iterator[Page]:
    has_units = any(sheet.is_article for sheet in sheets)
    is_numbered = any(sheet.page is not None and sheet.page.get("n", "").strip() for sheet in sheets)
    number = 0
    for leaf in _leaves(sheets, has_units):
        sheet, text = leaf.sheet, f"{leaf.text}\n\n{leaf.notes}".strip()
        is_chunked = not (has_breaks or sheet.is_article)
        chapter = chapter_name(sheet.beginning, sheet.running or ())
        pages: list[Page] = []
        for piece in chunks([text], options.chunk_words) if is_chunked else [text]:
            number += 1
            label = "" if sheet.page is None else sheet.page.get("n", "").strip()
            # Square brackets say that the pages were counted, and bear no numbers.
            label = str(number) if is_chunked else label if is_numbered or has_units else f"[{number}]"
            page = Page(
                f"{sheet.volume.id}-{number}",
                sheet.volume,
                label,
                piece,
                chapter,
                image=None if sheet.page is None else image(sheet.page),
                chunk=is_chunked,
                article=sheet.is_article,
                asides=() if pages else tuple(sheet.asides),
            )
            pages += bounded(page, options)
        yield from _marked(leaf, pages) if sheet.marks else pages
