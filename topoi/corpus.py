"""Volumes and pages, as every reader yields them, and the table in which they are kept."""

import calendar
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from topoi.tables import load_table

# A page dated more vaguely than this has no place on a time axis.
VAGUEST_SPAN = 10
# The missing end of an open range: `Date(1871, OPEN)`, `Date(-OPEN, 1871)`.
OPEN = 9999


@dataclass(frozen=True, slots=True)
class Date:
    """A day, a month, a year or an interval of years. -44 is 44 BC, and there is no year 0."""

    year_from: int
    year_to: int
    month: int | None = None
    day: int | None = None

    @classmethod
    def of(cls, year: int, month: int = 0, day: int = 0) -> "Date":
        """Without a month or day that no calendar has."""
        if not 1 <= month <= 12:
            return cls(year, year)
        # The Julian calendar has a leap day in every fourth year.
        last = calendar.monthrange(2001 if (year + (year < 0)) % 4 else 2000, month)[1]
        return cls(year, year, month, day if 1 <= day <= last else None)

    @classmethod
    def spanning(cls, first: "Date", last: "Date") -> "Date":
        """The most exact date that holds both."""
        years = min(first.year_from, last.year_from), max(first.year_to, last.year_to)
        if years[0] < years[1] or first.month != last.month:
            return cls(*years)
        return cls(*years, first.month, first.day if first.day == last.day else None)

    @classmethod
    def stored(cls, text: str) -> "Date":
        """The reverse of `str`."""
        ends = [[int(part) for part in re.findall(r"\d+", end)] or [OPEN] for end in text.split("–")]
        signs = [-1 if end.endswith("BC") else 1 for end in text.split("–")]
        first = -OPEN if text.startswith("–") else signs[0] * ends[0][0]
        return cls(first, signs[-1] * ends[-1][0], *ends[0][1:])

    @property
    def is_open(self) -> bool:
        return OPEN in (-self.year_from, self.year_to)

    @property
    def year(self) -> int | None:
        """The one year under which filters and charts count it: the middle of an interval."""
        if self.year_to - self.year_from > VAGUEST_SPAN:
            return None
        return (self.year_from + self.year_to) // 2 or 1

    def __str__(self) -> str:
        if self.year_to != self.year_from:
            ends = (self.year_from, self.year_to)
            return "–".join("" if abs(end) == OPEN else str(Date(end, end)) for end in ends)
        year, rest = abs(self.year_from), [f"{part:02}" for part in (self.month, self.day) if part]
        return "-".join([f"{year:04}" if rest else str(year), *rest]) + " BC" * (self.year_from < 0)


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
    # Whether a number in the file's name may stand in for a missing date.
    datable: bool = True


# What stands on a page without being the source's words, as `topoi check` names it.
AsideKind = Literal[
    "commentary",
    "apparatus",
    "summaries",
    "registers",
    "translations",
    "deletions",
    "headings",
    "skipped",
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
    # Format 1 has Parquet, in which a page cannot be read without all the others.
    table = parquet.read_table(path) if path.suffix == ".parquet" else load_table(path)
    if name not in table.column_names:
        return pa.nulls(len(table), TEXTS.field(name).type)
    # The column's own `combine_chunks` would copy even a single one.
    return table.combine_chunks()[name].chunk(0)


def field_name(column: str) -> str:
    """A column's name in a form that can stand before a filter's colon: `dc:Subject` is `dc.subject`."""
    return column.lower().replace(":", ".").strip(" .+-")


def field_names(pages: pa.Table) -> list[str]:
    return sorted(pc.unique(pages["metadata"].combine_chunks().keys).to_pylist())


def days(pages: pa.Table) -> pa.ChunkedArray:
    """Each page's date as one number, 18710302, with 00 for what is not known."""
    month, day = (pages[name].fill_null(0).to_numpy().astype("int32") for name in ("month", "day"))
    return pc.add(pc.multiply(pages["year"], 10_000), month * 100 + day)
