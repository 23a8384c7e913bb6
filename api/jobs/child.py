"""A warm child process, as its parent sees it."""

import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from sewir.api.jobs.tasks import TaskFunction, TaskResult

_START_SECONDS = 300
_WITHHELD = ("SEWIR_STORAGE_KEY", "SEWIR_DATABASE_URL", "SEWIR_API_KEY")
_IN_MEMORY = "/dev/shm"


class Child:
    """One thread makes it, gives it tasks and closes it; the child does not outlive that thread."""

    def __init__(self, recipe: object, memory_mb: int) -> None:
        environment = {name: value for name, value in os.environ.items() if name not in _WITHHELD}
        environment.setdefault("OPENBLAS_NUM_THREADS", "1")  # each thread's buffers count against the limit
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, sys.path))
        if os.access(_IN_MEMORY, os.W_OK):
            environment["TMPDIR"] = _IN_MEMORY
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.child_main", str(os.getpid()), str(memory_mb)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            start_new_session=True,
        )
        self._recipe, self._is_spent = recipe, False

    @property
    def is_fit(self) -> bool:
        return not self._is_spent and self._process.poll() is None

    def run(
        self,
        function: TaskFunction,
        arguments: Mapping[str, Any],
        seconds: float,
        answers: Mapping[str, Callable[[Any], object]],
    ) -> TaskResult:
        """`answers` serves what the task asks for by name."""
        starting = {"recipe": lambda _: self._recipe, "task": lambda _: (function, arguments)}
        try:
            self._serve_until("started", starting, _START_SECONDS)
            ending: TaskResult = self._serve_until("ended", {**answers, "fault": self._log_fault}, seconds)
        except _LostError as lost:
            if lost.is_late:
                return TaskResult(f"the file took longer than {lost.seconds:,g} s: split it, or save it anew")
            return TaskResult(f"the process that read the file died ({self._fate()}): save the file anew, or print it")
        return ending

    def kill(self) -> None:
        """Any thread may call this. Programs that the child has started go with it."""
        self._is_spent = True
        if self._process.returncode is None:
            with suppress(OSError):
                if sys.platform == "win32":
                    self._process.kill()
                else:
                    os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._process:
            pass

    def _serve_until(self, last: str, answers: Mapping[str, Callable[[Any], object]], seconds: float) -> Any:
        late = threading.Event()

        def give_up() -> None:
            late.set()
            self.kill()

        timer = threading.Timer(seconds, give_up)
        timer.daemon = True
        timer.start()
        try:
            while (question := self._receive()) is not None:
                what, value = question
                self._send(None if what == last else answers[what](value))
                if what == last:
                    return value
        except BaseException:
            self.kill()
            raise
        finally:
            timer.cancel()
        raise _LostError(late.is_set(), seconds)

    def _receive(self) -> tuple[str, Any] | None:
        assert self._process.stdout
        try:
            question: tuple[str, Any] = pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.kill()
            return None
        return question

    def _send(self, answer: object) -> None:
        assert self._process.stdin
        with suppress(OSError):  # its death shows at the next reading
            pickle.dump(answer, self._process.stdin)
            self._process.stdin.flush()

    def _log_fault(self, place: str) -> None:
        self._is_spent = True  # a library may have been left in any state
        logging.getLogger("sewir").error("%s", place)

    def _fate(self) -> str:
        status = self._process.wait()
        return f"status {status}" if status >= 0 else signal.strsignal(-status) or f"signal {-status}"


class _LostError(Exception):
    def __init__(self, is_late: bool, seconds: float) -> None:
        self.is_late, self.seconds = is_late, seconds
