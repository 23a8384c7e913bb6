"""Finds the words in SRT and WebVTT subtitles, and tells where a sentence may run on from one cue into the next.

Cue numbers, timings, settings and tags lie between the pieces, so nothing reads or changes them.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sewir.region import REGION
from sewir.structure.layout import BETWEEN
from sewir.structure.openings import VOICE, OpeningKind, openings_in

_CLOCK = r"(?:[0-9]{1,4}:)?[0-9]{1,2}:[0-9]{1,2}[.,:][0-9]{1,3}"
_SETTING = r"[ \t]++(?:vertical|line|position|size|align|[XY][12]):[\w%.,-]{1,30}+"
_TIMING = re.compile(rf"[ \t\ufeff]*+({_CLOCK})[ \t]*+--?>[ \t]*+({_CLOCK})(?![0-9])(?:{_SETTING})*+")
_HAS_TIMING = re.compile(rf"-->[ \t]*+{_CLOCK}")
_LINE = re.compile(r"([^\r\n]*+)(?:\r{0,2}\n|\r|\Z)")
_IDENTIFIER = re.compile(r"\ufeff?[0-9]{1,6}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(?:[/-][0-9]{1,6}){0,2}")
_KEYWORD = re.compile(
    r"\ufeff?(?:WEBVTT|NOTE|STYLE|REGION)(?!\S)|Kind: \w+\Z|Language: [\w-]+\Z|X-TIMESTAMP-MAP=[\w:.,]+\Z"
)
_TAG = re.compile(
    VOICE + r"|</?(?:[ibusvc]|ruby|rt|lang|font)(?:\.[\w.-]{1,60}+)?(?: [a-z]{2,3}(?:-\w{2,8})*"
    r"""|(?: (?:color|face|size)=(?:"[^"<>]{0,40}"|'[^'<>]{0,40}'|[#\w]{1,20}))+)?>"""
    rf"|<{_CLOCK}>|\{{\\[\w\\(),.& -]{{1,80}}\}}|\\[Nnh]",
    re.IGNORECASE,
)
_NEW_SPEAKER = re.compile(r"[-–—]|>>|&gt;&gt;")
_SENTENCE_END = re.compile(rf"[.?!{REGION.full_stops}{REGION.question_marks}]|[:{REGION.word_dividers}]{{2}}")
_LONG_PAUSE = 10  # seconds
_LONG_SENTENCE = 600  # characters; automatic captions have no punctuation


class Piece(NamedTuple):
    """Some words of a line, with what the gap before them reads as."""

    start: int
    end: int
    gap: str


class _Line(NamedTuple):
    start: int
    end: int
    is_spoken: bool
    may_run_on: bool


def has_subtitles(text: str) -> bool:
    """Tell whether a text has the timing of a cue."""
    return "-->" in text and bool(_HAS_TIMING.search(text))


def pieces_of(text: str) -> Iterator[Piece]:
    """Yield the words of the cues, of their speakers' labels, and of notes and headers."""
    openings = {opening.start: opening for opening in openings_in(text) if opening.kind is not OpeningKind.LINE}
    speaker, length = "", 0
    for line in _lines(text):
        gap = " " if line.may_run_on and length < _LONG_SENTENCE else BETWEEN
        if line.is_spoken and (opening := openings.get(line.start)):
            # Programs repeat the label in each cue, even in the middle of a sentence.
            gap = "\t" if gap == " " and text[slice(*opening.label)] == speaker else BETWEEN
            speaker = text[slice(*opening.label)]
        for place, piece in enumerate(_between_tags(text, line, gap)):
            if not place and piece.gap == " " and _NEW_SPEAKER.match(text, piece.start):
                piece = piece._replace(gap=BETWEEN)
            is_new = piece.gap == BETWEEN or _SENTENCE_END.search(text, piece.start, piece.end)
            length = 0 if is_new else length + piece.end - piece.start
            yield piece


def _lines(text: str) -> Iterator[_Line]:
    """Yield the lines that have words, each without a keyword or a timing at its start."""
    lines = [match.span(1) for match in _LINE.finditer(text)]
    timings = [_TIMING.match(text, *span) for span in lines]
    is_in_cue, runs_on, is_after_cue, last_end = False, False, False, 0
    for number, ((start, end), timing) in enumerate(zip(lines, timings, strict=True)):
        line = text[start:end].strip()
        is_identifier = number + 1 < len(lines) and timings[number + 1] is not None
        if timing:
            runs_on = is_after_cue and _seconds(timing[1]) - last_end < _LONG_PAUSE
            is_in_cue, last_end = True, _seconds(timing[2])
            if text[timing.end() : end].strip():
                yield _Line(timing.end(), end, is_spoken=False, may_run_on=runs_on)
        elif not line:
            is_in_cue = is_in_cue and timings[number - 1] is not None  # some programs leave a cue's first line empty
            runs_on = runs_on and is_in_cue
        elif is_identifier and _IDENTIFIER.fullmatch(line):
            continue
        elif is_in_cue or is_identifier:
            yield _Line(start, end, is_spoken=is_in_cue, may_run_on=runs_on or (is_after_cue and not is_in_cue))
            runs_on = is_after_cue = is_in_cue or is_after_cue
        else:
            keyword = _KEYWORD.match(text, start, end)
            yield _Line(keyword.end() if keyword else start, end, is_spoken=False, may_run_on=runs_on and not keyword)
            runs_on, is_after_cue = not keyword or keyword.end() < end, False


def _between_tags(text: str, line: _Line, gap: str) -> Iterator[Piece]:
    """Yield the words of a line. The first follow the given gap, and a tag inside a word reads as nothing."""
    stretches, voices, position = list[tuple[int, int, bool]](), set[int](), line.start
    for tag in _TAG.finditer(text, line.start, line.end):
        stretches.append((position, tag.start(), tag[0][0] == "\\"))
        if tag["label"]:
            stretches.append((*tag.span("label"), False))
            voices.add(tag.start("label"))
        position = tag.end()
    is_first = True
    for start, end, ends_line in [*stretches, (position, line.end, False)]:
        written = text[start:end]
        if start in voices and not is_first:
            gap = BETWEEN
        gap = gap or " " * written[:1].isspace()
        if words := written.strip():
            yield Piece(first := start + written.index(words[0]), first + len(words), gap)
            gap, is_first = "\t" if start in voices else " " * written[-1].isspace(), False
        gap = gap or " " * ends_line


def _seconds(clock: str) -> int:
    *whole, _ = re.split("[:.,]", clock)
    return sum(int(part) * 60**power for power, part in enumerate(reversed(whole)))
