"""The words that distinguish two groups, by the test that topics are put to."""

from dataclasses import dataclass, replace

import numpy as np

from topoi.i18n import _, number
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.members import members
from topoi_app.research.corpus.text import counts_on, text_of
from topoi_app.research.corpus.vocabulary import Entry
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.query import GROUPS, Query
from topoi_app.research.question.typed import Typed, read
from topoi_app.research.stats import estimates, words
from topoi_app.research.views.company.changes import untestable
from topoi_app.research.views.compare import compared_groups
from topoi_app.research.views.counting.groups import held_fields
from topoi_app.research.views.counting.rates import WORDS
from topoi_app.research.views.counting.sentences import with_held
from topoi_app.research.views.distinguish import FALSE_DISCOVERY_RATE
from topoi_app.research.views.table import Table

# The commonest words of both groups together are tested.
TESTED = 3000
# Added to the lower rate for the ranking, or rare words would lead it.
_FLOOR = 0.2 / WORDS


@dataclass(frozen=True)
class DistinctiveWord:
    word: str
    # In 10,000 words.
    a: float
    b: float
    difference: float
    low: float
    high: float
    q: float
    discovered: bool
    count_a: int
    count_b: int
    works_a: int
    works_b: int
    # To its lines; None in a download.
    link_a: str | None
    link_b: str | None


@dataclass(frozen=True)
class Distinctive:
    build: str
    notices: list[str]
    sentence: str
    a: str
    b: str
    works_a: int
    works_b: int
    tested: int
    discovered: int
    # For each group the `rows` discoveries with the greatest ratio that their intervals vouch for.
    words: list[DistinctiveWord]

    def headline(self) -> list[str]:
        return [self.sentence]

    def table(self) -> Table:
        columns = [
            name for name in DistinctiveWord.__annotations__ if "link" not in name and name != "discovered"
        ]
        return Table(columns, (list(map(vars(each).get, columns)) for each in self.words))


def keyword(build: Build, lemma: int) -> str:
    """One that finds the very forms that were counted for a lemma."""
    text = text_of(build)
    own = build.vocabulary.entries(text.forms_of(np.array([lemma])))
    (word,) = text.words(np.array([lemma]))
    typed = Typed(word if any(each.spelling == word for each in own) else own[0].spelling)

    def forms(asked: Typed) -> list[Entry]:
        return [form.entry for form in found.forms] if (found := read(build, asked, False)) else []

    counted = forms(typed)
    typed = typed.attaching(each.spelling for each in own if each not in counted)
    return str(replace(typed, off=tuple(each.key for each in forms(typed) if each not in own)))


def distinctive(selection: Selection, *, complete: bool = False) -> Distinctive:
    """`complete` lists every tested word."""
    build, text, hold = selection.build, text_of(selection.build), held_fields(selection)
    scoped = selection.scope_query().as_filters(build.fields, keywords=True)
    groups = compared_groups(selection.but(scoped))[:2]
    masks = [members(build, *each.selection.scope) for each in groups]
    counts = [counts_on(build, mask) for mask in masks]
    totals = sum(own.totals(group.cells) for own, group in zip(counts, groups, strict=True)) * text.lettered
    lemmas = np.flatnonzero(totals >= estimates.MIN_MATCHING_WORKS)
    lemmas = lemmas[np.argsort(-totals[lemmas], kind="stable")[:TESTED]]
    usages = [
        words.WordUse(
            own.of(lemmas, group.cells),
            np.bincount(text.cell, text.lengths * mask) * (1 if group.cells is None else group.cells),
            build.cells.work,
            build.cells.strata(*hold) if hold else None,
        )
        for own, mask, group in zip(counts, masks, groups, strict=True)
    ]
    a, b = map(words.spread, usages)
    test = words.differences(*usages)
    discovered = test.q <= FALSE_DISCOVERY_RATE
    least = np.where(test.difference > 0, test.low, -test.high) / (np.minimum(test.a, test.b) + _FLOOR)
    ranked = np.lexsort([-least, ~discovered])[: np.isfinite(test.q).sum()]
    if not complete:
        sides = (discovered[ranked] & (test.difference[ranked] * sign > 0) for sign in (1, -1))
        ranked = np.concatenate([ranked[side][: selection.query.rows] for side in sides])
    bare = scoped.but(
        split="", off=[], near="", phrase="", sample=1, rows=Query().rows, **{n: [] for n in GROUPS}
    )

    def listed(word: str, at: int) -> DistinctiveWord:
        q = None if complete else keyword(build, lemmas[at])
        rates = {
            name: WORDS * getattr(test, name)[at].item() for name in ("a", "b", "difference", "low", "high")
        }
        link_a, link_b = (q and bare.within(each.conditions).but(q=q).link("concordance") for each in groups)
        return DistinctiveWord(
            word=word,
            **rates,
            q=float(test.q[at]),
            discovered=bool(discovered[at]),
            count_a=int(a.count[at]),
            count_b=int(b.count[at]),
            works_a=int(a.works[at]),
            works_b=int(b.works[at]),
            link_a=link_a,
            link_b=link_b,
        )

    tested, found = int(np.isfinite(test.q).sum()), int(discovered.sum())
    return Distinctive(
        build.id,
        selection.notices,
        with_held(selection, hold, _sentence(found, tested, groups[0].name, groups[1].name)),
        groups[0].name,
        groups[1].name,
        a.all_works,
        b.all_works,
        tested,
        found,
        list(map(listed, text.words(lemmas[ranked]), ranked.tolist())),
    )


def _sentence(found: int, tested: int, a: str, b: str) -> str:
    if not tested:
        return untestable()
    return _(
        "%(found)s of the %(tested)s commonest words differ between “%(a)s” and “%(b)s” beyond chance.",
        found=number(found),
        tested=number(tested),
        a=a,
        b=b,
    )
