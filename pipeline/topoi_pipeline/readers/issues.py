"""An issue as its articles: each word of its sheets goes to one of them, or to the sheet's rest."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from topoi.corpus import Volume
from topoi_pipeline.readers.printed import leaf_of
from topoi_pipeline.readers.running_heads import without_heads
from topoi_pipeline.readers.sheets import END, Block, Line, Place, Sheet
from topoi_pipeline.readers.source import Options, Reading, Source, listing, paged

ARTICLE, OTHER = "article", "other"
# Libraries' words for a kind of item, in small letters and nothing else.
_KINDS = {
    ARTICLE: r"articles?|artikel|news|newsitem|textcontent",
    "advertisement": r"ads?|advert(?:isements?|ising|entie|s)?|classifieds?|anzeigen?|inserate?"
    r"|(?:display|classified|free|small|sponsored)ad.*|werbung|annonces?|publicit[eé]s?",
    "family notice": r"(?:family|death|birth|marriage)notices?|obituary|familiebericht|todesanzeige",
    "illustration": r"illustrations?|illustratie.*|picture|photo(?:graph)?|figure|map|chartdiagram|cartoon",
    "table": r"table",
    "masthead": r"titlesection|masthead|nameplate",
}


@lru_cache(1000)
def kind_named(name: str) -> str | None:
    letters = re.sub(r"[\W\d_]", "", name.lower())
    return next((kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, letters)), None)


class Area(NamedTuple):
    """From one id of a page file to another; without ids, the whole file."""

    path: Path
    begin: str | None = None
    end: str | None = None


@dataclass
class Item:
    kind: str
    heading: str | None = None
    areas: list[Area] = field(default_factory=list)
    authors: tuple[str, ...] = ()
    metadata: dict[str, list[str]] = field(default_factory=dict)
    url: str | None = None


class _Span(NamedTuple):
    sheet: int
    first: Place
    last: Place


_ALL = (0, 0, 0), (END, END, END)


def wanted_ids(items: Sequence[Item]) -> dict[Path, set[str]]:
    wanted: dict[Path, set[str]] = defaultdict(set)
    for area in (area for item in items for area in item.areas):
        wanted[area.path].update(filter(None, (area.begin, area.end)))
    return wanted


class Issue:
    """`paths` are the files that the sheets were read from."""

    def __init__(self, items: Sequence[Item], sheets: list[Sheet], paths: Sequence[Path | None]):
        self._items, self._sheets = items, sheets
        self._in_file: dict[Path | None, list[int]] = defaultdict(list)
        for number, path in enumerate(paths):
            self._in_file[path].append(number)
        # For each sheet, where in the reading order each block of its file stands.
        self._places = [
            sorted(range(len(sheet.blocks)), key=[block.position for block in sheet.blocks].__getitem__)
            for sheet in sheets
        ]
        self.unknown: list[str] = []
        self._spans = [[span for area in item.areas if (span := self._span(area))] for item in items]
        # To say that an item is somewhere on a sheet is not to say that it is all of it.
        claims: dict[int, set[tuple[int, bool]]] = defaultdict(set)
        for item, spans in enumerate(self._spans):
            for span in spans:
                claims[span.sheet].add((item, self._is_whole(span)))
        self._spans = [
            [span for span in spans if len(claims[span.sheet]) == 1 or not self._is_whole(span)]
            for spans in self._spans
        ]
        self.marks_articles = any(span[1:] != _ALL for spans in self._spans for span in spans)

    def _span(self, area: Area) -> _Span | None:
        numbers = self._in_file.get(area.path, [])
        if not area.begin:
            return _Span(numbers[0], *_ALL) if len(numbers) == 1 else None
        for number in numbers:
            spans = self._sheets[number].spans
            if ends := spans.get(area.begin, ()) + spans.get(area.end or "", ()):
                return _Span(number, min(ends), max(ends))
            if area.begin in self._sheets[number].pictures:
                return None
        self.unknown += [area.begin] * bool(numbers)
        return None

    def _is_whole(self, span: _Span) -> bool:
        last = len(self._sheets[span.sheet].blocks) - 1
        return span.first == _ALL[0] and span.last >= (last, END, END)

    def _take(self, span: _Span) -> Iterator[Block]:
        """Take what is still there out of its sheet."""
        blocks = self._sheets[span.sheet].blocks
        places = self._places[span.sheet][span.first[0] : span.last[0] + 1]
        for block in (blocks[place] for place in sorted(places)):
            first = span.first[1:] if block.position == span.first[0] else (0, 0)
            last = span.last[1:] if block.position == span.last[0] else (END, END)
            lines = [
                _cut(block, line, first[1] if line == first[0] else 0, last[1] if line == last[0] else END)
                for line in range(first[0], min(last[0] + 1, len(block.lines)))
            ]
            if any(lines):
                yield Block(lines)

    def read(self, source: Source, volume: Volume, options: Options) -> Reading:
        sheets = list(without_heads(self._sheets))
        labels = [sheet.label or str(number) for number, sheet in enumerate(sheets, 1)]
        parts: list[tuple[int, Item | None, Sheet]] = []
        for number, (item, spans) in enumerate(zip(self._items, self._spans, strict=True), 1):
            taken = [(span.sheet, block) for span in spans for block in self._take(span)]
            if on := list(dict.fromkeys(sheet for sheet, _ in taken)):
                blocks, first = [block for _, block in taken], sheets[on[0]]
                label, url = _pages(on, labels), item.url or first.url
                parts.append(
                    (on[0], item, Sheet(blocks, label, first.image, item.heading, url, f"a{number}"))
                )
        for number, sheet in enumerate(sheets):
            parts.append(
                (number, None, replace(sheet, label=labels[number], chapter=None, key=f"rest{number + 1}"))
            )
        parts.sort(key=lambda part: part[0])
        leaves = [(item, leaf_of(sheet, closed=True)) for _, item, sheet in parts]
        kept = [(item, leaf) for item, leaf in leaves if leaf.text or leaf.notes]
        if kept:
            # A rest that is only a running head makes no page, and yet its words are accounted for.
            bare = (leaf for _, leaf in leaves if not (leaf.text or leaf.notes))
            kept[0][1].asides += tuple(aside for leaf in bare for aside in leaf.asides)
        for its, leaf in kept:
            leaf.article = its is not None
            yield from paged(described(volume, its or Item(OTHER)), [leaf], options)
        if self.unknown:
            cause = (
                f"Its articles name text that its page files lack: {listing(self.unknown, 5)}. "
                f"Text that no article names is of the kind `{OTHER}`."
            )
            yield source.problem(cause, fatal=False)


def described(issue: Volume, item: Item) -> Volume:
    """The issue as one of its items has it."""
    metadata = issue.metadata | item.metadata | {"kind": [item.kind]}
    return replace(issue, authors=item.authors or issue.authors, metadata=metadata)


def _cut(block: Block, number: int, first: int, last: int) -> Line:
    line = block.lines[number]
    if isinstance(line, str):
        block.lines[number] = ""
        return line
    words = line[first : last + 1]
    line[first : last + 1] = [""] * len(words)
    return words if any(words) else ""


def _pages(numbers: list[int], labels: list[str]) -> str:
    """As they are cited: 3–4, or 1, 6."""
    if len(numbers) > 1 and numbers == list(range(numbers[0], numbers[-1] + 1)):
        return f"{labels[numbers[0]]}–{labels[numbers[-1]]}"
    return ", ".join(labels[number] for number in numbers)
