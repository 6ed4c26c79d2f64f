"""Why a question finds no page."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from topoi.errors import TopoiError
from topoi.i18n import _, number
from topoi_app.research.matching.occurring import terms
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question import keywords
from topoi_app.research.question.query import Query

_TRIALS = 24


@dataclass(frozen=True)
class Cause:
    """A part of the question, without which pages would match."""

    without: str
    pages: int
    link: str


def causes(selection: Selection, view: str) -> list[Cause]:
    """Each part that is to blame by itself; failing that, the filters together."""

    def tried(trials: Iterator[tuple[str, Query]]) -> Iterator[Cause]:
        for without, query in islice(trials, _TRIALS):
            # NEAR may have lost a side.
            with suppress(TopoiError):
                if pages := selection.but(query).count():
                    yield Cause(without, pages, query.link(view))

    unfiltered = selection.query.but(filter=[], year_from=None, year_to=None, reprints=None)
    return [*tried(_parts(selection))] or [*tried(iter([(_("without any filter"), unfiltered)]))]


def why_no_line(selection: Selection, view: str) -> tuple[str, list[Cause]]:
    """For a question none of whose words occurs on a matching page."""
    if not terms(selection):
        return _("This view shows words, and the question looks for none; type keywords or seeds."), []
    if matching := selection.count():
        if selection.query.sample > 1:
            return _(
                "%(count)s pages match, but the sample has none with your words.", count=number(matching)
            ), []
        return _("%(count)s pages match, but none of them by your own words.", count=number(matching)), []
    return _("No page matches."), causes(selection, view)


def _parts(selection: Selection) -> Iterator[tuple[str, Query]]:
    query, fields = selection.query, selection.build.fields

    def without(part: str) -> str:
        return _("without “%(part)s”", part=part)

    for condition in query.filter:
        yield (
            _("without the filter “%(filter)s”", filter=fields.describe([condition])),
            query.toggled("filter", condition),
        )
    if (query.year_from, query.year_to) != (None, None):
        yield _("in all years"), query.but(year_from=None, year_to=None)
    if query.reprints == "once":
        yield _("with reprints"), query.but(reprints=None)
    if query.missed:
        yield _("with the pages that keywords find"), query.but(missed=False)
    if selection.sought and selection.cut:
        yield _("with any evidence, however slight"), query.but(cut=0)
    typed = keywords.typed_words(selection.keywords) if selection.keywords else []
    if len(typed) + len(query.concept) > 1:
        for word in dict.fromkeys(word.typed for word in typed):
            yield without(word.text), query.but(q=keywords.without(query.q, word))
        for position, concept in enumerate(selection.concepts):
            yield without(concept.name), query.with_concept(position, "")
