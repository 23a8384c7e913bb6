"""A run over many files: what is done is left alone, and a bad file stops nothing."""

import hashlib
import json
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from sewir.batch.journal import STATE, Journal, Line
from sewir.batch.stores import Local, Store, store_at
from sewir.batch.work import Done, Failed, Order, Task
from sewir.batch.workers import Finished, Workers, finished
from sewir.errors import ConfigurationError, InputError
from sewir.release.report import without_values

_COMMIT_EVERY = 0.5  # seconds


class Backlog(NamedTuple):
    tasks: list[Task]
    done_before: list[tuple[Task, str]]
    """Each with its entry in the report, as JSON, if one was kept."""
    outdated: int
    """Those of the tasks that were done before with other settings."""


class Run:
    def __init__(self, order: Order, store: Store, *, keeps_reports: bool) -> None:
        self._order, self._store, self._keeps_reports = order, store, keeps_reports
        self._journal, self._sources = Journal(store), set[str]()

    def backlog(self, tasks: Sequence[Task]) -> Backlog:
        """Removes the outputs that other settings made: they may hide less, and their files may now be refused."""
        journal, hashes = self._journal, list(map(self._hashes, tasks))
        present = {entry.name for entry in self._store.entries()} if journal.by_output else set()
        journal.forget([output for output in journal.by_output if output not in present])
        wanted = dict(hashes)
        has_lost_vault = bool(self._order.vault and not Path(self._order.vault).exists())
        ours = [line for line in journal.by_output.values() if line.source in wanted]
        journal.withdraw(outdated := [one for one in ours if has_lost_vault or one.made_with != wanted[one.source]])
        done, self._sources = {line.source: line for line in journal.by_output.values()}, set(wanted)
        pairs = [(task, done.get(source)) for task, (source, _) in zip(tasks, hashes, strict=True)]
        left = [task for task, line in pairs if not line]
        return Backlog(left, [(task, line.report) for task, line in pairs if line], len(outdated))

    def results(
        self, tasks: Sequence[Task], hire: AbstractContextManager[Workers]
    ) -> Iterator[tuple[Task, Done | Failed]]:
        """Each one's output has its name by the time it is given."""
        yield from ((task, Failed(task.entry.fault)) for task in tasks if task.entry.fault)
        if readable := [task for task in tasks if not task.entry.fault]:
            with hire as workers:
                waiting: Finished = []
                committed = 0.0
                for some in finished(workers, self._order.packed(), readable):
                    waiting += some
                    if time.monotonic() > committed + _COMMIT_EVERY:
                        yield from self._commit(waiting)
                        waiting, committed = [], time.monotonic()
                yield from self._commit(waiting)

    def close(self, *, prune: bool) -> list[str]:
        """Gives the outputs of inputs that have since been changed, renamed or removed, or were another run's."""
        stale = [line for line in self._journal.by_output.values() if line.source not in self._sources]
        self._journal.withdraw(stale if prune else ())
        self._journal.close()
        return sorted(line.output for line in stale)

    def _commit(self, results: Finished) -> Iterator[tuple[Task, Done | Failed]]:
        lines: dict[str, tuple[Task, Line]] = {}
        failures = {task: one for task, one in results if isinstance(one, Failed)}
        for task, one in ((task, one) for task, one in results if isinstance(one, Done)):
            earlier = self._journal.by_output.get(one.output)
            if one.output in lines or (earlier and earlier.source in self._sources):
                failures[task] = Failed("another input's output has the name that this one's would get: rename it")
            else:
                lines[one.output] = task, Line(*self._hashes(task), one.draft, one.output, self._kept(one.report))
        for line, error in self._journal.commit([line for _, line in lines.values()]).items():
            failures[lines[line.output][0]] = Failed(str(error))
        fatal = {task: one for task, one in failures.items() if one.ends_the_run}
        yield from ((task, failures.get(task, one)) for task, one in results if task not in fatal)
        if fatal:
            raise ConfigurationError(next(iter(fatal.values())).cause)

    def _kept(self, entry: dict[str, Any]) -> str:
        return json.dumps(without_values(entry)) if self._keeps_reports else ""

    def _hashes(self, task: Task) -> tuple[str, str]:
        source = f"{task.entry.name}\0{task.entry.stamp}"
        names_apart = task.shares_its_stem and bool(self._order.to)
        return _hash(source), _hash(f"{source}\0{self._order.fingerprint}{'+' * names_apart}")


@contextmanager
def running(order: Order, *, keeps_reports: bool) -> Iterator[Run]:
    """A local folder is locked. Nothing keeps two runs from one URL."""
    from filelock import FileLock, Timeout

    if not isinstance(store := store_at(order.target), Local):
        yield Run(order, store, keeps_reports=keeps_reports)
        return
    try:
        (store.root / STATE).mkdir(parents=True, exist_ok=True)
        lock = FileLock(store.root / STATE / "lock").acquire(timeout=0)
    except Timeout:
        raise InputError(f"another run is writing to {order.target}") from None
    except OSError as error:
        raise InputError(f"{order.target} can't be written as a folder: {error.strerror}") from None
    with lock:
        yield Run(order, store, keeps_reports=keeps_reports)


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]
