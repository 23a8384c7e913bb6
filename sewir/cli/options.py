"""The options that several commands share, and the reading of the files that they name."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from sewir.documents.release.outcome import InputFile
from sewir.errors import InputError
from sewir.files import open_file, read_text

STDIN = Path("-")

PolicyOption = Annotated[
    str, typer.Option("--policy", help="default, sensitive, strict, identity, court, k-anonymity, or a YAML file.")
]
LanguageOption = Annotated[str, typer.Option("--lang", help="auto, or a pack's code to force its language.")]
TierOption = Annotated[str, typer.Option("--tier", help="fast, or best: slower, and needs the extra `best`.")]
KnowledgeOption = Annotated[
    Path | None, typer.Option("--knowledge", metavar="INDEX", help="An index from `sewir knowledge build`.")
]
KOption = Annotated[int | None, typer.Option("--k", help="The fewest indexed persons that the terms left may fit.")]
KnownOption = Annotated[
    list[Path] | None, typer.Option("--known", help="A file of values to hide, one a line or cell.")
]
KeepOption = Annotated[list[Path] | None, typer.Option("--keep", help="A file of values to keep, one a line or cell.")]
SubjectOption = Annotated[str | None, typer.Option("--subject", help="The name of the person to protect.")]
OnlyOption = Annotated[
    list[str] | None,
    typer.Option("--only", metavar="NAME", help="Protect this person and leave everyone else. May be repeated."),
]
PacksOption = Annotated[list[Path] | None, typer.Option("--pack", help="A folder with a further language pack.")]


class ValueLists(NamedTuple):
    """The arguments of `Pipeline.given`: the text of each `--known` and `--keep` file, `--subject` and `--only`."""

    known: list[str]
    keep: list[str]
    subject: str | None
    only: list[str]


def read_lists(
    known: Iterable[Path] | None, keep: Iterable[Path] | None, subject: str | None, only: list[str] | None
) -> ValueLists:
    """Read the files of `--known` and `--keep`. The pipeline cuts their texts into values."""
    texts = [["\n".join(read_text(path).splitlines()) for path in paths or ()] for paths in (known, keep)]
    return ValueLists(texts[0], texts[1], subject, only or [])


@contextmanager
def open_input(path: Path) -> Iterator[InputFile]:
    """Open a file, or standard input for `-`. A pipe has no name."""
    if path != STDIN:
        with open_file(path) as stream:
            yield InputFile(stream, path.name if path.is_file() else "", label_of(path))
        return
    if sys.stdin is None:
        raise InputError("there is no standard input: name a file")
    if sys.stdin.isatty():
        print("Reading the text from the keyboard; end it with Ctrl-D (on Windows, Ctrl-Z).", file=sys.stderr)
    yield InputFile(sys.stdin.buffer, "", label_of(path))


def label_of(path: Path) -> str:
    """Return what messages call an input."""
    return "standard input" if path == STDIN else str(path)
