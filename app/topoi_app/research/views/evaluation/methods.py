"""The rankings that are compared."""

import math
from dataclasses import replace
from typing import Literal, get_args

import numpy as np

from topoi_app.research.corpus import formulas
from topoi_app.research.corpus.formulas import Formula, total
from topoi_app.research.corpus.topics import TopicId
from topoi_app.research.matching.associations import seed_shares
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.query import Query

Method = Literal["taught", "blend", "paper-manual", "paper-preselected", "keywords", "tf-idf", "single-topic"]
METHODS: tuple[Method, ...] = get_args(Method)
DEPTH = 1000


class _TfIdf(Selection):
    """The keywords' pages, ranked by Lucene's classic formula, which was the paper's baseline."""

    def score(self) -> Formula:
        pages = self.build.bundle.manifest.pages
        terms = [seed.plain for concept in self.sought for seed in concept.seeds]
        rarities = (1 + math.log((pages + 1) / (min(term.pages, pages) + 1)) for term in terms)
        weighted = (formulas.occurrences(t).root() * idf**2 for t, idf in zip(terms, rarities, strict=True))
        return total(weighted) / formulas.LENGTH.at_least(1).root()


def _single_topic(selection: Selection) -> TopicId | None:
    """The topic of the largest model that comes closest to all concepts at once."""
    build = selection.build
    name = max(build.models, key=lambda name: build.models[name].model.topics)
    held = [seed_shares(build, name, concept.wording.seeds) for concept in selection.sought]
    closeness = sum((np.sqrt(each / max(each.sum(), 1)) for each in held), np.zeros(1))
    return TopicId(name, int(closeness.argmax())) if closeness.any() else None


def taught_pages(selection: Selection) -> set[int]:
    """No ranking is measured on them, since the lesson knows their answers."""
    return {row for each in selection.sought if each.lesson for row, _verdict in each.lesson.decided}


def _selection(selection: Selection, method: Method) -> Selection | None:
    """None where the question lacks what the method needs."""
    query: Query = selection.query.but(cut=0, sort="score", missed=False, build=selection.build.id)
    if method == "taught":
        return selection.but(query.but(rank="blend")) if taught_pages(selection) else None
    query = query.but(concept=[str(each.wording.without("lessons")) for each in selection.concepts])
    if method == "blend":
        return selection.but(query.but(rank="blend"))
    if method == "paper-manual":
        return (
            selection.but(query.but(rank="paper"))
            if any(
                each.wording.topics or each.wording.added_topics or each.wording.unticked_topics
                for each in selection.sought
            )
            else None
        )
    if not all(concept.seeds for concept in selection.sought):
        return None
    if method == "single-topic":
        topic = _single_topic(selection)
        return selection.but(query.but(rank="paper", concept=[str(topic)])) if topic else None
    seeds_only = query.but(
        concept=[
            str(
                replace(
                    each.wording,
                    topics=None,
                    excluded_topics=(),
                    added_topics=(),
                    unticked_topics=(),
                    lessons=(),
                )
            )
            for each in selection.concepts
        ]
    )
    if method == "paper-preselected":
        return selection.but(seeds_only.but(rank="paper"))
    return (_TfIdf if method == "tf-idf" else Selection)(selection.build, seeds_only.but(rank="keywords"))


def run(selection: Selection, method: Method) -> list[str] | None:
    """The ids of the best pages with any evidence at all."""
    if not (chosen := _selection(selection, method)):
        return None
    seen = taught_pages(selection)
    rows = np.array([hit.row for hit in chosen.top(DEPTH + len(seen)) if hit.row not in seen][:DEPTH], int)
    return selection.build.bundle.pages["id"].take(rows).to_pylist()


def runs(selection: Selection) -> dict[str, list[str]]:
    """For each method that applies."""
    return {method: pages for method in METHODS if (pages := run(selection, method)) is not None}
