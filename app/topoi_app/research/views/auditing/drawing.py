"""The pages that an audit speaks for, and the draw from them."""

from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np

from topoi.errors import TopoiError
from topoi.files import fingerprint
from topoi.i18n import _, number
from topoi.steps import STEPS
from topoi_app.research.corpus import ranking, sets
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.following import anchors
from topoi_app.research.corpus.index import WRITTEN
from topoi_app.research.corpus.members import members
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.ranking import Score
from topoi_app.research.corpus.sets import PageSet
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question import keywords
from topoi_app.research.question.query import Query
from topoi_app.research.stats import sampling
from topoi_app.research.stats.calibration import PERIODS
from topoi_app.research.stats.uncertainty import divide
from topoi_app.research.views.auditing.audit import BEYOND, Audit, Drawn, question_of
from topoi_app.research.views.counting import tally
from topoi_app.research.views.counting.axis import Axis, unit_of

DEFAULT_PAGES, MOST_PAGES = 100, 1000
_MOST_SEEDS = 30


@dataclass(frozen=True)
class Reach:
    """The matches, and the likeliest of the other pages. One entry a page."""

    rows: np.ndarray
    tier: np.ndarray
    period: np.ndarray
    taught: np.ndarray
    periods: list[str]
    # How many pages are left.
    beyond: int
    # Stands for the matches.
    digest: str


def reach_of(selection: Selection) -> Reach:
    build, taught = selection.build, _taught(selection)
    matching, others = (*selection.scope, WRITTEN, selection.match()), _others(selection)
    fresh = sets.all_of([], but=[taught])
    matches, _total = _listed(build, (*matching, fresh), selection.score(), build.bundle.manifest.pages)
    likely, total = _listed(build, (*others, fresh), _likeness(selection), sampling.reach(len(matches)))
    # A lesson puts its own pages where she put them, so their scores say nothing.
    yes, no = (
        _listed(build, (*own, taught), None, build.bundle.manifest.pages)[0] for own in (matching, others)
    )
    rows, (period, names) = np.concatenate([matches, likely, yes, no]), _periods(selection)
    tiers = sampling.tiers(len(matches), len(likely)), np.repeat(sampling.TAUGHT_TIERS, [len(yes), len(no)])
    return Reach(
        rows,
        np.concatenate(tiers),
        period[build.bundle.column("cell")[rows]],
        np.arange(len(rows)) >= len(matches) + len(likely),
        names,
        total - len(likely),
        fingerprint(np.sort(matches), np.sort(yes), total),
    )


@remembered(16)
def _listed(
    build: Build, within: tuple[PageSet, ...], score: Score | None, most: int
) -> tuple[np.ndarray, int]:
    """The rows of the best pages, and the number of all."""
    found = ranking.ranked(build, within, score, "fair", rows=most)
    return np.array([hit.row for hit in found.hits], int), found.total


def _taught(selection: Selection) -> PageSet:
    """The pages that a lesson was trained on. It fits them better than any other, so they are never drawn."""
    lessons = [each.lesson for each in selection.concepts if each.lesson and each.learnt]
    return selection.build.index.of_rows(row for lesson in lessons for row, _said in lesson.decided)


def _others(selection: Selection) -> tuple[PageSet, ...]:
    """The pages that could have been missed. Under `missed`, those that keywords find are not asked for."""
    found = [selection.by_keywords()] * bool(selection.query.missed and selection.concepts)
    return (*selection.scope, sets.all_of([WRITTEN], but=[selection.match(), *found]))


def _likeness(selection: Selection) -> Score | None:
    """What orders the pages that do not match. Only a blend tells them apart where they have no seed."""
    query = selection.query
    if query.concept:
        return (selection if query.rank == "blend" else selection.but(query.but(rank="blend"))).score()
    terms = keywords.wanted_terms(selection.keywords) if selection.keywords else []
    seeds = [term.text.replace(",", " ") for term in terms if term.pages][:_MOST_SEEDS]
    return selection.but(Query(concept=[",".join(seeds)])).score()


def _periods(selection: Selection) -> tuple[np.ndarray, list[str]]:
    """Each cell's period, and when each period begins. They are whole steps with about equally many pages."""
    axis, pages = Axis(selection, unit_of(selection)), tally.pages(selection)
    own = axis.add(pages)
    of_step = (PERIODS * divide(np.cumsum(own) - own / 2, own.sum())).astype(int)
    starts = dict(zip(of_step.tolist()[::-1], axis.steps[::-1], strict=True))
    names = [STEPS[axis.unit].when(starts[each]) if each in starts else "" for each in range(PERIODS)]
    return np.append(of_step, PERIODS)[axis.positions], names


def new_audit(selection: Selection, audit_id: str, seed: int, pages: int, meaning: str) -> Audit:
    if not selection.query.asks:
        raise TopoiError(_("Say what to check: give a concept or keywords."))
    build, reach = selection.build, reach_of(selection)
    sizes = np.zeros((2, sampling.TIERS, PERIODS + 1), int)
    np.add.at(sizes, (reach.taught.astype(int), reach.tier, reach.period), 1)
    audit = Audit(
        id=audit_id,
        created=datetime.now(UTC).replace(microsecond=0),
        question=question_of(selection),
        asked=selection.query.but(audit="", facet="", rows=Query().rows),
        build=build.id,
        fingerprint=build.bundle.manifest.fingerprint,
        digest=reach.digest,
        seed=seed,
        sizes=sizes.tolist(),
        beyond=reach.beyond,
        periods=reach.periods,
        meaning=meaning,
    )
    return with_more(selection, audit, pages)


def with_more(selection: Selection, audit: Audit, pages: int) -> Audit:
    """The larger draw holds the smaller one, so every page of a tier still has the same chance."""
    if len(audit.drawn) + pages > MOST_PAGES:
        raise TopoiError(_("An audit can have at most %(most)s pages.", most=number(MOST_PAGES)))
    build, reach, earlier = selection.build, reach_of(selection), {each.row for each in audit.drawn}
    dates = build.cells.date[build.bundle.column("cell")[reach.rows]]
    by_date = np.lexsort((reach.rows, dates))
    picked: list[tuple[int, int, int]] = []
    for tier, count in enumerate(sampling.allot(np.array(audit.drawable()), len(earlier) + pages).tolist()):
        random = np.random.default_rng([audit.seed, tier])
        if tier == BEYOND:
            picked += [(row, tier, PERIODS) for row in _from_beyond(selection, reach, count, random)]
            continue
        own = by_date[((reach.tier == tier) & ~reach.taught)[by_date]]
        chosen = own[sampling.spread(len(own), count, random)]
        picked += zip(reach.rows[chosen].tolist(), [tier] * count, reach.period[chosen].tolist(), strict=True)
    if not (new := [each for each in picked if each[0] not in earlier]):
        raise TopoiError(_("There is no page left to draw for this question."))
    new = [new[at] for at in np.random.default_rng([audit.seed, BEYOND, len(earlier)]).permutation(len(new))]
    drawn = [
        Drawn(page=anchor.page, seal=anchor.seal, row=row, tier=tier, period=period)
        for anchor, (row, tier, period) in zip(anchors(build, [each[0] for each in new]), new, strict=True)
    ]
    return audit.model_copy(
        update={"drawn": audit.drawn + drawn, "verdicts": audit.verdicts + [None] * len(drawn)}
    )


def _from_beyond(selection: Selection, reach: Reach, count: int, random: np.random.Generator) -> list[int]:
    rows = np.setdiff1d(np.flatnonzero(members(selection.build, *_others(selection))), reach.rows)
    return rows[sampling.spread(len(rows), count, random)].tolist()
