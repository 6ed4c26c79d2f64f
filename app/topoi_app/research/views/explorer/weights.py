"""Where a topic is: its pages, and its sums over volumes, works and time."""

from dataclasses import dataclass

import numpy as np

from topoi.steps import STEPS, Unit
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.topics import TopicId
from topoi_app.research.question.query import Query

# How many steps a period may have.
_WIDTHS: dict[Unit, list[int]] = {
    "day": [1, 2, 3, 7, 14, 28],
    "week": [1, 2, 4, 8, 13, 26],
    "month": [1, 2, 3, 6, 12],
    "year": [width * 10**power for power in range(5) for width in (1, 2, 5)],
}


def at_even_steps(held: np.ndarray, count: int) -> np.ndarray:
    """Positions among a topic's pages, drawn in proportion to n. A page may come more than once."""
    running = np.cumsum(held, dtype=np.float64)
    return np.searchsorted(running, (np.arange(count) + 0.5) * running[-1] / count)


def having(build: Build, *topics: TopicId) -> Query:
    """The question that lists every page with all of these topics, the strongest first."""
    return Query(concept=list(map(str, topics)), build=build.id, rank="paper", cut=0)


@dataclass(frozen=True)
class Period:
    name: str
    # The filters that pass its pages.
    filters: list[str]


@dataclass(frozen=True)
class Periods:
    """Stretches of time of one length, from the first dated page to the last."""

    periods: list[Period]
    # Each page's period; `len(periods)` for a page that has none.
    of_page: np.ndarray

    def add(self, rows: np.ndarray | slice, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.of_page[rows], values, len(self.periods) + 1)[:-1]


@remembered()
def periods(build: Build, most: int) -> Periods | None:
    cells = build.cells
    if not (unit := "year" if cells.unit == "decade" else cells.unit):
        return None
    steps = STEPS[unit].of(cells.date)
    first, last = int(np.nanmin(steps)), int(np.nanmax(steps))
    width = next(width for width in _WIDTHS[unit] if last // width - first // width < most)
    starts = range(first // width * width, last + 1, width)
    found = [_period(build, unit, max(first, start), min(last, start + width - 1)) for start in starts]
    of_cell = np.nan_to_num((steps - starts[0]) // width, nan=len(found)).astype(np.int32)
    return Periods(found, of_cell[build.bundle.column("cell")])


def _period(build: Build, unit: Unit, first: int, last: int) -> Period:
    ends = STEPS[unit].when(first), STEPS[unit].when(last)
    filters = [build.fields.ours(unit, "..".join(ends))]
    if unit != "year":
        # Pages with a vaguer date are in no period, though it may hold the whole of their month or year.
        filters.append(f"-{build.fields.ours(unit)}")
    if unit == "week":
        ends = ends[0], STEPS["day"].when(7 * (last + 1))
    # Periods are kept for readers of every language, so their names are as dates are stored.
    names = (f"{end[1:]} BC" if end.startswith("-") else end for end in dict.fromkeys(ends))
    return Period("–".join(names), filters)
