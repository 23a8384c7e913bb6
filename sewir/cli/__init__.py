"""The `sewir` command: it sets up the standard streams, and turns every failure into one line and an exit status."""

import atexit
import gc
import io
import logging
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from sewir.failures import describe_failure

_INTERRUPTED = 130


def main() -> None:
    """Run the command that `sys.argv` names, and exit."""
    _prepare_streams()
    atexit.register(gc.freeze)  # or Python searches all that was loaded for cycles as it shuts down
    try:
        with _no_tracebacks():
            _run()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except Exception as error:
        _report(error)
        _drop_unwritable_output()
        sys.exit(1)


def _run() -> None:
    from sewir.cli.app import app

    try:
        app(prog_name="sewir")
    finally:
        sys.stdout.flush()  # or a full disk would show only when Python shuts down


@contextmanager
def _no_tracebacks() -> Iterator[None]:
    """Python also prints one for a failure in another thread or in a destructor, and for one that a library logs."""

    def short_record(*arguments: Any, **options: Any) -> logging.LogRecord:
        record = make_record(*arguments, **options)
        if record.exc_info and (error := record.exc_info[1]):
            record.exc_info, record.exc_text = None, describe_failure(error)
        return record

    hooks, make_record = (threading.excepthook, sys.unraisablehook), logging.getLogRecordFactory()
    threading.excepthook = lambda failure: _report(failure.exc_value)
    sys.unraisablehook = lambda failure: _report(failure.exc_value)
    logging.setLogRecordFactory(short_record)
    try:
        yield
    finally:
        threading.excepthook, sys.unraisablehook = hooks
        logging.setLogRecordFactory(make_record)


def _prepare_streams() -> None:
    if sys.stdout is None:  # what is printed to a closed stream must fail, and this one is open for reading
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w", encoding="utf-8")
    if sys.stderr is None:  # `print` would put the messages into the output
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", encoding="utf-8")
    if sys.__stdout__ and sys.stdout is sys.__stdout__ and isinstance(sys.stdout.buffer, io.FileIO):
        # Under PYTHONUNBUFFERED, a write that fills the disk is cut short with no error.
        sys.stdout = os.fdopen(sys.stdout.fileno(), "w", buffering=1, encoding="utf-8", closefd=False)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # Windows' default lacks most scripts


def _report(error: BaseException | None) -> None:
    if error and not isinstance(error, BrokenPipeError | SystemExit):  # `head` has read all that it wants
        with suppress(OSError):
            print(f"sewir: {describe_failure(error)}", file=sys.stderr)


def _drop_unwritable_output() -> None:
    """Python would try again when it shuts down, and print that failure."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
