"""Which pages a question is about. Totals, facets, charts and comparisons all count these same pages."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from pydantic import TypeAdapter, ValidationError

from app.i18n import _
from app.research import evidence, keywords, scoring
from app.research.build import Build
from app.research.carry import carry
from app.research.clauses import EVERYTHING, FIRST_PRINTINGS, NOTHING, Clauses
from app.research.concepts import Wording, resolve
from app.research.query import Conditions, Query
from app.research.topics import TopicId
from topoi.errors import TopoiError
from topoi.filters import Filter, alternatives
from topoi.solr.fields import LONGEST_VALUE, facet_field

# `outside:["school:Lyzeum","year:1871.."]` passes the pages that those filters together do not.
OUTSIDE = "outside"
_CONDITIONS = TypeAdapter(Conditions)


def outside(condition: Filter) -> list[str]:
    try:
        return _CONDITIONS.validate_json(condition.value)
    except ValidationError:
        raise TopoiError(_("“%(filter)s” needs a list of filters in JSON.", filter=condition)) from None


def _flat(filters: Iterable[Filter]) -> Iterator[Filter]:
    for each in filters:
        yield from _flat(map(Filter.parse, outside(each))) if each.field == OUTSIDE else [each]


class Selection:
    """The *scope* is the sub-collection, every share's denominator; the *match* picks pages from it."""

    def __init__(self, build: Build, query: Query) -> None:
        self.build = build
        self.query, self.notices = carry(build, query)
        searches = [query.q, *(each.value for each in _flat(query.filters) if each.field == "q")]
        keywords.check_size(" ".join(searches))
        keywords.check_size(" ".join(Wording.parse(text).typed for text in query.concept))
        if None not in (query.year_from, query.year_to) and (query.year_from or 0) > (query.year_to or 0):
            raise TopoiError(_("The first year is after the last one; swap them."))
        self.keywords = keywords.parse(query.q, build.vocabulary) if query.q else None
        self.concepts = [resolve(build, self.query, text) for text in self.query.concept]
        # Less those that only exclude.
        self.sought = [concept for concept in self.concepts if not concept.only_excludes]
        self.cut = evidence.DEFAULT_CUTS[query.rank] if query.cut is None else query.cut

    def but(self, query: Query) -> "Selection":
        return Selection(self.build, query)

    @cached_property
    def leading_topics(self) -> list[TopicId]:
        return list(dict.fromkeys(topic for concept in self.concepts for topic in concept.leading))

    @property
    def conditions(self) -> list[str]:
        """The scope's filters, years and keywords, all as filters."""
        return self.query.as_filters(keywords=bool(self.concepts)).filter

    def scope_query(self) -> Query:
        """The question that lists all pages of the scope."""
        return self.query.but(concept=[], off=[], missed=False, q=self.query.q if self.concepts else "")

    def scope(self, clauses: Clauses) -> list[tuple[str, str]]:
        """Queries that a page must all pass, each with the field that it is about."""
        query = self.query
        found = self._passing(query.filters, clauses)
        if (query.year_from, query.year_to) != (None, None):
            found.append(("year", clauses.between("year", query.year_from, query.year_to)))
        if query.reprints == "once":
            found.append(("reprints", FIRST_PRINTINGS))
        # Beside concepts, keywords define the sub-collection; alone, they are what is looked for.
        if self.keywords and self.concepts:
            found.append(("q", clauses.keywords(self.keywords)))
        return found

    def match(self, clauses: Clauses) -> str:
        if not self.concepts:
            return clauses.keywords(self.keywords) if self.keywords else EVERYTHING
        rank = self.query.rank
        wanted = [
            q
            for concept in self.sought
            for q in evidence.matching(self.build, concept, rank, self.cut, clauses)
        ]
        unwanted = self.ruled_out(clauses) + ([self.by_keywords(clauses)] if self.query.missed else [])
        return clauses.all_of(wanted, but=unwanted)

    def by_keywords(self, clauses: Clauses) -> str:
        """The pages with a seed of every concept."""
        return clauses.all_of(evidence.with_any_seed(concept, clauses) for concept in self.sought)

    def ruled_out(self, clauses: Clauses) -> list[str]:
        excluded = ((concept.excluded_words, concept.wording.excluded_topics) for concept in self.concepts)
        return [query for words, topics in excluded for query in scoring.excluding(words, topics, clauses)]

    def filters(self, clauses: Clauses) -> list[str]:
        """Scope and match, as Solr's `fq`."""
        return [*(query for _field, query in self.scope(clauses)), self.match(clauses)]

    def score(self, clauses: Clauses) -> str | None:
        """A function; None when nothing is asked that could rank pages."""
        if self.sought:
            return evidence.score(self.build, self.sought, self.query.rank, clauses)
        terms = keywords.wanted_terms(self.keywords) if self.keywords else []
        return scoring.bm25(self.build, terms, clauses) if terms else None

    def _passing(self, filters: Iterable[Filter], clauses: Clauses) -> list[tuple[str, str]]:
        found = []
        for group in alternatives(filters):
            passing = clauses.any_of(self._condition(each, clauses) for each in group)
            found.append(
                (group[0].field, clauses.all_of([], but=[passing]) if group[0].excludes else passing)
            )
        return found

    def _condition(self, condition: Filter, clauses: Clauses) -> str:
        field, value = condition.field, condition.value
        own = field in self.build.bundle.manifest.fields
        if own or field in ("volume", "chapter"):
            name = facet_field(field) if own else field
            return (
                clauses.equal(name, value[:LONGEST_VALUE])
                if value
                else clauses.all_of([], but=[f"{name}:[* TO *]"])
            )
        if field in ("year", "decade", "ocr"):
            return _range(condition, clauses)
        if field == "month" and (month := re.fullmatch(r"([0-9]{1,4})-([0-9]{2})", value)):
            first = int(month[1]) * 10_000 + int(month[2]) * 100
            return clauses.between("day", first, first + 99)
        if field == OUTSIDE:
            inside = self._passing(map(Filter.parse, outside(condition)), clauses)
            return clauses.all_of([], but=[clauses.all_of(query for _field, query in inside)])
        if field == "q":
            return clauses.keywords(keywords.parse(value, self.build.vocabulary))
        if field == "strongest":
            return clauses.equal("strongest", str(self.build.topic(value)))
        if field == "copies":
            row = self.build.row(value)
            return NOTHING if row is None else f"original:{self.build.bundle.column('original')[row]}"
        known = ", ".join(
            [*self.build.bundle.manifest.fields, "volume", "chapter", "year", "decade", "month", "ocr"]
        )
        raise TopoiError(
            _(
                "Pages cannot be filtered by “%(filter)s”; the fields are %(known)s.",
                filter=condition,
                known=known,
            )
        )


def _range(condition: Filter, clauses: Clauses) -> str:
    field = "ocr" if condition.field == "ocr" else "year"
    if not condition.value:
        return clauses.all_of([], but=[clauses.between(field, None, None)])
    low, high = condition.bounds()
    if field == "year":
        span = 9 if condition.field == "decade" else 0
        low, high = low and math.ceil(low), high and math.floor(high)
        low, high = (None if low is None else int(low)), (None if high is None else int(high) + span)
    return clauses.between(field, low, high)
