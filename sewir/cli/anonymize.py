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
    read_values,
    stream_of,
    tell,
    tell_notes,
)
from sewir.decide.styles import STYLES
from sewir.errors import InputError, SewirError, VaultError
from sewir.formats.files import refuse_overwriting
from sewir.release.names import Folder
from sewir.release.paths import names_folder
from sewir.release.release import Release, as_utf8
from sewir.release.report import Report
from sewir.values import Anonymity


def anonymize(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[INPUT... | -]", help="Documents, folders or their URLs, or - for standard input."),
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
    jobs: Annotated[int | None, typer.Option(min=1, help="Processes for many files. For a folder, one a core.")] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler, whose workers reach the inputs and -o.")
    ] = None,
) -> None:
    """Hide the personal information in text, Word, PDF, scans, Excel, CSV, HTML, Markdown, e-mail and JSON."""
    if report_values and not report_path:
        raise typer.BadParameter("--report-values needs --report")
    anonymizer = Anonymizer(policy, style, language, tier, knowledge=knowledge, k=k, packs=packs or ())
    given = read_values(known or ()), read_values(keep or ()), subject
    report = anonymizer.engine.report(report_path, with_values=report_values) if report_path else None
    settings = [*(known or ()), *(keep or ()), Path(policy), *filter(None, [knowledge])]
    if _is_a_run(inputs or [], output, jobs, cluster):
        from sewir.batch.plan import tasks_of
        from sewir.batch.work import Order
        from sewir.cli.folders import anonymize_folders

        if output is None or output == "-" or not inputs or "-" in inputs:
            raise typer.BadParameter("folders, URLs and --cluster need named inputs, and a folder as -o")
        if vault and cluster:
            raise typer.BadParameter("a cluster can't share a vault: use a key for consistent pseudonyms, or --jobs")
        own = [*settings, *filter(None, [vault, report_path])]
        tasks = tasks_of(inputs, output, own)
        anonymizer.engine.vault(vault, [*settings, *filter(None, [report_path])])
        if report:
            report.keep_apart_from([*settings, *map(Path, inputs)], ())
        target = output if "://" in output else str(Path(output).absolute())
        order = Order(anonymizer, *given, to, str(vault.absolute()) if vault else None, target, report_values)
        succeeded = anonymize_folders(order, tasks, jobs, cluster, report)
    else:
        sources = list(map(Path, inputs)) if inputs else [STDIN]
        succeeded = _anonymize_files(anonymizer, sources, output, to, given, vault, settings, report)
    if report:
        report.write()
    raise typer.Exit(int(not succeeded))


def _is_a_run(inputs: list[str], output: str | None, jobs: int | None, cluster: str | None) -> bool:
    is_parallel = (jobs or 1) > 1 and len(inputs) > 1 and output not in (None, "-")
    is_far = bool(cluster) or any("://" in location for location in (*inputs, output or ""))
    return is_parallel or is_far or any(map(os.path.isdir, inputs))


def _anonymize_files(
    anonymizer: Anonymizer,
    sources: list[Path],
    output: str | None,
    to: str | None,
    given: tuple[list[str], list[str], str | None],
    vault: Path | None,
    settings: list[Path],
    report: Report | None,
) -> bool:
    """One after another, in this process. Tells whether every file was released."""
    paths = [*sources, *settings]
    read, target = [0 if path == STDIN else path for path in paths], _target(sources, output, paths)
    named = [target.path / one.name for one in sources] if isinstance(target, Folder) else [target] if target else []
    refuse_overwriting(read, [] if to and isinstance(target, Folder) else named)
    options = (
        anonymizer.engine.pipeline.given(*given),
        anonymizer.engine.vault(vault, [*paths, *named, *([report.path] if report else [])]),
        to,
    )
    if report:
        report.keep_apart_from(read, named)
    failed = False
    for number, source in enumerate(sources):
        try:
            with stream_of(source) as (stream, file_name):
                release = anonymizer.engine.release(stream, file_name, name_of(source), target, *options)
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
    return not failed


def _tell_about(release: Release, source: str) -> None:
    result = release.result
    if release.path:
        tell(release.path, "", f"{release.tally.mentions.total()} hidden")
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


def _target(sources: list[Path], output: str | None, inputs: list[Path]) -> Path | Folder | None:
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
