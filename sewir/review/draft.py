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
from sewir.documents.formats.kinds import EXCEL
from sewir.documents.formats.sheets import Paged, Sheet
from sewir.documents.release.names import FileName
from sewir.documents.release.release import Opened, Releaser
from sewir.policy.assessment import Assessment
from sewir.policy.decisions import ELSEWHERE
from sewir.policy.policy import own_types
from sewir.review.doubts import Doubt, doubts_of
from sewir.review.seams import Seams
from sewir.review.stored import Stored, StoredSheet
from sewir.structure.layout import Layout, Segment
from sewir.text.doc import Doc
from sewir.text.spans import Span, SpanSet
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
    pipeline, releaser, name = anonymizer.pipeline, Releaser(anonymizer.pipeline), FileName(file_name)
    file = releaser.open(io.BytesIO(data), file_name, FILE)
    source = file.source
    has_name = name.may_tell(releaser.router)
    layout = Layout([*(source.segments or [Segment("")]), *[name.segment] * has_name])
    [doc] = pipeline.run([layout], pipeline.given(known, keep, subject))
    case, seams = Assessment(doc, pipeline.policy.sensitive_from), Seams(layout)
    findings = [one for one in _findings(doc, layout) if not seams.cover.touches(one.start, one.end)]
    findings.sort(key=lambda one: one.start)
    original = doc.view.original_span
    return Draft(
        file_name=whole(file_name),
        parts=[Part(whole(one.text), one.place, one.is_shown) for one in layout.segments if not one.quotes],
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


def _converted_workbook(file: Opened) -> str:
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
