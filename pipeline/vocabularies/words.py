"""All words but stop words, or those of some parts of speech."""

from pipeline.vocabularies.counting import count
from pipeline.vocabularies.source import Choice, Source
from topoi.bags import Bags
from topoi.model_settings import VocabularySettings


def words(source: Source, settings: VocabularySettings) -> Bags:
    parts = list(map(str, settings.parts_of_speech))
    return count(source, Choice(source.tagged_as(parts) if parts else source.content), settings)
