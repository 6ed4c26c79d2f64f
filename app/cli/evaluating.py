"""`topoi evaluate`."""

import typer

commands = typer.Typer()
