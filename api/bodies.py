"""What requests and replies hold."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, StrictBool, model_validator

from sewir import Anonymity, Edit, Flag
from sewir.policy.styles import STYLES


class _Request(BaseModel):
    # A misspelt `known` must not pass in silence.
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)


class Options(_Request):
    policy: str | dict[str, Any] | None = Field(
        None, repr=False, description="The name of a policy that the server knows, or an object with a policy's keys."
    )
    language: str | None = Field(None, description="`auto`, or a code from /v1/languages to force that language.")
    knowledge: str | None = Field(None, repr=False, description="The name of an index that the server knows.")
    k: int | None = Field(None, description="The fewest indexed persons that the terms left may fit; at least 2.")
    known: list[str] | None = Field(None, repr=False, description="Values that must go.")
    keep: list[str] | None = Field(None, repr=False, description="Values that must stay.")
    subject: str | None = Field(None, repr=False, description="The person to protect.")


class AnalyzeRequest(Options):
    text: str = Field(repr=False)


class AnonymizeRequest(Options):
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
    text: str = Field(repr=False)
    vault: str | None = Field(None, repr=False, description="From /v1/anonymize. The style encrypt needs none.")


class Anonymized(BaseModel):
    text: str = Field(repr=False)
    language: str
    edits: tuple[Edit, ...] = Field(description="Offsets count Unicode code points.")
    anonymity: Anonymity | None = Field(None, description="The k that was reached; only if an index was named.")
    flags: tuple[Flag, ...] = Field((), description="What stays but should be checked; only if there is any.")
    vault: str | None = Field(None, repr=False, description="If one was asked for. The server keeps no copy.")


class AnonymizedTogether(BaseModel):
    results: list[Anonymized]
    texts: list[str] = Field(repr=False, description="Each result's text.")
    vault: str | None = Field(None, repr=False)


class Language(BaseModel):
    code: str
    name: str


class Languages(BaseModel):
    languages: list[Language]


class Health(BaseModel):
    status: str


class Identity(BaseModel):
    name: str


class Problem(BaseModel):
    """RFC 9457."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
