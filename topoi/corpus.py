"""Volumes and pages, as every reader yields them, and the table in which they are kept."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

# A page dated more vaguely than this has no place on a time axis.
VAGUEST_SPAN = 10


@dataclass(frozen=True, slots=True)
class Date:
    """A day, a month, a year or an interval of years."""

    year_from: int
    year_to: int
    month: int | None = None
    day: int | None = None

    @property
    def year(self) -> int | None:
        """The one year under which filters and charts count it: the middle of an interval."""
        if self.year_to - self.year_from > VAGUEST_SPAN:
            return None
        return (self.year_from + self.year_to) // 2

    def __str__(self) -> str:
        if self.year_to != self.year_from:
            return f"{self.year_from}–{self.year_to}"
        return "-".join([str(self.year_from), *(f"{part:02}" for part in (self.month, self.day) if part)])


@dataclass(frozen=True, slots=True)
class Volume:
    """A book, an issue or a speech. Rows of a table may describe one volume differently from page to page."""

    id: str
    title: str | None = None
    authors: tuple[str, ...] = ()
    date: Date | None = None
    url: str | None = None
    metadata: dict[str, list[str]] = field(default_factory=dict)
    # Where the date stood, to follow "from" in `topoi check`: "the file's name".
    dated_by: str | None = None


# What stands on a page without being the source's words, as `topoi check` names it.
AsideKind = Literal[
    "commentary",
    "apparatus",
    "summaries",
    "registers",
    "translations",
    "deletions",
    "running heads",
    "page numbers",
    "boilerplate",
]


class Aside(NamedTuple):
    """Words that are neither counted nor searched. `at` is where in the page's text they belong."""

    kind: AsideKind
    text: str
    at: int | None = None


class Tagged(NamedTuple):
    """`text[start:end]` of a page, which its editors have marked as a name."""

    start: int
    end: int
    kind: Literal["person", "place", "organisation"]
    # What they identify it by, and its regular form in their register.
    key: str | None = None
    name: str | None = None


@dataclass(frozen=True, slots=True)
class Page:
    """The unit that is modelled, ranked and read. `text` is in the source's own spelling."""

    id: str
    volume: Volume
    label: str
    text: str
    chapter: str | None = None
    url: str | None = None
    image: str | None = None
    # Cut by Topoi from a text without pages, so that `label` is no page number of the source.
    chunk: bool = False
    # A newspaper's item, a letter, a trial: its length is its own.
    article: bool = False
    asides: tuple[Aside, ...] = ()
    tagged: tuple[Tagged, ...] = ()


# One row a page. A volume's pages stand in reading order, though not always next to each other.
PAGES = pa.schema(
    [
        ("id", pa.string()),
        ("volume", pa.string()),
        ("page", pa.string()),
        ("chunk", pa.bool_()),
        ("title", pa.string()),
        ("date", pa.string()),
        ("year", pa.int32()),
        ("year_from", pa.int32()),
        ("year_to", pa.int32()),
        ("month", pa.int8()),
        ("day", pa.int8()),
        ("chapter", pa.string()),
        ("url", pa.string()),
        # An address, or the absolute path of a file among the sources.
        ("image", pa.string()),
        # Everything else under lower-case names, `author` and `work` included.
        ("metadata", pa.map_(pa.string(), pa.list_(pa.string()))),
        # How it was read. Builds of format 1 lack these.
        ("article", pa.bool_()),
        ("dated_by", pa.string()),
        # The words of its asides, by kind.
        ("left_out", pa.map_(pa.string(), pa.int32())),
    ]
)

# The same rows, in files of their own. Builds of format 1 have only `text`.
TEXTS = pa.schema(
    [
        ("text", pa.string()),
        ("asides", pa.list_(pa.struct({"kind": pa.string(), "text": pa.string(), "at": pa.int32()}))),
        (
            "tagged",
            pa.list_(
                pa.struct(
                    {"start": pa.int32(), "end": pa.int32()}
                    | dict.fromkeys(["kind", "key", "name"], pa.string())
                )
            ),
        ),
    ]
)


def text_column(path: Path, name: str) -> pa.Array:
    """A column of a file in the schema `TEXTS`; null for each page that has nothing there."""
    with parquet.ParquetFile(path) as file:
        if name not in file.schema_arrow.names:
            return pa.nulls(file.metadata.num_rows, TEXTS.field(name).type)
        return file.read([name])[name].combine_chunks()


def field_names(pages: pa.Table) -> list[str]:
    return sorted(pc.unique(pages["metadata"].combine_chunks().keys).to_pylist())


def days(pages: pa.Table) -> pa.ChunkedArray:
    """Each page's date as one number, 18710302, with 00 for what is not known."""
    month, day = (pages[name].fill_null(0).to_numpy().astype("int32") for name in ("month", "day"))
    return pc.add(pc.multiply(pages["year"], 10_000), month * 100 + day)
