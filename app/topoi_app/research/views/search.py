"""Ranked pages, each with the reason why it is there."""

from dataclasses import dataclass

import numpy as np

from topoi_app.research.corpus import ranking
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.index import Breakdown, Ranked
from topoi_app.research.corpus.judged import Verdict
from topoi_app.research.corpus.members import members, outside
from topoi_app.research.corpus.topics import TopicCard
from topoi_app.research.matching import evidence
from topoi_app.research.matching.concepts import Concept
from topoi_app.research.matching.passages import Marker, Segment
from topoi_app.research.matching.references import Reference, references
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question import keywords
from topoi_app.research.views.causes import Cause, causes
from topoi_app.research.views.counted import WordChoice
from topoi_app.research.views.facets import FacetValue, facet_breakdowns, read_facets
from topoi_app.research.views.taught import Taught, taught


@dataclass(frozen=True)
class Reason:
    concept: str
    evidence: float
    # The page's own words that carry it.
    words: list[str]
    weakest: bool
    # Of a taught concept: the page's words that speak against it, and her own verdict.
    against: list[str]
    verdict: Verdict | None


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
class Understood:
    """How a concept was understood."""

    name: str
    topics: list[WeightedTopic]
    # The keys that count as its seeds.
    forms: list[str]
    related: list[str]
    # Seeds that occur nowhere in the corpus.
    unknown: list[str]
    # Whether it counts by its words alone, since there is too little to learn from.
    rare: bool
    lesson: Taught | None


@dataclass(frozen=True)
class Results:
    build: str
    notices: list[str]
    rank: str
    cut: float
    concepts: list[Understood]
    total: int
    # Pages that have a seed of every concept and still fall short of the cut.
    in_passing: int
    has_more: bool
    hits: list[Hit]
    facets: dict[str, list[FacetValue]]
    years: dict[str, int]
    undated: int
    # How the keywords were understood, and the forms that count for each.
    understood: str | None
    keywords: dict[str, list[WordChoice]]
    # Where no page matches: what is to blame.
    causes: list[Cause]


def search(selection: Selection, *, fold_by_default: bool = False) -> Results:
    query, build = selection.query, selection.build
    breakdowns = facet_breakdowns(selection) | {".year": Breakdown(".year")}
    folding = query.reprints == "fold" if query.reprints else fold_by_default
    end = query.start + query.rows
    # More rows cost little, and a second request as much as the first.
    enough = (3 * end + 10) * build.bundle.manifest.pages // build.first_printings
    start, rows = (0, enough) if folding else (query.start, query.rows)
    found = ranking.ranked(
        build,
        selection.filters(),
        selection.score(),
        query.sort,
        start=start,
        rows=rows,
        breakdowns=breakdowns,
    )
    ranked, counts, has_more = found.hits, found.counts, end < found.total
    if folding:
        while len(folded := list(selection.folded(ranked))) <= end and len(ranked) < found.total:
            ranked = selection.top(4 * len(ranked))
        ranked, has_more = folded[query.start : end], len(folded) > end
    typed = keywords.typed_words(selection.keywords) if selection.keywords else []
    return Results(
        build.id,
        selection.notices,
        query.rank,
        selection.cut,
        readings(selection),
        found.total,
        _in_passing(selection),
        has_more,
        explain(selection, ranked),
        read_facets(selection, counts),
        counts[".year"],
        found.total - sum(counts[".year"].values()),
        keywords.describe(selection.keywords) if selection.keywords else None,
        {word.plain.text: list(map(WordChoice.of, word.forms)) for word in typed},
        [] if found.total else causes(selection, "search"),
    )


def _in_passing(selection: Selection) -> int:
    query, build = selection.query, selection.build
    untaught = selection.sought and not any(concept.learnt for concept in selection.sought)
    if query.rank != "blend" or not untaught or not selection.cut or query.missed:
        return 0
    seeded = members(build, selection.by_keywords()) & outside(build, tuple(selection.ruled_out()))
    return int(
        np.count_nonzero(seeded & members(build, *selection.scope) & ~members(build, selection.match()))
    )


def readings(selection: Selection) -> list[Understood]:
    return [
        Understood(
            concept.name,
            [WeightedTopic(selection.build.card(topic), weight) for topic, weight in concept.topics.items()],
            [form.entry.key for seed in concept.seeds for form in seed.forms if form.on],
            [each.forms[0].spelling for each in concept.related],
            concept.unknown,
            concept.is_rare,
            taught(concept),
        )
        for concept in selection.concepts
    ]


def explain(selection: Selection, ranked: list[Ranked]) -> list[Hit]:
    build, rows = selection.build, [hit.row for hit in ranked]
    each = [evidence.evidence(build, concept, selection.query.rank) for concept in selection.sought]
    strengths_of = [ranking.values(build, own, rows) for own in each]
    marker = Marker.of(selection)
    copies = build.copies[build.bundle.column("original")[np.array(rows, int)]].tolist()
    verdicts = [dict(concept.lesson.verdicts if concept.lesson else ()) for concept in selection.sought]
    hits = []
    for hit, reference, text, others, *strengths in zip(
        ranked, references(build, rows), build.bundle.texts(rows), copies, *strengths_of, strict=True
    ):
        marked = marker.find(text)
        reasons = [
            Reason(
                concept.name,
                strength,
                marked.carriers(position),
                len(strengths) > 1 and strength == min(strengths) < max(strengths),
                _against(build, concept, hit.row),
                verdicts[position].get(hit.row),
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


def _against(build: Build, concept: Concept, row: int) -> list[str]:
    """Not a seed, which has only been given less weight."""
    seeds = {form.entry for seed in concept.seeds for form in seed.forms}
    words = concept.learnt.against(build, row) if concept.learnt else []
    return list(dict.fromkeys(word.text for word in words if word.forms[0] not in seeds))[:3]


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
