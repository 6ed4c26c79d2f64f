"""The corpus as a whole, and single pages."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response

from topoi.errors import Unavailable
from topoi.i18n import _
from topoi_app.research.views import overview
from topoi_app.research.views.overview import Overview
from topoi_app.research.views.page import PageView, page_view
from topoi_app.routes.context import Asked, CurrentBuild, select
from topoi_app.routes.rendering import json, page, view

router = APIRouter()


@dataclass(frozen=True)
class Health:
    build: str
    pages: int


@router.get("/healthz", response_model=Health)
def health(build: CurrentBuild) -> Response:
    """200 when a build is published and Solr has all of its pages; 503 otherwise."""
    pages = build.index.count()
    if pages != build.bundle.manifest.pages:
        raise Unavailable(_("The index is incomplete; restart the portal to have it written again."))
    return json(Health(build.id, pages))


@router.get("/", include_in_schema=False)
def home(request: Request, build: CurrentBuild) -> Response:
    return page(request, "home.html", result=overview.overview(build))


@view(router, "/corpus", "corpus.html")
def corpus(build: CurrentBuild, _query: Asked) -> Overview:
    """What the corpus holds, its models, and what was left out."""
    return overview.overview(build)


@view(router, "/pages/{page_id:path}", "page.html")
def one_page(request: Request, page_id: str, build: CurrentBuild, query: Asked) -> PageView:
    """A page's text, metadata, names and mixtures, with the words of the question marked."""
    return page_view(select(request, build, query), page_id, query.build)


@router.get("/docs", include_in_schema=False)
def api_docs(request: Request) -> Response:
    return page(request, "docs.html", schema=request.app.openapi())
