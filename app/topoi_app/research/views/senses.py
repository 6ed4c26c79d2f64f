"""The senses of ambiguous seeds: groups of topics that share the seeds and little else."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.topics import TopicId, largest
from topoi_app.research.matching.associations import HOLDING, seed_shares
from topoi_app.research.matching.concepts import Concept
from topoi_app.research.matching.passages import Marker
from topoi_app.research.matching.references import Sample, distinct, samples
from topoi_app.research.stats.uncertainty import divide

# The share of the seeds' occurrences that a sense must have.
FAINTEST_SENSE = 0.12
# Topics whose telling words have a lower cosine than this belong to different senses.
APART = 0.1
MOST_TOPICS, MOST_SENSES = 30, 4
_Group = tuple[list[TopicId], float, list[str]]


@dataclass(frozen=True)
class Sense:
    words: list[str]
    share: float
    topics: list[str]
    samples: list[Sample]
    # The concept, narrowed to this sense or rid of it.
    only: str
    without: str


@remembered(256)
def _groups(build: Build, seeds: tuple[str, ...]) -> list[_Group]:
    """The models that know the seeds well are asked in turn, the one with the most topics first."""
    held = {name: seed_shares(build, name, seeds) for name in build.models}
    most = max(each.sum() for each in held.values())
    for name in sorted(held, key=lambda name: -len(held[name])):
        # Sentiment words say in what tone a thing is spoken of, not which thing it is.
        if held[name].sum() > most / 2 and build.settings.models[name].vocabulary != "lexicon":
            found = _groups_in(build, name, seeds, held[name] / held[name].sum())
            if len(found) > 1:
                return sorted(found, key=lambda group: -group[1])[:MOST_SENSES]
    return []


@remembered()
def _telling(build: Build, name: str) -> np.ndarray:
    """A word tells more the fewer topics have it among their top words."""
    topics = build.models[name]
    return np.log((topics.model.topics + 1) / np.diff(topics.top_by_word.indptr).clip(1))


def _groups_in(build: Build, name: str, seeds: tuple[str, ...], shares: np.ndarray) -> list[_Group]:
    topics, numbers = build.models[name], largest(shares * (shares >= HOLDING), MOST_TOPICS)
    if len(numbers) < 2:
        return []
    telling = _telling(build, name).copy()
    telling[[column for seed in seeds if (column := build.column(name, seed)) is not None]] = 0
    weights = topics.model.topic_words[numbers].astype(float)
    weights.data /= np.repeat(topics.model.topic_sizes[numbers], np.diff(weights.indptr))
    profiles = weights.sqrt()
    profiles.data *= telling[profiles.indices]
    products = (profiles @ profiles.T).toarray()
    lengths = np.sqrt(products.diagonal())
    cosines = divide(products, np.outer(lengths, lengths))
    distances = squareform(np.maximum(1 - cosines, 0), checks=False)
    clusters = fcluster(linkage(distances, "average"), 1 - APART, "distance")
    found = []
    for members in (clusters == cluster for cluster in np.unique(clusters)):
        if (share := float(shares[numbers[members]].sum())) >= FAINTEST_SENSE:
            top = largest((shares[numbers] * members) @ weights * telling, 7)
            ids = [TopicId(name, number) for number in numbers[members].tolist()]
            found.append((ids, share, [topics.model.bags.words[column] for column in top]))
    return found


def _samples(build: Build, concept: Concept, topics: list[TopicId]) -> tuple[list[int], Marker]:
    """Pages that are strong in the sense's main topic and have a seed, and what to mark in them."""
    name, number = topics[0]
    rows = np.array(build.models[name].top_pages(number, 500))
    columns = [column for seed in concept.wording.seeds if (column := build.column(name, seed)) is not None]
    having = rows[build.models[name].model.bags.counts[rows][:, columns].sum(axis=1) > 0]
    marker = Marker(build)
    marker.add_terms((seed.wide for seed in concept.seeds), 0)
    marker.add_topic(topics[0], 1, 0.3)
    return distinct(build, (having if len(having) else rows).tolist())[:2], marker


def senses(build: Build, concept: Concept) -> list[Sense]:
    """None for seeds that have one sense, or once she has chosen topics."""
    wording = concept.wording
    groups = _groups(build, wording.seeds) if wording.topics is None and not wording.excluded_topics else []
    shown = samples(build, [_samples(build, concept, topics) for topics, _share, _words in groups])
    found = []
    for (topics, share, words), pages in zip(groups, shown, strict=True):
        others = tuple(topic for group, _share, _words in groups if group != topics for topic in group)
        only = replace(wording, excluded_topics=others)
        without = replace(wording, excluded_topics=tuple(topics))
        found.append(Sense(words, share, list(map(str, topics)), pages, str(only), str(without)))
    return found
