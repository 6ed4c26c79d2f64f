"""Downloads and findings of the views that count words in the running text."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from topoi.i18n import _, number
from topoi_app import figures
from topoi_app.research.matching.references import references
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.query import Query
from topoi_app.research.stats.estimates import MIN_MATCHING_WORKS
from topoi_app.research.views import distinctive
from topoi_app.research.views.company import changes
from topoi_app.research.views.company.collocates import Collocates, collocates
from topoi_app.research.views.company.phrases import ADDED, Phrases, phrases
from topoi_app.research.views.company.surroundings import sampled
from topoi_app.research.views.company.tone import TONES, Tone, spoken_neighbour, tone
from topoi_app.research.views.concordance import SORTED_WORDS, order_of, pages_of_lines
from topoi_app.research.views.counting.groups import held_fields
from topoi_app.research.views.counting.sentences import named
from topoi_app.research.views.distinguish import FALSE_DISCOVERY_RATE
from topoi_app.workspace.findings import CitedPages

ANSWERS: dict[Any, Callable[[Selection], Any]] = {
    "collocates": collocates,
    "phrases": phrases,
    "tone": tone,
    "distinctive": distinctive.distinctive,
}
_PHRASES = 500
# A download has all that a page shows the first of.
DOWNLOADS: dict[Any, Callable[[Selection], Any]] = {
    "collocates": partial(collocates, complete=True),
    "phrases": lambda selection: phrases(selection.but(selection.query.but(rows=_PHRASES))),
    "tone": partial(tone, complete=True),
    "distinctive": partial(distinctive.distinctive, complete=True),
}
# How many words a finding cites pages for, and how many pages for each.
_CITED_WORDS, _CITED_PAGES = 10, 10


def drawn(result: Any) -> Iterator[tuple[str, figures.Figure]]:
    if isinstance(result, Collocates) and result.across:
        yield figures.company.neighbours(result)
    elif isinstance(result, Tone) and result.share.value is not None:
        yield figures.company.tone(result)


def evidence(selection: Selection, result: Any) -> Iterator[CitedPages]:
    """For each of the first words, pages drawn at random from its lines."""
    for name, link in _leading(result):
        lines = selection.but(Query.from_link(link).but(line_order="random", draw=1, rows=_CITED_PAGES))
        yield CitedPages(name=name, pages=references(selection.build, pages_of_lines(lines)))


def _leading(result: Any) -> list[tuple[str, str]]:
    if isinstance(result, Phrases):
        commonest = np.argsort([-each.count for each in result.phrases], kind="stable")[:_CITED_WORDS]
        return [(result.phrases[at].phrase, result.phrases[at].link) for at in commonest]
    half = _CITED_WORDS // 2
    if isinstance(result, distinctive.Distinctive):
        in_a = [(f"{w.word}, {result.a}", w.link_a or "") for w in result.words if w.difference > 0]
        in_b = [(f"{w.word}, {result.b}", w.link_b or "") for w in result.words if w.difference < 0]
        return in_a[:half] + in_b[:half]
    return [
        (f"{word.word}, {group.name}", word.link)
        for group in (result.groups if len(result.groups) == 2 else [result])
        for word in (
            [*group.approving.words[:half], *group.disapproving.words[:half]]
            if isinstance(result, Tone)
            else group.words[:_CITED_WORDS]
        )
    ]


def reweights(view: str, result: Any) -> bool:
    """Whether `hold` gives its groups the same mix."""
    if view == "tone":
        return len(result.groups) == 2
    return view == "distinctive" or (view == "collocates" and bool(result.changes))


def method(selection: Selection, view: str, result: Any) -> Iterator[str]:
    query = selection.query
    if view == "concordance":
        yield from _lines(query)
    if view in ("collocates", "tone") or (view == "concordance" and query.near):
        yield _(
            "A word counted as near when it stood at most %(span)s words before or after an occurrence, on "
            "the "
            "same page, whatever the punctuation. It counted once, by its likeliest lemma.",
            span=number(query.span),
        )
    if view == "collocates":
        yield _("Neighbours were ranked by logDice (Rychlý 2008).")
    elif view == "phrases":
        yield _(
            "A phrase is an occurrence with up to %(most)s adjoining words of its page and no punctuation "
            "between them, in any spelling but not in other inflections.",
            most=number(ADDED),
        )
    elif view == "tone":
        yield from _tone(result)
        if query.hold:
            yield _(
                "Near words and the others were compared within each value of %(fields)s.",
                fields=named(selection, held_fields(selection)),
            )
    elif view == "distinctive":
        yield _(
            "The occurrences in 10,000 words of up to %(most)s of the commonest lemmas were compared.",
            most=number(distinctive.TESTED),
        )
    if view in ("collocates", "phrases"):
        yield _(
            "What was in fewer than %(least)s works, or mostly in one, was not ranked; a reprinted page "
            "counted "
            "for the work of its first printing.",
            least=number(result.least_works),
        )
    if view == "collocates" and result.changes:
        yield _(
            "For up to %(most)s of the strongest neighbours, their share of all near words was compared "
            "between "
            "the groups; of more than two, a period with those before it and any other group with the rest.",
            most=number(changes.TESTED),
        )
        if not query.hold:
            yield _(
                "A word that fewer than %(least)s works of one group had was also put to Fisher’s exact "
                "test on "
                "works, allowing for their size.",
                least=number(MIN_MATCHING_WORKS),
            )
    if view == "distinctive" or (view == "collocates" and result.changes):
        yield _(
            "The variance was clustered by work (CR2), a word was tested only if %(least)s works of one "
            "group had "
            "it, and the false discovery rate was held at %(rate)s by Benjamini and Hochberg’s procedure.",
            least=number(MIN_MATCHING_WORKS),
            rate=number(FALSE_DISCOVERY_RATE, 2),
        )
    if view != "distinctive" and (sample := query.sample if view == "concordance" else result.sample) > 1:
        yield sampled(sample)


def _lines(query: Query) -> Iterator[str]:
    if query.phrase:
        yield _("Only lines with the phrase “%(phrase)s” were kept.", phrase=query.phrase)
    if query.near:
        yield _("Only lines near %(word)s were kept.", word=spoken_neighbour(query.near))
        yield from _struck(query.struck if query.near in TONES else [])
    if order := order_of(query):
        yield {
            "left": _(
                "Lines are sorted by the %(count)s words before them, the nearest first.", count=SORTED_WORDS
            ),
            "right": _("Lines are sorted by the %(count)s words after them.", count=SORTED_WORDS),
            "date": _("Lines are listed oldest first."),
            "-date": _("Lines are listed newest first."),
            "random": _("Lines are in a random order (draw %(draw)s).", draw=query.draw),
        }[order]


def _struck(struck: list[str]) -> Iterator[str]:
    if struck:
        yield _("These words were struck from the lexicon: %(words)s.", words=", ".join(struck))


def _tone(result: Tone) -> Iterator[str]:
    yield _(
        "Approving and disapproving words were those of the lexicon %(name)s; negation was not read.",
        name=result.lexicon,
    )
    yield from _struck(result.struck)
    yield _(
        "The share of these words that approve was compared with their share among all other words of the "
        "same "
        "sub-collection or group. The 95%% intervals are Wilson intervals from a variance clustered by work "
        "(CR2), "
        "combined by Zou and Donner’s method, and are given only where at least %(least)s works have such "
        "words.",
        least=number(MIN_MATCHING_WORKS),
    )
