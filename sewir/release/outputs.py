"""Writes an output without overwriting what a person has written."""

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from sewir.errors import InputError
from sewir.formats.files import write_whole

_CHECKSUM = "user.sewir.sha256"  # an extended attribute


def write_output(
    path: Path, write: Callable[[BinaryIO], object], check: Callable[[Path], object], *, is_named: bool
) -> None:
    """Write a file as `write_whole` does, and note its checksum on it.

    A file that has changed since its checksum was noted is kept. One without a checksum is replaced only if the
    caller has named it.
    """

    def check_and_note(draft: Path) -> None:
        digest = _digest(draft)
        if path.exists():
            _refuse_changed(path, digest, is_named=is_named)
        check(draft)
        if sys.platform == "linux":
            with suppress(OSError):  # not every file system has attributes
                os.setxattr(draft, _CHECKSUM, digest.encode())

    write_whole(path, write, check_and_note)


def digest_of(stream: BinaryIO) -> str:
    """Return the SHA-256 checksum of a whole stream."""
    digest = hashlib.sha256()
    stream.seek(0)
    while chunk := stream.read(1 << 20):
        digest.update(chunk)
    return digest.hexdigest()


def _refuse_changed(path: Path, new_digest: str, *, is_named: bool) -> None:
    noted = None
    if sys.platform == "linux":
        with suppress(OSError):
            noted = os.getxattr(path, _CHECKSUM).decode(errors="replace")
    if (noted or not is_named) and path.stat().st_size and _digest(path) not in (noted, new_digest):
        cause = "was corrected by hand" if noted else "may have been corrected by hand"
        raise InputError(f"{path} {cause}, so it is kept: delete it, or name another output")


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return digest_of(stream)
