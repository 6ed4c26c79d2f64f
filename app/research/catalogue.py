"""All topics, to browse and search by hand."""

from dataclasses import dataclass

import numpy as np

from app.research.build import Build, Label
from app.research.topics import TopicId, dense_row
from topoi import words


@dataclass(frozen=True)
class WeightedWord:
    word: str
    weight: float


@dataclass(frozen=True)
class Listed:
    id: str
    model: str
    label: str | None
    hidden: bool
    # Its share of the model's words.
    size: float
    coherence: float
    words: list[WeightedWord]


@dataclass(frozen=True)
class Catalogue:
    build: str
    topics: list[Listed]


def catalogue(build: Build, model: str, count: int, find: str) -> Catalogue:
    """In the order of their numbers or, in a search, of the weight of the words sought."""
    labels, found = build.labels(), []
    for name in [model] if model else build.models:
        topics = build.model(name)
        columns = {build.column(name, word) for word in [find, *find.split(","), *words.keys(find)[:20]]}
        fit = sum(
            (dense_row(topics.top_by_word, c) for c in columns if c is not None),
            np.zeros(topics.model.topics),
        )
        for number in range(topics.model.topics):
            topic = TopicId(name, number)
            label = labels.get(str(topic), Label())
            named = find.strip() == str(topic) or find.casefold() in (label.text or "").casefold()
            if named or fit[number]:
                found.append((1 if named else fit[number], _listed(build, topic, label, count)))
    return Catalogue(build.id, [listed for _fit, listed in sorted(found, key=lambda each: -each[0])])


def _listed(build: Build, topic: TopicId, label: Label, count: int) -> Listed:
    model = build.models[topic.model].model
    columns, weights = model.top_words(topic.number, count)
    top = [
        WeightedWord(model.bags.words[c], w) for c, w in zip(columns.tolist(), weights.tolist(), strict=True)
    ]
    size = float(model.topic_sizes[topic.number] / model.topic_sizes.sum())
    return Listed(
        str(topic), topic.model, label.text, label.hidden, size, float(model.coherence[topic.number]), top
    )
