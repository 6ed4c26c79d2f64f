"""What was learnt from a lesson, and the odds that it gives a page."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from topoi import words
from topoi.openings import opening_lemmas
from topoi_app.research.corpus import postings
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.ranking import Scores
from topoi_app.research.corpus.vocabulary import Entry
from topoi_app.research.matching.blend import CUT, KEPT, Blend, Evidence, blended

# Keeps the evidence of a taught concept's best pages apart.
_SLOPE = 0.5
_EVEN = float(logit(CUT))
# A judged page is at least this far on her side of even odds.
_MARGIN = 1.0


@dataclass(frozen=True)
class TaughtWord:
    # The number of its lemma, and its forms.
    lemma: int
    forms: tuple[Entry, ...]
    # Whether it counts only among a page's first words, where an article says what it is about.
    opening: bool
    # What it adds to the log odds; less than 0 for a word that speaks against the concept.
    weight: float

    @property
    def text(self) -> str:
        return words.plain(self.forms[0].spelling)


def damping(build: Build, lengths: np.ndarray) -> np.ndarray:
    """One word says less on a long page."""
    return np.sqrt(0.25 + 0.75 * lengths / build.mean_length)


@dataclass(frozen=True, eq=False)
class Learnt:
    bias: float
    # The weight of the seeds' evidence.
    seeds: float
    # The strongest for the concept first.
    words: list[TaughtWord]
    # By row: her verdict, and the log odds from the page's words.
    judged: dict[int, tuple[bool, float]]

    def odds(self, build: Build, evidence: np.ndarray) -> np.ndarray:
        """The logarithm of the odds that a page is the thing, given the seeds' evidence."""
        damped = self._sum(build, opening=False) / damping(build, postings.lengths(build, None))
        odds = evidence * self.seeds + self.bias + damped + self._sum(build, opening=True)
        # Where the words and her verdict disagree, the verdict counts.
        for verdict, sign in ((True, 1), (False, -1)):
            own = {row: sign * each for row, (said, each) in self.judged.items() if said == verdict}
            if short := {row: _MARGIN - each for row, each in own.items() if each < _MARGIN / 2}:
                odds[list(short)] += round(sign * max(short.values()), 2)
        return odds

    def _sum(self, build: Build, opening: bool) -> np.ndarray:
        weights = {word.lemma: word.weight for word in self.words if word.opening == opening}
        return postings.weighted_lemmas(build, weights, opening)

    def against(self, build: Build, row: int) -> list[TaughtWord]:
        """The words of a page that speak against the concept, the strongest first."""
        rows = np.array([row])
        has = build.bundle.page_lemmas[rows].indices, opening_lemmas(build.bundle, rows).indices
        return [word for word in reversed(self.words) if word.weight < 0 and word.lemma in has[word.opening]]


@remembered(KEPT // 2)
def taught(build: Build, blend: Blend, learnt: Learnt) -> Evidence:
    """Even odds fall on the usual cut, so that a taught concept can stand beside any other."""
    plain = blended(build, blend)
    values = expit(learnt.odds(build, plain.values) * _SLOPE + _EVEN)
    reached = plain.reached.copy()
    reached[build.bundle.by_lemma[[word.lemma for word in learnt.words if word.weight > 0]].indices] = True
    reached[[row for row, (said, _) in learnt.judged.items() if said]] = True
    return Evidence(values, reached)


@dataclass(frozen=True)
class Undecided(Scores):
    """Highest where a taught concept's odds are nearest to even."""

    evidence: Evidence

    def at(self, rows: np.ndarray) -> np.ndarray:
        return 1 / (1 + np.abs(logit(self.evidence.at(rows)) - _EVEN))
