"""Names of persons, places, organisations and the like."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np

from topoi import words
from topoi.arrays import grouping
from topoi.bags import Bags
from topoi.model_settings import VocabularySettings
from topoi.names import KINDS, STRUCK, Register
from topoi_pipeline.vocabularies.cuts import cut, keep, min_pages
from topoi_pipeline.vocabularies.material import Material


def entities(material: Material, settings: VocabularySettings) -> Bags:
    bags = _as_bags(material.register)
    bags = _moved(bags, _by_surname(bags))
    bags = _moved(bags, _shortened(bags, min_pages(material, settings)))
    kinds = set(settings.kinds) - ({"person"} if settings.drop_names else set())
    return cut(material, _one_word_each(bags, kinds), settings)


def _as_bags(register: Register) -> Bags:
    """Until `_one_word_each`, namesakes are equal words, and a key begins with its kind."""
    counts, spellings = register.found.counts.sum(axis=0), register.found.spellings.to_pylist()
    live = np.unique(register.of_row[register.of_row != STRUCK]).tolist()
    names = {number: register.name(number) for number in sorted(live, key=lambda n: register.name(n)[::-1])}
    column = {number: position for position, number in enumerate(names)}
    rarest_first = np.argsort(counts, kind="stable")
    spelt = zip(register.of_row[rarest_first].tolist(), (spellings[row] for row in rarest_first), strict=True)
    forms = {
        _key(names[number].kind, words.keys(text)): column[number]
        for number, text in [*spelt, *((number, name.text) for number, name in names.items())]
        if number != STRUCK
    }
    texts, kinds = [name.text for name in names.values()], [str(name.kind) for name in names.values()]
    return Bags(texts, register.counts[:, list(names)], forms, kinds)


def _key(kind: str, keys: list[str]) -> str:
    return f"{kind}:{' '.join(keys)}"


def _one_word_each(bags: Bags, wanted: Collection[str]) -> Bags:
    """The names of some kinds. A model has one word for Washington, of the kind that is commoner."""
    counts, kinds = bags.counts.sum(axis=0), bags.kinds or []
    chosen = [
        column
        for column in np.argsort(counts, kind="stable").tolist()
        if counts[column] and kinds[column] in wanted
    ]
    commonest = {bags.words[column]: column for column in chosen}
    target = np.full(len(kinds), -1)
    target[chosen] = [commonest[bags.words[column]] for column in chosen]
    spelt = sorted(bags.forms.items(), key=lambda form: counts[form[1]])
    forms = {key.partition(":")[2]: int(target[column]) for key, column in spelt if target[column] >= 0}
    merged = Bags(bags.words, bags.counts @ grouping(target, len(target)), forms, kinds)
    return keep(merged, np.array(sorted(commonest.values()), np.int64))


def _by_surname(bags: Bags) -> dict[int, int]:
    """Lincoln and Abraham Lincoln are one word, where no other Lincoln is common. The more frequent stays."""
    counts = bags.counts.sum(axis=0).tolist()
    persons = {
        column: words.keys(bags.words[column])
        for column, kind in enumerate(bags.kinds or [])
        if kind == "person"
    }
    alone = {keys[0]: column for column, keys in persons.items() if len(keys) == 1}
    full = {column: keys for column, keys in persons.items() if len(keys) > 1}
    as_first: Counter[str] = Counter()
    as_last: Counter[str] = Counter()
    for column, keys in full.items():
        as_first[keys[0]] += counts[column]
        as_last[keys[-1]] += counts[column]
    moves: dict[int, int] = {}
    others = {word for word, kind in zip(bags.words, bags.kinds or [], strict=True) if kind != "person"}
    for column, (first, *_, last) in full.items():
        # Friedrich Wilhelm is neither Friedrich nor Wilhelm.
        given_names = 10 * as_first[last] > as_last[last] or (
            first in alone and counts[alone[first]] > counts[column]
        )
        if last in alone and counts[column] >= 0.8 * as_last[last] and not given_names:
            rarer, other = sorted((alone[last], column), key=counts.__getitem__)
            # George Washington must not become the city.
            moves |= {alone[last]: column} if bags.words[other] in others else {rarer: other}
    return moves


def _shortened(bags: Bags, least: int) -> dict[int, int]:
    """A long name that is too rare for the model counts as the longest common name within it."""
    common = np.bincount(bags.counts.indices, minlength=len(bags.words)) >= least
    moves = {}
    for column in np.flatnonzero(~common & (bags.counts.sum(axis=0) > 0)).tolist():
        keys, own = words.keys(bags.words[column]), (bags.kinds or [])[column]
        sizes = range(min(len(keys) - 1, 4), 0, -1)
        # Of a person's name only the end will do: John Doe is not every John, nor is John London the city.
        ends = range(len(keys), len(keys) - 1 if own == "person" else 0, -1)
        kinds = [own] if own == "person" else [own, *KINDS]
        parts = [keys[end - size : end] for size in sizes for end in ends if end >= size]
        # But a ruler is known by the beginning: Ludwig XI.
        parts = [keys[:-1]] if own == "person" and re.fullmatch("[ivx]+", keys[-1]) else parts
        within = (bags.forms.get(_key(kind, part)) for part in parts for kind in kinds)
        if (found := next((each for each in within if each is not None and common[each]), None)) is not None:
            moves[column] = found
    return moves


def _moved(bags: Bags, moves: dict[int, int]) -> Bags:
    """Count some words as others, and leave their own columns empty."""
    target = np.arange(len(bags.words), dtype=np.int32)
    target[list(moves)] = list(moves.values())
    forms = {key: moves.get(column, column) for key, column in bags.forms.items()}
    return Bags(bags.words, bags.counts @ grouping(target, len(target)), forms, bags.kinds)
