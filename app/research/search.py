"""Ranked pages, each with the reason why it is there."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from app.research import evidence, ranking
from app.research.clauses import Clauses
from app.research.facets import FacetValue, facet_requests, read_facets
from app.research.passages import Marker, Segment
from app.research.ranking import Ranked
from app.research.references import Reference, references
from app.research.selection import Selection
from app.research.topics import TopicCard


@dataclass(frozen=True)
class Reason:
    concept: str
    evidence: float
    # The page's own words that carry it.
    words: list[str]
    weakest: bool


@dataclass(frozen=True)
class Hit(Reference):
    score: float
    snippet: list[Segment]
    reasons: list[Reason]
    # p(topic | page) for each selected topic that the page has.
    weights: dict[str, float]
    # How many other pages of the corpus have nearly the same text.
    copies: int


@dataclass(frozen=True)
class WeightedTopic:
    card: TopicCard
    weight: float


@dataclass(frozen=True)
class Reading:
    """How a concept was understood."""

    name: str
    topics: list[WeightedTopic]
    # The keys that count as its seeds.
    forms: list[str]
    related: list[str]
    # Seeds that occur nowhere in the corpus.
    unknown: list[str]


@dataclass(frozen=True)
class Results:
    build: str
    notices: list[str]
    rank: str
    cut: float
    concepts: list[Reading]
    total: int
    # Pages that have a seed of every concept and still fall short of the cut.
    in_passing: int
    has_more: bool
    hits: list[Hit]
    facets: dict[str, list[FacetValue]]
    years: dict[str, int]
    undated: int


def search(selection: Selection, *, fold_by_default: bool = False) -> Results:
    query, clauses = selection.query, Clauses()
    filters, tags = [], dict[str, list[str]]()
    for position, (field, condition) in enumerate(selection.scope(clauses)):
        filters.append(f"{{!query tag=t{position} v={clauses.ref(condition)}}}")
        tags.setdefault(field, []).append(f"t{position}")
    facets = facet_requests(selection, tags)
    facets["years"] = {"type": "terms", "field": "year", "limit": -1, "sort": "index asc"}
    folding = query.reprints == "fold" if query.reprints else fold_by_default
    end = query.start + query.rows
    # More rows cost little, and a second request as much as the first.
    enough = (3 * end + 10) * selection.build.bundle.manifest.pages // selection.build.first_printings
    window = {"start": 0, "rows": enough} if folding else {"start": query.start, "rows": query.rows}
    filters.append(f"{{!query tag=match v={clauses.ref(selection.match(clauses))}}}")
    if query.rank == "blend" and selection.sought and selection.cut and not query.missed:
        seeded = clauses.all_of([selection.by_keywords(clauses)], but=selection.ruled_out(clauses))
        facets["seeded_matches"] = {"type": "query", "q": seeded}
        facets["seeded"] = {"type": "query", "q": seeded, "domain": {"excludeTags": "match"}}
    reply = selection.build.select(
        clauses.params(facets, **ranking.ordering(selection, clauses), fq=filters, **window)
    )
    total, ranked = reply["response"]["numFound"], ranking.ranked_in(reply)
    has_more = end < total
    if folding:
        folded = _folded(selection, ranked, total, end + 1)
        ranked, has_more = folded[query.start : end], len(folded) > end
    years = {
        str(bucket["val"]): bucket["count"] for bucket in reply["facets"].get("years", {}).get("buckets", [])
    }
    seeded_pages, seeded_matches = (
        reply["facets"].get(name, {}).get("count", 0) for name in ("seeded", "seeded_matches")
    )
    return Results(
        selection.build.id,
        selection.notices,
        query.rank,
        selection.cut,
        readings(selection),
        total,
        seeded_pages - seeded_matches,
        has_more,
        explain(selection, ranked),
        read_facets(selection, reply["facets"]),
        years,
        total - sum(years.values()),
    )


def _folded(selection: Selection, ranked: list[Ranked], total: int, wanted: int) -> list[Ranked]:
    """The first hit of each group of reprints. Not Solr's collapsing, which fails across shards."""
    originals = selection.build.bundle.column("original")
    while True:
        firsts: dict[int, Ranked] = {}
        for hit in ranked:
            firsts.setdefault(originals[hit.row], hit)
        if len(firsts) >= wanted or len(ranked) >= total:
            return list(firsts.values())
        ranked = ranking.top(selection, 4 * len(ranked))


def readings(selection: Selection) -> list[Reading]:
    blended = selection.query.rank == "blend"
    return [
        Reading(
            concept.name,
            [WeightedTopic(selection.build.card(topic), weight) for topic, weight in concept.topics.items()],
            [
                key
                for seed in concept.seeds
                if seed.forms
                for slot in (seed.wide if blended else seed.plain).slots
                for key in slot
            ],
            [each.forms[0].spelling for each in concept.related],
            concept.unknown,
        )
        for concept in selection.concepts
    ]


def explain(selection: Selection, ranked: list[Ranked]) -> list[Hit]:
    build, clauses, rows = selection.build, Clauses(), [hit.row for hit in ranked]
    functions = {
        f"e{position}": evidence.evidence(build, concept, selection.query.rank, clauses)
        for position, concept in enumerate(selection.sought)
    }
    marker = Marker.of(selection)
    copies = build.copies[build.bundle.column("original")[np.array(rows, int)]].tolist()
    hits = []
    for hit, reference, stored, others in zip(
        ranked, references(build, rows), ranking.fetch(build, rows, clauses, **functions), copies, strict=True
    ):
        marked = marker.find(stored["text"])
        strengths: list[Any] = [stored.get(name, 0.0) for name in functions]
        reasons = [
            Reason(
                concept.name,
                strength,
                marked.carriers(position),
                len(strengths) > 1 and strength == min(strengths) < max(strengths),
            )
            for position, (concept, strength) in enumerate(zip(selection.sought, strengths, strict=True))
        ]
        weights = topic_weights_on(selection, hit.row)
        hits.append(
            Hit(
                **vars(reference),
                score=hit.score,
                snippet=marked.passage(),
                reasons=reasons,
                weights=weights,
                copies=others,
            )
        )
    return hits


def topic_weights_on(selection: Selection, row: int) -> dict[str, float]:
    topics = [topic for concept in selection.concepts for topic in concept.topics]
    mixtures = {
        name: selection.build.models[name].model.mixture(row) for name in {topic.model for topic in topics}
    }
    return {
        str(topic): mixtures[topic.model][topic.number]
        for topic in topics
        if topic.number in mixtures[topic.model]
    }
