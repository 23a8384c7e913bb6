"""What several commands share."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from sewir.anonymizer import Anonymizer
from sewir.documents.release.outcome import Anonymize, outcome_of
from sewir.documents.release.releaser import OpenedFile, Releaser, Target
from sewir.errors import InputError
from sewir.files import open_file, read_text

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
KnownOption = Annotated[
    list[Path] | None, typer.Option("--known", help="A file of values that must go, one a line or cell.")
]
KeepOption = Annotated[
    list[Path] | None, typer.Option("--keep", help="A file of values that must stay, one a line or cell.")
]
SubjectOption = Annotated[str | None, typer.Option("--subject", help="The name of the person to protect.")]
PacksOption = Annotated[list[Path] | None, typer.Option("--pack", help="A folder with a further language pack.")]


@contextmanager
def stream_of(path: Path) -> Iterator[tuple[BinaryIO, str]]:
    """With the file's name, which a pipe does not have."""
    if path != STDIN:
        with open_file(path) as stream:
            yield stream, path.name if path.is_file() else ""
        return
    if sys.stdin is None:
        raise InputError("there is no standard input: name a file")
    if sys.stdin.isatty():
        print("Reading the text from the keyboard; end it with Ctrl-D (on Windows, Ctrl-Z).", file=sys.stderr)
    yield sys.stdin.buffer, ""


@contextmanager
def opened(releaser: Releaser, path: Path, target: Target = None, to: str | None = None) -> Iterator[OpenedFile]:
    with stream_of(path) as (stream, file_name):
        yield releaser.open(stream, file_name, name_of(path), target, to)


def name_of(path: Path) -> str:
    return "standard input" if path == STDIN else str(path)


def pipeline(
    anonymizer: Anonymizer,
    known: list[Path] | None,
    keep: list[Path] | None,
    subject: str | None,
) -> tuple[Releaser, Anonymize]:
    given = anonymizer.pipeline.given(read_values(known or ()), read_values(keep or ()), subject)
    return Releaser(anonymizer.pipeline), partial(outcome_of, anonymizer.pipeline, given, None)


def read_values(paths: Iterable[Path]) -> list[str]:
    """The text of each file, which the pipeline cuts into values."""
    return ["\n".join(read_text(path).splitlines()) for path in paths]
