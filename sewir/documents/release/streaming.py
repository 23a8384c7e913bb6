"""Releases a huge file in two passes over its parts. Each part is checked as a file is."""

import hashlib
import io
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from sewir.documents.formats import kinds
from sewir.documents.formats.csv import CsvFile
from sewir.documents.formats.kinds import Kind
from sewir.documents.formats.registry import kind_of, read_as
from sewir.documents.formats.source import Source
from sewir.documents.formats.text import TextFile
from sewir.documents.release.file_names import FileName
from sewir.documents.release.outcome import Anonymize, EditCounts, PartOutcome
from sewir.documents.release.part_linker import PartLinker
from sewir.documents.release.parts import HUGE, FilePart, FileSplitter
from sewir.documents.release.plain_text import plain_text
from sewir.documents.release.releaser import OpenedFile, Release, Releaser, as_utf8, is_text_wanted, name_for, named
from sewir.documents.release.targets import FolderTarget, MemoryTarget, digest_of, write_output
from sewir.errors import DetectionError, InputError
from sewir.rewrite.ledger import Ledger
from sewir.structure.changes import changes_of
from sewir.structure.layout import Layout
from sewir.values import Edit, Note, Result

_MOST_NOTES = 1000
_IN_PARTS = Note("", "a huge file", "read in parts")


def huge_kind(stream: BinaryIO, file_name: str, name: str) -> Kind | None:
    """A file's kind, if it is one to be read in parts."""
    if not stream.seekable() or stream.tell():
        return None
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    kind = kind_of(stream, file_name, name) if size > min(HUGE.values()) else None
    is_huge = kind is not None and kind in HUGE and size > FileSplitter(stream, kind, name).huge_from
    stream.seek(0)
    return kind if is_huge else None


class Streamer:
    """Releases one huge file, in memory that grows only with the number of different values that it hides."""

    def __init__(
        self,
        releaser: Releaser,
        stream: BinaryIO,
        kind: Kind,
        name: str,
        outcome_of_part: Callable[[Ledger, Layout, int], PartOutcome],
    ) -> None:
        self._releaser, self._stream, self._kind, self._name = releaser, stream, kind, name
        self._outcome_of_part = outcome_of_part
        self._parts = FileSplitter(stream, kind, name)
        self._tally, self._notes = EditCounts(), [_IN_PARTS]
        self._missing = set(releaser.policy.json_fields if kind is kinds.JSONL else ())
        self._language, self._has_text = "", False

    def release(self, file_name: str, target: Path | FolderTarget, to: str | None) -> Release:
        """Gather what each part hides, and then write the parts."""
        as_text = is_text_wanted(self._kind, file_name, target, to) and self._kind is not kinds.TEXT
        folder = target.parent if isinstance(target, Path) else target.path
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with TemporaryFile(dir=folder) as spool:  # the system's temporary folder may lie in memory
                continuity = PartLinker(self._outcome_of_part, self._releaser.router, spool)
                self._gather(continuity)
                return self._written(continuity, file_name, target, as_text=as_text)
        except OSError as error:
            raise InputError(f"{self._name} can't be written to {folder}: {error.strerror}") from None

    def _gather(self, continuity: PartLinker) -> None:
        for part in self._parts:
            if releaser := self._releaser_for(part):
                continuity.gather(Layout(self._opened(releaser, part).source.segments))
        if self._missing:
            raise InputError(f"{self._name} has no field {min(self._missing)}, which the policy's json_fields names")

    def _written(
        self, continuity: PartLinker, file_name: str, target: Path | FolderTarget, *, as_text: bool
    ) -> Release:
        router, name, in_name = self._releaser.router, name_for(file_name, target), []

        def mentions_in(name: FileName) -> list[Edit]:
            return continuity.mentions_in(name) if name.may_mention(router) else []

        if name.may_tell(router):
            in_name = name.changes_beside(Layout.of([""]), continuity.outcome_alone, router)
        in_name = name.with_edits(in_name, mentions_in(name))
        path, public_name, notes = named(self._kind, file_name, target, in_name, as_text=as_text)
        self._notes += notes
        digest = hashlib.sha256()

        def write(stream: BinaryIO) -> None:
            for number, part in enumerate(self._parts):
                text = self._released(part, continuity.outcome, as_text=as_text)
                self._has_text |= bool(text)
                data = as_utf8(text) if as_text else self._parts.mark * (not number) + self._parts.encoded(text)
                stream.write(data)
                digest.update(data)

        def check(draft: Path) -> None:
            with draft.open("rb") as stream:
                if digest_of(stream) != digest.hexdigest():
                    raise DetectionError("the written file does not read back as the result, so it was not kept")

        write_output(path, write, check, is_named=isinstance(target, Path))
        result = Result("", self._language, (), notes=tuple(self._notes))
        digests = digest_of(self._stream), digest.hexdigest()
        text = "" if as_text else None
        return Release(result, Layout(()), self._kind, *digests, path, public_name, text, self._tally, mentions_in)

    def _released(self, part: FilePart, anonymize: Anonymize, *, as_text: bool) -> str:
        """Its body."""
        if not (releaser := self._releaser_for(part)):
            return "" if as_text else part.body
        file, memory = self._opened(releaser, part), MemoryTarget()
        release, source = releaser.release(file, memory, anonymize), file.source
        layout, result, body = release.layout, release.result, self._body_start(part, source, release.layout)
        self._note(release, part, body)
        changes = changes_of(layout, replace(result, edits=tuple(one for one in result.edits if one.start >= body)))
        if as_text:
            in_head = bisect_left(layout.starts, body)
            text = plain_text(source.segments[in_head:], changes[in_head:])
            return "\n" * bool(text and self._kind is not kinds.CSV and self._has_text) + text
        if not part.head:
            return memory.data.decode()
        source.write(changes, with_head_unchanged := io.BytesIO())
        return with_head_unchanged.getvalue().decode()[len(part.head) :]

    def _body_start(self, part: FilePart, source: Source, layout: Layout) -> int:
        """Where in a part's layout the rows end that are repeated from the file's beginning."""
        if not part.head or isinstance(source, TextFile):
            return len(part.head)
        if isinstance(source, CsvFile):
            in_head = sum(one.start < len(part.head) for one in source.cells)
        else:
            in_head = sum(one.place == "line 1" for one in source.segments)
        return layout.starts[in_head] if in_head < len(layout.starts) else len(layout.text)

    def _releaser_for(self, part: FilePart) -> Releaser | None:
        """A field that the policy chooses need not be in every part. None for a part that has none."""
        if self._kind is not kinds.JSONL or not (fields := self._releaser.policy.json_fields):
            return self._releaser
        from sewir.documents.formats.jsonl import read_block  # a format is imported when it is first met

        missing = read_block(TextFile(part.body, "utf-8"), self._releaser.reading(self._where(part)))[1]
        self._missing &= missing
        return (
            self._releaser.with_fields(present) if (present := [one for one in fields if one not in missing]) else None
        )

    def _opened(self, releaser: Releaser, part: FilePart) -> OpenedFile:
        stream = io.BytesIO((part.head + part.body).encode())
        return OpenedFile(read_as(self._kind, stream, releaser.reading(self._where(part))), self._kind, stream, "", "")

    def _where(self, part: FilePart) -> str:
        return f"{self._name} (with line {part.first_line:,} as line 1)" if part.first_line > 1 else self._name

    def _note(self, release: Release, part: FilePart, body: int) -> None:
        result, layout = release.result, release.layout
        self._tally.add(edit for edit in result.edits if edit.start >= body)
        self._language = self._language or result.language
        flags = [
            Note(layout.place_at(one.start), one.reason, "kept", check=True)
            for one in result.flags
            if one.start >= body
        ]
        for note in (*result.notes, *flags)[: max(_MOST_NOTES - len(self._notes), 0)]:
            self._notes.append(
                replace(note, place=f"{note.place}, with line {part.first_line:,} as line 1".lstrip(", "))
            )
