"""Teaching a concept: the pages to judge next, and what the last judgements changed."""

from dataclasses import dataclass

import numpy as np

from topoi.errors import TopoiError
from topoi.i18n import _, number
from topoi_app.research.corpus import ranking
from topoi_app.research.corpus.breakdowns import counted
from topoi_app.research.corpus.index import Breakdown
from topoi_app.research.corpus.members import members
from topoi_app.research.corpus.sets import PageSet
from topoi_app.research.matching import evidence, lessons
from topoi_app.research.matching.learnt import Undecided
from topoi_app.research.matching.references import Reference, references
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question import keywords
from topoi_app.research.question.query import Query
from topoi_app.research.question.wording import Wording
from topoi_app.research.views.histogram import Histogram, histogram
from topoi_app.research.views.judging import ROUND
from topoi_app.research.views.taught import Taught, taught

# A lesson has settled with so many verdicts, if the last two rounds moved less than this of its matches.
_FEWEST, _FEWEST_OF_EACH, _LITTLE = 40, 5, 0.1
_SPREAD_OVER = 1000


@dataclass(frozen=True)
class Progress:
    build: str
    notices: list[str]
    # With its lesson: it works wherever a concept does.
    concept: str
    name: str
    lesson: Taught | None
    # To be judged next.
    pages: list[Reference]
    matches: int
    # Since ten judgements ago: the pages that have come to match and ceased to, and the words that are new.
    gained: int
    lost: int
    new_words: list[str]
    settled: bool
    sentence: str
    histogram: Histogram | None


def teachable(selection: Selection) -> Query:
    """The question as it is taught: by the blend, at its own cut, and with lone keywords as seeds."""
    query = selection.query.but(rank="blend", cut=None, missed=False, measure="share")
    if query.concept or not selection.keywords:
        return query
    typed = (word.typed for word in keywords.typed_words(selection.keywords, negated=False))
    return query.but(q="", concept=[str(Wording(tuple(dict.fromkeys(typed))))])


def alone(selection: Selection, position: int) -> Selection:
    """One concept of a teachable question, within its sub-collection."""
    if position >= len(selection.concepts) or selection.concepts[position].only_excludes:
        raise TopoiError(_("Only a concept with seeds or topics can be taught."))
    return selection.but(selection.query.but(concept=[selection.query.concept[position]]))


def progress(selection: Selection) -> Progress:
    """For a selection of one concept."""
    build, (concept,) = selection.build, selection.concepts
    decided = concept.lesson.decided if concept.lesson else ()
    earlier = [lessons.taught(build, concept, decided[: -rounds * ROUND]) for rounds in (1, 2)]
    scope = members(build, *selection.scope)
    match = scope & members(build, selection.match())
    before = (scope & members(build, lessons.matches(build, each, selection.cut)) for each in earlier)
    moved = [(int((match & ~each).sum()), int((each & ~match).sum())) for each in before]
    total, years = int(match.sum()), {".year": Breakdown(".year")}
    lesson, before_ten = taught(concept), taught(earlier[0])
    enough = bool(lesson and len(decided) >= _FEWEST and min(lesson.yes, lesson.no) >= _FEWEST_OF_EACH)
    settled = enough and max(map(sum, moved)) <= _LITTLE * total
    known = {word.key for word in before_ten.words} if before_ten else set()
    return Progress(
        build.id,
        selection.notices,
        str(concept.wording),
        concept.name,
        lesson,
        references(build, next_pages(selection)),
        total,
        *moved[0],
        list(dict.fromkeys(word.key for word in lesson.words if word.key not in known))
        if lesson and known
        else [],
        settled,
        _advice(len(decided), enough, settled),
        histogram(selection, counted(build, selection.filters(), years)[".year"]),
    )


def _advice(judged: int, enough: bool, settled: bool) -> str:
    if settled:
        return _(
            "It has settled: your last twenty judgements changed little. You can stop, and check the count."
        )
    if enough:
        return _("It has not settled yet: your judgements still change which pages match.")
    if judged >= _FEWEST:
        return _(
            "It has not settled yet: it needs %(count)s pages each of yes and no.",
            count=number(_FEWEST_OF_EACH),
        )
    return _("It takes 50 to 100 judgements, as a rule, for a concept to settle.")


def next_pages(selection: Selection) -> list[int]:
    """First spread over the matches, then those about which the lesson is least sure."""
    build, (concept,) = selection.build, selection.concepts
    judged = [row for row, _ in concept.lesson.verdicts] if concept.lesson else []
    unwanted = [*selection.ruled_out(), build.printings(judged)]

    def open_pages(cut: float) -> list[PageSet]:
        return [*selection.scope, evidence.matching(build, [concept], "blend", cut, unwanted)]

    if concept.learnt:
        doubt = Undecided(evidence.blended(build, concept))
        hits = ranking.ranked(build, open_pages(0), doubt, rows=10 * ROUND).hits
        return [hit.row for hit in selection.folded(hits)][:ROUND]
    drawn = ranking.ranked(
        build, open_pages(selection.cut), selection.score(), "shuffle", rows=_SPREAD_OVER
    ).hits
    if len(drawn) < ROUND:
        drawn = ranking.ranked(build, open_pages(0), selection.score(), rows=ROUND).hits
    ranked = list(selection.folded(sorted(drawn, key=lambda hit: (-round(hit.score, 5), hit.row))))
    places = np.unique(((np.arange(ROUND) + 0.5) / ROUND * len(ranked)).astype(int)) if ranked else ()
    return [ranked[place].row for place in places]
