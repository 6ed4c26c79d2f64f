"""Judging pages, and measuring the rankings by those judgements."""

from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile
from fastapi.responses import PlainTextResponse

from topoi.errors import TopoiError
from topoi.i18n import _
from topoi_app.research.matching.notices import on_rebuilding
from topoi_app.research.matching.selection import Selection
from topoi_app.research.views.evaluation import assessment, methods, trec
from topoi_app.research.views.evaluation.assessment import decided, question_key, question_name
from topoi_app.research.views.judging import ROUND, deck
from topoi_app.research.views.page import find_row
from topoi_app.routes.answers import Answers
from topoi_app.routes.context import OpenWorkspace, Selected
from topoi_app.routes.forms import redirect
from topoi_app.routes.guard.access import Reader, Writer
from topoi_app.routes.rendering import api, page
from topoi_app.workspace.judgements import judge, judged_questions, judgements

router = APIRouter()


@dataclass(frozen=True)
class JudgedCount:
    judged: int


@api(router, "/evaluate")
def evaluate(selection: Selected, workspace: OpenWorkspace, reader: Reader) -> assessment.Assessment:
    """The pooled pages to judge, and every ranking's metrics by your judgements so far."""
    judged = judgements(workspace, selection.build, reader, question_key(selection))
    found = assessment.assess(selection, judged.verdicts)
    return replace(
        found, notices=[*found.notices, *on_rebuilding(judged.gone, judged.changed, judged.dispersed)]
    )


@router.get("/evaluate", include_in_schema=False)
def evaluation(request: Request, selection: Selected, workspace: OpenWorkspace, reader: Reader) -> Response:
    build, query = selection.build, selection.query
    result = evaluate(selection.but(query.but(rows=ROUND)), workspace, reader)
    verdicts = judgements(workspace, build, reader, question_key(selection)).verdicts
    rows = [find_row(build, each.id) for each in result.pages]
    return page(
        request,
        "evaluate.html",
        result=result,
        deck=deck(selection, rows, verdicts, blind=True, start=query.start),
        questions=judged_questions(workspace, build, reader),
    )


@router.post("/api/evaluate")
def store_judgements(
    selection: Selected, workspace: OpenWorkspace, writer: Writer, sent: Answers
) -> JudgedCount:
    """Judge pages for the question in the address."""
    key = _key(selection)
    judge(workspace, selection, writer, sent.by_row(selection.build))
    return JudgedCount(len(judgements(workspace, selection.build, writer, key).verdicts))


@router.post("/evaluate/qrels", include_in_schema=False)
def import_qrels(
    request: Request,
    selection: Selected,
    workspace: OpenWorkspace,
    writer: Writer,
    file: UploadFile,
    question: Annotated[str, Form()] = "",
) -> Response:
    key = _key(selection)
    name = question.strip() or question_name(key)
    gold = trec.read_qrels(file.file.read().decode("utf-8-sig", "replace"), file.filename or "qrels")
    if name not in gold:
        raise TopoiError(
            _(
                "The file has no lines for the question “%(name)s”, only for: %(others)s. "
                "If one of these is your question, type its id beside the file.",
                name=name,
                others=", ".join(list(gold)[:10]) or "–",
            )
        )
    judge(workspace, selection, writer, Answers(judgements=dict(gold[name])).by_row(selection.build))
    return redirect(request, selection.query.but().link("evaluate"))


@router.get("/evaluate/qrels", include_in_schema=False)
def export_qrels(selection: Selected, workspace: OpenWorkspace, reader: Reader) -> Response:
    key = _key(selection)
    verdicts = decided(selection.build, judgements(workspace, selection.build, reader, key).verdicts)
    return _download("qrels.txt", trec.qrels_lines(question_name(key), verdicts))


@router.get("/evaluate/runs/{method}", include_in_schema=False)
def export_run(method: methods.Method, selection: Selected) -> Response:
    name = question_name(_key(selection))
    return _download(f"{method}.run.txt", trec.run_lines(name, method, methods.run(selection, method) or []))


def _key(selection: Selection) -> str:
    if not selection.sought:
        raise TopoiError(_("Rankings are evaluated for concepts; give at least one."))
    return question_key(selection)


def _download(name: str, text: str) -> Response:
    return PlainTextResponse(text, headers={"Content-Disposition": f'attachment; filename="{name}"'})
