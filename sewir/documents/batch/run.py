"""Runs many files into an output folder. Files that are done are skipped, and a bad file does not stop the others."""

import hashlib
import json
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from sewir.documents.batch.folder_names import FolderNames
from sewir.documents.batch.journal import DRAFTS, EARLIER, STATE, Journal, JournalEntry
from sewir.documents.batch.stores import FileStore, is_url, store_at
from sewir.documents.batch.work import FileDone, FileFailed, FileTask, RunSettings
from sewir.documents.batch.workers import Finished, Workers, finished
from sewir.documents.formats.registry import written_name
from sewir.documents.release.report import without_values
from sewir.errors import ConfigurationError, InputError
from sewir.link.given import ValueId

_COMMIT_EVERY = 0.5  # seconds
_REVISION = 2  # the runs before it read no folder's name, so their files are done anew
_NAME_TAKEN = FileFailed("another input's output has the name that this one's would get: rename it")


class FileCorrected(NamedTuple):
    """A file that gets no new output, because its earlier one was changed by hand and is kept."""

    output: str


FileStatus = FileDone | FileFailed | FileCorrected


class Backlog(NamedTuple):
    """The tasks of a run, sorted by what is left to do for them."""

    tasks: list[FileTask]
    done_before: list[tuple[FileTask, str]]
    """Each with its entry in the report, as JSON, if one was kept."""
    corrected: list[tuple[FileTask, FileCorrected]]
    """The tasks that would be done anew with other settings, had their outputs not been changed by hand."""
    outdated: int
    """How many of the `tasks` were done before with other settings."""


class StaleOutputs(NamedTuple):
    """What the output folder has besides the inputs' outputs."""

    stale: list[str]
    """The outputs of inputs that have since been changed, renamed or removed, or were another run's."""
    unpruned: list[str]
    """The outputs that were to be pruned, but had been changed by hand."""
    has_earlier: bool
    """Whether outputs without a checksum have been set aside."""


class FolderRun:
    """One run of some tasks into an output folder."""

    def __init__(
        self, settings: RunSettings, store: FileStore, tasks: Sequence[FileTask], *, keeps_reports: bool
    ) -> None:
        self._settings, self._store, self._keeps_reports = settings, store, keeps_reports
        self._journal = journal = Journal(store)
        self._tasks = {self._hashes(task)[0]: task for task in tasks}
        self._blocked: dict[str, FileTask] = {}
        """The tasks whose inputs have changed since their outputs were corrected, by those outputs' sources."""
        present = {entry.name for entry in store.entries()} if journal.by_output else set()
        journal.forget([output for output in journal.by_output if output not in present])
        self._folders = FolderNames(settings, journal, self._with_lines())
        self.matched_in_folders = self._folders.matched

    def backlog(self) -> Backlog:
        """Return what is left to do, and remove the outputs that other settings made, since those may hide less."""
        has_lost_vault = bool(self._settings.vault and not Path(self._settings.vault).exists())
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
        self, tasks: Sequence[FileTask], pool: AbstractContextManager[Workers]
    ) -> Iterator[tuple[FileTask, FileStatus]]:
        """Run the tasks, and yield each with its status as soon as its output has its name."""
        yield from ((task, FileFailed(task.entry.error)) for task in tasks if task.entry.error)
        if readable := [task for task in tasks if not task.entry.error]:
            with pool as workers:
                waiting: Finished = []
                committed = 0.0
                for results in self._once_names_are_found(finished(workers, self._settings.packed(), readable)):
                    waiting += results
                    if time.monotonic() > committed + _COMMIT_EVERY:
                        yield from self._commit(waiting)
                        waiting, committed = [], time.monotonic()
                yield from self._commit(waiting)

    def _once_names_are_found(self, batches: Iterator[Finished]) -> Iterator[Finished]:
        """Hold the drafts back until each name of `only` has been in a file. If one is in none, drop them and raise.

        So an output in the journal with today's settings shows that all names were found.
        """
        made = ((self._tasks.get(line.source), line.made_with) for line in self._journal.by_output.values())
        if self._settings.only and not any(task and self._hashes(task)[1] == made_with for task, made_with in made):
            given, matched, held = self._settings.given(), set[ValueId](), Finished()
            for results in batches:
                held += (pair for pair in results if isinstance(pair[1], FileDone))
                matched.update(*(status.matched for _, status in results if isinstance(status, FileDone)))
                yield [pair for pair in results if not isinstance(pair[1], FileDone)]
                if not given.lacks_only(matched):
                    break
            else:
                self._store.remove(DRAFTS)
                given.require_only("the files that could be read", matched)
            yield held
        yield from batches

    def outputs(self) -> list[tuple[FileTask, str]]:
        """Return each task that has an output, from this run or an earlier one, with that output's path."""
        tasks = self._tasks | self._blocked
        return [(tasks[line.source], line.output) for line in self._journal.by_output.values() if line.source in tasks]

    def close(self, *, prune: bool) -> StaleOutputs:
        """Tidy the journal, and with `prune` remove the outputs that belong to no input."""
        lines = self._journal.by_output.values()
        stale = [line for line in lines if line.source not in self._tasks and line.source not in self._blocked]
        unpruned = {line.output for line in self._journal.withdraw(stale if prune else ())}
        self._journal.close()
        others = sorted(line.output for line in stale if line.output not in unpruned)
        return StaleOutputs(others, sorted(unpruned), self._store.exists(EARLIER))

    def _with_lines(self) -> Iterator[tuple[FileTask, JournalEntry | None]]:
        lines = {line.source: line for line in self._journal.by_output.values()}
        return ((task, lines.get(source)) for source, task in self._tasks.items())

    def _commit(self, results: Finished) -> Iterator[tuple[FileTask, FileStatus]]:
        statuses, lines = dict[FileTask, FileStatus](results), dict[str, tuple[FileTask, JournalEntry]]()
        done = [(task, status) for task, status in results if isinstance(status, FileDone)]
        for task, status in done:
            self._folders.update(task, status.in_folders)
        for task, status in done:
            folder, slash, _ = task.entry.name.rpartition("/")
            output = f"{self._folders.output_path(folder)}{slash}{status.name}"
            digest = status.report["output"]["sha256"]
            if obstacle := _NAME_TAKEN if output in lines else self._make_room(task, output, digest):
                statuses[task] = obstacle
            else:
                report = json.dumps(without_values(status.report)) if self._keeps_reports else ""
                lines[output] = task, JournalEntry(*self._hashes(task), status.draft, output, report, digest)
        for line, error in self._journal.commit([line for _, line in lines.values()]).items():
            statuses[lines[line.output][0]] = FileFailed(str(error))
        fatal = {
            task: status for task, status in statuses.items() if isinstance(status, FileFailed) and status.ends_the_run
        }
        yield from ((task, status) for task, status in statuses.items() if task not in fatal)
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
        self._blocked[earlier.source] = task
        return FileCorrected(output)

    def _hashes(self, task: FileTask) -> tuple[str, str]:
        source = f"{task.entry.name}\0{task.entry.stamp}"
        name = PurePosixPath(task.entry.name).name
        names_apart = task.shares_its_stem and bool(self._settings.to or written_name(name) != name)
        return _hash(source), _hash(f"{source}\0{self._settings.fingerprint}\0{_REVISION}{'+' * names_apart}")


@contextmanager
def running(settings: RunSettings, tasks: Sequence[FileTask], *, keeps_reports: bool) -> Iterator[FolderRun]:
    """Begin a run, and lock its output folder if that is local. Nothing keeps two runs from one URL."""
    from filelock import FileLock, Timeout

    store, lock = store_at(settings.target), ExitStack()
    try:
        if not is_url(settings.target):
            Path(settings.target, STATE).mkdir(parents=True, exist_ok=True)
            lock.enter_context(FileLock(Path(settings.target, STATE, "lock")).acquire(timeout=0))
    except Timeout:
        raise InputError(f"another run is writing to {settings.target}") from None
    except OSError as error:
        raise InputError(f"{settings.target} can't be written as a folder: {error.strerror}") from None
    with lock:
        yield FolderRun(settings, store, tasks, keeps_reports=keeps_reports)


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]
