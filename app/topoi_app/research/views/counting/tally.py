"""Sums over the pages of each slice and cell. Blank pages are in none of them."""

from dataclasses import replace
from typing import Literal

import numpy as np

from topoi.arrays import distinct
from topoi.errors import TopoiError
from topoi.i18n import _
from topoi_app.research.corpus import postings
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.members import apart, members, outside
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.sets import PageSet
from topoi_app.research.corpus.slices import Slices
from topoi_app.research.corpus.topics import TopicId
from topoi_app.research.matching.selection import Selection
from topoi_app.research.stats.estimates import Sums, trace_level
from topoi_app.research.views.counting.rates import counted

# Besides her measures: the topics' share of all modelled words, and the words of a page.
Quantity = Literal["share", "rate", "proportion", "pooled", "length"]


@remembered()
def slices(build: Build) -> Slices:
    return Slices(build.bundle)


def add_by_cell(build: Build, values: np.ndarray) -> np.ndarray:
    return slices(build).into_cells @ values


def by_cell(build: Build, sums: Sums) -> Sums:
    """From sums by slice."""
    pages, total, matches = (add_by_cell(build, each) for each in (sums.pages, sums.total, sums.matches))
    return replace(sums, work=build.cells.work, pages=pages, total=total, matches=matches)


def in_cells(build: Build, mask: np.ndarray) -> np.ndarray:
    cells = build.bundle.column("cell").take(np.flatnonzero(mask))
    return np.bincount(cells, minlength=build.cells.count).astype(float)


@remembered(64)
def _sizes(build: Build, *scope: PageSet) -> np.ndarray:
    """Remembered, since it stays the same while she tries concept after concept."""
    own, rows = slices(build), np.flatnonzero(members(build, *scope))
    return np.stack([own.add(None, rows), own.add(build.bundle.column("length")[rows], rows)])


@remembered()
def sizes(selection: Selection) -> np.ndarray:
    """Two rows: the scope's pages in each slice, and their words."""
    chosen, others = _scope(selection)
    return _sizes(selection.build, *others) * chosen


@remembered()
def _scope(selection: Selection) -> tuple[np.ndarray, tuple[PageSet, ...]]:
    """The slices that the filters on whole cells leave, and the sets that go page by page."""
    cells, others = apart(selection.build, selection.scope)
    return cells[slices(selection.build).cell], others


@remembered()
def pages(selection: Selection) -> np.ndarray:
    """The pages of the scope in each cell."""
    return add_by_cell(selection.build, sizes(selection)[0])


def blank_pages(selection: Selection) -> int:
    """Those without a word."""
    return int(np.count_nonzero(members(selection.build, *selection.scope)) - pages(selection).sum())


def link(selection: Selection, condition: str) -> str:
    """To the pages of the scope that pass a filter and are counted."""
    written = ["-" + selection.build.fields.ours("ocr")] * bool(blank_pages(selection))
    return selection.scope_query().within([condition, *written]).link("search")


def splits_cells(selection: Selection) -> bool:
    own, whole = pages(selection), add_by_cell(selection.build, _sizes(selection.build)[0])
    return bool(np.any((own > 0) & (own < whole)))


@remembered()
def _works(build: Build) -> np.ndarray:
    return build.cells.work[slices(build).cell]


@remembered()
def sliced(selection: Selection, quantity: Quantity) -> Sums:
    """Remembered, since many groups may share a selection."""
    build, (chosen, others) = selection.build, _scope(selection)
    works, own, (pages, words) = _works(build), slices(build), sizes(selection)

    def found(narrowing: PageSet) -> np.ndarray:
        # Each by itself, since she keeps the one and varies the other.
        return np.flatnonzero(members(build, *others) & members(build, narrowing))

    if quantity == "length":
        return Sums(works, pages, words, pages)
    if quantity == "share":
        matches = own.add(None, found(selection.match())) * chosen
        return Sums(works, pages, matches, matches)
    if quantity == "rate":
        having, occurrences = counted(selection)
        rows = found(having)
        return Sums(works, words, own.add(occurrences[rows], rows), own.add(None, rows), kind="rate").within(
            chosen
        )
    if not selection.measured_topics:
        raise TopoiError(
            _("A mean proportion needs a concept with topics; add one, or measure the share of pages.")
        )
    topics, unwanted = tuple(selection.measured_topics), tuple(selection.ruled_out())
    return _proportions(build, topics, others, unwanted, quantity == "pooled").within(chosen)


@remembered()
def measured(selection: Selection, quantity: Quantity) -> Sums:
    return by_cell(selection.build, sliced(selection, quantity))


def unmeasured(selection: Selection) -> list[str]:
    """A sentence on what she asked for and a mean proportion leaves out, if it is the measure."""
    measured, concepts = set(selection.measured_topics), selection.sought
    if selection.query.measure != "proportion" or not measured:
        return []
    apart = [each.name for each in concepts if measured.isdisjoint(each.leading)]
    named = (topic for each in concepts if each.name not in apart for topic in each.wording.topics or ())
    model = selection.measured_topics[0].model
    if not (apart := apart + [str(topic) for topic in named if topic.model != model]):
        return []
    said = _(
        "A mean proportion is of one model, here “%(model)s”, and so leaves out: %(parts)s.",
        model=model,
        parts="; ".join(apart),
    )
    return [said]


@remembered(32)
def _proportions(
    build: Build,
    topics: tuple[TopicId, ...],
    scope: tuple[PageSet, ...],
    ruled_out: tuple[PageSet, ...],
    pooled: bool,
) -> Sums:
    """Of some topics of one model: n / N over the pages with N above 0, or n over N."""
    own, works, model = slices(build), _works(build), topics[0].model
    rows, held = map(np.concatenate, zip(*map(build.pages_of, topics), strict=True))
    rows = rows.astype(np.intp)
    if scope or ruled_out:
        kept = np.flatnonzero((members(build, *scope) & outside(build, ruled_out))[rows])
        rows, held = rows[kept], held[kept]
    total = own.add(held if pooled else held / postings.lengths(build, model).take(rows).astype(float), rows)
    size = _modelled(build, model, pooled, *scope)
    if scope or ruled_out or pooled:
        trace = corpus_proportions(build, topics).trace
    else:
        trace = trace_level(np.bincount(works, size), np.bincount(works, total))
    matches = own.add(None, distinct(rows, len(own.of_page)) if len(topics) > 1 else rows)
    return Sums(works, size, total, matches, kind="proportion", trace=trace)


@remembered(64)
def _modelled(build: Build, model: str, pooled: bool, *scope: PageSet) -> np.ndarray:
    lengths = build.models[model].model.lengths
    rows = np.flatnonzero((lengths > 0) & members(build, *scope))
    return slices(build).add(lengths[rows] if pooled else None, rows)


@remembered(256)
def corpus_proportions(build: Build, topics: tuple[TopicId, ...]) -> Sums:
    """By cell."""
    return by_cell(build, _proportions(build, topics, (), (), False))


def proportions(selection: Selection, topics: list[TopicId]) -> Sums:
    """By cell."""
    build, (cells, others) = selection.build, apart(selection.build, selection.scope)
    if not others:
        return corpus_proportions(build, tuple(topics)).within(cells)
    return by_cell(build, _proportions(build, tuple(topics), others, (), False)).within(cells)


def strongest(selection: Selection, topic: TopicId) -> np.ndarray:
    """The pages of the scope on which a topic is the strongest of its model."""
    build = selection.build
    own = build.models[topic.model].strongest == topic.number
    return in_cells(build, own & members(build, *selection.scope))
