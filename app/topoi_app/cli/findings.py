"""`topoi verify`."""

from pathlib import Path
from typing import Annotated

import typer

from topoi_app.cli.building import open_project

commands = typer.Typer()
_SHOWN = 20


@commands.command()
def verify(
    folder: Annotated[Path, typer.Argument(metavar="PROJECT", help="The project's folder.")],
    name: Annotated[str, typer.Argument(metavar="FINDING", help="A finding's zip, or its id.")],
) -> None:
    """Compute a finding again on its own build, and name whatever differs."""
    from topoi.solr.runtime import running_solr
    from topoi_app.exports import verifying
    from topoi_app.exports.method_version import method_version
    from topoi_pipeline.publish.repair import ensure_index

    project = open_project(folder)
    finding, files = verifying.read_finding(project, name)
    bundle = verifying.own_bundle(project, finding)
    with running_solr(project.solr, bundle.manifest.pages, to_index=0) as solr:
        ensure_index(project, bundle.id, solr)
        fresh = verifying.recompute(project, solr, finding, bundle.id)
    found = list(verifying.alterations(finding, files, bundle.manifest.fingerprint))
    changed = list(verifying.differences(finding, fresh))
    if finding.method == method_version():
        found += changed
    if found:
        more = [f"and {len(found) - _SHOWN} more"] * (len(found) > _SHOWN)
        report = [f"Finding {finding.id} differs from what build {bundle.id} gives:", *found[:_SHOWN], *more]
    elif changed:
        report = verifying.then_and_now(finding, fresh)
    else:
        typer.echo(f"Verified: build {bundle.id} gives the numbers and pages of finding {finding.id}.")
        return
    typer.echo("\n  ".join(report), err=True)
    raise typer.Exit(1)
