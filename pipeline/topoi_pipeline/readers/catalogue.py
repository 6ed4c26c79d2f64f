"""A catalogue: a table without text whose rows describe the sources."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from topoi.archives import DAMAGE
from topoi.errors import TopoiError
from topoi_pipeline.readers.columns import Columns, cell, values
from topoi_pipeline.readers.discovery import format_by_name
from topoi_pipeline.readers.names import image_address, page_key, stem, web_address
from topoi_pipeline.readers.records import Record, date_fields
from topoi_pipeline.readers.source import Source
from topoi_pipeline.readers.tables import ROWS, date_notes, date_order, described_rows, row_problem
from topoi_pipeline.shards import Problem

# Everything by which a catalogue might refer to a part of the corpus, and whether that is a whole volume.
Known = dict[str, bool]
_NAMES_A_NOTE = 50
# In a table that names the files beside it, these columns hold a summary or a yes or no.
_MAY_BE_NO_TEXT = ("inhalt", "content", "ocr")
_KEY_FIELDS = ("file", "id", "volume")


@lru_cache(maxsize=1 << 16)
def _keys(name: str) -> list[str]:
    """A name or path without case and extension, then with ever fewer of its folders."""
    parts = unicodedata.normalize("NFC", name).casefold().replace("\\", "/").strip("/").split("/")
    parts[-1] = stem(parts[-1])
    # A spreadsheet drops the zeros of 0012.
    parts = [part.lstrip("0") or part if part.isdecimal() else part for part in parts]
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _source_keys(source: Source) -> list[str]:
    return [*_keys(str(source.name)), *_keys(source.id), *_keys(str(source.name.parent))[:-1]]


def known_keys(sources: Sequence[Source], volumes: Iterable[str] = (), pages: Iterable[str] = ()) -> Known:
    """The keys of these sources, and of the volumes and pages with these names."""
    keys = {_keys(name)[0] for name in volumes}
    page_keys = {_keys(name)[0] for name in pages}
    for source in sources:
        if source.format not in ROWS:
            keys.update(_source_keys(source), _keys(source.name.parent.name))
            page_keys.update(_keys(page_key(file.path))[0] for file in source.files)
    return dict.fromkeys(page_keys - {""}, False) | dict.fromkeys(keys - {""}, True)


class Catalogue:
    """Joined on the column that names the most sources. Its values overrule those of the sources."""

    def __init__(self, path: Path, mapping: Mapping[str, str], sources: Sequence[Source], known: Known):
        self._path = path
        self._sources = {source.id: source for source in sources if source.format not in ROWS}
        self._faults: list[Problem] = []
        self._odd_dates: dict[str, str] = {}
        self._rows: dict[str, Record] = {}
        self._unused: dict[str, str] = {}
        self._undescribed: dict[str, None] = {}
        self._by_volume: dict[str, str | None] = {}
        file_format = format_by_name(path.name)
        self._format = file_format if file_format in ROWS else "csv"
        self._order = date_order(path, self._format, mapping)
        rows = self._load(mapping)
        self.size = len(rows)
        self.matches, column = _key_column(rows, known, mapping)
        if not column:
            raise TopoiError(
                f"No column of {path.name} holds the names or ids of the sources; add a column `file`."
            )
        self._repeated: list[tuple[str, str]] = []
        for place, row, columns in rows:
            fields = self._fields(place, row, columns, column)
            if not (names := _names(row.get(column), known)):
                self._unused[place] = place
            for name in names:
                key = next((key for key in _keys(name) if key in known), _keys(name)[0])
                if self._rows.setdefault(key, fields) != fields:
                    self._repeated.append((key, f"{name} ({place})"))
                else:
                    self._unused[key] = name

    def _load(self, mapping: Mapping[str, str]) -> list[tuple[str, dict[str, Any], Columns]]:
        if not self._path.is_file():
            raise TopoiError(f"The catalogue {self._path} does not exist; correct `metadata`.")
        rows = []
        try:
            for place, row, columns in described_rows(self._path, self._format, mapping):
                if isinstance(row, str):
                    self._faults.append(row_problem(self._path.name, place, row))
                else:
                    rows.append((place, row, columns))
        except TopoiError as error:
            raise TopoiError(f"{self._path.name}: {error}") from None
        except DAMAGE as error:
            raise TopoiError(f"{self._path.name} cannot be read ({error}); save it again.") from None
        return rows

    def _fields(self, place: str, row: dict[str, Any], columns: Columns, key_column: str) -> Record:
        date, odd = columns.date(row, self._order)
        if odd:
            self._odd_dates.setdefault(odd, place)
        metadata = columns.metadata(row)
        for field, name in (("id", "identifier"), ("volume", "volume number"), ("text", "description")):
            if columns.fields.get(field) != key_column and (value := columns.get(row, field)):
                metadata.setdefault(name, [value])
        fields = {
            "title": columns.title(row),
            "chapter": columns.get(row, "chapter"),
            "url": web_address(columns.get(row, "url")),
            "image": image_address(columns.get(row, "image"), self._path.parent),
        }
        given = {name: value for name, value in fields.items() if value}
        return (
            given
            | (date_fields(date) | {"dated_by": "the catalogue"} if date else {})
            | {"metadata": metadata}
        )

    def _volume_key(self, record: Record) -> str | None:
        volume = record["volume"]
        if volume not in self._by_volume:
            source = self._sources.get(volume)
            keys = [*(_source_keys(source) if source else []), _keys(volume)[0]]
            for name in ("identifier", "file"):
                keys += [key for value in record["metadata"].get(name, ()) for key in _keys(value)]
            keys += _keys(source.name.parent.name) if source else []
            self._by_volume[volume] = next((key for key in keys if key in self._rows), None)
        return self._by_volume[volume]

    def describe(self, record: Record) -> Record:
        source = self._sources.get(record["volume"])
        key = self._volume_key(record)
        if key is None and source is None:
            key = _keys(record["id"].partition("~")[0])[0]
        elif key is None and source and source.format == "pages":
            own = record["id"].partition("~")[0].removeprefix(f"{source.id}-")
            if (key := _keys(own)[0]) in self._rows:
                # The catalogue lists the files of this folder one by one, so each is a volume.
                record = record | {"volume": own, "title": own}
        if key not in self._rows:
            self._undescribed[str(source.name) if source else record["volume"]] = None
            return record
        self._unused.pop(key, None)
        fields = self._rows[key]
        # A page's own link and image are more exact than its volume's.
        exact = {name: record[name] for name in ("url", "image") if record[name]}
        return record | fields | exact | {"metadata": record["metadata"] | fields["metadata"]}

    def problems(self) -> list[Problem]:
        """To be asked once every page has been described."""
        causes = list(date_notes(self._odd_dates))
        causes += [
            f"No source matches the rows for {names}; check them." for names in _lists(self._unused.values())
        ]
        causes += [f"No row describes {names}; add them." for names in _lists(self._undescribed)]
        repeated = _lists(name for key, name in self._repeated if key not in self._unused)
        clashes = [f"Rows that differ name the same source: {names}; keep one of each." for names in repeated]
        return self._faults + [
            Problem(self._path.name, cause, cause in clashes) for cause in clashes + causes
        ]


def _names(value: Any, known: Known) -> list[str]:
    """A row may describe several files. Those of them that are no sources do not matter, if one is."""
    whole = cell(value)
    if ";" in whole or "|" in whole:
        parts = [name for name in values(value) if known.keys() & _keys(name)]
        # A semicolon may also be part of one file's name.
        if parts and not (";" in (last := _keys(whole)[-1]) and last in known):
            return parts
    return [whole] if whole else []


def _lists(names: Iterable[str]) -> list[str]:
    """Every name, in lists short enough to read."""
    every = list(names)
    return [", ".join(every[start : start + _NAMES_A_NOTE]) for start in range(0, len(every), _NAMES_A_NOTE)]


def _key_column(
    rows: list[tuple[str, dict[str, Any], Columns]], known: Known, mapping: Mapping[str, str]
) -> tuple[int, str | None]:
    """The column that refers to the sources, and the number of them that it names."""
    named: dict[str, str] = {}
    found = set()
    for _, row, columns in rows:
        named = columns.fields | named
        for column, value in row.items():
            for text in _names(value, known) if len(cell(value)) < 2000 else ():
                if hits := known.keys() & _keys(text):
                    found.add((column, max(hits, key=len)))
    counts = Counter(column for column, _ in sorted(found))
    # Page files are numbered, so their names count for less than those of volumes.
    volumes = Counter(column for column, key in found if known[key])
    keyed = [named[field] for field in _KEY_FIELDS if field in named]
    chosen = [named[field] for field in _KEY_FIELDS if field in named and field in mapping]
    # A running number can match by chance, so a column that is called a file name comes first.
    preferred = [column for column in chosen or [named.get("file", "")] if counts[column]]
    best = max(preferred or [*keyed, *counts], key=lambda name: (volumes[name], counts[name]), default=None)
    return counts[best or ""], best


def find_catalogue(sources: Sequence[Source], mapping: Mapping[str, str], known: Known) -> Source | None:
    """Among the sources, the table without text that names the most of the others."""
    best, most = None, 0
    for source in sources:
        if source.format in ROWS:
            with suppress(TopoiError, StopIteration, OSError, *DAMAGE):
                columns = next(described_rows(source.path, source.format, mapping))[2]
                text = columns.fields.get("text")
                may_describe = not text or ("text" not in mapping and text.strip().lower() in _MAY_BE_NO_TEXT)
                if may_describe and len(columns.fields) + len(columns.others) > 1:
                    # A table that was read as text has added its own ids to `known`.
                    keys = known_keys(sources) if text else known
                    if not keys:
                        continue
                    table = Catalogue(source.path, mapping, sources, keys)
                    # In a long table some cell will match by chance.
                    is_sure = "file" in columns.fields or 3 * table.matches >= min(
                        table.size, len(sources) - 1
                    )
                    if table.matches > most and is_sure:
                        best, most = source, table.matches
    return best
