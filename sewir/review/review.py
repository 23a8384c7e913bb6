"""A first reading with its corrections, and the result that they give."""

import base64
import hashlib
import io
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import BinaryIO

from PIL import Image

from sewir.anonymizer import Anonymizer
from sewir.documents.formats import kinds
from sewir.documents.formats.image import ImageFile
from sewir.documents.formats.pdf import PdfFile
from sewir.documents.formats.registry import kind_of, kind_read, read_as, read_converted
from sewir.documents.formats.sheets import Paged
from sewir.documents.formats.source import UNREAD_INK, Source
from sewir.documents.release.file_names import FileName
from sewir.documents.release.outcome import Outcome, up_to
from sewir.documents.release.releaser import OpenedFile, Release, Releaser, written_suffix
from sewir.documents.release.targets import MemoryTarget
from sewir.documents.verify.survivors import SurvivorSearch
from sewir.errors import InputError
from sewir.review.corrections import REVIEWER, Correction, Hide, History, ReviewState
from sewir.review.draft import FILE, ReviewDraft, seamless, whole
from sewir.review.selection import hiding_of
from sewir.structure.changes import Change, Changes, changes_of
from sewir.structure.layout import Segment
from sewir.text.spans import Span, SpanSet
from sewir.values import Note, Result

_UNTOUCHED = History()
READS_OTHERWISE = "the file no longer reads as it did when the review began: begin the review anew"


class Review:
    """It never changes: a correction gives another. The anonymizer must have the policy that read the draft."""

    def __init__(self, anonymizer: Anonymizer, draft: ReviewDraft, history: History = _UNTOUCHED) -> None:
        self.anonymizer, self.draft, self.history = anonymizer, draft, history
        self.state = ReviewState(draft, history.steps)

    def corrected(self, correction: Correction) -> "Review":
        layout, steps = self.draft.layout, self.history.steps
        step = (
            hiding_of(correction, layout, self.state, self.anonymizer) if isinstance(correction, Hide) else correction
        )
        return Review(self.anonymizer, self.draft, History(steps=(*steps, step)))

    def undone(self) -> "Review":
        if not self.history.steps:
            raise InputError("there is no correction to undo")
        return Review(self.anonymizer, self.draft, History(steps=self.history.steps[:-1]))

    @cached_property
    def result(self) -> Result:
        """With the draft's offsets, and so with the file's name at its end."""
        draft, state = self.draft, self.state
        closed = [*draft.kept, *((one.start, one.end) for one in state.findings if one.reason == REVIEWER)]
        # Nobody is counted anew, so a k holds only while all that was hidden for it still is, and nothing is widened.
        holds = all(state.hidden.contains(one.start, one.end) for one in draft.findings if one.hidden)
        result = self.anonymizer.pipeline.rewrite_reviewed(
            draft.layout.text, state.findings, closed, draft.secret, may_widen=draft.anonymity is None
        )
        flags = tuple(one for one in draft.flags if not state.hidden.contains(one.start, one.end))
        return replace(result, flags=flags, anonymity=draft.anonymity if holds else None)

    @cached_property
    def changes(self) -> list[list[Change]]:
        return changes_of(self.draft.layout, self.result)

    @cached_property
    def stem(self) -> str:
        """Of the output's name."""
        name = FileName(self.draft.file_name)
        if not self.draft.has_name:
            return name.stem or "output"
        outcome = self._outcome
        hidden = SurvivorSearch(self.draft.layout.text, outcome.result, self._left, self.anonymizer.pipeline.router)
        if name.segment.text != self.draft.parts[-1].text:  # a later release cuts names in another way
            return "output"
        own = SpanSet((one.start, one.end) for one in self.state.findings if not one.hidden)
        offset = self.draft.layout.starts[-1]
        changes = name.with_mentions(self.changes[-1], hidden)
        return name.stem_after(
            [one for one in changes if one.token or not own.touches(offset + one.start, offset + one.end)]
        )

    @cached_property
    def digest(self) -> str:
        """Tells this result from any other."""
        return digest_of(self.result.text, self.stem, sorted(self.state.blackouts.items()), *self._restored)

    def picture(self, data: bytes, index: int, *, as_it_came: bool = False) -> Image.Image:
        """`data` is the file that was read."""
        if not 0 <= index < len(self.draft.sheets) or not isinstance(source := self._opened(data).source, Paged):
            raise InputError(f"the file has no picture of a page {index + 1}")
        return source.picture(index, None if as_it_came else self.changes[slice(*self.draft.sheets[index].segments)])

    def release(self, data: bytes, memory: MemoryTarget) -> Release:
        """Writes the file that was read anew, and checks it as any other."""
        file = self._opened(data)
        file = replace(file, source=seamless(file.source), file_name="")  # its name has been reviewed with its text
        parts = self.draft.parts[: len(self.draft.parts) - self.draft.has_name]
        if ([whole(one.text) for one in file.source.segments] or [""]) != [part.text for part in parts]:
            if self.draft.format > 1:
                raise InputError(READS_OTHERWISE)
            label = Releaser(self.anonymizer.pipeline).reading(FILE).label_for(self.draft.layout.text)
            file = replace(file, source=AlignedSource(file.source, self.draft.layout.segments[: len(parts)], label))
        release = Releaser(self.anonymizer.pipeline).release(file, memory, lambda _: self._outcome)
        suffix = written_suffix(file.kind, self.draft.file_name)
        boxes = sorted(index for index, areas in self.state.blackouts.items() for _ in areas)
        notes = [Note(f"page {index + 1}", "box drawn by the reviewer", "blacked out") for index in boxes]
        notes += [Note(f"page {index + 1}", UNREAD_INK, "put back by the reviewer") for index, _ in self._restored]
        notes.append(Note("", "review", f"{len(self.history.steps)} corrections"))
        result = replace(release.result, notes=(*release.result.notes, *notes))
        return replace(release, result=result, public_name=self.stem + suffix)

    @cached_property
    def _restored(self) -> list[tuple[int, int]]:
        return sorted((index, region) for index, regions in self.state.restored.items() for region in regions)

    @cached_property
    def _left(self) -> list[Span]:
        staying = [(one.start, one.end) for one in self.state.findings if not one.hidden]
        return [
            *staying,
            *(span for span in (*self.draft.kept, *self.draft.stays) if not self.state.hidden.contains(*span)),
        ]

    @cached_property
    def _outcome(self) -> Outcome:
        return up_to(self.draft.end, Outcome(self.result, self._left, lambda source: None))

    def _opened(self, data: bytes) -> OpenedFile:
        releaser, stream, name = Releaser(self.anonymizer.pipeline), io.BytesIO(data), self.draft.file_name
        reading = replace(releaser.reading(FILE), is_flat=self.draft.format == 1)
        kind = kind_read(kind_of(stream, name, FILE), reading)
        if workbook := base64.b64decode(self.draft.workbook):
            source = read_converted(kind, io.BytesIO(workbook), reading)
        elif self.draft.sheets:
            source = paged = (PdfFile if kind is kinds.PDF else ImageFile)(stream, reading, self.draft.pages)
            paged.blackouts, paged.restored = self.state.blackouts, self.state.restored
        else:
            source = read_as(kind, stream, reading)
        return OpenedFile(source, kind, stream, name, hashlib.sha256(data).hexdigest())


def digest_of(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:32]


class AlignedSource:
    """A file with the segments that were reviewed. Each of its own gets the changes of one with the same text.

    A segment that the reviewer has not seen is replaced by `label`.
    """

    def __init__(self, source: Source, reviewed: Sequence[Segment], label: str) -> None:
        self.segments, self._source, self._label = reviewed, source, label
        places = defaultdict[tuple[str, bool], deque[int]](deque)
        for index, one in enumerate(reviewed):
            places[one.text, one.is_shown].append(index)
        self._indexes = [_next_of(places[whole(one.text), one.is_shown]) for one in source.segments]
        found = sum(len(reviewed[index].text) for index in set(self._indexes) if index is not None)
        if 2 * found < sum(len(one.text) for one in reviewed):
            raise InputError(READS_OTHERWISE)

    @property
    def notes(self) -> Sequence[Note]:
        """The file's notes, and one for each place with text that was not reviewed."""
        unseen = (one.place for one, index in zip(self._source.segments, self._indexes, strict=True) if index is None)
        notes = [Note(place, "text that the review did not show", "removed", True) for place in dict.fromkeys(unseen)]
        return [*self._source.notes, *notes]

    def write(self, changes: Changes, stream: BinaryIO) -> None:
        """Write the file with the changes of the reviewed segments."""
        own = [
            [Change(0, len(one.text), self._label, "[OTHER]")] if index is None else changes[index]
            for one, index in zip(self._source.segments, self._indexes, strict=True)
        ]
        self._source.write(own, stream)


def _next_of(indexes: deque[int]) -> int | None:
    """The last stays, for a text that is now read more often."""
    return indexes.popleft() if len(indexes) > 1 else next(iter(indexes), None)
