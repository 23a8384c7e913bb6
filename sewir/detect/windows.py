"""A pack's passages, in pieces that its networks can read."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sewir.networks.features import Line
from sewir.packs.pack import Pack
from sewir.route.document import Document, Passage

_WINDOW, _OVERLAP = 128, 32
_LINES_AT_ONCE = 512


class Windows(NamedTuple):
    passages: list[Passage]
    lines: list[Line]
    tokens: NDArray[np.intp]
    """Where each word of the lines stands in the document."""
    counted: NDArray[np.bool_]
    """Numbers and marks count for the pack that has their sentence; words count for their own pack alone."""


def readers_of(document: Document) -> list[Pack]:
    return list(dict.fromkeys(passage.pack for passage in document.passages))


def windows_of(document: Document, pack: Pack) -> Iterator[Windows]:
    windows = [window for passage in document.passages if passage.pack is pack for window in _cut(passage)]
    for first in range(0, len(windows), _LINES_AT_ONCE):
        some = windows[first : first + _LINES_AT_ONCE]
        slices = [slice(window.tokens.start, window.tokens.stop) for window in some]
        counted = [
            owner is pack or (owner is None and document.sentence_packs[window.sentence] is pack)
            for window, part in zip(some, slices, strict=True)
            for owner in document.owners[part]
        ]
        lines = [Line(document.tokens.words[part], document.breaks[part]) for part in slices]
        tokens = np.concatenate([np.arange(part.start, part.stop) for part in slices])
        yield Windows(some, lines, tokens, np.array(counted))


def _cut(passage: Passage) -> Iterator[Passage]:
    for first in range(0, max(len(passage.tokens) - _OVERLAP, 1), _WINDOW - _OVERLAP):
        yield passage._replace(tokens=passage.tokens[first : first + _WINDOW])
