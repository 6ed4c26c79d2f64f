"""The evidence that a page gives for a concept, from 0 to 1, in each of the three rankings."""

from collections.abc import Iterable
from itertools import accumulate

from app.research import scoring
from app.research.associations import Related
from app.research.build import Build
from app.research.clauses import NOTHING, Clauses, total
from app.research.concepts import Concept
from app.research.query import Rank

DEFAULT_CUTS: dict[Rank, float] = {"blend": 0.18, "paper": 0.02, "keywords": 0.0}
# The weights of a blend's parts.
SEEDS, RELATED, TOPICS = 1.0, 0.5, 0.4


def evidence(build: Build, concept: Concept, rank: Rank, clauses: Clauses) -> str:
    if rank == "paper":
        return scoring.equation_2(build, list(concept.topics), clauses)
    if rank == "keywords":
        terms = [seed.plain for seed in concept.seeds]
        most = sum(scoring.rarity(build, term) for term in terms if term.pages)
        return f"div({scoring.bm25(build, terms, clauses)},{most or 1!r})"
    parts = []
    if seeds := [seed.wide for seed in concept.seeds if seed.wide.pages]:
        parts.append((SEEDS, scoring.seed_evidence(build, seeds, concept.home, clauses)))
    if related := {each.stem: each.weight for each in concept.related}:
        parts.append((RELATED, scoring.related_evidence(build, related, clauses)))
    if concept.topics:
        parts.append((TOPICS, scoring.topic_evidence(concept.topics, concept.usual_share, clauses)))
    return total(f"mul({weight / _whole(concept)!r},{function})" for weight, function in parts)


def _whole(concept: Concept) -> float:
    """The weights of the parts that a concept has."""
    seeded = any(seed.wide.pages for seed in concept.seeds)
    return SEEDS * seeded + RELATED * bool(concept.related) + TOPICS * bool(concept.topics)


def score(build: Build, concepts: list[Concept], rank: Rank, clauses: Clauses) -> str:
    if rank == "paper":
        return scoring.equation_2(
            build, list(dict.fromkeys(topic for each in concepts for topic in each.topics)), clauses
        )
    if rank == "keywords":
        return scoring.bm25(build, [seed.plain for concept in concepts for seed in concept.seeds], clauses)
    each = [evidence(build, concept, rank, clauses) for concept in concepts]
    return (
        f"div({len(each)},{total(f'div(1,{function})' for function in each)})" if len(each) > 1 else each[0]
    )


def with_any_seed(concept: Concept, clauses: Clauses) -> str:
    """What a keyword search for the concept finds."""
    return clauses.any_of(clauses.keywords(seed.plain) for seed in concept.seeds)


def matching(build: Build, concept: Concept, rank: Rank, cut: float, clauses: Clauses) -> list[str]:
    """Cheap term queries that pick the pages with any evidence, then the test against the cut."""
    if rank == "paper":
        # Every topic must be stored: no page matches on the prior alone.
        candidates = [clauses.topics([str(topic)]) for topic in concept.topics] or [NOTHING]
    elif rank == "keywords":
        candidates = [with_any_seed(concept, clauses)]
    else:
        candidates = [clauses.as_set(_within_reach(concept, cut, clauses))]
    return candidates + ([clauses.at_least(evidence(build, concept, rank, clauses), cut)] if cut else [])


def _within_reach(concept: Concept, cut: float, clauses: Clauses) -> str:
    """The pages whose blend could reach the cut. Scoring is what costs time, so the fewer the better."""

    def with_any(words: Iterable[Related]) -> str:
        return clauses.among("stems", (each.stem for each in words))

    # A little less, for Solr's rounding.
    needed = 0.999 * cut * _whole(concept)
    options = [clauses.keywords(seed.wide) for seed in concept.seeds]
    topics = clauses.topics(map(str, concept.topics))
    topics_suffice = needed <= TOPICS * scoring.most_topic_evidence(concept.usual_share)
    options.append(topics if topics_suffice else clauses.all_of([topics, with_any(concept.related)]))
    # A page with related words alone needs one beyond the lightest, which together are too light.
    lightest_first = sorted(concept.related, key=lambda each: each.weight)
    sums = zip(lightest_first, accumulate(each.weight for each in lightest_first), strict=True)
    options.append(with_any(each for each, r in sums if RELATED * r / (r + 1) >= needed))
    return clauses.any_of(options)
