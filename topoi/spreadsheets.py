"""Keeping text as text when a spreadsheet opens a CSV file."""

import re
from typing import TypeVar

Cell = TypeVar("Cell")
# Tells Excel that the file is UTF-8.
BYTE_ORDER_MARK = "\ufeff".encode()
_FORMULA = ("=", "+", "-", "@", "\t", "\r", "'")
# Where the list separator is a semicolon, as in Germany, Excel begins a cell at these places too.
_INNER_FORMULA = re.compile(r'[;\r\n](?="*[=+\-@])')


def disarmed(cell: Cell) -> Cell | str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if not isinstance(cell, str):
        return cell
    return "'" * cell.startswith(_FORMULA) + _INNER_FORMULA.sub(lambda match: f"{match[0]}'", cell)
