"""Reads a file into a review's draft: its text, findings and doubts.

The draft is stored whole, so that no later model changes what a correction refers to.
"""

import base64
import io
import re
import secrets
import zlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple, Self, TypeVar

import numpy as np
from pydantic import ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from sewir.anonymizer import Anonymizer
from sewir.config import Settings
from sewir.documents.formats.kinds import EXCEL
from sewir.documents.formats.paged import Paged, Sheet
from sewir.documents.formats.scans.blocks import Block
from sewir.documents.formats.scans.erasure import Erasure
from sewir.documents.formats.scans.words import Box
from sewir.documents.release.file_names import FileName
from sewir.documents.release.outcome import InputFile, OpenedFile
from sewir.documents.release.releaser import Releaser
from sewir.errors import InputError
from sewir.policy.assessment import Assessment
from sewir.policy.decider import is_on_hidden_text
from sewir.policy.decisions import ELSEWHERE
from sewir.policy.policy import own_types
from sewir.review.doubts import Doubt, doubts_of
from sewir.structure.layout import Layout, Segment
from sewir.text.doc import Doc
from sewir.text.layers import Verdict
from sewir.text.spans import Span, SpanSet
from sewir.values import TYPES, Anonymity, Finding, Flag, Note

_COORDINATE_TYPE = "<i4"
_Spanned = TypeVar("_Spanned", Finding, Flag, Doubt)
NAME_IN_ERRORS = "the file"
_SURROGATE = re.compile("[\ud800-\udfff]")


class StoredModel(Settings):
    """A part of a review that is stored as JSON, with a format version."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", populate_by_name=True)

    format: Literal[1, 2, 3] = 3
    """Format 1 has no erasures, and no step that puts a region back. Format 2 has no `detail` or `Flag.hidden`."""

    @classmethod
    def load(cls, data: bytes) -> Self:
        """Parse stored bytes, or raise `InputError` if they are damaged or of a later format."""
        try:
            return cls.model_validate_json(data)
        except ValidationError:
            raise InputError("the review is damaged, or of a later release: upgrade Sewir, or begin it anew") from None

    def dump(self) -> bytes:
        """Return the bytes to store."""
        return self.model_dump_json(by_alias=True).encode()


class StoredBlock(Settings):
    """The positions of a block's characters on a page, compressed. Its text is stored with its segment."""

    angle: float
    places: str

    @classmethod
    def of(cls, block: Block) -> Self:
        """Return the stored form of a block."""
        packed = zlib.compress(block.places.astype(_COORDINATE_TYPE).tobytes())
        return cls(angle=block.angle, places=base64.b64encode(packed).decode())

    def block(self, text: str) -> Block:
        """Rebuild the block around its text."""
        numbers = np.frombuffer(zlib.decompress(base64.b64decode(self.places)), _COORDINATE_TYPE)
        return Block(text, self.angle, numbers.astype(np.int32).reshape(len(text), -1))


class StoredSheet(Settings):
    """A page of a PDF or a scan as it was read, so that it need not be recognized again."""

    model_config = StoredModel.model_config

    size: tuple[int, int]
    segments: tuple[int, int]
    blocks: list[StoredBlock]
    notes: list[Note]
    removed: list[tuple[Box, str]]
    has_hidden_text: bool
    hidden_text: str
    erasure: Erasure | None = None

    @classmethod
    def of(cls, sheet: Sheet) -> Self:
        """Return the stored form of a page."""
        fields = {name: getattr(sheet, name) for name in cls.model_fields}
        return cls.model_validate(fields | {"blocks": [StoredBlock.of(block) for block in sheet.blocks]})

    def sheet(self, texts: list[str]) -> Sheet:
        """Rebuild the page. `texts` are those of all the file's segments."""
        blocks = [block.block(texts[index]) for index, block in enumerate(self.blocks, self.segments[0])]
        rest = self.notes, self.removed, self.has_hidden_text, self.hidden_text, self.erasure
        return Sheet(self.size, self.segments, blocks, *rest)


class PageBreakCopies:
    """The segments that repeat a sentence which a page break has cut, so that the models can read it whole.

    A correction inside a copy would change nothing, so a draft leaves the copies out and shifts all offsets.
    """

    def __init__(self, layout: Layout) -> None:
        self._layout, self._shifts, shift = layout, [], 0
        for segment, start, following in zip(layout.segments, layout.starts, [*layout.starts[1:], 0], strict=True):
            self._shifts.append(shift)
            shift += following - start if segment.quotes else 0
        self.copied = SpanSet(layout.span(n) for n, segment in enumerate(layout.segments) if segment.quotes)

    def move_spans(self, spans: Iterable[Span]) -> list[Span]:
        """Return the spans that lie outside the copies, with their offsets in the draft."""
        return [self._moved(*span) for span in spans if not self.copied.touches(*span)]

    def move_values(self, values: Iterable[_Spanned]) -> list[_Spanned]:
        """Return the findings, flags or doubts that lie outside the copies, with their offsets in the draft."""
        moved = ((value, span) for value in values for span in self.move_spans([(value.start, value.end)]))
        return [replace(value, start=start, end=end) for value, (start, end) in moved]

    def _moved(self, start: int, end: int) -> Span:
        shift = self._shifts[self._layout.index_at(start)]
        return start - shift, end - shift


class DraftSegment(NamedTuple):
    """What a draft stores of a segment."""

    text: str
    place: str
    is_shown: bool


class ReviewDraft(StoredModel):
    """A file's text and findings before any correction. All offsets are those of its `layout`."""

    file_name: str
    parts: list[DraftSegment]
    """The file's segments, followed by its name if that may hold personal data."""
    has_name: bool
    sheets: list[StoredSheet]
    language: str
    types: list[str]
    findings: list[Finding]
    """Sorted and disjoint."""
    kept: list[Span]
    """The spans that the caller or the policy said to keep."""
    protected: list[Span] = Field(validation_alias="stays", serialization_alias="stays")  # its stored name
    """Amounts, citations and placeholders, which only look like hidden values."""
    flags: list[Flag]
    doubts: list[Doubt]
    anonymity: Anonymity | None
    secret: str
    """The seed of pseudonyms where there is no key."""
    workbook: str = ""
    """An .xls or .ods file as it was converted, in Base64. Converting again would change NOW() and RAND()."""

    @field_validator("flags")
    @classmethod
    def _with_hidden(cls, flags: list[Flag], info: ValidationInfo) -> list[Flag]:
        if info.data.get("format") not in (1, 2):
            return flags
        return [replace(flag, hidden=is_on_hidden_text(flag.reason)) for flag in flags]

    @cached_property
    def layout(self) -> Layout:
        """The stored segments as one text."""
        return Layout([Segment(text, place, is_shown=is_shown) for text, place, is_shown in self.parts])

    @cached_property
    def pages(self) -> list[Sheet]:
        """The pages of a PDF or a scan."""
        texts = [part.text for part in self.parts]
        return [sheet.sheet(texts) for sheet in self.sheets]

    @property
    def end(self) -> int:
        """The offset at which the file's own text ends, before its name."""
        return self.layout.span(len(self.parts) - 2)[1] if self.has_name else len(self.layout.text)


def read_draft(
    anonymizer: Anonymizer,
    data: bytes,
    file_name: str,
    known: Iterable[str] = (),
    keep: Iterable[str] = (),
    subject: str | None = None,
    only: Iterable[str] = (),
) -> ReviewDraft:
    """Read a file, run the pipeline on it, and return its draft."""
    pipeline, releaser, name = anonymizer.pipeline, Releaser(anonymizer.pipeline), FileName(file_name)
    file = releaser.read(InputFile(io.BytesIO(data), file_name, NAME_IN_ERRORS))
    source = file.source
    has_name = name.may_be_personal(releaser.router)
    layout = Layout([*(source.segments or [Segment("")]), *[name.segment] * has_name])
    doc = pipeline.run_whole(layout, pipeline.given(known, keep, subject, only), "the document")
    assessment, copies = Assessment(doc, pipeline.policy.sensitive_from), PageBreakCopies(layout)
    findings = [finding for finding in _findings(doc) if not copies.copied.touches(finding.start, finding.end)]
    findings.sort(key=lambda finding: finding.start)
    original = doc.view.original_span
    return ReviewDraft(
        file_name=without_surrogates(file_name),
        parts=[
            DraftSegment(without_surrogates(segment.text), segment.place, segment.is_shown)
            for segment in layout.segments
            if not segment.quotes
        ],
        has_name=has_name,
        sheets=[StoredSheet.of(sheet) for sheet in source.sheets()] if isinstance(source, Paged) else [],
        language=doc.packs[0].code,
        types=list(
            dict.fromkeys([*TYPES, *sorted(own_types(releaser.policy)), *(finding.type for finding in findings)])
        ),
        findings=copies.move_values(findings),
        kept=copies.move_spans(original(*span) for span in doc.kept),
        protected=copies.move_spans(original(*span) for span in (*doc.protected, *doc.placeholders)),
        flags=copies.move_values(doc.flags),
        doubts=copies.move_values(doubts_of(releaser.policy, assessment, findings, doc.flags, source.notes)),
        anonymity=doc.guarantee.anonymity() if doc.guarantee else None,
        secret=secrets.token_hex(32),
        workbook=_converted_workbook(file),
    )


def _converted_workbook(file: OpenedFile) -> str:
    if not file.kind.filter or file.kind.written is not EXCEL:
        return ""
    file.as_read.seek(0)
    return base64.b64encode(file.as_read.read()).decode()


def without_surrogates(text: str) -> str:
    """Replace lone surrogates, which a JSON file can hold but UTF-8 can't."""
    return _SURROGATE.sub("\ufffd", text)


def _findings(doc: Doc) -> Iterator[Finding]:
    """Yield a hidden finding for each decision, and a kept one for each mention that no decision touches."""
    links, original = doc.links, doc.view.original_span
    for start, end, kind, entity, reason, detail in doc.decisions:
        index = bisect_right(links, start, key=lambda link: link.mention.end)
        found = links[index].mention if index < len(links) and links[index].mention.start < end else None
        score, source = (round(float(found.score), 4), found.source) if found else (1, ELSEWHERE)
        yield Finding(*original(start, end), kind, score, source, entity, True, reason, detail)
    hidden = SpanSet(decision[:2] for decision in doc.decisions)
    for (mention, entity, _), verdict in zip(links, doc.verdicts, strict=True):
        if not hidden.touches(mention.start, mention.end):
            score, kept = round(float(mention.score), 4), Verdict(False, "year") if verdict.hide else verdict
            for span in doc.layout.pieces(*original(mention.start, mention.end)):
                yield Finding(*span, mention.type, score, mention.source, entity, False, kept.reason, kept.detail)
