"""Nouns, names among them."""

from pipeline.vocabularies.counting import count
from pipeline.vocabularies.source import Choice, Source
from topoi.bags import Bags
from topoi.model_settings import VocabularySettings


def nouns(source: Source, settings: VocabularySettings) -> Bags:
    chosen = source.german_nouns if source.forms.language == "de" else source.tagged_as(["noun", "name"])
    return count(source, Choice(chosen), settings)
