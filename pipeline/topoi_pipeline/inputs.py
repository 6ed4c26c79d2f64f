"""All that a build is made from, so that a build from the same again can be left undone.

Nothing here reads a source or loads a reader. A false alarm costs little, since `build` then compares the
pages that it has read.
"""

import glob
import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Literal
from urllib.parse import quote, unquote_to_bytes

import pyarrow as pa
from pydantic import BaseModel, ValidationError

from topoi.builds import published
from topoi.files import fingerprint, replacing, stamp
from topoi.named_files import named_files
from topoi.names import Correction
from topoi.paths import asset, package_file
from topoi.project import Project
from topoi.solr.naming import index_name
from topoi_pipeline.shards import Corpus

RECORD = "inputs.json"
Part = Literal["sources", "settings", "lists", "corrections", "program"]
# To follow "changed:".
SPOKEN: dict[Part | Literal["build"], str] = {
    "sources": "the sources",
    "settings": "the settings",
    "lists": "the catalogue or a word list",
    "corrections": "the corrections of names",
    "program": "Topoi itself",
    "build": "the build's own files",
}


class Inputs:
    """As they are before anything is read, so that a change during a build is seen after it."""

    def __init__(self, project: Project, corrections: Sequence[Correction]) -> None:
        self.files = {file: stamp(file) for file in _source_files(project)}
        lists = (file for name in named_files(project.settings) for file in _walk(project.path(name), set()))
        self.parts: dict[Part, str] = {
            "sources": fingerprint([*self.files.values()], str(project.folder)),
            "settings": fingerprint(project.settings.model_dump_json()),
            "lists": _contents(lists),
            "corrections": fingerprint(list(map(list, corrections))),
            "program": _program(),
        }


class Record(BaseModel):
    """Of the last build that was published."""

    build: str
    parts: dict[Part, str]
    # Files that sources refer to and that lie elsewhere, and the folders of archives in the cache.
    linked: list[str]
    linked_stamps: str
    unpacked: list[str]
    # What was read from the sources, and whether some could not be.
    pages: str
    skipped: int
    kept_models: bool
    bundle: str
    # The files of its index in the project's own Solr.
    index: str | None = None

    @classmethod
    def of(
        cls,
        project: Project,
        build: str,
        inputs: Inputs,
        corpus: Corpus,
        unpacked: Iterable[Path],
        *,
        kept: bool,
    ) -> "Record":
        unpacked = list(unpacked)
        cache = project.cache.resolve()
        linked = {
            path: before
            for origin in corpus.origins
            for path, before in origin.files.items()
            if path not in inputs.files and not (unpacked and path.is_relative_to(cache))
        }
        return cls(
            build=build,
            parts=inputs.parts,
            linked=list(map(_written, linked)),
            linked_stamps=fingerprint([*linked.values()]),
            unpacked=list(map(_written, unpacked)),
            pages=pages_digest(corpus),
            skipped=sum(problem.fatal for problem in corpus.problems),
            kept_models=kept,
            bundle=_bundle_files(project, build),
            index=index_files(project, build),
        )

    def changes(self, project: Project, inputs: Inputs) -> set[Part | Literal["build"]]:
        found: set[Part | Literal["build"]] = {
            part for part, now in inputs.parts.items() if self.parts.get(part) != now
        }
        # Facsimiles are served from the unpacked archives.
        whole = all(_path(folder).is_dir() for folder in self.unpacked)
        if not whole or fingerprint([stamp(_path(path)) for path in self.linked]) != self.linked_stamps:
            found.add("sources")
        if _bundle_files(project, self.build) != self.bundle:
            found.add("build")
        return found

    def suits(self, *, skip_unreadable: bool, keep_models: bool) -> bool:
        """Whether these options would make the same build of the same inputs."""
        return (skip_unreadable or not self.skipped) and (keep_models or not self.kept_models)

    def save(self, project: Project) -> None:
        # The build is published by now. Without its record, the next one merely takes longer.
        with suppress(OSError), replacing(project.builds / RECORD) as draft:
            draft.write_text(self.model_dump_json())


def last_record(project: Project) -> Record | None:
    try:
        return Record.model_validate_json((project.builds / RECORD).read_bytes())
    except (OSError, ValidationError):
        return None


def served_record(project: Project) -> Record | None:
    """None if the served build is not the last one made, as after a rollback."""
    record = last_record(project)
    return record if record and record.build == published(project).current else None


def pages_digest(corpus: Corpus) -> str:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, corpus.pages.schema) as stream:
        stream.write_table(corpus.pages)
    unread = [(problem.source, problem.cause) for problem in corpus.problems if problem.fatal]
    return fingerprint(memoryview(sink.getvalue()), _contents(shard.path for shard in corpus.shards), unread)


def index_files(project: Project, build: str) -> str | None:
    """None if the project's own Solr has none. Lucene never changes a file that it has finished."""
    cores = project.solr.glob(f"{index_name(project.builds / build)}*")
    return _listing(file for core in cores for file in _walk(core, set()) if file.suffix != ".lock")


def _bundle_files(project: Project, build: str) -> str:
    paths = [project.builds / build, *sorted(project.builds.glob(f"*/{build}.*"))]
    return _listing(file for path in paths for file in _walk(path, set())) or ""


def _listing(files: Iterable[Path]) -> str | None:
    # Not the time of the last change of status, which a further hard link alters.
    found = [(file.name, *(stamp(file) or ())[1:3]) for file in files]
    return fingerprint(found) if found else None


def _contents(files: Iterable[Path]) -> str:
    digests = []
    for file in files:
        with suppress(OSError), file.open("rb") as opened:
            digests.append(hashlib.file_digest(opened, "sha256").hexdigest())
    return fingerprint(digests)


def _program() -> str:
    """From the code itself, since a number that someone has to raise is forgotten."""
    folders = package_file("topoi"), package_file("topoi_pipeline"), asset("solr_conf")
    passed = {package_file("topoi", name) for name in ("locale", "assets")}
    files = (file for folder in folders for file in _walk(folder, passed))
    needed = (re.split(r"[^\w.-]", each)[0] for each in metadata.requires("topoi") or () if ";" not in each)
    return fingerprint(_contents(files), [metadata.version(name) for name in needed])


def _source_files(project: Project) -> Iterator[Path]:
    """Every file that may be read, and some that are not."""
    own = project.builds, project.folder / "corpus.toml", *project.state.glob(f"{project.workspace.name}*")
    passed = {path.resolve() for path in (*own, *map(project.path, named_files(project.settings)))}
    written = {project.builds.resolve(), project.cache.parent.resolve()}
    for setting in project.settings.sources:
        for match in project.matches(setting):
            path = match.resolve() if match.is_dir() else match.parent.resolve() / match.name
            if written.isdisjoint(path.parents):
                yield from _walk(path, passed)
        if (path := project.path(setting)).is_file():
            # What accompanies a file bears its name, as a HathiTrust volume's METS does.
            for beside in sorted(
                path.parent.resolve().glob(f"{glob.escape(path.name.partition('.')[0])}[._]*")
            ):
                yield from _walk(beside, passed) if beside.is_file() else ()


def _walk(path: Path, passed: set[Path]) -> Iterator[Path]:
    """Through links too, but never in a circle; and past hidden files."""
    if path in passed:
        return
    try:
        entries = sorted(os.scandir(path), key=lambda entry: entry.name)
    except OSError:
        yield from [path] * os.path.lexists(path)
        return
    passed.add(path)
    for entry in entries:
        if entry.name.startswith(".") or entry.name == "__pycache__":
            continue
        if Path(entry).is_dir() if entry.is_symlink() else entry.is_dir():
            yield from _walk(Path(entry).resolve(), passed)
        elif (file := Path(entry)) not in passed:
            yield file


def _written(path: Path) -> str:
    """A file's name need not be Unicode."""
    return quote(os.fsencode(path))


def _path(written: str) -> Path:
    return Path(os.fsdecode(unquote_to_bytes(written)))
