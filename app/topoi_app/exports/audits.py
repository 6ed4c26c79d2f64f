"""An audit as a table, and in a methods paragraph."""

from collections.abc import Iterator

from topoi.i18n import _, number
from topoi_app.research.stats.sampling import MATCH_TIERS, TIERS
from topoi_app.research.views.auditing.audit import BEYOND, Audit
from topoi_app.research.views.auditing.report import AuditReport
from topoi_app.research.views.table import Table
from topoi_app.workspace.pages import WRITTEN


def audit_table(audit: Audit) -> Table:
    """The drawn pages, by their ids at the time. Of one that is not yet judged it tells nothing else."""
    columns = ["id", "build", "verdict", "matches", "within_reach", "tier", "probability"]
    columns += [f"second_reader_{at}" for at in range(1, len(audit.second_readings) + 1)]
    rows = []
    for page, probability, *verdicts in zip(
        audit.drawn, audit.probabilities(), audit.verdicts, *audit.second_readings, strict=True
    ):
        said, *others = map(WRITTEN.get, verdicts)
        design = [int(page.tier < MATCH_TIERS), int(page.tier < BEYOND), page.tier + 1, probability]
        rows.append([page.page, audit.build, said, *(design if said else [None] * len(design)), *others])
    return Table(columns, rows)


def audit_methods(found: AuditReport, view: str) -> Iterator[str]:
    yield _(
        "To measure the error of matching, %(drawn)s pages were drawn at random with known probabilities, "
        "from up to %(tiers)s tiers of score and spread over time, and %(judged)s of them were judged "
        "without sight of their scores.",
        drawn=number(found.drawn),
        tiers=TIERS + 1,
        judged=number(found.judged),
    )
    if found.meaning:
        yield _("The rule for these judgements was: “%(meaning)s”", meaning=found.meaning)
    yield from found.sentences()
    yield _(
        "The unread pages were estimated by a Bayesian logistic regression on tier, period and group; the "
        "limits in brackets are 95%% credible intervals for these very pages."
    )
    if view in ("timeline", "compare", "challenge"):
        yield _(
            "For corrected differences and the wider bands, the works’ error of the plain figure was divided "
            "by the recall and added in quadrature."
        )
