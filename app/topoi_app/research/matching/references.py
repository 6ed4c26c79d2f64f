"""What a page is called wherever it is listed or cited."""

from dataclasses import dataclass

from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.topics import TopicId
from topoi_app.research.matching.passages import Marker, Segment


@dataclass(frozen=True)
class Reference:
    id: str
    volume: str
    page: str
    # Whether `page` counts chunks, since the source has no pages.
    chunk: bool
    title: str
    date: str | None
    year: int | None
    chapter: str | None
    # The library's own address for it; readers keep none but http and https.
    url: str | None
    metadata: dict[str, list[str]]


@dataclass(frozen=True)
class Sample(Reference):
    snippet: list[Segment]


def references(build: Build, rows: list[int]) -> list[Reference]:
    pages = build.bundle.pages.select(list(Reference.__annotations__)).take(rows).to_pylist() if rows else []
    return [
        Reference(
            **page | {"title": page["title"] or page["volume"], "metadata": dict(page["metadata"] or ())}
        )
        for page in pages
    ]


def samples(build: Build, wanted: list[tuple[list[int], Marker]], length: int = 30) -> list[list[Sample]]:
    """For each list of rows, those pages with the passages that its marker finds."""
    return [
        [
            Sample(**vars(reference), snippet=marker.find(text).passage(length))
            for reference, text in zip(references(build, rows), build.bundle.texts(rows), strict=True)
        ]
        for rows, marker in wanted
    ]


def topic_samples(build: Build, topics: list[TopicId], count: int) -> list[list[Sample]]:
    """The pages that show each topic best, one from each work."""
    wanted = []
    for topic in topics:
        marker = Marker(build)
        marker.add_topic(topic)
        wanted.append(
            (distinct(build, build.models[topic.model].top_pages(topic.number, 30 * count))[:count], marker)
        )
    return samples(build, wanted)


def distinct(build: Build, rows: list[int]) -> list[int]:
    """The same rows less reprints of one another, with the first page of each work moved to the front."""
    originals, works = build.bundle.column("original"), build.bundle.column("work")
    rows = sorted(
        {originals[row]: row for row in reversed(rows)}.values(),
        key={row: at for at, row in enumerate(rows)}.__getitem__,
    )
    firsts = set({works[row]: row for row in reversed(rows)}.values())
    return sorted(rows, key=lambda row: row not in firsts)
