"""Every request that the portal sends to Solr, and the reading of every reply."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import orjson

from topoi.solr.client import Solr
from topoi.solr.fields import BLOCK
from topoi_app.research.corpus.clauses import Clause, parameter, ref
from topoi_app.research.corpus.formulas import ZERO, Formula
from topoi_app.research.corpus.sets import EVERYTHING, PageSet, Picked, among, between, indexed_as

# The pages that are not blank.
WRITTEN = between(".ocr", None, None)
_BATCH = 20_000
# Each shard proposes this many more values than are asked for.
_SPARE_VALUES = 500
# What comes before the score, and after it.
_ORDERS = {
    "score": ("", ""),
    "date": ("day asc,", ""),
    "-date": ("day desc,", ""),
    # Pages of equal score are shuffled, so that cutting the list favours no volume or time.
    "fair": ("", "draw asc,"),
}


class Ranked(NamedTuple):
    row: int
    score: float


@dataclass(frozen=True)
class Breakdown:
    """The pages counted by their values in a field."""

    by: str
    # The commonest values; without a number, all of them in their order.
    most: int | None = None
    # Those of the request's sets that do not apply here.
    ignoring: Sequence[PageSet] = ()

    @property
    def counts_missing(self) -> bool:
        return not self.by.startswith(".")


@dataclass(frozen=True)
class Ranking:
    total: int
    hits: list[Ranked]
    # For each breakdown. "" stands for the pages without a value.
    counts: dict[str, dict[str, int]]


@dataclass(frozen=True, eq=False)
class SearchIndex:
    solr: Callable[[], Solr]
    name: str
    # By row: the number under which it has the page.
    serials: np.ndarray

    def picked(self, mask: np.ndarray) -> Picked:
        return Picked(mask, self.serials)

    def of_rows(self, rows: Iterable[int]) -> PageSet:
        return among(".serial", self.serials[sorted(set(rows))].tolist())

    def count(self, *sets: PageSet) -> int:
        return self.ranked(sets, rows=0).total

    def ranked(
        self,
        sets: Sequence[PageSet],
        score: Formula | None = None,
        order: str = "score",
        *,
        start: int = 0,
        rows: int,
        breakdowns: Mapping[str, Breakdown] = {},
    ) -> Ranking:
        """The pages that are in all sets."""
        tags = {each: f"t{position}" for position, each in enumerate(sets)}
        if breakdowns:
            sets = [PageSet.of(f"{{!query tag={tag} v=%s}}", ref(each)) for each, tag in tags.items()]
        facets = {f"f{i}": _facet(each, tags) for i, each in enumerate(breakdowns.values())}
        reply = self._select(sets, facets, **_ordering(score, order), start=start, rows=rows)
        counts = {name: _counts(reply["facets"].get(f"f{i}", {})) for i, name in enumerate(breakdowns)}
        return Ranking(reply["response"]["numFound"], self._hits(reply), counts)

    def every(
        self, sets: Sequence[PageSet], score: Formula | None = None, order: str = "score"
    ) -> Iterator[Ranked]:
        """The whole list, however long it is."""
        params: dict[str, Any] = _ordering(score, order) | {"rows": _BATCH, "cursorMark": "*"}
        params["sort"] += ",id asc"
        while True:
            yield from (batch := self._hits(reply := self._select(sets, **params)))
            if len(batch) < _BATCH:
                return
            params["cursorMark"] = reply["nextCursorMark"]

    def mask(self, sets: Sequence[PageSet]) -> np.ndarray:
        """Whether each row is in all sets. By blocks, since that is many times faster than a list."""
        facet = _facet(Breakdown(".block"), {}) | {"facet": {"bits": "sum(bit)"}}
        buckets = self._select(sets, {"by": facet})["facets"].get("by", {}).get("buckets", [])
        blocks, places = self._blocks
        sums = np.zeros(len(blocks), "<u8")
        sums[blocks.searchsorted([each["val"] for each in buckets])] = [each["bits"] for each in buckets]
        return np.unpackbits(sums.view(np.uint8), bitorder="little").take(places).view(bool)

    @cached_property
    def _blocks(self) -> tuple[np.ndarray, np.ndarray]:
        """Those that there are, and each row's place among their sums' bits."""
        blocks, own = np.unique(self.serials // BLOCK, return_inverse=True)
        return blocks, own * 64 + self.serials % BLOCK

    def values(self, formula: Formula, rows: list[int]) -> list[float]:
        found = dict(self.ranked([self.of_rows(rows)], formula, rows=len(rows)).hits) if rows else {}
        return [found[row] for row in rows]

    def _hits(self, reply: dict[str, Any]) -> list[Ranked]:
        pages = reply["response"]["docs"]
        rows = self.serials.searchsorted([page["serial"] for page in pages]).tolist()
        return [Ranked(row, page["score"]) for row, page in zip(rows, pages, strict=True)]

    def _select(self, sets: Sequence[PageSet], facets: dict | None = None, **params: Any) -> dict[str, Any]:
        referred: set[str] = set()

        def written(value: Any) -> Any:
            if isinstance(value, Clause):
                referred.update(value.values)
                return value.text
            return {name: written(each) for name, each in value.items()} if isinstance(value, dict) else value

        request = written({"q": EVERYTHING, "rows": 0} | params) | {"fq": list(map(written, sets))}
        if facets:
            request["json.facet"] = orjson.dumps(written(facets)).decode()
        return self.solr().select(self.name, request | {parameter(value): value for value in referred})


def _ordering(score: Formula | None, order: str) -> dict[str, Any]:
    """Ties fall in the corpus's order, so paging is stable."""
    before, after = _ORDERS[order]
    sort = before + "score desc," * bool(score) + after + "serial asc"
    return {"q": Clause.of("{!func}%s", score or ZERO), "sort": sort, "fl": "serial,score"}


def _facet(asked: Breakdown, tags: dict[PageSet, str]) -> dict[str, Any]:
    domain = {"domain": {"excludeTags": [tags[each] for each in asked.ignoring]}} if asked.ignoring else {}
    terms = {"type": "terms", "field": indexed_as(asked.by), "missing": asked.counts_missing} | domain
    if asked.most is None:
        return terms | {"limit": -1, "sort": "index asc"}
    return terms | {"limit": asked.most, "refine": True, "overrequest": _SPARE_VALUES}


def _counts(facet: dict[str, Any]) -> dict[str, int]:
    counts = {str(bucket["val"]): bucket["count"] for bucket in facet.get("buckets", [])}
    rest = facet.get("missing", {}).get("count")
    return counts | {"": rest} if rest else counts
