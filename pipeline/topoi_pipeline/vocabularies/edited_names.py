"""The names that editors have tagged. Where they have tagged a kind throughout, nothing else is of it."""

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
# An id such as p1 means someone else in each file.
_LOCAL = re.compile(r"#?\D{0,8}\d{1,2}")
# A volume is tagged throughout if it has this many tags for each name that Topoi would guess.
_THROUGHOUT = 0.5
_FEW = 20


@dataclass(frozen=True)
class Edited:
    # The values are kinds.
    mentions: Spans
    # For each mention, as it is spelt, and its name where the editors have identified it.
    spellings: list[str]
    names: list[str | None]
    # The number of each page's volume.
    volume: np.ndarray

    def displaces(self, guessed: Spans, tokens: Tokens) -> np.ndarray:
        """For each guess: whether it meets a tag, or its volume is tagged throughout for its kind."""
        tags, guesses = np.zeros((2, self.volume.max() + 1, len(KINDS)))
        places = [
            (self.volume[tokens.page_of(each.starts)], each.values) for each in (self.mentions, guessed)
        ]
        np.add.at(tags, places[0], 1)
        np.add.at(guesses, places[1], 1)
        # Some editions tag only the authors in headings. A short volume is judged mainly by the others.
        usual = tags.sum(axis=0) / (guesses * (tags > 0)).sum(axis=0).clip(1)
        throughout = tags.any(axis=1, keepdims=True) & (tags + _FEW * usual >= _THROUGHOUT * (guesses + _FEW))
        covered = np.zeros(len(tokens.ids), bool)
        covered[self.mentions.positions] = True
        return throughout[places[1]] | covered[guessed.starts] | covered[guessed.ends - 1]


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
    return Edited(
        mentions, spellings, _identified(tags, spellings, volume[tokens.page_of(mentions.starts)]), volume
    )


def _token_starts(text: str) -> np.ndarray:
    """In characters. A token is a word, or any other character that is no space."""
    starts, at = [], 0
    for number, piece in enumerate(words.split(text)):
        starts += [at] if number % 2 else [at + i for i, mark in enumerate(piece) if not mark.isspace()]
        at += len(piece)
    return np.array(starts)


def _identified(tags: list[Tagged], spellings: list[str], volumes: np.ndarray) -> list[str | None]:
    """The register's name, or else the commonest spelling of a key. Namesakes get their keys too."""
    keys = [
        (tag.kind, tag.key, volume if _LOCAL.fullmatch(tag.key) else None)
        if tag.key and not tag.name
        else None
        for tag, volume in zip(tags, volumes.tolist(), strict=True)
    ]
    choices: dict[tuple, Counter[str]] = defaultdict(Counter)
    for key, spelling in zip(keys, spellings, strict=True):
        if key:
            choices[key][spelling] += 1
    shown: dict[tuple | None, str] = {}
    taken = set()
    for key, own in sorted(choices.items(), key=lambda item: -item[1].total()):
        # "Mein Bruder" and "er" may be tagged more often than his name is.
        text = max(own, key=lambda each: (not each[0].islower(), own[each], len(each)))
        shown[key] = f"{text} ({key[1]})" if (key[0], key[2], text) in taken else text
        taken.add((key[0], key[2], text))
    return [
        _upright(tag.name, tag.kind) if tag.name else shown.get(key)
        for tag, key in zip(tags, keys, strict=True)
    ]


def _upright(name: str, kind: str) -> str:
    """Alexander von Humboldt for "Humboldt, Alexander von", as the volumes without tags have him."""
    name = " ".join(words.plain(name).split())
    match = _INVERTED.fullmatch(name) if kind == "person" else None
    return f"{match[2]} {match[1]}{match[3] or ''}" if match else name
