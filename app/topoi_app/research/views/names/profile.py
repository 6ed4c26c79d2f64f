"""One name on the pages that a question matches: its spellings, its course, and what goes with it."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from topoi import words
from topoi.arrays import grouping
from topoi.i18n import _, number
from topoi.names import KINDS, Name, Register
from topoi_app.research.corpus import sets
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.members import members
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.sets import PageSet
from topoi_app.research.corpus.topics import TopicCard, TopicId
from topoi_app.research.matching.passages import Marker
from topoi_app.research.matching.references import Sample, samples
from topoi_app.research.matching.selection import Selection
from topoi_app.research.matching.suggest import usable
from topoi_app.research.question.query import Query
from topoi_app.research.stats.companions import companions
from topoi_app.research.views.counting.axis import WHEN
from topoi_app.research.views.names.spread import (
    Spread,
    chosen_names,
    chosen_rows,
    chosen_sets,
    narrowed,
    pages_link,
    spread,
)
from topoi_app.research.views.table import Table
from topoi_app.research.views.timeline import Timeline, timeline

NAMES, TOPICS, SPELLINGS, SAMPLES = 10, 5, 50, 4


@dataclass(frozen=True)
class NameCounts:
    pages: int
    works: int
    occurrences: int
    link: str


@dataclass(frozen=True)
class Spelling(NameCounts):
    spelling: str


@dataclass(frozen=True)
class Namesake(NameCounts):
    id: str
    kind: str


@dataclass(frozen=True)
class Tie:
    # The pages that it shares with the name, and the works of those pages.
    pages: int
    works: int
    # Its share of the name's pages, and of the other pages.
    share: float
    elsewhere: float
    score: float
    link: str
    elsewhere_link: str


@dataclass(frozen=True)
class NameCompanion(Tie):
    id: str
    name: str


@dataclass(frozen=True)
class TopicCompanion(Tie):
    card: TopicCard


@dataclass(frozen=True)
class Profile(NameCounts):
    build: str
    notices: list[str]
    sentence: str
    id: str
    name: str
    kind: str
    # All pages that the question matches.
    among: int
    concordance: str
    # The same text as a name of other kinds.
    namesakes: list[Namesake]
    # The commonest of `all_spellings`. None in a build that has not kept them.
    spellings: list[Spelling] | None
    all_spellings: int
    # In such a build: those of the whole corpus.
    uncounted: list[str]
    samples: list[Sample]
    # None in a corpus of one date or none.
    timeline: Timeline | None
    # By kind, and by model. A topic counts on the pages where it is its model's strongest.
    names: dict[str, list[NameCompanion]]
    topics: dict[str, list[TopicCompanion]]

    def table(self) -> Table:
        columns = [
            "part",
            "value",
            "pages",
            "works",
            "occurrences",
            "among",
            "share",
            "low",
            "high",
            "elsewhere",
            "score",
        ]
        rows = [vars(self) | {"part": "name", "value": self.id}]
        rows += [vars(each) | {"part": "spelling", "value": each.spelling} for each in self.spellings or ()]
        rows += [
            vars(each) | {"part": "with name", "value": each.id}
            for own in self.names.values()
            for each in own
        ]
        rows += [
            vars(each) | {"part": "with topic", "value": each.card.id}
            for own in self.topics.values()
            for each in own
        ]
        if time := self.timeline:
            curves = [
                ("time", time.bins),
                *([("time at equal page length", time.level.series[0].bins)] if time.level else []),
            ]
            rows += [
                vars(each)
                | {
                    "part": part,
                    "value": each.when,
                    "pages": each.matches,
                    "among": each.pages,
                    "works": None,
                }
                for part, bins in curves
                for each in bins
            ]
        return Table(columns, [list(map(row.get, columns)) for row in rows])


class _Bearing(Selection):
    """Of the pages that a question matches, those with a name. This lets the time chart count them."""

    def __init__(self, question: Selection, name: Name) -> None:
        super().__init__(question.build, Query(bin=question.query.bin, window=question.query.window))
        self._sets, self._name = chosen_sets(question), name

    def scope_by_field(self) -> list[tuple[str, PageSet]]:
        return [("", each) for each in self._sets]

    def match(self) -> PageSet:
        return sets.with_name(self.build.names(), self._name)


def profile(selection: Selection) -> Profile:
    build, name = selection.build, selection.build.name(selection.query.name)
    register, rows = build.names(), chosen_rows(selection)
    overall, column = chosen_names(selection, register), register.numbers[str(name)]
    own = rows[register.counts[:, [column]].toarray()[rows, 0] > 0]
    pages, works, occurrences = overall.of(column)
    spellings = _spellings(selection, register, name, own)
    beside = _Beside(selection, name, own, len(rows), works)
    said = _(
        "“%(name)s” stands on %(pages)s of %(among)s pages. Works: %(works)s. Occurrences: %(count)s.",
        name=name.text,
        pages=number(pages),
        among=number(len(rows)),
        works=number(works),
        count=number(occurrences),
    )
    namesakes = (
        (each, register.numbers.get(str(each))) for each in (Name(kind, name.text) for kind in KINDS)
    )
    uncounted = [] if register.found.has_spellings else register.found.spelt(register.rows(name))[:SPELLINGS]
    # Keys have no capitals.
    uncounted = [name.text if each == " ".join(words.keys(name.text)) else each.title() for each in uncounted]
    spelt = uncounted or [each.spelling for each in spellings]
    quoted = (each.replace('"', " ") for each in spelt[:SPELLINGS])
    in_context = narrowed(selection, ("name", name)).as_filters(build.fields, keywords=True)
    return Profile(
        pages,
        works,
        occurrences,
        pages_link(selection, ("name", name)),
        build.id,
        selection.notices,
        said,
        str(name),
        name.text,
        name.kind,
        len(rows),
        in_context.but(concept=[], missed=False, q=" OR ".join(f'"{each}"' for each in quoted)).link(
            "concordance"
        ),
        [
            Namesake(*overall.of(at), pages_link(selection, ("name", other)), str(other), other.kind)
            for other, at in namesakes
            if at not in (None, column) and overall.pages[at]
        ],
        spellings[:SPELLINGS] if register.found.has_spellings else None,
        len(spellings),
        uncounted,
        _samples(build, name, own),
        _course(selection, name) if build.cells.unit and pages else None,
        _names(selection, register, name, beside, overall),
        _topics(selection, beside),
    )


def _spellings(selection: Selection, register: Register, name: Name, rows: np.ndarray) -> list[Spelling]:
    columns = register.rows(name)
    # Names that were merged may share a spelling.
    texts = register.found.spellings.take(columns).dictionary_encode()
    text_of = np.full(len(register.of_row), -1)
    text_of[columns] = texts.indices.to_numpy()
    counted = spread(
        selection.build, register.found.counts[rows] @ grouping(text_of, len(texts.dictionary)), rows
    )
    return [
        Spelling(
            *counted.of(at),
            pages_link(selection, ("spelling", f"{name}|{text}")) if place < SPELLINGS else "",
            text,
        )
        for place, at in enumerate(np.argsort(-counted.occurrences, kind="stable").tolist())
        if counted.pages[at]
        for text in [texts.dictionary[at].as_py()]
    ]


def _samples(build: Build, name: Name, rows: np.ndarray) -> list[Sample]:
    """From works that lie evenly apart in the corpus."""
    firsts = np.sort(rows[np.unique(build.bundle.column("work")[rows], return_index=True)[1]])
    among, marker = firsts if len(firsts) >= SAMPLES else rows, Marker(build)
    marker.add_name(name)
    chosen = [int(part[len(part) // 2]) for part in np.array_split(among, SAMPLES) if len(part)]
    return samples(build, [(chosen, marker)], 30)[0]


def _course(selection: Selection, name: Name) -> Timeline | None:
    course = timeline(_Bearing(selection, name))
    if not any(each.matches for each in course.bins):
        return None
    step = course.bin, WHEN
    series = replace(course.series[0], name=name.text, link=pages_link(selection, ("name", name), step))
    level = course.level and replace(
        course.level,
        series=[
            replace(
                course.level.series[0], name=f"{name.text} ({_('at equal page length')})", link=series.link
            )
        ],
    )
    written = narrowed(selection, step).within(
        ["-" + selection.build.fields.ours("ocr")] * bool(course.blank)
    )
    return replace(course, series=[series], level=level, scope_link=written.link("search"))


@dataclass(frozen=True)
class _Beside:
    selection: Selection
    name: Name
    # The name's pages, of how many, in how many works.
    rows: np.ndarray
    among: int
    works: int

    def ranked(self, counts: csr_array, overall: Spread) -> tuple[np.ndarray, Spread, np.ndarray]:
        """The companions among some columns, the best first; what they share with the name; their scores."""
        shared = spread(self.selection.build, counts[self.rows], self.rows)
        both = (shared.pages, shared.works), (overall.pages, overall.works)
        scores = companions((len(self.rows), self.among), self.works, *both)
        found = np.flatnonzero(~np.isnan(scores))
        return found[np.lexsort((-shared.pages[found], -scores[found]))], shared, scores

    def figures(
        self, at: int, shared: Spread, overall: Spread, score: float, condition: tuple[str, object]
    ) -> dict:
        pages, works, _occurrences = shared.of(at)
        without = "-" + self.selection.build.fields.ours("name", self.name)
        return vars(
            Tie(
                pages,
                works,
                pages / len(self.rows),
                float(overall.pages[at] - pages) / (self.among - len(self.rows)),
                float(score),
                pages_link(self.selection, ("name", self.name), condition),
                narrowed(self.selection, condition).within([without]).link("search"),
            )
        )


def _names(
    selection: Selection, register: Register, name: Name, beside: _Beside, overall: Spread
) -> dict[str, list[NameCompanion]]:
    ranked, shared, scores = beside.ranked(register.counts, overall)
    ranked = ranked[ranked != register.numbers[str(name)]]
    return {
        kind: [
            NameCompanion(
                **beside.figures(at, shared, overall, scores[at], ("name", other)),
                id=str(other),
                name=other.text,
            )
            for at in ranked[register.kinds[ranked] == position][:NAMES].tolist()
            for other in [register.name(at)]
        ]
        for position, kind in enumerate(KINDS)
    }


@remembered()
def _strongest(build: Build, model: str) -> csr_array:
    """Pages by topics: 1 for each page's strongest."""
    return grouping(build.models[model].strongest, build.models[model].model.topics)


@remembered(24)
def _topics_in(build: Build, model: str, *wanted: PageSet) -> Spread:
    rows = np.flatnonzero(members(build, *wanted))
    return spread(build, _strongest(build, model)[rows], rows)


def _topics(selection: Selection, beside: _Beside) -> dict[str, list[TopicCompanion]]:
    build, found = selection.build, {}
    # The links name this build's topics.
    beside = replace(beside, selection=selection.but(selection.query.but(build=build.id)))
    for model in build.models:
        overall = _topics_in(build, model, *chosen_sets(selection))
        ranked, shared, scores = beside.ranked(_strongest(build, model), overall)
        found[model] = [
            TopicCompanion(
                **beside.figures(at, shared, overall, scores[at], ("strongest", topic)),
                card=build.card(topic),
            )
            for at in ranked[usable(build, model, build.hidden())[ranked]][:TOPICS].tolist()
            for topic in [TopicId(model, at)]
        ]
    return found
