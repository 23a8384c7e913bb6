"""Finds where a turn of a conversation may open: a speaker's label, or a chat message's time and sender.

Only their form is read here. `detect/speakers.py` tells a speaker from the label of a form's field.
"""

import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from sewir.region import REGION


class OpeningKind(Enum):
    """How much an opening's form says."""

    SENDER = auto()
    """A chat program or a subtitle's voice tag wrote it, so the label is a speaker's."""
    DATED = auto()
    """It may be a chat's or a log's: `[02/05/2024 20:10:11] Name:`."""
    LABEL = auto()
    """It may be a transcript's or a form's: `Name:`."""
    BRACKETED = auto()
    """It may be a speaker or a sound in subtitles: `[Name]`."""
    LINE = auto()
    """It is a short line that recurs, and may be a heading."""


class Opening(NamedTuple):
    """What stands before a turn's first word."""

    start: int
    end: int
    label: tuple[int, int]
    """It is empty in a chat's notice, such as "Almaz left"."""
    kind: OpeningKind
    stamp: tuple[int, int] | None = None
    """The date and time of a chat's message."""


# Each of these has the length of what it stands for, so no offset moves.
_READINGS = {"\r": "\n", **dict.fromkeys("\u200e\u200f\u202a\u202c\u2068\u2069\ufeff\u202f\xa0", " ")}
_COLON = rf"(?:[:{REGION.colons}{REGION.word_dividers}]-?)"
_TIME = r"\d{1,2}[:.]\d\d(?::\d\d|\.\d\d)?"
_DATE = r"(?:\d{1,4}[./-] ?\d{1,2}(?:[./-] ?\d{1,4})?\.?|(?:\d\d? )?[^\W\d]{2,9}\.? (?:\d\d?, )?\d{2,4})"
_WHEN = rf"(?:{_DATE},? [^\d\n\[\]]{{0,16}}{_TIME}[^\d\n\[\]–-]{{0,20}}?|{_TIME}[^\d\n\[\],]{{0,12}}, {_DATE})"
_SENDER = r"""~? *+(?P<label>(?:[^\n:"]|"[^\n:"]{0,30}"){1,64}(?<!\s))"""
VOICE = r"<v(?:\.[\w.-]{1,60}+)?[ \t]++(?P<label>[^<>\n]{0,79}[^<>\s]) *+>"
"""WebVTT's tag for a speaker."""
_MESSAGE = re.compile(
    rf"\n *+(?:\[(?P<stamp>{_WHEN})\]|(?=\d)(?P<bare>{_WHEN}) [-–](?=\s)) *+(?:{_SENDER} *+:(?=\s|\Z))?"
)
_COPIED = re.compile(rf"\n *+(?P<label>\S[^\n]{{0,63}}?), \[(?P<stamp>{_WHEN})\]:? *+(?=\n)")
_VOICE = re.compile(VOICE)
_LOG_TIME = re.compile(r"[^,]*\d:\d\d:\d\d[^,]*")

_CLOCK = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?: ?[AaPp][Mm])?[\])]?"
_WORD = r"[^\W\d_][\w\u0300-\u036f'’./-]{0,24}+"
_NAME = rf"(?:\d\d?[^\W\d]{{0,2}} )?{_WORD}(?:,? (?:{_WORD}|\d\d?(?!:?\d))){{0,4}}(?: \([^()\n\d]{{1,40}}\))?"
_MARKS = rf"(?:[ \t*_>•–—-]|<[^<>\n]{{1,40}}>|\{{\\[^{{}}\n]{{1,40}}\}}|{_CLOCK}){{0,12}}+"
_LABEL = re.compile(
    rf"\n{_MARKS}(?P<label>{_NAME})[*_]{{0,2}}+(?:"
    rf"(?:[ \t,|–-]{{1,8}}+{_CLOCK})? ?{_COLON}(?![:{REGION.word_dividers}])[*_]{{0,2}}+(?![/\\\d])"
    rf"|[ \t,|–-]{{1,8}}+{_CLOCK}[ \t]*+(?=\n))"
)
_IN_BRACKETS = re.compile(rf"\n{_MARKS}[\[(](?P<label>{_NAME})[\])]:?(?=\s)")
_LINE = re.compile(rf"\n[ *#]{{0,6}}+(?P<label>{_WORD}(?: {_WORD}){{0,2}})(?<!\.)[ *]*+(?=\n{{1,4}}+\S++ \S)")
_DIVIDED_WORDS = re.compile(rf"\w{REGION.word_dividers}\w")
_LEAST_LINES = 3


def openings_in(text: str) -> list[Opening]:
    """Return the openings of a text, sorted and disjoint."""
    lines = "\n" + text
    for character, reading in _READINGS.items():
        lines = lines.replace(character, reading)
    # A chat's other lines are the rest of its messages, whatever they look like.
    openings = _messages(lines)
    if not any(opening.kind is OpeningKind.SENDER for opening in openings):
        voices = [_opening(match, OpeningKind.SENDER) for match in _VOICE.finditer(lines)]
        openings += voices or [*_labels(lines), *(() if "-->" in lines else _recurring_lines(lines))]
    disjoint: list[Opening] = []
    for opening in sorted(openings, key=lambda opening: (opening.start, -opening.end)):
        if not disjoint or disjoint[-1].end <= opening.start:
            disjoint.append(opening)
    return disjoint


def has_messages(text: str) -> bool:
    """Tell whether a text begins with the messages of a chat, whose commas part no cells."""
    return (
        sum(opening.stamp is not None and opening.kind is OpeningKind.SENDER for opening in openings_in(text[:1000]))
        > 1
    )


def _messages(lines: str) -> list[Opening]:
    copied = _COPIED.finditer(lines) if ", [" in lines else ()
    openings = [_opening(match, OpeningKind.SENDER, "stamp") for match in copied]
    for match in _MESSAGE.finditer(lines):
        group = "stamp" if match["stamp"] else "bare"
        is_sure = match["label"] and not _LOG_TIME.fullmatch(match[group])
        openings.append(_opening(match, OpeningKind.SENDER if is_sure else OpeningKind.DATED, group))
    return openings


def _labels(lines: str) -> Iterator[Opening]:
    for match in _LABEL.finditer(lines):
        # Older text has the mark that typists use for a colon between all of its words.
        if not (match[0][-1] in REGION.word_dividers and _DIVIDED_WORDS.search(lines, match.end(), match.end() + 20)):
            yield _opening(match, OpeningKind.LABEL)
    if "-->" in lines:
        yield from (_opening(match, OpeningKind.BRACKETED) for match in _IN_BRACKETS.finditer(lines))


def _recurring_lines(lines: str) -> list[Opening]:
    matches = list(_LINE.finditer(lines))
    counts = Counter(match["label"] for match in matches)
    if len(matches) < _LEAST_LINES or len(counts) == len(matches):
        return []
    return [_opening(match, OpeningKind.LINE) for match in matches]


def _opening(match: re.Match[str], kind: OpeningKind, stamp: str | None = None) -> Opening:
    """Make an opening of a match in a text that has had a line end put before it."""

    def span(group: str) -> tuple[int, int]:
        return match.start(group) - 1, match.end(group) - 1

    start, end = match.start() - (match[0][0] != "\n"), match.end() - 1
    return Opening(start, end, span("label") if match["label"] else (end, end), kind, span(stamp) if stamp else None)
