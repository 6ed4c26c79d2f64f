"""The workspace: saved concepts and sub-collections, bookmarks and findings."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, FastAPI, Form, Request, Response

from topoi.errors import NotFound, TopoiError
from topoi.i18n import _
from topoi_app import links
from topoi_app.exports.citations import cite, meta_tags
from topoi_app.research.corpus.following import follow_page
from topoi_app.research.question.carry import carry
from topoi_app.research.question.query import Query
from topoi_app.routes import exports, findings, images, way_back
from topoi_app.routes.context import Asked, CurrentBuild, OpenWorkspace, Selected
from topoi_app.routes.forms import MAX_NAME, MAX_NOTE, Name, Note, redirect
from topoi_app.routes.guard.access import Reader, Writer
from topoi_app.routes.rendering import templates, view
from topoi_app.workspace import owned, saved
from topoi_app.workspace.audits import ListedAudit, listed_audits
from topoi_app.workspace.bookmarks import Bookmark, bookmark, bookmarks
from topoi_app.workspace.findings import ListedFinding, all_findings, release_builds
from topoi_app.workspace.lessons import Teaching


@asynccontextmanager
async def _settling(portal: FastAPI) -> AsyncIterator[None]:
    yield
    portal.state.workspace.settle()


router = APIRouter(lifespan=_settling)
for module in (exports, findings, images):
    router.include_router(module.router)

templates.globals["keeping"] = {
    "parts": saved.parts,
    "bookmarks": bookmarks,
    "hiding": findings.hiding,
    "meta_tags": lambda request, page, build, language: meta_tags(
        cite(page, language, exports.portal_address(request), build)
    ),
    "max_name": MAX_NAME,
    "max_note": MAX_NOTE,
}


@dataclass(frozen=True)
class Contents:
    # What became of the topics in the question that came along.
    notices: list[str]
    findings: list[ListedFinding]
    saved: list[saved.Saved]
    bookmarks: list[Bookmark]
    teachings: list[Teaching]
    audits: list[ListedAudit]


@view(router, "/workspace", "workspace.html")
def contents(
    request: Request, workspace: OpenWorkspace, build: CurrentBuild, query: Asked, reader: Reader
) -> Contents:
    """Your findings, concepts, sub-collections and bookmarks, and those that others have shared."""
    # Saved things join the question in this build's topic ids. A question that cannot be carried is dropped.
    try:
        request.state.query, notices = carry(build, query)
    except NotFound as error:
        request.state.query, notices = Query(), [str(error)]
    return Contents(
        notices,
        all_findings(workspace, reader),
        saved.all_saved(workspace, build, reader),
        bookmarks(workspace, build, reader),
        request.app.state.lessons.all(build, reader),
        listed_audits(workspace, build, reader),
    )


@router.post("/workspace/saved", include_in_schema=False)
def save_part(
    request: Request,
    owner: Writer,
    workspace: OpenWorkspace,
    query: Asked,
    selection: Selected,
    part: Annotated[str, Form()],
    name: Name,
) -> Response:
    if not (found := saved.parts(selection).get(part)):
        raise TopoiError(_("The question has no such part; reload the page and choose again."))
    saved.save(workspace, owner, name, found)
    return redirect(request, f"{query.link('workspace')}#{found.kind}s")


@router.post("/workspace/bookmarks", include_in_schema=False)
def save_bookmark(
    request: Request,
    owner: Writer,
    workspace: OpenWorkspace,
    build: CurrentBuild,
    query: Asked,
    page: str,
    note: Note = "",
) -> Response:
    bookmark(workspace, build, owner, follow_page(build, query.build, page).row, note)
    return redirect(request, way_back.onward(request, links.page(query.build or build.id, page, query)))


@router.post("/workspace/{shelf}/{item}/share", include_in_schema=False)
def share(
    request: Request,
    owner: Writer,
    workspace: OpenWorkspace,
    query: Asked,
    shelf: owned.Shelf,
    item: str,
    shared: Annotated[bool, Form()],
) -> Response:
    owned.share(workspace, shelf, item, owner, shared)
    has_page = shelf in ("findings", "audits")
    return redirect(request, f"{shelf}/{item}" if has_page else f"{query.link('workspace')}#{item}")


@router.post("/workspace/{shelf}/{item}/delete", include_in_schema=False)
def delete(
    request: Request, owner: Writer, workspace: OpenWorkspace, query: Asked, shelf: owned.Shelf, item: str
) -> Response:
    if shelf == "teachings":
        request.app.state.lessons.check_unused(item, owner)
    owned.delete(workspace, shelf, item, owner)
    if shelf == "findings":
        release_builds(workspace, request.app.state.project)
    return redirect(request, (query.but(audit="") if item == query.audit else query).link("workspace"))
