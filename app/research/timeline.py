"""A question through time."""

from dataclasses import dataclass

import numpy as np

from app.i18n import _, number
from app.research import estimates, tally
from app.research.estimates import Estimate, Sums
from app.research.groups import Group, Tallies, groups
from app.research.selection import Selection
from app.research.table import Table
from app.research.topics import TopicCard, TopicId
from topoi.errors import TopoiError

MAX_BINS = 3000
MAX_SERIES = 8
MAX_TOPIC_CHARTS = 6
DEFAULT_WINDOW = 5
WHEN = "__when__"


@dataclass(frozen=True)
class Bin:
    """`low`, `high` and `smoothed` are in the chosen measure. A bin without pages has no values."""

    year: int
    month: int | None
    # What stands for WHEN in a link to this bin's pages.
    when: str
    pages: int
    matches: int
    works: int
    share: float | None
    proportion: float | None
    low: float | None
    high: float | None
    smoothed: Estimate


@dataclass(frozen=True)
class Undated:
    pages: int
    matches: int


@dataclass(frozen=True)
class Series:
    name: str
    # "question", "keywords", "concept" or "group".
    kind: str
    link: str
    bins: list[Bin]
    undated: Undated


@dataclass(frozen=True)
class TopicBin:
    year: int
    month: int | None
    when: str
    # Pages with at least one word of the topic's model: the denominator of `proportion`.
    pages: int
    strongest: int
    proportion: float | None
    smoothed: float | None


@dataclass(frozen=True)
class TopicCourse:
    """Figure 3 of Schnober and Gurevych."""

    card: TopicCard
    # To a bin's pages that have the topic, and to those where it is the strongest.
    link: str
    strongest_link: str
    window: int
    bins: list[TopicBin]


@dataclass(frozen=True)
class Timeline:
    build: str
    notices: list[str]
    measure: str
    bin: str
    window: int
    bins: list[Bin]
    undated: Undated
    scope_link: str
    # The curves to draw; the first is the whole question unless groups are compared.
    series: list[Series]
    topics: list[TopicCourse]

    def table(self) -> Table:
        columns = [
            "series",
            "year",
            "month",
            "pages",
            "works",
            "matches",
            "share",
            "proportion",
            "low",
            "high",
        ]
        rows: list[list] = []
        for series in self.series:
            rows += [
                [
                    series.name,
                    *(getattr(each, name) for name in columns[1:]),
                    *vars(each.smoothed).values(),
                    None,
                ]
                for each in series.bins
            ]
            rows.append(
                [series.name, None, None, series.undated.pages, None, series.undated.matches, *[None] * 8]
            )
        for course in self.topics:
            rows += [
                [
                    course.card.id,
                    b.year,
                    b.month,
                    b.pages,
                    *[None] * 3,
                    b.proportion,
                    None,
                    None,
                    b.smoothed,
                    None,
                    None,
                    b.strongest,
                ]
                for b in course.bins
            ]
        return Table([*columns, "smoothed", "smoothed_low", "smoothed_high", "strongest"], rows)


class Axis:
    """Evenly spaced bins from the first to the last dated page of a scope, and the cells in each."""

    def __init__(self, selection: Selection) -> None:
        query, cells = selection.query, selection.build.cells
        self.unit = query.bin
        self.window = query.window or (DEFAULT_WINDOW if self.unit == "year" else 1)
        steps = {"month": cells.year * 12 + cells.month - 1, "year": cells.year, "decade": cells.year // 10}[
            self.unit
        ]
        self.undated = np.isnan(steps)
        dated = np.flatnonzero(~self.undated & (tally.pages(selection) > 0))
        self._cells = dated[np.argsort(steps[dated], kind="stable")]
        ordered = steps[self._cells].astype(int)
        self.steps = range(ordered[0], ordered[-1] + 1) if len(ordered) else range(0)
        if len(self.steps) > MAX_BINS:
            raise TopoiError(
                _(
                    "This chart would have over %(most)s steps; choose longer steps or fewer years.",
                    most=number(MAX_BINS),
                )
            )
        self._firsts = np.searchsorted(ordered, range(self.steps.start, self.steps.stop + 1))

    def cells(self, position: int, window: int = 1) -> np.ndarray:
        first, last = max(0, position - (window - 1) // 2), min(len(self.steps), position + window // 2 + 1)
        return self._cells[self._firsts[first] : self._firsts[last]]

    def add(self, values: np.ndarray, window: int = 1) -> np.ndarray:
        running = np.concatenate([[0], np.cumsum(values[self._cells])])[self._firsts]
        positions = np.arange(len(self.steps))
        last = np.minimum(len(self.steps), positions + window // 2 + 1)
        return running[last] - running[np.maximum(0, positions - (window - 1) // 2)]

    def means(self, sums: Sums, window: int = 1) -> list[float | None]:
        """None where the bin itself has no pages, so that a window does not paper over a gap."""
        parts = zip(
            self.add(sums.pages), self.add(sums.total, window), self.add(sums.pages, window), strict=True
        )
        return [float(total / pages) if own else None for own, total, pages in parts]

    def date(self, step: int) -> tuple[int, int | None, str]:
        """Year, month, and the value for a filter."""
        if self.unit == "month":
            return step // 12, step % 12 + 1, f"{step // 12}-{step % 12 + 1:02}"
        year = step * 10 if self.unit == "decade" else step
        return year, None, str(year)


def timeline(selection: Selection) -> Timeline:
    query, axis, tallies = selection.query, Axis(selection), Tallies()

    def curve(kind: str, group: Group) -> Series:
        return _series(kind, group, axis, tallies)

    whole = curve("question", Group(_name(selection), [], selection))
    if compared := groups(selection):
        series = [curve("group", group) for group in compared[:MAX_SERIES]]
    elif query.apart and len(selection.concepts) > 1:
        alone = [selection.but(query.but(concept=[text])) for text in query.concept]
        series = [whole, *(curve("concept", Group(_name(each), [], each)) for each in alone)]
    elif (
        query.rank != "keywords"
        and query.measure == "share"
        and all(c.seeds for c in selection.concepts)
        and query.concept
    ):
        by_keywords = selection.but(query.but(rank="keywords", cut=None, missed=False))
        series = [whole, curve("keywords", Group(_("by keywords alone"), [], by_keywords))]
    else:
        series = [whole]
    courses = [topic_course(selection, topic, axis) for topic in selection.leading_topics[:MAX_TOPIC_CHARTS]]
    return Timeline(
        selection.build.id,
        selection.notices,
        query.measure,
        axis.unit,
        axis.window,
        whole.bins,
        whole.undated,
        selection.scope_query().within([f"{axis.unit}:{WHEN}"]).link("search"),
        series,
        courses,
    )


def _name(selection: Selection) -> str:
    return " + ".join(concept.name for concept in selection.concepts) or selection.query.q or _("all pages")


def _series(kind: str, group: Group, axis: Axis, tallies: Tallies) -> Series:
    measure = group.selection.query.measure
    shares, chosen = tallies.of(group, "share"), tallies.of(group, measure)
    pages, matches = (axis.add(values).astype(int).tolist() for values in (shares.pages, shares.matches))
    share = axis.means(shares)
    has_proportion = (kind == "question" and group.selection.leading_topics) or measure == "proportion"
    proportion = axis.means(tallies.of(group, "proportion")) if has_proportion else [None] * len(pages)
    bins = []
    for i, step in enumerate(axis.steps):
        cells = axis.cells(i)
        own = estimates.mean(chosen.take(cells))
        pooled = (
            own
            if axis.window == 1 or own.value is None
            else estimates.mean(chosen.take(axis.cells(i, axis.window)))
        )
        works = len(set(shares.work[cells][shares.pages[cells] > 0].tolist()))
        year, month, when = axis.date(step)
        bins.append(
            Bin(
                year,
                month,
                when,
                pages[i],
                matches[i],
                works,
                share[i],
                proportion[i],
                own.low,
                own.high,
                pooled,
            )
        )
    undated = Undated(int(shares.pages[axis.undated].sum()), int(shares.matches[axis.undated].sum()))
    return Series(group.name, kind, group.link("search", f"{axis.unit}:{WHEN}"), bins, undated)


def topic_course(selection: Selection, topic: TopicId, axis: Axis) -> TopicCourse:
    sums, query = tally.proportions(selection, [topic]), selection.query
    counts = (
        axis.add(values).astype(int).tolist() for values in (sums.pages, tally.strongest(selection, topic))
    )
    values = zip(axis.steps, *counts, axis.means(sums), axis.means(sums, axis.window), strict=True)
    bins = [TopicBin(*axis.date(step), *rest) for step, *rest in values]
    having = query.but(concept=[str(topic)], build=selection.build.id, rank="paper", cut=0, missed=False)
    having = having.within([f"{axis.unit}:{WHEN}"])
    links = having.link("search"), having.within([f"strongest:{topic}"]).link("search")
    return TopicCourse(selection.build.card(topic), *links, axis.window, bins)
