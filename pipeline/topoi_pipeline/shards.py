"""The corpus between stages: metadata in memory, text on disk in pieces that one worker can hold."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from topoi.corpus import text_column
from topoi.files import Stamp

# A bundle brings SciPy, which takes longer to load than a book takes to read.
if TYPE_CHECKING:
    from topoi.bundle import Manifest


@dataclass(frozen=True)
class Shard:
    """A file with the `TEXTS` of consecutive pages. `digest` depends on their `text` alone."""

    path: Path
    pages: int
    digest: str

    def texts(self) -> pa.Array:
        return text_column(self.path, "text")

    def tagged(self) -> pa.Array:
        """For each page the names that its editors have marked, or null."""
        return text_column(self.path, "tagged")


@dataclass(frozen=True)
class Problem:
    """Something that could not be read as it stands. `fatal` stops a build unless it is told to skip."""

    source: str
    cause: str
    fatal: bool


@dataclass(frozen=True)
class Origin:
    """A source, which gave so many consecutive pages."""

    name: str
    format: str
    pages: int
    # All that it draws on, as they were before it was read.
    files: dict[Path, Stamp | None]


@dataclass(frozen=True)
class Corpus:
    # In the schema `topoi.corpus.PAGES`. Row i here is row i of every later table and matrix.
    pages: pa.Table
    shards: list[Shard]
    problems: list[Problem]
    origins: list[Origin]


def bundle_shards(folder: Path, manifest: "Manifest") -> list[Shard]:
    from topoi.bundle import text_path

    return [
        Shard(text_path(folder, number, manifest.format), part.pages, part.digest)
        for number, part in enumerate(manifest.text)
    ]
