"""What a reader is given, and the steps that turn any reader's text into pages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from topoi.corpus import Aside, Date, Page, Volume
from topoi.errors import TopoiError
from topoi.tei_settings import TeiSettings
from topoi_pipeline.readers import limits
from topoi_pipeline.readers.chunking import chunks
from topoi_pipeline.readers.decoding import clean
from topoi_pipeline.readers.hyphens import join_pages
from topoi_pipeline.shards import Problem


class NoText(TopoiError):
    """A sound file that holds no text. It stops a build only if it was named as a source itself."""


@dataclass(frozen=True, slots=True)
class File:
    path: Path
    # For ids and messages: free of the place where the project or the cache lies.
    name: PurePosixPath
    format: str = ""
    # Named as a source, rather than found in a folder.
    named: bool = False


@dataclass(frozen=True)
class Source:
    """What is read in one go: a volume, or a table of many."""

    id: str
    name: PurePosixPath
    format: str
    files: tuple[File, ...]
    # Files that it draws on: the pages of a METS file, and images.
    linked: tuple[Path, ...] = ()
    manifest: File | None = None
    # What its name or its folder's says.
    date: Date | None = None
    dated_by: str | None = None
    # The TEI corpora that include it, the nearest first.
    within: tuple[Path, ...] = ()

    @property
    def path(self) -> Path:
        return self.files[0].path

    def problem(self, cause: str, fatal: bool) -> Problem:
        return Problem(str(self.name), cause, fatal)


@dataclass(frozen=True)
class Options:
    """The settings that reading depends on."""

    chunk_words: int = 300
    columns: dict[str, str] = field(default_factory=dict)
    language: str = "und"
    encoding: str | None = None
    sheets: bool = False
    tei: TeiSettings = field(default_factory=TeiSettings)


@dataclass(slots=True)
class Leaf:
    """A printed page, or a stretch of text, before it has an id."""

    text: str
    label: str | None = None
    chapter: str | None = None
    url: str | None = None
    image: str | None = None
    # Footnotes follow the text, but do not come between the halves of its last word.
    notes: str = ""
    # The end of its id, if that is not its position.
    key: str | None = None
    # ALTO spells out a word that is divided between two pages on the first; `remainder` is its second half.
    completes_word: bool = False
    remainder: str | None = None
    article: bool = False
    asides: tuple[Aside, ...] = ()


Reading = Iterator[Page | Problem]


def bounded(page: Page, options: Options) -> Iterator[Page]:
    """The page, or its chunks if it is far longer than any printed page."""
    text = page.text
    if len(text) < 2 * limits.PAGE_WORDS or (
        len(text) <= limits.PAGE_CHARACTERS and len(text.split()) <= limits.PAGE_WORDS
    ):
        yield page
    else:
        for number, chunk in enumerate(chunks([text], options.chunk_words), 1):
            asides = page.asides if number == 1 else ()
            yield replace(page, id=f"{page.id}~{number}", text=chunk, asides=asides)


def _mended(leaves: Iterable[Leaf]) -> Iterator[Leaf]:
    """A word that is divided between two pages goes whole to the first."""
    held = None
    for leaf in leaves:
        leaf.text = clean(leaf.text).strip()
        if held and held.completes_word and leaf.remainder:
            half = rf"(?<!\S){re.escape(clean(leaf.remainder))}(?!\S) ?"
            leaf.text = re.sub(half, "", leaf.text, count=1).strip()
        elif held:
            held.text, leaf.text = join_pages(held.text, leaf.text)
        if held:
            yield held
        held = leaf
    if held:
        yield held


def _with_notes(leaf: Leaf) -> str:
    return f"{leaf.text}\n\n{clean(leaf.notes)}".strip() if leaf.notes else leaf.text


def paged(volume: Volume, leaves: Iterable[Leaf], options: Options, *, chunk: bool = False) -> Iterator[Page]:
    """A page for each leaf, blank ones included."""
    for number, leaf in enumerate(_mended(leaves), 1):
        page_id, label = f"{volume.id}-{leaf.key or number}", leaf.label or str(number)
        text = _with_notes(leaf)
        where = leaf.chapter, leaf.url, leaf.image
        yield from bounded(
            Page(page_id, volume, label, text, *where, chunk, leaf.article, leaf.asides), options
        )


def chunked(volume: Volume, sections: Iterable[Leaf], options: Options) -> Iterator[Page]:
    """Chunks of a text without pages; none runs over the end of a section."""
    leaves = (
        Leaf(chunk, chapter=section.chapter, asides=() if number else section.asides)
        for section in sections
        for number, chunk in enumerate(chunks([_with_notes(section)], options.chunk_words))
    )
    return paged(volume, leaves, options, chunk=True)


def listing(names: Iterable[object], shown: int = 20) -> str:
    """Names for a message."""
    every = [str(name) for name in names]
    return ", ".join(every[:shown]) + (f" and {len(every) - shown:,} more" if len(every) > shown else "")


def chapter_name(beginning: Sequence[tuple[str, ...]], running: tuple[str, ...]) -> str | None:
    """A page belongs to the first chapter that begins on it, or else to the one that runs through it.

    A chapter is given as the headings that lead to it.
    """
    path = beginning[0] if beginning else running
    for other in beginning[1:]:
        path = other if other[: len(path)] == path else path
    return " / ".join(heading[:200] for heading in path[:3]) or None
