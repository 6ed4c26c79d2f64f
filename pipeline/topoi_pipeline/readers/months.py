"""The names of the months, in every language that Babel has."""

import pickle
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import regex
from babel import localedata

# Where languages disagree, the corpus's own decides, and then these.
_COMMON = ("de", "en", "fr", "it", "es", "nl")
_OLD = {"jänner": 1, "mrz": 3, "maerz": 3, "merz": 3, "juny": 6, "sept": 9}
_LATIN = "ianuarii februarii martii aprilis maii iunii iulii augusti septembris octobris novembris decembris"
_LONGEST_NAME = 4


def words(text: str) -> list[str]:
    return regex.findall(r"[\p{L}\p{M}]+", unicodedata.normalize("NFKC", text).lower().replace("\u0307", ""))


def _names(locales: Iterable[str], widths: tuple[str, ...]) -> dict[str, int]:
    """0 for a name that means several months, as `listopad` does in Polish and Croatian."""
    found: dict[str, int] = {}
    for locale in filter(localedata.exists, locales):
        # Babel's own loader would keep 200 MB of other data for good.
        with Path(localedata.resolve_locale_filename(locale)).open("rb") as file:
            contexts = pickle.load(file).get("months", {}).values()
        for names in (context.get(width) for context in contexts for width in widths):
            for number, name in names.items() if isinstance(names, dict) else ():
                key = " ".join(words(name))
                if len(key.encode()) > (2 if key.isascii() else 4) and not any(map(str.isdigit, name)):
                    found[key] = number if found.get(key, number) == number else 0
    return found


@cache
def _familiar(language: str) -> dict[str, int]:
    latin = {name: number for number, name in enumerate(_LATIN.split(), 1)}
    latin |= {f"j{name[1:]}": number for name, number in latin.items() if name[0] == "i"}
    both = ("wide", "abbreviated")
    return latin | _OLD | _names(_COMMON, both) | _names([language], both)


@cache
def _foreign() -> tuple[dict[str, int], dict[str, int]]:
    """In full, and abbreviated too."""
    locales = localedata.locale_identifiers()
    wide = _names(locales, ("wide",))
    return wide, _names(locales, ("abbreviated",)) | wide


def named(text: str, language: str, *, foreign: bool, short: bool = False) -> dict[str, int]:
    """The months that `text` names, each by its name.

    Some language has a month for nearly any short word, so `foreign` is for a text that can hardly be
    anything but a date, and `short`, which admits their abbreviations, for one that also has a day.
    """
    found = words(text)
    phrases = [
        " ".join(found[start : start + length])
        for length in range(min(_LONGEST_NAME, len(found)), 0, -1)
        for start in range(len(found) - length + 1)
    ]
    table = _familiar(language)
    if foreign and not table.keys() & phrases:
        table = _foreign()[short]
    names = [phrase for phrase in phrases if phrase in table]
    return {
        name: table[name] for name in names if not any(f" {name} " in f" {o} " for o in names if o != name)
    }
