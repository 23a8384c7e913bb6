"""The child process: it does one task after another, as its parent sends them."""

import ctypes
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

from sewir import SewirError
from sewir.api.anonymizers import AnonymizerRegistry
from sewir.api.jobs.tasks import TaskContext, TaskResult
from sewir.failures import is_out_of_memory

_PR_SET_PDEATHSIG = 1


def main(parent: int, memory_mb: int) -> None:
    _die_with(parent)
    _confine(memory_mb)
    incoming, outgoing = _private(0, "rb"), _private(1, "wb")
    os.dup2(1, 2)  # libraries quote documents in their warnings

    def ask(what: str, value: object) -> Any:
        pickle.dump((what, value), outgoing)
        outgoing.flush()
        return pickle.load(incoming)

    recipe = ask("recipe", None)
    engines = cache(lambda: AnonymizerRegistry(*recipe))
    while True:
        function, arguments = ask("task", None)
        ask("started", None)
        work = TaskContext(arguments, engines, ask)
        try:
            function(work)
        except Exception as error:
            work.ending = TaskResult(_cause(error, memory_mb))
            if not isinstance(error, SewirError):
                # Its message may quote the document, so only its kind and its place are told.
                ask("fault", f"{type(error).__name__} in\n{''.join(traceback.format_tb(error.__traceback__))}")
        ask("ended", work.ending)
        del work, arguments


def _cause(error: Exception, memory_mb: int) -> str:
    if is_out_of_memory(error):
        return f"the file needs more than {memory_mb:,} MB of memory: split it"
    if isinstance(error, SewirError):
        return str(error)
    return f"the job failed with {type(error).__name__}; the server's log has the place"


def _private(descriptor: int, mode: str) -> BinaryIO:
    """Takes a pipe for itself, so that no library can print into it."""
    pipe: Any = os.fdopen(os.dup(descriptor), mode)
    os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    return pipe  # type: ignore[no-any-return]


def _die_with(parent: int) -> None:
    # A service manager signals all processes, but only the parent can hand a task back.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if sys.platform == "linux":  # this works even if a reader hangs in C
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    if sys.platform != "win32":
        threading.Thread(target=watch, daemon=True).start()


def _confine(memory_mb: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a dump would hold the document
    with suppress(ValueError, OSError):  # the limit is lower already, or the system has none
        resource.setrlimit(resource.RLIMIT_DATA, (memory_mb << 20, memory_mb << 20))
    with suppress(OSError):  # if memory runs out, this process should go and not the server
        Path("/proc/self/oom_score_adj").write_text("1000", "ascii")
    with suppress(OSError):  # a crash reporter gets dumps whatever their limit
        Path("/proc/self/coredump_filter").write_text("0", "ascii")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
