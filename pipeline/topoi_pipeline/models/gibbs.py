"""LDA by collapsed Gibbs sampling: the schedule of sweeps, the fitting of alpha, and the averaging."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from loky import cpu_count
from scipy.sparse import csr_array
from scipy.special import digamma

from topoi.model_settings import TrainingSettings
from topoi_pipeline.models.algorithm import Advance, Mixtures, Topics
from topoi_pipeline.models.sampler import Sampler

# Gaps are odd, since a token with two equally likely topics changes between them at every sweep.
_SAMPLE_GAP = 9
_OPTIMISE_EVERY = 20
# More give topics that are a little more coherent, but put off the sampling.
_WARM_SWEEPS = 60
# With the topics fixed, a page settles within a few sweeps.
INFER_SWEEPS, _INFER_EASING = 24, 7
_INFER_SAMPLES = range(INFER_SWEEPS, 14, -1)
# A topic whose alpha reached 0 could never win a word back.
_LOWEST_ALPHA = 0.02


def chain(counts: csr_array, settings: TrainingSettings) -> Iterator[tuple[Sampler, np.ndarray]]:
    """The sampler and its alpha after each sweep."""
    assert settings.topics
    sweeps, start = settings.iterations, settings.alpha / settings.topics
    warm = min(_WARM_SWEEPS, math.ceil(sweeps / 5))
    optimised = range(max(warm + _OPTIMISE_EVERY, sweeps // 5), sweeps, _OPTIMISE_EVERY)
    alpha = np.full(settings.topics, start)
    with ThreadPoolExecutor(min(cpu_count(), settings.blocks)) as threads:
        sampler = Sampler(counts, settings.topics, settings.seed, settings.blocks, threads)
        for sweep in range(1, sweeps + 1):
            (sampler.warm_sweep if sweep <= warm else sampler.sweep)(alpha, settings.beta)
            if settings.optimise_alpha and sweep in optimised:
                alpha = np.maximum(fit_alpha(sampler.page_topics(), alpha), _LOWEST_ALPHA * start)
            yield sampler, alpha


def train(counts: csr_array, settings: TrainingSettings, advance: Advance) -> tuple[Topics, Mixtures]:
    sweeps = settings.iterations
    gap = min(_SAMPLE_GAP, sweeps // (4 * settings.samples) | 1)
    sampled = range(sweeps, sweeps // 2, -gap)[: settings.samples]
    pages = csr_array((counts.shape[0], settings.topics), dtype=np.float32)
    words = csr_array((counts.shape[1], settings.topics), dtype=np.float32)
    for sweep, (sampler, alpha) in enumerate(chain(counts, settings), 1):  # noqa: B007
        if sweep in sampled:
            pages, words = pages + sampler.page_topics(), words + sampler.word_topics()
        advance(1 / sweeps)
    topic_words = (words.T / len(sampled)).astype(np.float32).tocsr()
    return Topics(topic_words, alpha, settings.beta), Mixtures(pages, sampler.assignments())


def infer(counts: csr_array, topics: Topics, settings: TrainingSettings) -> Mixtures:
    sampler = Sampler(counts, len(topics.alpha), settings.seed, topic_words=topics.topic_words)
    pages = csr_array((counts.shape[0], len(topics.alpha)), dtype=np.float32)
    for sweep in range(1, INFER_SWEEPS + 1):
        # A flat prior at first, or the page's first words would decide the topics of the rest.
        sampler.sweep(topics.alpha * 2 ** max(0, _INFER_EASING - sweep), topics.beta)
        if sweep in _INFER_SAMPLES:
            pages += sampler.page_topics()
    return Mixtures(pages, sampler.assignments())


def fit_alpha(page_topics: csr_array, alpha: np.ndarray, steps: int = 10) -> np.ndarray:
    """Minka's fixed-point steps towards the likeliest alpha, on histograms, with a Gamma(1, 1) prior."""
    span = int(page_topics.data.max()) + 1
    histogram = np.bincount(page_topics.indices * np.int64(span) + page_topics.data.astype(np.int64))
    seen = np.flatnonzero(histogram)
    (topic, count), pages = np.divmod(seen, span), histogram[seen]
    length, pages_of_length = np.unique(page_topics.sum(axis=1), return_counts=True)
    for _ in range(steps):
        gain = np.bincount(topic, pages * (digamma(count + alpha[topic]) - digamma(alpha)[topic]), len(alpha))
        cost = (pages_of_length * (digamma(length + alpha.sum()) - digamma(alpha.sum()))).sum()
        alpha = np.maximum(alpha * gain / (cost + 1), 1e-12)
    return alpha
