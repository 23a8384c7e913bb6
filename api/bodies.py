"""What requests and replies hold."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from sewir import Anonymity, Edit, Flag


class AnalyzeRequest(BaseModel):
    # A misspelt `known` must not pass in silence.
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    text: str = Field(repr=False)
    policy: str | dict[str, Any] | None = Field(
        None, repr=False, description="The name of a policy that the server knows, or an object with a policy's keys."
    )
    language: str | None = Field(None, description="`auto`, or a code from /v1/languages to force that language.")
    knowledge: str | None = Field(None, repr=False, description="The name of an index that the server knows.")
    k: int | None = Field(None, description="The fewest indexed persons that the terms left may fit; at least 2.")
    known: list[str] | None = Field(None, repr=False, description="Values that must go.")
    keep: list[str] | None = Field(None, repr=False, description="Values that must stay.")
    subject: str | None = Field(None, repr=False, description="The person to protect.")


class AnonymizeRequest(AnalyzeRequest):
    style: str | None = Field(None, description="substitute, numbered, token, label or placeholder.")


class Anonymized(BaseModel):
    text: str = Field(repr=False)
    language: str
    edits: tuple[Edit, ...] = Field(description="Offsets count Unicode code points.")
    anonymity: Anonymity | None = Field(None, description="The k that was reached; only if an index was named.")
    flags: tuple[Flag, ...] = Field((), description="What stays but should be checked; only if there is any.")


class Language(BaseModel):
    code: str
    name: str


class Languages(BaseModel):
    languages: list[Language]


class Health(BaseModel):
    status: str


class Problem(BaseModel):
    """RFC 9457."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
