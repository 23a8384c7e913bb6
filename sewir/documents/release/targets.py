"""Where an output goes and what it is called: a named file, a folder, memory, or the caller's own printing."""

import io
import os
import sys
import threading
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import count, islice
from pathlib import Path, PurePath
from typing import BinaryIO, NamedTuple

import regex

from sewir.documents.formats import kinds
from sewir.documents.formats.kinds import Kind
from sewir.documents.formats.registry import STREAMED, kind_named
from sewir.documents.release.file_names import FileName
from sewir.documents.verify.reader.files import extracts_of
from sewir.encoding import decode_beginning
from sewir.errors import ConfigurationError, InputError
from sewir.files import checksum_of, refuse_overwriting, write_whole
from sewir.structure.changes import Change
from sewir.values import Note

RENAMED = "file name"
"""The subject of the note on an output whose name was changed."""

_NAME_KEPT = Note("", "hidden value in the output's name", "kept", check=True)
_CHECKSUM = "user.sewir.sha256"  # an extended attribute
_SAMPLE = 1 << 20  # the bytes of a text, and the words of any file, that are compared
_PROPERTIES = ("core.xml", "app.xml", "metadata")  # an editor adds them, and a result has none
_WORD = regex.compile(r"[\p{L}\p{M}]+|\p{N}+")


class FolderTarget:
    """A folder in which outputs get their anonymized names. Threads may share one."""

    def __init__(self, path: Path, inputs: Iterable[Path] = ()) -> None:
        self.path, self._inputs = path, list(inputs)
        self._reserved = {_name_key(source.name) for source in self._inputs}
        self._taken: set[str] = set()
        self._lock = threading.Lock()

    def claim(self, name: str, source_name: str) -> Path:
        """Return a free path for an output, with a number after its name if need be.

        An output under its source's name replaces that of an earlier run. Under another name, a file that is there
        already may well be another document's.
        """
        stem, suffix, is_own = PurePath(name).stem, PurePath(name).suffix, name == source_name
        is_renamed = stem != FileName(source_name).stem and not is_own
        with self._lock:
            for number in count(1):
                path = self.path / (name if number == 1 else f"{stem}-{number}{suffix}")
                key = _name_key(path.name)
                is_another_s = key in self._reserved or ((is_renamed or number > 1) and path.exists())
                if key not in self._taken and ((is_own and number == 1) or not is_another_s):
                    break
            self._taken.add(key)
        if path.exists():
            refuse_overwriting(self._inputs, [path])
        return path


class MemoryTarget:
    """Takes one output, for a caller that must leave no copy on disk. `data` is set once it has passed its check."""

    data = b""


Target = Path | FolderTarget | MemoryTarget | None
"""None stands for a text that the caller prints."""


class OutputName(NamedTuple):
    """What an output is called."""

    path: Path
    public_name: str
    """Its name, less any hidden value that the caller put into it."""
    notes: list[Note]


def names_folder(target: str | os.PathLike[str]) -> bool:
    """Tell whether a path is a folder, or ends in a slash and so asks for one."""
    return os.path.isdir(target) or os.fspath(target).endswith(("/", os.sep))  # noqa: PTH112


def checked_format(to: str | None) -> str | None:
    """Return the option `to`, or raise if it names a format that not every file can be written in."""
    if to not in (None, "txt"):
        raise ConfigurationError("a file can be written in its own format, or as txt: leave out --to, or give txt")
    return to


def is_text_wanted(kind: Kind, file_name: str, target: Target, to: str | None) -> bool:
    """Tell whether the output is plain text. Raise if the target's suffix names another format than the output's."""
    named = kind_named(target.name) if isinstance(target, Path) else None
    if target is None or named is kinds.TEXT:
        return True
    written = kinds.TEXT if to else kind.written
    if named and named is not written and (to or named.filter or named is not kind_named(file_name)):
        other = "" if written is kinds.TEXT else ", or in .txt for its text alone"
        raise InputError(
            f"{target} is named as {named.what}, but the result is {written.what}: "
            f"end its name in {written.suffixes[0]}{other}"
        )
    return bool(to)


def name_for(file_name: str, target: Target) -> FileName:
    """Return the name that the output gets if nothing in that name is hidden."""
    return FileName(target.name if isinstance(target, Path) else file_name)


def written_suffix(kind: Kind, file_name: str) -> str:
    """Return the suffix of an output in its own format: the input's, unless that names no format or a converted one."""
    named = kind_named(file_name)
    return FileName(file_name).suffix if named and not named.filter else kind.written.suffixes[0]


def name_output(
    kind: Kind, file_name: str, target: Path | FolderTarget | MemoryTarget, changes: Sequence[Change], *, as_text: bool
) -> OutputName:
    """Choose an output's path. The `changes` to its name are made, unless the caller has named the file."""
    name = name_for(file_name, target)
    stem = name.stem_after(changes)
    if isinstance(target, Path):
        return OutputName(target, stem + name.suffix, [_NAME_KEPT] if changes else [])
    suffix = name.suffix if kind is kinds.TEXT else ".txt" if as_text else written_suffix(kind, file_name)
    wanted = (stem or "output") + suffix
    path = target.claim(wanted, file_name) if isinstance(target, FolderTarget) else Path(wanted)
    return OutputName(path, path.name, [Note("", RENAMED, f"changed to {path.name}")] if changes else [])


def write_output(
    target: Path | FolderTarget | MemoryTarget,
    path: Path,
    write: Callable[[BinaryIO], object],
    check: Callable[[BinaryIO], object],
) -> None:
    """Write a draft, and give it its `path` once `check` has read it. A person's edits are never overwritten.

    Each output's checksum is noted on it, and a file that has changed since is kept. One without a checksum is
    replaced only if the caller has named it, and it is no version of the same document.
    """
    if isinstance(target, MemoryTarget):
        write(buffer := io.BytesIO())
        check(io.BytesIO(data := buffer.getvalue()))
        target.data = data
        return

    def check_draft(draft: Path) -> None:
        digest = checksum_of(draft)
        if path.exists():
            _refuse_changed(path, draft, digest, is_named=isinstance(target, Path))
        with draft.open("rb") as stream:
            check(stream)
        if sys.platform == "linux":
            with suppress(OSError):  # not every file system has attributes
                os.setxattr(draft, _CHECKSUM, digest.encode())

    write_whole(path, write, check_draft)


def refuse_among_outputs(path: Path, folder: Path) -> None:
    """Raise if a file that names the inputs would lie in the output folder."""
    if any(place.is_relative_to(folder.resolve()) for place in (path.resolve(), path.parent.resolve())):
        raise ConfigurationError(f"{path} would name the inputs among the outputs: keep it outside {folder}")


def _refuse_changed(path: Path, draft: Path, new_digest: str, *, is_named: bool) -> None:
    noted = None
    if sys.platform == "linux":
        with suppress(OSError):
            noted = os.getxattr(path, _CHECKSUM).decode(errors="replace")
    is_guarded = noted or not is_named or _is_version_of(path, draft)
    if is_guarded and path.stat().st_size and checksum_of(path) not in (noted, new_digest):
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
        sample = io.BytesIO(decode_beginning(stream, name, size=_SAMPLE).text.encode()) if is_huge else stream
        extracts = extracts_of(sample, Path(name).suffix.lower(), name)
        texts = (part.text for part in extracts if part.kind != "markup" and not part.place.endswith(_PROPERTIES))
        words = set(islice((match[0] for text in texts for match in _WORD.finditer(text)), _SAMPLE))
    return {word for word in words if not word.isnumeric()} or words


def _name_key(name: str) -> str:
    """Return a key that is equal for names that some file system takes for one."""
    return unicodedata.normalize("NFC", name).casefold()
