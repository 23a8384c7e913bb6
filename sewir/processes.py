"""Runs functions in a child process, so that a crash, a hang or a lack of memory fails only one call.

Jobs, a request's regular expressions and folder runs all use it. Parent and child exchange pickles over the child's
standard input and output. The module imports little, so that a child starts quickly.
"""

import ctypes
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeVar

from sewir.errors import SewirError
from sewir.failures import describe_failure

_START_SECONDS = 300  # for the child to start and to import the function's module
_WITHHELD_VARIABLES = ("SEWIR_STORAGE_KEY", "SEWIR_DATABASE_URL", "SEWIR_API_KEY")
_PR_SET_PDEATHSIG = 1
_STARTED, _CALLBACK, _RETURNED, _RAISED, _FAILED = range(5)  # the kinds of message that a child sends

_T = TypeVar("_T")
_Callbacks = Mapping[str, Callable[..., object]]


class ChildDiedError(Exception):
    """The child process ended before the function returned. The message says how, and holds no user text."""


class ChildTimeoutError(ChildDiedError):
    """The child process was killed because the function ran out of time."""


class ChildProcess:
    """A Python process that runs one function at a time, and keeps its imports and caches between calls.

    It never outlives its parent, writes no core dump, and its output is discarded, because libraries quote documents
    in their warnings. `memory_mb` limits what it may allocate, on Linux only. `variables` are added to its
    environment. Raises `OSError` if it can't be started.
    """

    def __init__(self, memory_mb: int | None = None, variables: Mapping[str, str] | None = None) -> None:
        self._closed, self._is_killed = threading.Event(), False
        environment = {name: value for name, value in os.environ.items() if name not in _WITHHELD_VARIABLES}
        environment.setdefault("OPENBLAS_NUM_THREADS", "1")  # each thread's buffers count against the memory limit
        environment |= {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), **(variables or {})}
        self._process = self._start(
            [sys.executable, "-P", "-m", __name__, str(os.getpid()), str(memory_mb or 0)], environment
        )

    @property
    def is_alive(self) -> bool:
        """Whether the process can take another call."""
        return not self._is_killed and self._process.poll() is None

    def call(
        self,
        function: Callable[..., _T],
        *arguments: object,
        seconds: float | None = None,
        cpu_seconds: float | None = None,
        callbacks: _Callbacks | None = None,
    ) -> _T:
        """Return what a module-level function returns in the child.

        The function gets each of the `callbacks` as a keyword argument; calling one runs it here in the parent.
        A `SewirError` is raised here as it was there. Anything else that stops the function ends the child and raises
        `ChildDiedError`. The time limits count from when the function starts; Windows ignores `cpu_seconds`.
        """
        callbacks = callbacks or {}
        try:
            self._send((function, arguments, list(callbacks), cpu_seconds))
            kind, value = self._wait(_START_SECONDS, callbacks)
            if kind == _STARTED:
                kind, value = self._wait(seconds, callbacks)
            if kind == _FAILED:
                raise ChildDiedError(value)
        except BaseException:
            self.kill()
            raise
        if kind == _RAISED:
            raise value
        result: _T = value
        return result

    def kill(self) -> None:
        """Kill the process and the programs that it has started. Any thread may call this, even during `call`."""
        self._is_killed = True
        if self._process.returncode is None:
            with suppress(OSError):
                if sys.platform == "win32":
                    self._process.kill()
                else:
                    os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        """Kill the process, wait for its end and close its pipes."""
        self.kill()
        with suppress(OSError), self._process:
            pass
        self._closed.set()

    def _start(self, command: list[str], environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
        """Start the process from a thread that lasts until `close`, because Linux kills it when that thread ends."""
        started, pipe = Future[subprocess.Popen[bytes]](), subprocess.PIPE

        def start() -> None:
            try:
                process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment, start_new_session=True)
            except Exception as error:
                started.set_exception(error)
            else:
                started.set_result(process)
                self._closed.wait()

        threading.Thread(target=start, name="sewir-child", daemon=True).start()
        return started.result()

    def _wait(self, seconds: float | None, callbacks: _Callbacks) -> tuple[int, Any]:
        """Serve the child's callbacks until it sends a message of another kind, and return that one."""
        is_late = threading.Event()

        def give_up() -> None:
            is_late.set()
            self.kill()

        timer = threading.Timer(seconds or 0, give_up)
        if seconds is not None:
            timer.daemon = True
            timer.start()
        try:
            while message := self._receive():
                if message[0] != _CALLBACK:
                    return message
                name, arguments = message[1]
                self._send(callbacks[name](*arguments))
        finally:
            timer.cancel()
        self.kill()
        if is_late.is_set():
            raise ChildTimeoutError(f"{seconds:,g} s")
        status = self._process.wait()
        raise ChildDiedError(f"status {status}" if status >= 0 else signal.strsignal(-status) or f"signal {-status}")

    def _receive(self) -> tuple[int, Any] | None:
        """Return the child's next message, or None if it has died."""
        assert self._process.stdout
        try:
            message: tuple[int, Any] = pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            return None
        return message

    def _send(self, message: object) -> None:
        assert self._process.stdin
        with suppress(OSError):  # the child's death shows at the next read
            pickle.dump(message, self._process.stdin)
            self._process.stdin.flush()


def _serve_calls() -> None:
    """Run the calls that the parent sends, one after another. This is the child's main loop."""
    incoming, outgoing = _take_pipe(0, "rb"), _take_pipe(1, "wb")
    os.dup2(1, 2)

    def send(kind: int, value: object = None) -> None:
        pickle.dump((kind, value), outgoing)
        outgoing.flush()

    def call_back(name: str, *arguments: object) -> object:
        send(_CALLBACK, (name, arguments))
        return pickle.load(incoming)

    def serve_call() -> None:
        function, arguments, callback_names, cpu_seconds = pickle.load(incoming)
        send(_STARTED)
        _limit_cpu_time(cpu_seconds or 0)
        try:
            send(_RETURNED, function(*arguments, **{name: partial(call_back, name) for name in callback_names}))
        except SewirError as error:
            send(_RAISED, error)
        _limit_cpu_time(0)

    try:
        while True:
            serve_call()
    except Exception as error:
        send(_FAILED, describe_failure(error))


def _take_pipe(descriptor: int, mode: str) -> IO[bytes]:
    """Move a standard stream to a private descriptor, so that no library can print into the messages."""
    pipe = os.fdopen(os.dup(descriptor), mode)
    os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    return pipe


def _end_with(parent: int) -> None:
    """Make this process end when its parent does. On Windows it ends at its next use of the pipes."""
    # A service manager or a console signals all processes, but only the parent can put the work back.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, signal.SIG_IGN)
    if sys.platform == "linux":  # this works even if a library hangs in C
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    if sys.platform != "win32":
        threading.Thread(target=watch, daemon=True).start()


def _limit_memory(memory_mb: int) -> None:
    """Limit this process's memory, unless `memory_mb` is 0, and keep that memory out of core dumps."""
    if sys.platform == "win32":
        return
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(OSError):  # a crash reporter gets dumps whatever their limit
        Path("/proc/self/coredump_filter").write_text("0", "ascii")
    with suppress(OSError):  # if memory runs out, the kernel should kill this process and not its parent
        Path("/proc/self/oom_score_adj").write_text("1000", "ascii")
    if memory_mb:
        with suppress(ValueError, OSError):  # the limit is lower already, or the system has none
            resource.setrlimit(resource.RLIMIT_DATA, (memory_mb << 20, memory_mb << 20))


def _limit_cpu_time(seconds: float) -> None:
    """Have the system end this process after so much more CPU time. 0 lifts the limit."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)


if __name__ == "__main__":
    _end_with(int(sys.argv[1]))
    _limit_memory(int(sys.argv[2]))
    _serve_calls()
