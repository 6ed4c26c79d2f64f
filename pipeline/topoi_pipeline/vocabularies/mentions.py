"""Where names stand in the text: single words, longer names, and what a title makes a name."""

from functools import partial

import numpy as np

from topoi_pipeline.runner import Runner
from topoi_pipeline.vocabularies import german_names
from topoi_pipeline.vocabularies.name_context import Context
from topoi_pipeline.vocabularies.name_links import chained_names
from topoi_pipeline.vocabularies.name_words import NameWords
from topoi_pipeline.vocabularies.spans import Spans
from topoi_pipeline.vocabularies.tagging import ORGANISATION, OTHER, PERSON

_NUMERAL = "^(?:I|[IVX](?i:[ivx]{1,4})|V|X)$"


def find_mentions(context: Context, names: NameWords, runner: Runner) -> Spans:
    """The values are the kinds that they have unless their page says otherwise."""
    forms, named = context.forms, names.kind > 0
    chains = chained_names(context, names, runner)
    chained = np.bincount(forms.tokens.ids[chains.positions], minlength=len(named))
    hyphenated = forms.count(named, forms.matching(r"^[-‐⸗=¬]$"), 1)
    # The "New" of New York, and the first half of a word divided at a line's end.
    only_a_part = (
        context.common & (names.kind != PERSON) & ~context.place & (chained > 0.7 * forms.counts)
    ) | (hyphenated > 0.7 * forms.counts + 0.5)
    at = np.concatenate(list(forms.positions(named & ~only_a_part)))
    if context.german:
        at = at[~_used_as_noun(context, names, at)]
    found = (chains + _titled(context, names) + Spans(at, at + 1, names.kind[forms.tokens.ids[at]])).apart()
    found = _completed(context, (found + _recalled(context, found)).apart())
    return found[~_stray(context, names, found)] if context.german else found


def _used_as_noun(context: Context, names: NameWords, at: np.ndarray) -> np.ndarray:
    """Where a German person's name is the common noun: des Fischers, blutiger Ernst, Schrauben-Schneider."""
    forms, word = context.forms, context.forms.tokens.ids[at]
    attribute = forms.where(forms.lower & ~forms.stop, partial(german_names.is_adjective, forms))
    placed = context.after(at, context.article | attribute)
    placed |= context.after(at, context.common & (names.kind == 0), context.hyphen)
    # Not "der junge Cäsar", who seldom stands so.
    often = np.bincount(word[placed], minlength=len(names.kind)) >= 0.2 * forms.counts
    return placed & german_names.common_nouns(forms, (names.kind == PERSON) & often)[word]


def _stray(context: Context, names: NameWords, mentions: Spans) -> np.ndarray:
    """A rare forename by itself is mostly a piece of a longer name, or no person."""
    at = mentions.starts
    rare = context.forename & (np.bincount(names.leader, context.forms.counts)[names.leader] < 3)
    alone = (mentions.ends == at + 1) & (mentions.values == PERSON)
    return alone & rare[context.forms.tokens.ids[at]] & ~context.titled(at) & ~context.speaking(at)


def _titled(context: Context, names: NameWords) -> Spans:
    """After "Mr." any word is a name, though it be none elsewhere."""
    forms, surnames, found = context.forms, names.surname, []
    for at in forms.positions(context.usable | context.surname):
        word = forms.tokens.ids[at]
        sure = (
            context.after(at, context.short_address, context.stop)
            if context.german
            else context.addressed(at)
        )
        # Mr. King, but Mr. Justice Park.
        sure &= context.usable[word] | ~context.before(at, forms.capital)
        # Mr. Vice President.
        sure &= ~context.common[word] | ~(
            context.before(at, context.rank) | context.before(at, context.hyphen)
        )
        doubtful = (not context.german) & ~context.surname[word] & context.common[word]
        found.append(
            at[sure | (context.titled(at) & surnames[word] & ~doubtful & (names.kind[word] <= PERSON))]
        )
    at = np.concatenate(found)
    return Spans(at, at + 1, np.full(len(at), PERSON))


def _recalled(context: Context, mentions: Spans) -> Spans:
    """Where a page has "Mr. Brown", it means him by "Brown" too."""
    forms, ids = context.forms, context.forms.tokens.ids
    lasts = mentions.ends[mentions.values == PERSON] - 1
    lasts = lasts[context.usable[ids[lasts]] & (~context.ordinary | context.surname)[ids[lasts]]]
    surnames = np.zeros_like(context.usable)
    surnames[ids[lasts]] = True
    at = np.concatenate(list(forms.positions(surnames)))
    at = at[np.isin(forms.page_of(at) << 32 | ids[at], forms.page_of(lasts) << 32 | ids[lasts])]
    inside = context.after(at, forms.lower | context.comma) & ~context.after(at, context.article)
    at = at[(inside | ~context.ordinary[ids[at]]) & ~context.before(at, context.hyphen)]
    return Spans(at, at + 1, np.full(len(at), PERSON))


def _completed(context: Context, mentions: Spans) -> Spans:
    """With what belongs to a name, though it is none: Ludwig XIV, Karl der Große, Haase & Co."""
    forms, cues, starts, last = context.forms, context.cues, mentions.starts, mentions.ends - 1
    numeral, ruler = forms.matching(_NUMERAL), (mentions.values == PERSON) & (last - starts < 2)
    # Not the pronoun, nor a middle initial.
    numbered = context.before(last, numeral & ~context.initial)
    numbered |= context.before(last, numeral, context.stop) & context.german
    # Nor the volume in "Dartigues VI. 207".
    numbered &= context.forename[forms.tokens.ids[last]] | ~context.before(
        last + 1, context.stop, context.number
    )
    bynamed = context.before(last, context.article, context.capitalised(cues.epithets))
    bynamed &= ~context.before(last + 2, forms.capital)
    firm = context.legal_form_after(last) * (mentions.values != OTHER)
    more = np.select([firm > 1, ruler & numbered, ruler & bynamed], [firm, 1, 2], 0)
    heads = np.concatenate(list(forms.positions(context.capitalised(cues.partisan_heads))))
    # Not one that has swallowed its article: "diebayerische".
    partisan = context.any_of(cues.partisan) & ~forms.matching("^(?i:d(er|ie|as|es)).{7}")
    heads = heads[context.after(heads, partisan)]
    parties = Spans(heads - 1, heads + 1, np.full(len(heads), ORGANISATION))
    return (
        Spans(starts, mentions.ends + more, np.where(firm > 1, ORGANISATION, mentions.values)) + parties
    ).apart()
