"""Gives each input folder its output folder, whose name is anonymized as a file's is."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, chain, count
from pathlib import Path

from sewir.documents.batch.journal import Journal, JournalEntry, NameSpan, RenamedFolder
from sewir.documents.batch.stores import is_url
from sewir.documents.batch.work import MARK_DIGITS, FileTask, RunSettings, mark_of
from sewir.documents.release.file_names import FileName
from sewir.documents.release.releaser import Releaser
from sewir.errors import InputError
from sewir.link.given import ValueId
from sewir.structure.changes import Change
from sewir.structure.layout import Layout, Segment
from sewir.values import PERSON, UNKNOWN_SCRIPT

_MARK_LIKE = re.compile(rf"-([0-9a-f]{{{MARK_DIGITS}}})(?=/|$)")


class FolderNames:
    """The names of a run's output folders, less what the pipeline finds in each name and what any file below hides.

    So a late file can change a name, and the earlier outputs are then moved. A changed name ends in a mark that
    no other folder has. The journal keeps the mark and the hidden spans, so the name outlasts any one file.
    """

    def __init__(
        self, settings: RunSettings, journal: Journal, tasks: Iterable[tuple[FileTask, JournalEntry | None]]
    ) -> None:
        """Each task comes with the line of its earlier output, if it has one."""
        self._router, self._journal = settings.pipeline.router, journal
        self.matched: set[ValueId] = set()
        """The `known` and `keep` values that the folders' names have."""
        self._releaser = Releaser(settings.pipeline, settings.given().watched(self.matched))
        self._secret = settings.secret()
        self._stores: dict[str, str] = {}
        """For each input folder, the location of its store."""
        self._marks: dict[str, str] = {}
        self._hits_alone: dict[str, list[NameSpan]] = {}
        self._endings: set[str] = set()
        by_name = {folder.name: mark for mark, folder in journal.folders.items() if folder.name.endswith(mark)}
        for task, line in tasks:
            self._endings.update(_MARK_LIKE.findall(task.entry.name))
            for path in _folders_of(task):
                self._stores.setdefault(path, task.source)
            # An earlier output tells its folders' marks even if the inputs have moved.
            for path, name in zip(_folders_of(task), line.output.split("/") if line else (), strict=False):
                if name in by_name:
                    self._marks[path] = by_name[name]
        by_source = {folder.source: mark for mark, folder in journal.folders.items()}
        claimed = set(self._marks.values())
        for path in self._stores.keys() - self._marks.keys() if by_source else ():
            if (mark := by_source.get(self._source(path))) and mark not in claimed:
                self._marks[path] = mark

    def forget_hits_of_empty_folders(self) -> None:
        """Let the files that are all done anew, perhaps with other settings, decide their folder's name anew."""
        used, folders = self._journal.folders_in_use(), self._journal.folders
        folders |= {mark: folder._replace(hits=[]) for mark, folder in folders.items() if folder.name not in used}

    def update(self, task: FileTask, found: Sequence[list[NameSpan]] = ()) -> None:
        """Rename a file's folders where need be. `found` has, for each, what the file hides in its name."""
        for depth, path in enumerate(_folders_of(task)):
            self._update(path, found[depth] if found else ())

    def output_path(self, path: str) -> str:
        """Return the place in the output folder for an input's path. A file's own name is not changed."""
        return "/".join(map(self._output_name, accumulate(path.split("/"), "{}/{}".format)))

    def _output_name(self, path: str) -> str:
        return self._journal.folders[self._marks[path]].name if path in self._marks else path.rpartition("/")[2]

    def _update(self, path: str, further: Iterable[NameSpan]) -> None:
        parent, slash, name = path.rpartition("/")
        earlier = self._journal.folders[self._marks[path]] if path in self._marks else None
        hits = sorted({*self._found_alone(name), *further, *(earlier.hits if earlier else ())})
        if (not earlier and not hits) or (earlier and earlier.hits == hits and (hits or earlier.name == name)):
            return
        mark = self._marks.get(path) or self._new_mark(path)
        new_name = f"{self._anonymized(name, hits)}-{mark}" if hits else name
        paths = self.output_path(path), f"{self.output_path(parent)}{slash}{new_name}"
        self._journal.rename_folder(*paths, mark, RenamedFolder(self._source(path), new_name, hits))
        self._marks[path] = mark

    def _found_alone(self, name: str) -> list[NameSpan]:
        if name not in self._hits_alone:
            layout = Layout([Segment(""), (folder := FileName(name, is_folder=True)).segment])
            start, end = layout.span(1)
            try:
                result = self._releaser.anonymize_layout(layout).result
                edits = folder.without_guesses(layout, result, self._router).edits
                self._hits_alone[name] = [(edit.start - start, edit.end - start, edit.type) for edit in edits]
            except InputError:  # in a language that no pack covers
                self._hits_alone[name] = [(0, end - start, UNKNOWN_SCRIPT)]
        return self._hits_alone[name]

    def _anonymized(self, name: str, hits: list[NameSpan]) -> str:
        """Put a pack's word in each hit's place: a number or a pseudonym would be that of only one of the files."""
        folder, router = FileName(name, is_folder=True), self._router
        text, changes = folder.segment.text, []
        doc = router.route(text, refuse=False)
        for start, end, kind in _joined(text, hits):
            tokens = doc.tokens.touching(doc.view.offset(start), doc.view.offset(end))
            packs = filter(None, [*(doc.owners[index] for index in tokens), *doc.owners])
            in_ascii = (pack for pack in router.packs if pack.substitutions.words.get(kind, "").isascii())
            words = next(chain(packs, in_ascii, router.packs)).substitutions.words
            changes.append(Change(start, end, words.get(kind, kind.lower()), ""))
        return folder.stem_after(changes)

    def _new_mark(self, path: str) -> str:
        marks = (mark_of(f"{number} {path}", self._secret) for number in count())
        return next(mark for mark in marks if mark not in self._journal.folders and mark not in self._endings)

    def _source(self, path: str) -> str:
        """Hash the input folder's place, with what a reader of the outputs does not know."""
        place, inode = f"{self._stores[path]}/{path}", 0
        with suppress(OSError):
            inode = 0 if is_url(place) else Path(place).stat().st_ino
        return hashlib.sha256(self._secret + f"{inode} {place}".encode(errors="surrogatepass")).hexdigest()[:32]


def _folders_of(task: FileTask) -> Iterator[str]:
    return accumulate(task.entry.name.split("/")[:-1], "{}/{}".format)


def _joined(text: str, hits: Iterable[NameSpan]) -> list[NameSpan]:
    """Make one of sorted hits that overlap, and of neighbouring ones of one type."""
    joined: list[NameSpan] = []
    for start, end, kind in hits:
        if joined and (start < joined[-1][1] or (kind == joined[-1][2] and not text[joined[-1][1] : start].strip())):
            first, last, earlier = joined.pop()
            start, end, kind = first, max(end, last), PERSON if kind == PERSON else earlier
        joined.append((start, end, kind))
    return joined
