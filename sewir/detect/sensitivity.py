"""Runs the sensitivity detector on a sentence when it is first asked about. Most policies ask about few."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sewir.detect.windows import Windows
from sewir.models.features import Arrays
from sewir.models.networks import Networks
from sewir.text.doc import Doc

_CLAUSE = 5  # a shorter run says nothing of its sentence's sensitivity


class _Waiting(NamedTuple):
    networks: Networks
    inputs: Arrays
    lines: NDArray[np.intp]
    sentences: NDArray[np.intp]
    """Of each of these lines."""


class Sensitivity:
    def __init__(self, doc: Doc, categories: list[str]) -> None:
        self._doc, self.categories = doc, categories
        self._chances = np.zeros((len(doc.sentences), 1 + len(categories)), dtype=np.float32)
        self._is_unread = np.ones(len(doc.sentences), dtype=bool)
        self._waiting: list[_Waiting] = []

    def add(self, networks: Networks, windows: Windows, inputs: Arrays) -> None:
        whole = self._doc.sentences
        lines = np.flatnonzero([len(w.tokens) >= _CLAUSE or w.tokens == whole[w.sentence] for w in windows.passages])
        self._waiting.append(_Waiting(networks, inputs, lines, np.array([w.sentence for w in windows.passages])[lines]))

    def of(self, sentences: Sequence[int] | NDArray[np.intp]) -> NDArray[np.float32]:
        """That each is sensitive, then that it has each category. Where windows overlap, the higher one counts."""
        is_wanted = np.zeros_like(self._is_unread)
        is_wanted[sentences] = self._is_unread[sentences]
        for networks, inputs, lines, owners in self._waiting:
            if (chosen := is_wanted[owners]).any():
                cells = np.ix_(owners[chosen], self._columns(networks.manifest.categories))
                np.maximum.at(self._chances, cells, networks.judge(inputs, lines[chosen].tolist()))
        self._is_unread &= ~is_wanted
        return self._chances[sentences]

    def _columns(self, categories: Iterable[str]) -> NDArray[np.intp]:
        return np.array([0, *(1 + self.categories.index(name) for name in categories)])
