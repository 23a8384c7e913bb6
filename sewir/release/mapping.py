"""The table that tells the operator which input became which output."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from sewir.errors import ConfigurationError
from sewir.formats.files import refuse_overwriting, write_whole

_OWNER_ONLY = 0o600


class Mapping:
    """A CSV file of inputs and their outputs. It holds personal names, so only its owner can read it."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".csv":
            raise ConfigurationError(f"{path} can't be a mapping: end its name in .csv")
        self.path = path
        self._rows: list[tuple[str, str]] = []

    def keep_apart_from(self, inputs: Iterable[Path | int], folder: Path) -> None:
        """Raise if the file would overwrite an input, or lie in the output folder."""
        refuse_overwriting(inputs, [self.path])
        refuse_among_outputs(self.path, folder)

    def add(self, source: str, output: str) -> None:
        """Add a row. Both are absolute paths or URLs, which no spreadsheet takes for a formula."""
        self._rows.append((source, output))

    def write(self) -> None:
        """Write the rows, sorted by input."""
        csv.writer(table := io.StringIO(), quoting=csv.QUOTE_ALL).writerows([("input", "output"), *sorted(self._rows)])
        data = table.getvalue().encode("utf-8-sig", errors="backslashreplace")
        write_whole(self.path, lambda stream: stream.write(data), lambda draft: None, _OWNER_ONLY)


def refuse_among_outputs(path: Path, folder: Path) -> None:
    """Raise if a file that names the inputs would lie in the output folder."""
    if any(place.is_relative_to(folder.resolve()) for place in (path.resolve(), path.parent.resolve())):
        raise ConfigurationError(f"{path} would name the inputs among the outputs: keep it outside {folder}")
