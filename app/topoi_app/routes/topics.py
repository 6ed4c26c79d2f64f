"""Browsing and labelling topics."""

from dataclasses import dataclass
from typing import Annotated

import fastapi
from fastapi import APIRouter, Form, Request, Response
from pydantic import Field

from topoi_app import links
from topoi_app.figures import explorer as explorer_figures
from topoi_app.research.corpus.build import Label
from topoi_app.research.corpus.topics import TopicId
from topoi_app.research.question.carry import carry_topic
from topoi_app.research.question.query import MAX_CONCEPTS, Query, Text
from topoi_app.research.views.explorer import atlas, topic, topic_list
from topoi_app.research.views.explorer.picking import Picker
from topoi_app.routes import explorer
from topoi_app.routes.context import Asked, CurrentBuild, Selected, select
from topoi_app.routes.explorer import OneModel
from topoi_app.routes.forms import redirect
from topoi_app.routes.guard.access import Writer
from topoi_app.routes.rendering import api, page, templates, view
from topoi_app.workspace.labels import MAX_LABEL, Given, Placed

router = APIRouter()
router.include_router(explorer.router)
templates.globals |= {"explorer_figures": explorer_figures, "max_label": MAX_LABEL}


class TopicsQuery(Query):
    model: Text = Field("", description="The model. Default: all of them.")
    words: int = Field(10, ge=1, le=1000, description="How many words of each topic.")
    find: Text = Field("", description="Only topics with one of these words, or with this in their label.")
    order: topic_list.Order = Field("", description="The column to sort by; a minus reverses it.")
    position: int = Field(
        0, ge=0, lt=MAX_CONCEPTS, description="The concept to which ticked topics are added."
    )


Browsing = Annotated[TopicsQuery, fastapi.Query()]


@api(router, "/topics")
def list_topics(request: Request, build: CurrentBuild, query: Browsing) -> topic_list.TopicList:
    """The topics of a model with their words and weights, p(word | topic), course and junk flags."""
    select(request, build, query)
    return topic_list.topic_list(build, query.model, query.words, query.find, query.order)


@router.get("/topics", include_in_schema=False)
def browse_topics(request: Request, build: CurrentBuild, query: Browsing) -> Response:
    picker = Picker(select(request, build, query), query.position)
    # A reader sees one model at a time, unless she searches.
    model = query.model or ("" if query.find else next(iter(build.models)))
    found = topic_list.topic_list(build, model, query.words, query.find, query.order)
    own = {"model": model, "find": query.find, "order": query.order}

    def address(**changes: object) -> str:
        params = own | {"position": picker.position} | changes
        return links.with_params(request.state.query.link("topics"), **{k: v for k, v in params.items() if v})

    def toggled(topic_id: str) -> str:
        wording, position = picker.toggled(build.topic(topic_id))
        reworded = links.reworded(build, picker.query, picker.position, wording, "topics")
        return links.with_params(reworded, **{k: v for k, v in own.items() if v}, position=position)

    stranded = request.app.state.labels.placed(build).stranded
    context = {"model": model, "picker": picker, "address": address, "toggled": toggled, "stranded": stranded}
    return page(request, "topics.html", result=found, **context)


@view(router, "/topics/map", "topic_map.html")
def topic_map(build: CurrentBuild, model: OneModel) -> atlas.Atlas:
    """A place for each topic of a model, near the topics that have similar words."""
    return atlas.atlas(build, model)


@dataclass(frozen=True)
class OneTopic(topic.TopicView):
    # Where its label comes from, if that was given to a topic of another build.
    carried: Given | None
    # Every change of its label, the latest first.
    history: list[Given]


@view(router, "/topics/{topic_id}", "topic.html")
def one_topic(request: Request, topic_id: Text, build: CurrentBuild, query: Asked) -> OneTopic:
    """A topic's words, course, facets, pages and volumes, and the topics that occur with it."""
    wanted, notice = carry_topic(build, query.build, str(TopicId.parse(topic_id) or build.topic(topic_id)))
    notices = dict.fromkeys(filter(None, [notice, *select(request, build, query).notices]))
    found = topic.topic_view(build, build.topic(wanted), list(notices))
    placed = request.app.state.labels.placed(build)
    return OneTopic(**vars(found), carried=placed.carried.get(wanted), history=placed.history_of(wanted))


@dataclass(frozen=True)
class AllLabels(Placed):
    build: str


@view(router, "/labels", "labels.html")
def list_labels(request: Request, selection: Selected) -> AllLabels:
    """The labelled and hidden topics, the labels that are on no topic of this build, and every change."""
    return AllLabels(**vars(request.app.state.labels.placed(selection.build)), build=selection.build.id)


@router.post("/labels", include_in_schema=False)
def give_label(
    request: Request,
    build: CurrentBuild,
    query: Asked,
    owner: Writer,
    made_in: Annotated[Text, Form()],
    topic_id: Annotated[Text, Form(alias="topic")],
    text: Annotated[str, Form()] = "",
    hidden: Annotated[bool, Form()] = False,
) -> Response:
    request.app.state.labels.give(build, made_in, topic_id, Label(text, hidden), owner)
    return redirect(request, links.path("topics", topic_id, query.but(build=made_in)))


@router.post("/labels/discard", include_in_schema=False)
def discard_label(
    request: Request, build: CurrentBuild, query: Asked, owner: Writer, number: Annotated[int, Form()]
) -> Response:
    request.app.state.labels.discard(build, number, owner)
    return redirect(request, query.link("labels"))


@router.post("/labels/restore", include_in_schema=False)
def restore_label(
    request: Request, build: CurrentBuild, query: Asked, owner: Writer, number: Annotated[int, Form()]
) -> Response:
    request.app.state.labels.restore(build, number, owner)
    return redirect(request, query.link("labels"))


@router.post("/labels/share", include_in_schema=False)
def share_labels(request: Request, build: CurrentBuild, query: Asked, owner: Writer) -> Response:
    request.app.state.labels.share(build, owner)
    return redirect(request, query.link("labels"))
