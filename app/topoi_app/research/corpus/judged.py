"""What people have said of pages, in the rows of one build."""

from dataclasses import dataclass
from typing import Literal

Verdict = bool | Literal["unsure"]
# Rows with their verdicts, in the order in which they were given.
Verdicts = tuple[tuple[int, Verdict], ...]


@dataclass(frozen=True)
class Lesson:
    """What a concept was taught. What is learnt follows from this and the build."""

    id: str
    # The concept's words when it was taught.
    seeds: str
    # What counts and what does not, in her words.
    meaning: str
    verdicts: Verdicts
    # Judged pages that this build lacks, and those whose text has been corrected or cut anew.
    gone: int = 0
    changed: int = 0
    # Relevant ones that have become several articles.
    dispersed: int = 0

    @property
    def decided(self) -> Verdicts:
        return tuple(each for each in self.verdicts if each[1] != "unsure")
