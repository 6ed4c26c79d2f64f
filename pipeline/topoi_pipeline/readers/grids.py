"""From a grid of cells, as people save it, to rows with named columns."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from topoi_pipeline.readers.columns import cell, recognised

# Where a row stands ("line 12"), and its cells by column; or else what is wrong with it.
Row = tuple[str, dict[str, Any] | str]
HEADER_WITHIN = 30
_TOTAL = re.compile(
    r"(?:grand |sub-?)?totals?|sum|(?:gesamt|zwischen)?summe|(?:ins)?gesamt(?:ergebnis)?|zusammen"
    r"|total général|totale|totaal|suma|razem|celkem|итого|всего|Σ",
    re.I,
)
_FIGURE = re.compile(r"[-+]?[\d.,' ]+ ?[%€£$]?|=.+")


class Remark(str):
    """In place of a row: what was left out with good reason."""

    __slots__ = ()


def _is_filled(value: Any) -> bool:
    return bool(value.strip()) if isinstance(value, str) else value is not None


def filled(cells: Sequence[Any]) -> int:
    return sum(map(_is_filled, cells))


def find_header(rows: Sequence[Sequence[Any]], mapping: Mapping[str, str]) -> int:
    """The header is the row with the most known names, or else the first that is about as wide as any."""
    widest = max(map(filled, rows))
    return max(
        (index for index, row in enumerate(rows) if 2 * filled(row) > widest or recognised(row, mapping)),
        key=lambda index: (
            recognised(rows[index], mapping) * (1 + (2 * filled(rows[index]) > widest)),
            -index,
        ),
    )


def _is_total(cells: Sequence[Any]) -> bool:
    """A word such as "Total" before nothing but figures."""
    first = next((value for value in cells if value not in (None, "")), None)
    if not isinstance(first, str) or len(first) > 20 or not _TOTAL.fullmatch(first.strip(" :")):
        return False
    return len(cells) > 1 and all(map(_FIGURE.fullmatch, list(filter(None, map(cell, cells)))[1:]))


def named_rows(grid: Iterable[tuple[str, Sequence[Any] | str]], mapping: Mapping[str, str]) -> Iterator[Row]:
    grid = ((place, cells) for place, cells in grid if isinstance(cells, str) or any(map(_is_filled, cells)))
    top = list(islice(grid, HEADER_WITHIN))
    if all(isinstance(cells, str) for _, cells in top):
        yield from ((place, str(fault)) for place, fault in top)
        return
    start = find_header([[] if isinstance(cells, str) else cells for _, cells in top], mapping)
    header = top[start][1]
    names: list[str] = []
    seen = set()
    for name in map(cell, header):
        # A repeated column keeps its values: metadata names are trimmed later.
        while name and name in seen:
            name += " "
        names.append(name)
        seen.add(name)
    for place, cells in chain(top[start + 1 :], grid):
        if isinstance(cells, str):
            yield place, cells
        elif filled(cells[len(names) :]):
            yield place, f"has {len(cells)} cells under {len(names)} column names; put quotes around its text"
        elif _is_total(cells):
            yield place, Remark("holds totals, and is left out")
        elif cells != header:
            yield place, dict(zip(names, chain(cells, [None] * (len(names) - len(cells))), strict=False))
