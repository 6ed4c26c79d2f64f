"""The placebos' corpora: real text, dealt at random to formats and doses, so that the truth is known."""

import csv
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from topoi_pipeline.readers.decoding import lines

Row = dict[str, Any]
PLANTED = ["Frankreich", "Europa"]
# The median words of a page, and the spread of their logarithm. The first two do not overlap.
FORMATS = {"short": (100, 0.1), "long": (400, 0.1), "shorter": (160, 0.5), "longer": (280, 0.5)}
OFFENCES = {
    "killing": {"murder", "manslaughter", "infanticide"},
    "deception": {"fraud", "forgery", "perjury", "bankrupcy"},
}
LOTS = 200


def _rows(path: Path) -> list[Row]:
    with closing(lines(path)) as file:
        return list(map(orjson.loads, file))


def _grouped(rows: list[Row], key: Callable[[Row], str]) -> list[list[Row]]:
    found = defaultdict(list)
    for row in rows:
        found[key(row)].append(row)
    return list(found.values())


def cut(row: Row, words: list[str], median: int, spread: float, random: np.random.Generator) -> Iterator[Row]:
    start = page = 0
    while start < len(words):
        end, page = start + max(1, round(median * random.lognormal(0, spread))), page + 1
        yield row | {"id": f"{row['volume']}-{page}", "page": str(page), "text": " ".join(words[start:end])}
        start = end


def novels(data: Path) -> Iterator[Row]:
    """As they are, for Topoi to cut."""
    for row in _rows(data / "novels" / "novels.jsonl.xz"):
        yield row | {"unit": row["volume"]}


def recut(data: Path) -> Iterator[Row]:
    """The first half of each novel in four formats, each with a decade of its own."""
    random = np.random.default_rng(1)
    for row in novels(data):
        for place, (name, shape) in enumerate(FORMATS.items()):
            own = {"volume": f"{row['volume']}-{name}", "format": name, "year": 1800 + 10 * place}
            yield from cut(row | own | {"work": row["unit"]}, row["text"].split()[:12_500], *shape, random)


def bailey(data: Path) -> Iterator[Row]:
    """A third of the sessions are cut into pages of about 120 words, regardless of where trials end."""
    random = np.random.default_rng(1)
    with closing(lines(data / "old-bailey" / "labels.csv")) as file:
        labels = {row["id"]: set(row["offences"].split()) for row in csv.DictReader(file)}
    sessions = _grouped(_rows(data / "old-bailey" / "pages.jsonl.xz"), lambda row: row["volume"])
    for trials, place in zip(sessions, random.permutation(len(sessions)), strict=True):
        shared = {name: trials[0][name] for name in ("volume", "title", "date")} | {
            "unit": trials[0]["volume"]
        }
        if place % 3:
            for trial in trials:
                offences = [name for name, own in OFFENCES.items() if own & labels[trial["id"]]]
                yield trial | shared | {"format": "whole", "offence": "+".join(offences)}
        else:
            words = [word for trial in trials for word in trial["text"].split()]
            yield from cut(shared | {"format": "cut"}, words, 120, 0.4, random)


def textbooks(data: Path) -> Iterator[Row]:
    """Half of the works lose the planted words on half of their pages; a third have pages joined in twos.

    A work is here the authors with the main title, whatever Topoi makes of them.
    """
    random = np.random.default_rng(1)
    rows = _rows(data / "textbooks" / "pages.jsonl.xz")
    works = _grouped(rows, lambda row: re.match(r".*?: [^.;]*|.*", row["title"])[0])
    for work, place in zip(works, random.permutation(len(works)).tolist(), strict=True):
        halved, joined = place % 2, 1 + (place % 3 == 0)
        own = {
            "unit": str(place),
            "lot": str(random.integers(LOTS)),
            "format": "joined" if joined > 1 else "single",
            "dose": "half" if halved else "full",
        }
        for pages in _grouped(work, lambda row: row["volume"]):
            texts = [page["text"] for page in pages]
            for word in PLANTED * halved:
                texts = [re.sub(rf"(?i)\b{word}", "Land", t) if random.random() < 0.5 else t for t in texts]
            for first in range(0, len(pages), joined):
                yield pages[first] | own | {"text": " ".join(texts[first : first + joined])}


# With the language of each.
CORPORA = {
    "novels": (novels, "de"),
    "recut": (recut, "de"),
    "bailey": (bailey, "en"),
    "textbooks": (textbooks, "de"),
}
