"""A question through time."""

from dataclasses import dataclass, replace
from typing import Any

from topoi.i18n import _, number, written_date
from topoi.steps import Unit
from topoi_app.research.corpus.topics import TopicCard, TopicId
from topoi_app.research.matching.selection import Selection
from topoi_app.research.stats.accuracy import Corrected
from topoi_app.research.stats.estimates import Estimate, Sums
from topoi_app.research.views.auditing.audit import Audit
from topoi_app.research.views.auditing.correcting import (
    AUDITED_COLUMNS,
    ChartReport,
    Corrector,
    applied,
    audited_cells,
)
from topoi_app.research.views.counting import measures, tally, trends
from topoi_app.research.views.counting.axis import Axis, Dated
from topoi_app.research.views.counting.groups import (
    MAX_SPLIT,
    Group,
    check_field,
    groups,
    left_out,
)
from topoi_app.research.views.counting.verdicts import Basis
from topoi_app.research.views.table import Table

# In all series together. It bounds the reply where a split meets many steps.
MAX_POINTS = 24_000
MAX_TOPIC_CHARTS = 6
_UNAUDITED: dict[str, Any] = {"audited": None, "audited_smoothed": None}


@dataclass(frozen=True)
class Bin(Dated):
    """`low`, `high` and `smoothed` are in the chosen measure. A bin without pages has no values."""

    pages: int
    matches: int
    works: int
    words: int
    share: float | None
    proportion: float | None
    rate: float | None
    low: float | None
    high: float | None
    smoothed: Estimate
    # With an audit: the corrected share of this bin, and of its window.
    audited: Corrected | None = None
    audited_smoothed: Corrected | None = None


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
class Level:
    """The curves without the effect of page length. Their counts are the plain ones."""

    basis: Basis
    measure: str
    # Whether the trend is to be read from these; for articles it is not.
    decides: bool
    sentence: str
    series: list[Series]


@dataclass(frozen=True)
class TopicBin(Dated):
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
    sentence: str
    measure: str
    bin: Unit
    window: int
    bins: list[Bin]
    undated: Undated
    scope_link: str
    # Pages that count nowhere.
    blank: int
    # The curves to draw; the first is the whole question unless groups are compared.
    series: list[Series]
    # None where page length does not change them.
    level: Level | None
    # The pages that are in no series, since they have no value in the field of `split`.
    ungrouped: int
    # The topics that `proportion` is of, and the leading topics of all models one by one.
    measured: list[TopicCard]
    topics: list[TopicCourse]
    audit: ChartReport | None

    def headline(self) -> list[str]:
        said = [self.sentence, self.level.sentence] if self.level else [self.sentence]
        return said + (self.audit.sentences() if self.audit else [])

    def table(self) -> Table:
        date = ["year", "month", *["day"] * (self.bin in ("day", "week"))]
        own = [*date, "pages", "works", "matches", "share", "proportion", "low", "high"]
        columns = ["series", *own, "smoothed", "smoothed_low", "smoothed_high", "strongest", "words", "rate"]
        columns += AUDITED_COLUMNS * bool(self.audit)
        rows: list[dict] = []
        for series in [*self.series, *(self.level.series if self.level else [])]:
            for each in series.bins:
                pooled = zip(
                    ("smoothed", "smoothed_low", "smoothed_high"), vars(each.smoothed).values(), strict=True
                )
                rows.append(vars(each) | dict(pooled, series=series.name) | audited_cells(each.audited))
            rows.append(vars(series.undated) | {"series": series.name})
        rows += [vars(each) | {"series": course.card.id} for course in self.topics for each in course.bins]
        return Table(columns, [list(map(row.get, columns)) for row in rows])


def timeline(selection: Selection, audit: Audit | None = None) -> Timeline:
    query, axis = selection.query, Axis(selection)

    def curve(kind: str, group: Group) -> Series:
        return _series(kind, group, axis)

    everything = Group(_name(selection), [], selection)
    compared = groups(selection, min(MAX_SPLIT, MAX_POINTS // max(1, len(axis.steps))))
    corrector, unaudited = applied(selection, audit, compared)
    audited = corrector.report() if corrector else None
    whole = _corrected(curve("question", everything), everything, everything.sums("share"), axis, corrector)
    courses = [topic_course(selection, topic, axis) for topic in selection.leading_topics[:MAX_TOPIC_CHARTS]]
    series = [
        _corrected(curve("group", each), each, each.sums("share"), axis, corrector) for each in compared
    ]
    series = series or [whole, *(curve(kind, group) for kind, group in _beside(selection))]
    return Timeline(
        selection.build.id,
        [*selection.notices, *left_out(selection, compared), *tally.unmeasured(selection), *unaudited],
        _sentence(whole),
        query.measure,
        axis.unit,
        axis.window,
        whole.bins,
        whole.undated,
        tally.link(selection, axis.filter),
        tally.blank_pages(selection),
        series,
        _level(compared or [everything], series, axis, corrector),
        _ungrouped(selection),
        list(map(selection.build.card, selection.measured_topics)),
        courses,
        audited,
    )


def _beside(selection: Selection) -> list[tuple[str, Group]]:
    """The curves that go with that of a question without groups, each with its kind."""
    query = selection.query
    if query.apart and len(selection.concepts) > 1:
        alone = (selection.but(query.but(concept=[text])) for text in query.concept)
        return [("concept", Group(_name(each), [], each)) for each in alone]
    is_seeded = query.concept and all(concept.seeds for concept in selection.concepts)
    if is_seeded and query.rank != "keywords" and query.measure == "share":
        by_keywords = selection.but(query.but(rank="keywords", cut=None, missed=False))
        return [("keywords", Group(_("by keywords alone"), [], by_keywords))]
    return []


def _sentence(whole: Series) -> str:
    if pages := sum(each.pages for each in whole.bins):
        matches = sum(each.matches for each in whole.bins)
        return _("%(matches)s of %(pages)s dated pages match.", matches=number(matches), pages=number(pages))
    if whole.undated.pages:
        return _("None of these pages has a date that is exact enough for this chart.")
    return _("No page passes these filters and keywords.")


def _ungrouped(selection: Selection) -> int:
    if not selection.query.split:
        return 0
    values = selection.build.cells.values(check_field(selection, selection.query.split))
    return int(tally.pages(selection).sum(where=[not each for each in values]))


def _name(selection: Selection) -> str:
    return " + ".join(concept.name for concept in selection.concepts) or selection.query.q or _("all pages")


def _series(kind: str, group: Group, axis: Axis) -> Series:
    measure, shares = group.selection.query.measure, group.sums("share")
    pages, matches, words = (
        axis.add(values).astype(int).tolist()
        for values in (shares.pages, shares.matches, group.sums("length").total)
    )
    has_proportion = kind == "question" and group.selection.measured_topics
    proportion = axis.means(group.sums("proportion")) if has_proportion else [None] * len(pages)
    columns: dict[str, list] = {
        "pages": pages,
        "matches": matches,
        "works": axis.works(shares),
        "words": words,
    }
    columns |= {"share": axis.means(shares), "proportion": proportion, "rate": [None] * len(pages)}
    columns |= _measured(group.sums(measure), measure, axis)
    bins = [Bin.at(axis.unit, *each) for each in zip(axis.steps, *columns.values(), strict=True)]
    undated = Undated(int(shares.pages[axis.undated].sum()), int(shares.matches[axis.undated].sum()))
    return Series(group.name, kind, group.link("search", axis.filter), bins, undated)


def _measured(sums: Sums, measure: str, axis: Axis) -> dict[str, list]:
    """The fields of the bins that are in a measure, in their order."""
    by_window = {
        window: [measures.scaled(each, measure) for each in axis.estimates(sums, window)]
        for window in {1, axis.window}
    }
    alone, pooled = by_window[1], by_window[axis.window]
    return {
        measures.column(measure): [each.value for each in alone],
        "low": [each.low for each in alone],
        "high": [each.high for each in alone],
        "smoothed": [own if own.value is None else wide for own, wide in zip(alone, pooled, strict=True)],
    }


def _corrected(series: Series, group: Group, shares: Sums, axis: Axis, corrector: Corrector | None) -> Series:
    if not (corrector and axis.steps):
        return series
    found = corrector.curve(group, shares, axis)
    bins = [
        replace(each, audited=own, audited_smoothed=pooled)
        for each, (own, pooled) in zip(series.bins, found, strict=True)
    ]
    return replace(series, bins=bins)


def _level(
    compared: list[Group], series: list[Series], axis: Axis, corrector: Corrector | None
) -> Level | None:
    plain = series[: len(compared)]
    if not (
        found := trends.levelled(compared, axis, [[each.smoothed for each in own.bins] for own in plain])
    ):
        return None
    how = _("at equal page length") if found.basis == "length" else measures.title(found.measure)
    level = []
    for own, group, sums in zip(plain, compared, found.sums, strict=True):
        columns = _measured(sums, found.measure, axis)
        changes = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
        bins = [Bin(**vars(each) | _UNAUDITED | new) for each, new in zip(own.bins, changes, strict=True)]
        curve = replace(own, name=f"{own.name} ({how})", bins=bins)
        level.append(_corrected(curve, group, sums, axis, corrector if found.basis == "length" else None))
    points = [
        (length, own, each, without)
        for group, own, levelled in zip(compared, plain, level, strict=True)
        for length, each, without in zip(
            trends.mean_lengths(group, axis), own.bins, levelled.bins, strict=True
        )
        if each.smoothed.value is not None
    ]
    # The examples are the times of the shortest and the longest pages, among those that have an interval.
    sure = [point for point in points if point[2].smoothed.low is not None]
    points = sorted(sure if len(sure) > 1 else points, key=lambda point: point[0])
    selection, parts = compared[0].selection, {"measure": how}
    for end, (length, own, each, without) in (("short", points[0]), ("long", points[-1])):
        parts |= {
            end: ", ".join([own.name] * (len(plain) > 1) + [written_date(each.when)]),
            f"{end}_words": number(length),
            f"{end}_plain": measures.amount(each.smoothed.value, selection.query.measure),
            f"{end}_level": measures.amount(without.smoothed.value, found.measure),
        }
    said = _(
        "Page length changes this chart: on average a page has from %(short_words)s words (%(short)s) to "
        "%(long_words)s (%(long)s). The figures there are %(short_plain)s and %(long_plain)s as pages "
        "are counted, but %(short_level)s and %(long_level)s (%(measure)s).",
        **parts,
    )
    decides = not selection.build.settings.articles
    advice = (
        _("Read the trend from the latter.")
        if decides
        else _("An article’s length is its own, so read the trend from the former.")
    )
    return Level(found.basis, found.measure, decides, f"{said} {advice}", level)


def topic_course(selection: Selection, topic: TopicId, axis: Axis) -> TopicCourse:
    sums, query = tally.proportions(selection, [topic]), selection.query
    counts = (
        axis.add(values).astype(int).tolist() for values in (sums.pages, tally.strongest(selection, topic))
    )
    values = zip(axis.steps, *counts, axis.means(sums), axis.means(sums, axis.window), strict=True)
    bins = [TopicBin.at(axis.unit, *each) for each in values]
    having = query.but(concept=[str(topic)], build=selection.build.id, rank="paper", cut=0, missed=False)
    having = having.within([axis.filter])
    links = (
        having.link("search"),
        having.within([selection.build.fields.ours("strongest", topic)]).link("search"),
    )
    return TopicCourse(selection.build.card(topic), *links, axis.window, bins)
