"""What a route can ask for."""

from typing import Annotated

import fastapi
from fastapi import Depends, Request

from topoi_app.research.corpus.build import Build
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.query import Query
from topoi_app.research.question.rewording import with_kept_forms
from topoi_app.research.views.auditing.audit import Audit
from topoi_app.workspace.audits import find_audit
from topoi_app.workspace.database import Workspace
from topoi_app.workspace.saved import kept_forms


def _build(request: Request) -> Build:
    request.state.build = request.app.state.builds.current()
    return request.state.build


async def _query(request: Request, query: Annotated[Query, fastapi.Query()]) -> Query:
    request.state.query = query
    return query


async def _workspace(request: Request) -> Workspace:
    return request.app.state.workspace


OpenWorkspace = Annotated[Workspace, Depends(_workspace)]
CurrentBuild = Annotated[Build, Depends(_build)]
Asked = Annotated[Query, Depends(_query)]


def select(request: Request, build: Build, query: Query) -> Selection:
    kept = kept_forms(request.app.state.workspace, request.state.user)
    selection = request.state.selection = Selection(build, with_kept_forms(build, query, kept))
    # From here on, links carry this build's topic ids.
    request.state.query = selection.query
    return selection


def _selection(request: Request, build: CurrentBuild, query: Asked) -> Selection:
    return select(request, build, query)


Selected = Annotated[Selection, Depends(_selection)]


def named_audit(request: Request, selection: Selected) -> Audit | None:
    """The one that the question names, if she can see it."""
    kept = find_audit(request.app.state.workspace, selection.query.audit, request.state.user)
    return kept.audit if kept else None


Audited = Annotated[Audit | None, Depends(named_audit)]
