"""What the pages of every build were, kept for good, so that an old page id can find its text.

builds/anchors/BUILD.parquet        one row a page: its id and volume, and digests of its description
builds/anchors/text-DIGEST.parquet  the sketches of one part of the text; builds share those that are equal
builds/anchors/first                the build that was served when the project left release 0.1.0
"""

import re
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from topoi.builds import kept_builds, published
from topoi.bundle import BUILD_ID, Bundle
from topoi.corpus import text_column
from topoi.errors import Unavailable
from topoi.files import replacing
from topoi.project import Project
from topoi.sketches import digest, sketch

ANCHORS = "anchors"
DESCRIPTION = ("title", "date", "metadata")


class Anchors:
    def __init__(self, path: Path) -> None:
        self.pages = parquet.read_table(path)
        self.parts = [path.with_name(name) for name in self.pages.schema.metadata[b"text"].decode().split()]

    @cached_property
    def digests(self) -> np.ndarray:
        return self._read("digest").to_numpy()

    @cached_property
    def seals(self) -> np.ndarray:
        """One number for each page's text, title and date."""
        return self.digests + 3 * self.pages["title"].to_numpy() + 5 * self.pages["date"].to_numpy()

    def samples(self) -> pa.ListArray:
        return self._read("sample").combine_chunks()

    def _read(self, column: str) -> pa.ChunkedArray:
        return pa.concat_tables(parquet.read_table(part, columns=[column]) for part in self.parts)[column]


def _path(project: Project, name: str) -> Path:
    return project.builds / ANCHORS / f"{name}.parquet"


def save_sketches(project: Project, bundle: Bundle) -> list[Path]:
    parts = [_path(project, f"text-{part.digest}") for part in bundle.manifest.text]
    for number, part in enumerate(parts):
        if not part.exists():
            _write(sketch(text_column(bundle.text_path(number), "text")), part)
    return parts


def save_anchors(project: Project, bundle: Bundle) -> None:
    parts = save_sketches(project, bundle)
    columns = {name: bundle.pages[name] for name in ("id", "volume")}
    columns |= {name: _digests(bundle.pages[name]) for name in DESCRIPTION}
    _write(
        pa.table(columns, metadata={"text": " ".join(part.name for part in parts)}), _path(project, bundle.id)
    )


def _digests(column: pa.ChunkedArray) -> pa.Array:
    """0 where there is no value."""
    values = (repr(sorted(each)) if each and isinstance(each, list) else each for each in column.to_pylist())
    return pa.array((digest(value) if value else 0 for value in values), pa.int64())


def _write(table: pa.Table, path: Path) -> None:
    with replacing(path) as draft:
        parquet.write_table(table, draft, compression="zstd", use_dictionary=False)


def load_anchors(project: Project, build: str) -> Anchors | None:
    """None if the project never had that build, or pruned it before there were anchors."""
    if not re.fullmatch(BUILD_ID, build):
        return None
    if not _path(project, build).exists() and (project.builds / build).is_dir():
        save_anchors(project, Bundle(project.builds / build))
    return Anchors(path) if (path := _path(project, build)).exists() else None


def first_anchored(project: Project) -> str | None:
    """The build that page ids mean if they were stored without one."""
    path = project.builds / ANCHORS / "first"
    return path.read_text() if path.exists() else published(project).current


def anchor_kept_builds(project: Project) -> None:
    """Those of release 0.1.0 have no anchors, and must get them before they are replaced or pruned."""
    if (first := first_anchored(project)) and not _path(project, first).exists():
        with replacing(project.builds / ANCHORS / "first") as draft:
            draft.write_text(first)
    for build in kept_builds(project):
        try:
            if not _path(project, build).exists():
                save_anchors(project, Bundle(project.builds / build))
        except (Unavailable, FileNotFoundError, pa.ArrowInvalid):
            # Building again is what mends a damaged build.
            continue
