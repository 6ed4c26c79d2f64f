"""The matches over time, in small, beside the list of pages."""

from dataclasses import dataclass

from topoi.steps import STEPS, Unit, filled
from topoi_app.research.matching.selection import Selection
from topoi_app.research.views.counting import tally
from topoi_app.research.views.counting.axis import Axis, unit_of


@dataclass(frozen=True)
class Histogram:
    bin: Unit
    # The first and the last step of the scope, and the matches in every step from the one to the other.
    first: str
    last: str
    matches: list[int]


def histogram(selection: Selection, years: dict[str, int]) -> Histogram | None:
    """`years` has the search's matches, so only a short span needs another request. None without a course."""
    if (unit := unit_of(selection)) in ("year", "decade"):
        unit = "year"
        steps = filled(unit, selection.build.cells.date[tally.pages(selection) > 0]).tolist()
        matches = (
            [years.get(STEPS[unit].when(step), 0) for step in range(steps[0], steps[-1] + 1)] if steps else []
        )
    else:
        axis = Axis(selection, unit)
        steps, matches = (
            list(axis.steps),
            axis.add(tally.measured(selection, "share").matches).astype(int).tolist(),
        )
    if len(matches) < 2:
        return None
    return Histogram(unit, STEPS[unit].when(steps[0]), STEPS[unit].when(steps[-1]), matches)
