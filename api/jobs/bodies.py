"""What the job routes take and give."""

import re
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field, field_validator

from sewir.policy.styles import STYLES

from ..bodies import Options

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


class FileOptions(Options):
    name: str = Field("", max_length=1000, repr=False, description="The file's name, which is anonymized with it.")
    style: str | None = Field(None, description=f"{', '.join(STYLES)}.")

    @field_validator("name")
    @classmethod
    def _without_folders(cls, name: str) -> str:
        return _UNPRINTABLE.sub(" ", re.split(r"[/\\]", name)[-1]).strip(". ")


class JobOptions(FileOptions):
    to: Literal["txt"] | None = Field(None, description="For the text alone, in place of the file's own format.")


class Summary(BaseModel):
    name: str = Field(description="The file's name, anonymized.")
    size: int
    sha256: str
    language: str
    hidden: dict[str, int] = Field(description="The mentions of each type.")
    look_at: int = Field(description="How many places the report asks a person to check.")


class JobState(BaseModel):
    id: str
    state: Literal["queued", "running", "done", "failed"]
    progress: float = Field(description="From 0 to 1, by stages.")
    created: datetime
    finished: datetime | None
    expires: datetime
    cause: str | None = Field(description="Why it failed.")
    result: Summary | None


class JobList(BaseModel):
    jobs: list[JobState]
