"""What the review routes take and give."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from sewir.config import Settings
from sewir.review.corrections import Correction
from sewir.review.preview import Preview

from ..jobs.queue import State

DIGEST = "^[0-9a-f]{32}$"


class Seen(Settings):
    model_config = ConfigDict(defer_build=False)  # FastAPI silences a warning of pydantic's only while it adds a route

    revision: Annotated[int, Field(description="That of the preview which the reviewer saw.")]


class Correcting(Seen):
    correction: Correction


class Releasing(Seen):
    digest: Annotated[str, Field(pattern=DIGEST, description="That of the same preview.")]


@dataclass(frozen=True, slots=True)
class Shown:
    revision: int
    preview: Preview


class ReviewState(BaseModel):
    id: str
    name: str = Field(repr=False, description="The file's name, as it came.")
    state: State
    created: datetime
    expires: datetime
    cause: str | None = Field(description="Why the file could not be read.")


class ReviewList(BaseModel):
    reviews: list[ReviewState]


class Choices(BaseModel):
    policies: list[str]
    styles: list[str]
    indexes: list[str]
