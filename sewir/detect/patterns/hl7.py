"""Finds the personal fields of HL7 version 2 messages, which are known by their position alone."""

import re
from collections.abc import Iterator, Mapping

from sewir.text.spans import Mention, Span
from sewir.values import DATE_OF_BIRTH, PERSON, PHONE_NUMBER

_Components = Mapping[int, str]
"""The type of each personal component of a field, counted from 1."""

_ID: _Components = {1: "ID_NUMBER"}
_NAME: _Components = dict.fromkeys((1, 2, 3), PERSON)
_STAFF: _Components = {**_ID, **dict.fromkeys((2, 3, 4), PERSON)}
_BIRTH: _Components = {1: DATE_OF_BIRTH}
_ADDRESS: _Components = dict.fromkeys((1, 2, 5), "STREET_ADDRESS")
_CONTACT: _Components = {**dict.fromkeys((1, 6, 7, 8, 12), PHONE_NUMBER), 4: "EMAIL_ADDRESS"}

_FIELDS: dict[str, list[tuple[_Components, tuple[int, ...]]]] = {
    "PID": [
        (_ID, (2, 3, 4, 18, 19, 20, 21)),
        (_NAME, (5, 6, 9)),
        (_BIRTH, (7,)),
        (_ADDRESS, (11,)),
        (_CONTACT, (13, 14, 40)),
    ],
    "NK1": [(_ID, (12, 33, 37)), (_NAME, (2, 26, 30)), (_BIRTH, (16,)), (_ADDRESS, (4, 32)), (_CONTACT, (5, 6, 31))],
    "GT1": [(_ID, (2, 12, 19)), (_NAME, (3, 4)), (_BIRTH, (8,)), (_ADDRESS, (5,)), (_CONTACT, (6, 7))],
    "IN1": [(_ID, (36, 49)), (_NAME, (6, 16)), (_BIRTH, (18,)), (_ADDRESS, (19,))],
    "IN2": [(_ID, (1, 2, 6, 8)), (_NAME, (7, 9))],
    "MRG": [(_ID, (1, 2, 3, 4, 5)), (_NAME, (7,))],
    "PV1": [(_ID, (5, 19, 50)), (_STAFF, (7, 8, 9, 17, 52))],
    "PD1": [(_STAFF, (4,))],
    "EVN": [(_STAFF, (5,))],
    "ORC": [(_ID, (2, 3)), (_STAFF, (10, 11, 12, 19)), (_CONTACT, (14,))],
    "OBR": [(_ID, (2, 3)), (_STAFF, (10, 16, 28)), (_CONTACT, (17,))],
    "OBX": [(_STAFF, (16,))],
    "DG1": [(_STAFF, (16,))],
    "ROL": [(_STAFF, (4,))],
    "RXA": [(_STAFF, (10,))],
    "TXA": [(_STAFF, (5, 9, 10, 11, 22))],
    "AIP": [(_STAFF, (3,))],
}
_NAMES = "|".join(_FIELDS)
# A table's header may begin with PID too, but has neither a component nor an empty field.
_SEGMENT = re.compile(rf"(?<![A-Za-z0-9|])({_NAMES})(?=\|[^\n]{{0,200}}?(?:\^|\|\|))((?:(?!\s(?:{_NAMES})\|).)*)")
_SCORE = 0.95


def hl7_mentions(text: str) -> Iterator[Mention]:
    """Yield a mention for each personal component of a field, so that a message keeps its separators."""
    for segment in _SEGMENT.finditer(text):
        fields = _split(text, segment.span(2), "|")
        for components, numbers in _FIELDS[segment[1]]:
            for field in (fields[number] for number in numbers if number < len(fields)):
                for repetition in _split(text, field, "~"):
                    yield from _mentions(text, _split(text, repetition, "^"), components)


def _mentions(text: str, spans: list[Span], components: _Components) -> Iterator[Mention]:
    for number, (start, end) in enumerate(spans, 1):
        value, kind = text[start:end], components.get(number)
        if kind and any(map(str.isalpha if kind == PERSON else str.isalnum, value)):
            yield Mention(end - len(value.lstrip()), start + len(value.rstrip()), kind, _SCORE, "pattern")


def _split(text: str, span: Span, separator: str) -> list[Span]:
    spans, start = [], span[0]
    for piece in text[slice(*span)].split(separator):
        spans.append((start, start + len(piece)))
        start += len(piece) + 1
    return spans
