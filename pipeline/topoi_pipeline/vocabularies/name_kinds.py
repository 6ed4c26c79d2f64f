"""A name's kind where it stands: by the words beside it, or else by its page, or else by the whole corpus."""

import numpy as np

from topoi_pipeline.vocabularies.name_context import Context
from topoi_pipeline.vocabularies.name_words import NameWords
from topoi_pipeline.vocabularies.spans import Spans
from topoi_pipeline.vocabularies.tagging import ORGANISATION, OTHER, PERSON, PLACE


def kinds_in_context(context: Context, names: NameWords, mentions: Spans, usual: np.ndarray) -> np.ndarray:
    """`usual` is the kind that each mention's name has most often."""
    forms, starts, lasts = context.forms, mentions.starts, mentions.ends - 1
    word, alone = forms.tokens.ids[lasts], starts == lasts
    # President Washington, but not the Major League or Miss America's.
    unlikely = (usual >= ORGANISATION) & (
        ~alone | context.common[word] | context.upper[word] | (usual == OTHER)
    )
    person = context.addressed(starts) | (context.titled(starts) & ~unlikely & (alone | (usual == PERSON)))
    person |= ~alone & (mentions.values == PERSON) & (usual == PERSON)
    person |= (
        alone
        & context.speaking(starts)
        & ~context.country[word]
        & (usual == PLACE)
        & ~context.after(starts, context.comma)
    )
    genitive = context.german & (names.leader[word] != word) & forms.matching("s$")[word]
    place = context.ruled(starts) | (
        context.located(starts) & ~context.before(lasts, context.apostrophe) & ~genitive
    )
    place &= alone & names.may_be_place[word] & (usual <= PLACE)
    firm = (context.incorporated(lasts) | context.trading(starts)) & (usual != OTHER)
    own = np.select([firm, person, place], [ORGANISATION, PERSON, PLACE], 0)

    # The other mentions on its page that end in the same word: George Washington, Washington.
    _, fellows = np.unique(forms.page_of(starts) << 32 | names.leader[word], return_inverse=True)
    told = np.zeros((fellows.max(initial=0) + 1, OTHER + 1), bool)
    told[fellows, own] = True
    told[:, 0] = False
    on_page = np.where(told.sum(axis=1) == 1, told.argmax(axis=1), 0)[fellows]
    # "President Washington returned to Washington."
    follows = alone & ~unlikely & (on_page > 0) & ~((usual == PLACE) & context.directed(starts))
    follows &= ~(context.country[names.leader[word]] & (usual == PLACE) & context.german)
    follows &= (on_page == PERSON) | ((on_page == PLACE) & names.may_be_place[word]) | ~context.place[word]
    return np.select([own > 0, follows], [own, on_page], usual)
