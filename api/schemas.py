"""The request and response bodies of texts and jobs, and how a reply is written as JSON."""

import json
import re
from collections.abc import Mapping
from dataclasses import fields
from datetime import datetime
from typing import Any, Literal, Self

from fastapi import Response
from pydantic import BaseModel, ConfigDict, Field, StrictBool, field_validator, model_validator

from sewir import Anonymity, Edit, Flag
from sewir.link.given import GivenValues
from sewir.pipeline import Pipeline
from sewir.policy.styles import STYLES

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


class _Request(BaseModel):
    # A misspelt `known` must not pass in silence.
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)


class RequestOptions(_Request):
    """The options that texts, jobs and reviews share."""

    policy: str | dict[str, Any] | None = Field(
        None, repr=False, description="The name of a policy that the server knows, or an object with a policy's keys."
    )
    language: str | None = Field(None, description="`auto`, or a code from /v1/languages to force that language.")
    knowledge: str | None = Field(None, repr=False, description="The name of an index that the server knows.")
    k: int | None = Field(None, description="The fewest indexed persons that the terms left may fit; at least 2.")
    known: list[str] | None = Field(None, repr=False, description="Values that are always hidden.")
    keep: list[str] | None = Field(None, repr=False, description="Values that are never hidden.")
    subject: str | None = Field(None, repr=False, description="The person to protect.")
    only: list[str] | None = Field(None, repr=False, description="The people to protect; everyone else stays.")

    def given_values(self, pipeline: Pipeline) -> GivenValues:
        """Return `known`, `keep`, `subject` and `only` in the form that the pipeline takes."""
        return pipeline.given(self.known or (), self.keep or (), self.subject, self.only or ())


class AnalyzeRequest(RequestOptions):
    """A text to analyze."""

    text: str = Field(repr=False)


class AnonymizeRequest(RequestOptions):
    """A text to anonymize, or several that form one document."""

    text: str | None = Field(None, repr=False)
    texts: list[str] | None = Field(None, repr=False, description="In place of `text`: several, as one document.")
    style: str | None = Field(None, description=f"{', '.join(STYLES)}.")
    vault: StrictBool | str | None = Field(
        None, repr=False, description="`true` for a new vault, or an earlier reply's to add to it."
    )

    @model_validator(mode="after")
    def _check_text(self) -> Self:
        if (self.text is None) == (self.texts is None):
            raise ValueError("give either text or texts")
        return self


class RestoreRequest(_Request):
    """A text whose replacements are to be turned back into the originals."""

    text: str = Field(repr=False)
    vault: str | None = Field(None, repr=False, description="From /v1/anonymize. The style encrypt needs none.")


class Anonymized(BaseModel):
    """An anonymized text with its edits."""

    text: str = Field(repr=False)
    language: str
    edits: tuple[Edit, ...] = Field(description="Offsets count Unicode code points.")
    anonymity: Anonymity | None = Field(None, description="The k that was reached; only if an index was named.")
    flags: tuple[Flag, ...] = Field((), description="Passages that a person should check, if any.")
    vault: str | None = Field(None, repr=False, description="If one was asked for. The server keeps no copy.")


class AnonymizedTogether(BaseModel):
    """The results of several texts that were anonymized as one document."""

    results: list[Anonymized]
    texts: list[str] = Field(repr=False, description="Each result's text.")
    vault: str | None = Field(None, repr=False)


class LanguageInfo(BaseModel):
    """A language that has a pack."""

    code: str
    name: str


class LanguageList(BaseModel):
    """The languages that the server reads."""

    languages: list[LanguageInfo]


class Health(BaseModel):
    """The reply of a health check."""

    status: str


class Identity(BaseModel):
    """The name of a request's key."""

    name: str


class Problem(BaseModel):
    """An error, in the form of RFC 9457."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str


class FileOptions(RequestOptions):
    """The options of an uploaded file."""

    name: str = Field("", max_length=1000, repr=False, description="The file's name, which is anonymized with it.")
    style: str | None = Field(None, description=f"{', '.join(STYLES)}.")

    @field_validator("name")
    @classmethod
    def _without_folders(cls, name: str) -> str:
        return _UNPRINTABLE.sub(" ", re.split(r"[/\\]", name)[-1]).strip(". ")


class JobOptions(FileOptions):
    """The options of a job."""

    to: Literal["txt"] | None = Field(None, description="For the text alone, in place of the file's own format.")


class ReleaseSummary(BaseModel):
    """The facts about an anonymized file."""

    name: str = Field(description="The file's name, anonymized.")
    size: int
    sha256: str
    language: str
    hidden: dict[str, int] = Field(description="The mentions of each type.")
    look_at: int = Field(description="How many places the report asks a person to check.")


class JobState(BaseModel):
    """A job's progress, and its result once it is done."""

    id: str
    state: Literal["queued", "running", "done", "failed"]
    progress: float = Field(description="From 0 to 1, by stages.")
    created: datetime
    finished: datetime | None
    expires: datetime
    cause: str | None = Field(description="Why it failed.")
    result: ReleaseSummary | None


class JobList(BaseModel):
    """A key's jobs, the newest first."""

    jobs: list[JobState]


def json_reply(
    body: object, status: int = 200, headers: Mapping[str, str] | None = None, media_type: str = "application/json"
) -> Response:
    """Return a JSON response. `body` may hold dataclasses."""
    # A client that cut a text in the middle of an emoji sends half a surrogate pair, and gets it back as an escape.
    data = json.dumps(body, ensure_ascii=False, default=fields_of).encode(errors="backslashreplace")
    return Response(data, status, headers, media_type)


def fields_of(value: Any) -> dict[str, Any]:
    """Return a dataclass's fields as a dictionary, without copying their values."""
    return {field.name: getattr(value, field.name) for field in fields(value)}
