"""Puts back the letters for which an old font has left another script's: Aቶ for አቶ."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable

import regex

from sewir.tokenize.script import Repair, StandIns

_REACH = 600  # characters; about ten lines
_LEAST_SIGNS = 2


class StandInMender:
    def __init__(self, stand_ins: StandIns) -> None:
        self.signs = frozenset("".join(stand_ins.letters))
        self._meant = str.maketrans("".join(stand_ins.letters), "".join(stand_ins.letters.values()))
        self._sure, self._likely = regex.compile(stand_ins.sure), regex.compile(stand_ins.likely or "(?!)")
        self._repairs = [repairer(repair) for repair in stand_ins.repairs]

    def readings(self, text: str) -> list[str]:
        """The mended text, if it is damaged."""
        if not (places := [match.start() for match in self._sure.finditer(text)]):
            return []
        lines, start = [], 0
        for line in self._sure.sub(self._put_back, text).split("\n"):
            end = start + len(line)
            if bisect_right(places, end + _REACH) - bisect_left(places, start - _REACH) >= _LEAST_SIGNS:
                for repair in self._repairs:
                    line = repair(line)
                line = self._likely.sub(self._put_back, line)
            lines.append(line)
            start = end + 1
        return ["\n".join(lines)]

    def _put_back(self, match: regex.Match[str]) -> str:
        return match[0].translate(self._meant)


def repairer(repair: Repair) -> Callable[[str], str]:
    pattern, new = regex.compile(repair.regex), repair.replacement
    return lambda text: pattern.sub(lambda match: new.rjust(len(match[0]))[: len(match[0])], text)
