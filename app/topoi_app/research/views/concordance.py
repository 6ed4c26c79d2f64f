"""Keyword in context."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from topoi.arrays import covered
from topoi.errands import stop_if_abandoned
from topoi.i18n import _, number
from topoi_app.research.corpus import ranking, sets
from topoi_app.research.corpus.index import Ranked
from topoi_app.research.corpus.sets import PageSet
from topoi_app.research.corpus.text import offsets, text_of
from topoi_app.research.matching.occurring import named_forms, occurring, shuffled, terms
from topoi_app.research.matching.passages import Segment
from topoi_app.research.matching.references import Reference, references
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.query import Order, Query
from topoi_app.research.views.causes import Cause, why_no_line
from topoi_app.research.views.company.phrases import beginnings
from topoi_app.research.views.company.surroundings import sampled
from topoi_app.research.views.company.tone import TONES, tones
from topoi_app.research.views.table import Table

CONTEXT_WORDS = 9
MOST_LINES = 5000
# Lines are sorted by so many words on one side.
SORTED_WORDS = 3
# Pages, or else lines, are fetched this many at a time.
_BATCH = 500
_LAST = np.iinfo(np.int32).max


@dataclass(frozen=True)
class Line:
    page: Reference
    before: str
    word: str
    after: str
    # In characters of the page's text: where the word begins, and the neighbours that she filters by.
    start: int
    marked: list[tuple[int, int]]

    def segments(self, side: str) -> list[Segment]:
        text: str = getattr(self, side)
        begins = self.start - len(text) if side == "before" else self.start + len(self.word)
        inner = [edge - begins for pair in self.marked if 0 <= pair[0] - begins < len(text) for edge in pair]
        cuts = enumerate(zip([0, *inner], [*inner, len(text)], strict=True))
        return [Segment(text[first:end], "related" if at % 2 else None) for at, (first, end) in cuts]


@dataclass(frozen=True)
class Concordance:
    """Some of the `occurrences` of her words, which are on `total` matching pages."""

    build: str
    notices: list[str]
    total: int
    occurrences: int
    works: int
    # The occurrences of `near` within their span.
    neighbours: int | None
    # With one, `rows` and `start` count lines. Without, they count pages, in the order of the search.
    order: Order | None
    has_more: bool
    lines: list[Line]
    # The `start` of what follows; before `start + rows` if the reply was full.
    next: int
    # Where there is no line: why, and without which part of the question pages would match.
    cause: str | None
    causes: list[Cause]

    def table(self) -> Table:
        return line_table(self.lines)


def line_table(lines: Iterable[Line]) -> Table:
    rows = (
        [e.page.id, e.page.title, e.page.date, e.before, e.word, e.after, e.page.volume, e.page.page]
        for e in lines
    )
    return Table(["id", "title", "date", "before", "word", "after", "volume", "page"], rows)


def order_of(query: Query) -> Order | None:
    """The index ranks pages, and cannot tell which of them have a line that passes a filter."""
    if query.line_order or not (query.near or query.phrase or query.sample > 1):
        return query.line_order
    return "-date" if query.sort == "-date" else "date"


class _Lines:
    """The occurrences that pass her filters. A line is known by its position among them."""

    def __init__(self, selection: Selection) -> None:
        self._build, self._query = build, query = selection.build, selection.query
        self._text = text = text_of(build)
        found, marked = occurring(selection), [np.zeros(0, int)]
        self.neighbours: np.ndarray | None = None
        if query.phrase:
            starts, length = beginnings(build, found, query.phrase)
            found, starts = found.take(starts >= 0), starts[starts >= 0]
            marked.append(covered(starts, np.full_like(starts, length)))
        if query.near:
            forms = (
                text.forms_of(np.flatnonzero(tones(build, query.struck) == TONES[query.near]))
                if query.near in TONES
                else named_forms(build, query.near)
            )
            self.neighbours = found.neighbours(text, forms, query.span)
            found = found.take(found.beside(text, self.neighbours, query.span))
            marked.append(self.neighbours)
        self.found, self._marked = found, np.sort(np.concatenate(marked), kind="stable")

    def on(self, rows: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """The first line of each of some pages, and how many it has."""
        wanted = np.array(rows, self.found.row.dtype)
        firsts, ends = (np.searchsorted(self.found.row, wanted, side) for side in ("left", "right"))
        return firsts, ends - firsts

    def ordered(self, order: Order, count: int) -> np.ndarray:
        """The first so many. Ties fall in the corpus's order."""
        lines, keys = np.arange(len(self.found)), list[np.ndarray]()
        for step in range(1, 1 + (SORTED_WORDS if order in ("left", "right") else 1)):
            keys.append(self._key(order, lines, step))
            # Only those that can still be among the first are looked at further.
            if step == 1 and count < len(lines):
                kept = np.flatnonzero(keys[0] <= np.partition(keys[0], count)[count])
                lines, keys = lines[kept], [keys[0][kept]]
        return lines[np.lexsort(keys[::-1])][:count]

    def _key(self, order: Order, lines: np.ndarray, step: int) -> np.ndarray:
        text, found = self._text, self.found if step == 1 else self.found.take(lines)
        if order == "random":
            return shuffled(found.first, self._query.draw)
        if order in ("date", "-date"):
            dates = self._build.cells.date * (1 if order == "date" else -1)
            return np.nan_to_num(dates, nan=_LAST).astype(np.int32)[text.cell][found.row]
        low, high = found.reach(text, step)
        place, inside = (low, found.first - low) if order == "left" else (high, high - found.last)
        return np.where(inside == step, text.alphabet[text.forms[place]], _LAST)

    def written(self, lines: np.ndarray) -> Iterator[Line]:
        build, text = self._build, self._text
        context = max(CONTEXT_WORDS, self._query.span if self._query.near else 0)
        for batch in range(0, len(lines), _BATCH):
            stop_if_abandoned()
            found = self.found.take(lines[batch : batch + _BATCH])
            rows = np.unique(found.row).tolist()
            pages = {
                row: (page, content, offsets(content, text.starts[row + 1] - text.starts[row]))
                for row, page, content in zip(
                    rows, references(build, rows), build.bundle.texts(rows), strict=True
                )
            }
            low, high = found.reach(text, context)
            reach = found.reach(text, self._query.span) if self._query.near else (low, high)
            marks = np.searchsorted(self._marked, reach[0]), np.searchsorted(self._marked, reach[1], "right")
            places = (np.stack([low, found.first, found.last, high + 1]) - text.starts[found.row]).T.tolist()
            for row, (begin, first, last, end), *own in zip(found.row.tolist(), places, *marks, strict=True):
                page, content, at = pages[row]
                start, stop = int(at[first, 0]), int(at[last, 1])
                yield Line(
                    page,
                    content[at[begin, 0] : start],
                    content[start:stop],
                    content[stop : at[end, 0] if end < len(at) else None],
                    start,
                    sorted(set(map(tuple, at[self._marked[slice(*own)] - text.starts[row]].tolist()))),
                )


def _having(selection: Selection) -> list[PageSet]:
    return [*selection.filters(), sets.with_any_term(terms(selection))]


def every_line(selection: Selection) -> Iterator[Line]:
    lines = _Lines(selection)
    if order := order_of(selection.query):
        yield from lines.written(lines.ordered(order, len(lines.found)))
        return
    hits = ranking.every(selection.build, _having(selection), selection.score(), selection.query.sort)
    while rows := [hit.row for hit in islice(hits, _BATCH)]:
        yield from lines.written(covered(*lines.on(rows)))


def pages_of_lines(selection: Selection) -> list[int]:
    """The rows of the first `rows` lines, for a question with a `line_order`."""
    lines, query = _Lines(selection), selection.query
    first = lines.ordered(order_of(query) or "date", query.rows)
    return list(dict.fromkeys(lines.found.row[first].tolist()))


def _of_pages(lines: _Lines, hits: list[Ranked]) -> tuple[np.ndarray, int, bool]:
    """The lines of as many pages as a reply holds, their number, and whether it is full."""
    firsts, sizes = lines.on([hit.row for hit in hits])
    # A page is cut only if it is too long by itself.
    taken = min(len(hits), max(1, int(np.searchsorted(np.cumsum(sizes), MOST_LINES, "right"))))
    return covered(firsts[:taken], sizes[:taken])[:MOST_LINES], taken, sizes.sum() > MOST_LINES


def concordance(selection: Selection) -> Concordance:
    build, query, lines = selection.build, selection.query, _Lines(selection)
    notices = [*selection.notices, *[sampled(query.sample)] * (query.sample > 1)]
    pages = np.flatnonzero(np.bincount(lines.found.row))
    if order := order_of(query):
        shown = lines.ordered(order, query.start + query.rows)[query.start :]
        taken, listed = len(shown), len(lines.found)
    else:
        found = ranking.ranked(
            build, _having(selection), selection.score(), query.sort, start=query.start, rows=query.rows
        )
        (shown, taken, is_full), listed = _of_pages(lines, found.hits), found.total
        if is_full:
            notices.append(
                _("At most %(most)s lines are shown at once; the download has all.", most=number(MOST_LINES))
            )
    cause, blamed = (None, []) if len(shown) else _cause(selection, len(pages))
    return Concordance(
        build.id,
        notices,
        len(pages),
        len(lines.found),
        text_of(build).works(pages),
        None if lines.neighbours is None else len(lines.neighbours),
        order,
        query.start + taken < listed,
        list(lines.written(shown)),
        query.start + taken,
        cause,
        blamed,
    )


def _cause(selection: Selection, having: int) -> tuple[str, list[Cause]]:
    if having:
        return _(
            "%(count)s pages have your words, but none is in this part of the list.", count=number(having)
        ), []
    if unfiltered := len(occurring(selection)):
        return _("None of the %(count)s lines has this neighbour or phrase.", count=number(unfiltered)), []
    return why_no_line(selection, "concordance")
