"""The senses of ambiguous seeds: groups of topics that share the seeds and little else."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from app.research.associations import seed_shares
from app.research.build import Build
from app.research.concepts import Wording
from app.research.references import Sample, topic_samples
from app.research.topics import TopicId, largest

# Of the seeds' occurrences: what a topic must hold to be looked at, and a sense to be shown.
FAINTEST_TOPIC, FAINTEST_SENSE = 0.02, 0.1
# Topics whose words have a lower cosine than this belong to different senses.
APART = 0.12
MOST_TOPICS, MOST_SENSES = 15, 4


@dataclass(frozen=True)
class Sense:
    words: list[str]
    share: float
    topics: list[str]
    samples: list[Sample]
    # The concept, narrowed to this sense or rid of it.
    only: str
    without: str


@lru_cache(256)
def _groups(build: Build, seeds: tuple[str, ...]) -> list[tuple[list[TopicId], float, list[str]]]:
    """In the model with the most topics among those that know the seeds, since it draws the finest lines."""
    held = {name: seed_shares(build, name, seeds) for name in build.models}
    most = max(each.sum() for each in held.values())
    if not most:
        return []
    name = max(
        (name for name, each in held.items() if each.sum() >= most / 2), key=lambda name: len(held[name])
    )
    model, shares = build.models[name].model, held[name] / held[name].sum()
    numbers = largest(shares * (shares >= FAINTEST_TOPIC), MOST_TOPICS)
    if len(numbers) < 2:
        return []
    weights = model.topic_words[numbers].toarray() / model.topic_sizes[numbers, None]
    weights[:, [column for seed in seeds if (column := build.column(name, seed)) is not None]] = 0
    roots = np.sqrt(weights[:, weights.any(axis=0)]) + 1e-9
    clusters = fcluster(linkage(roots, "average", "cosine"), 1 - APART, "distance")
    found = []
    for cluster in np.unique(clusters):
        members = clusters == cluster
        if (share := float(shares[numbers[members]].sum())) >= FAINTEST_SENSE:
            words = [
                model.bags.words[column] for column in largest(shares[numbers[members]] @ weights[members], 7)
            ]
            found.append(([TopicId(name, number) for number in numbers[members].tolist()], share, words))
    return sorted(found, key=lambda sense: -sense[1])[:MOST_SENSES] if len(found) > 1 else []


def senses(build: Build, wording: Wording) -> list[Sense]:
    """None for seeds that have one sense, or once she has chosen topics."""
    groups = _groups(build, wording.seeds) if wording.topics is None and not wording.excluded_topics else []
    samples = topic_samples(build, [topics[0] for topics, _share, _words in groups], 2)
    found = []
    for (topics, share, words), pages in zip(groups, samples, strict=True):
        others = tuple(topic for group, _share, _words in groups if group != topics for topic in group)
        only = replace(wording, topics=tuple(topics), excluded_topics=others)
        without = replace(wording, excluded_topics=tuple(topics))
        found.append(Sense(words, share, list(map(str, topics)), pages, str(only), str(without)))
    return found
