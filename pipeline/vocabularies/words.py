"""All words but stop words, or those of some parts of speech."""

from pipeline.vocabularies.counting import count
from pipeline.vocabularies.source import Choice, Source
from pipeline.vocabularies.stop_words import default_stop_words
from topoi.bags import Bags
from topoi.model_settings import VocabularySettings


def words(source: Source, settings: VocabularySettings) -> Bags:
    parts = list(map(str, settings.parts_of_speech))
    chosen = source.tagged_as(parts) if parts else source.content
    if settings.merge == "lemma":
        forms, stop = source.forms, default_stop_words(source.forms.language)
        chosen = chosen & ~forms.where(
            chosen & ~source.german_nouns, lambda word: forms.lemma(word.lower()) in stop
        )
    return count(source, Choice(chosen), settings)
