"""What a reviewer can say. Each refers to the first reading as the corrections before it have left it."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sewir.config import Settings, Share, TypeName
from sewir.documents.formats.sheets import Area
from sewir.review.stored import Stored
from sewir.text.spans import Span
from sewir.values import PERSON

_Number = Annotated[int, Field(ge=0, lt=1 << 31)]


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


class Hiding(Settings):
    """A `Hide` as it is stored: with the mentions that were found for it then."""

    action: Literal["hiding"] = "hiding"
    spans: list[Span]
    type: TypeName
    entity: int | None
    """The one that they belong to, unless they are a new one."""


_Plain = Accept | Reject | Retype | Merge | Split | BlackOut | PutBack | Dismiss
Correction = Annotated[_Plain | Hide, Field(discriminator="action")]
Step = Annotated[_Plain | Hiding, Field(discriminator="action")]


class History(Stored):
    steps: tuple[Step, ...] = ()
