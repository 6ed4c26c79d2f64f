"""What an audit found: precision, recall and the corrected count. It needs neither the build nor Solr."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from topoi.i18n import _, number, percent, written_date
from topoi_app.research.corpus.judged import Verdict
from topoi_app.research.stats import accuracy
from topoi_app.research.stats.calibration import PERIODS, UNSURE, Calibration, Counts, Pages
from topoi_app.research.stats.estimates import Estimate
from topoi_app.research.stats.sampling import MATCH_TIERS
from topoi_app.research.views.auditing.audit import BEYOND, Audit, Reading

# With fewer verdicts, the figures would be the priors'.
LEAST_VERDICTS = 20
# The last tiers, in which a yes shows that the missed pages go on beyond the reach.
_FAR = 2


@dataclass(frozen=True)
class Beyond:
    """The pages that are in no corrected figure."""

    pages: int
    judged: int
    # Of those judged: yes, or unsure.
    found: int
    # The most of them that may be the thing meant.
    high: int
    # Whether the missed pages thin out towards the end of the reach. If not, the count is a lower limit.
    fading: bool


@dataclass(frozen=True)
class AuditedPart:
    name: str
    precision: Estimate
    recall: Estimate
    # Whether the matcher errs clearly otherwise here than in the other parts.
    differs: bool


@dataclass(frozen=True)
class Evenness:
    differs: bool
    sentence: str
    parts: list[AuditedPart]


@dataclass(frozen=True)
class Agreement:
    pages: int
    same: float
    kappa: float | None
    sentence: str


@dataclass(frozen=True)
class AuditReport:
    """The estimates have no values until enough pages are judged."""

    id: str
    meaning: str
    drawn: int
    judged: int
    unsure: int
    matches: int
    # The pages that it speaks for, and those of them that a lesson was trained on.
    reach: int
    taught: int
    sentence: str
    precision: Estimate
    recall: Estimate
    count: Estimate
    beyond: Beyond
    # Between the earlier and the later matches; None without two times.
    periods: Evenness | None
    # With each second reader.
    agreement: list[Agreement]
    caveats: list[str]

    @property
    def is_ready(self) -> bool:
        return self.count.value is not None

    def evenness(self) -> list[Evenness]:
        return [self.periods] if self.periods else []

    def sentences(self) -> list[str]:
        parts = [each.sentence for each in self.evenness()]
        return [self.sentence, *parts, *self.caveats, *(each.sentence for each in self.agreement)]


def as_numbers(verdicts: Reading) -> np.ndarray:
    values: dict[Verdict | None, float] = {True: 1, False: 0, "unsure": UNSURE, None: np.nan}
    return np.array([values[each] for each in verdicts], float)


def _pages(audit: Audit) -> Pages:
    """Each judged page, then the others by sort."""
    drawn = np.array([(each.tier, each.period) for each in audit.drawn]).T
    verdicts, sizes = as_numbers(audit.verdicts), np.array(audit.sizes)
    read = (drawn[0] != BEYOND) & ~np.isnan(verdicts)
    judged = np.vstack([np.zeros(read.sum(), int), drawn[:, read]])
    np.subtract.at(sizes, tuple(judged), 1)
    taught, tier, period = np.hstack([judged, np.nonzero(sizes)])
    size = np.append(np.ones(read.sum()), sizes[sizes > 0])
    verdict = np.append(verdicts[read], np.full(np.count_nonzero(sizes), np.nan))
    return Pages(tier, period, taught, np.zeros_like(tier), size, verdict)


def report(audit: Audit) -> AuditReport:
    sizes, verdicts = np.array(audit.sizes), audit.verdicts
    judged, matches = len(verdicts) - verdicts.count(None), int(sizes[:, :MATCH_TIERS].sum())
    beyond = _beyond(audit)
    known = (audit.id, audit.meaning, len(verdicts), judged, verdicts.count("unsure"), matches)
    known_sizes = int(sizes.sum()), int(sizes[1].sum())
    agreement = list(filter(None, (_agreement(verdicts, each) for each in audit.second_readings)))
    if judged < (least := min(LEAST_VERDICTS, len(verdicts))):
        said = _(
            "The audit has no result yet: %(judged)s of its %(drawn)s pages are judged, "
            "and it needs %(least)s.",
            judged=number(judged),
            drawn=number(len(verdicts)),
            least=number(least),
        )
        unknown = Estimate(None)
        return AuditReport(*known, *known_sizes, said, unknown, unknown, unknown, beyond, None, agreement, [])
    fitted = Calibration(pages := _pages(audit), np.zeros((1, 0)), audit.seed)
    counts = fitted.counts(np.zeros(len(pages.tier), int), 1)
    (precision,), (recall,) = accuracy.precision(counts, np.array([matches])), accuracy.recall(counts)
    (count,) = accuracy.limited(counts.total)
    return AuditReport(
        *known,
        *known_sizes,
        _sentence(judged, matches, precision, recall, count),
        precision,
        recall,
        count,
        beyond,
        _periods(audit, fitted),
        agreement,
        [*_caveats(audit, beyond), *_on_lessons(audit, fitted)],
    )


def _beyond(audit: Audit) -> Beyond:
    if not audit.beyond:
        return Beyond(0, 0, 0, 0, True)
    verdicts, tiers = as_numbers(audit.verdicts), np.array([each.tier for each in audit.drawn])
    judged, found = (
        np.bincount(tiers[which], minlength=BEYOND + 1)[MATCH_TIERS:]
        for which in (verdicts >= 0, verdicts > 0)
    )
    high = math.ceil(audit.beyond * accuracy.ceiling(found, judged))
    fading = not (verdicts[tiers >= BEYOND - _FAR] == 1).any()
    return Beyond(audit.beyond, int(judged[-1]), int(found[-1]), high, fading)


def in_percent(share: Estimate) -> str:
    """In whole numbers, since a hundred verdicts tell no more; but 0% and 100% only where they are exact."""

    def whole(value: float | None) -> str:
        if value is None or not (0 < value < 0.005 or 0.995 <= value < 1):
            return _("%(number)s%%", number=number(value and 100 * value))
        return percent(min(value, 0.999))

    if share.value is None:
        return "–"
    return _with_limits(*map(whole, vars(share).values()))


def _with_limits(value: str, low: str, high: str) -> str:
    return value if low == high else _("%(value)s (%(low)s to %(high)s)", value=value, low=low, high=high)


def _sentence(judged: int, matches: int, precision: Estimate, recall: Estimate, count: Estimate) -> str:
    parts = {"judged": number(judged), "count": _with_limits(*map(number, vars(count).values()))}
    if not matches:
        return _(
            "No page matches. By an audit of %(judged)s pages, about %(count)s are what is meant.", **parts
        )
    return _(
        "By an audit of %(judged)s pages, %(precision)s of the %(matches)s matches are what is meant, "
        "and the matches hold %(recall)s of such pages within its reach. "
        "The corrected count is about %(count)s.",
        precision=in_percent(precision),
        recall=in_percent(recall),
        matches=number(matches),
        **parts,
    )


def _caveats(audit: Audit, beyond: Beyond) -> list[str]:
    said = []
    if not beyond.fading:
        said.append(
            _(
                "Even among unlikely pages, some are what is meant, so the corrected figures are lower "
                "limits. Add seeds or teach the concept, and check again."
            )
        )
    if beyond.pages:
        said.append(
            _(
                "The audit speaks for the %(reach)s likeliest pages. The other %(pages)s are counted as not "
                "meant; it cannot rule out that up to %(high)s of them are meant after all.",
                reach=number(np.sum(audit.sizes)),
                pages=number(beyond.pages),
                high=number(beyond.high),
            )
        )
    if unsure := audit.verdicts.count("unsure"):
        said.append(
            _("Unsure verdicts: %(count)s. The limits allow for either answer.", count=number(unsure))
        )
    return said


def _on_lessons(audit: Audit, fitted: Calibration) -> Iterator[str]:
    if not (taught := np.sum(audit.sizes[1])):
        return
    yield _(
        "The %(count)s pages that were judged in teaching were not drawn, and those verdicts were not used.",
        count=number(taught),
    )
    if matches := sum(audit.drawable()[:MATCH_TIERS]):
        counts = fitted.counts(np.where(fitted.pages.taught, -1, 0), 1)
        yield _(
            "Of the %(count)s matches that were not judged there, %(precision)s are right.",
            count=number(matches),
            precision=in_percent(*accuracy.precision(counts, np.array([matches]))),
        )


def _periods(audit: Audit, fitted: Calibration) -> Evenness | None:
    """The earlier half of the matches against the later. Finer parts would have too few verdicts each."""
    pages = fitted.pages
    by_period = np.bincount(pages.period, pages.size * pages.matching, PERIODS + 1)[:PERIODS]
    splits = np.flatnonzero(by_period)[1:]
    if not len(splits):
        return None
    split = splits[np.argmin(np.abs(np.cumsum(by_period)[splits - 1] - by_period.sum() / 2))]
    halves = np.where(pages.period == PERIODS, -1, pages.period >= split)
    when = written_date(audit.periods[split])
    names = [_("before %(when)s", when=when), _("from %(when)s on", when=when)]
    matches = np.array([by_period[:split].sum(), by_period[split:].sum()])
    return evenness(names, fitted.counts(halves, 2), matches, of_times=True)


def evenness(names: list[str], counts: Counts, matches: np.ndarray, *, of_times: bool) -> Evenness:
    odd = accuracy.uneven(counts, matches)
    measured = zip(names, accuracy.precision(counts, matches), accuracy.recall(counts), strict=True)
    parts = [AuditedPart(*each, at in odd) for at, each in enumerate(measured)]
    if odd:
        said = (
            _("The matcher errs differently in different periods, so the raw trend is partly its own.")
            if of_times
            else _(
                "The matcher errs differently between the groups, so the raw difference is partly its own."
            )
        )
    else:
        said = (
            _(
                "The audit shows no clear difference in the matcher’s errors between the periods, "
                "though it cannot rule one out."
            )
            if of_times
            else _(
                "The audit shows no clear difference in the matcher’s errors between the groups, "
                "though it cannot rule one out."
            )
        )
    figures = [
        _(
            "%(name)s: %(precision)s of the matches are right, and %(recall)s of what is meant is found.",
            name=part.name[:1].upper() + part.name[1:] if of_times else _("“%(text)s”", text=part.name),
            precision=in_percent(part.precision),
            recall=in_percent(part.recall),
        )
        for part in parts
        if (part.differs or len(parts) == 2) and part.precision.value is not None
    ]
    return Evenness(bool(odd), " ".join([said, *figures]) if odd else said, parts)


def _agreement(first: Reading, second: Reading) -> Agreement | None:
    both = np.array([as_numbers(first), as_numbers(second)])
    if not (both := both[:, ~np.isnan(both).any(0)]).size:
        return None
    same, kappa = accuracy.agreement(*both)
    said = _(
        "A second reader judged %(pages)s of the pages and agreed on %(same)s (Cohen’s kappa: %(kappa)s).",
        pages=number(both.shape[1]),
        same=percent(same),
        kappa=number(kappa, 2),
    )
    return Agreement(both.shape[1], same, kappa, said)
