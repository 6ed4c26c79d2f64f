"""The time axis of a chart."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np

from topoi.errors import TopoiError
from topoi.i18n import _, number
from topoi.steps import STEPS, Unit, filled, suited
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.matching.selection import Selection
from topoi_app.research.stats import estimates
from topoi_app.research.stats.estimates import Estimate, Sums
from topoi_app.research.views.counting import tally

MAX_BINS = 3000
DEFAULT_WINDOW = 5
WHEN = "__when__"
_SEVERAL = 3


@dataclass(frozen=True)
class Dated:
    """A bin, by the date on which it begins."""

    year: int
    month: int | None
    day: int | None
    # What stands for WHEN in a link to its pages.
    when: str

    @classmethod
    def at(cls, unit: Unit, step: int, *values: Any) -> Self:
        return cls(*_date(unit, step), *values)


@lru_cache(MAX_BINS)
def _date(unit: Unit, step: int) -> tuple[int, int | None, int | None, str]:
    year, month, day = (*STEPS[unit].start(step), None, None)[:3]
    return year or 0, month, day, STEPS[unit].when(step)


def unit_of(selection: Selection) -> Unit:
    """The step that suits the span of the scope."""
    return _suited(selection.build, tally.pages(selection).tobytes())


@remembered(16)
def _suited(build: Build, pages: bytes) -> Unit:
    """Remembered, since the scope stays the same while she tries concept after concept."""
    return suited(build.cells.date, np.frombuffer(pages))


def period_field(selection: Selection) -> str | None:
    """The step of time to offer for `split` and `hold`: the longest that the scope has several of."""
    dates = selection.build.cells.date[tally.pages(selection) > 0]
    counts = {unit: len(filled(unit, dates)) for unit in reversed(STEPS)}
    unit = max(counts, key=lambda unit: min(counts[unit], _SEVERAL))
    return selection.build.fields.written(f".{unit}") if counts[unit] > 1 else None


class Axis:
    """Evenly spaced bins from the first to the last dated page of a scope, and the cells in each."""

    def __init__(self, selection: Selection, unit: Unit | None = None) -> None:
        query, cells = selection.query, selection.build.cells
        self.unit = unit or query.bin or unit_of(selection)
        # For links to a bin's pages.
        self.filter = selection.build.fields.ours(self.unit, WHEN)
        self.window = query.window or (DEFAULT_WINDOW if self.unit == "year" else 1)
        steps = STEPS[self.unit].of(cells.date)
        self.undated = np.isnan(steps)
        dated = np.flatnonzero(~self.undated & (tally.pages(selection) > 0))
        self._cells = dated[np.argsort(steps[dated], kind="stable")]
        ordered = steps[self._cells].astype(int)
        self.steps = range(ordered[0], ordered[-1] + 1) if len(ordered) else range(0)
        if len(self.steps) > MAX_BINS:
            raise TopoiError(
                _(
                    "This chart would have over %(most)s steps; choose longer steps or a shorter time.",
                    most=number(MAX_BINS),
                )
            )
        # Each cell's bin, counted from the first; -1 for none.
        self.positions = np.full(cells.count, -1)
        self.positions[self._cells] = ordered - self.steps.start
        self._firsts = np.searchsorted(ordered, range(self.steps.start, self.steps.stop + 1))

    def estimates(self, sums: Sums, window: int = 1) -> list[Estimate]:
        return estimates.means(sums, self._pooled(window))

    @remembered()
    def _pooled(self, window: int) -> list[np.ndarray]:
        """The cells of the window around each bin."""
        return [self._cells[first:end] for first, end in zip(*self._bounds(window).tolist(), strict=True)]

    def works(self, sums: Sums) -> list[int]:
        """How many works have pages in each bin."""
        cells, works = self._cells[sums.pages[self._cells] > 0], sums.work.max(initial=0) + 1
        pairs = np.unique(self.positions[cells] * works + sums.work[cells])
        return np.bincount(pairs // works, minlength=len(self.steps)).tolist()

    def add(self, values: np.ndarray, window: int = 1) -> np.ndarray:
        running, (firsts, ends) = np.append(0, np.cumsum(values[self._cells])), self._bounds(window)
        return running[ends] - running[firsts]

    def pool(self, by_bin: np.ndarray, window: int) -> np.ndarray:
        """Rows that are already by bin, added up over the window around each."""
        firsts, ends = self._windows(window)
        return np.array([by_bin[first:end].sum(0) for first, end in zip(firsts, ends, strict=True)])

    def _windows(self, window: int) -> np.ndarray:
        """Two rows: the bin at which the window around each bin begins, and that before which it ends."""
        positions = np.arange(len(self.steps))
        return np.clip([positions - (window - 1) // 2, positions + window // 2 + 1], 0, len(self.steps))

    @remembered()
    def _bounds(self, window: int) -> np.ndarray:
        """The same among the cells."""
        return self._firsts[self._windows(window)]

    def means(self, sums: Sums, window: int = 1) -> list[float | None]:
        """None where the bin itself has no pages, so that a window does not paper over a gap."""
        parts = self.add(sums.pages), self.add(sums.total, window), self.add(sums.pages, window)
        return [total / pages if own else None for own, total, pages in np.transpose(parts).tolist()]
