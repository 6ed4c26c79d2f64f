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

    def fading(self, start: float = 1) -> "Formula":
        """start / (x + 1)."""
        return Formula.of("recip(%s,1,%s,1)", self, start)

    def root(self) -> "Formula":
        return Formula.of("sqrt(%s)", self)

    def logistic(self) -> "Formula":
        """From log odds to a probability."""
        return Formula.of("exp(%s)", self.linear(-1, 0)).fading()

    def nearness(self) -> "Formula":
        """To 0, from either side."""
        return Formula.of("abs(%s)", self).fading()

    def at_least(self, bound: float) -> "Formula":
        return Formula.of("max(%s,%s)", bound, self.everywhere())

    def at_most(self, bound: float) -> "Formula":
        return Formula.of("min(%s,%s)", bound, self.everywhere())

    def reaching(self, bound: float) -> PageSet:
        return PageSet.of("{!frange l=%s v=%s}", bound, ref(self.everywhere()))

    def everywhere(self) -> "Formula":
        """For Solr, a formula has no value on a page that one of its queries misses, though it computes with
        0 there. `abs` does not ask, and costs less than a default for each query. `min` and `max` do ask.
        """
        return Formula.of("abs(%s)", self)


ZERO = Formula("0.0")
LENGTH = Formula("length")


def total(parts: Iterable[Formula]) -> Formula:
    return _folded("sum", list(parts) or [ZERO])


def product(parts: Iterable[Formula]) -> Formula:
    return _folded("mul", list(parts))


def _folded(function: str, parts: list[Formula]) -> Formula:
    return parts[0] if len(parts) == 1 else Formula.of(f"{function}({','.join(['%s'] * len(parts))})", *parts)


def size(model: str) -> Formula:
    """N."""
    return Formula(size_field(model))


def occurrences(term: Term) -> Formula:
    return Formula.of("query(%s)", ref(counting(term)))


def indicator(pages: PageSet) -> Formula:
    """1 on the pages of a set that `sets.among` gave."""
    return Formula.of("query(%s)", ref(pages))


def weighted_lemmas(weights: dict[int, float], opening: bool = False) -> Formula:
    """The sum of the weights of the lemmas that a page has, or that it has among its first words."""
    named = {str(lemma): weight for lemma, weight in weights.items()}
    return _weighted("opening" if opening else "lemmas", named)


def held(weights: dict[TopicId, float]) -> Formula:
    """The weighted sum of the topics' n."""
    escaped = {re.sub(r"\W", r"\\\g<0>", str(topic)): weight for topic, weight in weights.items()}
    return _weighted("mixtures", escaped) / WEIGHT_SCALE


def _weighted(field: str, weights: dict[str, float]) -> Formula:
    return Formula.of("query(%s)", ref(" ".join(f"{field}:{term}^{w:.6f}" for term, w in weights.items())))
