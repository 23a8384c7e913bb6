"""sewir anonymize"""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from sewir.anonymizer import Anonymizer
from sewir.cli.options import (
    STDIN,
    KeepOption,
    KnowledgeOption,
    KnownOption,
    KOption,
    LanguageOption,
    PacksOption,
    PolicyOption,
    SubjectOption,
    TierOption,
    complain,
    read_input,
    read_values,
)
from sewir.errors import DetectionError, InputError
from sewir.formats.files import refuse_overwriting
from sewir.values import Anonymity, Flag


def anonymize(
    inputs: Annotated[
        list[Path] | None, typer.Argument(metavar="[INPUT... | -]", help="Text files, or - for standard input.")
    ] = None,
    output: Annotated[
        str | None,
        typer.Option("-o", "--output", help="A file; for several inputs, a folder. Without it, the result is printed."),
    ] = None,
    policy: PolicyOption = "default",
    style: Annotated[str | None, typer.Option(help="substitute, numbered, token, label or placeholder.")] = None,
    language: LanguageOption = "auto",
    tier: TierOption = "fast",
    known: KnownOption = None,
    keep: KeepOption = None,
    subject: SubjectOption = None,
    knowledge: KnowledgeOption = None,
    k: KOption = None,
    packs: PacksOption = None,
) -> None:
    """Hide the personal information in texts."""
    anonymizer = Anonymizer(policy, style, language, tier, knowledge=knowledge, k=k, packs=packs or ())
    given = read_values(known or ()), read_values(keep or ()), subject
    sources = inputs or [STDIN]
    targets = _targets(sources, output)
    read = [0 if path == STDIN else path for path in (*sources, *(known or ()), *(keep or ()), Path(policy))]
    refuse_overwriting([*read, *filter(None, [knowledge])], filter(None, targets))
    failed = False
    for number, (source, target) in enumerate(zip(sources, targets, strict=True)):
        try:
            file = read_input(source)
            if target:
                result = (
                    anonymizer._releaser.release(file, target, partial(anonymizer._outcome, anonymizer._given(*given)))
                    if source == STDIN
                    else anonymizer.anonymize_file(source, target, *given)
                )
                print(f"{target}: {len(result.edits)} hidden", file=sys.stderr)
            else:
                result = anonymizer.anonymize(file.text, *given)
                # As bytes, so that Windows adds no carriage returns.
                sys.stdout.buffer.write(b"\n" * bool(number) + result.text.encode())
                sys.stdout.buffer.flush()
            read_from = "standard input" if source == STDIN else source
            for line, column, reason in _places(file.text, result.flags):
                print(f"{read_from}, line {line}, column {column}: check this ({reason})", file=sys.stderr)
            if result.anonymity:
                print(f"{target or read_from}: {_claim(result.anonymity)}", file=sys.stderr)
        except (InputError, DetectionError) as error:
            complain(error, source)
            failed = True
    raise typer.Exit(int(failed))


def _places(text: str, flags: Iterable[Flag]) -> Iterator[tuple[int, int, str]]:
    line, line_start, position = 1, 0, 0
    for flag in flags:
        line += text.count("\n", position, flag.start)
        line_start, position = text.rfind("\n", position, flag.start) + 1 or line_start, flag.start
        yield line, flag.start - line_start + 1, flag.reason


def _claim(anonymity: Anonymity) -> str:
    index = f"the index {anonymity.index} ({anonymity.persons:,} persons, digest {anonymity.digest})"
    if anonymity.k is None:
        return f"no k is claimed: the subject is not in {index}"
    if anonymity.k < anonymity.wanted:
        return f"k = {anonymity.k} only, not {anonymity.wanted}, because of what must be kept, against {index}"
    return f"k = {anonymity.k} against {index}"


def _targets(sources: list[Path], output: str | None) -> list[Path | None]:
    if output is None or output == "-":
        return [None] * len(sources)
    if len(sources) == 1 and not os.path.isdir(output) and not output.endswith(("/", os.sep)):  # noqa: PTH112
        return [Path(output)]
    if STDIN in sources:
        raise InputError("standard input has no name to go by in a folder: give -o a file")
    if os.path.isfile(output):  # noqa: PTH113
        raise InputError(f"{output} is a file, and several inputs need a folder")
    name, count = Counter(source.name.casefold() for source in sources).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} inputs are named {name}, and one would overwrite another in {output}")
    return [Path(output, source.name) for source in sources]
