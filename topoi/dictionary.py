"""The real words of a language with their lemmas, and the endings that inflect the others."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.metadata import version

import numpy as np
import pyarrow as pa

from topoi import words
from topoi.files import replacing
from topoi.paths import downloads
from topoi.tables import load_table, save_table

# simplemma's names for them.
_CODES = {"hr": "hbs", "sr": "hbs", "bs": "hbs", "no": "nb"}
# What an inflection ends in, and after the slash what its lemma has instead. German nouns have a capital.
_ENDINGS = {
    "de": "e en em er es n s t/en te/en ten/en st/en et/en t/n te/n ten/n",
    "De": "s es e n en er ern ns ens nen se sen ses",
    "en": "s es ies/y ves/f ves/fe men/man ed ed/e ied/y ing ing/e eth eth/e",
    "En": "s es men/man",
}
_UNDOUBLED = re.compile(r"(?<=[aeiouäöü])[zk]")
# An ending, and what the lemma has instead.
Endings = tuple[tuple[str, str], ...]


@cache
def lemmas(language: str) -> Mapping[str, str]:
    """One lemma for each word; none for a language that simplemma lacks."""
    listed, lemma = (column.combine_chunks() for column in entries(language).columns)
    distinct = np.array(lemma.dictionary.to_pylist(), object)
    return dict(zip(listed.to_pylist(), distinct[lemma.indices].tolist(), strict=True))


@cache
def entries(language: str) -> pa.Table:
    """Words and lemmas. simplemma takes seconds to unpack them, so a copy is kept where that is possible."""
    code = _CODES.get(language, language)
    name = f"dictionary-{code}-{version('simplemma')}.arrow"
    with suppress(OSError, pa.ArrowInvalid):
        return load_table(downloads() / name)
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    known = DefaultDictionaryFactory().get_dictionary(code) if code in SUPPORTED_LANGUAGES else {}
    listed, lemma = (pa.array(list(each), pa.string()) for each in (known, known.values()))
    table = pa.table({"word": listed, "lemma": lemma.dictionary_encode()})
    if known:
        with suppress(OSError), replacing(downloads() / name) as draft:
            save_table(draft, table)
    return table


def look_up(known: Mapping[str, str], word: str, modern: str) -> str | None:
    """The lemma of a plain word in its letter case, by its own spelling or else its modern one."""
    if (found := known.get(word)) or modern == word.casefold():
        return found and words.plain(found)
    modern = modern.capitalize() if word[0].isupper() else modern
    if not (found := known.get(modern)) and ("z" in modern or "k" in modern):
        # `modern` makes one of z and tz, and of k and ck.
        found = known.get(_UNDOUBLED.sub(lambda letter: "tz" if letter[0] == "z" else "ck", modern))
    return found and words.plain(found)


@cache
def endings(language: str, *, capital: bool) -> Endings:
    listed = _ENDINGS.get(language.capitalize() if capital else language, "").split()
    return tuple((ending, instead) for ending, _, instead in (each.partition("/") for each in listed))


def bases(word: str, inflecting: Endings) -> list[tuple[str, str]]:
    """What the word would be an inflection of, with each ending."""
    return [
        (base, ending)
        for ending, instead in inflecting
        if word.endswith(ending) and len(base := word[: -len(ending)] + instead) >= 3
    ]
