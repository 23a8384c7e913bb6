"""sewir anonymize"""

import os
import sys
from collections import Counter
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
    name_of,
    opened,
    pipeline,
    tell,
    tell_notes,
)
from sewir.decide.styles import STYLES
from sewir.errors import InputError, SewirError, VaultError
from sewir.formats.files import refuse_overwriting
from sewir.release.names import Folder
from sewir.release.paths import names_folder
from sewir.release.release import Release, Target, as_utf8
from sewir.release.report import Report
from sewir.values import Anonymity


def anonymize(
    inputs: Annotated[
        list[Path] | None, typer.Argument(metavar="[INPUT... | -]", help="Documents, or - for standard input.")
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "-o",
            "--output",
            help="A file, or a folder, where names are anonymized too. Without it, the text is printed.",
        ),
    ] = None,
    to: Annotated[str | None, typer.Option("--to", metavar="txt", help="Write plain text, whatever was read.")] = None,
    report_path: Annotated[
        Path | None, typer.Option("--report", metavar="FILE", help="Write what was done to an .html or .json file.")
    ] = None,
    report_values: Annotated[
        bool, typer.Option("--report-values", help="List the hidden values in the report, which makes it confidential.")
    ] = False,
    policy: PolicyOption = "default",
    style: Annotated[str | None, typer.Option(help=f"{', '.join(STYLES)}.")] = None,
    language: LanguageOption = "auto",
    tier: TierOption = "fast",
    known: KnownOption = None,
    keep: KeepOption = None,
    subject: SubjectOption = None,
    vault: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Add what `sewir restore` needs to this file, encrypted under SEWIR_KEY."),
    ] = None,
    knowledge: KnowledgeOption = None,
    k: KOption = None,
    packs: PacksOption = None,
) -> None:
    """Hide the personal information in text, Word, PDF, scans, Excel, CSV, HTML, Markdown, e-mail and JSON."""
    if report_values and not report_path:
        raise typer.BadParameter("--report-values needs --report")
    anonymizer = Anonymizer(policy, style, language, tier, knowledge=knowledge, k=k, packs=packs or ())
    sources = inputs or [STDIN]
    paths = [*sources, *(known or ()), *(keep or ()), Path(policy), *filter(None, [knowledge])]
    read, target = [0 if path == STDIN else path for path in paths], _target(sources, output, paths)
    named = [target.path / one.name for one in sources] if isinstance(target, Folder) else [target] if target else []
    refuse_overwriting(read, [] if to and isinstance(target, Folder) else named)
    files = [*paths, *named, *filter(None, [report_path])]
    releaser, rule = pipeline(anonymizer, known, keep, subject, anonymizer._vault(vault, files))
    report = Report(report_path, releaser, tier, style, with_values=report_values) if report_path else None
    if report:
        report.keep_apart_from(read, named)
    failed = False
    for number, source in enumerate(sources):
        try:
            with opened(releaser, source, target, to) as file:
                release = releaser.release(file, target, rule, to)
        except VaultError:
            raise
        except SewirError as error:
            complain(error, source)
            failed = True
            if report:
                report.add_refusal(name_of(source), error, *named[number : number + 1])
            continue
        if not release.path:
            # As bytes, so that Windows adds no carriage returns.
            sys.stdout.buffer.write(b"\n" * bool(number) + as_utf8(release.text or ""))
            sys.stdout.buffer.flush()
        _tell_about(release, name_of(source))
        if report:
            report.add(name_of(source), release)
    if report:
        report.write()
    raise typer.Exit(int(failed))


def _tell_about(release: Release, source: str) -> None:
    result = release.result
    if release.path:
        tell(release.path, "", f"{len(result.edits)} hidden")
    tell_notes(source, result.notes)
    for flag in result.flags:
        tell(source, release.layout.place_at(flag.start), f"check this ({flag.reason})")
    if result.anonymity:
        tell(release.path or source, "", _claim(result.anonymity))


def _claim(anonymity: Anonymity) -> str:
    index = f"the index {anonymity.index} ({anonymity.persons:,} persons, digest {anonymity.digest})"
    if anonymity.k is None:
        return f"no k is claimed: the subject is not in {index}"
    if anonymity.k < anonymity.wanted:
        return f"k = {anonymity.k} only, not {anonymity.wanted}, because of what must be kept, against {index}"
    return f"k = {anonymity.k} against {index}"


def _target(sources: list[Path], output: str | None, inputs: list[Path]) -> Target:
    if output is None or output == "-":
        return None
    if len(sources) == 1 and not names_folder(output):
        return Path(output)
    if STDIN in sources:
        raise InputError("standard input has no name to go by in a folder: give -o a file")
    if os.path.isfile(output):  # noqa: PTH113
        raise InputError(f"{output} is a file, and several inputs need a folder")
    name, count = Counter(source.name.casefold() for source in sources).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} inputs are named {name}, and one would overwrite another in {output}")
    return Folder(Path(output), inputs)
