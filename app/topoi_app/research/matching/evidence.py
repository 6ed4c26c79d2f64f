"""The evidence that a page gives for a concept, from 0 to 1, in each of the three rankings."""

from collections.abc import Sequence
from functools import partial

from topoi.errands import side_by_side
from topoi_app.research.corpus import sets
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.formulas import Formula
from topoi_app.research.corpus.members import outside
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.ranking import Score
from topoi_app.research.corpus.sets import PageSet, Picked
from topoi_app.research.matching import blend, learnt, scoring
from topoi_app.research.matching.blend import Blend, Evidence, Harmonic
from topoi_app.research.matching.concepts import Concept
from topoi_app.research.question.query import Rank

DEFAULT_CUTS: dict[Rank, float] = {"blend": blend.CUT, "paper": 0.02, "keywords": 0.0}


def evidence(build: Build, concept: Concept, rank: Rank) -> Score:
    return blended(build, concept) if rank == "blend" else _formula(build, concept, rank)


def _formula(build: Build, concept: Concept, rank: Rank) -> Formula:
    if rank == "paper":
        return scoring.equation_2(build, list(concept.topics))
    terms = [seed.plain for seed in concept.seeds]
    most = sum(scoring.rarity(build, term) for term in terms if term.pages)
    return scoring.bm25(build, terms) / (most or 1)


def blended(build: Build, concept: Concept) -> Evidence:
    parts = Blend(
        tuple(term for seed in concept.seeds for term in seed.witnesses),
        concept.home,
        tuple((each.lemma, each.weight) for each in concept.related),
        tuple(concept.topics.items()),
        concept.usual_share,
        concept.is_rare,
        build.has_openings,
    )
    return learnt.taught(build, parts, concept.learnt) if concept.learnt else blend.blended(build, parts)


def score(build: Build, concepts: list[Concept], rank: Rank) -> Score:
    if rank == "paper":
        return scoring.equation_2(
            build, list(dict.fromkeys(topic for each in concepts for topic in each.topics))
        )
    if rank == "keywords":
        return scoring.bm25(build, [seed.plain for concept in concepts for seed in concept.seeds])
    each = tuple(blended(build, concept) for concept in concepts)
    return Harmonic(each) if len(each) > 1 else each[0]


def with_seeds(concepts: Sequence[Concept]) -> PageSet:
    """What a keyword search for the concepts finds."""
    return sets.having((seed.plain for seed in concept.seeds) for concept in concepts)


def matching(
    build: Build, concepts: Sequence[Concept], rank: Rank, cut: float, but: Sequence[PageSet]
) -> PageSet:
    """The pages with any evidence for each concept, and as much as the cut."""
    if rank == "blend" and concepts:
        return _reaching(build, tuple(side_by_side(partial(blended, build), concepts)), cut, tuple(but))
    if rank == "paper":
        # Every topic must be stored: no page matches on the prior alone.
        wanted = [sets.with_topics([topic]) for concept in concepts for topic in concept.topics]
        wanted += [sets.NOTHING for concept in concepts if not concept.topics]
    else:
        wanted = [with_seeds(concepts)]
    wanted += [_formula(build, concept, rank).reaching(cut) for concept in concepts if cut]
    return sets.all_of(wanted, but)


@remembered(16)
def _reaching(build: Build, each: tuple[Evidence, ...], cut: float, but: tuple[PageSet, ...]) -> Picked:
    mask = outside(build, but)
    for own in each:
        mask = mask & own.reached & (own.values >= cut)
    return build.index.picked(mask)
