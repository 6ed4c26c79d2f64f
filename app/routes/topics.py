"""Browsing topics."""

from typing import Annotated

import fastapi
from fastapi import APIRouter
from pydantic import Field

from app.research import catalogue
from app.research.query import MAX_CONCEPTS, Query, Text
from app.routes.context import CurrentBuild, select
from app.routes.rendering import view

router = APIRouter()


class TopicsQuery(Query):
    model: Text = Field("", description="The model. Default: all of them.")
    words: int = Field(12, ge=1, le=1000, description="How many words of each topic.")
    find: Text = Field("", description="Only topics with one of these words, or with this in their label.")
    position: int = Field(
        0, ge=0, lt=MAX_CONCEPTS, description="The concept to which ticked topics are added."
    )


@view(router, "/topics", "topics.html")
def list_topics(
    request: fastapi.Request, build: CurrentBuild, query: Annotated[TopicsQuery, fastapi.Query()]
) -> catalogue.Catalogue:
    """The topics of a model with their words and weights, p(word | topic)."""
    select(request, build, query)
    return catalogue.catalogue(build, query.model, query.words, query.find)
