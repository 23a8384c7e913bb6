"""A pack's passages, in pieces that its networks can read."""

from collections.abc import Iterator
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sewir.models.features import Line
from sewir.packs.pack import Pack
from sewir.text.doc import Doc, Passage

_WINDOW, _OVERLAP = 128, 32
_LINES_AT_ONCE = 512
_OWN, _NOBODYS = 1, 2


class Windows(NamedTuple):
    passages: list[Passage]
    lines: list[Line]
    tokens: NDArray[np.intp]
    """Where each word of the lines stands in the document."""
    counted: NDArray[np.bool_]
    """Numbers and marks count for the pack that has their sentence; words count for their own pack alone."""


def readers_of(doc: Doc) -> list[Pack]:
    return list(dict.fromkeys(passage.pack for passage in doc.passages))


def windows_of(doc: Doc, pack: Pack) -> Iterator[Windows]:
    windows = [window for passage in doc.passages if passage.pack is pack for window in _cut(passage)]
    kinds = np.fromiter(map({pack: _OWN, None: _NOBODYS}.get, doc.owners, repeat(0)), np.int8)
    for first in range(0, len(windows), _LINES_AT_ONCE):
        some = windows[first : first + _LINES_AT_ONCE]
        slices = [slice(window.tokens.start, window.tokens.stop) for window in some]
        lines = [Line(doc.tokens.words[part], doc.breaks[part]) for part in slices]
        starts, sizes = np.array([(window.tokens.start, len(window.tokens)) for window in some]).T
        tokens = np.arange(sizes.sum()) + (starts - (sizes.cumsum() - sizes)).repeat(sizes)
        has_sentence = np.repeat([doc.sentence_packs[window.sentence] is pack for window in some], sizes)
        yield Windows(some, lines, tokens, (kinds[tokens] == _OWN) | ((kinds[tokens] == _NOBODYS) & has_sentence))


def _cut(passage: Passage) -> list[Passage]:
    if len(passage.tokens) <= _WINDOW:
        return [passage]
    firsts = range(0, len(passage.tokens) - _OVERLAP, _WINDOW - _OVERLAP)
    return [passage._replace(tokens=passage.tokens[first : first + _WINDOW]) for first in firsts]
