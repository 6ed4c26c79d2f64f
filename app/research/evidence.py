"""The evidence that a page gives for a concept, from 0 to 1, as Solr functions."""

import math

from app.research.build import Build
from app.research.clauses import NOTHING, Clauses, total
from app.research.concepts import Concept
from app.research.keywords import Term
from app.research.query import Rank
from app.research.topics import SHORT_PAGE, TopicId
from topoi.solr.fields import size_field

DEFAULT_CUTS: dict[Rank, float] = {"blend": 0.2, "paper": 0.02, "keywords": 0.0}
# An excluded topic rules out the pages on which it holds this share of its model's words.
EXCLUDING_SHARE = 0.1
# BM25's usual constants.
K1, B = 1.2, 0.75


def share(topic: TopicId, clauses: Clauses) -> str:
    """n / N."""
    return f"div({clauses.held(str(topic))},max(1,{size_field(topic.model)}))"


def _inverse_probability(build: Build, topic: TopicId, clauses: Clauses) -> str:
    """1 / p(topic | page)."""
    alpha = build.models[topic.model].model.alpha
    held = f"sum({clauses.held(str(topic))},{float(alpha[topic.number])!r})"
    return f"div(sum({size_field(topic.model)},{float(alpha.sum())!r}),{held})"


def _equation_2(build: Build, topics: list[TopicId], clauses: Clauses) -> str:
    return (
        f"div({len(topics)},{total(_inverse_probability(build, topic, clauses) for topic in topics)})"
        if topics
        else "0"
    )


def rarity(build: Build, term: Term) -> float:
    """BM25's inverse document frequency, always of the whole corpus."""
    pages = build.bundle.manifest.pages
    having = min(term.pages, pages)
    return math.log(1 + (pages - having + 0.5) / (having + 0.5))


def _saturated(build: Build, occurrences: str) -> str:
    """x / (x + k), where k grows with the page's length. Written so that x is computed once."""
    k = f"linear(length,{K1 * B / build.mean_length!r},{K1 * (1 - B)!r})"
    return f"sub(1,recip(div({occurrences},{k}),1,1,1))"


def bm25(build: Build, terms: list[Term], clauses: Clauses) -> str:
    return total(
        f"mul({rarity(build, term)!r},{_saturated(build, clauses.occurrences(term))})" for term in terms
    )


def evidence(build: Build, concept: Concept, rank: Rank, clauses: Clauses) -> str:
    if rank == "paper":
        return _equation_2(build, list(concept.topics), clauses)
    if rank == "keywords":
        terms = [seed.plain for seed in concept.seeds]
        return f"div({bm25(build, terms, clauses)},{sum(rarity(build, term) for term in terms) or 1!r})"
    parts = [clauses.occurrences(seed.wide) for seed in concept.seeds]
    parts += [
        f"mul({w * 3!r},div({clauses.held(str(t))},sum({size_field(t.model)},{SHORT_PAGE})))"
        for t, w in concept.topics.items()
    ]
    return _saturated(build, total(parts))


def score(build: Build, concepts: list[Concept], rank: Rank, clauses: Clauses) -> str:
    if rank == "paper":
        return _equation_2(
            build, list(dict.fromkeys(topic for concept in concepts for topic in concept.topics)), clauses
        )
    if rank == "keywords":
        return bm25(build, [seed.plain for concept in concepts for seed in concept.seeds], clauses)
    each = [evidence(build, concept, rank, clauses) for concept in concepts]
    return (
        f"div({len(each)},{total(f'div(1,{function})' for function in each)})"
        if len(each) > 1
        else total(each)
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
        words = [clauses.keywords(seed.wide) for seed in concept.seeds]
        candidates = [clauses.any_of([*words, *(clauses.topics([str(topic)]) for topic in concept.topics)])]
    return (
        [*candidates, clauses.at_least(evidence(build, concept, rank, clauses), cut)] if cut else candidates
    )


def excluding(concept: Concept, clauses: Clauses) -> list[str]:
    return [clauses.keywords(term) for term in concept.excluded_words] + [
        clauses.all_of(
            [clauses.topics([str(topic)]), clauses.at_least(share(topic, clauses), EXCLUDING_SHARE)]
        )
        for topic in concept.wording.excluded_topics
    ]
