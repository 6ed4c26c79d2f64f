"""Solr's query syntax. Her text only ever travels in parameters of its own, never inside a query."""

import re
from collections.abc import Iterable
from typing import Any

import orjson

from app.research.keywords import MAX_FORMS, Join, Keywords, Not, Term
from topoi.solr.fields import WEIGHT_SCALE

EVERYTHING = "*:*"
NOTHING = "{!lucene}-*:*"
FIRST_PRINTINGS = "filter(reprint:0)"


class Clauses:
    """Builds the queries and functions of one request, and collects the values that they refer to."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}

    def ref(self, value: str) -> str:
        return "$" + self._names.setdefault(value, f"v{len(self._names)}")

    def params(self, facets: dict[str, Any] | None = None, /, **params: Any) -> dict[str, Any]:
        if facets:
            params["json.facet"] = orjson.dumps(facets).decode()
        return {"q": EVERYTHING, "rows": 0, **params, **{name: value for value, name in self._names.items()}}

    def equal(self, field: str, value: str) -> str:
        return f"{{!term f={field} v={self.ref(value)}}}"

    def among(self, field: str, values: Iterable[object]) -> str:
        """For keys and numbers, which hold no commas."""
        listed = ",".join(map(str, values))
        return f"{{!terms f={field} v={self.ref(listed)}}}" if listed else NOTHING

    def between(self, field: str, low: float | None, high: float | None) -> str:
        return f"{field}:[{'*' if low is None else low} TO {'*' if high is None else high}]"

    def at_least(self, function: str, bound: float) -> str:
        return f"{{!frange l={bound!r} v={self.ref(everywhere(function))}}}"

    def all_of(self, queries: Iterable[str], but: Iterable[str] = ()) -> str:
        # Not `filter`, whose clauses Solr computes over all pages, one by one, in order to cache them.
        wanted, unwanted = list(queries) or [EVERYTHING], list(but)
        return (
            wanted[0] if len(wanted) == 1 and not unwanted else self._boolean(must=wanted, must_not=unwanted)
        )

    def as_set(self, query: str) -> str:
        """Computed by itself and in bulk, which for many terms is faster than page by page."""
        return self._boolean(filter=[query])

    def any_of(self, queries: Iterable[str]) -> str:
        options = list(queries) or [NOTHING]
        return options[0] if len(options) == 1 else self._boolean(should=options)

    def _boolean(self, **clauses: list[str]) -> str:
        listed = " ".join(
            f"{kind}={self.ref(query)}" for kind, queries in clauses.items() for query in queries
        )
        return f"{{!bool {listed}}}"

    def keywords(self, keywords: Keywords) -> str:
        if isinstance(keywords, Not):
            return self.all_of([], but=[self.keywords(keywords.part)])
        if isinstance(keywords, Join):
            return (self.all_of if keywords.operator == "AND" else self.any_of)(
                map(self.keywords, keywords.parts)
            )
        if not all(keywords.slots):
            return NOTHING
        if len(keywords.slots[0]) > MAX_FORMS:
            return self.among("words", keywords.slots[0])
        return f"{{!field f=words v={self.ref(' '.join('|'.join(slot) for slot in keywords.slots))}}}"

    def _score(self, query: str) -> str:
        return f"query({self.ref(query)})"

    def occurrences(self, term: Term) -> str:
        """A function: how often a page has the term. A wildcard with very many forms counts once."""
        return self._score(self.keywords(term))

    def topics(self, topics: Iterable[str]) -> str:
        """The pages that store any of these topics."""
        return self.any_of(self.equal("mixtures", topic) for topic in topics)

    def weighted_stems(self, weights: dict[int, float]) -> str:
        """A function: the sum of the weights of the stems that a page has."""
        return self._score(" ".join(f"stems:{stem}^{weight:.6f}" for stem, weight in weights.items()))

    def held(self, weights: dict[str, float]) -> str:
        """A function: the weighted sum of the topics' n on a page."""
        listed = (f"mixtures:{_escaped(topic)}^{weight:.6f}" for topic, weight in weights.items())
        return f"div({self._score(' '.join(listed))},{WEIGHT_SCALE})"


def _escaped(term: str) -> str:
    return re.sub(r"\W", r"\\\g<0>", term)


def everywhere(function: str) -> str:
    """The same function, with a value on every page.

    For Solr, a formula has no value on a page that one of its queries misses, though it computes with 0
    there. `abs` does not ask, and costs less than a default for each query. `min` and `max` do ask.
    """
    return f"abs({function})"


def total(functions: Iterable[str]) -> str:
    parts = list(functions) or ["0.0"]
    return parts[0] if len(parts) == 1 else f"sum({','.join(parts)})"
