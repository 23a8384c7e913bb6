"""Reads files within a limit, and writes them so that no name ever points to half a result."""

import hashlib
import io
import os
import secrets
import stat
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from sewir.encoding import decode_stream
from sewir.errors import InputError

_MOST_PIPED = 256 << 20
_DESCRIPTORS = Path("/proc/self/fd")


def open_file(path: Path) -> BinaryIO:
    """Open a file for reading, or raise an `InputError` that names the cause."""
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"{path} can't be read: {'it is a folder' if path.is_dir() else error.strerror}") from None


def rewindable(stream: BinaryIO, name: str) -> BinaryIO:
    """Return a stream that can be read twice: itself if it is a whole file, or else its bytes in memory."""
    try:
        if stream.seekable() and stat.S_ISREG(os.fstat(stream.fileno()).st_mode) and not stream.tell():
            return stream
    except io.UnsupportedOperation:
        pass
    if len(data := stream.read(_MOST_PIPED + 1)) > _MOST_PIPED:
        raise InputError(f"{name} gives more than {_MOST_PIPED >> 20} MB: save it as a file, or split it")
    return io.BytesIO(data)


def read_text(path: Path) -> str:
    """Return the text of a file in any of the documented encodings."""
    with open_file(path) as stream:
        return decode_stream(stream, str(path)).text


def checksum_of(file: Path | BinaryIO) -> str:
    """Return the SHA-256 checksum of a file, or of a whole stream."""
    if isinstance(file, Path):
        with file.open("rb") as stream:
            return checksum_of(stream)
    digest = hashlib.sha256()
    file.seek(0)
    while chunk := file.read(1 << 20):
        digest.update(chunk)
    return digest.hexdigest()


def refuse_overwriting(sources: Iterable[Path | int], targets: Iterable[Path]) -> None:
    """Raise an `InputError` if a target is one of the sources, which are paths or file descriptors."""
    inputs = set(map(_identity, sources)) - {None}
    for target in targets:
        if _identity(target) in inputs:
            raise InputError(f"{target} is an input, and an input is never overwritten: name another output")


def _identity(path: Path | int) -> tuple[int, int] | None:
    """Return what all the names and links of a file have in common, or None if it does not exist."""
    try:
        # `new/../in.txt` is `in.txt` as soon as `new` has been made.
        status = os.fstat(path) if isinstance(path, int) else path.resolve().stat()
    except (OSError, RuntimeError):
        return None
    return status.st_dev, status.st_ino


def write_whole(
    target: Path,
    write: Callable[[BinaryIO], object],
    check: Callable[[Path], object] = lambda draft: None,
    mode: int = 0o666,
    *,
    is_locked: bool = False,
) -> None:
    """Write a draft, which has its `mode` from the first byte, and rename it to the target once `check` has passed it.

    On Linux the draft has no name while it is written and checked, so it goes with a process that is killed.
    If the caller keeps other writers out (`is_locked`), a draft that was left all the same goes with the next write.
    """
    draft = target.parent / f".sewir-{target.name if is_locked else secrets.token_hex(8)}.tmp"
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"{target} can't be written: it is a folder or a device")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        try:
            with _new_draft(draft, mode) as (stream, path):
                write(stream)
                stream.flush()
                os.fsync(stream.fileno())
                check(path)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{target} can't be written: {error.strerror}") from None


def write_together(files: Mapping[Path, bytes]) -> None:
    """Write several files, all of which are on the disk before the first gets its name."""
    if files:
        (target, data), *others = files.items()
        write_whole(target, lambda stream: stream.write(data), lambda draft: write_together(dict(others)))


def replace_folder(target: Path, finished: Path) -> None:
    """Give a finished folder the name `target`, and delete the folder that had it. Both must be on one file system."""
    with tempfile.TemporaryDirectory(prefix=".sewir-", dir=finished.parent, ignore_cleanup_errors=True) as scratch:
        if target.exists():
            target.rename(Path(scratch, "old"))
        finished.rename(target)


@contextmanager
def _new_draft(draft: Path, mode: int) -> Iterator[tuple[BinaryIO, Path]]:
    """Give a new file, and a path by which this process can read it. After the block, its name is `draft`."""
    if (descriptor := _open_unnamed(draft.parent, mode)) is None:
        with open(draft, "x+b", opener=lambda path, flags: os.open(path, flags, mode)) as stream:
            yield stream, draft
        return
    with os.fdopen(descriptor, "r+b") as stream:
        yield stream, (path := _DESCRIPTORS / str(descriptor))
        os.link(path, draft, src_dir_fd=descriptor)  # given a descriptor, Python calls linkat, which follows the path


def _open_unnamed(folder: Path, mode: int) -> int | None:
    if sys.platform == "linux" and _DESCRIPTORS.is_dir():
        with suppress(OSError):  # NFS and FAT have no such files
            return os.open(folder, os.O_TMPFILE | os.O_RDWR, mode)
    return None
