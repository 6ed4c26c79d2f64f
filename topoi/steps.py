"""The steps of time, from days to decades, and the choice of the one that suits some pages.

A date is one number, 18710302, with 00 for what is not known and NaN for no date at all.
Years are the historians': -44 is 44 BC, and no year 0 lies between 1 BC and AD 1.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Literal

import numpy as np

from topoi.corpus import Date
from topoi.i18n import _

Unit = Literal["day", "week", "month", "year", "decade"]
_EPOCH = date(1970, 1, 1).toordinal()
_MOST_YEARS = 500
# A shorter step is worth taking if it tells apart this many times as many dates,
_GAIN = 1.5
# and this share of the dated pages is exact enough for it; half will do where there is else no course at all.
_EXACT, _EXACT_AT_NEED = 0.9, 0.5


def _count(years: np.ndarray) -> np.ndarray:
    """Years counted without a gap, as astronomers do."""
    return years + (years < 0)


def _year(count: int) -> int:
    return count - (count <= 0)


def _months(dates: np.ndarray) -> np.ndarray:
    month = dates // 100 % 100
    return np.where(month > 0, _count(dates // 10_000) * 12 + month - 1, np.nan)


def _days(dates: np.ndarray) -> np.ndarray:
    """As `date.toordinal`. A Julian 29 February that the Gregorian calendar lacks counts with the 28th."""
    months = (np.nan_to_num(_months(dates)).astype(int) - 1970 * 12).astype("datetime64[M]")
    first, following = ((months + ahead).astype("datetime64[D]").astype(int) + _EPOCH for ahead in (0, 1))
    day = dates % 100
    return np.where(day > 0, np.minimum(first + day, following) - 1, np.nan)


@dataclass(frozen=True)
class Step:
    """Steps are numbered in their order, without gaps."""

    # The step of each date; NaN for a date that is not exact enough.
    of: Callable[[np.ndarray], np.ndarray]
    # The year, month and day on which a step begins, as far as they are needed to name it.
    start: Callable[[int], tuple[int, ...]]
    # What one and several of them are called.
    name: Callable[[], str]
    plural: Callable[[], str]
    # The most that a chart takes unasked.
    most: int = 0

    def when(self, step: int) -> str:
        """The value of the filter that has this step's name."""
        year, *rest = self.start(step)
        return "-".join(
            [f"{year:0{4 + (year < 0)}}" if rest else str(year), *(f"{part:02}" for part in rest)]
        )


def _date(ordinal: int) -> tuple[int, ...]:
    day = np.datetime64(ordinal - _EPOCH, "D")
    month = day.astype("datetime64[M]")
    years, months = divmod(int(month.astype(int)), 12)
    return _year(1970 + years), months + 1, int((day - month).astype(int)) + 1


STEPS: dict[Unit, Step] = {
    "day": Step(_days, _date, lambda: _("day"), lambda: _("days"), 93),
    # Weeks begin on Monday, as does the first day of the calendar.
    "week": Step(
        lambda dates: (_days(dates) - 1) // 7,
        lambda step: _date(7 * step + 1),
        lambda: _("week"),
        lambda: _("weeks"),
        80,
    ),
    "month": Step(
        _months, lambda step: (_year(step // 12), step % 12 + 1), lambda: _("month"), lambda: _("months"), 60
    ),
    "year": Step(
        lambda dates: _count(dates // 10_000),
        lambda step: (_year(step),),
        lambda: _("year"),
        lambda: _("years"),
    ),
    "decade": Step(
        lambda dates: dates // 100_000, lambda step: (10 * step,), lambda: _("decade"), lambda: _("decades")
    ),
}
# By their names as fields: what pages can be filtered by, split by, and hold constant.
TIME_FIELDS = {f".{unit}": step for unit, step in STEPS.items()}


def filled(unit: Unit, dates: np.ndarray) -> np.ndarray:
    """The steps in which any of the dates lies, in their order."""
    steps = STEPS[unit].of(dates)
    return np.unique(steps[~np.isnan(steps)]).astype(int)


def suited(dates: np.ndarray, pages: np.ndarray) -> Unit:
    """The step for a chart of so many pages of each date: years, unless their span is short or very long."""
    dated = (pages > 0) & ~np.isnan(dates)
    dates, pages = dates[dated], pages[dated]
    chosen: Unit = "year"
    steps = filled(chosen, dates)
    if len(steps) and np.ptp(steps) > _MOST_YEARS:
        return "decade"
    enough = pages.sum() * (_EXACT if len(steps) > 1 else _EXACT_AT_NEED)
    for unit in ("month", "week", "day"):
        finer, exact = filled(unit, dates), pages[~np.isnan(STEPS[unit].of(dates))].sum()
        if exact > enough and np.ptp(finer) < STEPS[unit].most and len(finer) >= _GAIN * len(steps):
            chosen, steps = unit, finer
    return chosen


def _ordinal(year: int, month: int, day: int) -> int:
    return int(_days(np.array(year * 10_000 + month * 100 + day)))


FIRST_DAY, LAST_DAY = _ordinal(-9999, 1, 1), _ordinal(9999, 12, 31)


def stretch(text: str) -> tuple[int, int]:
    """The first and last day of `1918`, `1918-10` or `1918-10-15`, as steps; or else a ValueError."""
    if not (match := re.fullmatch(r"(-?[0-9]{1,4})(?:-([0-9]{1,2})(?:-([0-9]{1,2}))?)?", text)):
        raise ValueError(text)
    year, month, day = (None if part is None else int(part) for part in match.groups())
    if not year or 0 in (month, day) or Date.of(year, month or 0, day or 0) != Date(year, year, month, day):
        raise ValueError(text)
    return _ordinal(year, month or 1, day or 1), _ordinal(year, month or 12, day or 31)


def numbers(first: int, last: int) -> tuple[int, int, list[int]]:
    """The dates that lie wholly within these days: from a number to a number, but for those listed."""
    low, high = (year * 10_000 + month * 100 + day for year, month, day in map(_date, (first, last)))
    if low % 100 == 1:
        low -= 101 if low % 10_000 == 101 else 1
    month, year = high // 100 * 100, high // 10_000 * 10_000
    if _date(last + 1)[2] > 1:
        return low, high, [month, year]
    return low, month + 99, [] if month - year == 1200 else [year]
