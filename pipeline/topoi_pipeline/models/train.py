"""The training stage: from bags of words to a saved model, whatever the algorithm."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, vstack

from topoi.bags import Bags
from topoi.errors import TopoiError
from topoi.files import fingerprint, replacing
from topoi.model import Model
from topoi.model_settings import ModelSettings, TrainingSettings
from topoi_pipeline.models import algorithm, quality
from topoi_pipeline.models.algorithm import Mixtures, Topics
from topoi_pipeline.models.mixtures import joined, pruned, spans
from topoi_pipeline.runner import Runner

# Raise this when the models in a cache must no longer be used.
VERSION = 5
# The sampler packs counts and positions into 32 bits.
MOST_ON_A_PAGE, MOST_IN_TRAINING = 1_000_000, 1_000_000_000
_WORDS_A_PIECE = 1_000_000


def train_model(name: str, bags: Bags, settings: ModelSettings, training: np.ndarray, runner: Runner) -> Path:
    """Train on the pages of the mask `training`, infer the others, and return the model's folder."""
    folder = runner.cached("models", fingerprint(*_identity(bags, settings), training))
    if folder.exists():
        return folder
    counts, lengths = bags.counts.sorted_indices(), _lengths(name, bags.counts)
    rows = _training_rows(name, lengths, training, settings)
    chosen = counts[rows]
    with runner.bar(f"Training {name}", 1) as advance:
        topics, mixtures = algorithm(settings.algorithm).train(chosen, settings, advance)
    topics = quality.sound_topics(name, topics, chosen, len(lengths))
    if len(topics.alpha) == settings.topics:
        parts = [(rows, replace(mixtures, weights=pruned(mixtures.weights, lengths[rows])))]
        others = np.setdiff1d(np.flatnonzero(lengths), rows)
    else:
        parts, others = [], np.flatnonzero(lengths)
    parts += _infer(name, counts, others, topics, settings, runner)
    save(folder, bags, topics, joined(parts, lengths), quality.coherence(topics.topic_words, chosen))
    return folder


def keep_model(
    name: str, bags: Bags, settings: ModelSettings, previous: Model, previous_rows: np.ndarray, runner: Runner
) -> Path:
    """The topics of `previous` on a new corpus. `previous_rows` is each page's row before, or -1."""
    before = previous.bags.counts
    parts = *_arrays(previous.topic_words), *_arrays(previous.mixtures), *_arrays(before), previous.bags.words
    folder = runner.cached("models", fingerprint(*_identity(bags, settings), *parts, previous_rows))
    if folder.exists():
        return folder
    counts, same = _carried_counts(bags, previous.bags, previous_rows)
    lengths = _lengths(name, counts)

    extras = dict(previous.extras)
    assignments = extras.pop("assignments", None)
    if assignments is not None:
        assignments = assignments[spans(previous.lengths, previous_rows[same])]
    kept = same, Mixtures(previous.mixtures[previous_rows[same]], assignments)
    topics = Topics(previous.topic_words, previous.alpha, previous.beta, extras)
    inferred = _infer(name, counts, np.setdiff1d(np.flatnonzero(lengths), same), topics, settings, runner)
    mixtures = joined([kept, *inferred], lengths)
    save(folder, replace(previous.bags, counts=counts), topics, mixtures, previous.coherence)
    return folder


def save(folder: Path, bags: Bags, topics: Topics, mixtures: Mixtures, coherence: np.ndarray) -> None:
    extras = topics.extras | ({} if mixtures.assignments is None else {"assignments": mixtures.assignments})
    model = Model(bags, topics.topic_words, mixtures.weights, topics.alpha, topics.beta, coherence, extras)
    with replacing(folder) as draft:
        draft.mkdir()
        model.save(draft)


def _arrays(matrix: csr_array) -> tuple[np.ndarray, ...]:
    return matrix.data, matrix.indices, matrix.indptr


def _identity(bags: Bags, settings: ModelSettings) -> tuple[object, ...]:
    training = settings.model_dump(include=set(TrainingSettings.model_fields))
    return VERSION, training, *_arrays(bags.counts.sorted_indices()), bags.words, bags.forms, bags.kinds


def _lengths(name: str, counts: csr_array) -> np.ndarray:
    lengths = counts.sum(axis=1)
    if lengths.max(initial=0) > MOST_ON_A_PAGE:
        raise TopoiError(f"A page has over {MOST_ON_A_PAGE:,} words of model {name}: lower chunk_words.")
    return lengths


def _training_rows(name: str, lengths: np.ndarray, mask: np.ndarray, settings: ModelSettings) -> np.ndarray:
    rows = np.flatnonzero(mask & (lengths > 0))
    if not len(rows):
        raise TopoiError(
            f"Model {name} has no words to train on: check its vocabulary and train_on, "
            f"or remove [models.{name}] from corpus.toml."
        )
    if settings.train_pages and settings.train_pages < len(rows):
        rows = np.sort(np.random.default_rng(settings.seed).choice(rows, settings.train_pages, replace=False))
    if lengths[rows].sum() > MOST_IN_TRAINING:
        raise TopoiError(f"Model {name} would train on over {MOST_IN_TRAINING:,} words: set train_pages.")
    return rows


def _carried_counts(new: Bags, old: Bags, old_rows: np.ndarray) -> tuple[csr_array, np.ndarray]:
    """The new pages in the old columns, and the rows of those that have not changed."""
    columns = _column_map(new, old)
    counts, known = new.counts @ columns, np.flatnonzero(old_rows >= 0)
    # A page has not changed just because the new corpus's frequency cuts took one of its words.
    both = np.unique(columns.indices)
    same = known[(counts[known][:, both] != old.counts[old_rows[known]][:, both]).sum(axis=1) == 0]
    source = np.arange(len(old_rows))
    source[same] = len(old_rows) + old_rows[same]
    return vstack([counts, old.counts], "csr")[source].sorted_indices(), same


def _column_map(new: Bags, old: Bags) -> csr_array:
    """New words by old words: 1 where the word is shown alike, or else shares a form."""
    shown = {word: column for column, word in enumerate(old.words)}
    target = {column: old.forms[form] for form, column in sorted(new.forms.items()) if form in old.forms}
    target |= {column: shown[word] for column, word in enumerate(new.words) if word in shown}
    places = np.array(list(target.items()), np.int32).reshape(-1, 2).T
    return csr_array((np.ones(len(target), np.int32), tuple(places)), (len(new.words), len(old.words)))


def _infer(
    name: str, counts: csr_array, rows: np.ndarray, topics: Topics, settings: TrainingSettings, runner: Runner
) -> list[tuple[np.ndarray, Mixtures]]:
    if not len(rows):
        return []
    piece = np.cumsum(counts.sum(axis=1)[rows]) // _WORDS_A_PIECE
    pieces = np.split(rows, np.flatnonzero(np.diff(piece)) + 1)
    job = partial(_infer_piece, topics, settings)
    results = runner.map(f"Applying {name}", job, [counts[some] for some in pieces])
    return list(zip(pieces, results, strict=True))


def _infer_piece(topics: Topics, settings: TrainingSettings, counts: csr_array) -> Mixtures:
    mixtures = algorithm(settings.algorithm).infer(counts, topics, settings)
    return replace(mixtures, weights=pruned(mixtures.weights, counts.sum(axis=1)))
