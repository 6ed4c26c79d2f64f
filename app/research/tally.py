"""Sums over the pages of each cell."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import orjson

from app.i18n import _
from app.research import scoring
from app.research.build import Build
from app.research.clauses import Clauses, everywhere, total
from app.research.estimates import Sums
from app.research.query import Measure
from app.research.selection import Selection
from app.research.topics import TopicId
from topoi.errors import TopoiError
from topoi.solr.fields import size_field


def _params(
    selection: Selection,
    narrowing: Callable[[Clauses], list[str]],
    summed: Callable[[Clauses], str] | None = None,
) -> dict[str, Any]:
    clauses = Clauses()
    facet = {"type": "terms", "field": "cell", "limit": -1, "sort": "index asc"}
    if summed:
        facet["facet"] = {"sum": f"sum({everywhere(summed(clauses))})"}
    filters = [query for _field, query in selection.scope(clauses)] + narrowing(clauses)
    return clauses.params({"cells": facet}, fq=filters)


def _fetch(build: Build, params: dict[str, Any]) -> tuple[np.ndarray, np.ndarray]:
    buckets = build.select(params)["facets"].get("cells", {}).get("buckets", [])
    counts, sums = np.zeros((2, build.cells.count))
    cells = [bucket["val"] for bucket in buckets]
    counts[cells] = [bucket["count"] for bucket in buckets]
    sums[cells] = [bucket.get("sum", 0) for bucket in buckets]
    return counts, sums


@lru_cache(64)
def _denominator(build: Build, params: bytes) -> np.ndarray:
    """Remembered, since it stays the same while she tries concept after concept."""
    return _fetch(build, orjson.loads(params))[0]


def pages(selection: Selection, *narrowing: str) -> np.ndarray:
    """The pages of the scope in each cell."""
    params = _params(selection, lambda _: list(narrowing))
    return (
        _denominator(selection.build, orjson.dumps(params)) if params["fq"] else selection.build.cells.sizes
    )


def blank_pages(selection: Selection) -> np.ndarray:
    """Those without a word, which have no OCR quality."""
    return pages(selection, "-ocr:[* TO *]")


def whole_cells(selection: Selection) -> np.ndarray | None:
    """The cells that make up the scope; None if it splits one."""
    own = pages(selection)
    return own > 0 if np.all((own == 0) | (own == selection.build.cells.sizes)) else None


def shares(selection: Selection) -> Sums:
    """Matching pages among all pages of the scope."""
    matches, _sums = _fetch(selection.build, _params(selection, lambda clauses: [selection.match(clauses)]))
    return Sums(selection.build.cells.work, pages(selection), matches, matches)


def proportions(selection: Selection, topics: list[TopicId], *, excluding: bool = False) -> Sums:
    """n / N summed over a model's topics, and averaged over the models in which the page has words."""
    excluding = excluding and bool(selection.ruled_out(Clauses()))
    if not excluding and (cells := whole_cells(selection)) is not None:
        return corpus_proportions(selection.build, tuple(topics)).within(cells)
    models = list(dict.fromkeys(topic.model for topic in topics))
    sizes = [size_field(model) for model in models]

    def proportion(clauses: Clauses) -> str:
        summed = total(scoring.share([t for t in topics if t.model == model], clauses) for model in models)
        return summed if len(sizes) == 1 else f"div({summed},{total(f'min(1,{size})' for size in sizes)})"

    def counted(clauses: Clauses) -> list[str]:
        return [
            clauses.all_of(
                [clauses.topics(map(str, topics))], but=selection.ruled_out(clauses) if excluding else []
            )
        ]

    params = _params(selection, counted, proportion)
    having, summed = _fetch(selection.build, params)
    modelled = pages(selection, " OR ".join(f"{size}:[1 TO *]" for size in sizes))
    return Sums(selection.build.cells.work, modelled, summed, having)


@lru_cache(64)
def corpus_proportions(build: Build, topics: tuple[TopicId, ...]) -> Sums:
    """The same over all pages. The bundle gives it many times faster than Solr."""
    witnesses, modelled = _modelled(build, frozenset(topic.model for topic in topics))
    cell, count = build.bundle.column("cell"), build.cells.count
    summed, having = np.zeros(count), np.zeros(len(cell), bool)
    for topic in topics:
        rows, held = build.pages_of(topic)
        lengths = build.models[topic.model].model.lengths[rows]
        summed += np.bincount(cell[rows], held / (lengths * witnesses[rows]), count)
        having[rows] = True
    return Sums(build.cells.work, modelled, summed, np.bincount(cell[having], minlength=count))


@lru_cache(16)
def _modelled(build: Build, models: frozenset[str]) -> tuple[np.ndarray, np.ndarray]:
    """In how many of these models each page has words, and how many pages of each cell have any."""
    witnesses = np.array([build.models[name].model.lengths > 0 for name in models]).sum(0, np.int16)
    return witnesses, np.bincount(build.bundle.column("cell"), witnesses > 0)


def strongest(selection: Selection, topic: TopicId) -> np.ndarray:
    """The pages of the scope on which a topic is the strongest of its model."""
    return _fetch(
        selection.build, _params(selection, lambda clauses: [clauses.equal("strongest", str(topic))])
    )[0]


def measured(selection: Selection, measure: Measure) -> Sums:
    if measure == "share":
        return shares(selection)
    if not selection.leading_topics:
        raise TopoiError(
            _("A mean proportion needs a concept with topics; add one, or measure the share of pages.")
        )
    return proportions(selection, selection.leading_topics, excluding=True)
