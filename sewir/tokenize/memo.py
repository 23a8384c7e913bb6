"""Remembers what has been worked out for a word, so that the next document gets it for nothing."""

from collections.abc import Callable
from typing import TypeVar

_Value = TypeVar("_Value")


class Memo(dict[str, _Value]):
    """Only for the words of a pack's own vocabulary: that bounds it, and keeps a text's rare words out of it."""

    def __init__(self, work_out: Callable[[str], _Value], is_frequent: Callable[[str], bool]) -> None:
        self._work_out, self._is_frequent = work_out, is_frequent

    def __missing__(self, word: str) -> _Value:
        value = self._work_out(word)
        if self._is_frequent(word):
            self[word] = value
        return value

    def __repr__(self) -> str:
        return f"Memo({len(self)} words)"
