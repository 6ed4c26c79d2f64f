"""What distinguishes two groups: every topic of every model, with false discoveries under control."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from app.research import estimates, tally
from app.research.build import Build
from app.research.compare import compared_groups
from app.research.estimates import Sums
from app.research.groups import Group, check_field
from app.research.ranking import scope_rows
from app.research.selection import Selection
from app.research.table import Table
from app.research.topics import TopicCard, TopicId
from topoi.arrays import grouping

FALSE_DISCOVERY_RATE = 0.05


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


@dataclass(frozen=True)
class Distinctions:
    build: str
    notices: list[str]
    a: str
    b: str
    tested: int
    # Mean proportions; the greatest difference, in either direction, first.
    topics: list[Distinction]

    def table(self) -> Table:
        rows = [
            [t.card.id, " ".join(t.card.words), t.a, t.b, t.difference, t.low, t.high, t.q]
            for t in self.topics
        ]
        return Table(["topic", "words", "a", "b", "difference", "low", "high", "q"], rows)


def _page_values(build: Build, rows: np.ndarray) -> csr_array:
    """Pages by columns: n / N for every topic, then for every model whether N is above 0."""
    models = [topics.model for topics in build.models.values()]
    shares = [diags_array(1 / np.maximum(model.lengths[rows], 1)) @ model.mixtures[rows] for model in models]
    modelled = csr_array(np.column_stack([model.lengths[rows] > 0 for model in models]).astype(float))
    return hstack([*shares, modelled], format="csr")


@lru_cache(2)
def cell_values(build: Build) -> csr_array:
    cells = build.bundle.column("cell")
    return grouping(cells, build.cells.count).T.tocsr() @ _page_values(build, np.arange(len(cells)))


def _by_cell(selection: Selection) -> csr_array:
    """From the sums of whole cells where the scope splits none; from its pages otherwise."""
    build = selection.build
    if (cells := tally.whole_cells(selection)) is not None:
        return diags_array(cells.astype(float)) @ cell_values(build)
    rows = scope_rows(selection)
    return grouping(build.bundle.column("cell")[rows], build.cells.count).T.tocsr() @ _page_values(
        build, rows
    )


def _sums(group: Group, hold: str) -> Sums:
    """One entry for each work, within each stratum."""
    build = group.selection.build
    values = _by_cell(group.selection)
    kept = np.flatnonzero(
        values[:, -len(build.models) :].sum(axis=1) * (1 if group.cells is None else group.cells)
    )
    strata = build.cells.strata(hold) if hold else np.zeros(build.cells.count, int)
    parts, part = np.unique(np.stack([build.cells.work[kept], strata[kept]]), axis=1, return_inverse=True)
    dense = (grouping(part, parts.shape[1]).T @ values[kept]).toarray()
    total, modelled = np.hsplit(dense, [-len(build.models)])
    pages = np.repeat(modelled, [topics.model.topics for topics in build.models.values()], axis=1)
    return Sums(parts[0], pages, total, total, parts[1] if hold else None)


def distinguish(selection: Selection) -> Distinctions:
    build = selection.build
    scoped = selection.scope_query().as_filters(keywords=True)
    a, b = compared_groups(selection.but(scoped))[:2]
    hold = check_field(selection, scoped.hold) if scoped.hold else ""
    found = estimates.distinguish(_sums(a, hold), _sums(b, hold))
    ids = [
        TopicId(name, number)
        for name, topics in build.models.items()
        for number in range(topics.model.topics)
    ]
    hidden = build.hidden()
    listed = []
    for i in np.argsort(-np.abs(found.difference), kind="stable").tolist():
        if np.isnan(found.difference[i]) or ids[i] in hidden:
            continue
        link = scoped.but(concept=[str(ids[i])], build=build.id, measure="proportion").link("compare")
        low, high, q = (
            None if np.isnan(each[i]) else float(each[i]) for each in (found.low, found.high, found.q)
        )
        means = float(found.a[i]), float(found.b[i]), float(found.difference[i])
        discovered = q is not None and q <= FALSE_DISCOVERY_RATE
        listed.append(Distinction(build.card(ids[i]), link, *means, low, high, q, discovered))
    return Distinctions(build.id, selection.notices, a.name, b.name, int(np.isfinite(found.q).sum()), listed)
