"""Computes the result of a draft with its corrections, and releases the reviewed file."""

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
from sewir.documents.formats.paged import Paged
from sewir.documents.formats.pdf import PdfFile
from sewir.documents.formats.registry import kind_of, kind_read, read_as, read_converted
from sewir.documents.formats.source import UNREAD_INK, Source
from sewir.documents.release.file_names import FileName
from sewir.documents.release.outcome import OpenedFile, Outcome, Release
from sewir.documents.release.releaser import Releaser
from sewir.documents.release.targets import MemoryTarget, written_suffix
from sewir.documents.verify.survivors import SurvivorSearch
from sewir.errors import InputError
from sewir.review.corrections import REVIEWER, Correction, Hide, History, ReviewState
from sewir.review.draft import NAME_IN_ERRORS, ReviewDraft, without_surrogates
from sewir.review.selection import resolve_selection
from sewir.structure.changes import Change, Changes, changes_of
from sewir.structure.layout import Segment
from sewir.text.spans import Span, SpanSet
from sewir.values import Note, Result

_NO_CORRECTIONS = History()
_FILE_CHANGED = "the file no longer reads as it did when the review began: begin the review anew"


class Review:
    """A draft with its corrections. It is immutable: a correction returns a new review.

    The anonymizer must have the policy that read the draft.
    """

    def __init__(self, anonymizer: Anonymizer, draft: ReviewDraft, history: History = _NO_CORRECTIONS) -> None:
        self.anonymizer, self.draft, self.history = anonymizer, draft, history
        self.state = ReviewState(draft, history.steps)

    def corrected(self, correction: Correction) -> "Review":
        """Return the review with one more correction."""
        layout, steps = self.draft.layout, self.history.steps
        step = (
            resolve_selection(correction, layout, self.state, self.anonymizer)
            if isinstance(correction, Hide)
            else correction
        )
        return Review(self.anonymizer, self.draft, History(steps=(*steps, step)))

    def undone(self) -> "Review":
        """Return the review without its last correction."""
        if not self.history.steps:
            raise InputError("there is no correction to undo")
        return Review(self.anonymizer, self.draft, History(steps=self.history.steps[:-1]))

    @cached_property
    def result(self) -> Result:
        """The anonymized text. It has the draft's offsets, and so includes the file's name at its end."""
        draft, state = self.draft, self.state
        closed = [
            *draft.kept,
            *((finding.start, finding.end) for finding in state.findings if finding.reason == REVIEWER),
        ]
        # k is not computed again, so it holds only while all that was hidden for it still is and nothing is widened.
        holds = all(state.hidden.contains(finding.start, finding.end) for finding in draft.findings if finding.hidden)
        result = self.anonymizer.pipeline.rewrite_reviewed(
            draft.layout.text, state.findings, closed, draft.secret, may_widen=draft.anonymity is None
        )
        flags = tuple(flag for flag in draft.flags if state.hidden.contains(flag.start, flag.end) == flag.hidden)
        return replace(result, flags=flags, anonymity=draft.anonymity if holds else None)

    @cached_property
    def changes(self) -> Changes:
        """The edits of each segment."""
        return changes_of(self.draft.layout, self.result)

    @cached_property
    def stem(self) -> str:
        """The output's file name, anonymized and without its suffix."""
        name = FileName(self.draft.file_name)
        if not self.draft.has_name:
            return name.stem or "output"
        outcome = self._outcome
        hidden = SurvivorSearch(
            self.draft.layout.text, outcome.result, self._kept_spans, self.anonymizer.pipeline.router
        )
        if name.segment.text != self.draft.parts[-1].text:  # a later release splits names differently
            return "output"
        own = SpanSet((finding.start, finding.end) for finding in self.state.findings if not finding.hidden)
        offset = self.draft.layout.starts[-1]
        changes = name.with_edits(self.changes[-1], name.survivors(hidden))
        return name.stem_after(
            [
                change
                for change in changes
                if change.token or not own.touches(offset + change.start, offset + change.end)
            ]
        )

    @cached_property
    def digest(self) -> str:
        """A digest of everything that would be released."""
        return digest_of(self.result.text, self.stem, sorted(self.state.blackouts.items()), *self._restored)

    def picture(self, data: bytes, index: int, *, original: bool = False) -> Image.Image:
        """Draw a page as it will be released, or as the `original` has it. `data` is the file that was read."""
        if not 0 <= index < len(self.draft.sheets) or not isinstance(source := self._opened(data).source, Paged):
            raise InputError(f"the file has no picture of a page {index + 1}")
        return source.picture(index, None if original else self.changes[slice(*self.draft.sheets[index].segments)])

    def release(self, data: bytes, memory: MemoryTarget) -> Release:
        """Write the reviewed file to `memory`, and check it like any other. `data` is the file that was read."""
        file = self._opened(data)
        # The file's name has been reviewed with its text.
        has_copies = any(segment.quotes for segment in file.source.segments)
        file = replace(file, source=_SourceWithoutCopies(file.source) if has_copies else file.source, file_name="")
        parts = self.draft.parts[: len(self.draft.parts) - self.draft.has_name]
        if ([without_surrogates(segment.text) for segment in file.source.segments] or [""]) != [
            part.text for part in parts
        ]:
            if self.draft.format > 1:
                raise InputError(_FILE_CHANGED)
            label = self._releaser.read_options(NAME_IN_ERRORS).label_for(self.draft.layout.text)
            file = replace(file, source=_AlignedSource(file.source, self.draft.layout.segments[: len(parts)], label))
        release = self._releaser.write(file, self._outcome, memory)
        suffix = written_suffix(file.kind, self.draft.file_name)
        boxes = sorted(index for index, areas in self.state.blackouts.items() for _ in areas)
        notes = [Note(f"page {index + 1}", "box drawn by the reviewer", "blacked out") for index in boxes]
        notes += [Note(f"page {index + 1}", UNREAD_INK, "put back by the reviewer") for index, _ in self._restored]
        notes.append(Note("", "review", f"{len(self.history.steps)} corrections"))
        result = replace(release.result, notes=(*release.result.notes, *notes))
        return replace(release, result=result, public_name=self.stem + suffix)

    @cached_property
    def _releaser(self) -> Releaser:
        return Releaser(self.anonymizer.pipeline)

    @cached_property
    def _restored(self) -> list[tuple[int, int]]:
        return sorted((index, region) for index, regions in self.state.restored.items() for region in regions)

    @cached_property
    def _kept_spans(self) -> list[Span]:
        kept = [(finding.start, finding.end) for finding in self.state.findings if not finding.hidden]
        return [
            *kept,
            *(span for span in (*self.draft.kept, *self.draft.protected) if not self.state.hidden.contains(*span)),
        ]

    @cached_property
    def _outcome(self) -> Outcome:
        return Outcome(self.result, self._kept_spans).before(self.draft.end)

    def _opened(self, data: bytes) -> OpenedFile:
        stream, name = io.BytesIO(data), self.draft.file_name
        reading = replace(self._releaser.read_options(NAME_IN_ERRORS), is_flat=self.draft.format == 1)
        kind = kind_read(kind_of(stream, name, NAME_IN_ERRORS), reading)
        if workbook := base64.b64decode(self.draft.workbook):
            source = read_converted(kind, io.BytesIO(workbook), reading)
        elif self.draft.sheets:
            source = paged = (PdfFile if kind is kinds.PDF else ImageFile)(stream, reading, self.draft.pages)
            paged.blackouts, paged.restored = self.state.blackouts, self.state.restored
        else:
            source = read_as(kind, stream, reading)
        return OpenedFile(source, kind, stream, name, hashlib.sha256(data).hexdigest())


def digest_of(*values: object) -> str:
    """Return a short digest of some values' representations."""
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:32]


class _SourceWithoutCopies:
    """A file without its `PageBreakCopies`, so that its segments are the draft's."""

    def __init__(self, source: Source) -> None:
        self._source, self.segments = source, [segment for segment in source.segments if not segment.quotes]

    @property
    def notes(self) -> Sequence[Note]:
        return self._source.notes

    def write(self, changes: Changes, stream: BinaryIO) -> None:
        remaining = iter(changes)
        self._source.write([() if segment.quotes else next(remaining) for segment in self._source.segments], stream)


class _AlignedSource:
    """A file of a format-1 review that this release splits into other segments, presented with the reviewed ones.

    Each of its own segments gets the changes of a reviewed one with the same text. A segment that the reviewer has not
    seen is replaced by `label`.
    """

    def __init__(self, source: Source, reviewed: Sequence[Segment], label: str) -> None:
        self.segments, self._source, self._label = reviewed, source, label
        places = defaultdict[tuple[str, bool], deque[int]](deque)
        for index, segment in enumerate(reviewed):
            places[segment.text, segment.is_shown].append(index)
        self._indexes = [
            _next_of(places[without_surrogates(segment.text), segment.is_shown]) for segment in source.segments
        ]
        found = sum(len(reviewed[index].text) for index in set(self._indexes) if index is not None)
        if 2 * found < sum(len(segment.text) for segment in reviewed):
            raise InputError(_FILE_CHANGED)

    @property
    def notes(self) -> Sequence[Note]:
        """The file's notes, and one for each place with text that was not reviewed."""
        unseen = (
            segment.place for segment, index in zip(self._source.segments, self._indexes, strict=True) if index is None
        )
        notes = [Note(place, "text that the review did not show", "removed", True) for place in dict.fromkeys(unseen)]
        return [*self._source.notes, *notes]

    def write(self, changes: Changes, stream: BinaryIO) -> None:
        """Write the file with the changes of the reviewed segments."""
        own = [
            [Change(0, len(segment.text), self._label, "[OTHER]")] if index is None else changes[index]
            for segment, index in zip(self._source.segments, self._indexes, strict=True)
        ]
        self._source.write(own, stream)


def _next_of(indexes: deque[int]) -> int | None:
    """Take the next index. The last one is reused, for a text that now occurs more often."""
    return indexes.popleft() if len(indexes) > 1 else next(iter(indexes), None)
