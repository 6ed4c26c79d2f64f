"""The real words of a language, inflected forms included."""

from functools import cache

import pyarrow as pa
from simplemma.strategies.dictionaries import DefaultDictionaryFactory
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from topoi import words


@cache
def dictionary(language: str) -> pa.Array:
    """Their keys; none for a language that simplemma lacks."""
    if language not in SUPPORTED_LANGUAGES:
        return pa.array([], pa.string())
    return pa.array(words.key("\n".join(DefaultDictionaryFactory().get_dictionary(language))).split("\n"))
