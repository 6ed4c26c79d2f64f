"""From the forms that a vocabulary chose to bags of words."""

import numpy as np

from topoi.bags import Bags
from topoi.model_settings import VocabularySettings
from topoi_pipeline.annotate import passes
from topoi_pipeline.vocabularies.cuts import cut, min_pages, stopped
from topoi_pipeline.vocabularies.material import Choice, Material
from topoi_pipeline.vocabularies.merging import merge
from topoi_pipeline.vocabularies.phrases import collocations, with_phrases
from topoi_pipeline.vocabularies.spans import find_listed


def count(material: Material, choice: Choice, settings: VocabularySettings) -> Bags:
    forms = material.forms
    chosen = choice.forms & ~material.personal if settings.drop_names else choice.forms
    chosen = chosen[forms.meant]
    # Even a rare word may be half of a phrase.
    least = 0 if choice.phrases or settings.phrases else min_pages(material, settings)
    columns, shown, by_key = merge(forms, material.lemmas, chosen, settings.merge, choice.lemmas, least)
    counts = passes.bags(forms.tokens.ids, forms.tokens.starts, columns, len(shown))
    bags = Bags(shown, counts, by_key)
    if choice.phrases:
        bags = with_phrases(bags, forms, columns, find_listed(forms, choice.phrases), choice.phrases)
    elif settings.phrases:
        usable = np.append(~stopped(material, bags, settings), False)
        bags = with_phrases(
            bags, forms, columns, *collocations(forms, np.where(usable[columns], columns, -1))
        )
    return cut(material, bags, settings)
