"""Looking after a project's builds."""

import typer

commands = typer.Typer()
