"""Describes any exception in a few words, none of which come from the user's text."""

import errno
import os
import traceback
from collections.abc import Iterator

from sewir.errors import SewirError

NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_UNWRITABLE = (*NO_ROOM, errno.EFBIG, errno.EBADF)  # a closed standard output too
# Libraries in C++ have no exception of their own for a failed allocation.
_NO_MEMORY = (
    *("bad_alloc", "bad allocation", "Failed to allocate memory"),  # ONNX Runtime
    *("can't allocate memory", "CUDA out of memory"),  # PyTorch
    *("failed to map segment", "cannot map zero-fill pages", "Cannot allocate memory"),  # loading a library
    "can't start new thread",
)


def describe_failure(error: BaseException) -> str:
    """Say why something failed. An unexpected error's message may quote a text, so it gives only type and place."""
    if is_out_of_memory(error):
        return "there is not enough memory: free some, or split the input"
    if isinstance(error, SewirError):
        return str(error)
    if isinstance(error, OSError) and error.errno:
        if error.errno in _UNWRITABLE:
            return f"the output can't be written: {os.strerror(error.errno)}"
        return f"{os.strerror(error.errno)} ({_place_of(error)})"
    if isinstance(error, ImportError):
        return f"{error.name or 'a library'} can't be loaded ({_place_of(error)}): install Sewir anew"
    return f"an unexpected {type(error).__name__} ({_place_of(error)}): please report this fault"


def is_out_of_memory(error: BaseException) -> bool:
    """Tell whether a lack of memory caused the error, even if a reader took it for a damaged file."""
    return any(
        isinstance(cause, MemoryError)
        or (isinstance(cause, OSError) and cause.errno == errno.ENOMEM)
        or (not isinstance(cause, SewirError | OSError) and any(words in str(cause) for words in _NO_MEMORY))
        for cause in _causes(error)
    )


def is_disk_full(error: BaseException) -> bool:
    """Tell whether a full disk, a quota or a limit on a file's size caused the error."""
    return any(isinstance(cause, OSError) and cause.errno in (*NO_ROOM, errno.EFBIG) for cause in _causes(error))


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__context__


def _place_of(error: BaseException) -> str:
    """Name the last line of Sewir's own code that the error passed through."""
    lines = [(frame.f_globals.get("__name__", ""), line) for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [f"in {module}, line {line}" for module, line in lines if module.startswith("sewir.")]
    return own[-1] if own else "in a library"
