"""Answers Presidio's /anonymize and /deanonymize by applying operators to the spans that a request names."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sewir import InputError
from sewir.api.presidio.operators import ANONYMIZERS, DEANONYMIZERS, OperatorTypes, operator_from
from sewir.api.presidio.schemas import AnonymizerRequest, DeanonymizerRequest, ScoredSpan, TypedSpan

_DEFAULT = "DEFAULT"
_MOST_CHARACTERS = 16_000_000  # a long value in many spans would make gigabytes of a small request
_SPACES = re.compile(r" +\n?")


def anonymize(request: AnonymizerRequest) -> dict[str, Any]:
    """Return the body of the reply to /anonymize."""
    _check_within(request.text, request.analyzer_results)
    chosen = {_DEFAULT: {"type": "replace"}} | (request.anonymizers or {})
    return _rewrite(request.text, _without_conflicts(request.analyzer_results, request.text), chosen, ANONYMIZERS)


def deanonymize(request: DeanonymizerRequest) -> dict[str, Any]:
    """Return the body of the reply to /deanonymize."""
    spans = sorted(request.anonymizer_results or (), key=lambda span: (span.start, span.end))
    _check_within(request.text, spans)
    return _rewrite(request.text, spans, request.deanonymizers or {}, DEANONYMIZERS)


def _check_within(text: str, spans: Sequence[TypedSpan]) -> None:
    if any(span.end > len(text) for span in spans):
        raise InputError(f"a result ends after the text, which has {len(text)} code points")


def _rewrite(
    text: str, spans: Sequence[TypedSpan], chosen: Mapping[str, Mapping[str, Any]], kinds: OperatorTypes
) -> dict[str, Any]:
    # Only the operators in use are checked: a gateway's settings may hold others, which Presidio ignores too.
    names = dict.fromkeys(span.entity_type if span.entity_type in chosen else _DEFAULT for span in spans)
    operators = {name: operator_from(chosen.get(name), kinds) for name in names}
    pieces, items = [], []
    read = written = work = 0
    for span in spans:
        operator = operators.get(span.entity_type) or operators[_DEFAULT]
        between, new = text[read : span.start], operator(text[span.start : span.end], span.entity_type)
        if (work := work + max(len(new), span.end - span.start)) > _MOST_CHARACTERS:
            raise InputError(f"the values or their replacements come to more than {_MOST_CHARACTERS:,} characters")
        start = written + len(between)
        read, written = max(read, span.end), start + len(new)
        pieces += [between, new]
        items.append(span.model_dump() | {"start": start, "end": written, "text": new, "operator": operator.type})
    return {"text": "".join(pieces) + text[read:], "items": items[::-1]}


def _without_conflicts(spans: Iterable[ScoredSpan], text: str) -> list[ScoredSpan]:
    """Sort and merge spans so that none lies inside another. Spans of two types may still overlap in part."""
    return _joined_over_spaces(_outermost(_merge_overlapping(spans)), text)


def _merge_overlapping(spans: Iterable[ScoredSpan]) -> list[ScoredSpan]:
    """Merge overlapping spans of one type. The union takes the position of its last part in the list."""
    united: list[ScoredSpan | None] = []
    latest: dict[str, int] = {}
    for span in sorted(spans, key=lambda span: (span.start, span.end)):
        index = latest.get(span.entity_type)
        if index is not None and (last := united[index]) and span.start < min(last.end, span.end):
            wider = {"end": max(last.end, span.end), "score": max(last.score, span.score)}
            united[index], span = None, last.model_copy(update=wider)
        latest[span.entity_type] = len(united)
        united.append(span)
    return list(filter(None, united))


def _outermost(spans: list[ScoredSpan]) -> list[ScoredSpan]:
    """Drop spans that lie inside another. Of equal spans, the last one with the highest score is kept."""
    kept: list[ScoredSpan] = []
    ranked = sorted(spans, key=lambda span: (-span.start, span.end, span.score))
    for span in reversed(ranked):
        if not kept or span.end > kept[-1].end:
            kept.append(span)
    return kept


def _joined_over_spaces(spans: list[ScoredSpan], text: str) -> list[ScoredSpan]:
    joined: list[ScoredSpan] = []
    for span in spans:
        is_alike = joined and joined[-1].entity_type == span.entity_type
        if is_alike and _SPACES.fullmatch(text, joined[-1].end, span.start):
            span = span.model_copy(update={"start": joined.pop().start})
        joined.append(span)
    return joined
