"""Rates: what occurs how often in 10,000 words."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from topoi import words
from topoi.errors import TopoiError
from topoi.i18n import _
from topoi_app.research.corpus import occurrences, sets
from topoi_app.research.corpus.vocabulary import Term
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question import keywords

WORDS = 10_000


def terms(selection: Selection) -> list[Term]:
    """The seeds, or else the keywords."""
    if selection.concepts:
        return [seed.plain for concept in selection.sought for seed in concept.seeds]
    return keywords.wanted_terms(selection.keywords) if selection.keywords else []


def obstacle(selection: Selection) -> str | None:
    """Why the question has no rate."""
    if not terms(selection) or not all(concept.seeds for concept in selection.sought):
        return _("A rate counts keywords or seeds; add some, or measure the share of pages.")
    if selection.concepts and selection.query.missed:
        return _("A rate counts seeds, which the pages that keywords miss do not have.")
    sought = keywords.leaves(selection.keywords, negated=False) if selection.keywords else ()
    if not selection.concepts and any(isinstance(each, keywords.Close) for each in sought):
        return _("A rate counts words, not their meetings; leave out NEAR, or measure the share of pages.")
    return None


def counted(selection: Selection) -> tuple[sets.PageSet, np.ndarray]:
    """The pages that a keyword search finds, and the occurrences on each. A concept's cut plays no part."""
    if reason := obstacle(selection):
        raise TopoiError(reason)
    found = selection.match()
    if selection.concepts:
        found = sets.all_of([selection.by_keywords()], but=selection.ruled_out())
    total = np.zeros(selection.build.bundle.manifest.pages, np.int32)
    for term in _disjoint(terms(selection)):
        rows, counts = occurrences.on_pages(selection.build, term)
        total[rows] += counts
    return found, total


def _disjoint(wanted: list[Term]) -> Iterator[Term]:
    """A form that two of the words share occurs only once."""
    single = {words.uncased(key) for term in wanted if len(term.slots) == 1 for key in term.slots[0]}
    # A hyphenated word is counted by its part, if that is sought too.
    seen = {key for key in single if "-" in key and single.intersection(key.split("-"))}
    for term in {term.slots: term for term in wanted}.values():
        if len(term.slots) == 1:
            term = replace(term, slots=(tuple(key for key in term.slots[0] if key not in seen),))
            seen.update(term.slots[0])
        yield term


def stands_alone(selection: Selection) -> bool:
    """Whether what is sought counts whatever else is on its page. Words meet more on long pages."""
    if selection.concepts:
        return len(selection.concepts) == 1 and not (selection.ruled_out() or selection.concepts[0].learnt)
    return selection.keywords is not None and _alternatives(selection.keywords)


def _alternatives(asked: keywords.Keywords) -> bool:
    if isinstance(asked, keywords.Join):
        return asked.operator == "OR" and all(map(_alternatives, asked.parts))
    return not isinstance(asked, keywords.Not)
