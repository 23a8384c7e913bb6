"""Keeps what has been computed for frequent words, so that later documents need not compute it again."""

import threading
from collections.abc import Callable, Sequence
from itertools import compress, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sewir.models.batch import Indexes

_MOST_WORDS = 1 << 15
_WORDS_AT_ONCE = 2048
_NOT_KEPT = 0  # a row that is never filled


class WordCache:
    """A table of the frequent words that have been met, whose columns are filled on demand. Threads may share it.

    It keeps no other words. That bounds it, and no rare word or number of a text outlives its call.
    """

    def __init__(self, is_frequent: Callable[[str], bool]) -> None:
        """`is_frequent` takes a word in lower case."""
        self._is_frequent = is_frequent
        self._rows: dict[str, int] = {}
        self._columns: dict[str, tuple[NDArray[Any], NDArray[np.bool_]]] = {}
        self._lock = threading.Lock()

    def __repr__(self) -> str:
        return f"WordCache({len(self._rows)} words)"

    def rows_of(self, words: Sequence[str]) -> Indexes:
        """Return the row of each word. A frequent word that is new gets one, and all others share an empty one."""
        kept = self._rows
        rows = np.fromiter(map(kept.get, words, repeat(_NOT_KEPT)), np.intp, len(words))
        new = np.flatnonzero(rows == _NOT_KEPT).tolist()
        frequent = list(compress(new, map(self._is_frequent, map(str.lower, map(words.__getitem__, new)))))
        with self._lock:
            del frequent[_MOST_WORDS - len(kept) :]
            rows[frequent] = [kept.setdefault(words[place], len(kept) + 1) for place in frequent]
        return rows

    def look_up(self, name: str, rows: Indexes, compute: Callable[[list[int]], NDArray[Any]]) -> NDArray[Any]:
        """Return a column's values in one or more rows. `compute` gives the missing ones, by their places in `rows`."""
        values, missing = None, np.arange(len(rows))
        with self._lock:
            if column := self._columns.get(name):
                values, missing = column[0].take(rows, axis=0), np.flatnonzero(~column[1][rows])
        for first in range(0, len(missing), _WORDS_AT_ONCE):
            places = missing[first : first + _WORDS_AT_ONCE]
            computed = compute(places.tolist())
            if values is None:
                values = np.empty((len(rows), *computed.shape[1:]), computed.dtype)
            values[places] = computed
            is_kept = rows[places] != _NOT_KEPT
            self._keep(name, rows[places[is_kept]], computed[is_kept])
        assert values is not None
        return values

    def _keep(self, name: str, rows: Indexes, values: NDArray[Any]) -> None:
        with self._lock:
            if name not in self._columns:
                size = _MOST_WORDS + 1
                self._columns[name] = np.zeros((size, *values.shape[1:]), values.dtype), np.zeros(size, bool)
            column, is_filled = self._columns[name]
            column[rows], is_filled[rows] = values, True
