"""`topoi verify`."""

from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()
_SHOWN = 20


@commands.command()
def verify(
    folder: Annotated[Path, typer.Argument(metavar="PROJECT", help="The project's folder.")],
    name: Annotated[str, typer.Argument(metavar="FINDING", help="A finding's zip, or its id.")],
) -> None:
    """Compute a finding again on its own build, and name whatever differs."""
    from app.exports import verifying
    from pipeline.repair import ensure_index
    from topoi.project import Project
    from topoi.solr.runtime import running_solr

    project = Project.open(folder)
    finding, files = verifying.read_finding(project, name)
    bundle = verifying.own_bundle(project, finding)
    with running_solr(project.solr, bundle.manifest.pages) as solr:
        ensure_index(project, bundle.id, solr)
        fresh = verifying.recompute(project, solr, finding, bundle.id)
    found = list(verifying.differences(finding, files, fresh, bundle.manifest.fingerprint))
    if not found:
        typer.echo(f"Verified: build {bundle.id} gives the numbers and pages of finding {finding.id}.")
        return
    more = [f"and {len(found) - _SHOWN} more"] * (len(found) > _SHOWN)
    heading = f"Finding {finding.id} differs from what build {bundle.id} gives:"
    typer.echo("\n  ".join([heading, *found[:_SHOWN], *more]), err=True)
    raise typer.Exit(1)
