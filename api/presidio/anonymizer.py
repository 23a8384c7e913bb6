"""Applies operators at the places that a request names."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sewir import InputError
from sewir.api.presidio.operators import ANONYMIZERS, DEANONYMIZERS, Kinds, operator_from
from sewir.api.presidio.schemas import AnonymizerRequest, DeanonymizerRequest, ScoredSpan, TypedSpan

_DEFAULT = "DEFAULT"
_MOST_CHARACTERS = 16_000_000  # a long value at many places would make gigabytes of a small request
_SPACES = re.compile(r" +\n?")


def anonymize(request: AnonymizerRequest) -> dict[str, Any]:
    _check_within(request.text, request.analyzer_results)
    chosen = {_DEFAULT: {"type": "replace"}} | (request.anonymizers or {})
    return _rewrite(request.text, settled(request.analyzer_results, request.text), chosen, ANONYMIZERS)


def deanonymize(request: DeanonymizerRequest) -> dict[str, Any]:
    places = sorted(request.anonymizer_results or (), key=lambda place: (place.start, place.end))
    _check_within(request.text, places)
    return _rewrite(request.text, places, request.deanonymizers or {}, DEANONYMIZERS)


def _check_within(text: str, places: Sequence[TypedSpan]) -> None:
    if any(place.end > len(text) for place in places):
        raise InputError(f"a result ends after the text, which has {len(text)} code points")


def _rewrite(
    text: str, places: Sequence[TypedSpan], chosen: Mapping[str, Mapping[str, Any]], kinds: Kinds
) -> dict[str, Any]:
    # Only the operators in use are checked: a gateway's settings may hold others, which Presidio passes over too.
    names = dict.fromkeys(place.entity_type if place.entity_type in chosen else _DEFAULT for place in places)
    operators = {name: operator_from(chosen.get(name), kinds) for name in names}
    pieces, items = [], []
    read = written = work = 0
    for place in places:
        operator = operators.get(place.entity_type) or operators[_DEFAULT]
        between, new = text[read : place.start], operator(text[place.start : place.end], place.entity_type)
        if (work := work + max(len(new), place.end - place.start)) > _MOST_CHARACTERS:
            raise InputError(f"the values or their replacements come to more than {_MOST_CHARACTERS:,} characters")
        start = written + len(between)
        read, written = max(read, place.end), start + len(new)
        pieces += [between, new]
        items.append(place.model_dump() | {"start": start, "end": written, "text": new, "operator": operator.type})
    return {"text": "".join(pieces) + text[read:], "items": items[::-1]}


def settled(places: Iterable[ScoredSpan], text: str) -> list[ScoredSpan]:
    """In order, and none inside another. Places of two types may still overlap in part."""
    return _joined_over_spaces(_outermost(_united(places)), text)


def _united(places: Iterable[ScoredSpan]) -> list[ScoredSpan]:
    """Those of one type that overlap become one, which ranks where its last part did."""
    united: list[ScoredSpan | None] = []
    latest: dict[str, int] = {}
    for place in sorted(places, key=lambda one: (one.start, one.end)):
        index = latest.get(place.entity_type)
        if index is not None and (last := united[index]) and place.start < min(last.end, place.end):
            wider = {"end": max(last.end, place.end), "score": max(last.score, place.score)}
            united[index], place = None, last.model_copy(update=wider)
        latest[place.entity_type] = len(united)
        united.append(place)
    return list(filter(None, united))


def _outermost(places: list[ScoredSpan]) -> list[ScoredSpan]:
    """Of those with the same ends the surest stays, and of those the last."""
    kept: list[ScoredSpan] = []
    ranked = sorted(places, key=lambda one: (-one.start, one.end, one.score))
    for place in reversed(ranked):
        if not kept or place.end > kept[-1].end:
            kept.append(place)
    return kept


def _joined_over_spaces(places: list[ScoredSpan], text: str) -> list[ScoredSpan]:
    joined: list[ScoredSpan] = []
    for place in places:
        is_alike = joined and joined[-1].entity_type == place.entity_type
        if is_alike and _SPACES.fullmatch(text, joined[-1].end, place.start):
            place = place.model_copy(update={"start": joined.pop().start})
        joined.append(place)
    return joined
