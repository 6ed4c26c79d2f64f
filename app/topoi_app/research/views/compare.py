"""Two or more sub-collections compared, with intervals clustered by work."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product
from typing import NamedTuple

import numpy as np
from babel.lists import format_list

from topoi.errors import TopoiError
from topoi.i18n import _, language
from topoi.steps import TIME_FIELDS
from topoi_app.research.corpus.topics import TopicCard
from topoi_app.research.matching.selection import Selection
from topoi_app.research.stats import estimates
from topoi_app.research.stats.accuracy import Corrected
from topoi_app.research.stats.estimates import Estimate, Sums
from topoi_app.research.views.auditing.audit import Audit
from topoi_app.research.views.auditing.correcting import ChartReport, Difference, applied
from topoi_app.research.views.counting import measures, tally
from topoi_app.research.views.counting.groups import (
    Group,
    Hold,
    check_field,
    doubtful,
    groups,
    held_fields,
    known_cells,
    left_out,
)
from topoi_app.research.views.counting.sentences import sentence, with_held
from topoi_app.research.views.counting.tally import Quantity
from topoi_app.research.views.counting.verdicts import Reading, Side, Sides, Verdict
from topoi_app.research.views.table import Table


@dataclass(frozen=True)
class GroupResult:
    name: str
    link: str
    works: int
    volumes: int
    # Without the blank ones.
    pages: int
    words: int
    matches: int
    matching_works: int
    share: Estimate
    proportion: Estimate | None
    # Where it is the measure, or decides a verdict.
    rate: Estimate | None
    # Of more than two groups, each is set against the rest of the scope.
    against_rest: Verdict | None
    against_rest_adjusted: Verdict | None
    # With an audit: its corrected share.
    audited: Corrected | None = None


@dataclass(frozen=True)
class Unknown:
    field: str
    pages: int
    link: str


class Point(NamedTuple):
    """A row of the chart."""

    name: str
    measure: str
    estimate: Estimate
    link: str


@dataclass(frozen=True)
class Comparison:
    """The top-level figures are those of the verdict: the first group minus the second."""

    build: str
    notices: list[str]
    measure: str
    # Those that `proportion` is of.
    topics: list[TopicCard]
    sentence: str
    # Of more than two groups: one sentence about them all.
    summary: str | None
    difference: float | None
    low: float | None
    high: float | None
    verdict: Verdict
    raw: Reading
    # The fields held constant, with a comma between two.
    hold: str
    # The same, in the reader's language.
    hold_name: str
    adjusted: Verdict | None
    adjusted_sentence: str | None
    groups: list[GroupResult]
    # Whether the chart orders them by their values.
    by_value: bool
    # Pages that are in both of the first two groups.
    overlap: int
    unknown: list[Unknown]
    # Pages of the scope that count nowhere.
    blank: int
    audit: ChartReport | None
    # `verdict` and `adjusted`, corrected by it.
    audited: Difference | None
    audited_adjusted: Difference | None

    def headline(self) -> list[str]:
        corrected = [each.sentence for each in (self.audited, self.audited_adjusted) if each]
        said = [self.summary] if self.summary else [self.sentence, self.adjusted_sentence, *corrected]
        return [*filter(None, said), *(self.audit.sentences() if self.audit else [])]

    def readings(self) -> list[tuple[str, Reading]]:
        """Every contrast of the first two groups, with what was held constant for it."""
        return [*_readings(self.verdict), *_readings(self.adjusted, self.hold_name)]

    def ranked(self) -> list[GroupResult]:
        """The groups of a split by their value; times and her own groups in their order."""
        if not self.by_value:
            return self.groups
        return sorted(self.groups, key=lambda group: -(getattr(group, self.measure).value or 0))

    def points(self) -> list[Point]:
        """Each group as it is, then the first two as each further reading has them."""
        found = []
        for measure, group in product(dict.fromkeys([self.measure, "rate"]), self.ranked()):
            if estimate := getattr(group, measure):
                found.append(Point(group.name, measure, estimate, group.link))
            if measure == "share" and group.audited:
                name = _("%(name)s (corrected)", name=group.name)
                found.append(Point(name, measure, group.audited.with_works, group.link))
        for held, reading in self.readings():
            if held or reading.measure == "pooled":
                for group, estimate in zip(self.groups, (reading.a, reading.b), strict=False):
                    name = f"{group.name} ({held})" if held else group.name
                    found.append(Point(name, reading.measure, estimate, group.link))
        return found

    def table(self) -> Table:
        rows: list[list] = []

        def add(name: str, measure: str, estimate: Estimate | None, group: GroupResult | None = None) -> None:
            sizes = (
                [group.works, group.volumes, group.pages, group.matches, group.words] if group else [None] * 5
            )
            if estimate:
                rows.append([name, measure, estimate.value, estimate.low, estimate.high, *sizes])

        def add_verdict(
            names: list[str], verdict: Verdict | None, hold: str = "", *, means: bool = False
        ) -> None:
            for _name, reading in _readings(verdict):
                held = _held(reading.basis, hold)
                if means and (held or reading.measure == "pooled"):
                    add(names[0], reading.measure + held, reading.a)
                    add(names[1], reading.measure + held, reading.b)
                add(" / ".join(names), f"{reading.measure} difference{held}", reading.difference)
                add(" / ".join(names), f"{reading.measure} ratio{held}", reading.ratio)

        for group in self.groups:
            for measure in ("share", "proportion", "rate"):
                add(group.name, measure, getattr(group, measure), group)
            if own := group.audited:
                add(group.name, "audited share of these pages", Estimate(own.value, own.low, own.high))
                add(group.name, "audited share", own.with_works)
            add_verdict([group.name, "rest"], group.against_rest)
            add_verdict([group.name, "rest"], group.against_rest_adjusted, self.hold)
        pair = [group.name for group in self.groups[:2]]
        add_verdict(pair, self.verdict, means=True)
        add_verdict(pair, self.adjusted, self.hold, means=True)
        for gap, hold in ((self.audited, ""), (self.audited_adjusted, self.hold)):
            if gap:
                add(" / ".join(pair), f"audited share difference{_held(gap.basis, hold)}", gap.estimate)
        sizes = ["works", "volumes", "pages", "matches", "words"]
        return Table(["group", "measure", "value", "low", "high", *sizes], rows)


def _held(basis: str, hold: str) -> str:
    """For a table, whose words are not translated."""
    return ", at equal page length" * (basis == "length") + f", {hold} held constant" * bool(hold)


def _readings(verdict: Verdict | None, hold: str = "") -> Iterator[tuple[str, Reading]]:
    """The plain one first."""
    both = filter(None, [verdict, verdict and verdict.other])
    for reading in sorted(both, key=lambda each: each.basis != "plain"):
        held = [_("%(field)s held constant", field=hold)] * bool(hold)
        yield ", ".join(held + [_("at equal page length")] * (reading.basis == "length")), reading


def compared_groups(selection: Selection) -> list[Group]:
    if len(found := groups(selection)) < 2:
        raise TopoiError(
            _("A comparison needs two groups: define one with `a`, or split by a field with several values.")
        )
    return found


def compare(selection: Selection, audit: Audit | None = None) -> Comparison:
    query, build = selection.query, selection.build
    if not query.asks:
        raise TopoiError(_("Say what to compare: give a concept or keywords."))
    found = compared_groups(selection)
    hold = held_fields(selection)
    verdict, adjusted = _verdicts(selection, found[0].sliced, found[1].sliced, hold)
    against_rest = [
        _verdicts(selection, group.sliced, _rest(selection, group), hold) if len(found) > 2 else (None, None)
        for group in found
    ]
    verdicts = filter(None, [verdict, adjusted, *(each for both in against_rest for each in both)])
    rated = any(each.measure == "rate" for own in verdicts for _name, each in _readings(own))
    results = [
        _result(selection, group, *both, rated=rated) for group, both in zip(found, against_rest, strict=True)
    ]
    corrector, unaudited = applied(selection, audit, found)
    if corrector:
        shares = corrector.shares([each.share for each in results])
        results = [replace(each, audited=own) for each, own in zip(results, shares, strict=True)]
    names = found[0].name, found[1].name
    return Comparison(
        build.id,
        selection.notices + left_out(selection, found) + tally.unmeasured(selection) + unaudited,
        query.measure,
        list(map(build.card, selection.measured_topics)),
        sentence(selection, verdict, *names),
        _summary(selection, results, hold) if len(results) > 2 else None,
        verdict.difference.value,
        verdict.difference.low,
        verdict.difference.high,
        verdict,
        verdict.plain,
        ", ".join(map(build.fields.written, hold)),
        format_list(list(map(build.fields.spoken, hold)), locale=language.get()),
        adjusted,
        sentence(selection, adjusted, *names, hold) if adjusted else None,
        results,
        len(results) > 2 and bool(query.split) and check_field(selection, query.split) not in TIME_FIELDS,
        overlap(*found[:2]),
        _unknown(selection, found),
        tally.blank_pages(selection),
        corrector.report() if corrector else None,
        corrector.difference(verdict, ()) if corrector else None,
        corrector.difference(adjusted, hold) if corrector and adjusted else None,
    )


def _verdicts(selection: Selection, a: Side, b: Side, hold: Hold) -> tuple[Verdict, Verdict | None]:
    return Sides(selection, a, b).verdict(), Sides(selection, a, b, hold).verdict() if hold else None


def _rest(selection: Selection, group: Group) -> Side:
    known = [cells[tally.slices(selection.build).cell] for cells in doubtful(selection, group).values()]
    return lambda quantity: reduce(
        Sums.within, known, tally.sliced(selection, quantity).less(group.sliced(quantity))
    )


def _result(
    selection: Selection, group: Group, against_rest: Verdict | None, adjusted: Verdict | None, *, rated: bool
) -> GroupResult:
    cells, shares = selection.build.cells, group.sums("share")
    present = shares.pages > 0

    def mean(measure: Quantity) -> Estimate:
        return measures.scaled(estimates.mean(group.sums(measure).take(present)), measure)

    return GroupResult(
        group.name,
        group.link("search"),
        len(np.unique(cells.work[present])),
        len(np.unique(cells.volume[present])),
        int(shares.pages.sum()),
        int(group.sums("length").total.sum()),
        int(shares.matches.sum()),
        len(np.unique(cells.work[shares.matches > 0])),
        mean("share"),
        mean("proportion") if selection.measured_topics else None,
        mean("rate") if rated else None,
        against_rest,
        adjusted,
    )


def overlap(a: Group, b: Group) -> int:
    if a.cells is not None and b.cells is not None:
        return int(tally.pages(a.selection)[a.cells & b.cells].sum())
    return int(tally.pages(a.selection.but(a.selection.query.within(b.conditions))).sum())


def _unknown(selection: Selection, found: list[Group]) -> list[Unknown]:
    """For each field that defines a group, the pages of the scope that have no value in it."""
    known = known_cells(selection, [text for group in found for text in group.conditions])
    pages = tally.pages(selection)
    return [
        Unknown(field, int(pages[~cells].sum()), tally.link(selection, f"{field}:"))
        for field, cells in known.items()
    ]


def _summary(selection: Selection, results: list[GroupResult], hold: Hold) -> str | None:
    measure = selection.query.measure
    values = {group.name: value for group in results if (value := getattr(group, measure).value) is not None}
    if not values:
        return None
    least, most = min(values, key=values.__getitem__), max(values, key=values.__getitem__)
    verdicts = [each for group in results if (each := group.against_rest_adjusted or group.against_rest)]
    clear = sum(bool(each.difference.side) for each in verdicts)
    said = [
        _(
            "The %(count)s groups range from %(x)s in “%(a)s” to %(y)s in “%(b)s” (%(measure)s).",
            count=len(results),
            a=least,
            b=most,
            x=measures.amount(values[least], measure),
            y=measures.amount(values[most], measure),
            measure=measures.title(measure),
        ),
        with_held(
            selection,
            hold,
            _(
                "For %(clear)s of them, the interval of the difference from the rest excludes zero.",
                clear=clear,
            ),
        ),
    ]
    both = [(each.difference.side, each.other.difference.side) for each in verdicts if each.other]
    if any(bool(own) != bool(other) for own, other in both):
        otherwise = clear + sum(bool(other) - bool(own) for own, other in both)
        said.append(
            _("At equal length it does for %(count)s.", count=otherwise)
            if selection.build.settings.articles
            else _(
                "That allows for the length of pages; without that, the number is %(count)s.",
                count=otherwise,
            )
        )
    return " ".join(said)
