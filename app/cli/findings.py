"""`topoi verify`."""

import typer

commands = typer.Typer()
