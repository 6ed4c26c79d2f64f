"""Teaching a concept."""

from dataclasses import dataclass, replace
from typing import Annotated

import fastapi
from fastapi import APIRouter, Depends, Request, Response, UploadFile
from pydantic import Field

from topoi.errors import NotFound
from topoi.i18n import _
from topoi_app import links
from topoi_app.exports.judgements import judgement_table, read_judgements
from topoi_app.exports.tables import TableFormat
from topoi_app.research.corpus.build import Build
from topoi_app.research.matching.evidence import DEFAULT_CUTS
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.query import MAX_CONCEPTS, Query, Words
from topoi_app.research.question.wording import Wording
from topoi_app.research.views import teaching
from topoi_app.research.views.judging import deck
from topoi_app.routes.answers import MAX_MEANING, Answers
from topoi_app.routes.context import CurrentBuild, Selected, select
from topoi_app.routes.exports import table_download
from topoi_app.routes.forms import redirect
from topoi_app.routes.guard.access import Reader, Writer
from topoi_app.routes.rendering import api, json, page, templates
from topoi_app.workspace.lessons import Lessons

router = APIRouter()
templates.globals |= {"max_meaning": MAX_MEANING, "usual_cut": DEFAULT_CUTS["blend"]}
Position = Annotated[int, fastapi.Query(ge=0, lt=MAX_CONCEPTS, description="Which concept, counted from 0.")]


class Teach(Answers):
    concept: Words = Field(description="As in an address, with the lesson so far if there is one.")
    latest: bool = Field(False, description="Add to the latest lesson that you have made from that one.")


@dataclass(frozen=True)
class Stored:
    concept: str


def _teachable(request: Request, selection: Selected) -> Selection:
    request.state.selection = selection.but(teaching.teachable(selection))
    request.state.query = request.state.selection.query
    return request.state.selection


Teachable = Annotated[Selection, Depends(_teachable)]


@api(router, "/teach")
def progress(selection: Teachable, position: Position = 0) -> teaching.Progress:
    """What a concept has learnt so far, and the pages to judge next."""
    return teaching.progress(teaching.alone(selection, position))


@router.get("/teach", include_in_schema=False)
def teaching_page(
    request: Request, asked: Selected, selection: Teachable, reader: Reader, position: Position = 0
) -> Response:
    if not selection.sought:
        return page(request, "teach.html")
    own = teaching.alone(selection, position)
    result, (concept,) = teaching.progress(own), own.concepts
    waiting = [follow for each in result.pages if (follow := own.build.row(each.id)) is not None]
    verdicts = dict(concept.lesson.verdicts if concept.lesson else ())
    latest = tuple(request.app.state.lessons.latest(name, reader) for name in concept.wording.lessons)
    return page(
        request,
        "teach.html",
        result=result,
        position=position,
        deck=deck(own, waiting, verdicts, blind=False, start=asked.query.start),
        later=replace(concept.wording, lessons=latest) if latest != concept.wording.lessons else None,
    )


def _stored(request: Request, build: Build, owner: str, sent: Teach) -> str:
    lessons: Lessons = request.app.state.lessons
    # As keywords, since nothing need be learnt yet.
    asked = Query(concept=[sent.concept], build=sent.build, rank="keywords")
    wording: Wording = teaching.alone(select(request, build, asked), 0).concepts[0].wording
    if sent.latest:
        wording = replace(wording, lessons=tuple(lessons.latest(name, owner) for name in wording.lessons))
    return str(lessons.teach(build, owner, wording, sent.by_row(build), sent.meaning))


@router.post("/api/teach", response_model=teaching.Progress)
def teach(request: Request, build: CurrentBuild, owner: Writer, sent: Teach) -> Response:
    """Add judgements to a concept's lesson. The reply's `concept` names a new lesson with them all."""
    concept = _stored(request, build, owner, sent)
    return json(teaching.progress(Selection(build, Query(concept=[concept], build=build.id))))


@router.post("/api/lessons")
def store(request: Request, build: CurrentBuild, owner: Writer, sent: Teach) -> Stored:
    """The same, without waiting for what is learnt."""
    return Stored(_stored(request, build, owner, sent))


@router.get("/teach/judgements.{kind}", include_in_schema=False)
def export_judgements(selection: Selected, kind: TableFormat, position: Position = 0) -> Response:
    if not (lesson := teaching.alone(selection, position).concepts[0].lesson):
        raise NotFound(_("This concept has not been taught yet."))
    return table_download("judgements", kind, judgement_table(selection.build, lesson))


@router.post("/teach/judgements", include_in_schema=False)
def import_judgements(
    request: Request, selection: Teachable, owner: Writer, file: UploadFile, position: Position = 0
) -> Response:
    build, (concept,) = selection.build, teaching.alone(selection, position).concepts
    verdicts = read_judgements(build, file.filename or "", file.file.read())
    wording = request.app.state.lessons.teach(build, owner, concept.wording, verdicts)
    taught = selection.query.with_concept(position, str(wording))
    return redirect(request, links.about_concept(taught, "teach", position))
