"""The command `sewir anonymize`."""

import os
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from sewir.anonymizer import Anonymizer
from sewir.cli.diff import print_diff
from sewir.cli.messages import print_about, print_error, print_flag, print_notes, print_policy_gaps, print_unmatched
from sewir.cli.options import (
    STDIN,
    KeepOption,
    KnowledgeOption,
    KnownOption,
    KOption,
    LanguageOption,
    OnlyOption,
    PacksOption,
    PolicyOption,
    SubjectOption,
    TierOption,
    ValueLists,
    label_of,
    open_input,
    read_lists,
)
from sewir.documents.formats.registry import written_name
from sewir.documents.release.mapping import MappingFile
from sewir.documents.release.outcome import Release
from sewir.documents.release.plain_text import as_utf8
from sewir.documents.release.release import release_file, search_file
from sewir.documents.release.releaser import Releaser
from sewir.documents.release.report import Report
from sewir.documents.release.targets import FolderTarget, checked_format, names_folder
from sewir.errors import InputError, SewirError, VaultError
from sewir.files import refuse_overwriting
from sewir.link.given import ValueId
from sewir.pipeline import Pipeline
from sewir.policy.styles import STYLES
from sewir.values import Anonymity
from sewir.vault.vault import writable_vault


@dataclass(frozen=True, repr=False, kw_only=True)
class _Request:
    """The options that files and folders share, once they have been read."""

    pipeline: Pipeline
    lists: ValueLists
    inputs: list[str]
    output: str | None
    """None if the text is to be printed."""
    to: str | None
    diff: bool
    vault: Path | None
    report: Report | None
    mapping: MappingFile | None
    option_files: list[Path]
    """The lists, the policy and the index, which must not be overwritten either."""

    @property
    def record_paths(self) -> list[Path]:
        return [record.path for record in (self.report, self.mapping) if record]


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
    diff: Annotated[
        bool, typer.Option("--diff", help="Print the original beside the result, in place of the result alone.")
    ] = False,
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
    only: OnlyOption = None,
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
    if diff and output == "-":
        raise typer.BadParameter("--diff prints the original, so the result can't be printed too: give -o a file")
    pipeline = Anonymizer(policy, style, language, tier, knowledge=knowledge, k=k, packs=packs or ()).pipeline
    request = _Request(
        pipeline=pipeline,
        lists=read_lists(known, keep, subject, only),
        inputs=inputs or ["-"],
        output=None if output == "-" else output,
        to=checked_format(to),
        diff=diff,
        vault=vault,
        report=Report(report_path, pipeline, with_values=report_values) if report_path else None,
        mapping=MappingFile(mapping_path) if mapping_path else None,
        option_files=[*(known or ()), *(keep or ()), *pipeline.files],
    )
    if only:
        pipeline.given(*request.lists)  # a wrong name must be refused before a folder run removes outdated outputs
    if timeout or prune or cluster or _needs_workers(request, jobs):
        succeeded = _anonymize_folders(request, jobs=jobs, cluster=cluster, timeout=timeout, prune=prune)
    else:
        succeeded = _anonymize_files(request)
    if request.mapping:
        request.mapping.write()
    if request.report:
        request.report.write()
    if not only:
        print_policy_gaps(pipeline.policy)
    raise typer.Exit(int(not succeeded))


def _needs_workers(request: _Request, jobs: int | None) -> bool:
    is_parallel = (jobs or 1) > 1 and len(request.inputs) > 1 and request.output is not None
    has_url = any("://" in location for location in (*request.inputs, request.output or ""))
    return is_parallel or has_url or any(map(os.path.isdir, request.inputs))


def _anonymize_folders(
    request: _Request, *, jobs: int | None, cluster: str | None, timeout: int | None, prune: bool
) -> bool:
    """Release the inputs in a run that can be resumed, and tell whether every file was released."""
    from sewir.cli.folders import anonymize_folders
    from sewir.documents.batch.plan import tasks_of
    from sewir.documents.batch.stores import located
    from sewir.documents.batch.work import RunSettings

    inputs, vault, report, mapping = request.inputs, request.vault, request.report, request.mapping
    if request.output is None or "-" in inputs:
        raise typer.BadParameter(
            "folders, URLs, --cluster, --timeout and --prune need named inputs, and a folder as -o"
        )
    if request.diff:
        raise typer.BadParameter("--diff takes files, and no folder, URL, --jobs, --cluster, --timeout or --prune")
    if vault and cluster:
        raise typer.BadParameter("a cluster can't share a vault: use a key for consistent pseudonyms, or --jobs")
    tasks = tasks_of(inputs, request.output, [*request.option_files, *filter(None, [vault])], *request.record_paths)
    read, target = [*request.option_files, *map(Path, inputs)], located(request.output)
    writable_vault(vault, request.pipeline.key, [*read, *request.record_paths])
    if report:
        report.keep_apart_from(read, ())
        report.keep_out_of(Path(target))
    if mapping:
        mapping.keep_apart_from(read, Path(target))
    settings = RunSettings(
        pipeline=request.pipeline,
        target=target,
        to=request.to,
        vault=str(vault.absolute()) if vault else None,
        with_values=bool(report and report.with_values),
        with_flagged_words=sys.stderr.isatty(),
        timeout=timeout,
        **request.lists._asdict(),
    )
    return anonymize_folders(settings, tasks, jobs=jobs, cluster=cluster, report=report, mapping=mapping, prune=prune)


def _anonymize_files(request: _Request) -> bool:
    """Release the inputs one after another in this process, and tell whether every file was released."""
    pipeline, lists, report, mapping = request.pipeline, request.lists, request.report, request.mapping
    sources = list(map(Path, request.inputs))
    read = [*sources, *request.option_files]
    target = _target(sources, request.output, read)
    outputs = _planned_outputs(request, sources, target)
    vault = writable_vault(request.vault, pipeline.key, [*read, *outputs, *request.record_paths])
    releaser = Releaser(pipeline, pipeline.given(*lists).watched(matched := set[ValueId]()), vault=vault, to=request.to)
    if lists.only and len(sources) > 1:
        _require_only(releaser, sources)
    failed = False
    for number, source in enumerate(sources):
        try:
            with open_input(source) as file:
                release = release_file(releaser, file, target)
        except VaultError:
            raise
        except SewirError as error:
            print_error(error, source)
            failed = True
            if report:
                report.add_refusal(label_of(source), error, *outputs[number : number + 1])
            continue
        if request.diff:
            _print_comparison(release, file.label)
        elif not release.path:
            # As bytes, so that Windows adds no carriage returns.
            sys.stdout.buffer.write(b"\n" * bool(number) + as_utf8(release.text or ""))
            sys.stdout.buffer.flush()
        _print_summary(release, file.label)
        if report:
            report.add(file.label, release)
        if mapping and release.path:
            mapping.add(str(source.absolute()), str(release.path.absolute()))
    print_unmatched(lists.known, lists.keep, matched, pipeline.router)
    return not failed


def _require_only(releaser: Releaser, sources: list[Path]) -> None:
    """Raise, before anything is written, unless each name of `--only` is in one of the files."""
    for source in sources:
        if releaser.given.lacks_only() and source.is_file():  # a pipe can be read only once
            with suppress(SewirError), open_input(source) as file:  # the error is printed in the file's turn
                search_file(releaser, file)
    releaser.given.require_only("the files that could be read")


def _planned_outputs(request: _Request, sources: list[Path], target: Path | FolderTarget | None) -> list[Path]:
    """Return the outputs' paths before any renaming. Raise if an output or a record would overwrite another file."""
    read = [0 if path == STDIN else path for path in (*sources, *request.option_files)]
    if isinstance(target, FolderTarget):
        outputs = [target.path / written_name(source.name) for source in sources]
        same_names = [output for output, source in zip(outputs, sources, strict=True) if output.name == source.name]
        refuse_overwriting(read, [] if request.to else same_names)
    else:
        refuse_overwriting(read, outputs := [target] if target else [])
    if request.report:
        request.report.keep_apart_from(read, outputs)
        if isinstance(target, FolderTarget):
            request.report.keep_out_of(target.path)
    if request.mapping:
        if not isinstance(target, FolderTarget):
            raise InputError("--mapping needs a folder as -o")
        request.mapping.keep_apart_from(read, target.path)
    return outputs


def _print_comparison(release: Release, label: str) -> None:
    if not release.layout.segments:
        print_about(label, "", "it has no text, or is too large to be shown")
        return
    print_diff(label, release.layout, release.result)
    if not sys.stdout.isatty():
        print_about(label, "", "what --diff prints holds the original, and is not for release")


def _print_summary(release: Release, label: str) -> None:
    result, layout = release.result, release.layout
    if release.path:
        print_about(release.path, "", f"{release.counts.mentions.total()} hidden")
    print_notes(label, result.notes)
    for flag in result.flags:
        print_flag(label, layout.place_at(flag.start), flag.reason, [layout.text[flag.start : flag.end]])
    if result.anonymity:
        print_about(release.path or label, "", _claim(result.anonymity))


def _claim(anonymity: Anonymity) -> str:
    index = f"the index {anonymity.index} ({anonymity.persons:,} persons, digest {anonymity.digest})"
    if anonymity.k is None:
        return f"no k is claimed: the subject is not in {index}"
    if anonymity.k < anonymity.wanted:
        return f"k = {anonymity.k} only, not {anonymity.wanted}, because of what must be kept, against {index}"
    return f"k = {anonymity.k} against {index}"


def _target(sources: list[Path], output: str | None, inputs: list[Path]) -> Path | FolderTarget | None:
    if output is None:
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
