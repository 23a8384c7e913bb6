"""Notes which files a folder run has finished. The journal lies in the output folder, so it has only hashes of inputs.

A worker writes a draft. The journal then notes it, and only after that does it get its name. So after a kill, each
file is either noted, and at most waits for its name, or has left no trace outside the drafts.
"""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sewir.documents.batch.stores import FileStore
from sewir.errors import InputError
from sewir.files import checksum_of

STATE = ".sewir"
DRAFTS = f"{STATE}/drafts"
EARLIER = f"{STATE}/earlier"
SECRET = f"{STATE}/secret"

_PAGES = f"{STATE}/journal"
_FORMAT = 3  # 1 had no reports, and 2 no checksums or folders

NameSpan = tuple[int, int, str]
"""The start, the end and the type of something to hide in a folder's name."""


class JournalEntry(NamedTuple):
    """The journal's line for one output."""

    source: str
    """A hash of the input's name and stamp."""
    made_with: str
    """A hash of that and of all the settings."""
    draft: str
    """Where the output lay before it got its name."""
    output: str
    report: str = ""
    """The file's entry in the report, as JSON and without values, if a report was wanted."""
    digest: str = ""
    """The output's checksum. Empty if an earlier format noted none."""


class RenamedFolder(NamedTuple):
    """An output folder whose name is not its input's."""

    source: str
    """A hash of the input folder's place."""
    name: str
    hits: list[NameSpan]


class Journal:
    """The outputs of a folder, as its pages note them. Opening it finishes the moves that a killed run had noted."""

    def __init__(self, store: FileStore) -> None:
        self._store = store
        self.by_output: dict[str, JournalEntry] = {}
        """Of two lines for one output, the later one tells what it holds."""
        self.folders: dict[str, RenamedFolder] = {}
        """By the mark that ends each one's name."""
        self._set_aside: dict[str, str] = {}
        self._pages = [entry.name for entry in store.entries(_PAGES) if entry.name.endswith(".json")]
        self._is_tidy = len(self._pages) <= 1
        lines: list[JournalEntry] = []
        for page in self._pages:
            lines = self._read(page)
            self.by_output |= {line.output: line for line in lines}
        self._finish_moves(lines)

    def commit(self, lines: Sequence[JournalEntry]) -> dict[JournalEntry, InputError]:
        """Note the lines and give their drafts their names. Return the error of each draft that could not be moved."""
        failures = {}
        if lines:
            self._write(lines, {})
        for line in lines:
            try:
                self._store.move(line.draft, line.output)
                self.by_output[line.output] = line
            except InputError as error:
                self._store.remove(line.draft)
                failures[line] = error
        return failures

    def rename_folder(self, path: str, new_path: str, mark: str, folder: RenamedFolder) -> None:
        """Note a folder's name, and move all that lies in the folder."""
        names = [entry.name for entry in self._store.entries(path) if entry.name != path] if path != new_path else []
        moves = {name: new_path + name.removeprefix(path) for name in names}
        if taken := next(filter(self._store.exists, moves.values()), None):
            raise InputError(f"{self._store.location}/{taken} is in the way of a folder's new name: move it")
        for name in (name for name in names if name not in self.by_output):
            self._store.move(name, moves.pop(name))
        lines = [self.by_output.pop(name)._replace(draft=name, output=new_name) for name, new_name in moves.items()]
        self._write(lines, {mark: folder})
        self.folders[mark] = folder
        for line in lines:
            self._store.move(line.draft, line.output)
            self.by_output[line.output] = line
        if path != new_path and not next(self._store.entries(path), None):
            self._store.remove(path)  # its empty folders

    def withdraw(self, lines: Iterable[JournalEntry]) -> list[JournalEntry]:
        """Remove the lines' outputs, and return the lines of those that stay, since a person has changed them.

        An output without a checksum may have been changed, so it is set aside.
        """
        corrected = []
        for line in lines:
            folder, _, name = line.output.rpartition("/")
            if not line.digest:
                self._set_aside[line.source] = f"{EARLIER}/{line.source}/{name}"
                self._store.move(line.output, self._set_aside[line.source])
            elif self.holds(line.output, line.digest):
                self._store.remove(line.output)
            else:
                corrected.append(line)
                continue
            self._store.remove_empty(folder)
            self.forget([line.output])
        return corrected

    def holds(self, name: str, digest: str) -> bool:
        """Tell whether a file can be read and has this checksum."""
        try:
            with self._store.reading(name) as stream:
                return checksum_of(stream) == digest
        except (InputError, OSError):
            return False

    def forget(self, outputs: Iterable[str]) -> None:
        """Drop the lines of these outputs."""
        for output in outputs:
            del self.by_output[output]
            self._is_tidy = False

    def folders_in_use(self) -> set[str]:
        """Return the names of the folders, at any depth, that hold an output."""
        return {name for path in {output.rpartition("/")[0] for output in self.by_output} for name in path.split("/")}

    def close(self) -> None:
        """Leave one page, no draft, and nothing set aside that came out the same again."""
        if not self._is_tidy:
            old, used = list(self._pages), self.folders_in_use()
            lines = [line._replace(draft=line.output) for line in self.by_output.values()]
            self._write(lines, {mark: folder for mark, folder in self.folders.items() if folder.name in used})
            for page in old:
                self._store.remove(page)
        self._store.remove(DRAFTS)
        for line in self.by_output.values():
            if (earlier := self._set_aside.get(line.source)) and self.holds(earlier, line.digest):
                self._store.remove(earlier)
                self._store.remove_empty(earlier.rpartition("/")[0])

    def _finish_moves(self, last_page: list[JournalEntry]) -> None:
        drafts = {entry.name for entry in self._store.entries(DRAFTS)}
        for line in self.by_output.values():
            if line.draft in drafts:
                self._store.move(line.draft, line.output)
        self._store.remove(DRAFTS)
        for line in last_page:
            is_renamed = line.draft != line.output and not line.draft.startswith(DRAFTS)
            if is_renamed and self._store.exists(line.draft):
                self._store.move(line.draft, line.output)
                self._store.remove_empty(line.draft.rpartition("/")[0])

    def _write(self, lines: Sequence[JournalEntry], folders: dict[str, RenamedFolder]) -> None:
        number = int(self._pages[-1].rpartition("/")[2].removesuffix(".json")) + 1 if self._pages else 1
        self._pages.append(f"{_PAGES}/{number:012}.json")
        self._is_tidy = False
        self._store.write(self._pages[-1], json.dumps({"format": _FORMAT, "lines": lines, "folders": folders}).encode())

    def _read(self, page: str) -> list[JournalEntry]:
        where = f"{self._store.location}/{page}"
        try:
            with self._store.reading(page) as stream:
                contents = json.load(stream)
            if contents["format"] > _FORMAT:
                raise InputError(f"{where} has format {contents['format']}, and this release reads {_FORMAT}: upgrade")
            lines = [_with_digest(JournalEntry(*line)) for line in contents["lines"]]
            for mark, (source, name, hits) in contents.get("folders", {}).items():
                self.folders[mark] = RenamedFolder(source, name, [(start, end, kind) for start, end, kind in hits])
            paths = [
                *(path for line in lines for path in line[2:4]),
                *(folder[1] for folder in contents.get("folders", {}).values()),
            ]
            if any({"", ".", ".."} & set(path.split("/")) for path in paths):
                raise KeyError
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError):
            raise InputError(f"{where} is damaged: name a new output folder to start anew") from None
        return lines


def _with_digest(line: JournalEntry) -> JournalEntry:
    """Fill in the checksum of a line in format 2, which has it only in its entry for the report."""
    return (
        line._replace(digest=json.loads(line.report)["output"]["sha256"]) if line.report and not line.digest else line
    )
