"""Fill the explorer's tables before anyone waits for them."""

from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.shelf import shelf
from topoi_app.research.corpus.text import text_of
from topoi_app.research.views.explorer import atlas, companions, junk, pairs, spread, topic_list


def warm(build: Build) -> None:
    text_of(build).warm()
    shelf(build).described("")
    for table in (junk.signs, topic_list.courses, companions.moments, pairs.quality, atlas.layout):
        for model in build.models:
            table(build, model)
    for field in build.facets:
        spread.members(build, field.lower())
