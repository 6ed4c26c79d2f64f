"""The words that stand near hers, in all pages and group by group."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from topoi.i18n import _, number
from topoi_app.research.matching.selection import Selection
from topoi_app.research.stats import words
from topoi_app.research.stats.uncertainty import MIN_MATCHING_WORKS, divide
from topoi_app.research.views.causes import Cause
from topoi_app.research.views.company.changes import Changes, changes
from topoi_app.research.views.company.surroundings import Portion, Surroundings
from topoi_app.research.views.table import Table

LISTED = 100
_CONFINED = 10
# Words in the picture, and in a sentence.
_PICTURED, _NAMED = 30, 8
# With fewer lines, a group's rates would swamp the picture by chance.
_PICTURED_LINES = 30
# A stop word says something only if it is near this many times as often as anywhere.
_DRAWN = 2


@dataclass(frozen=True)
class Collocate:
    word: str
    # Its occurrences within the span, their logDice, and the works that have any.
    count: int
    score: float
    works: int
    # Its occurrences anywhere on the pages considered.
    frequency: int
    # Whether too few works, or mostly one, account for it.
    confined: bool
    # Whether it is a stop word that is hardly more frequent here than anywhere.
    commonplace: bool
    link: str


@dataclass(frozen=True)
class Company:
    name: str
    conditions: list[str]
    # Of her own words.
    occurrences: int
    works: int
    link: str
    least_works: int
    # The strongest first.
    words: list[Collocate]
    # Those that would be among the strongest, were they not confined.
    confined: list[Collocate]
    sentence: str


@dataclass(frozen=True)
class Across:
    word: str
    # One for each of the `pictured` groups.
    cells: list[Collocate]


@dataclass(frozen=True)
class Collocates(Company):
    build: str
    notices: list[str]
    span: int
    # One page in so many was read.
    sample: int
    groups: list[Company]
    # The positions of the groups that have enough lines, and their strongest words; the first groups' first.
    pictured: list[int]
    across: list[Across]
    changes: Changes | None
    cause: str | None
    causes: list[Cause]

    def headline(self) -> list[str]:
        said = [each.sentence for each in (self.groups if len(self.groups) == 2 else [self])]
        return [self.cause] if self.cause else said + ([self.changes.sentence] if self.changes else [])

    def table(self) -> Table:
        own = ["word", "count", "works", "frequency", "score"]
        against = ["against", "other_count", "other_works", "ratio", "q"]

        def rows() -> Iterator[list]:
            for group in (self, *self.groups):
                for each in (*group.words, *group.confined):
                    kind = "confined" if each.confined else "commonplace" if each.commonplace else "collocate"
                    yield [group.name, kind, *map(vars(each).get, own), *[None] * len(against)]
            for change in self.changes.words if self.changes else ():
                kind = "more" if change.other_count else "new"
                yield [change.group, kind, *map(vars(change).get, own + against)]

        return Table(["group", "kind", *own, *against], rows())


class _Scored:
    """The words around the occurrences of one part, by their columns in the windows."""

    def __init__(
        self, around: Surroundings, part: Portion, least_works: int = 0, whole: "_Scored | None" = None
    ) -> None:
        self._text, self._part, self._lemmas, self._span = around.text, part, around.windows[0], around.span
        self.found, usage = around.found.on(part.pages), around.usage(part.pages)
        self.spread = spread = words.spread(usage, least_works)
        self._frequency = (
            around.text.totals[self._lemmas].astype(int)
            if part.pages.all()
            else around.counts(part, self._lemmas).sum(axis=0)
        )
        self.score = words.log_dice(spread.count, len(self.found), self._frequency)
        expected = self._frequency * divide(usage.size.sum(), around.text.lengths[part.pages].sum())
        undrawn = ~around.text.content[self._lemmas] & (spread.count < _DRAWN * expected)
        # Decided once for all pages, since in a small group chance would decide.
        self.commonplace: np.ndarray = whole.commonplace if whole else undrawn
        repeated = np.flatnonzero(spread.count > 1)
        self._ranked = repeated[np.argsort(-self.score[repeated], kind="stable")]
        self.strongest = self._ranked[~spread.confined[self._ranked]]
        self.telling = self.strongest[~self.commonplace[self.strongest]]

    def listed(self, columns: np.ndarray) -> list[Collocate]:
        spread, names = self.spread, self._text.words(self._lemmas[columns])
        figures = (spread.count, self.score, spread.works, self._frequency, spread.confined, self.commonplace)
        rows = zip(names, *(each[columns].tolist() for each in figures), strict=True)
        return [Collocate(*row, self._part.link(near=row[0])) for row in rows]  # type: ignore[call-arg]

    def company(self, most: int | None) -> Company:
        part, ahead, listed = self._part, self._ranked[: most and LISTED], self.listed(self.strongest[:most])
        works = self._text.works(self.found.row)
        said = _(
            "Your words occur %(count)s times in %(works)s works. "
            "Their strongest company within %(span)s words: %(words)s.",
            count=number(len(self.found)),
            works=number(works),
            span=number(self._span),
            words=", ".join([each.word for each in listed if not each.commonplace][:_NAMED]) or "–",
        )
        return Company(
            part.name,
            part.conditions,
            len(self.found),
            works,
            part.link(),
            self.spread.least,
            listed,
            self.listed(ahead[self.spread.confined[ahead]][: most and _CONFINED]),
            part.saying(said),
        )


def _pictured(groups: list[_Scored]) -> list[int]:
    large = [at for at, each in enumerate(groups) if len(each.found) >= _PICTURED_LINES]
    return large if len(large) > 1 else [at for at, each in enumerate(groups) if len(each.found)]


def _across(groups: list[_Scored], changed: np.ndarray) -> list[Across]:
    """The changed words, then the groups' strongest in turn: only those of five works, if they suffice."""
    telling = [each.telling[each.spread.works[each.telling] >= MIN_MATCHING_WORKS] for each in groups]
    if sum(map(len, telling)) < _PICTURED:
        telling = [each.telling for each in groups]
    by_rank = (own[rank] for rank in range(_PICTURED) for own in telling if rank < len(own))
    columns = np.array(list(dict.fromkeys([*changed[: _PICTURED // 2], *by_rank]))[:_PICTURED], int)
    if len(groups) < 2 or not len(columns):
        return []
    rates = np.array([each.spread.count[columns] / len(each.found) for each in groups])
    columns = columns[np.argsort(divide(np.arange(len(groups)) @ rates, rates.sum(axis=0)), kind="stable")]
    return [
        Across(row[0].word, list(row)) for row in zip(*(each.listed(columns) for each in groups), strict=True)
    ]


def collocates(selection: Selection, *, complete: bool = False) -> Collocates:
    around, most = Surroundings(selection), None if complete else max(LISTED, selection.query.rows)
    # A small group is held to the standard of the largest, or one book would make its collocates.
    works = (around.text.works(around.found.on(each.pages).row) for each in around.groups)
    least = words.least_works(max(works, default=0))
    whole = _Scored(around, around.whole)
    groups = [_Scored(around, each, least, whole) for each in around.groups]
    telling = whole.telling
    changed, columns = changes(around, telling, whole.spread) if len(groups) > 1 else (None, telling[:0])
    pictured, (cause, causes) = _pictured(groups), around.cause("collocates")
    return Collocates(
        **vars(whole.company(most)),
        build=selection.build.id,
        notices=around.notices,
        span=around.span,
        sample=around.sample,
        groups=[each.company(most) for each in groups],
        pictured=pictured,
        across=_across([groups[at] for at in pictured], columns),
        changes=changed,
        cause=cause,
        causes=causes,
    )
