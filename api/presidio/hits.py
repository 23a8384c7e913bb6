"""What a recognizer found, and which of it is reported."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple


class Origin(NamedTuple):
    recognizer: str
    explanation: str
    pattern_name: str | None = None
    pattern: str | None = None
    flags: int | None = None


class Hit(NamedTuple):
    start: int
    end: int
    type: str
    score: float
    original_score: float
    origin: Origin
    context_word: str = ""
    is_unread: bool = False
    """Whether it is text that no pack can read."""


def without_repeats(hits: Iterable[Hit]) -> list[Hit]:
    """A hit goes if it lies in one of its type that is as sure. The surest come first."""
    kept = []
    # For each type, the farthest end so far at each score: as the ends rise, the scores fall.
    fronts: dict[str, list[tuple[int, float]]] = defaultdict(list)
    for hit in sorted(hits, key=lambda one: (one.start, -one.end, -one.score)):
        front = fronts[hit.type]
        index = bisect_left(front, (hit.end,))
        if index == len(front) or front[index][1] < hit.score:
            stop = index + (index < len(front) and front[index][0] == hit.end)
            while index and front[index - 1][1] <= hit.score:
                index -= 1
            front[index:stop] = [(hit.end, hit.score)]
            kept.append(hit)
    return sorted(kept, key=lambda one: (-one.score, one.start, -one.end, one.type))


def reply_for(hit: Hit, explained: bool) -> dict[str, Any]:
    body = {"entity_type": hit.type, "start": hit.start, "end": hit.end, "score": hit.score}
    return body | {"analysis_explanation": _explanation(hit) if explained else None}


def _explanation(hit: Hit) -> dict[str, Any]:
    return {
        "recognizer": hit.origin.recognizer,
        "pattern_name": hit.origin.pattern_name,
        "pattern": hit.origin.pattern,
        "regex_flags": hit.origin.flags,
        "original_score": hit.original_score,
        "score": hit.score,
        "score_context_improvement": hit.score - hit.original_score,
        "supportive_context_word": hit.context_word,
        "textual_explanation": hit.origin.explanation,
        "validation_result": None,
    }
