"""Curves, groups and differences, corrected by an audit."""

from dataclasses import dataclass, fields

import numpy as np

from topoi.i18n import _
from topoi_app.research.corpus.members import members
from topoi_app.research.matching.selection import Selection
from topoi_app.research.stats import accuracy
from topoi_app.research.stats.accuracy import Corrected
from topoi_app.research.stats.calibration import Calibration, Counts, Pages
from topoi_app.research.stats.estimates import Estimate, Sums
from topoi_app.research.views.auditing.audit import Audit, key, question_of
from topoi_app.research.views.auditing.drawing import reach_of
from topoi_app.research.views.auditing.report import AuditReport, Evenness, as_numbers, evenness, report
from topoi_app.research.views.auditing.sheet import rebuilt
from topoi_app.research.views.counting import measures, tally
from topoi_app.research.views.counting.axis import Axis
from topoi_app.research.views.counting.groups import Group, Hold
from topoi_app.research.views.counting.sentences import on_basis, with_held
from topoi_app.research.views.counting.verdicts import Basis, Sides, Verdict

AUDITED_COLUMNS = ["audited", "audited_low", "audited_high", "audited_works_low", "audited_works_high"]


@dataclass(frozen=True)
class Difference:
    """The first group's corrected share less the second's. Its limits hold both kinds of error."""

    value: float | None
    low: float | None
    high: float | None
    basis: Basis
    sentence: str

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, self.low, self.high)


@dataclass(frozen=True)
class ChartReport(AuditReport):
    # None without groups.
    groups: Evenness | None

    def evenness(self) -> list[Evenness]:
        return list(filter(None, [self.groups, self.periods]))


def audited_cells(share: Corrected | None) -> dict[str, float | None]:
    """For a table."""
    if not share:
        return {}
    values = share.value, share.low, share.high, share.with_works.low, share.with_works.high
    return dict(zip(AUDITED_COLUMNS, values, strict=True))


def mismatch(selection: Selection, audit: Audit) -> str | None:
    """Why the audit is not one of this question, if it is not."""
    if key(question_of(selection)) != key(audit.question):
        return _("The question has changed since it was audited, so the audit does not apply here.")
    if said := rebuilt(selection.build, audit):
        return said
    if reach_of(selection).digest != audit.digest:
        return _(
            "This question matches other pages than when it was audited, so the audit no longer applies."
        )
    return None


def usable(selection: Selection, audit: Audit | None) -> tuple[AuditReport | None, list[str]]:
    """The report of the audit that the question names, or else what she must be told of it."""
    if not selection.query.audit:
        return None, []
    if not audit:
        return None, [_("There is no such audit, or its owner has not shared it.")]
    if said := mismatch(selection, audit):
        return None, [said]
    return (found, []) if (found := report(audit)).is_ready else (None, [found.sentence])


def applied(
    selection: Selection, audit: Audit | None, groups: list[Group]
) -> tuple["Corrector | None", list[str]]:
    """The same for a chart."""
    found, said = usable(selection, audit)
    if not (audit and found):
        return None, said
    if selection.query.measure != "share":
        return None, [_("An audit corrects the share of pages, and no other measure.")]
    return Corrector(selection, audit, found, groups), []


class Corrector:
    """One calibration, in which each of the groups may err in its own way."""

    def __init__(self, selection: Selection, audit: Audit, found: AuditReport, groups: list[Group]) -> None:
        self._selection, self._report, self._groups = selection, found, groups
        build, reach = selection.build, reach_of(selection)
        self._rows, self._cells = reach.rows, build.bundle.column("cell")[reach.rows]
        self._inside = [self._members(group) for group in groups]
        verdicts = np.full(build.bundle.manifest.pages, np.nan)
        verdicts[[each.row for each in audit.drawn]] = as_numbers(audit.verdicts)
        kind = np.zeros(len(reach.rows), int)
        for inside in self._inside:
            kind = np.unique(2 * kind + inside, return_inverse=True)[1]
        examples = np.unique(kind, return_index=True)[1]
        table = np.array([inside[examples] for inside in self._inside]).reshape(len(groups), len(examples)).T
        pages = Pages(reach.tier, reach.period, reach.taught, kind, np.ones(len(kind)), verdicts[reach.rows])
        self._fitted = Calibration(pages, table, audit.seed)
        each = [self._fitted.counts(np.where(inside, 0, -1), 1) for inside in self._inside]
        self._by_group = Counts(
            *(np.array([vars(own)[part.name][0] for own in each]) for part in fields(Counts))
        )

    def _members(self, group: Group) -> np.ndarray:
        if group.cells is not None:
            return group.cells[self._cells]
        return members(self._selection.build, *group.selection.scope)[self._rows]

    def report(self) -> ChartReport:
        if not self._groups:
            return ChartReport(**vars(self._report), groups=None)
        matches = np.array([(inside & self._fitted.pages.matching).sum() for inside in self._inside])
        names = [group.name for group in self._groups]
        return ChartReport(
            **vars(self._report), groups=evenness(names, self._by_group, matches, of_times=False)
        )

    def curve(
        self, group: Group, shares: Sums, axis: Axis
    ) -> list[tuple[Corrected | None, Corrected | None]]:
        """Of one of the groups, or else of all pages: each bin by itself, and pooled with its window."""
        inside = next(
            (own for each, own in zip(self._groups, self._inside, strict=True) if each is group), True
        )
        counts = self._fitted.counts(np.where(inside, axis.positions[self._cells], -1), len(axis.steps))
        found = [
            accuracy.shares(
                Counts(*(axis.pool(each, window) for each in vars(counts).values())),
                axis.add(shares.pages, window) * (axis.add(shares.pages) > 0),
                axis.estimates(shares, window),
            )
            for window in dict.fromkeys([1, axis.window])
        ]
        return list(zip(found[0], found[-1], strict=True))

    def shares(self, plain: list[Estimate]) -> list[Corrected | None]:
        """Of all the groups."""
        pages = np.array([group.sums("share").pages.sum() for group in self._groups])
        return accuracy.shares(self._by_group, pages, plain)

    def difference(self, verdict: Verdict, hold: Hold) -> Difference:
        """Of the first two groups, on their verdict's basis. No audit counts words: length stands in."""
        selection, (a, b) = self._selection, self._groups[:2]
        basis: Basis = "plain" if verdict.basis == "plain" else "length"
        sides = Sides(selection, a.sliced, b.sliced, hold)
        plain = verdict if verdict.basis == basis else sides.reading(basis, "share")
        if plain.difference.value is None:
            return Difference(None, None, None, basis, _("These groups have no pages to compare so."))
        slices = tally.slices(selection.build).of_page[self._rows]
        weight_a, weight_b = (
            own[slices] * inside for own, inside in zip(sides.page_weights(basis), self._inside, strict=False)
        )
        (gap,) = accuracy.limited(self._fitted.weighted(weight_a - weight_b)[None])
        least_found = float(accuracy.share_found(self._by_group)[:2].min())
        gap = accuracy.with_works(gap, plain.difference, least_found, least=-1)
        said = with_held(selection, hold, on_basis(basis, _compared(gap, a.name, b.name)))
        return Difference(gap.value, gap.low, gap.high, basis, said)


def _compared(gap: Estimate, a: str, b: str) -> str:
    parts = {"a": a, "b": b, "gap": measures.gap(gap, "share")}
    if gap.side is None:
        return _(
            "Corrected by the audit, “%(a)s” differs from “%(b)s” by %(gap)s, but too few works match to "
            "tell that from chance.",
            **parts,
        )
    if gap.side:
        return _(
            "Corrected by the audit, “%(a)s” differs from “%(b)s” beyond chance and the matcher’s error "
            "(%(gap)s).",
            **parts,
        )
    return _(
        "Corrected by the audit, there is no clear difference between “%(a)s” and “%(b)s” (%(gap)s).", **parts
    )
