"""The `topoi` command. Its modules import what they need when they run, so that `--help` is instant."""

import sys
from typing import Annotated

import typer

from topoi.errors import TopoiError
from topoi.files import clear_drafts
from topoi_app.cli import building, corpus, evaluating, findings, models, opening, operating, serving, users

cli = typer.Typer(
    help="Topoi: a research portal for historians.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"topoi {version('topoi')}")
        raise typer.Exit


@cli.callback()
def _options(
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    pass


cli.command("open")(opening.open_)
for command in (
    corpus.init,
    corpus.read,
    corpus.check,
    building.build,
    serving.serve,
    serving.demo,
    models.tune,
    models.export,
):
    cli.command()(command)
for module in (evaluating, findings, operating, users):
    cli.add_typer(module.commands)


def main() -> None:
    clear_drafts()
    try:
        cli()
    except TopoiError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"Error: {place}{error.strerror or error}. Put that right, then run the command again.")
    except Exception as error:
        # Libraries that are interrupted as they load raise errors of their own.
        if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):
            sys.exit(130)
        raise
