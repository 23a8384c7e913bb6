"""What several commands share."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from sewir.errors import InputError, SewirError
from sewir.formats.files import read_file
from sewir.formats.text import TextFile, read_stream

STDIN = Path("-")

PolicyOption = Annotated[
    str, typer.Option("--policy", help="default, sensitive, strict, identity, court, k-anonymity, or a YAML file.")
]
LanguageOption = Annotated[str, typer.Option("--lang", help="auto, or am or en to force a language.")]
TierOption = Annotated[str, typer.Option("--tier", help="fast, or best: slower, and needs the extra `best`.")]
KnowledgeOption = Annotated[
    Path | None, typer.Option("--knowledge", metavar="INDEX", help="An index from `sewir knowledge build`.")
]
KOption = Annotated[int | None, typer.Option("--k", help="The fewest indexed persons that the terms left may fit.")]
KnownOption = Annotated[list[Path] | None, typer.Option("--known", help="A file of values that must go, one a line.")]
KeepOption = Annotated[list[Path] | None, typer.Option("--keep", help="A file of values that must stay, one a line.")]
SubjectOption = Annotated[str | None, typer.Option("--subject", help="The name of the person to protect.")]
PacksOption = Annotated[list[Path] | None, typer.Option("--pack", help="A folder with a further language pack.")]


def read_input(path: Path) -> TextFile:
    if path != STDIN:
        return read_file(path)
    if sys.stdin is None:
        raise InputError("there is no standard input: name a file")
    if sys.stdin.isatty():
        print("Reading the text from the keyboard; end it with Ctrl-D (on Windows, Ctrl-Z).", file=sys.stderr)
    return read_stream(sys.stdin.buffer, "standard input")


def read_values(paths: Iterable[Path]) -> list[str]:
    """One value a line."""
    return [line.strip() for path in paths for line in read_file(path).text.splitlines() if line.strip()]


def complain(error: SewirError, about: Path | None = None) -> None:
    where = f"{about}: " if about and about != STDIN and str(about) not in str(error) else ""
    print(f"sewir: {where}{error}", file=sys.stderr)
