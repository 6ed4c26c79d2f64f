"""An audit's sheet: its result, and its pages in the served build."""

from dataclasses import dataclass, replace

from topoi.i18n import _, ngettext, number
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.following import anchors, follow
from topoi_app.research.corpus.judged import Verdict
from topoi_app.research.matching.references import Reference, references
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.query import Query
from topoi_app.research.stats.sampling import MATCH_TIERS
from topoi_app.research.views.auditing.audit import Audit, Reading
from topoi_app.research.views.auditing.report import AuditReport, report
from topoi_app.research.views.judging import Deck, deck


@dataclass(frozen=True)
class BlindPage:
    """Nothing tells whether it matches."""

    # In the served build; None if its text is no longer there as it was.
    id: str | None
    verdict: Verdict | None


@dataclass(frozen=True)
class AuditSheet(AuditReport):
    build: str
    notices: list[str]
    # As a query string.
    question: str
    # Whether the corpus and its models are still those that it was drawn from.
    current: bool
    pages: list[BlindPage]


def rebuilt(build: Build, audit: Audit) -> str | None:
    if build.bundle.manifest.fingerprint != audit.fingerprint:
        return _("The corpus or its models have changed since this audit, so it no longer applies.")
    return None


def rows_now(build: Build, audit: Audit) -> list[int | None]:
    """For each drawn page. A page whose text has changed is not the one that was drawn."""
    found = follow(build, audit.anchors)
    return [own.row if (own := found.get(anchor)) and own.same_text else None for anchor in audit.anchors]


def sheet(build: Build, audit: Audit, reading: Reading) -> AuditSheet:
    rows = rows_now(build, audit)
    present = [row for row in rows if row is not None]
    ids = {row: anchor.page for row, anchor in zip(present, anchors(build, present), strict=True)}
    notices = list(filter(None, [rebuilt(build, audit)]))
    if lost := len(rows) - len(present):
        said = ngettext(
            "%(count)s of its pages has another text now, or is gone.",
            "%(count)s of its pages have another text now, or are gone.",
            lost,
        )
        notices.append(said % {"count": number(lost)})
    return AuditSheet(
        **vars(report(audit)),
        build=build.id,
        notices=notices,
        question=audit.question.link("").removeprefix("?"),
        current=not rebuilt(build, audit),
        pages=[
            BlindPage(None if row is None else ids[row], said)
            for row, said in zip(rows, reading, strict=True)
        ],
    )


def blind_deck(build: Build, audit: Audit, reading: Reading, start: int) -> Deck:
    """Whole pages without a mark, since a marked word or a chosen passage would hint at the match."""
    present = [
        (row, said) for row, said in zip(rows_now(build, audit), reading, strict=True) if row is not None
    ]
    verdicts = {row: said for row, said in present if said is not None}
    found = deck(
        Selection(build, Query()), [row for row, _said in present], verdicts, blind=True, start=start
    )
    return replace(
        found, cards=[replace(each, passage=each.whole or each.passage, whole=[]) for each in found.cards]
    )


def mistakes(build: Build, audit: Audit) -> tuple[list[Reference], list[Reference]]:
    """Of the judged pages: the matches that are not what is meant, and the pages that were missed."""
    judged = list(zip(rows_now(build, audit), audit.drawn, audit.verdicts, strict=True))
    wrong, missed = (
        [
            row
            for row, page, said in judged
            if row is not None and said is verdict and (page.tier < MATCH_TIERS) != verdict
        ]
        for verdict in (False, True)
    )
    return references(build, wrong), references(build, missed)
