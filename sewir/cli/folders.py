"""sewir anonymize, for folders: its progress and its summary."""

import sys
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from sewir.batch.run import running
from sewir.batch.work import Done, Failed, Order, Task
from sewir.cli.options import tell
from sewir.errors import InputError
from sewir.release.names import FileName
from sewir.release.report import Report
from sewir.values import CONTACT_TYPES, PERSON

_MOST_PLACES = 5
_TELL_EVERY = 10  # seconds, where there is no terminal to draw a bar on


def anonymize_folders(
    order: Order, tasks: Sequence[Task], jobs: int | None, cluster: str | None, report: Report | None
) -> bool:
    """Whether every file was released."""
    counts, started = Counter[str](), time.monotonic()
    with running(order) as run:
        backlog = run.backlog(tasks)
        if backlog.outdated:
            tell(
                order.target,
                "",
                f"the policy or another setting has changed, so {backlog.outdated:,} files are done anew",
            )
        console, told = Console(stderr=True), started
        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        with Progress(*columns, console=console, disable=not console.is_terminal) as progress:
            bar = progress.add_task("Anonymizing", total=len(tasks), completed=backlog.done_before)
            for task, result in run.results(backlog.tasks, jobs, cluster):
                counts += _tell_about(task.entry.name, result, report)
                progress.advance(bar)
                if not console.is_terminal and time.monotonic() > told + _TELL_EVERY:
                    told, done = time.monotonic(), backlog.done_before + counts["released"] + counts["failed"]
                    print(f"{done:,} of {len(tasks):,} files", file=sys.stderr)
    for folder in _telling_folders(order, backlog.tasks):
        tell(folder, "", "check this (a folder keeps its name, and this one may be personal)")
    summary = (
        f"{counts['released']:,} released, {backlog.done_before:,} done before, {counts['failed']:,} failed; "
        f"{counts['hidden']:,} hidden, {counts['to check']:,} files to check; {time.monotonic() - started:,.1f} s"
    )
    tell(order.target, "", summary)
    return not counts["failed"]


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
    def is_telling(name: FileName) -> bool:
        try:
            edits = order.anonymizer.anonymize(name.segment.text, order.known, order.keep, order.subject).edits
        except InputError:
            return True
        return any(edit.type in (PERSON, *CONTACT_TYPES) for edit in edits)

    folders = dict.fromkeys(folder for task in tasks for folder in task.entry.name.split("/")[:-1])
    names = {folder: FileName(folder) for folder in folders}
    return [
        folder for folder, name in names.items() if name.may_tell(order.anonymizer.engine.router) and is_telling(name)
    ]
