"""Which topics stand for a concept's seeds, and how strongly."""

import numpy as np

from app.research.build import Build
from app.research.suggest import usable
from app.research.topics import TopicId, dense_row, largest


def topic_weights(
    build: Build, seeds: list[str], named: tuple[TopicId, ...] | None, excluded: list[TopicId]
) -> dict[TopicId, float]:
    if named is not None:
        return dict.fromkeys(named, 1.0)
    found = {}
    for model, topics in build.models.items():
        held = sum(dense_row(topics.by_word, c) for s in seeds if (c := build.column(model, s)) is not None)
        if np.any(held):
            share = held / held.sum() * usable(build, model, excluded)
            found |= {TopicId(model, int(t)): float(share[t]) for t in largest(share, 3)}
    return dict(sorted(found.items(), key=lambda item: -item[1]))
