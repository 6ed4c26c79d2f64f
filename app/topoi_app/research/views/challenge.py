"""Rerun a comparison in the ways that a reviewer would ask for."""

from dataclasses import dataclass
from typing import Literal

from topoi.i18n import _, number
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.query import Query
from topoi_app.research.stats.estimates import Estimate
from topoi_app.research.stats.influence import most_influential
from topoi_app.research.views.auditing.audit import Audit
from topoi_app.research.views.auditing.correcting import ChartReport
from topoi_app.research.views.compare import compare, compared_groups
from topoi_app.research.views.counting import tally
from topoi_app.research.views.counting.groups import Hold, held_fields
from topoi_app.research.views.counting.sentences import sentence
from topoi_app.research.views.counting.verdicts import Sides
from topoi_app.research.views.table import Table

POOR_OCR = 0.9
# A trial is idle if it leaves no page out.
Outcome = Literal["holds", "fails", "untestable", "idle"]


@dataclass(frozen=True)
class Trial:
    name: str
    link: str
    measure: str
    difference: Estimate
    # Whether the conclusion (more, less, or no clear difference) stays what it was.
    verdict: Outcome


@dataclass(frozen=True)
class Challenge:
    build: str
    notices: list[str]
    conclusion: str
    sentence: str
    link: str
    measure: str
    original: Estimate
    trials: list[Trial]
    audit: ChartReport | None

    def table(self) -> Table:
        rows = [[_("As asked"), *vars(self.original).values(), None, self.measure]]
        rows += [[t.name, *vars(t.difference).values(), t.verdict, t.measure] for t in self.trials]
        return Table(["trial", "difference", "low", "high", "verdict", "measure"], rows)


def _sides(selection: Selection, hold: Hold) -> Sides:
    a, b = compared_groups(selection)[:2]
    return Sides(selection, a.sliced, b.sliced, hold)


def _pages(sides: Sides) -> list[float]:
    return [each("length").pages.sum() for each in (sides.a, sides.b)]


def _outcome(original: Estimate, trial: Estimate) -> Outcome:
    if None in (original.side, trial.side):
        return "untestable"
    return "holds" if original.side == trial.side else "fails"


def challenge(selection: Selection, audit: Audit | None = None) -> Challenge:
    query, cells, fields = selection.query, selection.build.cells, selection.build.fields
    first, second = compared_groups(selection)[:2]
    if query.split:
        # Leaving pages out could change which values come first.
        query = query.but(split="", a=first.conditions, b=second.conditions, c=[], d=[], e=[], f=[])
    hold = held_fields(selection)
    sides = _sides(selection.but(query), hold)
    asked = sides.verdict()
    original, (a, b) = asked.difference, sides.sums(asked.basis, asked.measure)
    variants: dict[str, Query] = {}
    if influence := most_influential(a, b, cells.volume, cells.volume, away=original.side == 0):
        volume = cells.volume_ids[influence.key]
        name = _("Without the most influential volume, %(title)s", title=cells.title(volume))
        variants[name] = query.within(["-" + fields.ours("volume", volume)])
    variants[_("Without reprints")] = query.but(reprints="once")
    variants[_("Without pages of OCR quality below %(score)s", score=number(POOR_OCR, 2))] = query.within(
        [fields.ours("ocr", f"{POOR_OCR}..")]
    )
    seeded = query.concept and all(concept.seeds for concept in selection.concepts)
    # A rate counts nothing but the seeds as it is.
    if seeded and query.rank != "keywords" and asked.measure != "rate":
        by_keywords = query.but(rank="keywords", cut=None, missed=False, measure="share")
        variants[_("With keywords alone (share of pages)")] = by_keywords
    trials = []
    for name, variant in variants.items():
        varied = _sides(selection.but(variant), hold)
        found = varied.verdict()
        outcome = _outcome(original, found.difference)
        if outcome != "untestable" and variant.rank == query.rank and _pages(varied) == _pages(sides):
            outcome = "idle"
        trials.append(
            Trial(name, variant.but(audit="").link("compare"), found.measure, found.difference, outcome)
        )
    # For articles the verdict is the plain one, and a reviewer will ask about their length.
    if asked.basis == "plain" and (level := asked.other):
        outcome = _outcome(original, level.difference)
        trials.append(
            Trial(_("At equal length"), query.link("compare"), level.measure, level.difference, outcome)
        )
    notices, audited = selection.notices + tally.unmeasured(selection), None
    if query.audit:
        # The very figures that the comparison shows.
        compared = compare(selection, audit)
        notices, audited = compared.notices, compared.audit
        if gap := compared.audited_adjusted or compared.audited:
            outcome, link = _outcome(original, gap.estimate), selection.query.link("compare")
            trials.append(Trial(_("Corrected by the audit"), link, "share", gap.estimate, outcome))
    return Challenge(
        selection.build.id,
        notices,
        sentence(selection, asked, first.name, second.name, hold),
        _sentence(trials),
        query.link("compare"),
        asked.measure,
        original,
        trials,
        audited,
    )


def _sentence(trials: list[Trial]) -> str:
    verdicts = [trial.verdict for trial in trials if trial.verdict != "idle"]
    if not verdicts:
        return _("No trial leaves a page out, so there is nothing to challenge the conclusion with.")
    if "fails" in verdicts:
        return _(
            "The conclusion changes in %(some)s of %(all)s trials; report it with that caveat.",
            some=verdicts.count("fails"),
            all=len(verdicts),
        )
    if "untestable" in verdicts:
        return _(
            "Too few works match to test the conclusion in %(some)s of %(all)s trials.",
            some=verdicts.count("untestable"),
            all=len(verdicts),
        )
    return _("The conclusion holds in all %(all)s trials.", all=len(verdicts))
