"""From the sheets of a walk to pages, with each name and aside in its place.

Between the markup and the page, white space is tidied, divided words are joined and sections are cut into
chunks. None of that changes the number of other characters before a place, which is here called its ink.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import accumulate, pairwise
from operator import attrgetter

import numpy as np
import regex

from topoi.corpus import Aside, Page, Tagged, Volume
from topoi_pipeline.readers.chunking import chunks
from topoi_pipeline.readers.decoding import clean, looked_up
from topoi_pipeline.readers.hyphens import MARKS, join_pages
from topoi_pipeline.readers.markup import Element
from topoi_pipeline.readers.source import Options, bounded, chapter_name
from topoi_pipeline.readers.tei.prose import GLUE, JOIN, PARAGRAPH, running_text
from topoi_pipeline.readers.tei.register import TaggedEntity

_ACCENTS = regex.compile(r"[\p{M}\p{Hangul_Syllable_Type=V}\p{Hangul_Syllable_Type=T}]*")


@dataclass(slots=True)
class Mark:
    """A name, an aside or the speakers of `pieces[start:end]`; without an end, it runs over the sheet."""

    pieces: list[str]
    start: int
    end: int | None
    what: TaggedEntity | Aside | list[str]

    def close(self, pieces: list[str]) -> None:
        if pieces is self.pieces:
            self.end = len(pieces)


@dataclass(slots=True)
class TextUnit:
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
    sheet: TextUnit
    text: str
    notes: str
    # The ink of a divided word that has gone to the page before.
    given: int = 0


@cache
def _is_ink() -> np.ndarray:
    """By character. An accent is none, since it may be composed with its letter."""
    table = np.ones(0x10000, bool)
    every = "".join(map(chr, range(0x10000)))
    for found in regex.finditer(
        rf"(?:[\s{MARKS}{PARAGRAPH}{JOIN}{GLUE}\ufeff]|{_ACCENTS.pattern[:-1]})+", every
    ):
        table[found.start() : found.end()] = False
    return table


def _inked(text: str) -> np.ndarray:
    """The places of the characters that are ink."""
    return looked_up(text, _is_ink()).nonzero()[0]


def _leaves(sheets: list[TextUnit], has_units: bool) -> list[_Leaf]:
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
            leaf.given = len(_inked(whole[: len(whole) - len(leaf.text)])) if leaf.text != whole else 0
        leaves.append(leaf)
    if leaves:
        leaves[-1].sheet.asides += waiting
    return leaves


def _spans(leaf: _Leaf, text_ink: int) -> list[tuple[int, int]]:
    """The ink before the start and the end of each mark, in the text and the notes after it."""
    sheet, found = leaf.sheet, {}
    for pieces, first in ((sheet.text, -leaf.given), (sheet.notes, text_ink)):
        if own := [mark for mark in sheet.marks if mark.pieces is pieces]:
            edges = [edge for mark in own for edge in (mark.start, mark.end or 0)]
            pieces = pieces[: max(edges)]
            places = [0, *accumulate(map(len, pieces))]
            inks = _inked("".join(pieces)).searchsorted([places[edge] for edge in edges]).tolist()
            for mark, start, end in zip(own, inks[::2], inks[1::2], strict=True):
                found[id(mark)] = max(0, first + start), text_ink if mark.end is None else max(0, first + end)
    return [found[id(mark)] for mark in sheet.marks]


def _apart(names: list[Tagged], text: str) -> Iterator[Tagged]:
    """Of a name that holds another, what comes before that, or else after it."""
    for number, name in enumerate(names):
        start, end = name.start, name.end
        for inner in map(names.__getitem__, range(number + 1, len(names))):
            if inner.start >= end:
                break
            start, end = (max(start, inner.end), end) if inner.start <= start else (start, inner.start)
        if (start, end) != name[:2]:
            part = text[start:end]
            start, end = end - len(part.lstrip(" \n,")), start + len(part.rstrip(" \n,"))
        if start < end:
            yield name._replace(start=start, end=end)


def _with_speakers(volume: Volume, speakers: list[str]) -> Volume:
    return (
        replace(volume, metadata={"speaker": list(dict.fromkeys(speakers))} | volume.metadata)
        if speakers
        else volume
    )


def _marked(leaf: _Leaf, pages: list[Page]) -> Iterator[Page]:
    """A leaf's pages, each with what is marked in it."""
    inks = [_inked(page.text) for page in pages]
    ends = list(accumulate(map(len, inks)))
    text_ink = (
        int((inks[0] if len(pages) == 1 else _inked(leaf.text)).searchsorted(len(leaf.text)))
        if leaf.notes
        else ends[-1]
    )
    held: list[list[tuple[TaggedEntity | Aside, int, int]]] = [[] for _ in pages]
    speakers: list[list[str]] = [[] for _ in pages]
    for mark, (start, end) in zip(leaf.sheet.marks, _spans(leaf, text_ink), strict=True):
        what, last = mark.what, min(bisect_left(ends, end), len(pages) - 1)
        first = last if isinstance(what, Aside) else bisect_right(ends, start)
        if isinstance(what, list):
            for own in speakers[first : last + 1] if start < end else ():
                own += what
        elif first <= last and (isinstance(what, Aside) or start < end):
            before = ends[first - 1] if first else 0
            held[first].append((what, start - before, min(end, ends[first]) - before))
    for page, ink, marks, voices in zip(pages, inks, held, speakers, strict=True):
        asides, names = [], []
        for what, first, last in marks:
            end = ink.item(last - 1) + 1 if last > 0 else 0
            if page.text[end : end + 1] >= "\u0300" and (accents := _ACCENTS.match(page.text, end)):
                end = accents.end()
            if isinstance(what, Aside):
                asides.append(Aside(what.kind, what.text, end))
            else:
                names.append(Tagged(ink.item(first), end, *what))
        asides.sort(key=attrgetter("at"))
        names.sort(key=attrgetter("start"))
        yield replace(
            page,
            volume=_with_speakers(page.volume, voices),
            asides=(*asides, *page.asides),
            tagged=tuple(
                sorted(_apart(names, page.text), key=attrgetter("start"))
                if any(one.end > other.start for one, other in pairwise(names))
                else names
            ),
        )


def pages_of(
    sheets: list[TextUnit], has_breaks: bool, image: Callable[[Element], str | None], options: Options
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
