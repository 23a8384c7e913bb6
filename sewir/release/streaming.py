"""Releases a huge file part by part, in memory that does not grow with it. Each part is checked as a file is."""

import hashlib
import io
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from sewir.errors import DetectionError, InputError
from sewir.formats import kinds
from sewir.formats.files import write_whole
from sewir.formats.kinds import Kind
from sewir.formats.layout import Layout
from sewir.formats.registry import kind_of, read_as
from sewir.formats.text import TextFile
from sewir.release.memory import Memory
from sewir.release.names import Folder
from sewir.release.outcome import Anonymize
from sewir.release.parts import HUGE, Part, Parts, without_rows
from sewir.release.plain import plain_text
from sewir.release.release import Opened, Release, Releaser, as_utf8, digest_of, is_text_wanted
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
        self._language = ""

    def release(self, file_name: str, target: Path | Folder, to: str | None) -> Release:
        as_text = is_text_wanted(self._kind, file_name, target, to) and self._kind is not kinds.TEXT
        path, public_name, digest = *self._named(file_name, target, to), hashlib.sha256()

        def write(stream: BinaryIO) -> None:
            for number, part in enumerate(self._parts):
                text = self._released(part, as_text=as_text)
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
        if isinstance(target, Path):
            return target, target.name
        first, memory = next(iter(self._parts)), Memory()
        releaser = self._releaser_for(first) or self._releaser.with_fields(())
        name = releaser.release(self._opened(releaser, first, file_name), memory, self._anonymize, to).public_name
        path = target.claim(name, file_name)
        return path, path.name

    def _released(self, part: Part, *, as_text: bool) -> str:
        if not (releaser := self._releaser_for(part)):
            return "" if as_text else part.text
        release = releaser.release(self._opened(releaser, part, ""), memory := Memory(), self._anonymize)
        self._note(release, part)
        text = without_rows(memory.data.decode("utf-8"), part.borrowed)
        return self._plain(releaser, part._replace(text=text)) if as_text else text

    def _plain(self, releaser: Releaser, part: Part) -> str:
        segments = self._opened(releaser, part, "").source.segments
        return plain_text(segments, [[]] * len(segments))

    def _releaser_for(self, part: Part) -> Releaser | None:
        """A field that the policy chooses need not be in every part. None for a part that has none."""
        if self._kind is not kinds.JSONL or not (fields := self._releaser.policy.json_fields):
            return self._releaser
        from sewir.formats.jsonl import read_block  # a format is imported when it is first met

        missing = read_block(TextFile(part.text, "utf-8"), self._releaser.reading(self._where(part)))[1]
        self._missing &= missing
        return (
            self._releaser.with_fields(present) if (present := [one for one in fields if one not in missing]) else None
        )

    def _opened(self, releaser: Releaser, part: Part, file_name: str) -> Opened:
        stream = io.BytesIO(part.text.encode())
        return Opened(
            read_as(self._kind, stream, releaser.reading(self._where(part))), self._kind, stream, file_name, ""
        )

    def _where(self, part: Part) -> str:
        return f"{self._name} (with line {part.first_line:,} as line 1)" if part.first_line > 1 else self._name

    def _note(self, release: Release, part: Part) -> None:
        result, layout = release.result, release.layout
        borrowed = part.text.removesuffix(without_rows(part.text, part.borrowed))
        cells = len(self._opened(self._releaser, part._replace(text=borrowed), "").source.segments) if borrowed else 0
        head = layout.starts[cells] if cells < len(layout.starts) else len(layout.text)
        self._tally.add(edit for edit in result.edits if edit.start >= head)
        self._language = result.language
        flags = [Note(layout.place_at(flag.start), flag.reason, "kept", check=True) for flag in result.flags]
        for note in (*result.notes, *flags)[: _MOST_NOTES - len(self._notes)]:
            self._notes.append(
                replace(note, place=f"{note.place}, with line {part.first_line:,} as line 1".lstrip(", "))
            )
