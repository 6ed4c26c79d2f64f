"""The commands that get a corpus in: init, read and check."""

import gc
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from topoi.errors import TopoiError
from topoi.files import scratch_folder
from topoi_app.cli.building import open_project

if TYPE_CHECKING:
    from topoi.project import Project

Language = Annotated[str | None, typer.Option(help="Such as de or en; detected if not given.")]
Catalogue = Annotated[Path | None, typer.Option("--metadata", help="A table that describes the sources.")]
ColumnNames = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="FIELD=NAME", help="A column that is not recognised, as in text=Wortlaut."
    ),
]


@contextmanager
def _loading() -> Iterator[None]:
    """Modules are never garbage, and looking for it among them takes a tenth of a short command."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _draft(
    folder: Path, paths: Sequence[Path], metadata: Path | None, columns: list[str] | None
) -> "Project":
    """A project that has no corpus.toml yet."""
    from topoi.project import Project
    from topoi.settings import Settings
    from topoi_pipeline.readers.discovery import path_setting

    folder = folder.resolve()
    if not all("=" in pair for pair in columns or ()):
        raise TopoiError("`--column` takes a field and a column's name, as in `--column text=Wortlaut`.")
    settings = {
        "language": "und",
        "sources": [path_setting(path.expanduser().absolute(), folder) for path in paths],
        "metadata": path_setting(metadata.expanduser().absolute(), folder) if metadata else None,
        "columns": dict(pair.split("=", 1) for pair in columns or ()),
    }
    return Project(folder, Settings.model_validate(settings))


def init(
    project: Annotated[Path, typer.Argument(help="The folder of the new project.")],
    sources: Annotated[list[Path], typer.Option("--from", help="Files, folders or archives with the text.")],
    more: Annotated[list[Path] | None, typer.Argument(hidden=True, metavar="[PATH]...")] = None,
    language: Language = None,
    title: Annotated[
        str | None, typer.Option(help="The portal's title; by default the folder's name.")
    ] = None,
    metadata: Catalogue = None,
    column: ColumnNames = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an existing corpus.toml.")] = False,
) -> None:
    """Look at the sources and write a project's corpus.toml."""
    target = project / "corpus.toml"
    if target.exists() and not force:
        raise TopoiError(f"{target} exists already; edit it, or replace it with `--force`.")
    start_project(project, [*sources, *(more or ())], language, title, metadata, column)
    typer.echo(f"Wrote {target}. Next: topoi build {project}")


def is_project(path: Path) -> bool:
    return path.name == "corpus.toml" or (path / "corpus.toml").is_file()


def start_project(
    project: Path,
    paths: list[Path],
    language: str | None,
    title: str | None,
    metadata: Path | None = None,
    column: list[str] | None = None,
) -> None:
    """Write its corpus.toml, and say what the sources hold."""
    from rich.console import Console

    from topoi.files import replacing
    from topoi.project import Project
    from topoi_pipeline.check import problem_lines, summary
    from topoi_pipeline.propose import propose, settings_text
    from topoi_pipeline.runner import running
    from topoi_pipeline.terminal import harmless

    if project.exists() and not project.is_dir():
        raise TopoiError(
            f"{project} is a file; name a folder for the project, and the sources after `--from`."
        )
    if language and not re.fullmatch(r"[a-zA-Z]{2,3}", language):
        raise TopoiError(f"`--language {language}` is no language code; use one such as de or en.")
    for path in paths:
        if not path.expanduser().exists() and not re.search(r"[*?\[]", str(path)):
            raise TopoiError(f"{path} does not exist; correct the path after `--from`.")
    draft = _draft(project, paths, metadata, column)
    given = {"title": title or draft.folder.name, "language": (language or "und").lower()}
    draft = Project(draft.folder, draft.settings.model_copy(update=given))
    try:
        with running(draft.cache, Console(stderr=True)) as runner:
            proposal = propose(draft, runner, detect=not language)
        with replacing(project / "corpus.toml") as file:
            file.write_text(settings_text(proposal.settings, proposal.tei), encoding="utf-8")
    except OSError as error:
        raise TopoiError(
            f"{project} cannot be written to ({error.strerror}); choose another folder."
        ) from None
    settings = proposal.settings
    lines = [*summary(proposal.report), f"Language {settings.language}"]
    lines.append(f"Facets   {', '.join(settings.facets) or 'none'}")
    typer.echo(harmless(lines + [f"Metadata {settings.metadata}"] * bool(settings.metadata)))
    if "sentiment" not in settings.models:
        typer.echo(
            f"There is no default sentiment lexicon for `{settings.language}`, so that model is left out."
        )
    if proposal.problems:
        typer.echo(harmless(problem_lines(proposal.problems)), err=True)


def read(
    paths: Annotated[list[Path], typer.Argument(help="Files, folders or archives; or one project.")],
    metadata: Catalogue = None,
    column: ColumnNames = None,
) -> None:
    """Print the pages as Topoi reads them, as JSON Lines."""
    with _loading():
        import orjson

        from topoi.project import Project
        from topoi_pipeline.readers.read import no_pages, stream
        from topoi_pipeline.runner import Runner
        from topoi_pipeline.shards import Problem
        from topoi_pipeline.terminal import harmless, problem_line

    whole = len(paths) == 1 and is_project(paths[0])
    if whole and (metadata or column):
        raise TopoiError(f"{paths[0]} is a project; set `metadata` and `[columns]` in its corpus.toml.")
    pages, failed = 0, False
    with scratch_folder() as scratch:
        project = Project.open(paths[0]) if whole else _draft(scratch, paths, metadata, column)
        try:
            for item in stream(project, Runner(scratch / "cache"), guess_catalogue=not whole):
                if isinstance(item, Problem):
                    failed |= item.fatal
                    typer.echo(harmless([problem_line(item)]), err=True)
                    continue
                pages += 1
                text = item.pop("text")
                del item["left_out"]
                for name in ("article", "dated_by", "asides", "tagged"):
                    if not item[name]:
                        del item[name]
                for name, values in item.pop("metadata").items():
                    item.setdefault(name, values)
                sys.stdout.buffer.write(orjson.dumps(item | {"text": text}, option=orjson.OPT_APPEND_NEWLINE))
            sys.stdout.buffer.flush()
        except BrokenPipeError:
            # Python would otherwise complain as it flushes on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return
    if failed:
        raise typer.Exit(1)
    if not pages:
        raise TopoiError(no_pages([]))


def check(
    project: Annotated[Path, typer.Argument(help="The project's folder.")],
    everything: Annotated[bool, typer.Option("--all", help="Shorten no list.")] = False,
) -> None:
    """Read everything without training, and show its words, dates, metadata, pages and problems."""
    from rich.console import Console

    from topoi_pipeline import check as told
    from topoi_pipeline.readers.read import read_corpus
    from topoi_pipeline.runner import running
    from topoi_pipeline.terminal import harmless

    opened = open_project(project)
    with running(opened.cache, Console(stderr=True)) as runner:
        corpus = read_corpus(opened, runner)
        found = told.report(corpus, runner)
    most = None if everything else told.SHORT
    lines = [*told.summary(found, most), *told.coverage_lines(found, opened.settings.facets, most)]
    typer.echo(
        harmless([*lines, *told.sample_lines(corpus, found), "", *told.problem_lines(corpus.problems, most)])
    )
    if errors := sum(problem.fatal for problem in corpus.problems):
        raise TopoiError(f"Errors: {errors:,}. Correct them, or build with `--skip-unreadable`.")
    typer.echo("Every source can be read.")
