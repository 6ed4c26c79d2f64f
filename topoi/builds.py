"""Which build is served. One small file says so, and replacing it is what publishes a build."""

from pydantic import BaseModel

from topoi.bundle import Bundle
from topoi.errors import Unavailable
from topoi.files import replacing
from topoi.project import Project


class Published(BaseModel):
    current: str | None = None
    # Every build that was ever published, oldest first; pruned ones have no folder.
    history: list[str] = []


def published(project: Project) -> Published:
    try:
        return Published.model_validate_json((project.builds / "published.json").read_bytes())
    except FileNotFoundError:
        return Published()


def publish(project: Project, build: str) -> None:
    history = published(project).history
    state = Published(current=build, history=history if build in history else [*history, build])
    with replacing(project.builds / "published.json") as draft:
        draft.write_text(state.model_dump_json(indent=2))


def current_build(project: Project) -> str:
    if not (build := published(project).current):
        raise Unavailable(f"This project has no build yet; run `topoi build {project.folder.name}`.")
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
    return {marker.stem for marker in project.builds.glob("*.cited")}
