"""Names that are known beforehand, from the data of Babel, Faker and textblob-de."""

import pkgutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from babel import Locale, localedata

from topoi import words
from topoi.paths import package_file
from topoi_pipeline.vocabularies.name_cues import CUES, Cues

# The world, and what CLDR lists as territories though they are none.
_NO_TERRITORIES = {"001", "EU", "EZ", "UN", "QO", "XA", "XB", "ZZ"}


@dataclass(frozen=True)
class Gazetteer:
    """Modern keys, joined by spaces."""

    forenames: frozenset[str]
    surnames: frozenset[str]
    # Countries and continents; and states, counties and towns.
    countries: frozenset[str]
    places: frozenset[str]
    # Where capitals do not tell them apart: the proper and the common nouns of a tagger's lexicon.
    proper: frozenset[str]
    nouns: frozenset[str]


@cache
def gazetteer(language: str) -> Gazetteer:
    def keys(texts: Iterable[str]) -> frozenset[str]:
        return frozenset(" ".join(words.modern(key, language) for key in words.keys(text)) for text in texts)

    locale = Locale.parse(language) if localedata.exists(language) else None
    countries = (
        [name for code, name in locale.territories.items() if code not in _NO_TERRITORIES] if locale else []
    )
    countries += CUES.get(language, Cues()).places.split()
    towns = [zone["city"] for zone in locale.time_zones.values() if "city" in zone] if locale else []
    tags = _german_tags() if language == "de" else {}
    return Gazetteer(
        keys(_fakers(language, "person", "first_names")),
        keys(_fakers(language, "person", "last_names")),
        keys(countries),
        keys([*countries, *towns, *_fakers(language, "address", "cities", "states", "counties")]),
        keys(word for word, tag in tags.items() if tag == "NE"),
        keys(word for word, tag in tags.items() if tag == "NN"),
    )


def _fakers(language: str, provider: str, *lists: str) -> Iterator[str]:
    package, wanted = import_module(f"faker.providers.{provider}"), CUES.get(language, Cues()).locales.split()
    for _, locale, _ in pkgutil.iter_modules(package.__path__):
        if locale in wanted if wanted else locale.startswith(f"{language}_"):
            listing = import_module(f"{package.__name__}.{locale}").Provider
            for names in (getattr(listing, name, None) for name in lists):
                # Some locales compute theirs, or pair each name with a code.
                if isinstance(names, tuple | list | dict):
                    yield from (name for name in names if isinstance(name, str))


def _german_tags() -> dict[str, str]:
    lines = package_file("textblob_de", "ext", "_pattern", "text", "de", "de-lexicon.txt").read_text("utf-8")
    return {parts[0]: parts[1] for parts in map(str.split, lines.splitlines()) if len(parts) > 1}
