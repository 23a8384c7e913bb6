"""Which files a folder run has finished. It lies in the output folder, so it names no input: it holds their hashes.

A worker writes a draft. The journal then notes it, and only after that does it get its name. So after a kill, each
file is either noted, and at most waits for its name, or has left no trace outside the drafts.
"""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sewir.batch.stores import Store
from sewir.errors import InputError

STATE = ".sewir"
DRAFTS = f"{STATE}/drafts"

_PAGES = f"{STATE}/journal"
_FORMAT = 2  # 1 had no reports


class Line(NamedTuple):
    source: str
    """A hash of the input's name and stamp."""
    made_with: str
    """A hash of that and of all the settings."""
    draft: str
    output: str
    report: str = ""
    """The file's entry in the report, as JSON and without values, if a report was wanted."""


class Journal:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._pages = [entry.name for entry in store.entries(_PAGES) if entry.name.endswith(".json")]
        self.by_output = {line.output: line for page in self._pages for line in self._read(page)}
        """Of two lines for one output, the later one tells what it holds."""
        self._is_tidy = len(self._pages) <= 1
        drafts = {entry.name for entry in store.entries(DRAFTS)}
        for line in self.by_output.values():
            if line.draft in drafts:
                store.move(line.draft, line.output)
        store.remove(DRAFTS)

    def commit(self, lines: Sequence[Line]) -> dict[Line, InputError]:
        """Gives the drafts their names, and returns those that could not get them."""
        failures = {}
        if lines:
            self._write(lines)
            self._is_tidy = False
        for line in lines:
            try:
                self._store.move(line.draft, line.output)
                self.by_output[line.output] = line
            except InputError as error:
                self._store.remove(line.draft)
                failures[line] = error
        return failures

    def withdraw(self, lines: Iterable[Line]) -> None:
        """Removes their outputs."""
        for line in lines:
            self._store.remove(line.output)
            self.forget([line.output])

    def forget(self, outputs: Iterable[str]) -> None:
        for output in outputs:
            del self.by_output[output]
            self._is_tidy = False

    def close(self) -> None:
        """Leaves one page."""
        if not self._is_tidy:
            old = list(self._pages)
            self._write(list(self.by_output.values()))
            for page in old:
                self._store.remove(page)
        self._store.remove(DRAFTS)

    def _write(self, lines: Sequence[Line]) -> None:
        number = int(self._pages[-1].rpartition("/")[2].removesuffix(".json")) + 1 if self._pages else 1
        self._pages.append(f"{_PAGES}/{number:012}.json")
        self._store.write(self._pages[-1], json.dumps({"format": _FORMAT, "lines": lines}).encode())

    def _read(self, page: str) -> list[Line]:
        where = f"{self._store.location}/{page}"
        try:
            with self._store.reading(page) as stream:
                contents = json.load(stream)
            if contents["format"] > _FORMAT:
                raise InputError(f"{where} has format {contents['format']}, and this release reads {_FORMAT}: upgrade")
            lines = [Line(*line) for line in contents["lines"]]
            if any({"", ".", ".."} & set(name.split("/")) for line in lines for name in line[2:4]):
                raise KeyError
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError):
            raise InputError(f"{where} is damaged: delete the folder {_PAGES} to start anew") from None
        return lines
