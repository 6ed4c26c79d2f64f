"""Looking after a project's builds."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from topoi.errors import TopoiError
from topoi_app.cli.building import ProjectFolder, open_project

if TYPE_CHECKING:
    from topoi.project import Project

commands = typer.Typer()
STREAM = Path("-")


@commands.command()
def status(folder: ProjectFolder = Path()) -> None:
    """Show the builds, their indexes and Solr. Fails if readers would not be served."""
    from rich.filesize import decimal

    from topoi_app import status as finding

    project = open_project(folder, as_it_is=True)
    found = finding.status(project)
    typer.echo(f"Project  {project.settings.title} in {project.folder}, access {project.settings.access}")
    typer.echo(f"Solr     {found.solr}\nDisk     {decimal(found.free_bytes)} free")
    if found.building:
        typer.echo("A build is running.")
    for build in found.builds:
        manifest = build.manifest
        models = ", ".join(f"{name} ({model.topics})" for name, model in manifest.settings.models.items())
        typer.echo(f"Build    {manifest.id}: {', '.join(build.roles)}")
        index = "" if build.index == "-" else f"; index {build.index}"
        typer.echo(f"         {manifest.pages:,} pages; {models}; {decimal(build.bytes)}{index}")
    if found.fault:
        raise TopoiError(found.fault)


@commands.command()
def rollback(
    folder: ProjectFolder = Path(),
    to: Annotated[
        str | None, typer.Option(metavar="BUILD", help="Any kept build. Default: the one served before.")
    ] = None,
) -> None:
    """Serve an earlier build again. A running portal follows at once."""
    from topoi.anchors import anchor_kept_builds
    from topoi.builds import current_build, kept_builds, publish, published, sole_builder

    project = open_project(folder)
    with sole_builder(project):
        current = current_build(project)
        others = [build for build in kept_builds(project) if build != current]
        wanted = to or published(project).previous
        if wanted == current:
            raise TopoiError(f"Build {current} is served already; `topoi status` lists the others.")
        if not others:
            raise TopoiError(f"{current} is the only build, so there is none to go back to.")
        if wanted not in others:
            raise TopoiError(f"Build {wanted} is not kept; give --to one of {', '.join(others)}.")
        _index(project, [wanted])
        anchor_kept_builds(project)
        publish(project, wanted)
    typer.echo(f"Serving build {wanted}. Another `topoi rollback` returns to {current}.")


@commands.command()
def reindex(folder: ProjectFolder = Path()) -> None:
    """Write the served and cited indexes anew from their bundles, say after adding Solr nodes."""
    from topoi_pipeline.publish.repair import needed_builds

    project = open_project(folder)
    _index(project, needed_builds(project), force=True)
    typer.echo("The index is written.")


def _index(project: "Project", builds: list[str], *, force: bool = False) -> None:
    from topoi.bundle import Bundle
    from topoi.disk import explaining_full_disk
    from topoi.solr.runtime import running_solr
    from topoi_pipeline.publish.repair import ensure_index

    pages = Bundle(project.builds / builds[0]).manifest.pages
    with explaining_full_disk(project.state), running_solr(project.solr, pages, to_index=pages) as address:
        for build in builds:
            ensure_index(project, build, address, force=force)


@commands.command()
def backup(
    to: Annotated[Path, typer.Option(metavar="FILE", help="The tar.gz to write; - for standard output.")],
    folder: ProjectFolder = Path(),
) -> None:
    """Save all of a project but its sources in one file, also while serving."""
    from topoi.disk import explaining_full_disk
    from topoi.files import replacing
    from topoi_app.backup import write_backup

    project = open_project(folder, as_it_is=True)
    if to == STREAM:
        if sys.stdout.isatty():
            raise TopoiError("A backup is not for the terminal; redirect the output to a file.")
        builds = write_backup(project, sys.stdout.buffer, _note)
        sys.stdout.buffer.flush()
    else:
        if not to.name.lower().endswith((".tar.gz", ".tgz")) or to.is_dir():
            raise TopoiError(f"--to needs a file name that ends in .tar.gz, and not {to}.")
        with explaining_full_disk(to), replacing(to) as draft:
            # The workspace holds private notes and password hashes.
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                builds = write_backup(project, file, _note)
    typer.echo(
        f"Saved the settings with their files, the workspace and the builds ({', '.join(builds) or 'none'}).",
        err=True,
    )


@commands.command()
def restore(
    archive: Annotated[Path, typer.Argument(help="What `topoi backup` wrote; - for standard input.")],
    folder: Annotated[Path, typer.Argument(metavar="PROJECT", help="An empty or new folder.")] = Path(),
) -> None:
    """Make a project from a backup, and write its index."""
    from contextlib import nullcontext

    from topoi.builds import published
    from topoi.disk import explaining_full_disk
    from topoi_app.backup import read_backup
    from topoi_pipeline.ownership import check_backup, claim_state
    from topoi_pipeline.publish.migrate import migrate
    from topoi_pipeline.publish.repair import needed_builds

    streamed = archive == STREAM
    with (
        explaining_full_disk(folder),
        nullcontext(sys.stdin.buffer) if streamed else archive.open("rb") as file,
    ):
        project = read_backup(file, "The input" if streamed else str(archive), folder, _note, check_backup)
    claim_state(project)
    migrate(project)
    if published(project).current:
        try:
            _index(project, needed_builds(project))
        except TopoiError as error:
            raise TopoiError(f"The files are restored, and `topoi serve` will index them. {error}") from error
    typer.echo(f"Restored {project.folder}.")


@commands.command()
def claim(folder: ProjectFolder = Path()) -> None:
    """Declare that TOPOI_STATE_DIR is this project's, after it has changed beyond recognition."""
    from topoi.project import Project
    from topoi_pipeline.ownership import claim_state

    claim_state(project := Project.open(folder))
    typer.echo(f"{project.state} belongs to {project.settings.title}, with access {project.settings.access}.")


def _note(text: str) -> None:
    typer.echo(text, err=True)


@commands.command()
def solr_config(
    folder: Annotated[
        Path, typer.Argument(help="Solr's folder of configsets, such as SOLR_HOME/configsets.")
    ],
) -> None:
    """Write the configset for the admin of a user-managed Solr."""
    from topoi.solr.configset import write_configset

    typer.echo(f"Wrote {write_configset(folder)}. Solr needs no restart.")
