"""Listing, following and correcting names."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import fastapi
from fastapi import APIRouter, Form, Request, Response
from pydantic import Field

from topoi.errors import TopoiError
from topoi.i18n import _
from topoi.names import Kind, Name, kind_words
from topoi_app import links
from topoi_app.exports.names import correcting, corrections_behind, described
from topoi_app.research.question.query import MAX_ROWS, Query, Text
from topoi_app.research.views.names import listing, profile
from topoi_app.routes.context import Asked, CurrentBuild, OpenWorkspace, Selected, select
from topoi_app.routes.forms import redirect
from topoi_app.routes.guard.access import Reader, Writer
from topoi_app.routes.rendering import api, page, templates, view
from topoi_app.workspace import names

LISTED = 100
router = APIRouter()
templates.globals["naming"] = {
    "kinds": kind_words,
    "described": described,
    "longest": names.MAX_NAME,
    "behind": corrections_behind,
    "correcting": correcting,
}


class NamesQuery(Query):
    find: Text = Field("", description="Only names with these letters in one of their spellings.")


Listing = Annotated[NamesQuery, fastapi.Query()]


def _count(request: Request, query: Query) -> int:
    return query.rows if "rows" in request.query_params else LISTED


@api(router, "/names")
def list_names(request: Request, build: CurrentBuild, query: Listing) -> listing.NameList:
    """The names on the pages that a question matches, commonest first; 100 of them unless `rows` is given."""
    return listing.name_list(select(request, build, query), _count(request, query), query.find)


@router.get("/names", include_in_schema=False)
def browse_names(
    request: Request, build: CurrentBuild, workspace: OpenWorkspace, reader: Reader, query: Listing
) -> Response:
    if query.name:
        return redirect(request, links.path("names", query.name, query.but(name="")))
    found = list_names(request, build, query)
    context: dict[str, Any] = {
        "find": query.find,
        "count": _count(request, query),
        "made": names.history(workspace, reader),
    }
    return page(request, "names.html", result=found, **context)


@dataclass(frozen=True)
class Corrections:
    # The latest first.
    corrections: list[names.Made]
    # The ids of those that stand, but meet no name in this build.
    idle: list[int]


@view(router, "/names/corrections", "name_corrections.html")
def list_corrections(selection: Selected, workspace: OpenWorkspace, reader: Reader) -> Corrections:
    """Every correction of a name, with who made it and who undid it."""
    made, build = names.history(workspace, reader)[::-1], selection.build
    idle = build.names().idle if build.bundle.names else {each.correction for each in made}
    return Corrections(made, [each.id for each in made if not each.undone and each.correction in idle])


@view(router, "/names/{written:path}", "name.html")
def one_name(request: Request, written: Text, build: CurrentBuild, query: Asked) -> profile.Profile:
    """A name such as `place:Berlin`: its spellings, its course in time, and the names and topics with it."""
    selection = select(request, build, query.but(name=str(Name.parse(written))))
    # Links to other views leave the name behind.
    request.state.query = selection.query.but(name="")
    return profile.profile(selection)


Ticked = Annotated[list[Text], Form(alias="ticked", max_length=MAX_ROWS)]


@router.post("/names/corrections", include_in_schema=False)
def correct_names(
    request: Request,
    build: CurrentBuild,
    workspace: OpenWorkspace,
    query: Listing,
    owner: Writer,
    action: Annotated[Literal["merge", "kind", "strike", "rewrite"], Form()],
    ticked: Ticked = [],  # noqa: B006
    new_kind: Annotated[Kind | None, Form()] = None,
    text: Annotated[Text, Form()] = "",
) -> Response:
    """`merge` counts the ticked names as the first; `rewrite` counts them as the kind and text given."""
    chosen = [Name.parse(each) for each in ticked]
    if len(chosen) < 1 + (action == "merge"):
        raise TopoiError(_("Tick the names first: at least two to merge them, or else one."))
    first = chosen[0]
    becomes: dict[str, list[Name | None]] = {
        "merge": [first for _each in chosen],
        "kind": [Name(new_kind or each.kind, each.text) for each in chosen],
        "strike": [None for _each in chosen],
    }
    if action == "rewrite":
        first = Name.parse(f"{new_kind or first.kind}:{text.strip() or first.text}")
        becomes["rewrite"] = [first for _each in chosen]
    names.correct(workspace, build, list(zip(chosen, becomes[action], strict=True)), owner)
    if action == "rewrite":
        return redirect(request, links.path("names", str(first), query))
    return redirect(request, _back(query))


def _back(query: NamesQuery) -> str:
    return links.with_params(query.link("names"), find=query.find) if query.find else query.link("names")


@router.post("/names/corrections/undo", include_in_schema=False)
def undo_corrections(
    request: Request,
    workspace: OpenWorkspace,
    query: Listing,
    owner: Writer,
    number: Annotated[list[int], Form(max_length=MAX_ROWS)],
    to_list: Annotated[bool, Form()] = False,
) -> Response:
    names.undo(workspace, number, owner)
    return redirect(request, _back(query) if to_list else query.link("names/corrections"))


@router.post("/names/corrections/share", include_in_schema=False)
def share_corrections(request: Request, workspace: OpenWorkspace, query: Asked, owner: Writer) -> Response:
    names.share(workspace, owner)
    return redirect(request, query.link("names/corrections"))
