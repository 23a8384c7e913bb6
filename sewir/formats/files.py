"""Files on disk: read within a limit, and written so that no name ever points to half a result."""

import io
import os
import secrets
import stat
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO

from sewir.errors import InputError
from sewir.formats.text import TextFile, read_stream

_MOST_PIPED = 256 << 20


def open_file(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"{path} can't be read: {'it is a folder' if path.is_dir() else error.strerror}") from None


def rewindable(stream: BinaryIO, name: str) -> BinaryIO:
    """The stream itself if it is a whole file; what a pipe gives is held in memory."""
    try:
        if stream.seekable() and stat.S_ISREG(os.fstat(stream.fileno()).st_mode) and not stream.tell():
            return stream
    except io.UnsupportedOperation:
        pass
    if len(data := stream.read(_MOST_PIPED + 1)) > _MOST_PIPED:
        raise InputError(f"{name} gives more than {_MOST_PIPED >> 20} MB: save it as a file, or split it")
    return io.BytesIO(data)


def read_file(path: Path) -> TextFile:
    with open_file(path) as stream:
        return read_stream(stream, str(path))


def refuse_overwriting(sources: Iterable[Path | int], targets: Iterable[Path]) -> None:
    """A source may be a file descriptor."""
    inputs = set(map(_identity, sources)) - {None}
    for target in targets:
        if _identity(target) in inputs:
            raise InputError(f"{target} is an input, and an input is never overwritten: name another output")


def _identity(path: Path | int) -> tuple[int, int] | None:
    """The same for all the names and links of a file."""
    try:
        # `new/../in.txt` is `in.txt` as soon as `new` has been made.
        status = os.fstat(path) if isinstance(path, int) else path.resolve().stat()
    except (OSError, RuntimeError):
        return None
    return status.st_dev, status.st_ino


def write_whole(
    target: Path, write: Callable[[BinaryIO], object], check: Callable[[Path], object], mode: int = 0o666
) -> None:
    """Writes a draft, which has its `mode` from the first byte, and names it once `check` has passed it."""
    draft = target.parent / f".sewir-{secrets.token_hex(8)}.tmp"
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"{target} can't be written: it is a folder or a device")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(draft, "x+b", opener=lambda path, flags: os.open(path, flags, mode)) as stream:
                write(stream)
                stream.flush()
                os.fsync(stream.fileno())
            check(draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{target} can't be written: {error.strerror}") from None
