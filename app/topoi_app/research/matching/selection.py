"""Which pages a question is about. Totals, facets, charts and comparisons all count these same pages."""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial

import numpy as np

from topoi.errands import side_by_side
from topoi.errors import TopoiError
from topoi.i18n import _
from topoi_app.research.corpus import ranking, sets
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.index import Ranked
from topoi_app.research.corpus.ranking import Score
from topoi_app.research.corpus.sets import PageSet
from topoi_app.research.corpus.topics import TopicId
from topoi_app.research.matching import evidence, notices, scoring
from topoi_app.research.matching.lessons import concept_of
from topoi_app.research.question import keywords
from topoi_app.research.question.carry import carry
from topoi_app.research.question.filters import IndexSieve
from topoi_app.research.question.query import Query
from topoi_app.research.question.rewording import with_own_switches
from topoi_app.research.question.wording import Wording


class Selection:
    """The *scope* is the sub-collection, every share's denominator; the *match* picks pages from it."""

    def __init__(self, build: Build, query: Query) -> None:
        self.build = build
        query, self.carried = carry(build, query)
        searches = [query.q, *(each.value for each in build.fields.flat(query.filter) if each.field == ".q")]
        keywords.check_size(" ".join(searches))
        keywords.check_size(" ".join(Wording.parse(text).typed for text in query.concept))
        if None not in (query.year_from, query.year_to) and (query.year_from or 0) > (query.year_to or 0):
            raise TopoiError(_("The first year is after the last one; swap them."))
        self.query = with_own_switches(build, query)
        self.keywords = keywords.parse(build, self.query.q)[0] if query.q else None
        self.concepts = side_by_side(partial(concept_of, build, self.query), self.query.concept)
        # Less those that only exclude.
        self.sought = [concept for concept in self.concepts if not concept.only_excludes]
        self.cut = evidence.DEFAULT_CUTS[query.rank] if query.cut is None else query.cut

    @cached_property
    def offers(self) -> dict[str, dict[str, Query]]:
        """What she must be told about her words, each with the other readings."""
        told = [*notices.on_keywords(self.build, self.query)]
        for position, concept in enumerate(self.concepts):
            told += notices.on_concept(self.build, self.query, position, concept)
        return {notice.said: notice.offers for notice in told}

    @property
    def notices(self) -> list[str]:
        return [*self.carried, *self.offers]

    def but(self, query: Query) -> "Selection":
        return Selection(self.build, query)

    @cached_property
    def leading_topics(self) -> list[TopicId]:
        return list(dict.fromkeys(topic for concept in self.concepts for topic in concept.leading))

    @cached_property
    def measured_topics(self) -> list[TopicId]:
        """The leading topics of one model, since shares of different vocabularies cannot be averaged.

        A lexicon's few topics are large and say little of a subject, so they come last.
        """

        def merit(model: str) -> tuple[bool, int, int]:
            return (
                self.build.settings.models[model].vocabulary != "lexicon",
                sum(any(topic.model == model for topic in each.leading) for each in self.concepts),
                sum(each.home == model for each in self.concepts),
            )

        model = max((topic.model for topic in self.leading_topics), key=merit, default=None)
        return [topic for topic in self.leading_topics if topic.model == model]

    @property
    def conditions(self) -> list[str]:
        """The scope's filters, years and keywords, all as filters."""
        return self.query.as_filters(self.build.fields, keywords=bool(self.concepts)).filter

    def scope_query(self) -> Query:
        """The question that lists all pages of the scope."""
        return self.query.but(concept=[], missed=False, q=self.query.q if self.concepts else "")

    def scope_by_field(self) -> list[tuple[str, PageSet]]:
        """The sets that a page must all be in, each with the field that it is about."""
        query = self.query
        found = list(
            IndexSieve(self.build).by_field(query.as_filters(self.build.fields, keywords=False).filter)
        )
        if query.reprints == "once":
            found.append((".reprints", sets.FIRST_PRINTINGS))
        # Beside concepts, keywords define the sub-collection; alone, they are what is looked for.
        if self.keywords and self.concepts:
            found.append((".q", keywords.pages(self.keywords)))
        return found

    @cached_property
    def scope(self) -> tuple[PageSet, ...]:
        return tuple(pages for _field, pages in self.scope_by_field())

    def match(self) -> PageSet:
        if not self.concepts:
            return keywords.pages(self.keywords) if self.keywords else sets.EVERYTHING
        unwanted = self.ruled_out() + ([self.by_keywords()] if self.query.missed else [])
        return evidence.matching(self.build, self.sought, self.query.rank, self.cut, unwanted)

    def by_keywords(self) -> PageSet:
        """The pages with a seed of every concept."""
        return evidence.with_seeds(self.sought)

    def ruled_out(self) -> list[PageSet]:
        excluded = ((concept.excluded_words, concept.wording.excluded_topics) for concept in self.concepts)
        return [each for words, topics in excluded for each in scoring.excluding(words, topics)]

    def filters(self) -> list[PageSet]:
        return [*self.scope, self.match()]

    def score(self) -> Score | None:
        """None when nothing is asked that could rank pages."""
        if self.sought:
            return evidence.score(self.build, self.sought, self.query.rank)
        terms = keywords.wanted_terms(self.keywords) if self.keywords else []
        return scoring.bm25(self.build, terms) if terms else None

    def count(self) -> int:
        return ranking.ranked(self.build, self.filters(), self.score(), rows=0).total

    def top(self, count: int) -> list[Ranked]:
        return ranking.ranked(self.build, self.filters(), self.score(), self.query.sort, rows=count).hits

    def every_hit(self) -> Iterator[Ranked]:
        return ranking.every(self.build, self.filters(), self.score(), self.query.sort)

    def folded(self, hits: Iterable[Ranked]) -> Iterator[Ranked]:
        """The first hit of each group of reprints. Not Solr's collapsing, which fails across shards."""
        originals = self.build.bundle.column("original")
        seen = np.zeros(len(originals), bool)
        for hit in hits:
            if not seen[originals[hit.row]]:
                seen[originals[hit.row]] = True
                yield hit
