"""A corpus's files, which may be compressed with xz."""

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
    """An absolute pattern is not looked for in the folder."""
    paths = []
    for pattern in patterns:
        anchor = Path(pattern).anchor
        root, rest = (Path(anchor), pattern[len(anchor) :]) if anchor else (folder, pattern)
        if not (found := sorted(root.glob(rest)) if Path(rest).parts else []):
            raise InputError(f"there is no file {pattern}" if anchor else f"{folder} has no file {pattern}")
        paths += found
    return paths


def ending_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".xz")).suffix


def read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
        text = decode(lzma.decompress(data) if path.suffix.lower() == ".xz" else data, str(path)).text
    except (OSError, lzma.LZMAError) as error:
        raise InputError(f"{path} can't be read: {getattr(error, 'strerror', error)}") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_lines(path: Path) -> list[str]:
    return read_text(path).split("\n")


def read_names(path: Path) -> list[str]:
    """The `name` column of a table with tabs."""
    table = csv.DictReader(read_lines(path), delimiter="\t", quoting=csv.QUOTE_NONE)
    if "name" not in (table.fieldnames or ()):
        raise InputError(f"{path}, line 1: there is no column `name`")
    return [row["name"] for row in table if row["name"]]


def table_of(header: Sequence[str], rows: Iterable[Sequence[object]], delimiter: str = ",") -> bytes:
    """With a byte-order mark, without which Excel can't read Ethiopic."""
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=delimiter)
    writer.writerow(header)
    writer.writerows([_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return stream.getvalue().encode("utf-8-sig", errors="replace")


def _inert(cell: str) -> str:
    return _FORMULA_START.sub("'", " ".join(cell.replace("\0", " ").split()))
