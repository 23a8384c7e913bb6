"""A run over many files: what is done is left alone, and a bad file stops nothing."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from sewir.batch.journal import STATE, Journal, Line
from sewir.batch.stores import Local, Store, store_at
from sewir.batch.work import Done, Failed, Order, Task
from sewir.batch.workers import Finished, finished, workers_for
from sewir.errors import ConfigurationError, InputError

_COMMIT_EVERY = 0.5  # seconds


class Backlog(NamedTuple):
    tasks: list[Task]
    done_before: int
    outdated: int
    """Those of the tasks that were done before with other settings."""


class Run:
    def __init__(self, order: Order, store: Store) -> None:
        self._order, self._store, self._journal = order, store, Journal(store)

    def backlog(self, tasks: Sequence[Task]) -> Backlog:
        """Removes the outputs that other settings made: they may hide less, and their files may now be refused."""
        present = {entry.name for entry in self._store.entries()} if self._journal.lines else set()
        left, outdated = [], 0
        for task in tasks:
            source, made_with = self._hashes(task)
            line = self._journal.lines.get(source)
            if line and line.made_with != made_with and line.output in present:
                self._store.remove(line.output)
                outdated += 1
            if not line or line.made_with != made_with or line.output not in present:
                left.append(task)
        return Backlog(left, len(tasks) - len(left), outdated)

    def results(
        self, tasks: Sequence[Task], jobs: int | None, cluster: str | None
    ) -> Iterator[tuple[Task, Done | Failed]]:
        """Each one's output has its name by the time it is given."""
        yield from ((task, Failed(task.entry.fault)) for task in tasks if task.entry.fault)
        if readable := [task for task in tasks if not task.entry.fault]:
            with workers_for(jobs, cluster) as workers:
                waiting: Finished = []
                committed = 0.0
                for some in finished(workers, self._order.packed(), readable):
                    waiting += some
                    if time.monotonic() > committed + _COMMIT_EVERY:
                        yield from self._commit(waiting)
                        waiting, committed = [], time.monotonic()
                yield from self._commit(waiting)
        self._journal.close()

    def _commit(self, results: Finished) -> Iterator[tuple[Task, Done | Failed]]:
        lines = {
            task: Line(*self._hashes(task), one.draft, one.output) for task, one in results if isinstance(one, Done)
        }
        failures = self._journal.commit(list(lines.values()))
        for task, result in results:
            if isinstance(result, Failed) and result.ends_the_run:
                raise ConfigurationError(result.cause)
            yield task, Failed(str(failures[lines[task]])) if lines.get(task) in failures else result

    def _hashes(self, task: Task) -> tuple[str, str]:
        source = _hash(f"{task.entry.name}\0{task.entry.stamp}")
        return source, _hash(f"{task.entry.name}\0{task.entry.stamp}\0{self._order.fingerprint}")


@contextmanager
def running(order: Order) -> Iterator[Run]:
    """A local folder is locked. Nothing keeps two runs from one URL."""
    from filelock import FileLock, Timeout

    if not isinstance(store := store_at(order.target), Local):
        yield Run(order, store)
        return
    try:
        (store.root / STATE).mkdir(parents=True, exist_ok=True)
        lock = FileLock(store.root / STATE / "lock").acquire(timeout=0)
    except Timeout:
        raise InputError(f"another run is writing to {order.target}") from None
    except OSError as error:
        raise InputError(f"{order.target} can't be written as a folder: {error.strerror}") from None
    with lock:
        yield Run(order, store)


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]
