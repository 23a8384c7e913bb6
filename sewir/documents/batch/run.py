"""A run over many files: what is done is left alone, and a bad file stops nothing."""

import hashlib
import json
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from sewir.documents.batch.folder_names import FolderNames
from sewir.documents.batch.journal import EARLIER, STATE, Journal, JournalEntry
from sewir.documents.batch.stores import FileStore, LocalStore, store_at
from sewir.documents.batch.work import FileDone, FileFailed, FileTask, RunSettings
from sewir.documents.batch.workers import Finished, Workers, finished
from sewir.documents.formats.registry import written_name
from sewir.documents.release.report import without_values
from sewir.errors import ConfigurationError, InputError

_COMMIT_EVERY = 0.5  # seconds
_REVISION = 2  # the runs before it read no folder's name, so their files are done anew
_NAME_TAKEN = FileFailed("another input's output has the name that this one's would get: rename it")


class FileCorrected(NamedTuple):
    """In place of a new output: the earlier one was changed by hand, and is kept."""

    output: str


FileStatus = FileDone | FileFailed | FileCorrected


class Backlog(NamedTuple):
    """What is left to do."""

    tasks: list[FileTask]
    done_before: list[tuple[FileTask, str]]
    """Each with its entry in the report, as JSON, if one was kept."""
    corrected: list[tuple[FileTask, FileCorrected]]
    """Those that would be done anew with other settings, had their outputs not been changed by hand."""
    outdated: int
    """Those of the tasks that were done before with other settings."""


class StaleOutputs(NamedTuple):
    """What the output folder has besides the inputs' outputs."""

    stale: list[str]
    """The outputs of inputs that have since been changed, renamed or removed, or were another run's."""
    unpruned: list[str]
    """Those that were to be pruned, but had been changed by hand."""
    has_earlier: bool
    """Whether outputs without a checksum have been set aside."""


class FolderRun:
    """One run of some tasks into one output folder."""

    def __init__(self, order: RunSettings, store: FileStore, tasks: Sequence[FileTask], *, keeps_reports: bool) -> None:
        self._order, self._store, self._keeps_reports = order, store, keeps_reports
        self._journal = journal = Journal(store)
        self._tasks = {self._hashes(task)[0]: task for task in tasks}
        self._in_the_way: dict[str, FileTask] = {}
        """The tasks whose inputs have changed since their outputs were corrected, by those outputs' sources."""
        present = {entry.name for entry in store.entries()} if journal.by_output else set()
        journal.forget([output for output in journal.by_output if output not in present])
        self._folders = FolderNames(order, journal, self._with_lines())
        self.matched_in_folders = self._folders.matched

    def backlog(self) -> Backlog:
        """Removes the outputs that other settings made: they may hide less, and their files may now be refused."""
        has_lost_vault = bool(self._order.vault and not Path(self._order.vault).exists())
        outdated = [
            line
            for line in self._journal.by_output.values()
            if (task := self._tasks.get(line.source)) and (has_lost_vault or line.made_with != self._hashes(task)[1])
        ]
        kept = {line.source for line in self._journal.withdraw(outdated)}
        self._folders.forget_hits_of_empty_folders()
        for source in sorted(kept):
            self._folders.update(self._tasks[source])
        pairs = list(self._with_lines())
        return Backlog(
            [task for task, line in pairs if not line],
            [(task, line.report) for task, line in pairs if line and line.source not in kept],
            [(task, FileCorrected(line.output)) for task, line in pairs if line and line.source in kept],
            len(outdated) - len(kept),
        )

    def results(
        self, tasks: Sequence[FileTask], hire: AbstractContextManager[Workers]
    ) -> Iterator[tuple[FileTask, FileStatus]]:
        """Each one's output has its name by the time it is given."""
        yield from ((task, FileFailed(task.entry.fault)) for task in tasks if task.entry.fault)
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

    def outputs(self) -> list[tuple[FileTask, str]]:
        """Return each task that has an output, from this run or an earlier one, with that output's path."""
        tasks = self._tasks | self._in_the_way
        return [(tasks[line.source], line.output) for line in self._journal.by_output.values() if line.source in tasks]

    def close(self, *, prune: bool) -> StaleOutputs:
        """Tidy the journal, and with `prune` remove the outputs that belong to no input."""
        lines = self._journal.by_output.values()
        stale = [line for line in lines if line.source not in self._tasks and line.source not in self._in_the_way]
        unpruned = {line.output for line in self._journal.withdraw(stale if prune else ())}
        self._journal.close()
        others = sorted(line.output for line in stale if line.output not in unpruned)
        return StaleOutputs(others, sorted(unpruned), self._store.exists(EARLIER))

    def _with_lines(self) -> Iterator[tuple[FileTask, JournalEntry | None]]:
        lines = {line.source: line for line in self._journal.by_output.values()}
        return ((task, lines.get(source)) for source, task in self._tasks.items())

    def _commit(self, results: Finished) -> Iterator[tuple[FileTask, FileStatus]]:
        endings, lines = dict[FileTask, FileStatus](results), dict[str, tuple[FileTask, JournalEntry]]()
        done = [(task, one) for task, one in results if isinstance(one, FileDone)]
        for task, one in done:
            self._folders.update(task, one.in_folders)
        for task, one in done:
            folder, slash, _ = task.entry.name.rpartition("/")
            output, digest = f"{self._folders.output_path(folder)}{slash}{one.name}", one.report["output"]["sha256"]
            if obstacle := _NAME_TAKEN if output in lines else self._make_room(task, output, digest):
                endings[task] = obstacle
            else:
                lines[output] = (
                    task,
                    JournalEntry(*self._hashes(task), one.draft, output, self._kept(one.report), digest),
                )
        for line, error in self._journal.commit([line for _, line in lines.values()]).items():
            endings[lines[line.output][0]] = FileFailed(str(error))
        fatal = {task: one for task, one in endings.items() if isinstance(one, FileFailed) and one.ends_the_run}
        yield from ((task, one) for task, one in endings.items() if task not in fatal)
        if fatal:
            raise ConfigurationError(next(iter(fatal.values())).cause)

    def _make_room(self, task: FileTask, output: str, digest: str) -> FileFailed | FileCorrected | None:
        """Remove the output that a new one replaces, or tell why the new one can't have this path."""
        if not self._store.exists(output):
            return None
        earlier = self._journal.by_output.get(output)
        if earlier and earlier.source in self._tasks:
            return _NAME_TAKEN
        if (earlier and not self._journal.withdraw([earlier])) or self._journal.holds(output, digest):
            return None
        if not earlier:
            return FileFailed(
                f"{output} is in the output folder already, and may be a person's work: delete or move it"
            )
        self._in_the_way[earlier.source] = task
        return FileCorrected(output)

    def _kept(self, entry: dict[str, Any]) -> str:
        return json.dumps(without_values(entry)) if self._keeps_reports else ""

    def _hashes(self, task: FileTask) -> tuple[str, str]:
        source = f"{task.entry.name}\0{task.entry.stamp}"
        name = PurePosixPath(task.entry.name).name
        names_apart = task.shares_its_stem and bool(self._order.to or written_name(name) != name)
        return _hash(source), _hash(f"{source}\0{self._order.fingerprint}\0{_REVISION}{'+' * names_apart}")


@contextmanager
def running(order: RunSettings, tasks: Sequence[FileTask], *, keeps_reports: bool) -> Iterator[FolderRun]:
    """A local folder is locked. Nothing keeps two runs from one URL."""
    from filelock import FileLock, Timeout

    if not isinstance(store := store_at(order.target), LocalStore):
        yield FolderRun(order, store, tasks, keeps_reports=keeps_reports)
        return
    try:
        (store.root / STATE).mkdir(parents=True, exist_ok=True)
        lock = FileLock(store.root / STATE / "lock").acquire(timeout=0)
    except Timeout:
        raise InputError(f"another run is writing to {order.target}") from None
    except OSError as error:
        raise InputError(f"{order.target} can't be written as a folder: {error.strerror}") from None
    with lock:
        yield FolderRun(order, store, tasks, keeps_reports=keeps_reports)


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]
