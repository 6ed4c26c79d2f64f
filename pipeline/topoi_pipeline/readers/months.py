"""The names of the months, in every language that Babel has."""

import pickle
import unicodedata
from collections import defaultdict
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
_WORD = regex.compile(r"[\p{L}\p{M}]+")


def words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).lower().replace("\u0307", ""))


def _listed(locales: Iterable[str]) -> dict[str, set[tuple[str, int]]]:
    """The names with their numbers, by width."""
    found: dict[str, set[tuple[str, int]]] = defaultdict(set)
    for locale in locales:
        # Babel's own loader would keep 200 MB of other data for good.
        data = pickle.loads(Path(localedata.resolve_locale_filename(locale)).read_bytes())
        for context in data.get("months", {}).values():
            for width, names in context.items():
                found[width].update(
                    zip(names.values(), names, strict=True) if isinstance(names, dict) else ()
                )
    return found


def _is_long_enough(name: str) -> bool:
    return len(name.encode()) > (2 if name.isascii() else 4)


def _table(names: Iterable[tuple[str, int]]) -> dict[str, int]:
    """0 for a name that means several months, as `listopad` does in Polish and Croatian."""
    found: dict[str, int] = {}
    for name, number in names:
        key = " ".join(words(name))
        if _is_long_enough(key) and not any(map(str.isdigit, name)):
            found[key] = number if found.get(key, number) == number else 0
    return found


def _names(*locales: str) -> dict[str, int]:
    listed = _listed(filter(localedata.exists, locales))
    return _table(listed["wide"] | listed["abbreviated"])


@cache
def _familiar(language: str) -> dict[str, int]:
    latin = {name: number for number, name in enumerate(_LATIN.split(), 1)}
    latin |= {f"j{name[1:]}": number for name, number in latin.items() if name[0] == "i"}
    return latin | _OLD | _names(*_COMMON) | _names(language)


@cache
def _foreign() -> tuple[dict[str, int], dict[str, int]]:
    """In full, and abbreviated too."""
    listed = _listed(localedata.locale_identifiers())
    wide = _table(listed["wide"])
    return wide, _table(listed["abbreviated"]) | wide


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
    # Loading every language takes longer than reading a book.
    if foreign and not table.keys() & phrases and any(map(_is_long_enough, phrases)):
        table = _foreign()[short]
    names = [phrase for phrase in phrases if phrase in table]
    return {
        name: table[name] for name in names if not any(f" {name} " in f" {o} " for o in names if o != name)
    }
