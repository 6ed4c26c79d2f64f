"""One volume: its contents, and its topics from the first page to the last."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from topoi.errors import NotFound
from topoi.i18n import _
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.topics import TopicCard, TopicId, largest
from topoi_app.research.matching.references import references
from topoi_app.research.matching.suggest import usable
from topoi_app.research.views.explorer.weights import having

TOPICS = 8
STRETCHES = 100
LISTED_PAGES = 1000
EDITIONS = 20


@dataclass(frozen=True)
class Stretch:
    """Pages that follow one another."""

    # The first one's id, and the numbers that the first and the last bear.
    page: str
    first: str
    last: str
    chunk: bool
    pages: int


@dataclass(frozen=True)
class Chapter(Stretch):
    title: str | None
    strongest: TopicCard | None


@dataclass(frozen=True)
class Thread:
    card: TopicCard
    link: str
    # Its mean proportion in the volume, and in each stretch; None where no page has a word of the model.
    proportion: float
    course: list[float | None]


@dataclass(frozen=True)
class Edition:
    id: str
    title: str
    year: int | None


@dataclass(frozen=True)
class VolumeView:
    build: str
    id: str
    title: str
    date: str | None
    url: str | None
    metadata: dict[str, list[str]]
    pages: int
    words: int
    editions: list[Edition]
    model: str
    stretches: list[Stretch]
    topics: list[Thread]
    # The ids and numbers of some of its pages, and the chapters that have any of them.
    listed: dict[str, str]
    chapters: list[Chapter]
    # How many pages are skipped for this list, and for those before and after it.
    skipped: int
    earlier: int | None
    later: int | None


class _Reading:
    """A volume's pages in order, as one model sees them."""

    def __init__(self, build: Build, name: str, rows: np.ndarray) -> None:
        self._model, self._pages, self._rows = build.model(name), build.bundle.pages, rows

    def means(self, bounds: np.ndarray) -> np.ndarray:
        """Stretches by topics: mean proportions, or NaN for a stretch without modelled words."""
        stretch = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
        return self._model.mean_proportions(self._rows[bounds[0] : bounds[-1]], stretch, len(bounds) - 1)

    def stretches(self, bounds: np.ndarray) -> list[Stretch]:
        firsts, lasts = self._rows[bounds[:-1]], self._rows[bounds[1:] - 1]
        parts = [("id", firsts), ("page", firsts), ("page", lasts), ("chunk", firsts)]
        named = (self._pages[column].take(rows).to_pylist() for column, rows in parts)
        return list(map(Stretch, *named, np.diff(bounds).tolist()))


def volume_view(build: Build, volume: str, model: str, start: int) -> VolumeView:
    if not len(rows := build.cells.rows_of(volume)):
        raise NotFound(_("There is no volume “%(volume)s” in this corpus.", volume=volume))
    model = model or next(iter(build.models))
    reading, (first,) = _Reading(build, model, rows), references(build, [int(rows[0])])
    allowed = usable(build, model, build.hidden())
    bounds = np.linspace(0, len(rows), min(len(rows), STRETCHES) + 1).round().astype(int)
    courses, (overall,) = reading.means(bounds), np.nan_to_num(reading.means(bounds[[0, -1]]))
    threads = [
        Thread(
            build.card(topic),
            having(build, topic).but(filter=[build.fields.ours("volume", volume)]).link("search"),
            float(overall[topic.number]),
            [None if np.isnan(value) else value for value in courses[:, topic.number].tolist()],
        )
        for topic in (TopicId(model, number) for number in largest(overall * allowed, TOPICS).tolist())
    ]
    start = min(start, len(rows) - 1)
    listed = build.bundle.pages.select(["id", "page"]).take(rows[start : start + LISTED_PAGES]).to_pydict()
    return VolumeView(
        build.id,
        volume,
        first.title,
        first.date,
        first.url,
        first.metadata,
        len(rows),
        int(build.bundle.column("length")[rows].sum()),
        _editions(build, volume),
        model,
        reading.stretches(bounds),
        threads,
        dict(zip(listed["id"], listed["page"], strict=True)),
        _chapters(build, model, reading, rows, start),
        start,
        max(0, start - LISTED_PAGES) if start else None,
        start + LISTED_PAGES if start + LISTED_PAGES < len(rows) else None,
    )


def _chapters(build: Build, model: str, reading: _Reading, rows: np.ndarray, start: int) -> list[Chapter]:
    titles = build.bundle.pages["chapter"].take(rows).combine_chunks()
    if titles.null_count == len(rows):
        return []
    codes = pc.fill_null(titles.dictionary_encode().indices, -1).to_numpy()
    bounds = np.concatenate([[0], np.flatnonzero(np.diff(codes)) + 1, [len(rows)]])
    bounds = bounds[
        np.searchsorted(bounds, start, "right") - 1 : np.searchsorted(bounds, start + LISTED_PAGES) + 1
    ]
    means = np.nan_to_num(reading.means(bounds)) * usable(build, model, build.hidden())
    return [
        Chapter(
            **vars(stretch),
            title=title,
            strongest=build.card(TopicId(model, int(own.argmax()))) if own.any() else None,
        )
        for stretch, title, own in zip(
            reading.stretches(bounds), titles.take(bounds[:-1]).to_pylist(), means, strict=True
        )
    ]


def _editions(build: Build, volume: str) -> list[Edition]:
    """The other volumes of its work, the earliest first."""
    cells = build.cells
    own = cells.volume == cells.volume_numbers[volume]
    related = np.flatnonzero(np.isin(cells.work, cells.work[own]) & ~own)
    firsts = related[np.unique(cells.volume[related], return_index=True)[1]]
    return [
        Edition(
            cells.volume_ids[cells.volume[cell]],
            cells.volume_titles[cells.volume[cell]],
            None if np.isnan(cells.year[cell]) else int(cells.year[cell]),
        )
        for cell in firsts[np.argsort(cells.year[firsts], kind="stable")][:EDITIONS]
    ]
