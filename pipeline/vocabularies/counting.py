"""From the forms that a vocabulary chose to bags of words."""

import numpy as np

from pipeline.vocabularies.cuts import cut, stopped
from pipeline.vocabularies.merging import merge
from pipeline.vocabularies.phrases import collocations, with_phrases
from pipeline.vocabularies.source import Choice, Source
from pipeline.vocabularies.spans import find_listed
from topoi.bags import Bags
from topoi.model_settings import VocabularySettings


def count(source: Source, choice: Choice, settings: VocabularySettings) -> Bags:
    forms = source.forms
    chosen = choice.forms & ~source.names.personal if settings.drop_names else choice.forms
    chosen = chosen[forms.meant]
    columns, shown, by_key = merge(forms, chosen, settings.merge, choice.lemmas)
    bags = Bags(shown, forms.tokens.bags(columns, len(shown)), by_key)
    if choice.phrases:
        bags = with_phrases(bags, forms, columns, find_listed(forms, choice.phrases), choice.phrases)
    elif settings.phrases:
        usable = np.append(~stopped(source, bags, settings), False)
        bags = with_phrases(
            bags, forms, columns, *collocations(forms, np.where(usable[columns], columns, -1))
        )
    return cut(source, bags, settings)
