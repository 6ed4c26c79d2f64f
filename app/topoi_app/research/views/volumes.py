"""The volumes of a sub-collection, with how much of each answers the question."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from topoi.errors import TopoiError
from topoi.i18n import _, number
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.members import members
from topoi_app.research.corpus.shelf import Shelf, shelf
from topoi_app.research.matching.selection import Selection
from topoi_app.research.views.counting import tally
from topoi_app.research.views.table import Table

_SHOWN_FIELDS = 3
FIELD = "metadata:"


@dataclass(frozen=True)
class ListedVolume:
    id: str
    title: str
    # Of its earliest and its latest page; the second only if it is another.
    date: str | None
    last_date: str | None
    metadata: dict[str, list[str]]


@dataclass(frozen=True)
class VolumeCounts(ListedVolume):
    # Those that pass the filters, blank ones included.
    pages: int
    words: int
    # The mean over the whole volume.
    ocr: float | None
    # None without a question. The share is of the pages that are not blank.
    matches: int | None
    share: float | None


@dataclass(frozen=True)
class VolumeList:
    build: str
    notices: list[str]
    sentence: str
    total: int
    order: str
    # The metadata that the page shows.
    fields: list[str]
    volumes: list[VolumeCounts]

    def table(self) -> Table:
        own = [name for name in VolumeCounts.__dataclass_fields__ if name != "metadata"]
        fields = list(self.volumes[0].metadata) if self.volumes else []
        rows = [
            [
                *(getattr(each, name) for name in own),
                *("; ".join(values) or None for values in each.metadata.values()),
            ]
            for each in self.volumes
        ]
        return Table([*own, *(FIELD * (name in own) + name for name in fields)], rows)


def listed(build: Build, numbers: np.ndarray) -> list[ListedVolume]:
    books = shelf(build)
    ids, titles, firsts, lasts = (
        each.take(numbers).to_pylist()
        for each in (books.ids, books.titles, books.first_dates, books.last_dates)
    )
    metadata = {field: values.take(numbers).to_pylist() for field, values in books.metadata.items()}
    return [
        ListedVolume(
            ids[i],
            titles[i],
            first,
            None if last == first else last,
            {f: own[i] for f, own in metadata.items()},
        )
        for i, (first, last) in enumerate(zip(firsts, lasts, strict=True))
    ]


def _counts(selection: Selection) -> dict[str, np.ndarray]:
    build, cells = selection.build, selection.build.cells
    sizes = tally.measured(selection, "length")
    pages = tally.in_cells(build, members(build, *selection.scope))
    counts = {"pages": np.bincount(cells.volume, pages), "words": np.bincount(cells.volume, sizes.total)}
    matches = np.full(cells.count, np.nan)
    if selection.query.asks:
        matches = tally.measured(selection, "share").matches
    written, matches = (np.bincount(cells.volume, each) for each in (sizes.pages, matches))
    return counts | {
        "ocr": shelf(build).ocr,
        "matches": matches,
        "share": matches / np.where(written, written, np.nan),
    }


def _key(books: Shelf, counts: dict[str, np.ndarray], name: str) -> np.ndarray:
    fields = {FIELD + field: field for field in books.metadata}
    if name == "title" or name in fields:
        return books.ranks(fields.get(name))
    if name not in (keys := {"date": books.day, **counts}):
        known = ", ".join(["title", *keys, *fields])
        raise TopoiError(
            _("Volumes cannot be sorted by “%(order)s”; choose one of %(known)s.", order=name, known=known)
        )
    return keys[name]


def _shown_fields(build: Build, sorted_by: str) -> list[str]:
    """The author and the first facets, where volumes differ in them."""
    books = shelf(build)
    telling = [
        field
        for field in dict.fromkeys(["author", *build.facets])
        if field in books.metadata and pc.count_distinct(books.text(field), "all").as_py() > 1
    ]
    return list(
        dict.fromkeys(telling[:_SHOWN_FIELDS] + [sorted_by.removeprefix(FIELD)] * sorted_by.startswith(FIELD))
    )


def volume_list(selection: Selection, order: str = "", skip: int = 0, count: int | None = None) -> VolumeList:
    """Whichever way it is sorted, volumes without a value come last, and equal ones by date and title."""
    build, books, counts = selection.build, shelf(selection.build), _counts(selection)
    order = order or ("-matches" if selection.query.asks else "date")
    name = order.removeprefix("-")
    key = _key(books, counts, name) * (1 if name == order else -1)
    ordered = np.lexsort((books.ranks(None), books.day, key))
    ordered = ordered[counts["pages"][ordered] > 0]
    shown = ordered[skip:][:count]
    figures: dict[str, list] = {
        name: [None if np.isnan(each) else each for each in own[shown].tolist()]
        for name, own in counts.items()
    }
    for whole in ("pages", "words", "matches"):
        figures[whole] = [each if each is None else int(each) for each in figures[whole]]
    volumes = [
        VolumeCounts(**vars(each), **{name: own[i] for name, own in figures.items()})
        for i, each in enumerate(listed(build, shown))
    ]
    said = _sentence(selection, len(ordered), counts)
    return VolumeList(
        build.id, selection.notices, said, len(ordered), order, _shown_fields(build, name), volumes
    )


def _sentence(selection: Selection, total: int, counts: dict[str, np.ndarray]) -> str:
    said = _(
        "Volumes: %(count)s, with %(pages)s pages.", count=number(total), pages=number(counts["pages"].sum())
    )
    if not selection.query.asks:
        return said
    matches = counts["matches"]
    matching = _(
        "Matching pages: %(pages)s, in %(count)s of the volumes.",
        pages=number(matches.sum()),
        count=number(int(np.count_nonzero(matches))),
    )
    return f"{said} {matching}"
