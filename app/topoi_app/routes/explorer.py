"""Words, volumes, models side by side, and the word-intrusion test."""

from dataclasses import dataclass
from typing import Annotated

import fastapi
from fastapi import APIRouter, Form, Request, Response
from pydantic import Field

from topoi.errors import TopoiError
from topoi.i18n import _
from topoi_app import links
from topoi_app.research.corpus.following import follow_volume
from topoi_app.research.question.query import Query, Text
from topoi_app.research.views.explorer import intruders, pairs, volume, word
from topoi_app.routes import looking_up
from topoi_app.routes.context import CurrentBuild, OpenWorkspace, Selected, select
from topoi_app.routes.forms import redirect
from topoi_app.routes.guard.access import Reader, Writer
from topoi_app.routes.rendering import view
from topoi_app.workspace import intrusion

router = APIRouter()
router.include_router(looking_up.router)


class ModelQuery(Query):
    model: Text = Field("", description="The model. Default: the first.")


class VolumeQuery(ModelQuery):
    skip: int = Field(0, ge=0, description="How many pages of the volume to skip in its contents.")


class PairQuery(ModelQuery):
    other: Text = Field("", description="The model to set beside it. Default: the one most like it.")


def _model_query(request: Request, build: CurrentBuild, query: Annotated[ModelQuery, fastapi.Query()]) -> str:
    select(request, build, query)
    return query.model or next(iter(build.models))


OneModel = Annotated[str, fastapi.Depends(_model_query)]


@view(router, "/words/{text:path}", "word.html")
def one_word(text: Text, selection: Selected) -> word.WordView:
    """A word's topics in every model, and the share of pages that have it over time."""
    return word.word_view(selection.build, text)


@view(router, "/volumes/{volume_id:path}", "volume.html")
def one_volume(
    request: Request, volume_id: str, build: CurrentBuild, query: Annotated[VolumeQuery, fastapi.Query()]
) -> volume.VolumeView:
    """A volume's chapters and pages, and its strongest topics from the first page to the last."""
    select(request, build, query)
    return volume.volume_view(build, follow_volume(build, query.build, volume_id), query.model, query.skip)


@dataclass(frozen=True)
class Models(pairs.SideBySide):
    precision: dict[str, intruders.Precision]


@view(router, "/models", "models.html")
def two_models(
    request: Request,
    build: CurrentBuild,
    workspace: OpenWorkspace,
    query: Annotated[PairQuery, fastapi.Query()],
) -> Models:
    """Every model's coherence, diversity and precision, and the topics of two of them matched one to one."""
    select(request, build, query)
    found = pairs.side_by_side(build, query.model, query.other)
    return Models(**vars(found), precision=intrusion.precisions(workspace, build))


@view(router, "/intrusion", "intrusion.html")
def intrusion_test(
    build: CurrentBuild, model: OneModel, workspace: OpenWorkspace, user: Reader
) -> intrusion.IntrusionTest:
    """The next six words of the word-intrusion test, and every model's precision with its 95% interval."""
    return intrusion.intrusion_test(workspace, build, model, user)


@router.post("/intrusion", include_in_schema=False)
def name_intruder(
    request: Request,
    build: CurrentBuild,
    model: OneModel,
    workspace: OpenWorkspace,
    owner: Writer,
    made_in: Annotated[Text, Form()],
    number: Annotated[int, Form()],
    chosen: Annotated[Text, Form()],
) -> Response:
    if made_in != build.id:
        raise TopoiError(_("The corpus has been rebuilt since these words were shown; open the test again."))
    intrusion.answer(workspace, build, model, owner, number, chosen)
    return redirect(request, links.with_params(request.state.query.link("intrusion"), model=model))
