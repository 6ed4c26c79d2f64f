import itertools
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import gammaln

from tests.pipeline.models.planted import WORDS_A_TOPIC, planted, planted_topic, same, trained
from topoi.model_settings import TrainingSettings
from topoi_pipeline.models import gibbs
from topoi_pipeline.models.mixtures import scaled
from topoi_pipeline.models.sampler import Sampler, log_likelihood
from topoi_pipeline.models.train import MOST_ON_A_PAGE


def tokens_of(counts):
    return np.repeat(np.arange(counts.shape[0]), counts.sum(axis=1)), np.repeat(counts.indices, counts.data)


def tally(rows, topics, shape):
    table = np.zeros(shape)
    np.add.at(table, (rows, topics), 1)
    return table


def log_joint(counts, topics, alpha, beta):
    pages, words = tokens_of(counts)
    total = 0.0
    for table, prior in (
        (tally(pages, topics, (counts.shape[0], len(alpha))), alpha),
        (tally(words, topics, (counts.shape[1], len(alpha))).T, np.full(counts.shape[1], beta)),
    ):
        total += (gammaln(table + prior) - gammaln(prior)).sum()
        total -= (gammaln(table.sum(axis=1) + prior.sum()) - gammaln(prior.sum())).sum()
    return total


def distance(sampler, alpha, beta, exact, sweeps=25_000):
    """The total variation between the states that the sampler visits and `exact`, given up to a factor."""
    visits = Counter()
    for _ in range(sweeps):
        sampler.sweep(alpha, beta)
        visits[tuple(sampler.assignments().tolist())] += 1
    assert set(visits) <= set(exact)
    total = sum(exact.values())
    return sum(abs(visits[state] / sweeps - weight / total) for state, weight in exact.items()) / 2


def test_one_block_samples_the_exact_posterior():
    counts = csr_array(np.array([[2, 1], [0, 1]], np.int32))
    # Topics 1 and 17 share a lane; the others are switched off.
    alpha, used = np.zeros(20), [1, 4, 17]
    alpha[used] = 0.2, 0.5, 0.9
    exact = {
        tuple(used[topic] for topic in state): np.exp(log_joint(counts, state, alpha[used], 0.3))
        for state in itertools.product(range(3), repeat=4)
    }
    sampler = Sampler(counts, 20, seed=1)
    # The start is forgotten, with the topics that only a warm sweep can draw.
    for sweep in [sampler.warm_sweep] * 5 + [sampler.sweep] * 200:
        sweep(alpha, 0.3)
    assert distance(sampler, alpha, 0.3, exact) < 0.03


def test_inference_samples_the_exact_posterior():
    counts, alpha = csr_array(np.array([[2, 1, 1]], np.int32)), np.array([0.2, 0.5, 0.9])
    held = np.array([[3, 0, 0], [1.5, 2, 0], [0, 4, 0]], np.float32)
    weights = (held + 0.3) / (held + 0.3).sum(axis=1, keepdims=True)
    exact = {
        state: weights[state, [0, 0, 1, 2]].prod()
        * np.exp(gammaln(np.bincount(state, None, 3) + alpha).sum())
        for state in itertools.product(range(3), repeat=4)
    }
    assert distance(Sampler(counts, 3, seed=1, topic_words=csr_array(held)), alpha, 0.3, exact) < 0.03


def test_a_page_with_many_topics_keeps_its_expected_counts():
    # With one word that all topics hold alike, the counts follow the prior: a Dirichlet-multinomial.
    alpha, length = np.linspace(0.2, 2, 50), 100
    alike = csr_array(np.ones((50, 1), np.float32))
    sampler = Sampler(csr_array(np.full((1, 1), length, np.int32)), 50, seed=1, topic_words=alike)
    draws = []
    for _ in range(8000):
        sampler.sweep(alpha, 0.01)
        draws.append(np.bincount(sampler.assignments(), minlength=50))
    share = alpha / alpha.sum()
    variance = length * share * (1 - share) * (length + alpha.sum()) / (1 + alpha.sum())
    assert np.mean(draws, axis=0) == pytest.approx(length * share, abs=0.35)
    assert np.var(draws, axis=0).sum() == pytest.approx(variance.sum(), rel=0.03)


@pytest.mark.parametrize("topics, blocks", [(2, 1), (15, 2), (16, 3), (31, 2), (32, 5), (300, 4)])
def test_counts_always_agree_with_the_assignments(topics, blocks):
    counts = planted(lengths=[1, 2, 0, 15, 16, 17, 900, 33] * 50).counts
    sampler, alpha = Sampler(counts, topics, seed=3, blocks=blocks), np.full(topics, 0.5)
    pages, words = tokens_of(counts)
    for sweep in [sampler.warm_sweep] * 3 + [sampler.sweep] * 6:
        sweep(alpha, 0.1)
        state, by_page, by_word = sampler.assignments(), sampler.page_topics(), sampler.word_topics()
        assert (by_page.toarray() == tally(pages, state, by_page.shape)).all()
        assert (by_word.toarray() == tally(words, state, by_word.shape)).all()
    expected = log_joint(counts, state, alpha, 0.1) / counts.sum()
    assert log_likelihood(by_page, by_word, alpha, 0.1) == pytest.approx(expected)


@pytest.mark.parametrize("blocks", [2, 5])
def test_several_blocks_recover_planted_topics(tmp_path, blocks):
    model = trained(planted(8, [80] * 800), tmp_path, topics=8, blocks=blocks, iterations=1000)
    assert sorted(planted_topic(model)) == list(range(8))
    by_planted = model.topic_words.toarray().reshape(8, 8, WORDS_A_TOPIC).sum(axis=2)
    assert (by_planted.max(axis=1) / by_planted.sum(axis=1)).min() > 0.97


@pytest.mark.parametrize("seed", range(3))
def test_the_start_gives_the_commonest_word_no_topic_and_starves_none(seed):
    # The last word is on every page, and as common as four topics.
    counts = csr_array(
        np.pad(planted(40, [40] * 500, seed).counts.toarray(), ((0, 0), (0, 1)), constant_values=4)
    )
    states = gibbs.chain(counts, TrainingSettings(topics=40, seed=seed))
    first, *_, warmed = (sampler.word_topics().toarray() for sampler, _ in itertools.islice(states, 30))
    assert first[-1].max() < 0.1 * first[-1].sum()
    assert warmed.sum(axis=0).min() > 0.4 * warmed.sum(axis=0).mean()


def test_the_longest_page_keeps_its_words():
    counts = csr_array(np.array([[MOST_ON_A_PAGE - 1, 1], [0, 1]], np.int32))
    sampler = Sampler(counts, 3, seed=1)
    sampler.sweep(np.ones(3), 0.01)
    assert sampler.page_topics().sum(axis=1).tolist() == [MOST_ON_A_PAGE, 1]


def test_the_model_depends_on_seed_and_blocks_but_not_on_threads():
    counts = planted(lengths=[80] * 500).counts

    def state(seed, blocks, cores):
        with ThreadPoolExecutor(cores) as threads:
            sampler = Sampler(counts, 10, seed, blocks, threads)
            for _ in range(20):
                sampler.sweep(np.full(10, 0.1), 0.01)
        return sampler.assignments().tolist()

    assert state(1, 4, cores=1) == state(1, 4, cores=2) == state(1, 4, cores=7)
    assert state(1, 4, cores=1) not in (state(2, 4, cores=1), state(1, 3, cores=1))


def test_training_gives_one_model_on_any_number_of_cores(tmp_path, monkeypatch):
    bags, models = planted(lengths=[80] * 500), []
    for cores in (1, 4):
        monkeypatch.setattr(gibbs, "cpu_count", lambda cores=cores: cores)
        models.append(trained(bags, tmp_path / str(cores), blocks=4, iterations=60))
    assert same(models[0].mixtures, models[1].mixtures)
    assert same(models[0].topic_words, models[1].topic_words)
    assert (models[0].alpha == models[1].alpha).all()


def test_alpha_is_recovered_from_counts():
    random, alpha = np.random.default_rng(0), np.array([0.05, 0.2, 0.6, 1.5])
    counts = random.multinomial(random.integers(1, 200, 5000), random.dirichlet(alpha, 5000))
    fitted = gibbs.fit_alpha(csr_array(counts.astype(np.float32)), np.ones(4), steps=200)
    assert fitted == pytest.approx(alpha, rel=0.08)


def test_pruning_keeps_the_mean_proportions_of_very_unequal_pages(tmp_path):
    bags = planted(20, [1, 2, 5, 30, 100, 1500] * 60)
    settings = {"topics": 20, "iterations": 100, "optimise_alpha": False, "beta": 0.5}
    model = trained(bags, tmp_path, **settings)
    _, unpruned = gibbs.train(bags.counts, TrainingSettings(**settings), lambda share: None)
    assert model.mixtures.nnz < 0.95 * unpruned.weights.nnz
    ones = np.ones(len(model.lengths))
    expected = scaled(unpruned.weights, ones).mean(axis=0)
    assert scaled(model.mixtures, ones).mean(axis=0) == pytest.approx(expected, abs=0.001)
