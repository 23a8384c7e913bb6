"""Reads and extends a vault file (format 2): a header line, and an encrypted line for each record that was appended.

A record holds what one write added to the vault. It is authenticated together with the end of the line before it, and
the first with the vault's random identifier, so a record that was moved, changed or taken from elsewhere is refused.

The header holds the identifier and the number of records. It is overwritten once a new record is on disk, and lies
within one disk sector, which is written whole or not at all. A file with fewer records than the header says was
therefore cut short, while a broken line after them was left by a crash.
"""

import codecs
import io
import os
import re
import secrets
import struct
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from sewir.errors import VaultError
from sewir.files import write_whole
from sewir.keys import Key
from sewir.vault.encryption import FILE_FORMAT, PREFIX, checked_body, damaged, decrypt_line, encrypt_line, unseal

_OPENING = f"{PREFIX}{FILE_FORMAT}."
_IDENTIFIER_SIZE = 16
_HEADER = struct.Struct(f">{_IDENTIFIER_SIZE}sQ")
_LINK_SIZE = 32  # characters, which hold a line's authentication tag and its checksum
_LINE = re.compile(rb"[^\s\0]+")  # after a power cut, what was not yet on disk may read as zeros
_OWNER_ONLY = 0o600


class MissingVaultError(VaultError):
    """There is no file of the vault's name."""


class FilePosition(NamedTuple):
    """How far a vault file has been read."""

    salt: bytes
    identifier: bytes
    """Empty for a sealed vault, to which nothing can be appended."""
    link: bytes
    """What the next record is authenticated with."""
    records: int = 0
    start: int = 0
    """Where the header begins: an editor may have put a byte order mark before it."""
    end: int = 0
    """Where the last record ends, before its line break."""
    status: tuple[int, int] = (0, 0)
    """The file's size and the time of its last change."""


class NewRecords(NamedTuple):
    """The records that a vault has after some position."""

    records: list[bytes]
    position: FilePosition
    are_all: bool
    """Whether they are the whole vault, so that whatever was read before must be dropped."""


def read_text(text: str, key: Key) -> NewRecords:
    """Read a sealed vault, or the text of a vault file."""
    return _read(io.BytesIO(text.strip().encode(errors="replace")), key, "the vault", None, (0, 0))


def read_file(path: Path, key: Key, after: FilePosition | None) -> NewRecords:
    """Read the records after a position, or all of them if the file has changed other than by growing."""
    with _opened(path) as stream:
        status = os.fstat(stream.fileno())
        return _read(stream, key, str(path), after, (status.st_size, status.st_mtime_ns))


def check_key(path: Path, key: Key) -> None:
    """Raise `VaultError` unless the file is yet to be made, or begins as a vault that was made with this key."""
    with suppress(MissingVaultError), _opened(path) as stream:
        _read_header(stream, key, str(path))


def write_file(path: Path, records: Sequence[bytes], key: Key, salt: bytes) -> None:
    """Create or replace a vault file. The caller holds its lock."""
    link = identifier = secrets.token_bytes(_IDENTIFIER_SIZE)
    lines = [_header_line(identifier, len(records), key, salt)]
    for record in records:
        lines.append(_record_line(record, key, salt, link))
        link = lines[-1][-_LINK_SIZE:]
    write_whole(path, lambda stream: stream.write(b"\n".join(lines) + b"\n"), mode=_OWNER_ONLY, is_locked=True)


def append_record(path: Path, record: bytes, key: Key, position: FilePosition) -> None:
    """Append a record, in place of anything that a crash left after the `position`. The caller holds the lock."""
    try:
        try:
            with path.open("r+b") as stream:
                stream.seek(position.end)
                stream.write(b"\n" + _record_line(record, key, position.salt, position.link) + b"\n")
                stream.truncate()
                os.fsync(stream.fileno())
        except OSError:
            os.truncate(path, position.end)  # a full disk leaves no part of the record
            raise
        with path.open("r+b") as stream:
            stream.seek(position.start)
            stream.write(_header_line(position.identifier, position.records + 1, key, position.salt))
    except OSError as error:
        raise _unwritable(path, error) from None


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other writers out, by a lock file beside the vault."""
    from filelock import FileLock

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path.with_name(f".{path.name}.lock"))
        lock.acquire(poll_interval=0.002)  # often enough to get in between a busy process's documents
    except OSError as error:
        raise _unwritable(path, error) from None
    try:
        yield
    finally:
        lock.release()


def _read(stream: BinaryIO, key: Key, name: str, after: FilePosition | None, status: tuple[int, int]) -> NewRecords:
    header, sealed = _read_header(stream, key, name)
    if sealed is not None:
        is_new = not after or after.link != header.link
        return NewRecords([sealed] * is_new, header, is_new)
    position = after if after and _is_continued(stream, header, after, status) else header._replace(records=0)
    stream.seek(position.end)
    lines, records, link, end = list(_LINE.finditer(stream.read())), [], position.link, position.end
    while lines and not checked_body(lines[-1][0].decode(errors="replace")):
        lines.pop()  # a write that is under way, or that a crash has ended
    for line in lines:
        records.append(zlib.decompress(decrypt_line(line[0].decode(errors="replace"), key, link, name)[0]))
        link, end = line[0][-_LINK_SIZE:], position.end + line.end()
    if (count := position.records + len(records)) < header.records:
        raise damaged(name)
    return NewRecords(records, header._replace(link=link, records=count, end=end, status=status), position is not after)


def _read_header(stream: BinaryIO, key: Key, name: str) -> tuple[FilePosition, bytes | None]:
    """Return what the header says. A sealed vault has no header, and its data is returned too."""
    line = stream.readline()
    text = line.decode("utf-8-sig", "replace").rstrip()
    if not text.startswith(_OPENING):
        text = (line + stream.read()).decode("utf-8-sig", "replace").strip()
        data, salt = unseal(text, key, name)
        return FilePosition(salt, b"", text[-_LINK_SIZE:].encode()), data
    if not checked_body(text.removeprefix(_OPENING)):  # readers take no lock, so a writer may have been overwriting it
        stream.seek(0, os.SEEK_END)  # drops the stream's buffer
        stream.seek(0)
        text = stream.readline().decode("utf-8-sig", "replace").rstrip()
    data, salt = decrypt_line(text.removeprefix(_OPENING), key, FILE_FORMAT.encode(), name)
    identifier, count = _HEADER.unpack(data)
    start = len(codecs.BOM_UTF8) * line.startswith(codecs.BOM_UTF8)
    return FilePosition(salt, identifier, identifier, count, start, len(line)), None


def _is_continued(stream: BinaryIO, header: FilePosition, after: FilePosition, status: tuple[int, int]) -> bool:
    """Tell whether the file is the one that was read up to a position, unchanged or grown."""
    if header.identifier != after.identifier or not (status == after.status or status[0] > after.status[0]):
        return False
    stream.seek(after.end - _LINK_SIZE)
    return stream.read(_LINK_SIZE) == after.link


def _header_line(identifier: bytes, count: int, key: Key, salt: bytes) -> bytes:
    return f"{_OPENING}{encrypt_line(_HEADER.pack(identifier, count), key, salt, FILE_FORMAT.encode())}".encode()


def _record_line(record: bytes, key: Key, salt: bytes, link: bytes) -> bytes:
    return encrypt_line(zlib.compress(record, 1), key, salt, link).encode()


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as stream:
            yield stream
    except OSError as error:
        kind = MissingVaultError if isinstance(error, FileNotFoundError) else VaultError
        raise kind(f"the vault {path} can't be read: {error.strerror}") from None


def _unwritable(path: Path, error: OSError) -> VaultError:
    return VaultError(f"the vault {path} can't be written: {error.strerror}")
