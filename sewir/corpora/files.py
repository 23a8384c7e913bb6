"""Finding, reading and writing the files of a corpus. Any input may be compressed with xz."""

import csv
import io
import lzma
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from sewir.encoding import decode
from sewir.errors import InputError

# Where the list separator is a semicolon, a spreadsheet begins a new cell after one.
_FORMULA_START = re.compile(r'(?:^|(?<=;))(?=[ "]*[=+\-@＝＋－＠])')


def find_files(folder: Path, patterns: Iterable[str]) -> list[Path]:
    """Return the files that match glob patterns, which are absolute or relative to `folder`. Each must match."""
    paths = []
    for pattern in patterns:
        anchor = Path(pattern).anchor
        root, rest = (Path(anchor), pattern[len(anchor) :]) if anchor else (folder, pattern)
        if not (found := sorted(root.glob(rest)) if Path(rest).parts else []):
            raise InputError(f"there is no file {pattern}" if anchor else f"{folder} has no file {pattern}")
        paths += found
    return paths


def format_suffix(path: Path) -> str:
    """Return the suffix that tells a file's format, in lower case and without `.xz`."""
    return Path(path.name.lower().removesuffix(".xz")).suffix


def read_text(path: Path) -> str:
    """Return a file's text, decompressed and with Unix line ends."""
    try:
        data = path.read_bytes()
        text = decode(lzma.decompress(data) if path.suffix.lower() == ".xz" else data, str(path)).text
    except (OSError, lzma.LZMAError) as error:
        raise InputError(f"{path} can't be read: {getattr(error, 'strerror', error)}") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_lines(path: Path) -> list[str]:
    """Return a file's lines."""
    return read_text(path).split("\n")


def read_names(path: Path) -> list[str]:
    """Return the `name` column of a tab-separated table."""
    table = csv.DictReader(read_lines(path), delimiter="\t", quoting=csv.QUOTE_NONE)
    if "name" not in (table.fieldnames or ()):
        raise InputError(f"{path}, line 1: there is no column `name`")
    return [row["name"] for row in table if row["name"]]


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]], delimiter: str = ",") -> bytes:
    """Return a table that a spreadsheet opens safely. Without the byte order mark, Excel would not read UTF-8."""
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=delimiter)
    writer.writerow(header)
    writer.writerows([_escape_formulas(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return stream.getvalue().encode("utf-8-sig", errors="replace")


def _escape_formulas(cell: str) -> str:
    """Put a cell on one line, and an apostrophe before whatever a spreadsheet would take for a formula."""
    return _FORMULA_START.sub("'", " ".join(cell.replace("\0", " ").split()))
