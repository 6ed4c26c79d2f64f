"""One page, to be read."""

from dataclasses import dataclass
from urllib.parse import quote

import numpy as np

from topoi.arrays import row_of
from topoi.i18n import _
from topoi.names import KINDS
from topoi_app.research.corpus.asides import asides_of
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.following import follow_page
from topoi_app.research.corpus.topics import TopicId, largest
from topoi_app.research.matching.passages import Marker, Segment
from topoi_app.research.matching.references import Reference, references
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.query import Query
from topoi_app.research.question.wording import as_seed
from topoi_app.research.views.asides import Note, grouped, numbered, with_calls
from topoi_app.research.views.search import WeightedTopic, topic_weights_on

STRONGEST = 4
_LIKE_WORDS, _LIKE_TOPICS = 8, 4


@dataclass(frozen=True)
class PageView(Reference):
    build: str
    notices: list[str]
    text: str
    segments: list[Segment]
    # What is set apart from the text, such as the editors' notes.
    asides: list[Note]
    words: int
    ocr: float | None
    image: str | None
    # p(topic | page) for every stored topic, and the page's words in each model (N).
    mixtures: dict[str, float]
    sizes: dict[str, int]
    selected: dict[str, float]
    strongest: dict[str, list[WeightedTopic]]
    # Persons, places and organisations.
    names: dict[str, list[str]]
    previous: str | None
    next: str | None
    copies: int
    similar: str | None

    def stretches(self) -> list[tuple[list[Segment], Note | None]]:
        return with_calls(self.segments, self.asides)

    def groups(self) -> dict[str, list[Note]]:
        return grouped(self.asides)


def find_row(build: Build, page: str) -> int:
    return follow_page(build, build.id, page).row


def page_view(selection: Selection, page: str, earlier: str = "") -> PageView:
    """`earlier` is the build in which the page had that id."""
    build = selection.build
    row, same_text = follow_page(build, earlier, page)
    changed = _(
        "The text has been corrected or cut anew since this link was made; "
        "this page has the largest part of it."
    )
    (reference,), (text,) = references(build, [row]), build.bundle.texts([row])
    details = build.bundle.pages.slice(row, 1).to_pylist()[0]
    mixtures = {name: topics.model.mixture(row) for name, topics in build.models.items()}
    volume = build.cells.rows_of(reference.volume)
    position = int(volume.searchsorted(row))
    neighbours = [
        build.bundle.pages["id"][int(volume[i])].as_py() if 0 <= i < len(volume) else None
        for i in (position - 1, position + 1)
    ]
    return PageView(
        **vars(reference),
        build=build.id,
        notices=[*selection.notices, *[changed] * (not same_text)],
        text=text,
        segments=Marker.of(selection).find(text).segments(),
        asides=numbered(asides_of(build, [row])[0]),
        words=details["length"],
        ocr=details["ocr"],
        image=f"images/{quote(reference.id, safe='')}?build={build.id}"
        if (details["image"] or "").startswith("/")
        else details["image"],
        mixtures={f"{name}:{topic}": p for name, mixture in mixtures.items() for topic, p in mixture.items()},
        sizes={name: int(topics.model.lengths[row]) for name, topics in build.models.items()},
        selected=topic_weights_on(selection, row),
        strongest={
            name: [
                WeightedTopic(build.card(TopicId(name, t)), mixture[t])
                for t in sorted(mixture, key=mixture.__getitem__, reverse=True)[:STRONGEST]
            ]
            for name, mixture in mixtures.items()
        },
        names=_names(build, row),
        previous=neighbours[0],
        next=neighbours[1],
        copies=int(build.copies[details["original"]]),
        similar=_similar(build, row, reference.id),
    )


def _names(build: Build, row: int) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {kind: [] for kind in KINDS}
    if build.bundle.names:
        columns, counts = row_of((names := build.names()).counts, row)
        for kind, text in map(names.name, columns[np.argsort(-counts, kind="stable")].tolist()):
            found[kind].append(text)
    return found


def _similar(build: Build, row: int, page: str) -> str | None:
    """A search for the page's most telling words and topics, which she can then edit like any other."""
    telling: dict[str, float] = {}
    strong: dict[str, float] = {}
    for name, topics in build.models.items():
        columns, counts = row_of(topics.model.bags.counts, row)
        rarity = np.log(topics.model.topic_sizes.sum() / (topics.word_totals[columns] + 10))
        worth = np.sqrt(counts) * np.maximum(rarity, 0.01)
        telling |= {
            as_seed(topics.model.bags.words[columns[i]]): worth[i] for i in largest(worth, _LIKE_WORDS)
        }
        numbers, held = row_of(topics.model.mixtures, row)
        # More words, and a rarer topic, say more about the page.
        surprise = held * np.log(topics.model.topic_sizes.sum() / topics.model.topic_sizes[numbers])
        strong |= {
            f"{name}:{number}": value
            for number, value in zip(numbers.tolist(), surprise.tolist(), strict=True)
        }
    parts = [
        *sorted(telling, key=telling.__getitem__)[-_LIKE_WORDS:][::-1],
        *sorted(strong, key=strong.__getitem__)[-_LIKE_TOPICS:],
    ]
    return (
        Query(
            concept=[",".join(parts)], build=build.id, filter=["-" + build.fields.ours("copies", page)]
        ).link("search")
        if strong
        else None
    )
