"""Which build is served. One small file says so, and replacing it is what publishes a build."""

import shlex
import time
from pathlib import Path
from typing import IO, Annotated

from pydantic import BaseModel, StringConstraints, ValidationError

from topoi.bundle import BUILD_ID, Bundle
from topoi.errors import TopoiError, Unavailable
from topoi.files import replacing
from topoi.locks import is_locked, lock, try_lock
from topoi.project import Project

PUBLISHED = "published.json"
BuildId = Annotated[str, StringConstraints(pattern=f"^{BUILD_ID}$")]


class Published(BaseModel):
    current: BuildId | None = None
    # The build that was served before.
    previous: BuildId | None = None
    # Every build that was ever published, oldest first; pruned ones have no folder.
    history: list[BuildId] = []


def published(project: Project) -> Published:
    path = project.builds / PUBLISHED
    try:
        return Published.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return Published()
    except ValidationError:
        raise Unavailable(f"{path} is damaged; restore a backup, or delete it and build again.") from None


def publish(project: Project, build: str) -> None:
    before = published(project)
    history = before.history if build in before.history else [*before.history, build]
    state = Published(current=build, previous=before.current, history=history)
    with replacing(project.builds / PUBLISHED) as draft:
        draft.write_text(state.model_dump_json(indent=2))


def current_build(project: Project) -> str:
    if not (build := published(project).current):
        folder = "" if project.folder == Path.cwd() else f" {shlex.quote(project.folder.name)}"
        raise Unavailable(f"This project has no build yet; run `topoi build{folder}`.")
    return build


def current_bundle(project: Project) -> Bundle:
    return Bundle(project.builds / current_build(project))


def cite_build(project: Project, build: str) -> None:
    """Keep a build from being pruned, because a finding rests on it."""
    with replacing(project.builds / f"{build}.cited") as draft:
        draft.touch()


def release_build(project: Project, build: str) -> None:
    (project.builds / f"{build}.cited").unlink(missing_ok=True)


def cited_builds(project: Project) -> set[str]:
    return {marker.stem for marker in project.builds.glob("[0-9]*.cited")}


def kept_builds(project: Project, state: Published | None = None) -> list[str]:
    """The served build; the one before, for requests under way and for `topoi rollback`; the cited ones."""
    state = state or published(project)
    wanted = dict.fromkeys([state.current, state.previous, *sorted(cited_builds(project), reverse=True)])
    return [build for build in wanted if build and (project.builds / build).is_dir()]


def _lock_file(project: Project, name: str) -> Path:
    project.builds.mkdir(parents=True, exist_ok=True)
    return project.builds / name


def sole_builder(project: Project) -> IO[str]:
    """The lock of the one process that may change a project's builds."""
    # Twice, since `is_building` takes the lock for an instant.
    for pause in (0, 0.2):
        time.sleep(pause)
        if building := try_lock(_lock_file(project, "lock")):
            return building
    raise TopoiError(f"Another build of {project.folder} is running; wait until it has finished.")


def is_building(project: Project) -> bool:
    return is_locked(project.builds / "lock")


def pruning_lock(project: Project, *, shared: bool) -> IO[str]:
    """Exclusive while builds are deleted; shared while one is read from end to end."""
    return lock(_lock_file(project, "pruning.lock"), shared=shared)
