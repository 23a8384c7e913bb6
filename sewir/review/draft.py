"""The first reading of a file. It is stored whole, so that no later model changes what a correction refers to."""

import base64
import io
import re
import secrets
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from sewir.anonymizer import Anonymizer
from sewir.decide.decisions import ELSEWHERE
from sewir.decide.policy import own_types
from sewir.detect.mention import Cover, Span
from sewir.formats.kinds import EXCEL
from sewir.formats.layout import Layout
from sewir.formats.sheets import Paged, Sheet
from sewir.formats.source import Segment
from sewir.pipeline import Ruling
from sewir.release.names import FileName
from sewir.release.release import Opened
from sewir.review.doubts import Doubt, doubts_of
from sewir.review.seams import Seams
from sewir.review.stored import Stored, StoredSheet
from sewir.values import TYPES, Anonymity, Finding, Flag

FILE = "the file"
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


class Part(NamedTuple):
    text: str
    place: str
    is_shown: bool


class Draft(Stored):
    """Offsets are those of its layout."""

    file_name: str
    parts: list[Part]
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
) -> Draft:
    pipeline, releaser, name = anonymizer._pipeline, anonymizer._releaser, FileName(file_name)
    file = releaser.open(io.BytesIO(data), file_name, FILE)
    source = file.source
    has_name = name.may_tell(releaser.router)
    layout = Layout([*(source.segments or [Segment("")]), *[name.segment] * has_name])
    ruling = pipeline.rule(layout.text, pipeline.given(known, keep, subject), layout)
    case, seams = ruling.case, Seams(layout)
    findings = [one for one in _findings(ruling, layout) if not seams.cover.touches(one.start, one.end)]
    findings.sort(key=lambda one: one.start)
    original = case.document.view.original_span
    return Draft(
        file_name=whole(file_name),
        parts=[Part(whole(one.text), one.place, one.is_shown) for one in layout.segments if not one.quotes],
        has_name=has_name,
        sheets=[StoredSheet.of(sheet) for sheet in source.sheets()] if isinstance(source, Paged) else [],
        language=case.document.packs[0].code,
        types=list(dict.fromkeys([*TYPES, *sorted(own_types(releaser.policy)), *(one.type for one in findings)])),
        findings=seams.placed(findings),
        kept=seams.spans(original(*span) for span in case.linking.kept),
        stays=seams.spans(original(*span) for span in (*case.detection.stays, *case.detection.placeholders)),
        flags=seams.placed(ruling.flags),
        doubts=seams.placed(doubts_of(releaser.policy, case, findings, ruling.flags, source.notes)),
        anonymity=ruling.claim.anonymity() if ruling.claim else None,
        secret=secrets.token_hex(32),
        workbook=_converted_workbook(file),
    )


def _converted_workbook(file: Opened) -> str:
    if not file.kind.filter or file.kind.written is not EXCEL:
        return ""
    file.as_read.seek(0)
    return base64.b64encode(file.as_read.read()).decode()


def whole(text: str) -> str:
    """JSON can hold half a character, which UTF-8 can't."""
    return _HALF_A_CHARACTER.sub("\ufffd", text)


def _findings(ruling: Ruling, layout: Layout) -> Iterator[Finding]:
    """Each decision, and each mention that no decision touches."""
    links, original = ruling.case.linking.links, ruling.case.document.view.original_span
    for start, end, kind, entity, reason in ruling.decisions:
        index = bisect_right(links, start, key=lambda link: link.mention.end)
        found = links[index].mention if index < len(links) and links[index].mention.start < end else None
        score, source = (round(float(found.score), 4), found.source) if found else (1, ELSEWHERE)
        yield Finding(*original(start, end), kind, score, source, entity, True, reason)
    hidden = Cover(decision[:2] for decision in ruling.decisions)
    for (one, entity, _), verdict in zip(links, ruling.verdicts, strict=True):
        if not hidden.touches(one.start, one.end):
            score, reason = round(float(one.score), 4), "year" if verdict.goes else verdict.reason
            for span in layout.pieces(*original(one.start, one.end)):
                yield Finding(*span, one.type, score, one.source, entity, False, reason)
