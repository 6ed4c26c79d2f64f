"""A table as CSV, JSON or xlsx, piece by piece, so that a long one needs no memory."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Literal, TypeVar

import orjson

from app.exports.xlsx import workbook
from app.research.table import Table

TableFormat = Literal["csv", "xlsx", "json"]
Item = TypeVar("Item")
BATCH = 1000
_FORMULA = ("=", "+", "-", "@", "\t", "\r", "'")
# Where the list separator is a semicolon, as in Germany, Excel begins a cell at these places too.
_INNER_FORMULA = re.compile(r'[;\r\n](?="*[=+\-@])')


def batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    rest = iter(items)
    while batch := list(islice(rest, BATCH)):
        yield batch


def disarmed(value: Item) -> Item | str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if not isinstance(value, str):
        return value
    return "'" * value.startswith(_FORMULA) + _INNER_FORMULA.sub(lambda match: f"{match[0]}'", value)


def _csv_lines(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(disarmed, row) for row in rows)
    return text.getvalue().encode()


def as_csv(table: Table) -> Iterator[bytes]:
    # The byte-order mark tells Excel that this is UTF-8.
    yield "\ufeff".encode() + _csv_lines([table.columns])
    yield from map(_csv_lines, batches(table.rows))


def json_array(items: Iterable[object]) -> Iterator[bytes]:
    yield b"["
    for position, batch in enumerate(batches(items)):
        lines = (orjson.dumps(item, option=orjson.OPT_SERIALIZE_NUMPY) for item in batch)
        yield (b",\n" if position else b"\n") + b",\n".join(lines)
    yield b"\n]\n"


def as_json(table: Table) -> Iterator[bytes]:
    return json_array(dict(zip(table.columns, row, strict=True)) for row in table.rows)


def as_xlsx(table: Table) -> Iterator[bytes]:
    return workbook(table.columns, batches(table.rows))


TABLE_WRITERS: dict[TableFormat, Callable[[Table], Iterator[bytes]]] = {
    "csv": as_csv,
    "xlsx": as_xlsx,
    "json": as_json,
}
