"""Numbers that the index computes for every page, combined by ordinary arithmetic."""

import re
from collections.abc import Iterable

from topoi.solr.fields import WEIGHT_SCALE, size_field
from topoi_app.research.corpus.clauses import Clause, ref
from topoi_app.research.corpus.sets import PageSet, counting
from topoi_app.research.corpus.topics import TopicId
from topoi_app.research.corpus.vocabulary import Term


class Formula(Clause):
    def __add__(self, other: "Formula | float") -> "Formula":
        return Formula.of("sum(%s,%s)", self, other)

    def __mul__(self, other: "Formula | float") -> "Formula":
        return Formula.of("mul(%s,%s)", self, other)

    def __truediv__(self, other: "Formula | float") -> "Formula":
        return Formula.of("div(%s,%s)", self, other)

    def __rtruediv__(self, other: float) -> "Formula":
        return Formula.of("div(%s,%s)", other, self)

    def __rsub__(self, other: float) -> "Formula":
        return Formula.of("sub(%s,%s)", other, self)

    def linear(self, slope: float, intercept: float) -> "Formula":
        return Formula.of("linear(%s,%s,%s)", self, slope, intercept)

    def root(self) -> "Formula":
        return Formula.of("sqrt(%s)", self)

    def at_least(self, bound: float) -> "Formula":
        return Formula.of("max(%s,%s)", bound, self.everywhere())

    def reaching(self, bound: float) -> PageSet:
        return PageSet.of("{!frange l=%s v=%s}", bound, ref(self.everywhere()))

    def everywhere(self) -> "Formula":
        """For Solr, a formula has no value on a page that one of its queries misses, though it computes with
        0 there. `abs` does not ask, and costs less than a default for each query. `max` does ask.
        """
        return Formula.of("abs(%s)", self)


ZERO = Formula("0.0")
LENGTH = Formula("length")


def total(parts: Iterable[Formula]) -> Formula:
    listed = list(parts) or [ZERO]
    return listed[0] if len(listed) == 1 else Formula.of(f"sum({','.join(['%s'] * len(listed))})", *listed)


def size(model: str) -> Formula:
    """N."""
    return Formula(size_field(model))


def occurrences(term: Term) -> Formula:
    return Formula.of("query(%s)", ref(counting(term)))


def held(topic: TopicId) -> Formula:
    """n."""
    escaped = re.sub(r"\W", r"\\\g<0>", str(topic))
    return Formula.of("query(%s)", ref(f"mixtures:{escaped}")) / WEIGHT_SCALE
