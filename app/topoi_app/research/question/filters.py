"""The table of filters, applied to a build's index."""

from collections.abc import Iterable, Iterator

import numpy as np

from topoi.filters import Sieve
from topoi.names import Name
from topoi.steps import TIME_FIELDS, Step
from topoi_app.research.corpus import sets
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.sets import OfCells, PageSet
from topoi_app.research.corpus.shelf import shelf
from topoi_app.research.question import keywords


class IndexSieve(Sieve[PageSet]):
    equal, between = staticmethod(sets.equal), staticmethod(sets.between)
    all_of, any_of = staticmethod(sets.all_of), staticmethod(sets.any_of)

    def __init__(self, build: Build) -> None:
        super().__init__(build.fields)
        self._build = build

    def by_field(self, conditions: Iterable[str]) -> Iterator[tuple[str, PageSet]]:
        shared = {*self.fields.own, *TIME_FIELDS, ".volume"}
        for group in self.fields.alternatives(conditions):
            ((field, pages),) = super().by_field(own := tuple(map(str, group)))
            is_shared = all(each.field in shared for each in self.fields.flat(own))
            yield field, OfCells(pages.text, pages.values, own) if is_shared else pages

    def vague(self, step: Step) -> PageSet:
        dates = self._build.cells.date
        dates = np.unique(dates[np.isnan(step.of(dates)) & ~np.isnan(dates)]).astype(int)
        return sets.any_of([sets.equal(".year", ""), sets.among(".day", dates)])

    def copies(self, page: str) -> PageSet:
        row = self._build.row(page)
        return sets.NOTHING if row is None else self._build.printings([row])

    def keywords(self, text: str) -> PageSet:
        return keywords.pages(keywords.parse(self._build, text)[0])

    def strongest(self, topic: str) -> PageSet:
        return sets.equal(".strongest", str(self._build.topic(topic)))

    def described(self, text: str) -> PageSet:
        books = shelf(self._build)
        return sets.in_volumes(books.ids.take(books.described(text)).to_pylist())

    def bearing(self, name: Name, spelling: str | None) -> PageSet:
        return sets.with_name(self._build.names(), self._build.name(str(name)), spelling)
