"""The files that `corpus.toml` names besides the sources: the catalogue, word lists and imported models."""

from collections.abc import Iterator, Mapping
from typing import Any

from topoi.settings import Settings

_OF_THE_CORPUS = ("metadata", "names")
_OF_A_MODEL = ("lexicon", "stop_lists", "mallet_state")


def _places(settings: Any) -> Iterator[tuple[Any, str | int]]:
    """Each table or list that holds a file's name, with its key there."""
    tables = [
        (settings, _OF_THE_CORPUS),
        *((model, _OF_A_MODEL) for model in settings.get("models", {}).values()),
    ]
    for table, keys in tables:
        for key in keys:
            if isinstance(value := table.get(key), list):
                yield from ((value, position) for position in range(len(value)))
            elif value:
                yield table, key


def named_files(settings: Settings) -> list[str]:
    """As they are written."""
    return list(dict.fromkeys(holder[key] for holder, key in _places(settings.model_dump())))


def with_files_renamed(toml: str, names: Mapping[str, str]) -> str:
    """The text of a `corpus.toml`, with its comments and layout."""
    import tomlkit

    document = tomlkit.parse(toml)
    for holder, key in _places(document):
        if holder[key] in names:
            holder[key] = names[holder[key]]
    return tomlkit.dumps(document)
