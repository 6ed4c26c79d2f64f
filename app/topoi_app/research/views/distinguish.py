"""What distinguishes two groups: every topic of every model, with false discoveries under control."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, hstack

from topoi.i18n import _, number
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.members import members
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.topics import TopicCard, TopicId
from topoi_app.research.matching.selection import Selection
from topoi_app.research.stats import estimates, lengths
from topoi_app.research.stats.estimates import Differences, Estimate, Sums
from topoi_app.research.views.compare import compared_groups
from topoi_app.research.views.counting import sentences, tally, verdicts
from topoi_app.research.views.counting.groups import Group, Hold, held_fields
from topoi_app.research.views.counting.verdicts import Basis
from topoi_app.research.views.table import Table

FALSE_DISCOVERY_RATE = 0.05
# Mean lengths that differ by less are not worth a word.
_ALIKE = 0.05


@dataclass(frozen=True)
class Distinction:
    card: TopicCard
    link: str
    a: float
    b: float
    difference: float
    low: float | None
    high: float | None
    q: float | None
    discovered: bool
    # The works of each group that have more than a trace of it.
    works_a: int
    works_b: int
    basis: Basis
    # The difference on the basis that does not decide; None where the two agree.
    other: Estimate | None


@dataclass(frozen=True)
class Distinctions:
    build: str
    notices: list[str]
    sentence: str
    a: str
    b: str
    works_a: int
    works_b: int
    # That of the q values.
    basis: Basis
    tested: int
    # Mean proportions; the greatest difference, in either direction, first.
    topics: list[Distinction]

    def table(self) -> Table:
        own = ["a", "b", "difference", "low", "high", "q", "works_a", "works_b", "basis"]
        rows = [
            [
                t.card.id,
                " ".join(t.card.words),
                *map(vars(t).get, own),
                *vars(t.other or Estimate(None)).values(),
            ]
            for t in self.topics
        ]
        return Table(["topic", "words", *own, "other_difference", "other_low", "other_high"], rows)


def _by_slice(build: Build, rows: np.ndarray, pooled: bool) -> csr_array:
    """Slices by columns: the sum of n / N for every topic, then every model's pages with N above 0.

    Or, pooled, the sums of n and of N.
    """
    slices = tally.slices(build)
    rows = rows[slices.of_page[rows] >= 0]
    totals, sizes = [], []
    for each in build.models.values():
        words = each.model.lengths[rows]
        weights = np.ones(len(rows)) if pooled else 1 / np.maximum(words, 1)
        into = csr_array((weights, (slices.of_page[rows], rows)), (slices.count, len(slices.of_page)))
        totals.append(into @ each.model.mixtures)
        sizes.append(slices.add(weights * words, rows))
    return hstack([*totals, csr_array(np.column_stack(sizes))], format="csr")


@remembered()
def _all_slices(build: Build, pooled: bool) -> csr_array:
    return _by_slice(build, np.arange(build.bundle.manifest.pages), pooled)


def _gathered(build: Build, values: csr_array, weights: np.ndarray, hold: Hold) -> Sums:
    """One entry for each work, within each stratum."""
    kept = np.flatnonzero(weights)
    cell = tally.slices(build).cell[kept]
    strata = build.cells.strata(*hold)
    parts, part = np.unique(strata[cell] * build.cells.count + build.cells.work[cell], return_inverse=True)
    dense = (csr_array((weights[kept], (part, kept)), (len(parts), len(weights))) @ values).toarray()
    total, modelled = np.hsplit(dense, [-len(build.models)])
    pages = np.repeat(modelled, [topics.model.topics for topics in build.models.values()], axis=1)
    stratum, work = np.divmod(parts, build.cells.count)
    return Sums(work, pages, total, total, stratum if hold else None, "proportion")


@remembered()
def _traces(build: Build) -> np.ndarray:
    whole = _gathered(build, _all_slices(build, False), np.ones(tally.slices(build).count), ())
    return estimates.trace_level(whole.pages, whole.total)


def _sums(group: Group, hold: Hold, weights: np.ndarray | float = 1.0, *, pooled: bool = False) -> Sums:
    """From the sums of whole slices where the scope splits none; from its pages otherwise."""
    selection, build = group.selection, group.selection.build
    if tally.splits_cells(selection):
        values = _by_slice(build, np.flatnonzero(members(build, *selection.scope)), pooled)
    else:
        values = _all_slices(build, pooled)
    present = group.sliced("length").pages > 0
    return replace(_gathered(build, values, present * weights, hold), trace=_traces(build))


def _without_length(a: Group, b: Group, hold: Hold) -> tuple[Basis, Differences]:
    balance = verdicts.balance(a.selection.build, a.sliced("length").pages, b.sliced("length").pages, hold)
    if balance.overlap < lengths.LEAST_OVERLAP:
        return "words", estimates.distinguish(_sums(a, hold, pooled=True), _sums(b, hold, pooled=True))
    return "length", estimates.distinguish(_sums(a, hold, balance.a), _sums(b, hold, balance.b))


def _known(*values: float) -> list[float | None]:
    return [None if np.isnan(each) else float(each) for each in values]


def distinguish(selection: Selection) -> Distinctions:
    build = selection.build
    scoped = selection.scope_query().as_filters(build.fields, keywords=True)
    a, b = compared_groups(selection.but(scoped))[:2]
    hold = held_fields(selection)
    plain = estimates.distinguish(_sums(a, hold), _sums(b, hold))
    levelling, level = _without_length(a, b, hold)
    agreeing = lengths.agree(*(np.stack([each.difference, each.low, each.high]) for each in (plain, level)))
    basis: Basis = "plain" if build.settings.articles else levelling
    deciding, other = (plain, level) if basis == "plain" else (level, plain)
    ids = [
        TopicId(name, number)
        for name, topics in build.models.items()
        for number in range(topics.model.topics)
    ]
    hidden, listed = build.hidden(), []
    for i, topic in enumerate(ids):
        own = "plain" if agreeing[i] and basis != "words" else basis
        shown = plain if own == "plain" else level
        if np.isnan(shown.difference[i]) or topic in hidden:
            continue
        low, high, q = _known(shown.low[i], shown.high[i], deciding.q[i])
        listed.append(
            Distinction(
                build.card(topic),
                scoped.but(concept=[str(topic)], build=build.id, measure="proportion").link("compare"),
                float(shown.a[i]),
                float(shown.b[i]),
                float(shown.difference[i]),
                low,
                high,
                q,
                q is not None and q <= FALSE_DISCOVERY_RATE,
                int(plain.works_a[i]),
                int(plain.works_b[i]),
                own,
                None if agreeing[i] else Estimate(*_known(other.difference[i], other.low[i], other.high[i])),
            )
        )
    listed.sort(key=lambda each: -abs(each.difference))
    shown_topics = np.array([topic not in hidden for topic in ids])
    said = _sentence(a, b, basis, deciding.q[shown_topics], other.q[shown_topics])
    works_a, works_b = (len(np.unique(build.cells.work[each.sums("length").pages > 0])) for each in (a, b))
    return Distinctions(
        build.id,
        selection.notices,
        sentences.with_held(selection, hold, said),
        a.name,
        b.name,
        works_a,
        works_b,
        basis,
        int(np.isfinite(deciding.q[shown_topics]).sum()),
        listed,
    )


def _sentence(a: Group, b: Group, basis: Basis, q: np.ndarray, other_q: np.ndarray) -> str:
    if np.isnan(q).all():
        return _(
            "No topic can be tested: each group needs %(least)s works, and one of them "
            "as many that carry the topic.",
            least=number(estimates.MIN_MATCHING_WORKS),
        )
    found, otherwise = (int((each <= FALSE_DISCOVERY_RATE).sum()) for each in (q, other_q))
    said = _(
        "%(found)s of %(tested)s topics differ between “%(a)s” and “%(b)s” beyond chance.",
        found=number(found),
        tested=number(np.isfinite(q).sum()),
        a=a.name,
        b=b.name,
    )
    length_a, length_b = (verdicts.mean_length(each.sums("length")) for each in (a, b))
    alike = found == otherwise or math.isclose(length_a, length_b, rel_tol=_ALIKE)
    if alike and basis != "words":
        return said
    aside = (
        _("At equal length, the number is %(count)s.", count=number(otherwise))
        if basis == "plain"
        else _("Without allowing for length, the number is %(count)s.", count=number(otherwise))
    )
    return (
        f"{sentences.on_basis(basis, said)} {sentences.lengths(length_a, length_b, a.name, b.name)} {aside}"
    )
