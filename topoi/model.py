"""One trained model, as a folder of the bundle.

Notation: a page has N words in the model's vocabulary, n of them assigned to a topic.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from topoi.arrays import load_array, load_arrays, load_matrix, row_of, save_matrix
from topoi.bags import Bags

# A word outside a topic's top 100 weighs nothing in equation 1.
TOP_WORDS = 100


@dataclass(frozen=True)
class Model:
    bags: Bags
    # Topics by words, float32: how many of a word's occurrences the topic holds.
    topic_words: csr_array
    # Pages by topics, float32: n, less the smallest values, rescaled so that a row sums to N.
    mixtures: csr_array
    alpha: np.ndarray
    beta: float
    # NPMI of each topic's ten heaviest words.
    coherence: np.ndarray
    # What only the algorithm needs, to infer new pages or to export its state.
    extras: dict[str, np.ndarray]

    def save(self, folder: Path) -> None:
        self.bags.save(folder)
        save_matrix(folder / "topic_words", self.topic_words)
        save_matrix(folder / "mixtures", self.mixtures)
        np.savez(folder / "topics.npz", alpha=self.alpha, beta=self.beta, coherence=self.coherence)
        for name, array in self.extras.items():
            np.save(folder / f"extra-{name}.npy", array)

    @classmethod
    def load(cls, folder: Path) -> "Model":
        extras = {p.stem.removeprefix("extra-"): load_array(p, "r") for p in folder.glob("extra-*.npy")}
        matrices = load_matrix(folder / "topic_words"), load_matrix(folder / "mixtures")
        saved = load_arrays(folder / "topics.npz")
        priors = saved["alpha"], float(saved["beta"])
        return cls(Bags.load(folder), *matrices, *priors, saved["coherence"], extras)

    @property
    def topics(self) -> int:
        return len(self.alpha)

    @cached_property
    def lengths(self) -> np.ndarray:
        """N of every page."""
        return self.bags.counts.sum(axis=1)

    @cached_property
    def topic_sizes(self) -> np.ndarray:
        """The words that each topic holds."""
        return self.topic_words.sum(axis=1, dtype=np.float64)

    def top_words(self, topic: int, count: int) -> tuple[np.ndarray, np.ndarray]:
        """A topic's heaviest words as columns, and p(word | topic) for each."""
        columns, held = row_of(self.topic_words, topic)
        best = np.argsort(-held, kind="stable")[:count]
        total = self.topic_sizes[topic] + self.beta * len(self.bags.words)
        return columns[best], (held[best].astype(np.float64) + self.beta) / total

    @cached_property
    def top(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """`top_words` of every topic."""
        return [self.top_words(topic, TOP_WORDS) for topic in range(self.topics)]

    @cached_property
    def top_by_word(self) -> csr_array:
        """Words by topics: p(word | topic) where the word is among the topic's top words."""
        columns, weights = (np.concatenate(part) for part in zip(*self.top, strict=True))
        topics = np.repeat(np.arange(self.topics), [len(top[0]) for top in self.top])
        return csr_array((weights, (columns, topics)), shape=self.topic_words.shape[::-1])

    def mixture(self, row: int) -> dict[int, float]:
        """p(topic | page) for the topics stored with a page."""
        topics, held = row_of(self.mixtures, row)
        weights = (held + self.alpha[topics]) / (self.lengths[row] + self.alpha.sum())
        return dict(zip(topics.tolist(), weights.tolist(), strict=True))
