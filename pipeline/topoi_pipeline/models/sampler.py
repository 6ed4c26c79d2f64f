"""The state of a collapsed Gibbs sampler for LDA (Griffiths and Steyvers 2004), and its threads.

Pages and words are each cut into `blocks`. In one round every block of pages meets a different block of
words, so threads share no counts but the topics' totals; each has its own copy, merged after the round.
One block is exact Gibbs sampling. The result depends on the seed and the blocks, never on the threads.
"""

import math
from collections.abc import Callable
from concurrent.futures import Executor

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaln

from topoi.arrays import covered
from topoi_pipeline.models import kernels
from topoi_pipeline.models.lanes import ONE, TOPIC_BITS, WIDTH

# Below this many tokens where two blocks meet, a thread costs more than it saves.
_FEWEST_TOKENS = 2000
# The sum of alpha in a warm sweep, over the mean length of a page.
_WARM_ALPHA = 1 / 3


class Sampler:
    """Tokens have no topic at first: the first sweep draws each given those before it.

    With `topic_words` the topics are fixed, and a page's draws depend on that page alone.
    """

    def __init__(
        self,
        counts: csr_array,
        topics: int,
        seed: int,
        blocks: int = 1,
        threads: Executor | None = None,
        topic_words: csr_array | None = None,
    ) -> None:
        self.topics, self.lengths = topics, counts.sum(axis=1)
        self._learn, self._sweeps, self._seed = topic_words is None, 0, seed
        self._blocks = max(1, min(blocks, math.isqrt(int(self.lengths.sum()) // _FEWEST_TOKENS)))
        self._map: Callable = threads.map if threads and self._blocks > 1 else map
        self._totals = np.zeros(topics)
        # A token enters its new topic before it leaves the old one, and a free entry ends the list.
        ends = np.cumsum(np.append(0, _whole_lanes(np.minimum(self.lengths, topics) + 2)))
        self._homes, self._entries = ends[:-1].astype(np.uint32), _aligned(ends[-1] + WIDTH, np.uint32)
        self._entries[self._homes] = np.where(self.lengths, self.lengths * ONE + topics, 0)
        self._tokens: kernels.Occurrences
        frequency = np.bincount(counts.indices, counts.data, counts.shape[1]).astype(np.int64)
        # The words' lists lie in the order of their visits, so that no two threads write to one cache line.
        self._order = self._sort_tokens(counts, frequency)
        if topic_words is None:
            self._words = _empty_word_lists(np.minimum(frequency[self._order], topics))
        else:
            self._words = _word_lists(topic_words[:, self._order])
            self._totals += topic_words.sum(axis=1, dtype=np.float64)
            keys = kernels.content_keys(counts.indptr, counts.indices, counts.data)
            self._tokens = self._tokens._replace(key=keys[self._numbers])

    def _sort_tokens(self, counts: csr_array, frequency: np.ndarray) -> np.ndarray:
        """Lay the tokens out in runs. Returns the words in the order in which they are visited."""
        blocks, words = self._blocks, len(frequency)
        ranked = np.argsort(-frequency, kind="stable") if self._learn else np.arange(words)
        # Dealt out like cards, so that every block has its share of frequent and of rare words.
        hands = [ranked[block::blocks] for block in range(blocks)]
        order = np.concatenate(hands)
        before = np.cumsum(self.lengths) - self.lengths
        page_block = before * blocks // max(1, self.lengths.sum())

        groups = np.repeat(page_block * words, np.diff(counts.indptr)) + np.argsort(order)[counts.indices]
        # Transposing sorts the cells of the matrix by group and page, in one pass.
        shape = len(self.lengths), blocks * words
        cells = csr_array((np.arange(counts.nnz), groups, counts.indptr), shape).tocsc()
        sizes, runs = counts.data[cells.data], np.flatnonzero(np.diff(cells.indptr))
        run_start = np.cumsum(np.append(0, sizes))[np.append(cells.indptr[runs], counts.nnz)].astype(
            np.uint32
        )
        # Each token's number in the matrix's order.
        self._numbers = covered((np.cumsum(counts.data) - counts.data)[cells.data], sizes).astype(np.uint32)
        no_topic = np.full(len(self._numbers), self.topics, np.uint16)
        run_word = (runs % words).astype(np.uint32)
        homes = np.pad(np.repeat(self._homes[cells.indices], sizes), (0, kernels.AHEAD))
        self._tokens = kernels.Occurrences(homes, no_topic, self._numbers, run_word, run_start)
        edges = np.cumsum([0, *map(len, hands)])
        self._first_run = np.searchsorted(runs, np.arange(blocks)[:, None] * words + edges).tolist()
        return order

    def sweep(self, alpha: np.ndarray, beta: float) -> None:
        """Draw every token's topic once."""
        self._sweep(alpha, beta, beta * len(self._words.start))

    def warm_sweep(self, alpha: np.ndarray, beta: float) -> None:
        """A sweep that is no sample, but leads to a better start than sampling would find.

        Under the real priors, a word stays with the topics that it met first: the commonest words get
        topics of their own, and the rest gather round them by chance. Priors as heavy as the counts leave
        words free until the pages have sorted them. They would also starve the small topics, so a topic
        is the less attractive the larger it is.
        """
        words, mean_size = len(self._words.start), self.lengths.sum() / self.topics
        warm_alpha = np.maximum(alpha, _WARM_ALPHA * self.lengths.mean() / self.topics)
        self._sweep(warm_alpha, max(beta, mean_size / words), beta * words + self._totals**2 / mean_size)

    def _sweep(self, alpha: np.ndarray, beta: float, smoothing: np.ndarray | float) -> None:
        self._sweeps += 1
        salt = np.uint64(self._seed << 32 | self._sweeps)

        def meet(block: int, word_block: int) -> np.ndarray:
            runs = tuple(self._first_run[block][word_block : word_block + 2])
            row = _row(alpha, before := self._totals + smoothing)
            kernels.resample(self._tokens, runs, self._entries, self._words, row, beta, salt, self._learn)
            return np.rint(row.totals[: self.topics] - before)

        blocks = list(range(self._blocks))
        for shift in blocks:
            self._totals += sum(self._map(meet, blocks, blocks[shift:] + blocks[:shift]))

    def page_topics(self) -> csr_array:
        places = np.flatnonzero(self._entries != 0)
        size, held = np.diff(np.searchsorted(places, self._homes), append=len(places)), self._entries[places]
        return self._matrix(size, held & (ONE - 1), (held >> TOPIC_BITS).astype(np.float32))

    def word_topics(self) -> csr_array:
        start, size, topic, count = self._words
        used = covered(start, size)
        return self._matrix(size, topic[used], count[used])[np.argsort(self._order)]

    def _matrix(self, sizes: np.ndarray, topics: np.ndarray, counts: np.ndarray) -> csr_array:
        ends = np.append(0, np.cumsum(sizes)).astype(np.int32)
        return csr_array((counts, topics.astype(np.int32), ends), shape=(len(sizes), self.topics))

    def assignments(self) -> np.ndarray:
        """Each token's topic, page by page and within a page by column."""
        topics = np.empty_like(self._tokens.topic)
        topics[self._numbers] = self._tokens.topic
        return topics


def log_likelihood(page_topics: csr_array, word_topics: csr_array, alpha: np.ndarray, beta: float) -> float:
    """log p(words, assignments) for each token, as MALLET reports it."""
    lengths, totals = page_topics.sum(axis=1, dtype=float), word_topics.sum(axis=0, dtype=float)
    priors, smoothing = alpha[page_topics.indices], beta * word_topics.shape[0]
    total = (gammaln(page_topics.data + priors) - gammaln(priors)).sum()
    total -= (gammaln(lengths + alpha.sum()) - gammaln(alpha.sum())).sum()
    total += (gammaln(word_topics.data.astype(float) + beta) - gammaln(beta)).sum()
    total -= (gammaln(totals + smoothing) - gammaln(smoothing)).sum()
    return float(total / lengths.sum())


def _whole_lanes(size: np.ndarray | int) -> np.ndarray | int:
    return (size + WIDTH - 1) // WIDTH * WIDTH


def _aligned(size: int, kind: type) -> np.ndarray:
    """Zeros that begin where a cache line does."""
    room: np.ndarray = np.zeros(size + WIDTH, kind)
    return room[-room.ctypes.data // room.itemsize % WIDTH :][:size]


def _row(alpha: np.ndarray, totals: np.ndarray) -> kernels.Row:
    topics, width = len(alpha), int(_whole_lanes(len(alpha) + 1))
    # A page's list can be a step longer than a row.
    padded, q, partial = _aligned(3 * (width + WIDTH), np.float32).reshape(3, -1)
    padded[:topics] = alpha
    totals = np.append(totals, np.full(width - topics, np.inf))
    used = np.zeros(width, np.uint16), np.zeros(width, bool)
    return kernels.Row(padded[:width], totals, np.zeros(width), q[:width], *used, partial)


def _empty_word_lists(most_topics: np.ndarray) -> kernels.WordLists:
    start, room = (np.cumsum(most_topics) - most_topics).astype(np.uint32), most_topics.sum()
    return kernels.WordLists(start, np.zeros_like(start), np.zeros(room, np.uint16), np.zeros(room))


def _word_lists(topic_words: csr_array) -> kernels.WordLists:
    by_word = topic_words.tocsc()
    ends = by_word.indptr.astype(np.uint32)
    topics, counts = by_word.indices.astype(np.uint16), by_word.data.astype(np.float64)
    return kernels.WordLists(ends[:-1], np.diff(ends), topics, counts)
