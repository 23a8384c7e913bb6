"""The record that every source is read into, and the lines of a source's file."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import regex

from sewir.encoding import decode_beginning
from sewir.errors import InputError

_WORD_BREAK = regex.compile(r"[\s_]+|(?<=\p{Ll})(?=\p{Lu})")
_LONGEST_LABEL = 40


@dataclass(slots=True)
class PersonRecord:
    """What one row, triple or text says about a person."""

    line: int
    identity: Hashable = field(repr=False)
    """The same for all of a source's records about one person."""
    names: Sequence[str] = field(repr=False)
    facts: Sequence[tuple[str, str]] = field(default=(), repr=False)
    """Each value with its label."""
    text: str = field(default="", repr=False)


def as_label(header: str) -> str:
    """Return a header as a reason names it: "birth place" for birthPlace and Birth_Place."""
    return _WORD_BREAK.sub(" ", header).strip().lower()[:_LONGEST_LABEL]


_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def suffix_of(path: Path) -> str:
    """Return a file's suffix, or the one before that of its compression."""
    return (path.with_suffix("") if path.suffix.lower() in _OPENERS else path).suffix.lower()


def lines_of(path: Path) -> Iterator[str]:
    """Yield a file's lines one at a time, however it is encoded or compressed."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} can't be read: it is a folder, a pipe or a device")
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as stream:
            beginning = decode_beginning(stream, str(path))
            stream.seek(len(beginning.mark))
            with io.TextIOWrapper(stream, beginning.encoding) as lines:
                for line in lines:
                    if "\0" in line:
                        raise InputError(f"{path} holds binary data, and only plain text can be read")
                    yield line
    except UnicodeError:
        raise InputError(f"{path} is not valid {beginning.encoding}: save it as UTF-8") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "it is damaged, or not compressed as its name says"
        raise InputError(f"{path} can't be read: {cause}") from None
