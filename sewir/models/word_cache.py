"""Keeps what has been computed for frequent words, so that later documents need not compute it again."""

import threading
from collections.abc import Callable, Sequence
from itertools import compress, count, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

_MOST_WORDS = 1 << 15
_WORDS_AT_ONCE = 2048


class WordCache:
    """An array with a row for each word that has been asked for. Threads may share it.

    It keeps only the words of a pack's own vocabulary. That bounds it, and no rare word of a text outlives its call.
    """

    def __init__(self, compute: Callable[[list[str]], NDArray[Any]], is_frequent: Callable[[str], bool]) -> None:
        """`compute` gives a row for each of some words, and `is_frequent` takes a word in lower case."""
        self._compute, self._is_frequent = compute, is_frequent
        self._rows: dict[str, int] = {}
        self._values: NDArray[Any] | None = None
        self._lock = threading.Lock()

    def __repr__(self) -> str:
        return f"WordCache({len(self._rows)} words)"

    def look_up(self, words: Sequence[str]) -> NDArray[Any]:
        """Return a row for each of the words, of which there is at least one."""
        rows = np.fromiter(map(self._rows.get, words, repeat(-1)), np.intp, len(words))
        values = None if self._values is None else self._values.take(rows, axis=0)
        missing = np.flatnonzero(rows < 0)
        for first in range(0, len(missing), _WORDS_AT_ONCE):
            places = missing[first : first + _WORDS_AT_ONCE]
            new = [words[place] for place in places.tolist()]
            computed = self._compute(new)
            if values is None:
                values = np.empty((len(words), *computed.shape[1:]), computed.dtype)
            values[places] = computed
            self._keep(new, computed)
        assert values is not None
        return values

    def _keep(self, words: list[str], values: NDArray[Any]) -> None:
        frequent = dict(compress(zip(words, count()), map(self._is_frequent, map(str.lower, words))))
        with self._lock:
            if self._values is None:
                self._values = np.zeros((_MOST_WORDS, *values.shape[1:]), values.dtype)
            first = len(self._rows)
            if kept := [word for word in frequent if word not in self._rows][: _MOST_WORDS - first]:
                self._values[first : first + len(kept)] = values.take([frequent[word] for word in kept], axis=0)
                self._rows.update(zip(kept, count(first)))
