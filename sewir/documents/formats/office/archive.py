"""Reads an Office file's ZIP archive within size limits, and writes one with the same bytes each time."""

import zipfile
import zlib
from collections.abc import Iterable
from typing import BinaryIO
from urllib.parse import unquote

from sewir.documents.formats.kinds import COMPOUND_FILE
from sewir.errors import InputError

MOST_PARTS = 20_000
MOST_BYTES = 1024 << 20
MOST_XML_BYTES = 256 << 20

_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, OverflowError)


class Archive:
    """A ZIP file that is refused if it is encrypted, damaged or unpacks to too much."""

    def __init__(self, stream: BinaryIO, name: str, depth: int = 0) -> None:
        self._name = name
        # Each file inside another gets an eighth, so that the limits don't multiply.
        self._most_bytes, self._most_xml = MOST_BYTES >> 3 * depth, MOST_XML_BYTES >> 3 * depth
        self._bytes = self._xml = 0
        stream.seek(0)
        start = stream.read(4)
        if start == COMPOUND_FILE:
            raise InputError(
                f"{name} is encrypted or an old Office file: remove its password and save it as .docx, .xlsx or .pptx"
            )
        if not start.startswith(b"PK"):
            raise InputError(f"{name} is no Office file, whatever its name says: give it the suffix of its format")
        try:
            self._zip = zipfile.ZipFile(stream)
        except _ZIP_FAULTS:
            raise self._damaged() from None
        entries = self._zip.infolist()
        if len(entries) > MOST_PARTS:
            raise InputError(f"{name} has more than {MOST_PARTS:,} parts: split it")
        if any(entry.flag_bits & 1 for entry in entries):
            raise InputError(f"{name} is encrypted: remove its password")
        self._entries = {key_of(entry.filename): entry for entry in entries if not entry.filename.endswith("/")}
        self.count(self.size)
        self.count_xml(sum(entry.file_size for key, entry in self._entries.items() if key.endswith(".xml")))

    @property
    def keys(self) -> Iterable[str]:
        """The `key_of` each entry."""
        return self._entries.keys()

    @property
    def size(self) -> int:
        """The unpacked size of all entries, in bytes."""
        return sum(entry.file_size for entry in self._entries.values())

    def name_of(self, key: str) -> str:
        """Return an entry's name as the archive spells it."""
        return self._entries[key].filename

    def count(self, size: int) -> None:
        """Count unpacked bytes towards the limit, and raise if it is passed."""
        self._bytes += size
        if self._bytes > self._most_bytes:
            raise InputError(f"{self._name} unpacks to more than {self._most_bytes / 2**20:,.0f} MB: split it")

    def count_xml(self, size: int) -> None:
        """Count bytes of XML towards their own, lower limit, and raise if it is passed."""
        self._xml += size
        if self._xml > self._most_xml:
            raise InputError(f"{self._name} unpacks to more than {self._most_xml / 2**20:,.0f} MB of XML: split it")

    def read(self, key: str) -> bytes:
        """Return an entry's unpacked bytes."""
        entry = self._entries[key]
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self._damaged()
        try:
            with self._zip.open(entry) as stream:
                return stream.read(entry.file_size + 1)  # a size keeps an entry that lies about its own in bounds
        except _ZIP_FAULTS:
            raise self._damaged() from None

    def _damaged(self) -> InputError:
        return InputError(f"{self._name} is truncated or damaged: copy it again, or repair it and save it again")


def key_of(part_name: str) -> str:
    """Return a key that is the same for all the ways to write a part's name."""
    return unquote(part_name).replace("\\", "/").lstrip("/").lower()


def write_archive(entries: Iterable[tuple[str, bytes]], stream: BinaryIO) -> None:
    """Write names and their bytes as a ZIP file that tells nothing of the time or the system."""
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in entries:
            entry = zipfile.ZipInfo(name)
            entry.create_system = 0
            is_signature = name == "mimetype"  # OpenDocument wants it uncompressed
            archive.writestr(entry, data, zipfile.ZIP_STORED if is_signature else zipfile.ZIP_DEFLATED)
