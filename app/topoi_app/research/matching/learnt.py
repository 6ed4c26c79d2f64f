"""What was learnt from a lesson, and the odds that it gives a page."""

from dataclasses import dataclass

import numpy as np

from topoi import words
from topoi.openings import opening_lemmas
from topoi_app.research.corpus import sets
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.formulas import LENGTH, Formula, indicator, total, weighted_lemmas
from topoi_app.research.corpus.sets import PageSet
from topoi_app.research.corpus.vocabulary import Entry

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

    def odds(self, build: Build, evidence: Formula) -> Formula:
        """The logarithm of the odds that a page is the thing, given the seeds' evidence."""
        damped = self._sum(opening=False) / LENGTH.linear(0.75 / build.mean_length, 0.25).root()
        return total(
            [evidence.linear(self.seeds, self.bias), damped, self._sum(opening=True), *self._obeyed()]
        )

    def _sum(self, opening: bool) -> Formula:
        """Solr has no negative weights."""
        own = [word for word in self.words if word.opening == opening]
        signed = {sign: {w.lemma: sign * w.weight for w in own if sign * w.weight > 0} for sign in (1, -1)}
        return total(weighted_lemmas(each, opening) * sign for sign, each in signed.items() if each)

    def _obeyed(self) -> list[Formula]:
        """Where the words and her verdict disagree, the verdict counts."""
        moves = []
        for verdict, sign in ((True, 1), (False, -1)):
            own = {row: sign * odds for row, (said, odds) in self.judged.items() if said == verdict}
            if short := {row: _MARGIN - odds for row, odds in own.items() if odds < _MARGIN / 2}:
                moves.append(indicator(sets.among(".row", short)) * round(sign * max(short.values()), 2))
        return moves

    def against(self, build: Build, row: int) -> list[TaughtWord]:
        """The words of a page that speak against the concept, the strongest first."""
        rows = np.array([row])
        has = build.bundle.page_lemmas[rows].indices, opening_lemmas(build.bundle, rows).indices
        return [word for word in reversed(self.words) if word.weight < 0 and word.lemma in has[word.opening]]

    @property
    def supported(self) -> PageSet:
        """The pages for which a word speaks, or she herself."""
        having = sets.among(".lemmas", sorted({word.lemma for word in self.words if word.weight > 0}))
        return sets.any_of(
            [having, sets.among(".row", (row for row, (said, _) in self.judged.items() if said))]
        )
