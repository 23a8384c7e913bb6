"""The `sewir` command: it sets up the standard streams, and turns every failure into one line and an exit status."""

import io
import os
import sys
import threading
from contextlib import suppress

from sewir.failures import describe_failure

_INTERRUPTED = 130


def main() -> None:
    """Run the command that `sys.argv` names, and exit."""
    _prepare_streams()
    # Python prints a traceback for a failure in another thread or in a destructor, too.
    hooks = threading.excepthook, sys.unraisablehook
    threading.excepthook = sys.unraisablehook = lambda failure: _report(failure.exc_value)
    try:
        _run()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except Exception as error:
        _report(error)
        _drop_unwritable_output()
        sys.exit(1)
    finally:
        threading.excepthook, sys.unraisablehook = hooks


def _run() -> None:
    from sewir.cli.app import app

    try:
        app(prog_name="sewir")
    finally:
        sys.stdout.flush()  # or a full disk would show only when Python shuts down


def _prepare_streams() -> None:
    if sys.stdout is None:  # what is printed to a closed stream must fail, and this one is open for reading
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w", encoding="utf-8")
    if sys.stderr is None:  # `print` would put the messages into the output
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", encoding="utf-8")
    if sys.stdout is sys.__stdout__ and isinstance(sys.stdout.buffer, io.FileIO):
        # Under PYTHONUNBUFFERED, a write that fills the disk is cut short with no error.
        sys.stdout = os.fdopen(sys.stdout.fileno(), "w", buffering=1, encoding="utf-8", closefd=False)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # Windows' default has no Ethiopic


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
