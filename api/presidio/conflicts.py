"""Settles results that overlap or adjoin, by Presidio's rules."""

import re
from collections.abc import Iterable

from .bodies import ScoredPlace

_SPACES = re.compile(r" +\n?")


def settled(places: Iterable[ScoredPlace], text: str) -> list[ScoredPlace]:
    """In order, and none inside another. Places of two types may still overlap in part."""
    return _joined_over_spaces(_outermost(_united(places)), text)


def _united(places: Iterable[ScoredPlace]) -> list[ScoredPlace]:
    """Those of one type that overlap become one, which ranks where its last part did."""
    united: list[ScoredPlace | None] = []
    latest: dict[str, int] = {}
    for place in sorted(places, key=lambda one: (one.start, one.end)):
        index = latest.get(place.entity_type)
        if index is not None and (last := united[index]) and place.start < min(last.end, place.end):
            wider = {"end": max(last.end, place.end), "score": max(last.score, place.score)}
            united[index], place = None, last.model_copy(update=wider)
        latest[place.entity_type] = len(united)
        united.append(place)
    return list(filter(None, united))


def _outermost(places: list[ScoredPlace]) -> list[ScoredPlace]:
    """Of those with the same ends the surest stays, and of those the last."""
    kept: list[ScoredPlace] = []
    ranked = sorted(places, key=lambda one: (-one.start, one.end, one.score))
    for place in reversed(ranked):
        if not kept or place.end > kept[-1].end:
            kept.append(place)
    return kept


def _joined_over_spaces(places: list[ScoredPlace], text: str) -> list[ScoredPlace]:
    joined: list[ScoredPlace] = []
    for place in places:
        is_alike = joined and joined[-1].entity_type == place.entity_type
        if is_alike and _SPACES.fullmatch(text, joined[-1].end, place.start):
            place = place.model_copy(update={"start": joined.pop().start})
        joined.append(place)
    return joined
