"""Files inside a PDF: anonymized where they can be read, and else removed or kept as the policy says."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from sewir.documents.formats.pdf.structure import Attachment
from sewir.documents.formats.source import ReadOptions, Source, within
from sewir.errors import InputError
from sewir.structure.changes import Change
from sewir.structure.layout import Segment
from sewir.values import Note

_SUFFIX = re.compile(r"\.[A-Za-z0-9]{1,4}\Z")


class Attachments:
    def __init__(self, files: Sequence[Attachment], options: ReadOptions) -> None:
        self._files: list[tuple[str, Attachment, Source | None]] = []
        self._notes: list[Note] = []
        self.segments: list[Segment] = []
        for number, (name, data) in enumerate(files, 1):
            place, suffix = f"attachment {number}", "".join(_SUFFIX.findall(name))
            renamed = Attachment(f"attachment-{number}{suffix.lower()}", data)
            try:
                inner = options.open_inner(data, renamed.name, options)
            except InputError:
                is_kept = options.objects == "keep"
                self._notes.append(Note(place, "file that can't be read", "kept" if is_kept else "removed", is_kept))
                self._files += [(place, renamed, None)] * is_kept
                continue
            self._files.append((place, renamed, inner))
            self._notes.append(Note(place, "file", "anonymized and renamed"))
            self.segments += [replace(one, place=within(place, one.place), is_shown=False) for one in inner.segments]

    @property
    def notes(self) -> list[Note]:
        inner = [(place, note) for place, _, source in self._files if source for note in source.notes]
        return self._notes + [replace(note, place=within(place, note.place)) for place, note in inner]

    def written(self, changes: Iterator[Sequence[Change]]) -> Iterator[Attachment]:
        for _, file, source in self._files:
            if source:
                source.write(list(islice(changes, len(source.segments))), stream := io.BytesIO())
            yield file._replace(data=stream.getvalue()) if source else file
