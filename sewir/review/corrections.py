"""What a reviewer can say. Each refers to the first reading as the corrections before it have left it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from sewir.config import Settings, Share, TypeName
from sewir.documents.formats.sheets import Area
from sewir.errors import InputError
from sewir.review.draft import ReviewDraft, StoredModel
from sewir.text.spans import Span, SpanSet
from sewir.values import PERSON, Finding

_Number = Annotated[int, Field(ge=0, lt=1 << 31)]
REVIEWER = "reviewer"


class Accept(Settings):
    """The entity goes."""

    action: Literal["accept"] = "accept"
    entity: _Number


class Reject(Settings):
    """The entity stays. If it `is_wrong`, it is no name or value at all."""

    action: Literal["reject"] = "reject"
    entity: _Number
    is_wrong: bool = False


class Retype(Settings):
    action: Literal["retype"] = "retype"
    entity: _Number
    type: TypeName


class Merge(Settings):
    """The entity becomes one with another, which goes if either did."""

    action: Literal["merge"] = "merge"
    entity: _Number
    into: _Number


class Split(Settings):
    """The mentions that begin at these offsets become an entity of their own."""

    action: Literal["split"] = "split"
    entity: _Number
    starts: Annotated[list[_Number], Field(min_length=1)]


class Hide(Settings):
    """A selected span goes, at every mention."""

    action: Literal["hide"] = "hide"
    start: _Number
    end: _Number
    type: TypeName = PERSON


class BlackOut(Settings):
    """A box on a page, counted from 1, in shares of its width and height."""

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
        return Area(self.left, self.top, self.right, self.bottom)


class PutBack(Settings):
    """A region of unread ink, counted from 0, is released as it came. With `is_back` false, it is erased again."""

    action: Literal["put back"] = "put back"
    page: _Number
    region: _Number
    is_back: bool = True


class Dismiss(Settings):
    """These doubts, counted from 0, have been seen."""

    action: Literal["dismiss"] = "dismiss"
    doubts: Annotated[list[_Number], Field(min_length=1)]


class HideStep(Settings):
    """A `Hide` as it is stored: with the mentions that were found for it then."""

    action: Literal["hiding"] = "hiding"
    spans: list[Span]
    type: TypeName
    entity: int | None
    """The one that they belong to, unless they are a new one."""


_Plain = Accept | Reject | Retype | Merge | Split | BlackOut | PutBack | Dismiss
Correction = Annotated[_Plain | Hide, Field(discriminator="action")]
Step = Annotated[_Plain | HideStep, Field(discriminator="action")]


class History(StoredModel):
    steps: tuple[Step, ...] = ()


class ReviewState:
    def __init__(self, draft: ReviewDraft, steps: Iterable[Step]) -> None:
        self._draft = draft
        self.entities: dict[int, list[Finding]] = {}
        for one in draft.findings:
            self.entities.setdefault(one.entity, []).append(one)
        self.checked: set[int] = set()
        """The entities that the reviewer has ruled on."""
        self.wrong: set[int] = set()
        self.dismissed: set[int] = set()
        self.blackouts: dict[int, list[Area]] = defaultdict(list)
        """By the page's index."""
        self.restored: dict[int, set[int]] = defaultdict(set)
        """The regions of unread ink that were put back, by the page's index."""
        self._last = max(self.entities, default=0)
        for step in steps:
            self._take(step)
        self.findings = sorted((one for own in self.entities.values() for one in own), key=lambda one: one.start)
        self.hidden = SpanSet((one.start, one.end) for one in self.findings if one.hidden)

    def blacked_out(self) -> list[Span]:
        """The characters under the boxes."""
        draft, spans = self._draft, []
        for index, areas in self.blackouts.items():
            for block, start, end in (span for area in areas for span in draft.pages[index].spans_under(area)):
                offset = draft.layout.starts[draft.pages[index].segments[0] + block]
                spans.append((offset + start, offset + end))
        return spans

    def _take(self, step: Step) -> None:
        match step:
            case Accept(entity=entity):
                self._rule(entity, is_hidden=True)
            case Reject(entity=entity):
                self._rule(entity, is_hidden=False)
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

    def _rule(self, entity: int, *, is_hidden: bool) -> None:
        self.entities[entity] = [
            one if one.hidden == is_hidden else replace(one, hidden=is_hidden, reason=REVIEWER)
            for one in self._mentions(entity)
        ]
        self.checked.add(entity)
        self.wrong.discard(entity)

    def _merge(self, entity: int, into: int) -> None:
        if entity == into:
            raise InputError("an entity can't be merged with itself")
        both = sorted([*self._mentions(entity), *self._mentions(into)], key=lambda one: one.start)
        kind = self.entities[into][0].type
        self.entities[into] = [replace(one, entity=into, type=kind) for one in both]
        del self.entities[entity]
        self._rule(into, is_hidden=any(one.hidden for one in both))

    def _split(self, entity: int, starts: set[int]) -> None:
        mentions = self._mentions(entity)
        if not starts < {one.start for one in mentions}:
            raise InputError("a split takes the starts of some of the entity's mentions, but not of all")
        self._last += 1
        self.entities[entity] = [one for one in mentions if one.start not in starts]
        self.entities[self._last] = [replace(one, entity=self._last) for one in mentions if one.start in starts]

    def _hide(self, step: HideStep) -> None:
        """What is hidden already grows to take a span in, and a mention that stays gives way to it."""
        kind, entity = self._checked_type(step.type), step.entity
        if entity is None:
            entity = self._last = self._last + 1
        else:
            self._rule(entity, is_hidden=True)
        new = SpanSet(step.spans)
        grown = list(step.spans)
        for number, mentions in list(self.entities.items()):
            grown += [(one.start, one.end) for one in mentions if one.hidden and new.touches(one.start, one.end)]
            self.entities[number] = [one for one in mentions if not new.touches(one.start, one.end)]
            if not self.entities[number]:
                del self.entities[number]
        added = [Finding(start, end, kind, 1, REVIEWER, entity, True, REVIEWER) for start, end in SpanSet(grown)]
        self.entities[entity] = sorted([*self.entities.get(entity, ()), *added], key=lambda one: one.start)
        self._change(entity, type=kind)
        self.checked.add(entity)

    def _change(self, entity: int, **fields: Any) -> None:
        self.entities[entity] = [replace(one, **fields) for one in self._mentions(entity)]

    def _mentions(self, entity: int) -> list[Finding]:
        if entity not in self.entities:
            raise InputError(f"the review has no entity {entity}")
        return self.entities[entity]

    def _checked_type(self, name: str) -> str:
        if name not in self._draft.types:
            raise InputError(f"unknown type; choose one of {', '.join(self._draft.types)}")
        return name
