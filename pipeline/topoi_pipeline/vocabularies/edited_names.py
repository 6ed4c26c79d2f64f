"""The names that editors have tagged. In their volumes nothing else is a name of the kinds that they tag."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from topoi import words
from topoi.corpus import Tagged
from topoi_pipeline.annotate.tokens import Tokens
from topoi_pipeline.shards import Corpus
from topoi_pipeline.vocabularies.spans import Spans
from topoi_pipeline.vocabularies.tagging import KINDS

_INVERTED = re.compile(r"([^,(]+), ([^,(\d]+?)( \(.*\))?")


@dataclass(frozen=True)
class Edited:
    # The values are kinds.
    mentions: Spans
    # For each mention, as it is spelt, and its name where the editors have identified it.
    spellings: list[str]
    names: list[str | None]
    # Pages by kinds: whether the page's volume has such tags.
    tagging: np.ndarray


def edited_names(corpus: Corpus, tokens: Tokens) -> Edited | None:
    def pages() -> Iterable[tuple[int, str, list[Tagged]]]:
        first = 0
        for shard in corpus.shards:
            tagged = shard.tagged()
            if len(rows := np.flatnonzero(tagged.is_valid())):
                texts, tags = shard.texts().take(rows).to_pylist(), tagged.take(rows).to_pylist()
                for row, text, own in zip(rows.tolist(), texts, tags, strict=True):
                    yield first + row, text, [Tagged(**tag) for tag in own]
            first += shard.pages

    return from_tags(pages(), corpus.pages["volume"].combine_chunks(), tokens)


def from_tags(
    pages: Iterable[tuple[int, str, list[Tagged]]], volumes: pa.Array, tokens: Tokens
) -> Edited | None:
    """`pages` are those with tags: each one's row, text and tags."""
    spans, spellings, tags = [], [], []
    for row, text, own in pages:
        starts = _token_starts(text)
        for tag in own:
            spelling = " ".join(words.plain(text[tag.start : tag.end]).split()).strip(" ,;:")
            if words.WORD.search(spelling):
                start = tag.end - len(text[tag.start : tag.end].lstrip())
                first, end = np.searchsorted(starts, [start + 1, tag.end]) + tokens.starts[row]
                spans.append((first - 1, end, KINDS.index(tag.kind)))
                spellings.append(spelling)
                tags.append(tag)
    if not spans:
        return None
    mentions, volume = Spans(*np.array(spans).T), volumes.dictionary_encode().indices.to_numpy()
    tagging = np.zeros((volume.max() + 1, len(KINDS)), bool)
    tagging[volume[tokens.page_of(mentions.starts)], mentions.values] = True
    return Edited(mentions, spellings, _identified(tags, spellings), tagging[volume])


def _token_starts(text: str) -> np.ndarray:
    """In characters. A token is a word, or any other character that is no space."""
    starts, at = [], 0
    for number, piece in enumerate(words.split(text)):
        starts += [at] if number % 2 else [at + i for i, mark in enumerate(piece) if not mark.isspace()]
        at += len(piece)
    return np.array(starts)


def _identified(tags: list[Tagged], spellings: list[str]) -> list[str | None]:
    """One name for each key: the register's, or else the commonest spelling. Namesakes get their keys too."""
    keys: list[tuple[str, str | None]] = [(tag.kind, tag.key or tag.name) for tag in tags]
    choices: dict[tuple[str, str | None], Counter[tuple[bool, str]]] = defaultdict(Counter)
    for key, tag, spelling in zip(keys, tags, spellings, strict=True):
        if key[1]:
            choices[key][bool(tag.name), _upright(tag.name, tag.kind) if tag.name else spelling] += 1
    shown: dict[tuple[str, str | None], str] = {}
    taken = set()
    for key, own in sorted(choices.items(), key=lambda item: -item[1].total()):
        # "Er" and "mein Bruder" may be tagged more often than the name is.
        text = max(own, key=lambda each: (each[0], not each[1][0].islower(), own[each], len(each[1])))[1]
        shown[key] = f"{text} ({key[1]})" if (key[0], text) in taken else text
        taken.add((key[0], text))
    return [shown.get(key) for key in keys]


def _upright(name: str, kind: str) -> str:
    """Alexander von Humboldt for "Humboldt, Alexander von", as the volumes without tags have him."""
    name = " ".join(words.plain(name).split())
    match = _INVERTED.fullmatch(name) if kind == "person" else None
    return f"{match[2]} {match[1]}{match[3] or ''}" if match else name
