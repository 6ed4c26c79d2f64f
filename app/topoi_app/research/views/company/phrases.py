"""The phrases that her words are most often part of."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy.sparse import csr_array

from topoi import words
from topoi.i18n import _, number
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.occurrences import TextOccurrences
from topoi_app.research.corpus.text import Text, offsets, text_of
from topoi_app.research.matching.selection import Selection
from topoi_app.research.stats.words import WordUse, spread
from topoi_app.research.views.causes import Cause
from topoi_app.research.views.company.surroundings import Portion, Surroundings
from topoi_app.research.views.table import Table

# The most words that a phrase has besides hers.
ADDED = 4
_NAMED = 5
_FACTOR = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Tally:
    count: int
    works: int
    link: str


@dataclass(frozen=True)
class Phrase(Tally):
    phrase: str
    length: int
    # One for each group.
    groups: list[Tally]


@dataclass(frozen=True)
class Column(Tally):
    """All occurrences of her words in a group."""

    name: str
    conditions: list[str]


@dataclass(frozen=True)
class Phrases:
    build: str
    notices: list[str]
    sentence: str
    sample: int
    occurrences: int
    least_works: int
    groups: list[Column]
    # For each length the `rows` commonest.
    phrases: list[Phrase]
    cause: str | None
    causes: list[Cause]

    def headline(self) -> list[str]:
        return [self.cause or self.sentence]

    def table(self) -> Table:
        names = [_("all pages"), *(each.name for each in self.groups)]
        rows: Iterator[list] = (
            [name, phrase.phrase, phrase.length, each.count, each.works]
            for phrase in self.phrases
            for name, each in zip(names, [phrase, *phrase.groups], strict=True)
        )
        return Table(["group", "phrase", "length", "count", "works"], rows)


def _openings(text: Text, found: TextOccurrences) -> np.ndarray:
    """The earliest start of a phrase for each. One with several of her words belongs to the first."""
    return np.maximum(text.starts[found.row], np.append(0, found.first[:-1] + 1))


def _runs(text: Text, found: TextOccurrences) -> Iterator[tuple[int, np.ndarray, np.ndarray, np.ndarray]]:
    """All phrases of one shape at a time: their length, and each one's occurrence, start and hash."""
    openings, ends, widths = _openings(text, found), text.starts[found.row + 1], found.last - found.first + 1
    longest = int(widths.min()) + ADDED
    for before in range(ADDED + 1):
        which = np.flatnonzero(found.first - before >= openings)
        start, hashes = found.first[which] - before, np.zeros(len(which), np.uint64)
        for length in range(1, longest + 1):
            place = start + length - 1
            if length > 1:
                kept = (place < ends[which]) & ~text.running.pause_before(place)
                which, start, hashes, place = which[kept], start[kept], hashes[kept], place[kept]
            hashes = (hashes + text.modern[text.forms[place]].astype(np.uint64) + np.uint64(1)) * _FACTOR
            hashes ^= hashes >> np.uint64(29)
            if (whole := (place >= found.last[which]) & (length > widths[which])).any():
                yield length, which[whole], start[whole], hashes[whole]


def beginnings(build: Build, found: TextOccurrences, phrase: str) -> tuple[np.ndarray, int]:
    """For each occurrence, where this phrase around it begins, or -1; and the phrase's length."""
    text, openings = text_of(build), _openings(text_of(build), found)
    wanted = [number for piece in phrase.split() for number in _moderns(build, piece)]
    starts = np.full(len(found), -1)
    own = text.modern[text.forms[found.first]]
    for before, expected in enumerate(wanted):
        which = np.flatnonzero(own == expected)
        start = found.first[which] - before
        end = start + len(wanted)
        kept = (
            (start >= openings[which])
            & (found.last[which] < end)
            & (end <= text.starts[found.row[which] + 1])
        )
        which, start = which[kept], start[kept]
        for step, each in enumerate(wanted):
            kept = text.modern[text.forms[start + step]] == each
            kept &= ~text.running.pause_before(start + step) if step else True
            which, start = which[kept], start[kept]
        starts[which] = start
    return starts, len(wanted)


def _moderns(build: Build, piece: str) -> list[int]:
    """Of what stands between two spaces; -1 for a word that the corpus lacks."""
    text = text_of(build)

    def look_up(key: str) -> int:
        modern = words.modern(key, build.settings.language)
        rows = build.vocabulary.rows_of(e.key for e in build.vocabulary.spellings(key) if e.modern == modern)
        return int(text.modern[rows[0]]) if len(rows) else -1

    if words.HYPHENS.isdisjoint(piece) and (whole := look_up(words.key(piece))) >= 0:
        return [whole]
    return list(map(look_up, words.keys(piece)))


def _written(build: Build, found: list[tuple[int, int, int]]) -> list[tuple[str, str]]:
    """From rows, starts and lengths: each with its page's hyphens and apostrophes, and without."""
    text, written = text_of(build), []
    rows = sorted({row for row, _start, _length in found})
    pages = dict(zip(rows, build.bundle.texts(rows), strict=True))
    for row, start, length in found:
        spellings = text.spellings(text.forms[start : start + length])
        own = offsets(pages[row], text.starts[row + 1] - text.starts[row])[start - text.starts[row] :][
            :length
        ]
        gaps = (pages[row][end:following] for end, following in zip(own[:-1, 1], own[1:, 0], strict=True))
        joined = zip(spellings, [*(" " if gap.isspace() else gap for gap in gaps), ""], strict=True)
        written.append(("".join(word + gap for word, gap in joined), " ".join(spellings)))
    return written


def phrases(selection: Selection) -> Phrases:
    around = Surroundings(selection, ADDED + 1)
    text, found, parts = around.text, around.found, [around.whole, *around.groups]
    work, inside = text.work[found.row], [part.pages[found.row] for part in parts]
    by_length: dict[int, list[list[np.ndarray]]] = {}
    for length, *run in _runs(text, found) if len(found) else ():
        by_length.setdefault(length, []).append(run)
    chosen, counts, least = [], [], 0
    for length, runs in sorted(by_length.items()):
        which, start, hashes = map(np.concatenate, zip(*runs, strict=True))
        _hashes, example, kind = np.unique(hashes, return_index=True, return_inverse=True)
        having = csr_array((np.ones(len(which), np.int32), (which, kind)), (len(found), len(example)))
        usage = WordUse(having, np.ones(len(found)), work)
        whole = spread(usage)
        able, least = np.flatnonzero((whole.count > 1) & ~whole.confined), whole.least
        best = able[np.lexsort([start[example[able]], -whole.count[able]])[: selection.query.rows]]
        chosen += [(int(found.row[which[at]]), int(start[at]), length) for at in example[best]]
        usage = usage.of(best)
        spreads = [spread(usage.take(np.flatnonzero(each))) for each in inside]
        counts += [
            [(int(each.count[at]), int(each.works[at])) for each in spreads] for at in range(len(best))
        ]
    listed = []
    for (shown, asked), (*_place, length), own in zip(
        _written(around.build, chosen), chosen, counts, strict=True
    ):
        first, *others = (
            Tally(*pair, part.link(phrase=asked)) for pair, part in zip(own, parts, strict=True)
        )
        listed.append(Phrase(**vars(first), phrase=shown, length=length, groups=others))
    columns = [_column(part, work[each]) for part, each in zip(parts[1:], inside[1:], strict=True)]
    return Phrases(
        around.build.id,
        around.notices,
        _sentence(text, found, listed, chosen),
        around.sample,
        len(found),
        least,
        columns,
        listed,
        *around.cause("phrases"),
    )


def _sentence(
    text: Text, found: TextOccurrences, listed: list[Phrase], places: list[tuple[int, int, int]]
) -> str:
    """It names the commonest that neither begin nor end with a stop word, if there are any."""
    ends = np.array([(start, start + length - 1) for _row, start, length in places], int).reshape(-1, 2)
    closed = (text.content[text.lemmas_at(ends)] | np.isin(ends, [found.first, found.last])).all(axis=1)
    named = sorted(list(compress(listed, closed)) or listed, key=lambda each: -each.count)[:_NAMED]
    return _(
        "Your words occur %(count)s times. Frequent phrases with them: %(phrases)s.",
        count=number(len(found)),
        phrases="; ".join(f"{each.phrase} ({number(each.count)})" for each in named) or "–",
    )


def _column(part: Portion, works: np.ndarray) -> Column:
    return Column(len(works), len(np.unique(works)), part.link(), part.name, part.conditions)
