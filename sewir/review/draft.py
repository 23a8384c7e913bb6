"""What all that a review stores has in common."""

import base64
import io
import re
import secrets
import zlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import BinaryIO, Literal, NamedTuple, Self, TypeVar

import numpy as np
from pydantic import ConfigDict, ValidationError

from sewir.anonymizer import Anonymizer
from sewir.config import Settings
from sewir.documents.formats.kinds import EXCEL
from sewir.documents.formats.scans.blocks import Block
from sewir.documents.formats.scans.erasure import Erasure
from sewir.documents.formats.scans.words import Box
from sewir.documents.formats.sheets import Paged, Sheet
from sewir.documents.formats.source import Source
from sewir.documents.release.file_names import FileName
from sewir.documents.release.releaser import OpenedFile, Releaser
from sewir.errors import InputError
from sewir.policy.assessment import Assessment
from sewir.policy.decisions import ELSEWHERE
from sewir.policy.policy import own_types
from sewir.review.doubts import Doubt, doubts_of
from sewir.structure.changes import Changes
from sewir.structure.layout import Layout, Segment
from sewir.text.doc import Doc
from sewir.text.spans import Span, SpanSet
from sewir.values import TYPES, Anonymity, Finding, Flag, Note

_PLACE = "<i4"
_Placed = TypeVar("_Placed", Finding, Flag, Doubt)
FILE = "the file"
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


class StoredModel(Settings):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    format: Literal[1, 2] = 2
    """Format 1 has no erasures, and no step that puts a region back."""

    @classmethod
    def load(cls, data: bytes) -> Self:
        try:
            return cls.model_validate_json(data)
        except ValidationError:
            raise InputError("the review is damaged, or of a later release: upgrade Sewir, or begin it anew") from None

    def dump(self) -> bytes:
        return self.model_dump_json().encode()


class StoredBlock(Settings):
    """Its text is its segment's."""

    angle: float
    places: str

    @classmethod
    def of(cls, block: Block) -> Self:
        packed = zlib.compress(block.places.astype(_PLACE).tobytes())
        return cls(angle=block.angle, places=base64.b64encode(packed).decode())

    def block(self, text: str) -> Block:
        numbers = np.frombuffer(zlib.decompress(base64.b64decode(self.places)), _PLACE)
        return Block(text, self.angle, numbers.astype(np.int32).reshape(len(text), -1))


class StoredSheet(Settings):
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
        fields = {name: getattr(sheet, name) for name in cls.model_fields}
        return cls.model_validate(fields | {"blocks": [StoredBlock.of(block) for block in sheet.blocks]})

    def sheet(self, texts: list[str]) -> Sheet:
        """`texts` are those of all the file's segments."""
        blocks = [one.block(texts[index]) for index, one in enumerate(self.blocks, self.segments[0])]
        rest = self.notes, self.removed, self.has_hidden_text, self.hidden_text, self.erasure
        return Sheet(self.size, self.segments, blocks, *rest)


class PageBreakCopies:
    """Takes offsets from a layout to the same one without seams, and drops what lies in them."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._shifts, shift = layout, [], 0
        for segment, start, following in zip(layout.segments, layout.starts, [*layout.starts[1:], 0], strict=True):
            self._shifts.append(shift)
            shift += following - start if segment.quotes else 0
        self.cover = SpanSet(layout.span(n) for n, segment in enumerate(layout.segments) if segment.quotes)

    def spans(self, spans: Iterable[Span]) -> list[Span]:
        return [self._moved(*span) for span in spans if not self.cover.touches(*span)]

    def placed(self, values: Iterable[_Placed]) -> list[_Placed]:
        moved = ((one, span) for one in values for span in self.spans([(one.start, one.end)]))
        return [replace(one, start=start, end=end) for one, (start, end) in moved]

    def _moved(self, start: int, end: int) -> Span:
        shift = self._shifts[self._layout.index_at(start)]
        return start - shift, end - shift


class _Seamless:
    def __init__(self, source: Source) -> None:
        self._source, self.segments = source, [one for one in source.segments if not one.quotes]

    @property
    def notes(self) -> Sequence[Note]:
        return self._source.notes

    def write(self, changes: Changes, stream: BinaryIO) -> None:
        remaining = iter(changes)
        self._source.write([() if one.quotes else next(remaining) for one in self._source.segments], stream)


def seamless(source: Source) -> Source:
    return _Seamless(source) if any(one.quotes for one in source.segments) else source


class DraftSegment(NamedTuple):
    text: str
    place: str
    is_shown: bool


class ReviewDraft(StoredModel):
    """Offsets are those of its layout."""

    file_name: str
    parts: list[DraftSegment]
    """The file's segments, and then its name if that may tell something."""
    has_name: bool
    sheets: list[StoredSheet]
    language: str
    types: list[str]
    findings: list[Finding]
    """Sorted and disjoint."""
    kept: list[Span]
    """What the caller or the policy said must stay."""
    stays: list[Span]
    """Amounts, citations and placeholders, which only look like something hidden."""
    flags: list[Flag]
    doubts: list[Doubt]
    anonymity: Anonymity | None
    secret: str
    """What pseudonyms are drawn from where there is no key."""
    workbook: str = ""
    """An .xls or .ods file as it was converted, in Base64. Another conversion would work out NOW() and RAND() anew."""

    @cached_property
    def layout(self) -> Layout:
        return Layout([Segment(text, place, is_shown=is_shown) for text, place, is_shown in self.parts])

    @cached_property
    def pages(self) -> list[Sheet]:
        texts = [part.text for part in self.parts]
        return [one.sheet(texts) for one in self.sheets]

    @property
    def end(self) -> int:
        """Of the file's own text."""
        return self.layout.span(len(self.parts) - 2)[1] if self.has_name else len(self.layout.text)


def read_draft(
    anonymizer: Anonymizer,
    data: bytes,
    file_name: str,
    known: Iterable[str] = (),
    keep: Iterable[str] = (),
    subject: str | None = None,
) -> ReviewDraft:
    pipeline, releaser, name = anonymizer.pipeline, Releaser(anonymizer.pipeline), FileName(file_name)
    file = releaser.open(io.BytesIO(data), file_name, FILE)
    source = file.source
    has_name = name.may_tell(releaser.router)
    layout = Layout([*(source.segments or [Segment("")]), *[name.segment] * has_name])
    [doc] = pipeline.run([layout], pipeline.given(known, keep, subject))
    case, seams = Assessment(doc, pipeline.policy.sensitive_from), PageBreakCopies(layout)
    findings = [one for one in _findings(doc, layout) if not seams.cover.touches(one.start, one.end)]
    findings.sort(key=lambda one: one.start)
    original = doc.view.original_span
    return ReviewDraft(
        file_name=whole(file_name),
        parts=[DraftSegment(whole(one.text), one.place, one.is_shown) for one in layout.segments if not one.quotes],
        has_name=has_name,
        sheets=[StoredSheet.of(sheet) for sheet in source.sheets()] if isinstance(source, Paged) else [],
        language=doc.packs[0].code,
        types=list(dict.fromkeys([*TYPES, *sorted(own_types(releaser.policy)), *(one.type for one in findings)])),
        findings=seams.placed(findings),
        kept=seams.spans(original(*span) for span in doc.kept),
        stays=seams.spans(original(*span) for span in (*doc.protected, *doc.placeholders)),
        flags=seams.placed(doc.flags),
        doubts=seams.placed(doubts_of(releaser.policy, case, findings, doc.flags, source.notes)),
        anonymity=doc.guarantee.anonymity() if doc.guarantee else None,
        secret=secrets.token_hex(32),
        workbook=_converted_workbook(file),
    )


def _converted_workbook(file: OpenedFile) -> str:
    if not file.kind.filter or file.kind.written is not EXCEL:
        return ""
    file.as_read.seek(0)
    return base64.b64encode(file.as_read.read()).decode()


def whole(text: str) -> str:
    """JSON can hold half a character, which UTF-8 can't."""
    return _HALF_A_CHARACTER.sub("\ufffd", text)


def _findings(doc: Doc, layout: Layout) -> Iterator[Finding]:
    """Each decision, and each mention that no decision touches."""
    links, original = doc.links, doc.view.original_span
    for start, end, kind, entity, reason in doc.decisions:
        index = bisect_right(links, start, key=lambda link: link.mention.end)
        found = links[index].mention if index < len(links) and links[index].mention.start < end else None
        score, source = (round(float(found.score), 4), found.source) if found else (1, ELSEWHERE)
        yield Finding(*original(start, end), kind, score, source, entity, True, reason)
    hidden = SpanSet(decision[:2] for decision in doc.decisions)
    for (one, entity, _), verdict in zip(links, doc.verdicts, strict=True):
        if not hidden.touches(one.start, one.end):
            score, reason = round(float(one.score), 4), "year" if verdict.hide else verdict.reason
            for span in layout.pieces(*original(one.start, one.end)):
                yield Finding(*span, one.type, score, one.source, entity, False, reason)
