"""sewir anonymize"""

import os
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from sewir.anonymizer import Anonymizer
from sewir.cli.messages import complain, tell, tell_notes, tell_unmatched, tell_what_is_left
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
    name_of,
    read_values,
    stream_of,
)
from sewir.documents.formats.registry import written_name
from sewir.documents.release.mapping import MappingFile
from sewir.documents.release.release import names_folder, release_stream
from sewir.documents.release.releaser import Release, Releaser, as_utf8
from sewir.documents.release.report import Report
from sewir.documents.release.targets import FolderTarget
from sewir.errors import InputError, SewirError, VaultError
from sewir.files import refuse_overwriting
from sewir.link.given import ValueId
from sewir.pipeline import Pipeline
from sewir.policy.styles import STYLES
from sewir.values import Anonymity
from sewir.vault.vault import writable_vault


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
    mapping_path: Annotated[
        Path | None,
        typer.Option("--mapping", metavar="FILE", help="List each input and its output in a confidential .csv file."),
    ] = None,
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
    timeout: Annotated[
        int | None,
        typer.Option(min=1, max=10**6, metavar="SECONDS", help="For each file of a folder. By default 600 a megabyte."),
    ] = None,
    prune: Annotated[
        bool, typer.Option("--prune", help="Remove the earlier outputs whose inputs are gone or have changed.")
    ] = False,
) -> None:
    """Hide the personal information in text, Office files, PDF, scans, CSV, HTML, Markdown, e-mail, JSON and XML."""
    if report_values and not report_path:
        raise typer.BadParameter("--report-values needs --report")
    pipeline = Anonymizer(policy, style, language, tier, knowledge=knowledge, k=k, packs=packs or ()).pipeline
    given = read_values(known or ()), read_values(keep or ()), subject
    report = (
        Report(report_path, Releaser(pipeline), pipeline.tier, pipeline.style, with_values=report_values)
        if report_path
        else None
    )
    mapping = MappingFile(mapping_path) if mapping_path else None
    settings = [*(known or ()), *(keep or ()), Path(policy), *filter(None, [knowledge])]
    if timeout or prune or _is_a_run(inputs or [], output, jobs, cluster):
        from sewir.cli.folders import anonymize_folders
        from sewir.documents.batch.plan import tasks_of
        from sewir.documents.batch.stores import located
        from sewir.documents.batch.work import RunSettings

        if output is None or output == "-" or not inputs or "-" in inputs:
            raise typer.BadParameter(
                "folders, URLs, --cluster, --timeout and --prune need named inputs, and a folder as -o"
            )
        if vault and cluster:
            raise typer.BadParameter("a cluster can't share a vault: use a key for consistent pseudonyms, or --jobs")
        tasks = tasks_of(inputs, output, [*settings, *filter(None, [vault])], report_path, mapping_path)
        read, target = [*settings, *map(Path, inputs)], located(output)
        writable_vault(vault, pipeline.key, [*read, *filter(None, [report_path, mapping_path])])
        if report:
            report.keep_apart_from(read, ())
            report.keep_out_of(Path(target))
        if mapping:
            mapping.keep_apart_from(read, Path(target))
        vault_path = str(vault.absolute()) if vault else None
        order = RunSettings(pipeline, *given, to, vault_path, target, report_values, timeout)
        succeeded = anonymize_folders(order, tasks, jobs, cluster, report, mapping, prune=prune)
    else:
        sources = list(map(Path, inputs)) if inputs else [STDIN]
        succeeded = anonymize_files(pipeline, sources, output, to, given, vault, settings, report, mapping)
    if mapping:
        mapping.write()
    if report:
        report.write()
    tell_what_is_left(pipeline.policy)
    raise typer.Exit(int(not succeeded))


def _is_a_run(inputs: list[str], output: str | None, jobs: int | None, cluster: str | None) -> bool:
    is_parallel = (jobs or 1) > 1 and len(inputs) > 1 and output not in (None, "-")
    is_far = bool(cluster) or any("://" in location for location in (*inputs, output or ""))
    return is_parallel or is_far or any(map(os.path.isdir, inputs))


def anonymize_files(
    pipeline: Pipeline,
    sources: list[Path],
    output: str | None,
    to: str | None,
    given: tuple[list[str], list[str], str | None],
    vault: Path | None,
    settings: list[Path],
    report: Report | None,
    mapping: MappingFile | None,
) -> bool:
    """One after another, in this process. Tells whether every file was released."""
    paths = [*sources, *settings]
    read, target = [0 if path == STDIN else path for path in paths], _target(sources, output, paths)
    if isinstance(target, FolderTarget):
        named = [target.path / written_name(one.name) for one in sources]
        refuse_overwriting(
            read, [] if to else [target.path / one.name for one in sources if written_name(one.name) == one.name]
        )
    else:
        refuse_overwriting(read, named := [target] if target else [])
    options = (
        pipeline.given(*given).watched(matched := set[ValueId]()),
        writable_vault(vault, pipeline.key, [*paths, *named, *(record.path for record in (report, mapping) if record)]),
        to,
    )
    if report:
        report.keep_apart_from(read, named)
        if isinstance(target, FolderTarget):
            report.keep_out_of(target.path)
    if mapping:
        if not isinstance(target, FolderTarget):
            raise InputError("--mapping needs a folder as -o")
        mapping.keep_apart_from(read, target.path)
    failed = False
    for number, source in enumerate(sources):
        try:
            with stream_of(source) as (stream, file_name):
                release = release_stream(pipeline, stream, file_name, name_of(source), target, *options)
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
        if mapping and release.path:
            mapping.add(str(source.absolute()), str(release.path.absolute()))
    tell_unmatched(*given[:2], matched, pipeline.router)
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


def _target(sources: list[Path], output: str | None, inputs: list[Path]) -> Path | FolderTarget | None:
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
    return FolderTarget(Path(output), inputs)
