"""The records that the steps of a release hand on: the input, the file as read, the pipeline's outcome, the release."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, starmap
from pathlib import Path
from typing import BinaryIO, NamedTuple

from sewir.documents.formats.kinds import Kind
from sewir.documents.formats.libreoffice import Converted
from sewir.documents.formats.source import Source
from sewir.documents.release.file_names import FileName
from sewir.structure.changes import Change
from sewir.structure.layout import Layout
from sewir.text.doc import Doc
from sewir.text.spans import Span, SpanList
from sewir.values import Edit, Result


@dataclass(frozen=True, slots=True, repr=False)
class InputFile:
    """A file to be read."""

    stream: BinaryIO
    name: str
    """The file's name without its folder. It is empty for standard input."""
    label: str
    """What errors call the file."""


@dataclass(frozen=True, repr=False)
class OpenedFile:
    """A file that its format's module has read."""

    source: Source
    kind: Kind
    stream: BinaryIO
    file_name: str
    digest: str

    @cached_property
    def layout(self) -> Layout:
        """The file's segments as one text."""
        return Layout(self.source.segments)

    @property
    def as_read(self) -> BinaryIO:
        """The bytes that were parsed: the input, or what LibreOffice has made of it."""
        return self.source.stream if isinstance(self.source, Converted) else self.stream


class Outcome(NamedTuple):
    """What the pipeline decided for a layout."""

    result: Result
    """It has the layout's offsets. No edit crosses from one segment into the next."""
    kept: Iterable[Span]
    """The spans that stay on purpose."""
    name_changes: Sequence[Change] = ()
    """What the pipeline hides in the output's name."""

    @classmethod
    def of(cls, doc: Doc, result: Result) -> "Outcome":
        """Return the outcome of a document that was rewritten to this result."""
        hidden = {edit.entity for edit in result.edits}
        mentions = (mention[:2] for mention, entity, _ in doc.links if entity not in hidden)
        spans = chain(mentions, doc.kept, doc.protected, doc.placeholders)
        return cls(result, SpanList(starmap(doc.view.original_span, spans)))

    def before(self, end: int) -> "Outcome":
        """Return the outcome for the segments before an offset."""
        result = self.result
        edits = tuple(edit for edit in result.edits if edit.end <= end)
        text = result.text[: end + (edits[-1].output_end - edits[-1].end if edits else 0)]
        flags = tuple(replace(flag, end=min(flag.end, end)) for flag in result.flags if flag.start < end)
        kept = SpanList((start, stop if stop < end else end) for start, stop in self.kept if start < end)
        return self._replace(result=replace(result, text=text, edits=edits, flags=flags), kept=kept)


@dataclass(slots=True)
class EditCounts:
    """How much was hidden."""

    mentions: Counter[str] = field(default_factory=Counter)
    entities: Counter[str] = field(default_factory=Counter)
    """By type. In a file that is read in parts, an entity counts once in each part."""
    reasons: Counter[str] = field(default_factory=Counter)
    details: Counter[str] = field(default_factory=Counter)

    def add(self, edits: Iterable[Edit]) -> "EditCounts":
        """Count further edits, and return the counts."""
        edits = list(edits)
        self.mentions.update(edit.type for edit in edits)
        self.entities.update(kind for kind, _ in {(edit.type, edit.entity) for edit in edits})
        self.reasons.update(edit.reason for edit in edits)
        self.details.update(edit.detail for edit in edits if edit.detail)
        return self


@dataclass(frozen=True, slots=True, kw_only=True)
class Release:
    """A file that was written and has passed its checks."""

    result: Result
    """It has the layout's offsets."""
    layout: Layout
    kind: Kind
    """The input's format."""
    input_digest: str
    output_digest: str
    path: Path | None = field(repr=False)
    public_name: str
    """The output's name, less any hidden value that the caller put into it."""
    text: str | None = field(repr=False)
    """The output, if it is plain text."""
    counts: EditCounts
    mentions_in: Callable[[FileName], list[Edit]] = field(repr=False)
    """Finds what the file hides in a name, such as its folder's."""
