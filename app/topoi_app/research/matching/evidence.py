"""The evidence that a page gives for a concept, from 0 to 1, in each of the three rankings."""

import math
from collections.abc import Iterable
from itertools import accumulate

from topoi_app.research.corpus import sets
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.formulas import Formula, total
from topoi_app.research.corpus.sets import PageSet
from topoi_app.research.matching import scoring
from topoi_app.research.matching.associations import Related
from topoi_app.research.matching.concepts import Concept
from topoi_app.research.question.query import Rank

DEFAULT_CUTS: dict[Rank, float] = {"blend": 0.18, "paper": 0.02, "keywords": 0.0}
# The weights of a blend's parts.
SEEDS, RELATED, TOPICS, OPENING = 1.0, 0.5, 0.4, 1.5
# Keeps the evidence of a taught concept's best pages apart.
_SLOPE = 0.5


def evidence(build: Build, concept: Concept, rank: Rank) -> Formula:
    if rank == "paper":
        return scoring.equation_2(build, list(concept.topics))
    if rank == "keywords":
        terms = [seed.plain for seed in concept.seeds]
        most = sum(scoring.rarity(build, term) for term in terms if term.pages)
        return scoring.bm25(build, terms) / (most or 1)
    if concept.learnt:
        # Even odds fall on the usual cut, so that a taught concept can stand beside any other.
        cut = DEFAULT_CUTS["blend"]
        return odds(build, concept).linear(_SLOPE, math.log(cut / (1 - cut))).logistic()
    return _blend(build, concept)


def odds(build: Build, concept: Concept) -> Formula:
    """Of a taught concept, as their logarithm."""
    assert concept.learnt
    return concept.learnt.odds(build, _blend(build, concept))


def _blend(build: Build, concept: Concept) -> Formula:
    parts = []
    if seeds := [term for seed in concept.seeds for term in seed.witnesses]:
        parts.append((SEEDS, scoring.seed_evidence(build, seeds, concept.home)))
    if concept.is_rare and parts and not concept.topics:
        # It is its words, so any of them reaches the usual cut. Only pages that have one are scored.
        return parts[0][1].linear(1 - DEFAULT_CUTS["blend"], DEFAULT_CUTS["blend"])
    if related := {each.lemma: each.weight for each in concept.related}:
        parts.append((RELATED, scoring.related_evidence(build, related)))
    if _opening(build, concept):
        parts.append((OPENING, scoring.opening_evidence(build, seeds, related)))
    if concept.topics:
        parts.append((TOPICS, scoring.topic_evidence(concept.topics, concept.usual_share)))
    return total(part * (weight / _whole(build, concept)) for weight, part in parts)


def _opening(build: Build, concept: Concept) -> float:
    return OPENING * bool(concept.related and build.has_openings)


def _whole(build: Build, concept: Concept) -> float:
    """The weights of the parts that a concept has."""
    seeded = any(seed.wide.pages for seed in concept.seeds)
    return (
        SEEDS * seeded
        + RELATED * bool(concept.related)
        + TOPICS * bool(concept.topics)
        + _opening(build, concept)
    )


def score(build: Build, concepts: list[Concept], rank: Rank) -> Formula:
    if rank == "paper":
        return scoring.equation_2(
            build, list(dict.fromkeys(topic for each in concepts for topic in each.topics))
        )
    if rank == "keywords":
        return scoring.bm25(build, [seed.plain for concept in concepts for seed in concept.seeds])
    each = [evidence(build, concept, rank) for concept in concepts]
    return len(each) / total(1 / part for part in each) if len(each) > 1 else each[0]


def with_any_seed(concept: Concept) -> PageSet:
    """What a keyword search for the concept finds."""
    return sets.with_any_term(seed.plain for seed in concept.seeds)


def matching(build: Build, concept: Concept, rank: Rank, cut: float) -> list[PageSet]:
    """Cheap sets that pick the pages with any evidence, then the test against the cut."""
    if rank == "paper":
        # Every topic must be stored: no page matches on the prior alone.
        candidates = [sets.with_topics([topic]) for topic in concept.topics] or [sets.NOTHING]
    elif rank == "keywords":
        candidates = [with_any_seed(concept)]
    elif concept.learnt:
        candidates = [sets.in_bulk(sets.any_of([_within_reach(build, concept, 0), concept.learnt.supported]))]
    else:
        candidates = [sets.in_bulk(_within_reach(build, concept, cut))]
    return candidates + ([evidence(build, concept, rank).reaching(cut)] if cut else [])


def _within_reach(build: Build, concept: Concept, cut: float) -> PageSet:
    """The pages whose blend could reach the cut. Scoring is what costs time, so the fewer the better."""

    def with_any(words: Iterable[Related]) -> PageSet:
        return sets.among(".lemmas", (each.lemma for each in words))

    # A little less, for Solr's rounding.
    needed = 0.999 * cut * _whole(build, concept)
    options = [sets.with_any_term(seed.wide for seed in concept.seeds)]
    topics = sets.with_topics(concept.topics)
    topics_suffice = needed <= TOPICS * scoring.most_topic_evidence(concept.usual_share)
    options.append(topics if topics_suffice else sets.all_of([topics, with_any(concept.related)]))
    # A page with related words alone needs one beyond the lightest, which together are too light.
    lightest_first = sorted(concept.related, key=lambda each: each.weight)
    sums = zip(lightest_first, accumulate(each.weight for each in lightest_first), strict=True)
    most = (
        (each, RELATED * r / (r + 1) + _opening(build, concept) * r / (r + scoring.HALF_OPENING))
        for each, r in sums
    )
    options.append(with_any(each for each, reached in most if reached >= needed))
    return sets.any_of(options)
