"""JSON Lines, and JSON that holds a list of rows."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import orjson

from topoi.errors import TopoiError
from topoi_pipeline.readers.columns import Columns, cell
from topoi_pipeline.readers.decoding import lines, read_text
from topoi_pipeline.readers.grids import Row, named_rows
from topoi_pipeline.readers.names import stem

# Python and pandas write NaN, which is not JSON.
_LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_PAGES = re.compile(r"pages|leaves|folios|seiten", re.I)
_CHAPTERS = re.compile(r"chapters|sections|kapitel", re.I)
_LABELS = ("label", "number", "n", "no", "nr")
# Rows that have these of their own are articles with a page number, rather than the pages of one book.
_OF_A_VOLUME = {"title", "author", "date", "year"}
_BLANK_LEAVES = 30
_LONGEST_FACT = 2000


def _line(text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        # The detour replaces the half of a surrogate pair that a cut string leaves.
        return json.loads(json.dumps(_LENIENT.decode(text), ensure_ascii=False).encode(errors="replace"))


def load(path: Path) -> Any:
    try:
        return _line(read_text(path))
    except json.JSONDecodeError as error:
        raise TopoiError(f"Line {error.lineno} is not valid JSON ({error.msg}); correct it.") from None
    except (RecursionError, ValueError):
        raise TopoiError("The JSON is nested too deeply or holds an endless number; correct it.") from None


def rows(path: Path, mapping: Mapping[str, str]) -> Iterator[Row]:
    """Rows of either form: the extension is no guide to which one a file has."""
    numbered = ((number, line) for number, line in enumerate(lines(path), 1) if line and not line.isspace())
    if not (first := next(numbered, None)):
        return
    opening = first[1].strip()
    second = next(numbered, None)
    if second and opening[0] != "[" and (opening[-1] == "}" or second[1].startswith("{")):
        for number, line in chain([first, second], numbered):
            try:
                row = _line(line)
            except (ValueError, RecursionError) as error:
                yield f"line {number}", f"is not valid JSON ({getattr(error, 'msg', 'too deep')}); correct it"
            else:
                yield from _entry(f"line {number}", row, f"{stem(path.name)}-{number}", mapping)
    else:
        yield from _document_rows(load(path), stem(path.name), mapping)


def _flat(row: Any) -> dict[str, Any] | str:
    if not isinstance(row, dict):
        return 'is not an object such as {"text": "…"}; correct it'
    for name in ("metadata", "meta"):
        if isinstance(row.get(name), dict):
            row = row.pop(name) | row
    return row


def _entry(place: str, entry: Any, name: str, mapping: Mapping[str, str]) -> Iterator[Row]:
    """A row, or the rows of a book. `name` is for a book that has no id."""
    row = _flat(entry)
    if isinstance(row, dict) and (parts := _parts(row, mapping)):
        yield from (
            (f"part {n} of {place}", page) for n, page in enumerate(_book(row, parts, name, mapping), 1)
        )
    else:
        yield place, row


def _parts(row: dict[str, Any], mapping: Mapping[str, str]) -> str | None:
    """If the row is a book, the name of its list of pages or chapters."""
    for name, held in row.items():
        if type(held) is not list or not held:
            continue
        if isinstance(held[0], str) and _PAGES.fullmatch(name) and "text" not in _fields(tuple(row), mapping):
            return name
        # The first leaves are often blank.
        names = dict.fromkeys(key for part in held[:_BLANK_LEAVES] if isinstance(part, dict) for key in part)
        if "text" in (fields := _fields(tuple(names), mapping)):
            is_paged = _PAGES.fullmatch(name) or ("page" in fields and not fields.keys() & _OF_A_VOLUME)
            if is_paged or _CHAPTERS.fullmatch(name):
                return name
    return None


def _fields(names: tuple[str, ...], mapping: Mapping[str, str]) -> dict[str, str]:
    return _known_fields(names, tuple(mapping.items()))


@lru_cache(maxsize=256)
def _known_fields(names: tuple[str, ...], mapping: tuple[tuple[str, str], ...]) -> dict[str, str]:
    return Columns.of(names, dict(mapping)).fields


def _book(
    book: dict[str, Any], parts: str, name: str, mapping: Mapping[str, str]
) -> Iterator[dict[str, Any] | str]:
    """Each part with what the book says of itself."""
    fields = _fields(tuple(book), mapping)
    volume = book[fields["id"]] if "id" in fields else book[fields["volume"]] if "volume" in fields else name
    own = {parts, *(fields.get(field) for field in ("id", "volume", "text", "page"))}
    shared = {key: held for key, held in book.items() if key not in own and len(cell(held)) < _LONGEST_FACT}
    text, page, chapter = (mapping.get(field, field) for field in ("text", "page", "chapter"))
    for number, part in enumerate(book[parts], 1):
        if isinstance(row := _flat({text: part} if isinstance(part, str) else part), dict):
            its = _fields(tuple(row), mapping)
            if not _CHAPTERS.fullmatch(parts):
                label = next((key for key in row if key.lower() in _LABELS), None)
                row = row if "page" in its else {page: row.pop(label) if label else number} | row
            elif "title" in its and "chapter" not in its:
                row[chapter] = row.pop(its["title"])
            # A blank page may lack its text.
            row = shared | ({} if "text" in its else {text: ""}) | row
            row = row if "volume" in its else row | {mapping.get("volume", "volume"): volume}
        yield row


def _document_rows(document: Any, name: str, mapping: Mapping[str, str]) -> Iterator[Row]:
    if isinstance(document, dict) and _parts(document, mapping):
        yield from _entry("the book", document, name, mapping)
        return
    shared: dict[str, Any] = {}
    if isinstance(document, dict):
        lists = [
            name
            for name, held in document.items()
            if held and isinstance(held, list) and isinstance(held[0], dict)
        ]
        if "text" in Columns.of(document, mapping).fields and not lists:
            document = [document]
        elif lists:
            best = max(lists, key=lambda key: "text" in Columns.of(document[key][0], mapping).fields)
            if "text" in Columns.of(document[best][0], mapping).fields or not isinstance(
                document.get("text"), str
            ):
                shared, document = _shared(document, mapping), document[best]
            else:
                document = [document]
        elif document and all(isinstance(row, dict) for row in document.values()):
            document = [{"id": key} | row for key, row in document.items()]
    document = document if isinstance(document, list) else [document]
    numbered = ((f"entry {number}", row) for number, row in enumerate(document, 1))
    if document and all(isinstance(row, list) for row in document):
        yield from named_rows(numbered, mapping)
    else:
        for number, (place, row) in enumerate(numbered, 1):
            yield from _entry(
                place, shared | row if isinstance(row, dict) else row, f"{name}-{number}", mapping
            )


def _shared(document: dict[str, Any], mapping: Mapping[str, str]) -> dict[str, Any]:
    """What a collection says of itself beside its list of rows."""
    fields = Columns.of(document, mapping).fields
    return {
        fields[name]: document[fields[name]] for name in ("title", "author", "date", "year") if name in fields
    }
