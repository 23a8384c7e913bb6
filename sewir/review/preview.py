"""Builds the preview: all that the page needs to show a review. Offsets are code points of its `text`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from sewir.documents.formats.paged import Area, Sheet
from sewir.policy.decisions import ELSEWHERE
from sewir.review.doubts import Doubt
from sewir.review.review import Review, digest_of
from sewir.text.spans import Span
from sewir.values import Finding


@dataclass(frozen=True, slots=True)
class PreviewParagraph:
    """A segment of the text, and its place in the file."""

    start: int
    end: int
    place: str
    is_shown: bool


@dataclass(frozen=True, slots=True)
class PreviewMention:
    """One mention of an entity."""

    start: int
    end: int
    hidden: bool


@dataclass(frozen=True, slots=True)
class PreviewEntity:
    """An entity with its mentions, and whether and why it is hidden."""

    number: int
    value: str = field(repr=False)
    """Its longest mention."""
    type: str
    hidden: bool
    reason: str
    detail: str
    score: float
    checked: bool
    is_wrong: bool
    mentions: list[PreviewMention]


@dataclass(frozen=True, slots=True)
class PreviewEdit:
    """A span and the text that replaces it."""

    start: int
    end: int
    text: str
    entity: int


@dataclass(frozen=True, slots=True)
class PreviewBox:
    """The area on a page of the finding or doubt that begins at `start`."""

    start: int
    area: Area


@dataclass(frozen=True, slots=True)
class PreviewRegion:
    """A region of unread ink on a page. It is erased unless it has been put back."""

    area: Area
    is_back: bool


@dataclass(frozen=True, slots=True)
class PreviewPage:
    """A page of a PDF or a scan, with its span of the text."""

    size: tuple[int, int]
    start: int
    end: int
    digest: str
    """Changes when the released page does."""
    spots: list[PreviewBox]
    regions: list[PreviewRegion]


@dataclass(frozen=True, slots=True)
class Preview:
    """A review's original text with its entities, edits, doubts and pages."""

    digest: str
    corrections: int
    language: str
    file_name: str = field(repr=False)
    output_stem: str
    text: str = field(repr=False)
    paragraphs: list[PreviewParagraph]
    types: list[str]
    entities: list[PreviewEntity]
    edits: list[PreviewEdit]
    blacked_out: list[Span]
    doubts: list[Doubt]
    settled: list[int]
    """The doubts that need no further look."""
    pages: list[PreviewPage]


def preview_of(review: Review) -> Preview:
    """Return the preview of a review in its present state."""
    draft, state, layout = review.draft, review.state, review.draft.layout
    entities = sorted(state.entities.items(), key=lambda pair: pair[1][0].start)
    return Preview(
        digest=review.digest,
        corrections=len(review.history.steps),
        language=draft.language,
        file_name=draft.file_name,
        output_stem=review.stem,
        text=layout.text,
        paragraphs=[PreviewParagraph(*layout.span(n), part.place, part.is_shown) for n, part in enumerate(draft.parts)],
        types=draft.types,
        entities=[_entity(review, number, mentions) for number, mentions in entities],
        edits=[PreviewEdit(edit.start, edit.end, edit.replacement, edit.entity) for edit in review.result.edits],
        blacked_out=sorted(state.blacked_out()),
        doubts=draft.doubts,
        settled=[number for number, doubt in enumerate(draft.doubts) if _is_settled(review, number, doubt)],
        pages=list(_pages(review)),
    )


def page_digest(review: Review, index: int) -> str:
    """Return a digest that changes whenever the released page does."""
    changes = review.changes[slice(*review.draft.sheets[index].segments)]
    return digest_of(changes, review.state.blackouts.get(index, []), *sorted(review.state.restored.get(index, ())))


def _entity(review: Review, number: int, mentions: list[Finding]) -> PreviewEntity:
    longest, is_hidden = (
        max(mentions, key=lambda mention: mention.end - mention.start),
        any(mention.hidden for mention in mentions),
    )
    reasons = Counter((mention.reason, mention.detail) for mention in mentions if mention.hidden == is_hidden)
    reason, detail = max(reasons, key=lambda why: (why[0] != ELSEWHERE, bool(why[1]), reasons[why]))
    return PreviewEntity(
        number,
        review.draft.layout.text[longest.start : longest.end],
        longest.type,
        is_hidden,
        reason,
        detail,
        max(mentions, key=lambda mention: (mention.source != "link", mention.score)).score,
        number in review.state.checked,
        number in review.state.wrong,
        [PreviewMention(mention.start, mention.end, mention.hidden) for mention in mentions],
    )


def _is_settled(review: Review, number: int, doubt: Doubt) -> bool:
    """Tell whether a doubt has been dismissed, or a correction has answered it."""
    state = review.state
    if number in state.dismissed:
        return True
    if doubt.kind == "low score":
        return doubt.entity in state.checked or doubt.entity not in state.entities
    if doubt.kind == "near miss":  # its clitics may be left
        return state.hidden.touches(doubt.start, doubt.end)
    return doubt.kind != "note" and state.hidden.contains(doubt.start, doubt.end)


def _pages(review: Review) -> Iterator[PreviewPage]:
    draft, layout = review.draft, review.draft.layout
    ends = {doubt.start: doubt.end for doubt in draft.doubts if doubt.kind in ("near miss", "flag")}
    ends |= {finding.start: finding.end for finding in review.state.findings}
    spans: dict[int, list[Span]] = {}
    for start, end in ends.items():
        spans.setdefault(layout.index_at(start), []).append((start, end))

    def spots(sheet: Sheet) -> Iterator[PreviewBox]:
        for block, index in enumerate(range(sheet.segments[0], sheet.segments[0] + len(sheet.blocks))):
            offset = layout.starts[index]
            for start, end in spans.get(index, ()):
                yield from (PreviewBox(start, area) for area in sheet.areas_of(block, start - offset, end - offset))

    starts = [*layout.starts, len(layout.text)]
    for index, sheet in enumerate(draft.pages):
        first, last = sheet.segments
        erased, restored = sheet.erasure.regions if sheet.erasure else (), review.state.restored.get(index, ())
        regions = [
            PreviewRegion(Area.of(region.box, sheet.size), number in restored) for number, region in enumerate(erased)
        ]
        yield PreviewPage(
            sheet.size, starts[first], starts[last], page_digest(review, index), list(spots(sheet)), regions
        )
