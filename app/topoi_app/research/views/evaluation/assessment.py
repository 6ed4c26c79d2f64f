"""One question: the pool of pages to judge, and each method's metrics so far."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from topoi.files import fingerprint
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.judged import Verdict
from topoi_app.research.matching.passages import Marker, Segment
from topoi_app.research.matching.references import Reference, references
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.query import Query
from topoi_app.research.stats.leads import CLEAR, leading_shares
from topoi_app.research.views.evaluation.methods import runs, taught_pages
from topoi_app.research.views.evaluation.metrics import TOP, Metrics, metrics
from topoi_app.research.views.judging import ROUND
from topoi_app.research.views.page import find_row

# With fewer relevant pages than this, no lead is clear.
_FEWEST_RELEVANT = 10


@dataclass(frozen=True)
class Pooled(Reference):
    # Only her seeds are marked, so nothing tells which method found the page.
    segments: list[Segment]
    relevant: bool | None


@dataclass(frozen=True)
class Lead:
    """The method with the best average precision."""

    method: str
    # Whether its lead over every other is more than the chance of these pages.
    clear: bool


@dataclass(frozen=True)
class Assessment:
    """Recall is relative to the pages known to be relevant, which for her own judgements is the pool."""

    build: str
    notices: list[str]
    question: str
    pool: int
    unjudged: int
    relevant: int
    # The unjudged pages first.
    pages: list[Pooled]
    methods: dict[str, Metrics]
    lead: Lead | None


def question_key(selection: Selection) -> str:
    """What judgements belong to. Her choice of topics, forms and ranking may change without losing them."""
    query = selection.query
    concepts = [
        ",".join(sorted(map(str.lower, each.wording.seeds))) or str(each.wording) for each in selection.sought
    ]
    by_topics = not all(each.seeds for each in selection.sought)
    kept = {
        "q": query.q,
        "filter": sorted(query.filter),
        "year_from": query.year_from,
        "year_to": query.year_to,
    }
    return (
        Query()
        .but(concept=sorted(concepts), build=query.build if by_topics else "", **kept)
        .link("")
        .removeprefix("?")
    )


def question_name(key: str) -> str:
    """Its id in TREC files."""
    return fingerprint(key)[:8]


def pool(found: dict[str, list[str]], key: str) -> list[str]:
    """Every method's first ten pages, shuffled, then the next ten: fair to all wherever she stops."""
    best: dict[str, int] = {}
    for run in found.values():
        for rank, page in enumerate(run[:TOP]):
            best[page] = min(rank, best.get(page, rank))
    return sorted(best, key=lambda page: (best[page] // ROUND, fingerprint(key, page)))


def decided(build: Build, verdicts: Mapping[int, Verdict]) -> dict[str, bool]:
    """By page id."""
    known = {row: verdict for row, verdict in verdicts.items() if verdict != "unsure"}
    ids = build.bundle.pages["id"].take(np.array(list(known), int)).to_pylist()
    return dict(zip(ids, map(bool, known.values()), strict=True))


def lead(found: dict[str, list[str]], judgements: dict[str, bool]) -> Lead | None:
    if len(found) < 2 or not any(judgements.values()):
        return None
    pages = {
        page: at for at, page in enumerate(dict.fromkeys(page for run in found.values() for page in run))
    }
    relevant = np.array([judgements.get(page, False) for page in pages])
    shares = leading_shares(
        [np.array([pages[page] for page in run], int) for run in found.values()], relevant
    )
    best = max(found, key=lambda method: metrics(found[method], judgements).average_precision)
    return Lead(best, bool(shares[list(found).index(best)] >= CLEAR and relevant.sum() >= _FEWEST_RELEVANT))


def assess(selection: Selection, verdicts: Mapping[int, Verdict]) -> Assessment:
    build, query, key = selection.build, selection.query, question_key(selection)
    found = runs(selection) if selection.sought else {}
    seen = taught_pages(selection)
    judgements = decided(build, {row: verdict for row, verdict in verdicts.items() if row not in seen})
    pooled = sorted((find_row(build, page) for page in pool(found, key)), key=verdicts.__contains__)
    shown = pooled[query.start : query.start + query.rows]
    marker = Marker.of(selection, topics=False)
    pages = [
        Pooled(
            **vars(reference),
            segments=marker.find(text).segments(),
            relevant=judgements.get(reference.id),
        )
        for reference, text in zip(references(build, shown), build.bundle.texts(shown), strict=True)
    ]
    return Assessment(
        build.id,
        selection.notices,
        question_name(key),
        len(pooled),
        sum(row not in verdicts for row in pooled),
        sum(judgements.values()),
        pages,
        {method: metrics(run, judgements) for method, run in found.items()},
        lead(found, judgements),
    )
