"""Looking up a volume, a word, or how to cite a page."""

from typing import Annotated

import fastapi
from fastapi import APIRouter, Request
from pydantic import Field

from topoi_app.exports.footnotes import Footnote
from topoi_app.research.corpus.following import follow_page
from topoi_app.research.corpus.shelf import MOST_VALUES
from topoi_app.research.matching.references import references
from topoi_app.research.question.query import MAX_ROWS, Query, Text
from topoi_app.research.views import lookup, volumes
from topoi_app.research.views.counting import groups
from topoi_app.routes.context import Asked, CurrentBuild, select
from topoi_app.routes.exports import footnote_of
from topoi_app.routes.rendering import api, templates, view

router = APIRouter()
templates.globals["footnote_of"] = footnote_of
templates.globals["shelf"] = {
    # Only lists that have every value.
    "choices": lambda build: {
        field: values
        for field, values in groups.choices(build).items()
        if field in build.facets and 1 < len(values) < groups.MAX_CHOICES
    },
    "most_values": MOST_VALUES,
}


class VolumesQuery(Query):
    order: Text = Field("", description="The column to sort by, or metadata:FIELD; a minus reverses it.")
    skip: int = Field(0, ge=0, description="How many volumes to skip.")
    count: int = Field(50, ge=1, le=MAX_ROWS, description="How many volumes.")


class LookupQuery(Query):
    find: Text = Field("", description="A word or its beginning, words of a volume's description, or an id.")


@view(router, "/volumes", "volumes.html")
def list_volumes(
    request: Request, build: CurrentBuild, query: Annotated[VolumesQuery, fastapi.Query()]
) -> volumes.VolumeList:
    """The volumes of a sub-collection, with their sizes, metadata and matching pages."""
    return volumes.volume_list(select(request, build, query), query.order, query.skip, query.count)


@view(router, "/lookup", "lookup.html")
def look_up(
    request: Request, build: CurrentBuild, query: Annotated[LookupQuery, fastapi.Query()]
) -> lookup.LookedUp:
    """The words and the volumes that a few letters may name."""
    request.state.query = query
    return lookup.look_up(build, query.find)


@api(router, "/footnotes/{page_id:path}")
def page_footnote(request: Request, page_id: str, build: CurrentBuild, query: Asked) -> Footnote:
    """A footnote that cites a page, in the language of the request."""
    (page,) = references(build, [follow_page(build, query.build, page_id).row])
    return footnote_of(request, build, page)
