"""Nouns, names among them."""

from pipeline.vocabularies.counting import count
from pipeline.vocabularies.source import Choice, Source
from topoi.bags import Bags
from topoi.model_settings import VocabularySettings


def nouns(source: Source, settings: VocabularySettings) -> Bags:
    forms = source.forms
    if forms.language == "de":
        return count(source, Choice(source.german_nouns), settings)
    tagged = source.tagged_as(["noun", "name"])
    # The tagger calls "United" and "Federal" names; their lower-case twins show what they are.
    other = forms.by_key(forms.counts * (forms.lower & ~tagged))
    disguised = forms.capital & (other >= 3) & (other >= 0.005 * forms.counts) & ~source.tagged_as(["noun"])
    return count(source, Choice(tagged & ~disguised), settings)
