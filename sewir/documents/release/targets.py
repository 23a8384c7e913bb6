"""Writes an output without overwriting what a person has written."""

import hashlib
import io
import os
import sys
import threading
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import count, islice
from pathlib import Path, PurePath
from typing import BinaryIO

import regex

from sewir.documents.formats.registry import STREAMED, kind_named
from sewir.documents.release.file_names import FileName
from sewir.documents.verify.reader.files import extracts_of
from sewir.errors import InputError
from sewir.files import refuse_overwriting, write_whole

_CHECKSUM = "user.sewir.sha256"  # an extended attribute
_SAMPLE = 1 << 20  # the bytes of a text, and the words of any file, that are compared
_PROPERTIES = ("core.xml", "app.xml", "metadata")  # an editor adds them, and a result has none
_LETTERS_OR_DIGITS = regex.compile(r"[\p{L}\p{M}]+|\p{N}+")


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
        words = set(islice((found[0] for text in texts for found in _LETTERS_OR_DIGITS.finditer(text)), _SAMPLE))
    return {word for word in words if not word.isnumeric()} or words


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return digest_of(stream)


class MemoryTarget:
    """Takes one output, under its anonymized name. `data` is set once the output has passed its check."""

    data = b""

    def claim(self, name: str, source_name: str) -> Path:
        return Path(name)

    def write(self, write: Callable[[BinaryIO], object], check: Callable[[BinaryIO], object]) -> None:
        write(draft := io.BytesIO())
        data = draft.getvalue()
        check(io.BytesIO(data))
        self.data = data


class FolderTarget:
    """Where outputs go under their anonymized names. Threads may share one."""

    def __init__(self, path: Path, inputs: Iterable[Path] = ()) -> None:
        self.path, self._inputs = path, list(inputs)
        self._reserved = {_key(one.name) for one in self._inputs}
        self._taken: set[str] = set()
        self._lock = threading.Lock()

    def claim(self, name: str, source_name: str) -> Path:
        """An output under its source's name replaces that of an earlier run. Under another name, a file that is
        there already may well be another document's."""
        stem, suffix, is_own = PurePath(name).stem, PurePath(name).suffix, name == source_name
        is_renamed = stem != FileName(source_name).stem and not is_own
        with self._lock:
            for number in count(1):
                path = self.path / (name if number == 1 else f"{stem}-{number}{suffix}")
                is_free = _key(path.name) not in self._taken
                if is_free and not (is_own and number == 1):
                    is_free = _key(path.name) not in self._reserved and not (
                        (is_renamed or number > 1) and path.exists()
                    )
                if is_free:
                    break
            self._taken.add(_key(path.name))
        if path.exists():
            refuse_overwriting(self._inputs, [path])
        return path


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
