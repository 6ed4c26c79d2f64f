"""`topoi build`."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from topoi.project import Project

# Smaller sources may never need a worker.
_BYTES_FOR_WORKERS = 2_000_000

ProjectFolder = Annotated[Path, typer.Argument(metavar="PROJECT", help="The folder with corpus.toml.")]
SkipUnreadable = Annotated[
    bool, typer.Option("--skip-unreadable", help="Go on without sources that cannot be read.")
]


def open_project(folder: Path, *, as_it_is: bool = False) -> "Project":
    """For every command that uses a project's builds or workspace. Old builds are brought up to date."""
    from topoi.project import Project
    from topoi_pipeline.publish.migrate import migrate

    project = Project.open(folder)
    if project.has_state_apart:
        from topoi_pipeline.ownership import check_state

        check_state(project)
    if not as_it_is:
        migrate(project)
    return project


def build(
    folder: ProjectFolder = Path(),
    skip_unreadable: SkipUnreadable = False,
    keep_models: Annotated[
        bool, typer.Option("--keep-models", help="Keep the served topics, and infer mixtures for new pages.")
    ] = False,
    dask: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Work on the Dask cluster of this scheduler.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Build even if nothing has changed.")] = False,
) -> None:
    """Read the corpus, train its models, index its pages and publish the result."""
    from topoi_app.workspace.names import for_models
    from topoi_pipeline.inputs import Inputs
    from topoi_pipeline.unchanged import already_built

    project = open_project(folder)
    options = {"skip_unreadable": skip_unreadable, "keep_models": keep_models}
    corrections = for_models(project)
    inputs = Inputs(project, corrections)
    if not force and (record := already_built(project, inputs, **options)):
        typer.echo(f"Nothing has changed since build {record.build}, which stays published.")
        return
    # Only now, since loading the stages takes longer than all of that.
    from rich.console import Console
    from rich.table import Column, Table

    from topoi_pipeline.cluster import dask_executor
    from topoi_pipeline.runner import collecting_seldom, running

    cluster = dask_executor(dask, project) if dask else nullcontext()
    with (
        cluster as executor,
        running(project.cache, Console(stderr=True), executor) as runner,
        collecting_seldom(),
    ):
        if sum(stamp[1] for stamp in inputs.files.values() if stamp) > _BYTES_FOR_WORKERS:
            runner.preload("topoi_pipeline.prepare")
        from topoi_pipeline import build as pipeline

        report = pipeline.build(project, runner, corrections=corrections, force=force, **options)
    if report.unchanged:
        typer.echo(f"The sources give the same pages as in build {report.build}, which stays published.")
        return
    table = Table(
        "stage", *(Column(name, justify="right") for name in ("pages", "tokens", "seconds")), box=None
    )
    for stage in report.stages:
        tokens = "" if stage.tokens is None else f"{stage.tokens:,}"
        table.add_row(stage.name, f"{stage.pages:,}", tokens, f"{stage.seconds:.1f}")
    table.add_row("total", "", "", f"{sum(stage.seconds for stage in report.stages):.1f}")
    Console().print(table)
    for note in report.notes:
        typer.echo(note, err=True)
    typer.echo(f"Published build {report.build}.")
