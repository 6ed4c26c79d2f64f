"""A concept's lesson, as it is shown and reported."""

from dataclasses import dataclass

from topoi import words
from topoi_app.research.matching.concepts import Concept


@dataclass(frozen=True)
class ShownWord:
    word: str
    # What it adds to a page's log odds, or takes from them.
    weight: float
    # Whether it counts only among a page's first words.
    opening: bool
    # What strikes it, after a ~.
    key: str


@dataclass(frozen=True)
class Taught:
    id: str
    meaning: str
    yes: int
    no: int
    unsure: int
    # The strongest for the concept first, the strongest against it last.
    words: list[ShownWord]

    @property
    def judgements(self) -> int:
        return self.yes + self.no + self.unsure

    def strongest(self, sign: int) -> list[ShownWord]:
        """For the concept (1) or against it (-1), each word once."""
        found: dict[str, ShownWord] = {}
        for each in self.words[::sign]:
            if each.weight * sign > 0:
                found.setdefault(each.key, each)
        return list(found.values())


def taught(concept: Concept) -> Taught | None:
    if not (lesson := concept.lesson):
        return None
    given = [verdict for _row, verdict in lesson.verdicts]
    listed = [
        ShownWord(each.text, each.weight, each.opening, words.uncased(each.forms[0].key))
        for each in (concept.learnt.words if concept.learnt else ())
    ]
    return Taught(
        lesson.id, lesson.meaning, given.count(True), given.count(False), given.count("unsure"), listed
    )
