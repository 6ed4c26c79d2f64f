"""Pages in order, by a formula that the index computes or by scores that the portal holds."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import orjson

from topoi.corpus import days
from topoi.solr.fields import draws
from topoi_app.research.corpus.breakdowns import counted
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.formulas import Formula
from topoi_app.research.corpus.index import Breakdown, Ranked, Ranking
from topoi_app.research.corpus.members import members
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.sets import PageSet

_BATCH = 20_000


class Scores(ABC):
    @abstractmethod
    def at(self, rows: np.ndarray) -> np.ndarray: ...


Score = Formula | Scores


def ranked(
    build: Build,
    within: Sequence[PageSet],
    score: Score | None,
    order: str = "score",
    *,
    start: int = 0,
    rows: int,
    breakdowns: Mapping[str, Breakdown] = {},
) -> Ranking:
    """The pages that are in all sets."""
    if not isinstance(score, Scores):
        return build.index.ranked(within, score, order, start=start, rows=rows, breakdowns=breakdowns)
    found = np.flatnonzero(members(build, *within))
    hits = _hits(score, _first(build, found, score, order, start + rows)[start:])
    return Ranking(len(found), hits, counted(build, within, breakdowns))


def every(build: Build, within: Sequence[PageSet], score: Score | None, order: str) -> Iterator[Ranked]:
    """The whole list, however long it is."""
    if not isinstance(score, Scores):
        yield from build.index.every(within, score, order)
        return
    found = np.flatnonzero(members(build, *within))
    listed = _first(build, found, score, order, len(found))
    for start in range(0, len(listed), _BATCH):
        yield from _hits(score, listed[start : start + _BATCH])


def values(build: Build, score: Score, rows: list[int]) -> list[float]:
    if isinstance(score, Scores):
        return decimals(score.at(np.array(rows, int)))
    return build.index.values(score, rows)


def shuffled(rows: np.ndarray, most: int) -> np.ndarray:
    """The first of some pages in an order that is random, but always the same."""
    return _least(rows, [draws(rows)], most)


def _first(build: Build, rows: np.ndarray, score: Scores, order: str, most: int) -> np.ndarray:
    """In the orders of `index.py`, or shuffled."""
    if order == "shuffle":
        return shuffled(rows, most)
    keys = [-score.at(rows)]
    if order == "fair":
        keys.append(draws(rows))
    elif order != "score":
        # Undated pages come last either way.
        keys.insert(0, np.nan_to_num(_days(build)[rows] * (1 if order == "date" else -1), nan=np.inf))
    return _least(rows, keys, most)


def _least(rows: np.ndarray, keys: list[np.ndarray], most: int) -> np.ndarray:
    """By the first key, then by the next. Only those that can be among them are sorted."""
    if not most:
        return rows[:0]
    if most < len(rows):
        kept = np.flatnonzero(keys[0] <= np.partition(keys[0], most - 1)[most - 1])
        rows, keys = rows[kept], [key[kept] for key in keys]
    return rows[np.lexsort(keys[::-1])[:most]]


@remembered()
def _days(build: Build) -> np.ndarray:
    return days(build.bundle.pages).to_numpy().astype(float)


def _hits(score: Scores, rows: np.ndarray) -> list[Ranked]:
    return list(map(Ranked, rows.tolist(), decimals(score.at(rows))))


def decimals(scores: np.ndarray) -> list[float]:
    """With only the digits that single precision has."""
    return orjson.loads(orjson.dumps(scores, option=orjson.OPT_SERIALIZE_NUMPY))
