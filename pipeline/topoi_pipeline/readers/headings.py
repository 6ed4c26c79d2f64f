"""Chapters from the headings of a text that has no pages."""

from collections.abc import Iterable

from topoi_pipeline.readers.decoding import squeeze
from topoi_pipeline.readers.hyphens import join_hyphens
from topoi_pipeline.readers.source import Leaf, chapter_name

_LEVELS = 3


def headed(paragraphs: Iterable[tuple[int, str]]) -> list[Leaf]:
    """A leaf for each section. A paragraph comes with its level as a heading, or 0."""
    sections: list[tuple[dict[int, str], list[str]]] = [({}, [])]
    for level, text in paragraphs:
        if text and 0 < level <= _LEVELS:
            above = {one: heading for one, heading in sections[-1][0].items() if one < level}
            sections.append((above | {level: squeeze(text)}, []))
        sections[-1][1].append(text)
    return [
        Leaf(join_hyphens("\n\n".join(filter(None, texts))), chapter=chapter_name([], tuple(path.values())))
        for path, texts in sections
    ]
