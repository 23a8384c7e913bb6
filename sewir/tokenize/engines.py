"""The standard library's engine splits a text twice as fast as `regex`, but knows no Unicode properties."""

import re
from functools import cache
from itertools import groupby

import regex

_PIECE = regex.compile(r"\\[pP]\{\w+\}|\\.|\[(?:\\.|[^\]\\])+\]", regex.DOTALL)
_LIMIT = 0x2100
"""Past Latin, Ethiopic and general punctuation."""
_IS_OUTSIDE = re.compile(rf"[^\x00-\x1b\x20-\u{_LIMIT - 1:04x}]")  # the engines differ on whether \x1c is a space


class Splitter:
    def __init__(self, source: str) -> None:
        self._whole = regex.compile(source)
        try:
            self._quick: re.Pattern[str] | None = re.compile(_PIECE.sub(_spelled_out, source))
        except re.error:
            self._quick = None

    def for_text(self, text: str) -> re.Pattern[str] | regex.Pattern[str]:
        return self._quick if self._quick and not _IS_OUTSIDE.search(text) else self._whole


def _spelled_out(piece: regex.Match[str]) -> str:
    return _ranges(piece[0]) if regex.search(r"\\[pPwWdD]", piece[0]) else piece[0]


@cache
def _ranges(characters: str) -> str:
    points = [match.start() for match in regex.finditer(characters, _everything())]
    runs = ([point for _, point in run] for _, run in groupby(enumerate(points), lambda pair: pair[1] - pair[0]))
    return f"[{''.join(f'{re.escape(chr(run[0]))}-{re.escape(chr(run[-1]))}' for run in runs)}]" if points else "(?!)"


@cache
def _everything() -> str:
    return "".join(map(chr, range(_LIMIT)))
