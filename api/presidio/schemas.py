"""The bodies of Presidio's requests and replies. As in Presidio, a request's unknown keys are ignored."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self

import regex
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictInt, model_validator

from sewir.api.errors import describe_faults

_MOST_TEXTS, _MOST_RECOGNIZERS, _MOST_CONTEXT_WORDS = 1000, 200, 200
_USUAL_FLAGS = int(regex.DOTALL | regex.MULTILINE | regex.IGNORECASE)
_KNOWN_FLAGS = _USUAL_FLAGS | int(regex.VERBOSE | regex.ASCII | regex.UNICODE | regex.V0 | regex.V1 | regex.FULLCASE)
_Name = Annotated[str, Field(min_length=1, max_length=200)]
_Offset = Annotated[StrictInt, Field(ge=0)]
_Share = Annotated[float, Field(ge=0, le=1)]
_Context = Annotated[list[Annotated[str, Field(max_length=200)]], Field(max_length=_MOST_CONTEXT_WORDS)]
_Operators = Annotated[
    dict[str, dict[str, Any]] | None,
    Field(description="For each entity type, or DEFAULT: an operator's `type` and its parameters."),
]


def _check_flags(flags: int) -> int:
    if flags & ~_KNOWN_FLAGS:
        raise ValueError("holds a flag that is not allowed")
    return flags


_Flags = Annotated[StrictInt, AfterValidator(_check_flags)]


class PresidioModel(BaseModel):
    """The base of Presidio's bodies, which shows no value in an error or in `repr`."""

    model_config = ConfigDict(hide_input_in_errors=True, allow_inf_nan=False)

    def __repr_args__(self) -> tuple[()]:
        return ()


class AdHocPattern(PresidioModel, extra="forbid"):
    """A regular expression of an ad hoc recognizer, with the score of its matches."""

    name: Annotated[str, Field(max_length=200)] | None
    regex: str
    score: _Share


class AdHocRecognizer(PresidioModel, extra="forbid"):
    """A recognizer that a request brings along."""

    name: Annotated[str, Field(max_length=200)] | None = None
    supported_entity: _Name | None = None
    supported_entities: list[_Name] | None = Field(None, description="In place of `supported_entity`: the first.")
    supported_language: str = "en"
    patterns: list[AdHocPattern] | None = None
    deny_list: list[str] | None = None
    deny_list_score: _Share = 1.0
    context: _Context | None = Field(None, description="Words that raise the score of a match after them.")
    global_regex_flags: _Flags | None = _USUAL_FLAGS
    version: str | None = None
    country_code: str | None = None

    @property
    def entity(self) -> str:
        """The entity type of its matches."""
        return self.supported_entity or (self.supported_entities or [""])[0]

    @model_validator(mode="after")
    def _check_whole(self) -> Self:
        if bool(self.supported_entity) == bool(self.supported_entities):
            raise ValueError("give either supported_entity or supported_entities")
        if not self.patterns and not self.deny_list:
            raise ValueError("give patterns or a deny_list")
        return self


class AnalyzerRequest(PresidioModel):
    """A text or a list of texts to analyze."""

    text: str | Annotated[list[str], Field(max_length=_MOST_TEXTS)]
    language: str = Field(description="Any pack's code, or `auto`. Under another, the whole text is one finding.")
    entities: list[str] | None = None
    score_threshold: float | None = None
    return_decision_process: bool | None = None
    ad_hoc_recognizers: Annotated[list[AdHocRecognizer], Field(max_length=_MOST_RECOGNIZERS)] | None = None
    context: _Context | None = Field(None, description="Words that count as standing before every ad hoc match.")
    allow_list: list[str] | None = None
    allow_list_match: Literal["exact", "regex"] | None = "exact"
    regex_flags: _Flags | None = Field(_USUAL_FLAGS, description="For the allow list.")


class TypedSpan(PresidioModel):
    """A span of the text with its entity type."""

    start: _Offset
    end: _Offset
    entity_type: _Name
    score: float | None = None

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.start > self.end:
            raise ValueError("start lies after end")
        return self


class ScoredSpan(TypedSpan):
    """A span with its entity type and a score."""

    score: float


class AnonymizerRequest(PresidioModel):
    """A text, the spans to rewrite, and the operators that rewrite them."""

    text: str
    analyzer_results: list[ScoredSpan]
    anonymizers: _Operators = None


class DeanonymizerRequest(PresidioModel):
    """A text, the spans to restore, and the operators that restore them."""

    text: str
    anonymizer_results: list[TypedSpan] | None = None
    deanonymizers: _Operators = None


class AnalysisExplanation(PresidioModel):
    """The reasons for a result's score."""

    recognizer: str
    pattern_name: str | None
    pattern: str | None
    regex_flags: int | None
    original_score: float
    score: float
    score_context_improvement: float
    supportive_context_word: str
    textual_explanation: str
    validation_result: None = None


class AnalyzerResult(ScoredSpan):
    """An entity that was found."""

    analysis_explanation: AnalysisExplanation | None


class OperatorResult(TypedSpan):
    """A span of the new text, and the operator that wrote it."""

    text: str
    operator: str


class AnonymizerReply(PresidioModel):
    """A rewritten text with its rewritten spans."""

    text: str
    items: list[OperatorResult] = Field(description="From the last to the first, with their offsets in the new text.")


class PresidioError(PresidioModel):
    """An error in Presidio's form."""

    error: str


def describe(faults: Iterable[Mapping[str, Any]]) -> str:
    """Describe validation errors, naming only keys that Presidio's bodies have."""
    return describe_faults(faults, _keys_of(PresidioModel))


def _keys_of(model: type[PresidioModel]) -> set[str]:
    return set(model.model_fields).union(*map(_keys_of, model.__subclasses__()))
