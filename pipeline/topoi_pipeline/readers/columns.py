"""What a table's columns mean, and what its cells hold."""

import ast
import datetime
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from topoi.corpus import OPEN, Date, field_name
from topoi.errors import TopoiError
from topoi_pipeline.readers.cell_markup import without_markup
from topoi_pipeline.readers.dates import is_swappable, means_undated, parse_date
from topoi_pipeline.readers.decoding import language, squeeze

# For each field, the names under which it is recognised, best first, without case, spaces and punctuation.
_NAMES = {
    "text": "text fulltext volltext pagetext seitentext plaintext ocrtext transcription"
    " transkription transcript texte content body inhalt ocr",
    "id": "id pageid docid documentid identifier kennung",
    "file": "file filename datei dateiname fileid path filepath pfad fichier folder ordner fileattachments",
    "volume": "volume volumeid bandid bookid book buch",
    "page": "page seite pagenumber pageno pagenum pagelabel seitenzahl seitennummer",
    "title": "title titel titre haupttitel buchtitel booktitle dctitle",
    "author": "author authors autor autoren autorin verfasser verfasserin creator"
    " writer authorname auteur urheber dccreator",
    "date": "date datum publicationdate erscheinungsdatum dateissued issued published"
    " pubdate datierung dcdate datepublished dateofpublication letterdate dateofletter briefdatum",
    "year": "year jahr erscheinungsjahr publicationyear pubyear yearofpublication druckjahr année annee"
    " entstehungsjahr firstedition yearfrom years",
    "year_to": "yearto",
    "month": "month monat",
    "day": "day tag",
    "chapter": "chapter kapitel",
    "url": "url link permalink purl sourceurl persistenteurl uri",
    "image": "image imageurl bild facsimile faksimile",
    "work": "work werk workid",
}
FIELDS = {field: names.split() for field, names in _NAMES.items()}
_KNOWN = {name for names in FIELDS.values() for name in names}
_DATE_PARTS = ("date", "year", "year_to", "month", "day")
# What Zotero keeps of an item that says nothing of the source.
_ZOTERO_S_OWN = ("dateadded", "datemodified", "accessdate", "notes", "linkattachments", "librarycatalog")
# Zotero's styles take a reprint's first date from its field Extra.
_ORIGINAL = re.compile(r"\boriginal[- ]date: *(-?\d[-\d/]*)", re.I)
_TELLING = [
    *((name,) for name in ("name", "value", "@value", "literal", "label")),
    *(("family", "given"), ("lastname", "firstname"), ("surname", "forename")),
]
_SEPARATOR = re.compile(r"\s*[;|]\s*")
# Whether the day comes before the month in a column.
Order = Callable[[str], bool | None]


def _bare(name: str) -> str:
    return re.sub(r"[\W_]+", "", squeeze(name).lower())


def recognised(names: Iterable[object], mapping: Mapping[str, str]) -> int:
    """How many of these cells are names of columns."""
    known = _KNOWN | {_bare(name) for name in mapping.values()}
    return len({_bare(name) for name in names if isinstance(name, str) and len(name) < 100} & known)


def check_mapping(mapping: Mapping[str, str]) -> None:
    for field in mapping.keys() - FIELDS.keys():
        raise TopoiError(f"The setting `columns.{field}` names no field; use one of {', '.join(FIELDS)}.")


def cell(value: Any) -> str:
    """One value as text on one line."""
    if isinstance(value, str):
        return _tidy(value) if len(value) < 1000 else squeeze(value)
    if value is None or value != value:
        return ""
    if isinstance(value, list | tuple):
        return "; ".join(filter(None, map(cell, value)))
    if isinstance(value, dict):
        return ", ".join(filter(None, map(cell, _telling(value))))
    if isinstance(value, datetime.datetime):
        return value.date().isoformat()
    if isinstance(value, bytes):
        return cell(value.decode(errors="replace"))
    return _tidy(str(value))


def _telling(value: dict[Any, Any]) -> Iterable[Any]:
    """Of `{"name": "Renner, Olaf", "role": "aut"}`, the name."""
    keys = {str(key).lower(): key for key in value}
    for names in _TELLING:
        if names[0] in keys:
            return [value[keys[name]] for name in names if name in keys]
    return value.values()


@lru_cache(maxsize=1 << 14)
def _tidy(text: str) -> str:
    text = squeeze(text)
    # Spreadsheets and data frames turn whole numbers into 1871.0 or 1.871E+03.
    if re.fullmatch(r"\d(?:\.\d+)?E\+0[0-4]", text) and float(text).is_integer():
        return str(int(float(text)))
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text


def _plain(text: str) -> str:
    """In a web address, `&` begins no entity."""
    return squeeze(without_markup(text)) if "<" in text or ("&" in text and "://" not in text) else text


def values(value: Any) -> list[str]:
    """The values of a cell that may hold several."""
    if isinstance(value, list | tuple):
        return list(dict.fromkeys(filter(None, map(cell, value))))
    text = _plain(cell(value))
    if text.startswith(("['", '["', "[]")) and text.endswith("]") and len(text) < 10_000:
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            return values(ast.literal_eval(text))
    if (";" in text or "|" in text) and "://" not in text:
        return list(dict.fromkeys(filter(None, _SEPARATOR.split(text))))
    return [text] if text else []


@dataclass(frozen=True)
class Columns:
    """The column of each field, and the metadata name of every other column."""

    fields: dict[str, str]
    others: dict[str, str]

    @classmethod
    def of(cls, names: Iterable[str], mapping: Mapping[str, str]) -> "Columns":
        names = list(names)
        free = {_bare(name): name for name in reversed(names)}
        fields = {field: free[_bare(name)] for field, name in mapping.items() if _bare(name) in free}
        for field, known in FIELDS.items():
            found = [free[name] for name in known if name in free and free[name] not in fields.values()]
            if found:
                fields.setdefault(field, found[0])
        # In a catalogue "Band" is a number within a series, and "Tag" may be English.
        if "band" in free and {"text", "page"} <= fields.keys():
            fields.setdefault("volume", free["band"])
        if "month" not in fields:
            fields.pop("day", None)
        if "fileattachments" in free:
            names = [name for name in names if _bare(name) not in _ZOTERO_S_OWN]
        others = {name: field_name(squeeze(name)) for name in names if name not in fields.values()}
        others = {
            name: short for name, short in others.items() if short and not short.startswith("unnamed: ")
        }
        return cls(fields, others | {fields[field]: field for field in ("author", "work") if field in fields})

    def get(self, row: Mapping[str, Any], field: str) -> str:
        return cell(row[self.fields[field]]) if field in self.fields else ""

    def title(self, row: Mapping[str, Any]) -> str:
        title = self.get(row, "title")
        # A data frame prints a list of titles so.
        title = (
            "".join(values(title)[:1])
            if title.startswith(("['", '["')) and title.endswith(("']", '"]'))
            else title
        )
        return _plain(title)

    def metadata(self, row: Mapping[str, Any]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for column, name in self.others.items():
            if held := values([row[column]] if name == "work" else row[column]):
                found[name] = found[name] + held if name in found else held
        if (
            self._of_reprints
            and self._first_date(row)
            and (printed := self._stated_date(row, lambda column: None)[0])
        ):
            found.setdefault("printed", [str(printed)])
        return found

    @cached_property
    def _of_reprints(self) -> list[str]:
        return [column for column in self.others if _bare(column) in ("originaldate", "origdate", "extra")]

    def _first_date(self, row: Mapping[str, Any]) -> Date | None:
        """That of the work, where the row describes a reprint."""
        for column in self._of_reprints:
            text = cell(row[column])
            if date := parse_date("".join(_ORIGINAL.findall(text)[:1]) if _bare(column) == "extra" else text):
                return date
        return None

    @cached_property
    def of_volume(self) -> list[str]:
        """The columns that describe a row's volume, rather than its page."""
        own = ("text", "id", "page", "chapter", "url", "image")
        return [*(column for field, column in self.fields.items() if field not in own), *self.others]

    @cached_property
    def dated_by(self) -> str | None:
        names = [self.fields[part] for part in _DATE_PARTS[:3] if part in self.fields]
        return "the column " + " or ".join(f"`{name}`" for name in names) if names else None

    def date(self, row: Mapping[str, Any], order: Order = lambda column: None) -> tuple[Date | None, str]:
        """The row's date, and what was written there if that could not be read in full."""
        first = self._first_date(row) if self._of_reprints else None
        return (first, "") if first else self._stated_date(row, order)

    def _stated_date(self, row: Mapping[str, Any], order: Order) -> tuple[Date | None, str]:
        fields = self.fields
        parts = [cell(row[fields[part]]) if part in fields else "" for part in _DATE_PARTS]
        swappable = "date" if is_swappable(parts[0]) else "year" if is_swappable(parts[1]) else None
        return _date(*parts, order(fields[swappable]) if swappable else None, language.get())


@lru_cache(maxsize=1 << 14)
def _date(
    written: str, year: str, year_to: str, month: str, day: str, day_first: bool | None, _language: str
) -> tuple[Date | None, str]:
    exact, rough = parse_date(written, day_first), parse_date(year, day_first)
    if last := parse_date(year_to):
        rough = Date.spanning(rough, last) if rough else Date(-OPEN, last.year_to)
    if rough and month and rough.year_from == rough.year_to:
        named = None if month.isdecimal() else parse_date(f"1 {month} 2000")
        number = int(month) if month.isdecimal() else (named and named.month) or 0
        rough = Date.of(rough.year_from, number, int(day) if day.isdecimal() else 0)
    if exact and (not rough or (exact.year_from <= rough.year_to and rough.year_from <= exact.year_to)):
        return exact, written if is_swappable(written) and not exact.month else ""
    return rough, "" if rough else next((text for text in (written, year) if not means_undated(text)), "")
