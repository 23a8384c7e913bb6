"""Releases a huge file in two passes over its parts. Each part is checked as a whole file is."""

import hashlib
import io
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from sewir.documents.formats import kinds
from sewir.documents.formats.csv import CsvFile
from sewir.documents.formats.kinds import Kind
from sewir.documents.formats.registry import kind_of, read_as
from sewir.documents.formats.text import TextFile
from sewir.documents.release.outcome import EditCounts, InputFile, OpenedFile, Release
from sewir.documents.release.part_linker import PartLinker
from sewir.documents.release.parts import HUGE, FilePart, FileSplitter
from sewir.documents.release.plain_text import as_utf8, plain_text
from sewir.documents.release.releaser import NOT_READ_BACK, Releaser
from sewir.documents.release.targets import (
    FolderTarget,
    MemoryTarget,
    is_text_wanted,
    name_for,
    name_output,
    write_output,
)
from sewir.errors import DetectionError, InputError
from sewir.files import checksum_of
from sewir.policy.doubtful import NAME_FLAGS
from sewir.structure.changes import changes_of
from sewir.structure.layout import Layout
from sewir.values import Note, Result

_MOST_NOTES = 1000
_IN_PARTS = Note("", "a huge file", "read in parts")


def huge_kind(file: InputFile) -> Kind | None:
    """Return a file's format if the file is to be read in parts."""
    stream = file.stream
    if not stream.seekable() or stream.tell():
        return None
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    kind = kind_of(stream, file.name, file.label) if size > min(HUGE.values()) else None
    is_huge = kind is not None and kind in HUGE and size > FileSplitter(stream, kind, file.label).huge_from
    stream.seek(0)
    return kind if is_huge else None


class Streamer:
    """Releases one huge file, in memory that grows only with the number of different values that it hides."""

    def __init__(self, releaser: Releaser, file: InputFile, kind: Kind) -> None:
        self._releaser, self._file, self._kind = releaser, file, kind
        router = releaser.router if releaser.policy.find_decisions else None
        self._parts = FileSplitter(file.stream, kind, file.label, router)
        self._counts, self._notes = EditCounts(), [_IN_PARTS]
        self._missing_fields = set(releaser.policy.json_fields if kind is kinds.JSONL else ())
        self._language, self._has_text = "", False

    def release(self, target: Path | FolderTarget) -> Release:
        """Gather what each part hides, and then write the parts."""
        as_text = is_text_wanted(self._kind, self._file.name, target, self._releaser.to)
        folder = target.parent if isinstance(target, Path) else target.path
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with TemporaryFile(dir=folder) as spool:  # the system's temporary folder may lie in memory
                linker = PartLinker(self._releaser.pipeline, self._releaser.given, spool)
                self._gather(linker)
                return self._write(linker, target, as_text=as_text and self._kind is not kinds.TEXT)
        except OSError as error:
            raise InputError(f"{self._file.label} can't be written to {folder}: {error.strerror}") from None

    def _gather(self, linker: PartLinker) -> None:
        for layout in self.layouts():
            linker.gather(layout)
        if missing := self._missing_fields:
            raise InputError(f"{self._file.label} has no field {min(missing)}, which the policy's json_fields names")
        self._releaser.require_only()

    def layouts(self) -> Iterator[Layout]:
        """Yield the text of each part."""
        for part in self._parts:
            if releaser := self._releaser_for(part):
                yield self._read(releaser, part).layout

    def _write(self, linker: PartLinker, target: Path | FolderTarget, *, as_text: bool) -> Release:
        router, name = self._releaser.router, name_for(self._file.name, target)
        changes = name.changes_after("", linker.anonymize_alone, router) if name.may_be_personal(router) else []
        changes = name.with_edits(changes, linker.mentions_in(name))
        path, public_name, notes = name_output(self._kind, self._file.name, target, changes, as_text=as_text)
        self._notes += notes
        digest = hashlib.sha256()

        def write_draft(stream: BinaryIO) -> None:
            for number, part in enumerate(self._parts):
                text = self._anonymized_body(part, linker, as_text=as_text)
                self._has_text |= bool(text)
                data = as_utf8(text) if as_text else self._parts.mark * (not number) + self._parts.encoded(text)
                stream.write(data)
                digest.update(data)

        def check_draft(stream: BinaryIO) -> None:
            if checksum_of(stream) != digest.hexdigest():
                raise DetectionError(NOT_READ_BACK)

        write_output(target, path, write_draft, check_draft)
        return Release(
            result=Result("", self._language, (), notes=tuple(self._notes)),
            layout=Layout(()),
            kind=self._kind,
            input_digest=checksum_of(self._file.stream),
            output_digest=digest.hexdigest(),
            path=path,
            public_name=public_name,
            text="" if as_text else None,
            counts=self._counts,
            mentions_in=linker.mentions_in,
        )

    def _anonymized_body(self, part: FilePart, linker: PartLinker, *, as_text: bool) -> str:
        """Release a part into memory, and return its text without the head that was repeated for it."""
        if not (releaser := self._releaser_for(part)):
            return "" if as_text else part.body
        file, memory = self._read(releaser, part), MemoryTarget()
        result = releaser.write(file, linker.outcome(file.layout), memory).result
        layout, source, body = file.layout, file.source, _body_start(part, file)
        result = replace(result, edits=tuple(edit for edit in result.edits if edit.start >= body))
        self._add_notes(result, layout, part, body)
        if as_text:
            in_head = bisect_left(layout.starts, body)
            text = plain_text(source.segments[in_head:], changes_of(layout, result)[in_head:])
            return "\n" * bool(text and self._kind is not kinds.CSV and self._has_text) + text
        if not part.head:
            return memory.data.decode()
        source.write(changes_of(layout, result), with_head_unchanged := io.BytesIO())
        return with_head_unchanged.getvalue().decode()[len(part.head) :]

    def _releaser_for(self, part: FilePart) -> Releaser | None:
        """Return a releaser that writes a part in its own format, with those chosen JSON fields that the part has.

        Return None for a part that has none of them.
        """
        releaser = Releaser(self._releaser.pipeline, self._releaser.given)
        if self._kind is not kinds.JSONL or not (fields := releaser.policy.json_fields):
            return releaser
        from sewir.documents.formats.jsonl import read_block  # a format is imported when it is first met

        missing = read_block(TextFile(part.body, "utf-8"), releaser.read_options(self._label_of(part)))[1]
        self._missing_fields &= missing
        present = [field for field in fields if field not in missing]
        return releaser.with_json_fields(present) if present else None

    def _read(self, releaser: Releaser, part: FilePart) -> OpenedFile:
        stream = io.BytesIO((part.head + part.body).encode())
        source = read_as(self._kind, stream, releaser.read_options(self._label_of(part)))
        return OpenedFile(source, self._kind, stream, file_name="", digest="")

    def _label_of(self, part: FilePart) -> str:
        label = self._file.label
        return f"{label} (with line {part.first_line:,} as line 1)" if part.first_line > 1 else label

    def _add_notes(self, result: Result, layout: Layout, part: FilePart, body: int) -> None:
        """Count a part's edits, and keep its notes and flags up to a limit."""
        lines = f", with line {part.first_line:,} as line 1" if part.first_line > 1 else ""
        self._counts.add(
            [replace(edit, detail=edit.detail + lines) if " line " in edit.detail else edit for edit in result.edits]
        )
        self._language = self._language or result.language
        flags = [flag for flag in result.flags if flag.start >= body]
        if len(self._notes) >= _MOST_NOTES // 2:  # doubtful names are many, and must leave room for the other notes
            flags = [flag for flag in flags if flag.reason not in NAME_FLAGS]
        notes = [*result.notes]
        for flag in flags:
            notes.append(
                Note(layout.place_at(flag.start), flag.reason, "hidden" if flag.hidden else "kept", check=True)
            )
        for note in notes[: max(_MOST_NOTES - len(self._notes), 0)]:
            place = f"{note.place}, with line {part.first_line:,} as line 1".lstrip(", ")
            self._notes.append(replace(note, place=place))


def _body_start(part: FilePart, file: OpenedFile) -> int:
    """Return the offset in a part's layout at which the rows end that are repeated from the file's beginning."""
    source, layout = file.source, file.layout
    if not part.head or isinstance(source, TextFile):
        return len(part.head)
    if isinstance(source, CsvFile):
        in_head = sum(cell.start < len(part.head) for cell in source.cells)
    else:
        in_head = sum(segment.place == "line 1" for segment in source.segments)
    return layout.starts[in_head] if in_head < len(layout.starts) else len(layout.text)
