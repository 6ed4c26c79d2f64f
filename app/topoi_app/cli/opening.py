"""`topoi open`: from files to the portal."""

import re
import shlex
import shutil
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from topoi.errors import TopoiError
from topoi.files import fingerprint
from topoi.paths import opened_projects
from topoi_app.cli.building import SkipUnreadable, build, open_project
from topoi_app.cli.corpus import Language, is_project, start_project
from topoi_app.cli.serving import Browser, Port, serve

if TYPE_CHECKING:
    from topoi.project import Project


def open_(
    paths: Annotated[list[Path], typer.Argument(help="Files, folders or archives; or one project.")],
    project: Annotated[
        Path | None, typer.Option(help="Where to keep the project. Default: in your own data folder.")
    ] = None,
    language: Language = None,
    skip_unreadable: SkipUnreadable = False,
    port: Port = None,
    browser: Browser = True,
) -> None:
    """Go from files to the portal: init, build and serve in one, each only where it is needed."""
    paths = [path.expanduser() for path in paths]
    if missing := next((path for path in paths if not path.exists()), None):
        raise TopoiError(f"{missing} does not exist; name the files or folders with your texts.")
    if len(paths) == 1 and is_project(paths[0]) and not project:
        folder = paths[0].parent if paths[0].is_file() else paths[0]
    else:
        folder = _project_of(sorted({path.resolve() for path in paths}), project, language)
    typer.echo(f"The project, with its settings and your saved work, is in {folder}", err=True)
    _bring_up_to_date(folder, language, skip_unreadable)
    serve(folder, port=port, browser=browser)


def _project_of(paths: list[Path], chosen: Path | None, language: str | None) -> Path:
    """Made the first time. By default it lies apart from her files, which stay as they are."""
    from topoi.project import Project

    named = paths[0] if len(paths) == 1 else paths[0].parent
    title = (named.name if named.is_dir() else named.name.partition(".")[0]).encode(errors="replace").decode()
    name = re.sub(r"[^0-9A-Za-z]+", "-", title)[:40].strip("-") or "corpus"
    folder = chosen or opened_projects() / f"{name}-{fingerprint(*map(bytes, paths))[:8]}"
    if is_project(folder):
        if chosen and _sources(Project.open(folder)) != set(paths):
            raise TopoiError(
                f"The project in {folder} reads other sources; change `sources` in its corpus.toml, "
                "or choose another --project."
            )
        return folder
    _tell_of_earlier(paths)
    is_new = not folder.exists()
    try:
        start_project(folder, paths, language, title or "Corpus")
    except BaseException:
        if is_new:
            shutil.rmtree(folder, ignore_errors=True)
        raise
    return folder


def _sources(project: "Project") -> set[Path]:
    return {project.path(setting).resolve() for setting in project.settings.sources}


def _tell_of_earlier(paths: list[Path]) -> None:
    """After she has moved her folder, or named one more file, her saved work is still in the old project."""
    from topoi.project import Project

    def is_related(old: Path) -> bool:
        moved = not old.exists() and old.name in {path.name for path in paths}
        return moved or any(old.is_relative_to(path) or path.is_relative_to(old) for path in paths)

    for settings in sorted(opened_projects().glob("*/corpus.toml")):
        with suppress(TopoiError):
            if (earlier := Project.open(settings)).workspace.exists() and any(
                map(is_related, _sources(earlier))
            ):
                typer.echo(
                    "This begins a new project. What you saved with such files before is in "
                    f"{earlier.folder}; to go on with that, put the present paths into `sources` in its "
                    "corpus.toml, and open that folder.",
                    err=True,
                )


def _bring_up_to_date(folder: Path, language: str | None, skip_unreadable: bool) -> None:
    """Her files and settings are always obeyed. For the rest, new topics are hers to ask for."""
    from topoi.builds import published
    from topoi.settings import language_code
    from topoi_app.workspace.names import for_models
    from topoi_pipeline.inputs import SPOKEN, Inputs, last_record

    project, quoted = open_project(folder), shlex.quote(str(folder))
    with suppress(ValueError):
        if language and language_code(language) != project.settings.language:
            raise TopoiError(
                f"The project's language is {project.settings.language}; "
                f"change `language` in {folder / 'corpus.toml'}."
            )
    served = published(project).current
    if served and (record := last_record(project)):
        changes = record.changes(project, Inputs(project, for_models(project)))
        told = " and ".join(SPOKEN[part] for part in SPOKEN if part in changes)
        if changes <= {"corrections", "program"}:
            if changes:
                typer.echo(f"Changed since the build: {told}. `topoi build {quoted}` renews it.", err=True)
            if served != record.build:
                typer.echo(
                    f"After a rollback this is the build {served}, which may not show your files as they "
                    f"are. `topoi build {quoted}` renews it.",
                    err=True,
                )
            if record.skipped:
                typer.echo(f"Not all could be read; `topoi check {quoted}` says what is left out.", err=True)
            return
        typer.echo(f"Changed since the build: {told}.", err=True)
    try:
        build(folder, skip_unreadable=skip_unreadable)
    except TopoiError as error:
        if not served:
            raise
        raise TopoiError(f"{error} Until then, `topoi serve {quoted}` shows the corpus as it was.") from None
