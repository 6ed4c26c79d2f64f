"""The approving and disapproving words that stand near hers, against their usual level."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from topoi.errors import NotFound
from topoi.i18n import _, percent
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.text import text_of
from topoi_app.research.matching.occurring import named_forms
from topoi_app.research.matching.selection import Selection
from topoi_app.research.stats import estimates, words
from topoi_app.research.stats.estimates import Contrast, Estimate, Sums
from topoi_app.research.stats.uncertainty import divide
from topoi_app.research.views.causes import Cause
from topoi_app.research.views.company.surroundings import Portion, Surroundings
from topoi_app.research.views.counting import measures
from topoi_app.research.views.counting.groups import held_fields
from topoi_app.research.views.counting.sentences import with_held
from topoi_app.research.views.table import Table

# As neighbours in the concordance, these stand for all words of a tone that she has not struck.
TONES = {"tone:approving": 1, "tone:disapproving": -1}
LISTED = 50
_NAMED = 4


@dataclass(frozen=True)
class ToneWord:
    word: str
    count: int
    works: int
    # As often as it would be near hers at its usual rate.
    expected: float
    link: str


@dataclass(frozen=True)
class Side:
    """All approving, or all disapproving words."""

    count: int
    expected: float
    # Their rate near her words over their usual one.
    ratio: Estimate
    link: str
    # The commonest first.
    words: list[ToneWord]

    @property
    def named(self) -> str:
        return ", ".join(each.word for each in self.words[:_NAMED]) or "–"


@dataclass(frozen=True)
class ToneLevel:
    name: str
    conditions: list[str]
    occurrences: int
    link: str
    # The approving words' share of all words with a tone: near hers, elsewhere, and the difference.
    share: Estimate
    usual: Estimate
    lean: Estimate
    approving: Side
    disapproving: Side
    sentence: str


@dataclass(frozen=True)
class Tone(ToneLevel):
    build: str
    notices: list[str]
    span: int
    sample: int
    lexicon: str
    struck: list[str]
    groups: list[ToneLevel]
    # Of exactly two groups: the first one's lean less the second's.
    difference: Estimate | None
    comparison: str | None
    cause: str | None
    causes: list[Cause]

    def headline(self) -> list[str]:
        if self.cause or not self.comparison:
            return [self.cause or self.sentence]
        return [*(each.sentence for each in (self.groups if self.difference else [self])), self.comparison]

    def table(self) -> Table:
        figures = [f"{name}{limit}" for name in ("share", "usual", "lean") for limit in ("", "_low", "_high")]

        def rows() -> Iterator[list]:
            for level in (self, *self.groups):
                own = [
                    value for each in (level.share, level.usual, level.lean) for value in vars(each).values()
                ]
                for tone, side in (("approving", level.approving), ("disapproving", level.disapproving)):
                    yield [level.name, tone, None, side.count, None, side.expected, *own]
                    for each in side.words:
                        yield [
                            level.name,
                            tone,
                            each.word,
                            each.count,
                            each.works,
                            each.expected,
                            *[None] * len(own),
                        ]

        return Table(["group", "tone", "word", "count", "works", "expected", *figures], rows())


def spoken_neighbour(near: str) -> str:
    return {1: _("an approving word"), -1: _("a disapproving word")}.get(TONES.get(near, 0)) or _(
        "“%(words)s”", words=near
    )


def tones(build: Build, struck: list[str]) -> np.ndarray:
    """1, -1 or 0 for each lemma."""
    text = text_of(build)
    if not text.lexicon:
        raise NotFound(
            _(
                "This corpus has no lexicon of approving and disapproving words; name one in the setting "
                "“lexicon” of a model, and build again."
            )
        )
    found = text.tones.copy()
    for word in struck:
        found[text.likeliest[named_forms(build, word)]] = 0
    return found


def _level(
    around: Surroundings, part: Portion, tone: np.ndarray, most: int | None, weights: np.ndarray | None
) -> ToneLevel:
    """`weights`, by stratum, are for the near words."""
    text, cells, lemmas = around.text, around.build.cells, np.flatnonzero(tone != 0)
    present, rows, _all = around.windows
    columns = np.flatnonzero(tone[present])
    usage, found = around.usage(part.pages).of(columns), around.found.on(part.pages)
    signs = np.column_stack([tone[lemmas] > 0, tone[lemmas] < 0]).astype(np.int32)
    places, cell = np.searchsorted(lemmas, present[columns]), text.cell[rows[part.pages[rows]]]
    spread, near = words.spread(usage), usage.counts @ signs[places]

    # The usual level is that of the rest: all words of these pages but hers and those near them.
    counts, own = around.counts(part, lemmas), text.lemmas_at(found.places())
    own_cell = np.repeat(text.cell[found.row], found.last - found.first + 1)
    size = np.bincount(text.cell[part.pages], text.lengths[part.pages], cells.count)
    size = size - np.bincount(cell, usage.size, cells.count) - np.bincount(own_cell, minlength=cells.count)
    rest = counts @ signs
    for column, sign in enumerate((1, -1)):
        taken = np.bincount(cell, near[:, column], cells.count).astype(int)
        rest[:, column] -= taken + np.bincount(own_cell[tone[own] == sign], minlength=cells.count)
    elsewhere = (
        counts.sum(axis=0) - np.bincount(np.searchsorted(lemmas, own[tone[own] != 0]), minlength=len(lemmas))
    )[places] - spread.count
    scale = float(divide(usage.size.sum(), size.sum()))

    def against(column: int, near_size: np.ndarray, usual_size: np.ndarray, kind: estimates.Kind) -> Contrast:
        a = Sums(usage.work, near_size, near[:, column], near[:, column], usage.stratum, kind)
        b = Sums(cells.work, usual_size, rest[:, column], rest[:, column], around.strata, kind)
        if weights is not None:
            a = a.within(weights[usage.stratum])
        compare = estimates.contrast if around.strata is None else estimates.adjusted
        return compare(a.take(a.pages > 0), b.take(b.pages > 0))

    def side(column: int, name: str) -> Side:
        chosen = np.flatnonzero((spread.count > 0) & (signs[places, column] > 0))
        chosen = chosen[np.argsort(-spread.count[chosen], kind="stable")][:most]
        listed = [
            ToneWord(
                word,
                int(spread.count[at]),
                int(spread.works[at]),
                float(elsewhere[at] * scale),
                part.link(near=word),
            )
            for word, at in zip(text.words(lemmas[places[chosen]]), chosen.tolist(), strict=True)
        ]
        ratio = against(column, usage.size, size, "rate").ratio
        return Side(
            int(near[:, column].sum()),
            float(rest[:, column].sum() * scale),
            ratio,
            part.link(near=name),
            listed,
        )

    shares = against(0, near.sum(axis=1), rest.sum(axis=1), "share")
    approving, disapproving = (side(column, name) for column, name in enumerate(TONES))
    said = with_held(
        around.selection,
        held_fields(around.selection),
        part.saying(_sentence(shares, approving, disapproving)),
    )
    return ToneLevel(
        part.name,
        part.conditions,
        len(found),
        part.link(),
        shares.a,
        shares.b,
        shares.difference,
        approving,
        disapproving,
        said,
    )


def _sentence(shares: Contrast, approving: Side, disapproving: Side) -> str:
    if not approving.count + disapproving.count:
        return _("No word of the lexicon stands near yours.")
    if shares.difference.value is None:
        return _("There are no other words of the lexicon to compare those near yours with.")
    gap = measures.gap(shares.difference, "share")
    verdicts = {
        1: _("more than usual (%(gap)s)", gap=gap),
        -1: _("fewer than usual (%(gap)s)", gap=gap),
        0: _("no clear difference (%(gap)s)", gap=gap),
        None: _("too few works to tell that from chance"),
    }
    return _(
        "%(share)s of the lexicon’s words near yours approve, against %(usual)s elsewhere: "
        "%(verdict)s. Commonest approving words: %(approving)s; disapproving: %(disapproving)s.",
        share=percent(shares.a.value),
        usual=percent(shares.b.value),
        verdict=verdicts[shares.difference.side],
        approving=approving.named,
        disapproving=disapproving.named,
    )


def _weights(around: Surroundings, tone: np.ndarray) -> Sequence[np.ndarray | None]:
    """For each group. Two that are compared with a field held constant get the same mix of its values."""
    if around.strata is None or len(around.groups) != 2:
        return [None] * len(around.groups)
    listed, rows, usage = around.windows
    near, strata = usage.counts @ np.abs(tone[listed]).astype(int), around.strata[around.text.cell[rows]]
    return words.same_mix(
        *(np.bincount(strata, near * g.pages[rows], len(around.strata)) for g in around.groups)
    )


def _comparison(a: ToneLevel, b: ToneLevel, difference: Estimate) -> str:
    if difference.side is None:
        return _("Too few works have such words to compare the two groups.")
    parts = {"a": a.name, "b": b.name, "gap": measures.gap(difference, "share")}
    return {
        1: _(
            "Against each group’s usual level, the tone is more approving in “%(a)s” than in “%(b)s” "
            "(%(gap)s).",
            **parts,
        ),
        -1: _(
            "Against each group’s usual level, the tone is less approving in “%(a)s” than in “%(b)s” "
            "(%(gap)s).",
            **parts,
        ),
        0: _(
            "Against each group’s usual level, the tone does not clearly differ between “%(a)s” and “%(b)s” "
            "(%(gap)s).",
            **parts,
        ),
    }[difference.side]


def _leaning(groups: list[ToneLevel]) -> str | None:
    more, less = (
        "; ".join(each.name for each in groups if each.lean.side == side) or "–" for side in (1, -1)
    )
    said = _(
        "Clearly more approving than its usual level: %(more)s. Clearly less: %(less)s.", more=more, less=less
    )
    return said if groups else None


def tone(selection: Selection, *, complete: bool = False) -> Tone:
    signs, around = tones(selection.build, selection.query.struck), Surroundings(selection)
    most = None if complete else max(LISTED, selection.query.rows)
    whole = _level(around, around.whole, signs, most, None)
    weighted = zip(around.groups, _weights(around, signs), strict=True)
    groups = [_level(around, part, signs, most, weights) for part, weights in weighted]
    difference = estimates.between(groups[0].lean, groups[1].lean) if len(groups) == 2 else None
    cause, causes = around.cause("tone")
    said = _comparison(groups[0], groups[1], difference) if difference else _leaning(groups)
    return Tone(
        **vars(whole),
        build=selection.build.id,
        notices=around.notices,
        span=around.span,
        sample=around.sample,
        lexicon=around.text.lexicon,
        struck=around.text.words(np.flatnonzero(signs != around.text.tones)),
        groups=groups,
        difference=difference,
        comparison=said and with_held(selection, held_fields(selection), said),
        cause=cause,
        causes=causes,
    )
