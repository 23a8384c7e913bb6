"""Releases a huge file part by part, in memory that does not grow with it. Each part is checked as a file is."""

import hashlib
import io
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from sewir.errors import DetectionError, InputError
from sewir.formats import kinds
from sewir.formats.csv import Table
from sewir.formats.files import write_whole
from sewir.formats.kinds import Kind
from sewir.formats.layout import Layout
from sewir.formats.registry import kind_of, read_as
from sewir.formats.text import TextFile
from sewir.release.memory import Memory
from sewir.release.names import FileName, Folder
from sewir.release.outcome import Anonymize, changes_of
from sewir.release.parts import HUGE, Part, Parts
from sewir.release.plain import plain_text
from sewir.release.release import NAME_KEPT, RENAMED, Opened, Release, Releaser, as_utf8, digest_of, is_text_wanted
from sewir.release.tally import Tally
from sewir.values import Note, Result

_MOST_NOTES = 1000
_IN_PARTS = Note("", "a huge file", "read in parts; a name that is found in one may be missed in another", check=True)


def huge_kind(stream: BinaryIO, file_name: str, name: str) -> Kind | None:
    """A file's kind, if it is one to be read in parts."""
    if not stream.seekable() or stream.tell():
        return None
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    kind = kind_of(stream, file_name, name) if size > min(HUGE.values()) else None
    return kind if kind in HUGE and size > HUGE[kind] else None


class Streamer:
    def __init__(self, releaser: Releaser, stream: BinaryIO, kind: Kind, name: str, anonymize: Anonymize) -> None:
        self._releaser, self._stream, self._kind, self._name, self._anonymize = releaser, stream, kind, name, anonymize
        self._parts = Parts(stream, kind, name)
        self._tally, self._notes = Tally(), [_IN_PARTS]
        self._missing = set(releaser.policy.json_fields if kind is kinds.JSONL else ())
        self._language, self._has_text = "", False

    def release(self, file_name: str, target: Path | Folder, to: str | None) -> Release:
        as_text = is_text_wanted(self._kind, file_name, target, to) and self._kind is not kinds.TEXT
        path, public_name, digest = *self._named(file_name, target, to), hashlib.sha256()

        def write(stream: BinaryIO) -> None:
            for number, part in enumerate(self._parts):
                text = self._released(part, as_text=as_text)
                self._has_text |= bool(text)
                data = as_utf8(text) if as_text else self._parts.mark * (not number) + self._parts.encoded(text)
                stream.write(data)
                digest.update(data)

        def check(draft: Path) -> None:
            if self._missing:
                raise InputError(
                    f"{self._name} has no field {min(self._missing)}, which the policy's json_fields names"
                )
            with draft.open("rb") as stream:
                if digest_of(stream) != digest.hexdigest():
                    raise DetectionError("the written file does not read back as the result, so it was not kept")

        write_whole(path, write, check)
        result = Result("", self._language, (), notes=tuple(self._notes))
        digests = digest_of(self._stream), digest.hexdigest()
        return Release(
            result, Layout(()), self._kind, *digests, path, public_name, "" if as_text else None, self._tally
        )

    def _named(self, file_name: str, target: Path | Folder, to: str | None) -> tuple[Path, str]:
        """As a file with the first part would be."""
        own = FileName(target.name if isinstance(target, Path) else file_name)
        if isinstance(target, Path) and not own.may_tell(self._releaser.router):
            return target, target.name
        first = next(iter(self._parts))
        releaser = self._releaser_for(first) or self._releaser.with_fields(())
        sample = self._opened(releaser, first, own.stem + own.suffix)
        name = releaser.release(sample, Memory(), self._anonymize, to).public_name
        is_changed = (stem := name.removesuffix(FileName(name).suffix)) != own.stem and name != sample.file_name
        if isinstance(target, Path):
            self._notes += [NAME_KEPT] * is_changed
            return target, stem + own.suffix if is_changed else target.name
        path = target.claim(name, file_name)
        self._notes += [Note("", RENAMED, f"changed to {path.name}")] * is_changed
        return path, path.name

    def _released(self, part: Part, *, as_text: bool) -> str:
        """Its body."""
        if not (releaser := self._releaser_for(part)):
            return "" if as_text else part.body
        file, memory = self._opened(releaser, part, ""), Memory()
        release, source = releaser.release(file, memory, self._anonymize), file.source
        in_head = sum(one.start < len(part.head) for one in source.fields) if isinstance(source, Table) else 0
        self._note(release, part, in_head)
        changes = changes_of(release.layout, release.result)[in_head:]
        if as_text:
            text = plain_text(source.segments[in_head:], changes)
            return "\n" * bool(text and self._kind is not kinds.CSV and self._has_text) + text
        if not part.head:
            return memory.data.decode()
        source.write([[]] * in_head + changes, with_head_unchanged := io.BytesIO())
        return with_head_unchanged.getvalue().decode()[len(part.head) :]

    def _releaser_for(self, part: Part) -> Releaser | None:
        """A field that the policy chooses need not be in every part. None for a part that has none."""
        if self._kind is not kinds.JSONL or not (fields := self._releaser.policy.json_fields):
            return self._releaser
        from sewir.formats.jsonl import read_block  # a format is imported when it is first met

        missing = read_block(TextFile(part.body, "utf-8"), self._releaser.reading(self._where(part)))[1]
        self._missing &= missing
        return (
            self._releaser.with_fields(present) if (present := [one for one in fields if one not in missing]) else None
        )

    def _opened(self, releaser: Releaser, part: Part, file_name: str) -> Opened:
        stream = io.BytesIO((part.head + part.body).encode())
        return Opened(
            read_as(self._kind, stream, releaser.reading(self._where(part))), self._kind, stream, file_name, ""
        )

    def _where(self, part: Part) -> str:
        return f"{self._name} (with line {part.first_line:,} as line 1)" if part.first_line > 1 else self._name

    def _note(self, release: Release, part: Part, in_head: int) -> None:
        result, layout = release.result, release.layout
        body = layout.starts[in_head] if in_head < len(layout.starts) else len(layout.text)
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
