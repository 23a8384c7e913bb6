"""Labelled spans in JSON, under the names that the common labelling tools give their parts."""

from collections.abc import Iterable, Mapping
from typing import Any

from sewir.corpora.labels import Label, Span
from sewir.errors import InputError

_STARTS = ("start", "start_offset", "start_char", "start_position", "begin")
_ENDS = ("end", "end_offset", "end_char", "end_position")
_TAGS = ("label", "type", "entity_type", "entity_group", "tag", "labels")


def first_of(record: Mapping[str, Any], keys: Iterable[str]) -> Any:
    return next((record[key] for key in keys if record.get(key) is not None), None)


def read_span(span: object, text: str, where: str) -> Label:
    """From an object, or from a list of start, end and label."""
    parts = [first_of(span, keys) for keys in (_STARTS, _ENDS, _TAGS)] if isinstance(span, dict) else span
    match parts:
        case [start, end, str(tag) | [str(tag)]] if tag.strip():
            label = Label(*checked_span(start, end, text, where), tag.strip())
        case _:
            raise InputError(f"{where}: expected each span to have start, end and label or type")
    quoted = span.get("text") if isinstance(span, dict) else None
    if isinstance(quoted, str) and quoted.split() != text[label.start : label.end].split():
        raise InputError(f"{where}: the span from {start} to {end} is not its `text`: count offsets in code points")
    return label


def checked_span(start: object, end: object, text: str, where: str) -> Span:
    if not (isinstance(start, int | float) and isinstance(end, int | float)) or start % 1 or end % 1:
        raise InputError(f"{where}: a span's start and end must be whole numbers")
    if not 0 <= start <= end <= len(text):
        raise InputError(f"{where}: a text of {len(text)} characters has no span from {start} to {end}")
    if start == end:
        raise InputError(f"{where}: the span from {start} to {end} is empty: its end must lie after its last character")
    return int(start), int(end)
