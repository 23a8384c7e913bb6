"""sewir anonymize, for folders: its progress and its summary."""

import json
import sys
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from sewir.batch.run import Backlog, running
from sewir.batch.work import Done, Failed, Order, Task
from sewir.batch.workers import workers_for
from sewir.cli.options import tell
from sewir.errors import InputError
from sewir.release.names import FileName
from sewir.release.report import Report
from sewir.values import CONTACT_TYPES, PERSON

_MOST_PLACES = 5
_TELL_EVERY = 10  # seconds, where there is no terminal to draw a bar on


def anonymize_folders(
    order: Order, tasks: Sequence[Task], jobs: int | None, cluster: str | None, report: Report | None, *, prune: bool
) -> bool:
    """Whether every file was released."""
    started, say = time.monotonic(), partial(tell, order.target, "")
    with running(order, keeps_reports=bool(report)) as run:
        backlog = run.backlog(tasks)
        if backlog.outdated:
            say(f"the policy or another setting has changed, so {backlog.outdated:,} files are done anew")
        if report:
            _report_earlier(order, backlog, report)
        try:
            counts = _followed(run.results(backlog.tasks, workers_for(jobs, cluster, say)), backlog, report)
        except KeyboardInterrupt:
            say("interrupted: the same command goes on from here")
            raise
        stale = run.close(prune=prune)
    if stale and prune:
        say(f"{len(stale):,} outputs were removed, since no input is theirs")
    elif stale:
        some = ", ".join(stale[:_MOST_PLACES])
        say(f"check this ({len(stale):,} outputs belong to no input as it is now, and --prune removes them: {some})")
    for folder in _telling_folders(order, backlog.tasks):
        tell(folder, "", "check this (a folder keeps its name, and this one may be personal)")
    say(
        f"{counts['released']:,} released, {len(backlog.done_before):,} done before, {counts['failed']:,} failed; "
        f"{counts['hidden']:,} hidden, {counts['to check']:,} files to check; {time.monotonic() - started:,.1f} s"
    )
    return not counts["failed"]


def _followed(results: Iterable[tuple[Task, Done | Failed]], backlog: Backlog, report: Report | None) -> Counter[str]:
    counts, console, told = Counter[str](), Console(stderr=True), time.monotonic()
    columns, before = (*Progress.get_default_columns(), MofNCompleteColumn()), len(backlog.done_before)
    with Progress(*columns, console=console, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Anonymizing", total=(total := before + len(backlog.tasks)), completed=before)
        for done, (task, result) in enumerate(results, before + 1):
            counts += _tell_about(task.entry.name, result, report)
            progress.advance(bar)
            if not console.is_terminal and time.monotonic() > told + _TELL_EVERY:
                told = time.monotonic()
                print(f"{done:,} of {total:,} files", file=sys.stderr)
    return counts


def _report_earlier(order: Order, backlog: Backlog, report: Report) -> None:
    for task, entry in backlog.done_before:
        if entry:
            report.add_entry(task.entry.name, json.loads(entry))
    if missing := sum(not entry for _, entry in backlog.done_before):
        tell(report.path, "", f"check this (it lacks {missing:,} files that were done before without --report)")
    if order.with_values and backlog.done_before:
        tell(report.path, "", f"check this (it lacks the values of {len(backlog.done_before):,} files done before)")


def _tell_about(name: str, result: Done | Failed, report: Report | None) -> Counter[str]:
    if isinstance(result, Failed):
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


def _telling_folders(order: Order, tasks: Iterable[Task]) -> list[str]:
    pipeline = order.engine.pipeline
    given = pipeline.given(order.known, order.keep, order.subject)

    def is_telling(name: FileName) -> bool:
        try:
            edits = pipeline.anonymize([name.segment.text], given, None)[0].edits
        except InputError:
            return True
        return any(edit.type in (PERSON, *CONTACT_TYPES) for edit in edits)

    folders = dict.fromkeys(folder for task in tasks for folder in task.entry.name.split("/")[:-1])
    names = {folder: FileName(folder) for folder in folders}
    return [folder for folder, name in names.items() if name.may_tell(order.engine.router) and is_telling(name)]
