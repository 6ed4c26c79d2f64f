"""Which page of one build has the text of a page of another. In doubt, none.

Ids prove nothing, since many are positions. A text that stands once in both builds is the same page.
Otherwise two pages must share enough of what is rare in their text, and fit each other better than any
rival does: a reprint, or a page in the same formulas.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from topoi.anchors import DESCRIPTION, Anchors
from topoi.arrays import covered
from topoi.sketches import ALWAYS, AT_LEAST, digest
from topoi_app.research.corpus.wrong_encodings import garbled

# The part of a page's text that must be found again; less if it has kept its id and neighbours.
ENOUGH, ENOUGH_IN_PLACE = 0.5, 0.25
# The sampled runs that two pages must share, and the weight of a passage that counts on its own.
FEWEST, PASSAGE = 3, 4
# A rival has this part of what two pages share.
RIVAL = 0.4
# Runs on more pages than this lead to no candidate; so many candidates are tried.
COMMON, TRIED = 200, 12
_NAMES = (*DESCRIPTION, "volume", "id")
_DATE, _VOLUME, _ID = map(_NAMES.index, ("date", "volume", "id"))
_HALF = np.uint64(32)
_FORMAT = re.compile(r"_(?:djvu|text|bw|hocr_searchtext)$")
# The new build's texts, by their rows.
Texts = Callable[[list[int]], list[str]]


class Samples:
    """A build's sketches, by page and by run."""

    def __init__(self, anchors: Anchors) -> None:
        samples = anchors.samples()
        self._starts, self._runs = samples.offsets.to_numpy(), samples.values.to_numpy()
        self.sizes = np.diff(self._starts)
        # A page's sample is complete up to here.
        last = np.append(self._runs, 0)[self._starts[1:] - 1].astype(np.int64)
        self.limits = np.where(self.sizes < AT_LEAST, 2**32, np.maximum(last, ALWAYS - 1))
        keys = self._runs.astype(np.uint64) << _HALF
        keys |= np.repeat(np.arange(len(samples), dtype=np.uint32), self.sizes)
        keys.sort()
        self._sorted, self._rows = (keys >> _HALF).astype(np.uint32), keys.astype(np.int32)

    def of(self, row: int) -> np.ndarray:
        return self._runs[self._starts[row] : self._starts[row + 1]]

    def pages_with(self, runs: np.ndarray) -> np.ndarray:
        """How many pages have each run."""
        return self._sorted.searchsorted(runs, "right") - self._sorted.searchsorted(runs)

    def holders(self, runs: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The pages that have any of these runs but the common ones, and the weight that each has."""
        counts = self.pages_with(runs)
        counts[counts > COMMON] = 0
        found = self._rows[covered(self._sorted.searchsorted(runs), counts)]
        rows, places = np.unique(found, return_inverse=True)
        return rows, np.bincount(places, np.repeat(weights, counts), len(rows))

    def unique(self) -> tuple[np.ndarray, np.ndarray]:
        """The runs that one page alone has, with its row."""
        return _alone(self._sorted, self._rows)


def _alone(values: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of sorted values, those that stand once."""
    edges = np.concatenate([[True], values[1:] != values[:-1], [True]])
    once = (edges[:-1] & edges[1:])[: len(values)]
    return values[once], rows[once]


def _pairs(old: tuple[np.ndarray, np.ndarray], new: tuple[np.ndarray, np.ndarray]) -> list[np.ndarray]:
    """The rows on either side of the values that both have."""
    places = new[0].searchsorted(old[0])
    found = places < len(new[0])
    found[found] = new[0][places[found]] == old[0][found]
    return [old[1][found], new[1][places[found]]]


class Generation:
    """The pages of one build."""

    def __init__(self, anchors: Anchors) -> None:
        self.anchors = anchors
        self.digests = anchors.digests
        self._order = np.argsort(self.digests, kind="stable")
        self._sorted = self.digests[self._order]

    @cached_property
    def samples(self) -> Samples:
        return Samples(self.anchors)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {page: row for row, page in enumerate(self.anchors.pages["id"].to_pylist())}

    def row(self, page: str) -> int | None:
        return self._rows.get(page)

    def with_digest(self, digest: int) -> np.ndarray:
        return self._order[self._sorted.searchsorted(digest) : self._sorted.searchsorted(digest, "right")]

    def unique(self) -> tuple[np.ndarray, np.ndarray]:
        return _alone(self._sorted, self._order)


@dataclass(frozen=True)
class Landmarks:
    """The pages whose successors are beyond doubt, between the corpus's ends, and what they tell of names."""

    old: np.ndarray
    new: np.ndarray
    # Names by pages, as numbers that hold for both builds.
    old_names: np.ndarray
    new_names: np.ndarray
    # Names by old pages: whether it has not passed to another text, here or at the next landmarks.
    trusted: np.ndarray
    # By old page: whether its volume has other pages, and whether the new build has a volume of that name.
    accompanied: np.ndarray
    volume_remains: np.ndarray


class Fit(NamedTuple):
    """How well old and new pages agree in all but their text."""

    # Title, date, metadata and volume.
    description: np.ndarray
    # The id, and the distances from the landmarks before and after.
    position: np.ndarray


class Succession:
    def __init__(self, old: Generation, new: Generation, texts: Texts | None = None) -> None:
        self.old, self.new, self._texts = old, new, texts
        self._unchanged = np.array_equal(old.digests, new.digests) and old.anchors.pages["id"].equals(
            new.anchors.pages["id"]
        )
        olds, news = _pairs(old.unique(), new.unique())
        self._successors, self._predecessors = np.full(len(old.digests), -1), np.full(len(new.digests), -1)
        self._successors[olds], self._predecessors[news] = news, olds

    def of(self, row: int) -> int | None:
        """The new page with most of an old page's text."""
        if self._unchanged:
            return row
        if self._successors[row] >= 0:
            return int(self._successors[row])
        candidates = iter(self._candidates(row))
        if (best := next((each for each in candidates if self._holds(row, each)), None)) is None:
            return self._decoded_anew(row) if (best := self._in_its_book(row)) is None else best
        # Pieces of its text are no rivals of each other; copies of it are.
        others = np.intersect1d(list(candidates), self._rivals(self.new, row, best), assume_unique=True)
        as_good = (each for each in others.astype(int).tolist() if not self._beats((row, best), (row, each)))
        return None if any(self._holds(row, each) for each in as_good) else best

    def whole_of(self, row: int) -> int | None:
        """The one page that an old page's volume has become, if most of its text was in that volume."""
        then, now = self._landmarks.old_names[_VOLUME], self._landmarks.new_names[_VOLUME]
        if len(heirs := np.flatnonzero(now == then[row])) != 1 or self._predecessors[heirs[0]] >= 0:
            return None
        rows, runs = np.flatnonzero(then == then[row]), self.new.samples.of(int(heirs[0]))
        found = np.isin(runs, np.concatenate([self.old.samples.of(each) for each in rows.tolist()]))
        sampled = runs <= self.old.samples.limits[rows].min()
        return (
            int(heirs[0])
            if found.sum() >= FEWEST and found[sampled].sum() >= ENOUGH * sampled.sum()
            else None
        )

    def is_small_part(self, old: int, new: int) -> bool:
        """Whether the new page has less than half of the old one's text, and is shorter."""
        limit = min(self.old.samples.limits[old], self.new.samples.limits[new])
        then, now = (
            np.sum(side.samples.of(row) <= limit) for side, row in ((self.old, old), (self.new, new))
        )
        return bool(len(self._shared(old, new)) < then / 2 and now < then)

    def _in_its_book(self, row: int) -> int | None:
        """Each format of an Internet Archive item may have been a volume; these are no reprints."""
        volume = self.old.anchors.pages["volume"][row].as_py()
        if (book := _FORMAT.sub("", volume)) == volume or self._landmarks.volume_remains[row]:
            return None
        runs = self.old.samples.of(row)
        rows, held = self.new.samples.holders(runs, np.ones(len(runs)))
        held[np.array(self.new.anchors.pages["volume"].take(rows).to_pylist(), object) != book] = 0
        return int(rows[held.argmax()]) if held.max(initial=0) >= PASSAGE else None

    def _decoded_anew(self, row: int) -> int | None:
        """The page of its id, if the old text is exactly what a wrong encoding makes of the new one."""
        if not self._texts or (heir := self.new.row(self.old.anchors.pages["id"][row].as_py())) is None:
            return None
        text = self._texts([heir])[0] if self._predecessors[heir] < 0 else ""
        wrong = (digest(each) for each in garbled(text) if each != text)
        return heir if int(self.old.digests[row]) in wrong else None

    def _holds(self, old: int, new: int) -> bool:
        return self._alike(old, new) and self._owns(old, new)

    def _candidates(self, row: int) -> list[int]:
        runs = self.old.samples.of(row)
        rows, held = self.new.samples.holders(runs, self._weights(row, runs))
        near = (held >= 0.3 * held.max(initial=0)) & (self._predecessors[rows] < 0)
        same = self.new.with_digest(self.old.digests[row])
        rows = np.concatenate([same, rows[near]])
        held = np.concatenate([np.full(len(same), np.inf), held[near]])
        fit = self._fit(row, rows)
        best_first = rows[np.lexsort((-fit.position, -held, -fit.description))]
        return list(dict.fromkeys(best_first[: 2 * TRIED].tolist()))[:TRIED]

    def _weights(self, row: int, runs: np.ndarray) -> np.ndarray:
        """1 for what is as rare as the rarest of an old page's text, which may itself be a reprint."""
        return np.minimum(1, self._rarest(row) / self._pages_with(runs))

    def _rarest(self, row: int) -> int:
        counts = np.sort(self._pages_with(self.old.samples.of(row)))
        return int(counts[len(counts) // 10]) if len(counts) else 1

    def _pages_with(self, runs: np.ndarray) -> np.ndarray:
        return np.maximum(self.old.samples.pages_with(runs), self.new.samples.pages_with(runs))

    def _shared(self, old: int, new: int) -> np.ndarray:
        return np.intersect1d(self.old.samples.of(old), self.new.samples.of(new), assume_unique=True)

    def _alike(self, old: int, new: int) -> bool:
        if self.old.digests[old] == self.new.digests[new]:
            return True
        shared = self._shared(old, new)
        if len(shared) < FEWEST or self._elsewhere(old, new):
            return False
        limit = min(self.old.samples.limits[old], self.new.samples.limits[new])
        weight, parts = self._weights(old, shared).sum(), []
        marks = self._landmarks
        for side, row, other, there, volumes, settled in (
            (self.old, old, self.new, new, marks.new_names[_VOLUME], self._predecessors),
            (self.new, new, self.old, old, marks.old_names[_VOLUME], self._successors),
        ):
            runs = side.samples.of(row)
            runs = runs[runs <= limit]
            # Where a text has been cut anew, a passage goes on in the pages on either side.
            around = [
                each
                for each in range(max(0, there - 1), min(len(volumes), there + 2))
                if each == there
                or (weight >= PASSAGE and volumes[each] == volumes[there] and settled[each] < 0)
            ]
            found = np.isin(runs, np.concatenate([other.samples.of(each) for each in around]))
            parts.append(np.average(found, weights=self._weights(old, runs)))
        in_place = weight >= PASSAGE and self._fit(old, new).position >= 2
        return (max if weight >= PASSAGE else min)(parts) >= (ENOUGH_IN_PLACE if in_place else ENOUGH)

    def _elsewhere(self, old: int, new: int) -> bool:
        """In another volume, while its own is still there or was of another date: a reprint."""
        marks = self._landmarks
        then, now = marks.old_names[:, old], marks.new_names[:, new]
        redated = then[_DATE] and now[_DATE] and then[_DATE] != now[_DATE]
        remains = marks.volume_remains[old] and marks.trusted[_VOLUME, old]
        return bool(then[_VOLUME] != now[_VOLUME] and (remains or redated))

    def _owns(self, old: int, new: int) -> bool:
        """Whether no other old page has as good a claim."""
        rivals = self._rivals(self.old, old, new)
        rivals = rivals[rivals != old]
        own, theirs = self._fit(old, new), self._fit(rivals, new)
        # Thousands of pages may be blank: those that lose by their place alone need no closer look.
        behind = (self.old.digests[rivals] == self.old.digests[old]) & (theirs.position < own.position)
        open_ = (theirs.description > own.description) | ((theirs.description == own.description) & ~behind)
        close = rivals[open_][np.lexsort((-theirs.position[open_], -theirs.description[open_]))]
        return all(self._beats((old, new), (each, new)) for each in close[:COMMON].tolist())

    def _rivals(self, side: Generation, old: int, new: int) -> np.ndarray:
        """The pages of one build that have much of what two pages share."""
        shared = self._shared(old, new)
        weights = self._weights(old, shared)
        rows, held = side.samples.holders(shared, weights)
        sampled = np.append(0, np.cumsum(weights))[shared.searchsorted(side.samples.limits[rows], "right")]
        rows = rows[(held >= RIVAL * sampled) & (held >= weights[:2].sum())]
        digests = list({self.old.digests[old], self.new.digests[new]})
        return np.concatenate([rows[~np.isin(side.digests[rows], digests)], *map(side.with_digest, digests)])

    def _beats(self, pair: tuple[int, int], rival: tuple[int, int]) -> bool:
        """By description; or else by text or position, if the other of these does not disagree."""
        own, other = self._fit(*pair), self._fit(*rival)
        if own.description != other.description:
            return bool(own.description > other.description)
        limit = min(
            min(self.old.samples.limits[old], self.new.samples.limits[new]) for old, new in (pair, rival)
        )
        mine, theirs = (
            (self.old.digests[old] == self.new.digests[new], np.sum(self._shared(old, new) <= limit))
            for old, new in (pair, rival)
        )
        return bool(mine >= theirs and own.position >= other.position and (mine, own) != (theirs, other))

    def _fit(self, old: np.ndarray | int, new: np.ndarray | int) -> Fit:
        marks = self._landmarks
        old, new = np.broadcast_arrays(old, new)
        agree = (marks.old_names[:, old] == marks.new_names[:, new]) & marks.trusted[:, old]
        # The name of a volume of one page may be a row's number, as its id may.
        in_volume = agree[_VOLUME] & marks.accompanied[old]
        before, after = (marks.old[near] - old == marks.new[near] - new for near in _around(marks.old, old))
        # After a shuffle, one neighbour is there by chance.
        sides = np.where(before & after, 2, (before | after) & in_volume)
        return Fit(agree[: len(DESCRIPTION)].sum(0) + in_volume, agree[_ID] + sides)

    @cached_property
    def _landmarks(self) -> Landmarks:
        olds, news = _pairs(self.old.samples.unique(), self.new.samples.unique())
        keys, counts = np.unique(olds.astype(np.int64) << 32 | news, return_counts=True)
        olds, news = keys >> 32, keys & 0xFFFFFFFF
        sure = counts >= np.maximum(
            FEWEST, np.minimum(self.old.samples.sizes[olds], self.new.samples.sizes[news]) / 3
        )
        successors = self._successors.copy()
        open_ = sure & (successors[olds] < 0) & (self._predecessors[news] < 0)
        successors[olds[open_]] = news[open_]
        olds = np.flatnonzero(successors >= 0)
        news = successors[olds]
        then, now = np.split(np.array([self._numbered(name) for name in _NAMES]), [len(successors)], axis=1)
        trusted = np.array([_trusted(*names, olds, news) for names in zip(then, now, strict=True)])
        # Where some ids are positions, those that seem not to be are a matter of luck.
        trusted[_ID] = trusted[_ID].all()
        volumes = then[_VOLUME]
        accompanied, remains = np.bincount(volumes)[volumes] > 1, np.isin(volumes, now[_VOLUME])
        olds, news = np.r_[-1, olds, then.shape[1]], np.r_[-1, news, now.shape[1]]
        return Landmarks(olds, news, then, now, trusted, accompanied, remains)

    def _numbered(self, name: str) -> np.ndarray:
        """A column of the old pages and then the new ones, as numbers."""
        both = pa.chunked_array([*self.old.anchors.pages[name].chunks, *self.new.anchors.pages[name].chunks])
        if name in DESCRIPTION:
            return both.to_numpy()
        return both.combine_chunks().dictionary_encode().indices.to_numpy().astype(np.int64)


def _around(marks: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places among `marks` of the one before each row and the one after; at an end, the nearest."""
    before, after = marks.searchsorted(rows) - 1, marks.searchsorted(rows, "right")
    return np.maximum(before, 0), np.minimum(after, len(marks) - 1)


def _trusted(then: np.ndarray, now: np.ndarray, olds: np.ndarray, news: np.ndarray) -> np.ndarray:
    """By old page: that its name, and those of the next landmarks, have not gone over to another text."""
    changed = then[olds] != now[news]
    stayed = then[olds[~changed]]
    left = np.setdiff1d(np.intersect1d(then[olds[changed]], now), stayed)
    reused = np.isin(then, np.union1d(left, np.setdiff1d(now[news[changed]], stayed)))
    for near in _around(olds, np.arange(len(then))) if len(olds) else ():
        reused |= np.isin(then[olds[near]], left)
    return ~reused
