"""Fill the explorer's tables before anyone waits for them."""

from app.research.build import Build
from app.research.explorer import atlas, catalogue, companions, junk, pairs, spread


def warm(build: Build) -> None:
    for table in (junk.signs, catalogue.courses, companions.moments, pairs.quality, atlas.layout):
        for model in build.models:
            table(build, model)
    for field in build.facets:
        spread.members(build, field.lower())
