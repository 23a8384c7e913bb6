"""The corrections that a reviewer can make, and the findings that result from them.

Each correction refers to the draft as the corrections before it have left it. Applying them runs no model.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from sewir.config import Settings, Share, TypeName
from sewir.documents.formats.paged import Area
from sewir.errors import InputError
from sewir.review.draft import ReviewDraft, StoredModel
from sewir.text.spans import Span, SpanSet
from sewir.values import PERSON, Finding

_Number = Annotated[int, Field(ge=0, lt=1 << 31)]
REVIEWER = "reviewer"


class Accept(Settings):
    """Hide an entity."""

    action: Literal["accept"] = "accept"
    entity: _Number


class Reject(Settings):
    """Keep an entity. `is_wrong` says that it is no name or value at all."""

    action: Literal["reject"] = "reject"
    entity: _Number
    is_wrong: bool = False


class Retype(Settings):
    """Give an entity another type."""

    action: Literal["retype"] = "retype"
    entity: _Number
    type: TypeName


class Merge(Settings):
    """Merge an entity into another. The result is hidden if either was."""

    action: Literal["merge"] = "merge"
    entity: _Number
    into: _Number


class Split(Settings):
    """Make the mentions that begin at these offsets an entity of their own."""

    action: Literal["split"] = "split"
    entity: _Number
    starts: Annotated[list[_Number], Field(min_length=1)]


class Hide(Settings):
    """Hide a selected span, at every mention."""

    action: Literal["hide"] = "hide"
    start: _Number
    end: _Number
    type: TypeName = PERSON


class BlackOut(Settings):
    """Black out a box on a page. Pages count from 1, and the edges are shares of the page's width and height."""

    action: Literal["black out"] = "black out"
    page: _Number
    left: Share
    top: Share
    right: Share
    bottom: Share

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        if self.left >= self.right or self.top >= self.bottom:
            raise ValueError("the box is empty")
        return self

    @property
    def area(self) -> Area:
        """The box as an area of the page."""
        return Area(self.left, self.top, self.right, self.bottom)


class PutBack(Settings):
    """Release a region of unread ink as it came, or with `is_back` false erase it again. Regions count from 0."""

    action: Literal["put back"] = "put back"
    page: _Number
    region: _Number
    is_back: bool = True


class Dismiss(Settings):
    """Mark doubts as seen. They count from 0."""

    action: Literal["dismiss"] = "dismiss"
    doubts: Annotated[list[_Number], Field(min_length=1)]


class HideStep(Settings):
    """A `Hide` as it is stored, with the mentions that were found for it at the time."""

    action: Literal["hiding"] = "hiding"
    spans: list[Span]
    type: TypeName
    entity: int | None
    """The entity that the spans belong to, or None for a new one."""


_StoredAsGiven = Accept | Reject | Retype | Merge | Split | BlackOut | PutBack | Dismiss
Correction = Annotated[_StoredAsGiven | Hide, Field(discriminator="action")]
Step = Annotated[_StoredAsGiven | HideStep, Field(discriminator="action")]


class History(StoredModel):
    """A review's corrections, in order."""

    steps: tuple[Step, ...] = ()


class ReviewState:
    """A draft's findings after a series of corrections. A correction that does not fit raises `InputError`."""

    def __init__(self, draft: ReviewDraft, steps: Iterable[Step]) -> None:
        self._draft = draft
        self.entities: dict[int, list[Finding]] = {}
        for finding in draft.findings:
            self.entities.setdefault(finding.entity, []).append(finding)
        self.checked: set[int] = set()
        """The entities that the reviewer has accepted or rejected."""
        self.wrong: set[int] = set()
        self.dismissed: set[int] = set()
        self.blackouts: dict[int, list[Area]] = defaultdict(list)
        """The reviewer's boxes, by the page's index."""
        self.restored: dict[int, set[int]] = defaultdict(set)
        """The regions of unread ink that were put back, by the page's index."""
        self._last_entity = max(self.entities, default=0)
        for step in steps:
            self._apply(step)
        self.findings = sorted(
            (mention for own in self.entities.values() for mention in own), key=lambda mention: mention.start
        )
        self.hidden = SpanSet((finding.start, finding.end) for finding in self.findings if finding.hidden)

    def blacked_out(self) -> list[Span]:
        """Return the spans of the characters under the reviewer's boxes."""
        draft, spans = self._draft, []
        for index, areas in self.blackouts.items():
            for block, start, end in (span for area in areas for span in draft.pages[index].spans_under(area)):
                offset = draft.layout.starts[draft.pages[index].segments[0] + block]
                spans.append((offset + start, offset + end))
        return spans

    def _apply(self, step: Step) -> None:
        match step:
            case Accept(entity=entity):
                self._set_hidden(entity, is_hidden=True)
            case Reject(entity=entity):
                self._set_hidden(entity, is_hidden=False)
                self.wrong.update([entity] * step.is_wrong)
            case Retype(entity=entity):
                self._change(entity, type=self._checked_type(step.type))
                self.wrong.discard(entity)
            case Merge():
                self._merge(step.entity, step.into)
            case Split():
                self._split(step.entity, set(step.starts))
            case HideStep():
                self._hide(step)
            case BlackOut():
                if not 1 <= step.page <= len(self._draft.sheets):
                    raise InputError(f"the file has no picture of a page {step.page}")
                self.blackouts[step.page - 1].append(step.area)
            case PutBack():
                self._put_back(step)
            case Dismiss():
                if max(step.doubts) >= len(self._draft.doubts):
                    raise InputError(f"the review has no doubt {max(step.doubts)}")
                self.dismissed.update(step.doubts)

    def _put_back(self, step: PutBack) -> None:
        erasure = self._draft.sheets[step.page - 1].erasure if 1 <= step.page <= len(self._draft.sheets) else None
        if not erasure or step.region >= len(erasure.regions):
            raise InputError(f"the file has no erased region {step.region} on a page {step.page}")
        own = self.restored[step.page - 1]
        (own.add if step.is_back else own.discard)(step.region)

    def _set_hidden(self, entity: int, *, is_hidden: bool) -> None:
        self.entities[entity] = [
            mention if mention.hidden == is_hidden else replace(mention, hidden=is_hidden, reason=REVIEWER, detail="")
            for mention in self._mentions(entity)
        ]
        self.checked.add(entity)
        self.wrong.discard(entity)

    def _merge(self, entity: int, into: int) -> None:
        if entity == into:
            raise InputError("an entity can't be merged with itself")
        both = sorted([*self._mentions(entity), *self._mentions(into)], key=lambda mention: mention.start)
        kind = self.entities[into][0].type
        self.entities[into] = [replace(mention, entity=into, type=kind) for mention in both]
        del self.entities[entity]
        self._set_hidden(into, is_hidden=any(mention.hidden for mention in both))

    def _split(self, entity: int, starts: set[int]) -> None:
        mentions = self._mentions(entity)
        if not starts < {mention.start for mention in mentions}:
            raise InputError("a split takes the starts of some of the entity's mentions, but not of all")
        self._last_entity += 1
        self.entities[entity] = [mention for mention in mentions if mention.start not in starts]
        self.entities[self._last_entity] = [
            replace(mention, entity=self._last_entity) for mention in mentions if mention.start in starts
        ]

    def _hide(self, step: HideStep) -> None:
        """Hide the step's spans. A hidden mention that touches one is joined with it, and a kept one is dropped."""
        kind, entity = self._checked_type(step.type), step.entity
        if entity is None:
            entity = self._last_entity = self._last_entity + 1
        else:
            self._set_hidden(entity, is_hidden=True)
        new = SpanSet(step.spans)
        grown = list(step.spans)
        for number, mentions in list(self.entities.items()):
            grown += [
                (mention.start, mention.end)
                for mention in mentions
                if mention.hidden and new.touches(mention.start, mention.end)
            ]
            self.entities[number] = [mention for mention in mentions if not new.touches(mention.start, mention.end)]
            if not self.entities[number]:
                del self.entities[number]
        added = [Finding(start, end, kind, 1, REVIEWER, entity, True, REVIEWER) for start, end in SpanSet(grown)]
        self.entities[entity] = sorted([*self.entities.get(entity, ()), *added], key=lambda mention: mention.start)
        self._change(entity, type=kind)
        self.checked.add(entity)

    def _change(self, entity: int, **fields: Any) -> None:
        self.entities[entity] = [replace(mention, **fields) for mention in self._mentions(entity)]

    def _mentions(self, entity: int) -> list[Finding]:
        if entity not in self.entities:
            raise InputError(f"the review has no entity {entity}")
        return self.entities[entity]

    def _checked_type(self, name: str) -> str:
        if name not in self._draft.types:
            raise InputError(f"unknown type; choose one of {', '.join(self._draft.types)}")
        return name
