"""Puts the commands together."""

from importlib.metadata import version
from typing import Annotated

import typer

from sewir.cli.analyze import analyze
from sewir.cli.anonymize import anonymize
from sewir.cli.evaluate import evaluate
from sewir.cli.knowledge import build
from sewir.cli.restore import restore
from sewir.cli.service import audit, keys, serve
from sewir.cli.train import train
from sewir.cli.verify import verify

# Typer's own tracebacks can print local variables, and those hold the user's text.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for _command in (anonymize, restore, verify, analyze, serve, audit, train, evaluate):
    app.command()(_command)
_knowledge = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Indexes for the policy k-anonymity.")
_knowledge.command()(build)
app.add_typer(_knowledge, name="knowledge")
app.add_typer(keys, name="keys")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"sewir {version('sewir')}")
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Offline anonymization of Amharic and English text."""
