"""Writes the table that tells the operator which input became which output."""

import csv
import io
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from sewir.documents.release.targets import refuse_among_outputs
from sewir.errors import ConfigurationError
from sewir.files import read_text, refuse_overwriting, write_whole

_OWNER_ONLY = 0o600
_HEADER = ["input", "output"]


class MappingFile:
    """A CSV file of inputs and their outputs. It holds personal names, so only its owner can read it."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".csv":
            raise ConfigurationError(f"{path} can't be a mapping: end its name in .csv")
        self.path = path
        self._inputs: dict[str, str] = {}
        """By their outputs."""

    def keep_apart_from(self, inputs: Iterable[Path | int], folder: Path) -> None:
        """Raise if the file would overwrite an input, or another table, or lie in the output folder."""
        refuse_overwriting(inputs, [self.path])
        refuse_among_outputs(self.path, folder)
        self._earlier_rows()

    def add(self, source: str, output: str) -> None:
        """Add a row. Both are absolute paths or URLs, which no spreadsheet takes for a formula."""
        self._inputs[output] = source

    def write(self) -> None:
        """Write the rows, sorted by input, with those of earlier runs that no new row replaces."""
        done = set(self._inputs.values())
        inputs = {
            output: source
            for source, output in self._earlier_rows()
            if source not in done or os.path.exists(output)  # noqa: PTH110
        }
        rows = sorted((source, output) for output, source in (inputs | self._inputs).items())
        csv.writer(table := io.StringIO(), quoting=csv.QUOTE_ALL).writerows([_HEADER, *rows])
        data = table.getvalue().encode("utf-8-sig", errors="backslashreplace")
        write_whole(self.path, lambda stream: stream.write(data), mode=_OWNER_ONLY)

    def _earlier_rows(self) -> list[list[str]]:
        text = read_text(self.path) if self.path.is_file() else ""
        with suppress(csv.Error):
            header, *rows = list(filter(None, csv.reader(io.StringIO(text, newline="")))) or [_HEADER]
            if header == _HEADER and all(len(row) == len(_HEADER) for row in rows):
                return rows
        raise ConfigurationError(f"{self.path} is not a mapping as Sewir writes it, so it is kept: name another file")
