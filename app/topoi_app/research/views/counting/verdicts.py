"""The verdict on two groups: their plain contrast, unless page length changes it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from topoi_app.research.corpus.build import Build
from topoi_app.research.matching.selection import Selection
from topoi_app.research.stats import estimates, lengths
from topoi_app.research.stats.estimates import Contrast, Estimate, Sums
from topoi_app.research.stats.uncertainty import divide
from topoi_app.research.views.counting import measures, rates, tally
from topoi_app.research.views.counting.groups import Hold
from topoi_app.research.views.counting.tally import Quantity

# A group's sums by slice.
Side = Callable[[Quantity], Sums]
# The pages as they are; weighted to the same mix of lengths; or, where that fails, their words.
Basis = Literal["plain", "length", "words"]
# What the lengths within the bands may still explain, as a share of the standard error.
_LEFT_OVER = 0.25
_SAME_LENGTH = 0.01


@dataclass(frozen=True)
class Reading(Contrast):
    measure: Quantity = "share"
    basis: Basis = "plain"


@dataclass(frozen=True)
class Verdict(Reading):
    # The mean words of a page.
    length_a: float = 0.0
    length_b: float = 0.0
    # The reading that does not decide; None where the two agree.
    other: Reading | None = None

    @property
    def plain(self) -> Reading:
        return self.other if self.other and self.basis != "plain" else self


def length_free(selection: Selection) -> Quantity | None:
    """What stands in for the measure where lengths do not overlap, if anything does."""
    query = selection.query
    if query.measure == "proportion":
        return None if selection.ruled_out() else "pooled"
    if query.missed or not rates.stands_alone(selection):
        return None
    return "rate" if not rates.obstacle(selection) else "pooled" if selection.measured_topics else None


def balance(build: Build, a: np.ndarray, b: np.ndarray, hold: Hold) -> lengths.Balance:
    """From the groups' pages by slice."""
    slices = tally.slices(build)
    strata = build.cells.strata(*hold)[slices.cell]
    return lengths.balance(a, b, slices.band, strata)


@dataclass(frozen=True)
class Sides:
    """Two groups, perhaps with fields held constant."""

    selection: Selection
    a: Side
    b: Side
    hold: Hold = ()

    def sums(self, basis: Basis, measure: Quantity) -> tuple[Sums, Sums]:
        """By cell."""
        build, both = self.selection.build, (self.a(measure), self.b(measure))
        if basis == "length":
            both = both[0].within(self._balance.a), both[1].within(self._balance.b)
        strata = build.cells.strata(*self.hold) if self.hold else None
        a, b = (replace(tally.by_cell(build, each), stratum=strata) for each in both)
        return a, b

    def page_weights(self, basis: Basis) -> list[np.ndarray]:
        """By slice: what one matching page adds to each group's share."""
        cells = tally.slices(self.selection.build).cell
        a, b = (each[cells] for each in estimates.page_weights(*self.sums(basis, "share")))
        return [a * self._balance.a, b * self._balance.b] if basis == "length" else [a, b]

    def reading(self, basis: Basis, measure: Quantity) -> Reading:
        a, b = (each.take(each.pages > 0) for each in self.sums(basis, measure))
        found = estimates.adjusted(a, b) if self.hold else estimates.contrast(a, b)
        if basis == "length":
            share_a, share_b = (
                float(divide(own.pages @ (weights > 0), own.pages.sum()))
                for own, weights in zip(self._sizes, (self._balance.a, self._balance.b), strict=True)
            )
            found = replace(found, compared_a=share_a, compared_b=share_b)
        a_mean, b_mean, gap = (
            measures.scaled(each, measure) for each in (found.a, found.b, found.difference)
        )
        error = measures.scaled(Estimate(found.error), measure).value
        return Reading(
            a_mean, b_mean, gap, found.ratio, error, found.compared_a, found.compared_b, measure, basis
        )

    def verdict(self) -> Verdict:
        plain = self.reading("plain", self.selection.query.measure)
        first, second = plain, self._second(plain)
        if second and not self.selection.build.settings.articles:
            first, second = second, plain
        length_a, length_b = map(mean_length, self._sizes)
        return Verdict(**vars(first), length_a=length_a, length_b=length_b, other=second)

    def _second(self, plain: Reading) -> Reading | None:
        """The reading without page length, if it tells something else."""
        measure, instead = self.selection.query.measure, length_free(self.selection)
        if plain.difference.side is None or measure == instead:
            return None
        level, articles = self.reading("length", measure), self.selection.build.settings.articles
        if instead and not self._suffices(level):
            by_words = self.reading("words", instead)
            return None if articles and by_words.difference.side == plain.difference.side else by_words
        # Where length goes with the subject, a long page is not like two short ones joined, and only words
        # are the same however the text is cut. So they must bear out the pages of equal length.
        if instead and not articles and _could_move(level, *self._sizes, 1):
            by_words = self.reading("words", instead)
            if by_words.difference.side not in (None, level.difference.side):
                return by_words
        both = (np.array(list(vars(each.difference).values()), float) for each in (plain, level))
        return None if lengths.agree(*both) else level

    def _suffices(self, level: Reading) -> bool:
        """Whether enough pages are of equal length, and those are equal enough: a table may have cut each
        group's text at a fixed number of words, and both numbers may lie in one band.
        """
        a, b = self._sizes[0].within(self._balance.a), self._sizes[1].within(self._balance.b)
        overlapping = self._balance.overlap >= lengths.LEAST_OVERLAP and level.error is not None
        return overlapping and not _could_move(level, a, b, _LEFT_OVER)

    @cached_property
    def _sizes(self) -> tuple[Sums, Sums]:
        return self.a("length"), self.b("length")

    @cached_property
    def _balance(self) -> lengths.Balance:
        return balance(self.selection.build, self._sizes[0].pages, self._sizes[1].pages, self.hold)


def _could_move(reading: Reading, a: Sums, b: Sums, errors: float) -> bool:
    """Whether the mean lengths of these pages are far enough apart to explain so many standard errors."""
    apart = abs(np.log(mean_length(a) / mean_length(b)))
    size = ((reading.a.value or 0) + (reading.b.value or 0)) / 2
    return apart > _SAME_LENGTH and apart * size > errors * (reading.error or 0)


def mean_length(sizes: Sums) -> float:
    return float(divide(sizes.total.sum(), sizes.pages.sum()))
