"""What is new in a word's company, or more frequent in one group than chance would make it."""

from dataclasses import dataclass

import numpy as np

from topoi.i18n import _, number
from topoi.steps import TIME_FIELDS
from topoi_app.research.stats import estimates, words
from topoi_app.research.views.company.surroundings import Portion, Surroundings
from topoi_app.research.views.counting.groups import check_field, held_fields
from topoi_app.research.views.counting.sentences import with_held
from topoi_app.research.views.distinguish import FALSE_DISCOVERY_RATE

# The strongest collocates of all pages are tested. Chosen by one group, they would differ by that choice.
TESTED = 200
_LEAST_COUNT = 10


@dataclass(frozen=True)
class Change:
    """A word that has a larger share of the words near hers in `group` than in the pages `against`."""

    word: str
    group: str
    against: str
    count: int
    works: int
    other_count: int
    other_works: int
    # Of the two shares; None if the word is new.
    ratio: float | None
    q: float
    link: str
    other_link: str


@dataclass(frozen=True)
class Changes:
    sentence: str
    tested: int
    # Group by group, the greatest gain first.
    words: list[Change]


def _pairs(around: Surroundings) -> list[tuple[Portion, Portion]]:
    """Two groups against each other; a period against those before it; any other group against the rest."""
    groups, split = around.groups, around.selection.query.split
    if len(groups) == 2:
        return [(groups[1], groups[0])]
    if not split:
        return [(each, around.rest(each)) for each in groups]
    if check_field(around.selection, split) in TIME_FIELDS:
        return [
            (each, around.union(_("the time before"), groups[:at])) for at, each in enumerate(groups) if at
        ]
    others = _("the other groups")
    return [(each, around.union(others, groups[:at] + groups[at + 1 :])) for at, each in enumerate(groups)]


def changes(
    around: Surroundings, strongest: np.ndarray, whole: words.WordSpread
) -> tuple[Changes, np.ndarray]:
    """Among the strongest words of all pages, as columns of the windows. With those that changed."""
    lemmas, rows, usage = around.windows
    able = (whole.count >= _LEAST_COUNT) & (whole.works >= estimates.MIN_MATCHING_WORKS)
    columns = strongest[able[strongest]][:TESTED]
    usage, names, pairs = usage.of(columns), around.text.words(lemmas[columns]), _pairs(around)
    usages = [[usage.take(np.flatnonzero(part.pages[rows])) for part in pair] for pair in pairs]
    tests = [words.differences(*both) for both in usages]
    p = [each.p for each in tests]
    if around.strata is None:
        p = [np.fmin(own, words.novelty(*both)) for own, both in zip(p, usages, strict=True)]
    q = estimates.false_discovery_rates(np.concatenate(p)).reshape(len(tests), -1)
    found = []
    for pair, both, test, own in zip(pairs, usages, tests, q, strict=True):
        if not (discovered := own <= FALSE_DISCOVERY_RATE).any():
            continue
        spreads, rates = list(map(words.spread, both)), (test.a, test.b)
        for more, less in [(1, 0), (0, 1)][len(around.groups) > 2 :]:
            gain = rates[more] - rates[less]
            risen = np.flatnonzero(discovered & (gain > 0) & ~spreads[more].confined)
            found += [
                Change(
                    names[at],
                    pair[more].name,
                    pair[less].name,
                    int(spreads[more].count[at]),
                    int(spreads[more].works[at]),
                    int(spreads[less].count[at]),
                    int(spreads[less].works[at]),
                    float(rates[more][at] / rates[less][at]) if rates[less][at] else None,
                    float(own[at]),
                    pair[more].link(near=names[at]),
                    pair[less].link(near=names[at]),
                )
                for at in risen[np.argsort(-gain[risen] / (rates[more] + rates[less])[risen], kind="stable")]
            ]
    tested = int(np.isfinite(q).any(axis=0).sum())
    changed = np.isin(names, [each.word for each in found])
    said = with_held(around.selection, held_fields(around.selection), _sentence(int(changed.sum()), tested))
    return Changes(said, tested, found), columns[changed]


def untestable() -> str:
    return _(
        "No word can be tested: each group needs %(least)s works, and one of them as many that have the "
        "word.",
        least=number(estimates.MIN_MATCHING_WORKS),
    )


def _sentence(found: int, tested: int) -> str:
    if not tested:
        return untestable()
    if not found:
        return _(
            "None of the %(tested)s strongest neighbours can be shown to differ between the groups beyond "
            "chance.",
            tested=number(tested),
        )
    return _(
        "Neighbours that differ between the groups beyond chance: %(found)s of the %(tested)s strongest.",
        found=number(found),
        tested=number(tested),
    )
