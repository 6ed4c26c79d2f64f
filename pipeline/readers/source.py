"""What a reader is given, and the steps that turn any reader's text into pages."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from pipeline.readers import limits
from pipeline.readers.chunking import chunks
from pipeline.readers.decoding import clean
from pipeline.readers.hyphens import join_pages
from pipeline.shards import Problem
from topoi.corpus import Page, Volume
from topoi.errors import TopoiError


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


@dataclass(slots=True)
class Leaf:
    """A printed page, or a stretch of text, before it has an id."""

    text: str
    label: str | None = None
    chapter: str | None = None
    url: str | None = None
    image: str | None = None
    # The end of its id, if that is not its position.
    key: str | None = None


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
            yield replace(page, id=f"{page.id}~{number}", text=chunk)


def paged(volume: Volume, leaves: Iterable[Leaf], options: Options) -> Iterator[Page]:
    """A page for each leaf, blank ones included."""
    held = None
    for number, leaf in enumerate(leaves, 1):
        text = clean(leaf.text).strip()
        if held:
            before, text = join_pages(held.text, text)
            yield from bounded(held if before is held.text else replace(held, text=before), options)
        page_id = f"{volume.id}-{leaf.key or number}"
        held = Page(page_id, volume, leaf.label or str(number), text, leaf.chapter, leaf.url, leaf.image)
    if held:
        yield from bounded(held, options)


def chunked(volume: Volume, sections: Iterable[Leaf], options: Options) -> Iterator[Page]:
    """Chunks of a text without pages; none runs over the end of a section."""
    leaves = (
        replace(section, text=chunk)
        for section in sections
        for chunk in chunks([section.text], options.chunk_words)
    )
    return paged(volume, leaves, options)


def listing(names: Iterable[object], shown: int = 20) -> str:
    """Names for a message."""
    every = [str(name) for name in names]
    return ", ".join(every[:shown]) + (f" and {len(every) - shown:,} more" if len(every) > shown else "")
