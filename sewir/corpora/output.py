"""Tables that a spreadsheet opens safely, and files that get their names only when they are whole."""

import csv
import io
import re
import secrets
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from sewir.errors import InputError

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
    """All are on the disk before the first gets its name."""
    drafts: dict[Path, Path] = {}
    try:
        for target, data in files.items():
            if target.exists() and not target.is_file():
                raise InputError(f"{target} can't be written: it is a folder or a device")
            target.parent.mkdir(parents=True, exist_ok=True)
            with (draft := target.parent / f".sewir-{secrets.token_hex(8)}.tmp").open("xb") as stream:
                drafts[target] = draft
                stream.write(data)
        for target, draft in drafts.items():
            draft.replace(target)
    except OSError as error:
        raise InputError(f"{target} can't be written: {error.strerror}") from None
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
