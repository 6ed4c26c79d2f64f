"""A map of a model's topics, on which those with similar words lie close together."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.linalg import eigh

from app.research.build import Build
from app.research.explorer.catalogue import distinctive
from app.research.explorer.weights import KEPT
from app.research.topics import TopicCard, TopicId, largest
from topoi.matching import unit_rows

# Laying out a map takes time in proportion to the square of this.
MAX_TOPICS = 500
NEIGHBOURS = 3
_PERPLEXITY = 12
_STEPS, _EXAGGERATED_STEPS, _SPACING_STEPS = 300, 60, 40


@dataclass(frozen=True)
class Place:
    card: TopicCard
    # Its two most distinctive words.
    name: list[str]
    size: float
    # From 0 to 1.
    x: float
    y: float
    # The topics whose words are most like its own.
    nearest: list[str]


@dataclass(frozen=True)
class Atlas:
    build: str
    model: str
    # Topics that are hidden, or too small for a full map.
    left_out: int
    # The largest first.
    places: list[Place]


def atlas(build: Build, name: str) -> Atlas:
    sizes = build.model(name).model.topic_sizes
    numbers, alike, points = layout(build, name)
    ids = [TopicId(name, number) for number in numbers.tolist()]
    hidden = {topic for topic, label in build.labels().items() if label.hidden}
    shown = np.array([str(topic) not in hidden for topic in ids])
    places = [
        Place(
            build.card(ids[i]),
            [each.word for each in distinctive(build, ids[i], 2)],
            float(sizes[ids[i].number] / sizes.sum()),
            float(points[i, 0]),
            float(points[i, 1]),
            [str(ids[j]) for j in largest(alike[i] * shown, NEIGHBOURS)],
        )
        for i in np.flatnonzero(shown).tolist()
    ]
    return Atlas(build.id, name, len(sizes) - len(places), places)


@lru_cache(KEPT)
def layout(build: Build, name: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The largest topics, how alike each two are, and their places."""
    topics = build.models[name]
    numbers = largest(topics.model.topic_sizes, MAX_TOPICS)
    # With roots, one frequent word that two topics share does not make them twins.
    unit = unit_rows(topics.top_by_word.T.tocsr()[numbers].sqrt())
    alike = (unit @ unit.T).toarray().astype(np.float32)
    points = embed(np.maximum(1 - alike, 0))
    np.fill_diagonal(alike, 0)
    return numbers, alike, points


def embed(distances: np.ndarray) -> np.ndarray:
    """Points in the unit square for squared distances, by van der Maaten and Hinton's t-SNE.

    It starts from classical scaling, so nothing is random. Serving may not load scikit-learn's.
    """
    count = len(distances)
    if count < 3:
        return np.column_stack([np.linspace(0, 1, count), np.full(count, 0.5)])
    centred = distances - distances.mean(0) - distances.mean(1)[:, None] + distances.mean()
    points = (0.01 * eigh(-centred, subset_by_index=[count - 2, count - 1])[1]).astype(np.float32)
    wanted, speed = _affinities(distances), np.zeros_like(points)
    for step in range(_STEPS):
        x, y = points.T
        near = 1 / (1 + np.square(x - x[:, None]) + np.square(y - y[:, None]))
        np.fill_diagonal(near, 0)
        pull = ((4 if step < _EXAGGERATED_STEPS else 1) * wanted - near / near.sum()) * near
        speed = 0.8 * speed + count / 2 * (pull @ points - pull.sum(1)[:, None] * points)
        points = points + speed
    return _spaced(points)


def _spaced(points: np.ndarray) -> np.ndarray:
    """Within the unit square, and far enough apart for each to be clicked."""
    room = min(0.15, 0.6 / np.sqrt(len(points)))
    # Points that coincide need a direction in which to part.
    turns = np.arange(len(points), dtype=np.float32)
    points = _fitted(points) + 1e-3 * np.column_stack([np.cos(turns), np.sin(turns)])
    for _step in range(_SPACING_STEPS):
        x, y = points.T
        push = np.maximum(room / np.maximum(np.hypot(x - x[:, None], y - y[:, None]), 1e-4) - 1, 0) / 3
        np.fill_diagonal(push, 0)
        points = points + push.sum(1)[:, None] * points - push @ points
    return _fitted(points)


def _fitted(points: np.ndarray) -> np.ndarray:
    return (points - points.min(0)) / np.maximum(np.ptp(points, axis=0), 1e-12)


def _affinities(distances: np.ndarray) -> np.ndarray:
    """Each point's Gaussian weights on the others, as narrow as gives it `_PERPLEXITY` neighbours."""
    count = len(distances)
    others = 1 - np.eye(count, dtype=np.float32)
    beyond = (distances - np.where(others, distances, np.inf).min(1, keepdims=True)) * others
    entropy = np.log(min(_PERPLEXITY, max(1.5, count / 3)))
    low, high = np.full((2, count, 1), [[[1e-2]], [[1e4]]], np.float32)
    for _halving in range(16):
        sharpness = np.sqrt(low * high)
        # Capped, since arithmetic on numbers near zero is slow.
        exponents = np.minimum(sharpness * beyond, 30)
        weights = np.exp(-exponents) * others
        total = weights.sum(1, keepdims=True)
        too_wide = np.log(total) + (weights * exponents).sum(1, keepdims=True) / total > entropy
        low, high = np.where(too_wide, sharpness, low), np.where(too_wide, high, sharpness)
    weights /= total
    return (weights + weights.T) / (2 * count)
