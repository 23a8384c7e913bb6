"""Runs `sewir anonymize` on folders, and prints its progress and its summary."""

import json
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from sewir.cli.messages import print_about, print_flag, print_message, print_unmatched
from sewir.documents.batch.journal import EARLIER
from sewir.documents.batch.run import Backlog, FileCorrected, FileStatus, StaleOutputs, running
from sewir.documents.batch.work import FileDone, FileFailed, FileTask, RunSettings
from sewir.documents.batch.workers import workers_for
from sewir.documents.release.file_names import suffix_of
from sewir.documents.release.mapping import MappingFile
from sewir.documents.release.report import Report
from sewir.errors import InputError
from sewir.link.given import ValueId

_MOST_PLACES = 5
_PRINT_EVERY = 10  # seconds, where there is no terminal to draw a bar on


def anonymize_folders(
    settings: RunSettings,
    tasks: Sequence[FileTask],
    *,
    jobs: int | None = None,
    cluster: str | None = None,
    report: Report | None = None,
    mapping: MappingFile | None = None,
    prune: bool = False,
) -> bool:
    """Run the tasks on `jobs` processes or on a `cluster`, and tell whether every file was released."""
    started, say = time.monotonic(), partial(print_about, settings.target, "")
    with running(settings, tasks, keeps_reports=bool(report)) as run:
        backlog = run.backlog()
        if backlog.outdated:
            say(f"the policy or another setting has changed, so {backlog.outdated:,} files are done anew")
        if report:
            _report_earlier(settings, backlog, report)
        try:
            results = run.results(backlog.tasks, workers_for(jobs, cluster, say))
            counts = _follow(chain(backlog.corrected, results), backlog, report, matched := set[ValueId]())
        except KeyboardInterrupt:
            say("interrupted: the same command goes on from here")
            raise
        stale_outputs, outputs = run.close(prune=prune), run.outputs()
    _print_stale_outputs(stale_outputs, say, prune=prune)
    if mapping:
        for task, output in outputs:
            mapping.add(f"{task.source.rstrip('/')}/{task.entry.name}", f"{settings.target}/{output}")
    elif renamed := sum(_is_renamed(task.entry.name, output) for task, output in outputs):
        say(f"{renamed:,} outputs have another name or folder than their inputs: --mapping FILE tells which is which")
    if counts["released"]:
        where = " in the files done now" * bool(backlog.done_before)
        print_unmatched(
            settings.known, settings.keep, matched | run.matched_in_folders, settings.pipeline.router, where
        )
    kept = f", {counts['corrected']:,} corrected by hand and kept" * bool(counts["corrected"])
    files = f"{counts['released']:,} released, {len(backlog.done_before):,} done before, {counts['failed']:,} failed"
    say(
        f"{files}{kept}; {counts['hidden']:,} hidden, {counts['to check']:,} files to check; "
        f"{time.monotonic() - started:,.1f} s"
    )
    return not counts["failed"]


def _is_renamed(name: str, output: str) -> bool:
    """Tell whether an output's path differs from its input's in more than the suffix."""
    return not output.startswith(f"{name.removesuffix(suffix_of(name))}.") and output != name


def _print_stale_outputs(stale_outputs: StaleOutputs, say: Callable[[str], None], *, prune: bool) -> None:
    stale, unpruned, has_earlier = stale_outputs
    if stale and prune:
        say(f"{len(stale):,} outputs were removed, since no input is theirs")
    elif stale:
        some = ", ".join(stale[:_MOST_PLACES])
        say(f"check this ({len(stale):,} outputs belong to no input as it is now, and --prune removes them: {some})")
    for output in unpruned:
        say(f"check this ({output} belongs to no input, but was corrected by hand, so it is kept)")
    if has_earlier:
        moved = f"outputs of an earlier release, which noted no checksums, were moved to {EARLIER}"
        say(f"check this ({moved}: copy any corrections from them, and delete that folder)")


def _follow(
    results: Iterable[tuple[FileTask, FileStatus]], backlog: Backlog, report: Report | None, matched: set[ValueId]
) -> Counter[str]:
    counts, console, printed = Counter[str](), Console(stderr=True), time.monotonic()
    columns, before = (*Progress.get_default_columns(), MofNCompleteColumn()), len(backlog.done_before)
    with Progress(*columns, console=console, disable=not console.is_terminal) as progress:
        bar = progress.add_task(
            "Anonymizing", total=(total := before + len(backlog.corrected) + len(backlog.tasks)), completed=before
        )
        for done, (task, result) in enumerate(results, before + 1):
            counts += _print_status(task.entry.name, result, report)
            matched.update(result.matched if isinstance(result, FileDone) else ())
            progress.advance(bar)
            if not console.is_terminal and time.monotonic() > printed + _PRINT_EVERY:
                printed = time.monotonic()
                print(f"{done:,} of {total:,} files", file=sys.stderr)
    return counts


def _report_earlier(settings: RunSettings, backlog: Backlog, report: Report) -> None:
    for task, entry in backlog.done_before:
        if entry:
            report.add_entry(task.entry.name, json.loads(entry))
    if missing := sum(not entry for _, entry in backlog.done_before):
        print_about(report.path, "", f"check this (it lacks {missing:,} files that were done before without --report)")
    if settings.with_values and backlog.done_before:
        print_about(
            report.path, "", f"check this (it lacks the values of {len(backlog.done_before):,} files done before)"
        )


def _print_status(name: str, result: FileStatus, report: Report | None) -> Counter[str]:
    if isinstance(result, FileCorrected):
        cause = f"its output {result.output} was corrected by hand, so it is kept: delete it to have it made anew"
        print_about(name, "", f"check this ({cause})")
        if report:
            report.add_refusal(name, InputError(cause))
        return Counter(corrected=1)
    if isinstance(result, FileFailed):
        print_message(f"{name}: {result.cause}")
        if report:
            report.add_refusal(name, InputError(result.cause))
        return Counter(failed=1)
    places: list[dict[str, Any]] = result.report["look_at"]
    for spot in places[:_MOST_PLACES]:
        print_flag(name, spot["place"], spot["why"], result.flagged.get((spot["place"], spot["why"]), ()))
    if len(places) > _MOST_PLACES:
        print_about(name, "", f"and {len(places) - _MOST_PLACES} more places, which --report lists")
    if report:
        report.add_entry(name, result.report)
    return Counter({"released": 1, "hidden": result.report["hidden"], "to check": bool(places)})
