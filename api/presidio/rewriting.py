"""Applies operators at the places that a request names."""

from collections.abc import Mapping, Sequence
from typing import Any

from sewir import InputError

from .bodies import AnonymizerRequest, DeanonymizerRequest, Place
from .conflicts import settled
from .operators import ANONYMIZERS, DEANONYMIZERS, Kinds, operator_from

_DEFAULT = "DEFAULT"
_MOST_CHARACTERS = 16_000_000  # a long value at many places would make gigabytes of a small request


def anonymize(request: AnonymizerRequest) -> dict[str, Any]:
    _check_within(request.text, request.analyzer_results)
    chosen = {_DEFAULT: {"type": "replace"}} | (request.anonymizers or {})
    return _rewrite(request.text, settled(request.analyzer_results, request.text), chosen, ANONYMIZERS)


def deanonymize(request: DeanonymizerRequest) -> dict[str, Any]:
    places = sorted(request.anonymizer_results or (), key=lambda place: (place.start, place.end))
    _check_within(request.text, places)
    return _rewrite(request.text, places, request.deanonymizers or {}, DEANONYMIZERS)


def _check_within(text: str, places: Sequence[Place]) -> None:
    if any(place.end > len(text) for place in places):
        raise InputError(f"a result ends after the text, which has {len(text)} code points")


def _rewrite(
    text: str, places: Sequence[Place], chosen: Mapping[str, Mapping[str, Any]], kinds: Kinds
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
