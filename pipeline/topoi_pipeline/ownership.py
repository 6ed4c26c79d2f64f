"""Whose a state folder is, where it lies apart from the project.

No path can tell, since every container has its project at one path; nor an id, since the project's folder
may be read-only, and a new project often starts from a copy of another's `corpus.toml`. So the text
decides: a state is the project's whose sources hold the pages of the served build.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from pydantic import BaseModel, ValidationError
from rich.console import Console

from topoi.access import is_more_open
from topoi.builds import PUBLISHED, Published, published
from topoi.bundle import Manifest
from topoi.errors import TopoiError
from topoi.files import fingerprint, replacing, scratch_folder
from topoi.project import Project
from topoi.settings import Settings, load_settings
from topoi_pipeline.readers.plan import plan
from topoi_pipeline.readers.read import read_sources
from topoi_pipeline.runner import running
from topoi_pipeline.shards import Shard, bundle_shards

OWNER = "owner.json"
_FILES_SAMPLED = 20
_PAGES_SAMPLED = 200
_RUN = 8
# Of the served pages, how many must be found under the same title, and under another.
_ENOUGH = {True: 0.1, False: 0.5}


class Owner(BaseModel):
    """The project as it was when it last opened the state. While it stays so, nothing is read."""

    title: str
    language: str
    sources: list[str]
    access: str
    # Of the first few source files; None if nothing is known of them.
    files: list[str] | None = None

    @classmethod
    def of(cls, settings: Settings, files: list[str] | None = None) -> "Owner":
        return cls(**settings.model_dump(include=set(cls.model_fields)), files=files)

    def changes(self, other: "Owner") -> int:
        return sum(
            getattr(self, name) != getattr(other, name) for name in ("title", "language", "sources", "access")
        )


def check_state(project: Project) -> None:
    """Refuse a project that is not the one whose builds and workspace the state folder holds."""
    now = Owner.of(project.settings, _first_files(project))
    try:
        before = Owner.model_validate_json((project.state / OWNER).read_bytes())
    except (FileNotFoundError, ValidationError):
        before = None
    if before == now:
        return
    build = published(project).current
    served = project.builds / build if build and (project.builds / build).is_dir() else None
    if served:
        before = before or Owner.of(_manifest(served).settings)
    if before and (served or project.workspace.exists()) and not _is_same(project, now, before, served):
        raise TopoiError(
            f"{project.state} holds the builds and saved work of another project (“{before.title}”); "
            "give this one a TOPOI_STATE_DIR of its own, or in Compose a COMPOSE_PROJECT_NAME. "
            "If it is the same project, much changed, say so with `topoi claim`."
        )
    # On a full disk, the next command looks again.
    with suppress(OSError):
        claim_state(project)


def check_backup(project: Project, backup: Path) -> None:
    """Refuse to make an unpacked backup the state of another project."""
    build = Published.model_validate_json((backup / "builds" / PUBLISHED).read_bytes()).current
    now, before = (
        Owner.of(project.settings, _first_files(project)),
        Owner.of(load_settings(backup / "corpus.toml")),
    )
    if not _is_same(project, now, before, backup / "builds" / build if build else None):
        raise TopoiError(
            f"This is a backup of another project (“{before.title}”) than the one in {project.folder}; "
            "restore it into an empty folder."
        )


def claim_state(project: Project) -> None:
    if project.has_state_apart:
        with replacing(project.state / OWNER) as draft:
            draft.write_text(
                Owner.of(project.settings, _first_files(project)).model_dump_json(indent=2), "utf-8"
            )


def _is_same(project: Project, now: Owner, before: Owner, served: Path | None) -> bool:
    opens = is_more_open(now.access, before.access)
    if served and now.files:
        manifest = _manifest(served)
        built = bundle_shards(served, manifest)
        # Not in the cache, where a stranger's text would stay.
        with scratch_folder(project.state) as scratch:
            if sources := _read(project, manifest.settings, scratch):
                # A public excerpt or an anonymised edition must not show the original.
                if opens:
                    return set(_digests(built)) <= set(_digests(sources))
                return _is_found(_sample(built), sources, _ENOUGH[now.title == before.title])
    # With no text to go by, one change at a time is an edit; but sources that vanish open nothing.
    return now.changes(before) <= 1 and not (opens and before.files and now.files != before.files)


def _manifest(build: Path) -> Manifest:
    """Of any format, since nothing of a stranger's may be migrated."""
    try:
        return Manifest.model_validate_json((build / "manifest.json").read_bytes())
    except (OSError, ValidationError):
        raise TopoiError(
            f"The build in {build} is damaged, so Topoi cannot tell whose it is; "
            "if it is this project's, say so with `topoi claim`."
        ) from None


def _first_files(project: Project) -> list[str]:
    found = []
    for setting in project.settings.sources:
        for file in islice(_files(project.matches(setting)), _FILES_SAMPLED):
            with suppress(OSError), file.open("rb") as opened:
                found.append(fingerprint(file.stat().st_size, opened.read(2**16)))
    return found


def _files(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if path.is_file():
            yield path
        for folder, folders, names in os.walk(path):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            files = (
                Path(folder, name) for name in sorted(names) if not name.startswith((".", "corpus.toml"))
            )
            yield from filter(Path.is_file, files)


def _read(project: Project, built: Settings, cache: Path) -> list[Shard]:
    """Cut as the build's pages were."""
    alike = Project(project.folder, project.settings.model_copy(update={"chunk_words": built.chunk_words}))
    with suppress(TopoiError), running(cache, Console(stderr=True)) as runner:
        return read_sources(*plan(alike, runner), alike, runner).shards
    return []


def _texts(shards: list[Shard]) -> Iterator[list[str]]:
    return (words for shard in shards for text in shard.texts().to_pylist() if (words := text.split()))


def _digests(shards: list[Shard]) -> Iterator[int]:
    return (hash(tuple(words)) for words in _texts(shards))


def _sample(shards: list[Shard]) -> list[list[str]]:
    step = 1 + sum(shard.pages for shard in shards) // _PAGES_SAMPLED
    return list(islice(_texts(shards), 0, None, step))


def _is_found(pages: list[list[str]], sources: list[Shard], enough: float) -> bool:
    """A page is found with a third of its runs of words, so that it may have been corrected or cut anew."""
    runs = [
        {tuple(words[at : at + _RUN]) for at in range(0, max(1, len(words) - _RUN + 1), _RUN)}
        for words in pages
    ]
    unseen = set().union(*runs)
    firsts = {run[0] for run in unseen}
    for shard in sources:
        for words in _texts([shard]):
            unseen.difference_update(
                [tuple(words[at : at + _RUN]) for at, word in enumerate(words) if word in firsts]
            )
        if sum(3 * len(its - unseen) >= len(its) for its in runs) >= enough * len(runs):
            return True
    return False
