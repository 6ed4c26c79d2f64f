"""Pages laid out for judging, in teaching, audits and evaluations alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from topoi_app.research.corpus.judged import Verdict
from topoi_app.research.matching.passages import Marker, Segment
from topoi_app.research.matching.references import Reference, references
from topoi_app.research.matching.selection import Selection

ROUND = 10
LISTED = 100
_PASSAGE_WORDS = 110


@dataclass(frozen=True)
class Judged(Reference):
    verdict: Verdict | None


@dataclass(frozen=True)
class Card(Judged):
    passage: list[Segment]
    # Empty if the passage is the whole page.
    whole: list[Segment]


@dataclass(frozen=True)
class Deck:
    # The pages judged last, so that undoing reaches back into the round before; then those to judge.
    cards: list[Card]
    count: int
    # Of the `count` judged pages, the latest first, from the question's `start` on.
    judged: list[Judged]
    start: int

    @property
    def has_more(self) -> bool:
        return self.start + len(self.judged) < self.count


def cards(
    selection: Selection, rows: Sequence[int], verdicts: Mapping[int, Verdict], *, blind: bool
) -> list[Card]:
    """A blind card marks only her own words, so nothing tells what Topoi thinks of the page."""
    build, marker, found = selection.build, Marker.of(selection, topics=not blind), []
    for row, reference, text in zip(
        rows, references(build, [*rows]), build.bundle.texts([*rows]), strict=True
    ):
        marked = marker.find(text)
        is_long = len(marked.starts) > 1.3 * _PASSAGE_WORDS
        passage, whole = (
            (marked.passage(_PASSAGE_WORDS), marked.segments()) if is_long else (marked.segments(), [])
        )
        found.append(Card(**vars(reference), verdict=verdicts.get(row), passage=passage, whole=whole))
    return found


def deck(
    selection: Selection,
    waiting: Sequence[int],
    verdicts: Mapping[int, Verdict],
    *,
    blind: bool,
    start: int = 0,
) -> Deck:
    """`verdicts` are in the order in which they were given. Those of `waiting` that have one are skipped."""
    rows = [*list(verdicts)[-ROUND:], *[row for row in waiting if row not in verdicts][:ROUND]]
    listed = list(verdicts)[::-1][start : start + LISTED]
    judged = [
        Judged(**vars(page), verdict=verdicts[row])
        for row, page in zip(listed, references(selection.build, listed), strict=True)
    ]
    return Deck(cards(selection, rows, verdicts, blind=blind), len(verdicts), judged, start)
