"""Tables that a spreadsheet opens safely, and files that get their names only when they are whole."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from sewir.files import write_whole

# Where the list separator is a semicolon, a spreadsheet begins a new cell after one.
_FORMULA_START = re.compile(r'(?:^|(?<=;))(?=[ "]*[=+\-@＝＋－＠])')


def table_of(header: Sequence[str], rows: Iterable[Sequence[object]], delimiter: str = ",") -> bytes:
    """With a byte-order mark, without which Excel can't read Ethiopic."""
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=delimiter)
    writer.writerow(header)
    writer.writerows([_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return stream.getvalue().encode("utf-8-sig", errors="replace")


def _inert(cell: str) -> str:
    return _FORMULA_START.sub("'", " ".join(cell.replace("\0", " ").split()))


def write_together(files: Mapping[Path, bytes]) -> None:
    """Write all the files to the disk before the first gets its name."""
    if files:
        (target, data), *others = files.items()
        write_whole(target, lambda stream: stream.write(data), lambda draft: write_together(dict(others)))
