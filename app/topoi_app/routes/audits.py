"""Audits: drawing their pages, judging them, and what they found."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

import fastapi
from fastapi import APIRouter, Depends, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError

from topoi.errors import TopoiError
from topoi.i18n import _
from topoi_app.exports.audits import audit_table
from topoi_app.exports.tables import TableFormat
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.following import anchors
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.query import Query
from topoi_app.research.views.auditing.audit import Audit, question_of
from topoi_app.research.views.auditing.correcting import mismatch, usable
from topoi_app.research.views.auditing.drawing import DEFAULT_PAGES, MOST_PAGES, new_audit, with_more
from topoi_app.research.views.auditing.report import LEAST_VERDICTS, AuditReport, in_percent
from topoi_app.research.views.auditing.sheet import AuditSheet, blind_deck, mistakes, rows_now, sheet
from topoi_app.routes.answers import MAX_MEANING, Answers
from topoi_app.routes.context import CurrentBuild, OpenWorkspace, Selected, named_audit, select
from topoi_app.routes.exports import table_download
from topoi_app.routes.forms import Note, redirect
from topoi_app.routes.guard.access import Reader, Writer
from topoi_app.routes.guard.limits import MAX_URL
from topoi_app.routes.rendering import api, json, page, templates, view
from topoi_app.workspace import audits
from topoi_app.workspace.audits import KeptAudit, ListedAudit
from topoi_app.workspace.database import Workspace
from topoi_app.workspace.owned import new_id

router = APIRouter()
MORE_PAGES = 50


def _kept(audit_id: str, workspace: OpenWorkspace, reader: Reader) -> KeptAudit:
    return audits.visible_audit(workspace, audit_id, reader)


Named = Annotated[KeptAudit, Depends(_kept)]


class Draw(BaseModel):
    question: str = Field(max_length=MAX_URL, description="A query string, or a view's address.")
    pages: int = Field(DEFAULT_PAGES, ge=LEAST_VERDICTS, le=MOST_PAGES, description="How many to draw.")
    meaning: str | None = Field(
        None, max_length=MAX_MEANING, description="What counts and what does not. Default: as taught."
    )
    seed: int | None = Field(None, ge=0, le=2**32, description="The same seed draws the same pages.")


class More(BaseModel):
    pages: int = Field(MORE_PAGES, ge=1, le=MOST_PAGES)


@dataclass(frozen=True)
class Audits:
    notices: list[str]
    # Those of the question; without one, all.
    audits: list[ListedAudit]
    # What its concepts were taught to mean.
    meaning: str


def _as_taught(selection: Selection) -> str:
    return " ".join(each.lesson.meaning for each in selection.concepts if each.lesson).strip()[:MAX_MEANING]


def _listed(request: Request, selection: Selection) -> list[ListedAudit]:
    question = question_of(selection) if selection.query.asks else None
    return audits.listed_audits(request.app.state.workspace, selection.build, request.state.user, question)


def _of_count(request: Request, selection: Selection) -> tuple[AuditReport | None, list[str]]:
    """For a view that corrects nothing but its total."""
    return usable(selection, named_audit(request, selection))


templates.globals["auditing"] = {
    "listed": _listed,
    "in_percent": in_percent,
    "of_count": _of_count,
    "pages": DEFAULT_PAGES,
    "more": MORE_PAGES,
    "most": MOST_PAGES,
}


def _begin(
    workspace: Workspace, owner: str, selection: Selection, pages: int, meaning: str | None, seed: int | None
) -> Audit:
    meaning = _as_taught(selection) if meaning is None else meaning.strip()
    audit = new_audit(selection, new_id(), secrets.randbits(32) if seed is None else seed, pages, meaning)
    audits.keep_audit(workspace, owner, audit)
    return audit


def _extend(workspace: Workspace, build: Build, owner: str, kept: KeptAudit, pages: int) -> Audit:
    if kept.owner != owner:
        raise TopoiError(_("Only the owner of an audit can add pages to it."))
    if said := mismatch(selection := Selection(build, kept.audit.question), kept.audit):
        raise TopoiError(said)
    audits.extend(workspace, owner, audit := with_more(selection, kept.audit, pages), len(kept.audit.drawn))
    return audit


@router.post("/api/audits", response_model=AuditSheet)
def draw_audit(
    request: Request, owner: Writer, workspace: OpenWorkspace, build: CurrentBuild, asked: Draw
) -> Response:
    """Draw pages at random for a question. They are to be judged blind, in their order."""
    try:
        query = Query.from_link(asked.question)
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None
    audit = _begin(workspace, owner, select(request, build, query), asked.pages, asked.meaning, asked.seed)
    return json(sheet(build, audit, audit.verdicts))


@api(router, "/audits/{audit_id}")
def one_audit(kept: Named, build: CurrentBuild, reader: Reader, second: bool = False) -> AuditSheet:
    """Precision, recall and the corrected count, each with limits; and the pages with your verdicts."""
    return sheet(build, kept.audit, kept.reading(reader, second=second))


@router.post("/api/audits/{audit_id}", response_model=AuditSheet)
def judge_pages(
    judge: Writer,
    workspace: OpenWorkspace,
    build: CurrentBuild,
    kept: Named,
    sent: Answers,
    second: bool = False,
) -> Response:
    """Store verdicts. Those with `second=true`, and all but the owner's, are a second reading."""
    places, verdicts = {row: at for at, row in enumerate(rows_now(build, kept.audit))}, sent.by_row(build)
    if foreign := [row for row in verdicts if row not in places]:
        raise TopoiError(
            _(
                "The page “%(page)s” was not drawn for this audit, or its text has changed.",
                page=anchors(build, foreign)[0].page,
            )
        )
    by_place = {places[row]: said for row, said in verdicts.items()}
    audits.record_verdicts(workspace, kept, judge, by_place, sent.meaning, second=second)
    return json(one_audit(_kept(kept.id, workspace, judge), build, judge, second))


@router.post("/api/audits/{audit_id}/more", response_model=AuditSheet)
def draw_more(
    owner: Writer, workspace: OpenWorkspace, build: CurrentBuild, kept: Named, asked: More | None = None
) -> Response:
    """Draw further pages, which narrow the limits. They follow the others in `pages`."""
    audit = _extend(workspace, build, owner, kept, (asked or More()).pages)
    return json(sheet(build, audit, audit.verdicts))


@view(router, "/audits", "audits.html")
def audits_of_question(request: Request, selection: Selected) -> Audits:
    """The audits of a question, yours and those that others have shared."""
    return Audits(selection.notices, _listed(request, selection), _as_taught(selection))


@router.post("/audits", include_in_schema=False)
def begin(
    request: Request, owner: Writer, workspace: OpenWorkspace, selection: Selected, meaning: Note = ""
) -> Response:
    audit = _begin(workspace, owner, selection, DEFAULT_PAGES, meaning[:MAX_MEANING], None)
    return redirect(request, f"audits/{audit.id}/judge")


@router.post("/audits/{audit_id}/more", include_in_schema=False)
def add_pages(
    request: Request, owner: Writer, workspace: OpenWorkspace, build: CurrentBuild, kept: Named
) -> Response:
    _extend(workspace, build, owner, kept, min(MORE_PAGES, max(1, MOST_PAGES - len(kept.audit.drawn))))
    return redirect(request, f"audits/{kept.id}/judge")


@router.get("/audits/{audit_id}.{kind}", include_in_schema=False)
def audit_data(kept: Named, kind: TableFormat) -> Response:
    return table_download(f"audit-{kept.id}", kind, audit_table(kept.audit))


@router.get("/audits/{audit_id}", include_in_schema=False)
def audit_page(request: Request, kept: Named, build: CurrentBuild, reader: Reader) -> Response:
    found = one_audit(kept, build, reader)
    request.state.query = kept.query
    # Its question may have lost a topic, a field or its lesson since.
    with suppress(TopoiError):
        request.state.selection = Selection(build, kept.query) if found.current else None
    return page(request, "audit.html", result=found, kept=kept, mistakes=mistakes(build, kept.audit))


@router.get("/audits/{audit_id}/judge", include_in_schema=False)
def judging_page(
    request: Request,
    judge: Writer,
    kept: Named,
    build: CurrentBuild,
    second: bool = False,
    start: Annotated[int, fastapi.Query(ge=0, le=MOST_PAGES)] = 0,
) -> Response:
    """Its links carry no question, or a page would show why it matches."""
    second = second or judge != kept.owner
    cards = blind_deck(build, kept.audit, kept.reading(judge, second=second), start)
    return page(request, "audit_judging.html", kept=kept, second=second, deck=cards)
