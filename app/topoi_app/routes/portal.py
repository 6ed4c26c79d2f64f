"""The portal, put together."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version

from fastapi import Depends, FastAPI, Request
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from topoi.paths import asset, plotly_script
from topoi.project import Project
from topoi.solr.client import Solr
from topoi_app.research.corpus.build import Builds
from topoi_app.routes import (
    audits,
    charts,
    company,
    corpus,
    evaluation,
    keeping,
    names,
    search,
    teaching,
    topics,
)
from topoi_app.routes.guard import access
from topoi_app.routes.guard.errors import handle_errors
from topoi_app.routes.readiness import following_builds
from topoi_app.workspace import labels
from topoi_app.workspace.database import Workspace
from topoi_app.workspace.lessons import Lessons
from topoi_app.workspace.names import for_reader
from topoi_app.workspace.pages import tie_to_build

ROUTERS = [
    module.router
    for module in (
        access,
        corpus,
        search,
        company,
        names,
        charts,
        topics,
        teaching,
        audits,
        evaluation,
        keeping,
    )
]


async def _read_labels_as(request: Request) -> None:
    labels.reader.set(request.state.user)
    request.app.state.labels.doubt()


def create_portal(project: Project, solr: Callable[[], Solr], root_path: str = "") -> FastAPI:
    access.guard(portal := unguarded_portal(project, solr, root_path))
    return portal


def unguarded_portal(project: Project, solr: Callable[[], Solr], root_path: str) -> FastAPI:
    # FastAPI's own documentation pages load from a CDN; ours is at /docs.
    portal = FastAPI(
        title="Topoi", version=version("topoi"), docs_url=None, redoc_url=None, lifespan=following_builds
    )
    portal.root_path = root_path
    portal.state.project = project
    portal.state.workspace = Workspace(project.workspace)
    tie_to_build(portal.state.workspace, project)
    portal.state.labels = labels.Labels(portal.state.workspace)
    portal.state.lessons = Lessons(portal.state.workspace)
    portal.state.builds = Builds(
        project,
        solr,
        portal.state.labels.of,
        partial(for_reader, portal.state.workspace),
        portal.state.lessons.of,
    )
    handle_errors(portal)
    # Those redirects name a scheme and a host, which are wrong behind a proxy.
    portal.router.redirect_slashes = False
    for router in ROUTERS:
        portal.include_router(router, dependencies=[Depends(_read_labels_as)])

    @portal.get("/static/plotly.min.js", include_in_schema=False)
    def plotly() -> FileResponse:
        return FileResponse(plotly_script(), headers={"Cache-Control": "max-age=86400"})

    portal.mount("/static", StaticFiles(directory=asset("static")))
    return portal
