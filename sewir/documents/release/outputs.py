"""Writes an output without overwriting what a person has written."""

import hashlib
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import regex

from sewir.documents.formats.registry import STREAMED, kind_named
from sewir.documents.verify.reader.files import extracts_of
from sewir.errors import InputError
from sewir.files import write_whole

_CHECKSUM = "user.sewir.sha256"  # an extended attribute
_SAMPLE = 1 << 20  # the bytes of a text, and the words of any file, that are compared
_PROPERTIES = ("core.xml", "app.xml", "metadata")  # an editor adds them, and a result has none
_WORD = regex.compile(r"[\p{L}\p{M}]+|\p{N}+")


def write_output(
    path: Path, write: Callable[[BinaryIO], object], check: Callable[[Path], object], *, is_named: bool
) -> None:
    """Write a file as `write_whole` does, and note its checksum on it.

    A file that has changed since its checksum was noted is kept. One without a checksum is replaced only if the
    caller has named it, and it is no version of the same document.
    """

    def check_and_note(draft: Path) -> None:
        digest = _digest(draft)
        if path.exists():
            _refuse_changed(path, draft, digest, is_named=is_named)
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


def _refuse_changed(path: Path, draft: Path, new_digest: str, *, is_named: bool) -> None:
    noted = None
    if sys.platform == "linux":
        with suppress(OSError):
            noted = os.getxattr(path, _CHECKSUM).decode(errors="replace")
    is_guarded = noted or not is_named or _is_version_of(path, draft)
    if is_guarded and path.stat().st_size and _digest(path) not in (noted, new_digest):
        cause = "was corrected by hand" if noted else "may have been corrected by hand"
        raise InputError(f"{path} {cause}, so it is kept: delete it, or name another output")


def _is_version_of(path: Path, draft: Path) -> bool:
    """Tell whether at least half of a file's words are in the draft. A file that can't be read is no version."""
    try:
        words = _words(path, path.name)
        return bool(words) and 2 * len(words & _words(draft, path.name)) >= len(words)
    except (InputError, OSError):
        return False


def _words(path: Path, name: str) -> set[str]:
    """Return a file's words, and its numbers only if it has no others: all workbooks share their small numbers."""
    with path.open("rb") as stream:
        is_huge = kind_named(name) in (*STREAMED, None) and path.stat().st_size > _SAMPLE
        sample = io.BytesIO(stream.read(_SAMPLE)) if is_huge else stream
        extracts = extracts_of(sample, Path(name).suffix.lower(), name)
        texts = (one.text for one in extracts if one.register != "markup" and not one.place.endswith(_PROPERTIES))
        words = set(islice((found[0] for text in texts for found in _WORD.finditer(text)), _SAMPLE))
    return {word for word in words if not word.isnumeric()} or words


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return digest_of(stream)
