"""sewir anonymize"""

import os
from pathlib import Path
from typing import Annotated

import typer

from sewir.anonymizer import Anonymizer
from sewir.cli.files import anonymize_files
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
    read_values,
)
from sewir.cli.summary import tell_what_is_left
from sewir.documents.release.mapping import Mapping
from sewir.documents.release.release import Releaser
from sewir.documents.release.report import Report
from sewir.policy.styles import STYLES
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
    mapping = Mapping(mapping_path) if mapping_path else None
    settings = [*(known or ()), *(keep or ()), Path(policy), *filter(None, [knowledge])]
    if timeout or prune or _is_a_run(inputs or [], output, jobs, cluster):
        from sewir.cli.folders import anonymize_folders
        from sewir.documents.batch.plan import tasks_of
        from sewir.documents.batch.stores import located
        from sewir.documents.batch.work import Order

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
        order = Order(pipeline, *given, to, vault_path, target, report_values, timeout)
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
