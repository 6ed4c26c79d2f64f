"""Tag a few occurrences of each distinct form instead of every token.

The occurrences are those whose surrounding window has the smallest hash. That is a fair sample, it depends
on the text alone, and it hardly changes when the corpus grows, so most tags come from the cache.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from topoi.arrays import load_arrays
from topoi.compiled import kernel
from topoi.files import replacing
from topoi_pipeline.runner import Runner
from topoi_pipeline.vocabularies import taggers
from topoi_pipeline.vocabularies.forms import Forms
from topoi_pipeline.vocabularies.tagging import PARTS_OF_SPEECH, Window, tag

# Part of every cache entry's name: raise it when windows or their tags change.
VERSION = 1
_BEFORE, _AFTER = 3, 2
_BATCH = 8000
_BATCHES_BETWEEN_SAVES = 25
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Ballot:
    name: str
    label: str
    about_names: bool

    def cache(self, language: str, runner: Runner) -> Path:
        return runner.cached("tags", f"{self.name}-{taggers.model_name(language)}-{VERSION}.npz")


PARTS = Ballot("parts", "Telling parts of speech", False)
NAMES = Ballot("names", "Finding names", True)
LINKS = Ballot("links", "Joining names", True)
BALLOTS = PARTS, NAMES, LINKS

# Occurrences: the candidate that each belongs to, its first token, and the token after its last.
Occurrences = tuple[np.ndarray, np.ndarray, np.ndarray]


def vote_on_forms(ballot: Ballot, forms: Forms, chosen: np.ndarray, runner: Runner) -> np.ndarray:
    """Votes, forms by tags."""
    found = ((forms.tokens.ids[at], at, at + 1) for at in forms.positions(chosen))
    return vote(ballot, forms, found, forms.counts, runner)


def vote(
    ballot: Ballot, forms: Forms, occurrences: Iterable[Occurrences], counts: np.ndarray, runner: Runner
) -> np.ndarray:
    """Votes, candidates by tags. A candidate gets one more window each time its count doubles."""
    quota = np.frexp(counts)[1]
    sample = np.empty((4, 0), np.int64)
    limit = np.full(len(counts), np.iinfo(np.int64).max)
    for candidates, starts, ends in occurrences:
        hashes = _hashes(forms, starts, ends)
        new = np.stack([candidates, hashes, starts, ends])[:, hashes < limit[candidates]]
        sample, rank = _smallest(np.hstack([sample, new]), quota)
        full = rank == quota[sample[0]] - 1
        limit[sample[0, full]] = sample[1, full]
    votes = np.zeros((len(counts), len(PARTS_OF_SPEECH)), np.int8)
    np.add.at(votes, (sample[0], _tags(ballot, forms, sample[1:], runner)), 1)
    return votes


def _smallest(sample: np.ndarray, quota: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each candidate's quota of distinct windows with the smallest hashes, and their ranks."""
    sample = sample[:, np.lexsort((sample[1], sample[0]))]
    sample = sample[:, np.diff(sample[:2], prepend=-1).any(axis=0)]
    rank = np.arange(sample.shape[1]) - np.searchsorted(sample[0], sample[0])
    kept = rank < quota[sample[0]]
    return sample[:, kept], rank[kept]


def _edges(forms: Forms, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    page, bounds = forms.page_of(starts), forms.tokens.starts
    return np.maximum(starts - _BEFORE, bounds[page]), np.minimum(ends + _AFTER, bounds[page + 1])


def _hashes(forms: Forms, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    edges = _edges(forms, starts, ends)
    return _mixed(forms.tokens.ids, forms.tokens.spaced, forms.hashes, starts, ends, *edges).view(np.int64)


@kernel
def _mixed(
    ids: np.ndarray,
    spaced: np.ndarray,
    of_form: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
) -> np.ndarray:
    hashes = ((starts - left) * 64 + ends - starts).astype(np.uint64)
    for window in range(len(hashes)):
        for at in range(left[window], right[window]):
            mixed = (hashes[window] ^ (of_form[ids[at]] + np.uint64(spaced[at]))) * _MIXER
            hashes[window] = mixed ^ (mixed >> np.uint64(29))
    return hashes


def _tags(ballot: Ballot, forms: Forms, sample: np.ndarray, runner: Runner) -> np.ndarray:
    hashes, starts, ends = sample
    path = ballot.cache(forms.language, runner)
    tags, done = np.zeros(len(hashes), np.uint8), np.zeros(len(hashes), bool)
    if path.exists():
        saved = load_arrays(path)
        _, ours, theirs = np.intersect1d(hashes, saved["hashes"], return_indices=True)
        tags[ours], done[ours] = saved["tags"][theirs], True
    missing = np.flatnonzero(~done)
    if not len(missing):
        return tags
    taggers.fetch(forms.language)
    batches = np.array_split(missing, -(-len(missing) // _BATCH))
    windows = [_windows(forms, starts[batch], ends[batch]) for batch in batches]
    results = runner.map(ballot.label, partial(tag, forms.language, ballot.about_names), windows)
    for number, (batch, result) in enumerate(zip(batches, results, strict=True), 1):
        tags[batch], done[batch] = result, True
        if number % _BATCHES_BETWEEN_SAVES == 0 or number == len(batches):
            with replacing(path) as draft:
                np.savez(draft, hashes=hashes[done], tags=tags[done])
    return tags


def _windows(forms: Forms, starts: np.ndarray, ends: np.ndarray) -> list[Window]:
    left, right = _edges(forms, starts, ends)
    gaps = np.where(forms.tokens.spaced[starts] & (left < starts), " ", "").tolist()
    before, middle, whole = (forms.texts(*span) for span in ((left, starts), (starts, ends), (starts, right)))
    return [
        (first + gap, second, rest[len(second) :])
        for first, gap, second, rest in zip(before, gaps, middle, whole, strict=True)
    ]
