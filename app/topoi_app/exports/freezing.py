"""From a question to a finding."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from topoi import i18n
from topoi.errors import Unavailable
from topoi.i18n import _, number
from topoi.steps import STEPS
from topoi_app import figures
from topoi_app.exports import company, names
from topoi_app.exports.audits import audit_methods
from topoi_app.exports.method_version import method_version
from topoi_app.exports.methods import compared_in, methods
from topoi_app.research.corpus.build import Build
from topoi_app.research.matching.references import references
from topoi_app.research.matching.selection import Selection
from topoi_app.research.views.auditing.audit import Audit
from topoi_app.research.views.auditing.correcting import usable
from topoi_app.research.views.challenge import challenge
from topoi_app.research.views.compare import compare, compared_groups
from topoi_app.research.views.concordance import concordance
from topoi_app.research.views.counting import measures
from topoi_app.research.views.counting.axis import unit_of
from topoi_app.research.views.counting.sentences import on_basis
from topoi_app.research.views.distinguish import Distinctions, distinguish
from topoi_app.research.views.names.profile import Profile
from topoi_app.research.views.names.spread import narrowed
from topoi_app.research.views.search import Results, search
from topoi_app.research.views.table import Table
from topoi_app.research.views.timeline import timeline
from topoi_app.research.views.volumes import volume_list
from topoi_app.workspace.findings import CarriedLesson, CitedPages, Finding, Outcome, View
from topoi_app.workspace.owned import new_id

# How many pages a finding cites: of a list, of each group, and of each of the most distinctive topics.
LIST_PAGES, GROUP_PAGES, TOPIC_PAGES = 200, 25, 10
CITED_TOPICS = 10
_ROWS = {"names": LIST_PAGES, "concordance": LIST_PAGES, "distinctive": 100}
# The views that an audit corrects.
_CORRECTED = ("timeline", "compare", "challenge")
ANSWERS: dict[View, Callable[..., Any]] = {
    "search": search,
    "concordance": concordance,
    "timeline": timeline,
    "compare": compare,
    "challenge": challenge,
    "distinguish": distinguish,
    "volumes": volume_list,
    "names": names.answer,
    **company.ANSWERS,
}


def answer(selection: Selection, view: View, audit: Audit | None) -> Any:
    return ANSWERS[view](selection, audit) if view in _CORRECTED else ANSWERS[view](selection)


def hidden_topics(build: Build) -> list[str]:
    return sorted(map(str, build.hidden()))


def freeze(
    selection: Selection,
    view: View,
    *,
    title: str,
    note: str,
    portal: str | None,
    svg: str | None,
    audit: Audit | None = None,
) -> Finding:
    build, hidden = selection.build, hidden_topics(selection.build)
    # The cut and the step are spelt out, since their defaults are not the finding's to rely on.
    query = selection.query.but(cut=selection.cut, rows=_ROWS.get(view, 20), facet="")
    corrections = names.corrections_behind(selection, view)
    if view == "timeline" or (view == "names" and query.name):
        query = query.but(bin=query.bin or unit_of(selection))
    speaks = view == "search" or (view in _CORRECTED and query.measure == "share")
    if not (speaks and usable(selection, audit)[0]):
        query, audit = query.but(audit=""), None
    found = outcome(selection.but(query), view, hidden, audit)
    if hidden != hidden_topics(build):
        raise Unavailable(_("A topic was hidden or shown just now; look at the result again, then save it."))
    names.check_unchanged(selection, view, names.correcting(corrections))
    return Finding(
        id=new_id(),
        title=title,
        note=note,
        created=datetime.now(UTC).replace(microsecond=0),
        version=version("topoi"),
        method=method_version(),
        portal=portal,
        view=view,
        query=query,
        build=build.id,
        fingerprint=build.bundle.manifest.fingerprint,
        corpus_language=build.settings.language,
        hidden=hidden,
        corrections=corrections,
        language=i18n.language.get(),
        lessons={c.lesson.id: CarriedLesson.of(build, c.lesson) for c in selection.concepts if c.lesson},
        audit=audit,
        outcome=found,
        svg=svg if found.figures else None,
    )


def outcome(selection: Selection, view: View, hidden: list[str], audit: Audit | None = None) -> Outcome:
    result = answer(selection, view, audit)
    audited = result.audit if view in _CORRECTED else usable(selection, audit)[0]
    table = _counts(result) if view == "search" else result.table()
    # The others have them in their headlines.
    told = audited.sentences() if audited and view in ("search", "challenge") else []
    asked = " ".join(filter(None, [figures.captions.question(selection), *result.notices]))
    made = Outcome(
        sentences=_sentences(view, result) + told,
        methods=methods(selection, view, result, hidden, audit_methods(audited, view) if audited else ()),
        columns=table.columns,
        rows=[list(row) for row in table.rows],
        figures=[
            (f"{caption} {asked}", figure) for caption, figure in _figures(selection.build, view, result)
        ],
        evidence=list(_evidence(selection, view, result)),
    )
    # As it will be read again, with null for what is not a number.
    return Outcome.model_validate_json(made.model_dump_json())


def _counts(found: Results) -> Table:
    rows: list[list] = [[None, None, found.total]]
    rows += [["year", year, count] for year, count in found.years.items()]
    rows += [["year", None, found.undated]] * bool(found.undated)
    return Table(["field", "value", "matches"], rows)


def _sentences(view: View, result: Any) -> list[str]:
    if view in ("compare", "timeline", *company.ANSWERS):
        return result.headline()
    if view == "challenge":
        return [result.conclusion, result.sentence]
    if view in ("distinguish", "volumes", "names"):
        return [result.sentence]
    matching = _("Matching pages: %(count)s.", count=number(result.total))
    if view == "concordance" and result.order:
        counts = {"count": number(result.occurrences), "kept": number(result.next)}
        return [_("Lines: %(count)s, of which the first %(kept)s are kept.", **counts)]
    if view == "concordance" and result.has_more:
        return [matching, _("The lines are those of the first %(count)s.", count=number(result.next))]
    return [matching]


def _figures(build: Build, view: View, result: Any) -> Iterator[tuple[str, figures.Figure]]:
    yield from company.drawn(result)
    if isinstance(result, Profile):
        yield from _figures(build, "timeline", result.timeline) if result.timeline else ()
    elif view == "compare":
        for measure, figure in figures.groups(result):
            said = [_("The groups, with 95%% intervals clustered by work.")]
            if result.audit and measure == "share":
                said.append(_("The intervals of corrected shares hold the matcher’s error too."))
            yield " ".join(said), figure
    elif view == "challenge":
        yield (
            _("The difference in each trial, with 95%% intervals clustered by work."),
            figures.trials(result),
        )
    elif view == "timeline" and result.bins:
        steps = _("The steps are %(steps)s.", steps=STEPS[result.bin].plural())
        for measure, basis, figure in figures.curves(result):
            measured = on_basis(basis, _("The measure: %(measure)s.", measure=measures.title(measure)))
            corrected = bool(result.audit) and measure == "share"
            lines = figures.over_time.lines_caption(result.window, corrected=corrected)
            yield f"{measured} {steps} {lines}", figure
        for course in result.topics:
            card = course.card
            colour = figures.model_colour(build, card.model)
            yield f"{card.id}: {', '.join(card.words)}.", figures.topic_course(course, colour)


def _best(name: str, selection: Selection, count: int) -> CitedPages:
    rows = [hit.row for hit in selection.top(count)]
    return CitedPages(name=name, pages=references(selection.build, rows))


def _evidence(selection: Selection, view: View, result: Any) -> Iterator[CitedPages]:
    query = selection.query
    if view == "distinguish":
        yield from _distinctive(selection, result)
    elif isinstance(result, Profile):
        yield _best(result.name, selection.but(narrowed(selection, ("name", result.id))), LIST_PAGES)
    elif view in company.ANSWERS:
        yield from company.evidence(selection, result)
    elif view == "concordance" and result.order:
        yield CitedPages(
            name=_("Matching pages"), pages=list({e.page.id: e.page for e in result.lines}.values())
        )
    elif compared := compared_in(selection, view, result):
        for group in compared:
            yield _best(
                group.name, selection.but(query.within(group.conditions).but(sort="score")), GROUP_PAGES
            )
    else:
        yield _best(_("Matching pages"), selection, LIST_PAGES)


def _distinctive(selection: Selection, result: Distinctions) -> Iterator[CitedPages]:
    """Each topic's pages in the group that has more of it."""
    a, b = compared_groups(selection)[:2]
    for each in [each for each in result.topics if each.discovered][:CITED_TOPICS]:
        group = a if each.difference > 0 else b
        having = (
            selection.scope_query()
            .within(group.conditions)
            .but(
                concept=[each.card.id],
                build=selection.build.id,
                rank="paper",
                cut=0,
                missed=False,
                sort="score",
            )
        )
        yield _best(f"{each.card.id}, {group.name}", selection.but(having), TOPIC_PAGES)
