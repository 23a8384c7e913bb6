"""sewir anonymize, for folders: its progress and its summary."""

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

from sewir.cli.messages import tell, tell_unmatched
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
_TELL_EVERY = 10  # seconds, where there is no terminal to draw a bar on


def anonymize_folders(
    order: RunSettings,
    tasks: Sequence[FileTask],
    jobs: int | None,
    cluster: str | None,
    report: Report | None,
    mapping: MappingFile | None = None,
    *,
    prune: bool,
) -> bool:
    """Whether every file was released."""
    started, say = time.monotonic(), partial(tell, order.target, "")
    with running(order, tasks, keeps_reports=bool(report)) as run:
        backlog = run.backlog()
        if backlog.outdated:
            say(f"the policy or another setting has changed, so {backlog.outdated:,} files are done anew")
        if report:
            _report_earlier(order, backlog, report)
        try:
            results = run.results(backlog.tasks, workers_for(jobs, cluster, say))
            counts = _followed(chain(backlog.corrected, results), backlog, report, matched := set[ValueId]())
        except KeyboardInterrupt:
            say("interrupted: the same command goes on from here")
            raise
        leftovers, outputs = run.close(prune=prune), run.outputs()
    _tell_about_leftovers(leftovers, say, prune=prune)
    if mapping:
        for task, output in outputs:
            mapping.add(f"{task.source.rstrip('/')}/{task.entry.name}", f"{order.target}/{output}")
    elif renamed := sum(_is_renamed(task.entry.name, output) for task, output in outputs):
        say(f"{renamed:,} outputs have another name or folder than their inputs: --mapping FILE tells which is which")
    if counts["released"]:
        where = " in the files done now" * bool(backlog.done_before)
        tell_unmatched(order.known, order.keep, matched | run.matched_in_folders, order.pipeline.router, where)
    kept = f", {counts['corrected']:,} corrected by hand and kept" * bool(counts["corrected"])
    files = f"{counts['released']:,} released, {len(backlog.done_before):,} done before, {counts['failed']:,} failed"
    say(
        f"{files}{kept}; {counts['hidden']:,} hidden, {counts['to check']:,} files to check; "
        f"{time.monotonic() - started:,.1f} s"
    )
    return not counts["failed"]


def _is_renamed(name: str, output: str) -> bool:
    """Another suffix alone is no other name."""
    return not output.startswith(f"{name.removesuffix(suffix_of(name))}.") and output != name


def _tell_about_leftovers(leftovers: StaleOutputs, say: Callable[[str], None], *, prune: bool) -> None:
    stale, unpruned, has_earlier = leftovers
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


def _followed(
    results: Iterable[tuple[FileTask, FileStatus]], backlog: Backlog, report: Report | None, matched: set[ValueId]
) -> Counter[str]:
    counts, console, told = Counter[str](), Console(stderr=True), time.monotonic()
    columns, before = (*Progress.get_default_columns(), MofNCompleteColumn()), len(backlog.done_before)
    with Progress(*columns, console=console, disable=not console.is_terminal) as progress:
        bar = progress.add_task(
            "Anonymizing", total=(total := before + len(backlog.corrected) + len(backlog.tasks)), completed=before
        )
        for done, (task, result) in enumerate(results, before + 1):
            counts += _tell_about(task.entry.name, result, report)
            matched.update(result.matched if isinstance(result, FileDone) else ())
            progress.advance(bar)
            if not console.is_terminal and time.monotonic() > told + _TELL_EVERY:
                told = time.monotonic()
                print(f"{done:,} of {total:,} files", file=sys.stderr)
    return counts


def _report_earlier(order: RunSettings, backlog: Backlog, report: Report) -> None:
    for task, entry in backlog.done_before:
        if entry:
            report.add_entry(task.entry.name, json.loads(entry))
    if missing := sum(not entry for _, entry in backlog.done_before):
        tell(report.path, "", f"check this (it lacks {missing:,} files that were done before without --report)")
    if order.with_values and backlog.done_before:
        tell(report.path, "", f"check this (it lacks the values of {len(backlog.done_before):,} files done before)")


def _tell_about(name: str, result: FileStatus, report: Report | None) -> Counter[str]:
    if isinstance(result, FileCorrected):
        cause = f"its output {result.output} was corrected by hand, so it is kept: delete it to have it made anew"
        tell(name, "", f"check this ({cause})")
        if report:
            report.add_refusal(name, InputError(cause))
        return Counter(corrected=1)
    if isinstance(result, FileFailed):
        print(f"sewir: {name}: {result.cause}", file=sys.stderr)
        if report:
            report.add_refusal(name, InputError(result.cause))
        return Counter(failed=1)
    places: list[dict[str, Any]] = result.report["look_at"]
    for one in places[:_MOST_PLACES]:
        tell(name, one["place"], f"check this ({one['why']})")
    if len(places) > _MOST_PLACES:
        tell(name, "", f"and {len(places) - _MOST_PLACES} more places, which --report lists")
    if report:
        report.add_entry(name, result.report)
    return Counter({"released": 1, "hidden": result.report["hidden"], "to check": bool(places)})
