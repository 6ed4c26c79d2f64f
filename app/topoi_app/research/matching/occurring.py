"""Where the words of a question stand on the pages that match it."""

import numpy as np

from topoi.errors import TopoiError
from topoi.i18n import _
from topoi_app.research.corpus import occurrences
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.members import members
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.occurrences import TextOccurrences
from topoi_app.research.corpus.text import text_of
from topoi_app.research.corpus.vocabulary import Term
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question import keywords
from topoi_app.research.question.typed import Typed, read


def terms(selection: Selection) -> list[Term]:
    """The keywords and the seeds."""
    wanted = keywords.wanted_terms(selection.keywords) if selection.keywords else []
    return wanted + [seed.wide for concept in selection.sought for seed in concept.seeds]


def scope_pages(selection: Selection) -> np.ndarray:
    """A mask: the scope, or with `sample` one in so many of its pages, the same ones in any scope."""
    pages, sample = members(selection.build, *selection.scope), selection.query.sample
    return pages if sample == 1 else pages & (shuffled(np.arange(len(pages)), 0) % np.uint64(sample) == 0)


def shuffled(numbers: np.ndarray, draw: int) -> np.ndarray:
    """A random key for each, by SplitMix64, which unlike NumPy's generators is the same in every version."""
    mixed = (numbers.astype(np.uint64) + np.uint64(draw << 40)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    return mixed


@remembered()
def occurring(selection: Selection) -> TextOccurrences:
    build, asked = selection.build, selection.keywords
    leaves = list(keywords.leaves(asked, negated=False)) if asked else []
    plain = [leaf.plain for leaf in leaves if not isinstance(leaf, keywords.Close)]
    parts = occurrences.of_terms(build, plain + [s.wide for each in selection.sought for s in each.seeds])
    for leaf in leaves:
        parts += occurrences.of_near(build, leaf.terms) if isinstance(leaf, keywords.Close) else []
    found, pages = occurrences.merged(parts), scope_pages(selection)
    if len(found) and (selection.concepts or (asked and not _any_word_suffices(asked))):
        pages = pages & members(build, selection.match())
    return found.on(pages)


def _any_word_suffices(asked: keywords.Keywords) -> bool:
    if isinstance(asked, keywords.Join):
        return asked.operator == "OR" and all(map(_any_word_suffices, asked.parts))
    return not isinstance(asked, keywords.Not | keywords.Close)


def named_forms(build: Build, word: str) -> np.ndarray:
    """Those of the lemma that a list of words writes just so, or else those of what she typed."""
    text = text_of(build)
    if (lemma := text.lemma(word)) is not None and len(forms := text.forms_of(np.array([lemma]))):
        return forms
    found = read(build, Typed.parse(word), False)
    if not found or len(found.plain.slots) > 1:
        raise TopoiError(_("“%(word)s” is not a single word; give one word here.", word=word))
    forms = build.vocabulary.rows_of(found.plain.slots[0])
    return forms[text.hyphens[forms] == 0]
