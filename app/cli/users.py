"""`topoi user`."""

import typer

commands = typer.Typer()
