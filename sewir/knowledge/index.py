"""Reads and writes an index: a ZIP file of plain arrays and one JSON object, whose checksums show damage."""

import hashlib
import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from sewir.errors import ConfigurationError
from sewir.files import write_whole
from sewir.packs.schema import CalendarName

FORMAT = 1
"""The version of the arrays, and of the keys that `terms.py` makes."""

Persons = NDArray[np.uint32]

_ABOUT = "about.json"
_OWNER_ONLY = 0o600


def code_of(key: str) -> int:
    """Return the 64-bit hash under which a key is stored. It saves room, and is no encryption."""
    return int.from_bytes(hashlib.blake2b(key.encode(errors="replace"), digest_size=8).digest())


class IndexMetadata(BaseModel):
    """What an index says about itself."""

    format: int = FORMAT
    persons: int
    labels: list[str]
    """The headers and relations that values stood under."""
    calendars: list[CalendarName]
    """The calendars that its dates may be in."""
    digest: str = ""


class IndexArrays(NamedTuple):
    """The arrays of an index. A term's number is its position in `codes`."""

    codes: NDArray[np.uint64]
    """The code of each term, sorted."""
    labels: NDArray[np.uint16]
    bounds: NDArray[np.int64]
    """Where each term's persons begin and end."""
    persons: Persons
    openings: NDArray[np.uint64]
    """The codes of the first words of longer terms, sorted."""


_TYPES = dict(zip(IndexArrays._fields, ("<u8", "<u2", "<i8", "<u4", "<u8"), strict=True))


@dataclass(frozen=True, slots=True, eq=False)
class Index:
    """The terms that are known about some persons, each with the persons who have it."""

    name: str
    about: IndexMetadata = field(repr=False)
    arrays: IndexArrays = field(repr=False)

    def __post_init__(self) -> None:
        codes, labels, bounds, persons, _ = self.arrays
        fit = len(codes) == len(labels) == len(bounds) - 1 and bounds[-1] == len(persons)
        if not (fit and persons.max() < self.about.persons and labels.max() < len(self.about.labels)):
            raise ValueError("the arrays do not belong together")

    def find(self, key: str) -> int | None:
        """Return the number of the term that has a key, if there is one."""
        return _position(self.arrays.codes, key)

    def opens_a_term(self, key: str) -> bool:
        """Tell whether a key is that of the first words of a longer term."""
        return _position(self.arrays.openings, key) is not None

    def persons_of(self, term: int) -> Persons:
        """Return the numbers of the persons who have a term."""
        return self.arrays.persons[self.arrays.bounds[term] : self.arrays.bounds[term + 1]]

    def label_of(self, term: int) -> str:
        """Return the header or relation that a term stood under."""
        return self.about.labels[int(self.arrays.labels[term])]

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read an index. A missing, damaged or newer file raises a `ConfigurationError`."""
        try:
            stream = path.open("rb")
        except OSError as error:
            cause = "it is a folder" if path.is_dir() else error.strerror
            raise ConfigurationError(f"the index {path} can't be read: {cause}") from None
        try:
            with stream, ZipFile(stream) as archive:
                about = json.loads(archive.read(_ABOUT))
                if about["format"] <= FORMAT:
                    arrays = IndexArrays._make(np.frombuffer(archive.read(name), kind) for name, kind in _TYPES.items())
                    return cls(path.stem, IndexMetadata.model_validate(about), arrays)
        # A damaged header can make zipfile raise any of these.
        except (BadZipFile, ValueError, KeyError, TypeError, OSError, EOFError, RuntimeError, zlib.error):
            raise ConfigurationError(f"{path} is damaged or is no index: run `sewir knowledge build`") from None
        raise ConfigurationError(
            f"the index {path} has format {about['format']}, and this release reads format {FORMAT}: upgrade Sewir"
        )


def write_index(target: Path, about: IndexMetadata, arrays: IndexArrays) -> None:
    """Write an index with its digest, for its owner alone to read."""
    members = {name: np.ascontiguousarray(getattr(arrays, name), kind).data for name, kind in _TYPES.items()}
    digest = hashlib.sha256(about.model_dump_json().encode())
    for member in members.values():
        digest.update(member)
    about = about.model_copy(update={"digest": digest.hexdigest()[:12]})

    def write(stream: BinaryIO) -> None:
        with ZipFile(stream, "w") as archive:
            for name, data in {_ABOUT: memoryview(about.model_dump_json().encode()), **members}.items():
                with archive.open(name, "w", force_zip64=True) as member:
                    member.write(data)

    write_whole(target, write, Index.read, _OWNER_ONLY)


def _position(codes: NDArray[np.uint64], key: str) -> int | None:
    code = np.uint64(code_of(key))
    position = int(codes.searchsorted(code))
    return position if position < len(codes) and codes[position] == code else None
