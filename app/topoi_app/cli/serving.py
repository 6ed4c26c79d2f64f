"""`topoi serve` and `topoi demo`."""

from pathlib import Path
from typing import Annotated

import typer

from topoi_app.cli.building import ProjectFolder, build, open_project

Port = Annotated[
    int | None, typer.Option(min=0, max=65535, help="Default: 8000, or a free one if that is taken.")
]
Browser = Annotated[bool, typer.Option("--browser/--no-browser", help="Open the portal in a browser.")]


def serve(
    folder: ProjectFolder = Path(),
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Port = None,
    browser: Browser = True,
    root_path: Annotated[
        str, typer.Option(help="The sub-path under which a reverse proxy shows the portal.")
    ] = "",
    workers: Annotated[
        int | None,
        typer.Option(
            min=0, max=64, help="Further processes. Default: none until readers crowd, then up to one a core."
        ),
    ] = None,
) -> None:
    """Serve a project's portal."""
    from topoi.builds import current_bundle
    from topoi.solr.runtime import running_solr

    project = open_project(folder)
    # Solr starts while the portal's modules load.
    with running_solr(project.solr, current_bundle(project).manifest.pages) as solr:
        from topoi_app import server
        from topoi_app.routes.guard.logs import start_logging
        from topoi_pipeline.publish.repair import keeping_indexed

        start_logging(every_request=project.settings.access != "personal")
        with keeping_indexed(project, solr):
            server.run(project, solr, host, port, root_path, open_browser=browser, workers=workers)


def demo(
    port: Port = None,
    browser: Browser = True,
    folder: Annotated[Path, typer.Option(help="Where to keep the demo's project.")] = Path("topoi-demo"),
) -> None:
    """Build the State of the Union corpus, if that is not done yet, and serve it."""
    from topoi.builds import published
    from topoi_app.demo import demo_project

    project = demo_project(folder)
    if not published(project).current:
        build(project.folder)
    serve(project.folder, port=port, browser=browser)
