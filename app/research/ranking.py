"""Ranked lists of pages from Solr."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from app.research.build import Build
from app.research.clauses import Clauses, everywhere
from app.research.selection import Selection

_BATCH = 20_000
_ORDERS = {"score": "", "date": "day asc,", "-date": "day desc,"}


class Ranked(NamedTuple):
    row: int
    score: float


def ordering(selection: Selection, clauses: Clauses) -> dict[str, str]:
    """Solr's `q`, `sort` and `fl`. Ties fall in the corpus's order, so paging is stable."""
    score = selection.score(clauses)
    order = _ORDERS[selection.query.sort] + ("score desc," if score else "")
    return {"q": f"{{!func}}{score or 0}", "sort": f"{order}row asc", "fl": "row,score"}


def ranked_in(reply: dict[str, Any]) -> list[Ranked]:
    return [Ranked(document["row"], document["score"]) for document in reply["response"]["docs"]]


def top(selection: Selection, count: int) -> list[Ranked]:
    clauses = Clauses()
    params = clauses.params(**ordering(selection, clauses), fq=selection.filters(clauses), rows=count)
    return ranked_in(selection.build.select(params))


def every_hit(selection: Selection) -> Iterator[list[Ranked]]:
    """The whole list in batches, however long it is."""
    clauses = Clauses()
    return _batches(
        selection.build, clauses.params(**ordering(selection, clauses), fq=selection.filters(clauses))
    )


def scope_rows(selection: Selection) -> np.ndarray:
    clauses = Clauses()
    params = clauses.params(
        fq=[query for _field, query in selection.scope(clauses)], sort="row asc", fl="row,score"
    )
    return np.array([hit.row for batch in _batches(selection.build, params) for hit in batch], int)


def _batches(build: Build, params: dict[str, Any]) -> Iterator[list[Ranked]]:
    params = params | {"sort": f"{params['sort']},id asc", "rows": _BATCH, "cursorMark": "*"}
    while batch := ranked_in(reply := build.select(params)):
        yield batch
        if len(batch) < _BATCH:
            return
        params["cursorMark"] = reply["nextCursorMark"]


def fetch(
    build: Build, rows: list[int], clauses: Clauses | None = None, **functions: str
) -> list[dict[str, Any]]:
    """For each row its `text` and the value of each function."""
    if not rows:
        return []
    clauses = clauses or Clauses()
    fields = ",".join(
        [
            "row",
            "text",
            *(f"{name}:{clauses.ref(everywhere(function))}" for name, function in functions.items()),
        ]
    )
    params = clauses.params(q=clauses.among("row", sorted(set(rows))), rows=len(rows), fl=fields)
    found = {document["row"]: document for document in build.select(params)["response"]["docs"]}
    return [{"text": ""} | found[row] for row in rows]
