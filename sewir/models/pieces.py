"""Words as a pretrained encoder sees them: its own pieces, in windows that it can hold."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from sewir.errors import ConfigurationError
from sewir.models.features import Arrays, Line

MOST_PIECES = 384
_PIECES_PER_WORD = 16
_OVERLAP = 96


class Window(NamedTuple):
    words: range
    pieces: list[list[int]]
    breaks: Sequence[bool]

    @property
    def size(self) -> int:
        return sum(map(len, self.pieces)) + 2


class Cutter:
    def __init__(self, folder: Path, padding: int) -> None:
        try:
            self._tokenizer = tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:
            raise ConfigurationError(f"{folder / 'tokenizer.json'} holds no tokenizer that can be loaded") from error
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.begin, self.end = tokenizer.encode("").ids
        self.padding = padding
        self.mask = next(
            n for n, token in tokenizer.get_added_tokens_decoder().items() if "mask" in token.content.lower()
        )

    def windows(self, lines: Sequence[Line]) -> list[list[Window]]:
        """Each line's. A long line has several, which overlap."""
        pieces = self._cut(chain.from_iterable(line.words for line in lines))
        return [list(_windows([pieces[word] for word in line.words], line.breaks)) for line in lines]

    def pad(self, windows: Sequence[Window]) -> Arrays:
        """`owners` tells each piece's word, or -1."""
        shape = len(windows), max(window.size for window in windows)
        pieces, owners = np.full(shape, self.padding), np.full(shape, -1)
        breaks = np.zeros(shape, dtype=np.float32)
        for row, window in enumerate(windows):
            pieces[row, : window.size] = [self.begin, *chain.from_iterable(window.pieces), self.end]
            of_pieces = np.repeat(np.arange(len(window.pieces)), list(map(len, window.pieces)))
            owners[row, 1 : len(of_pieces) + 1] = of_pieces
            breaks[row, 1 : len(of_pieces) + 1] = np.array(window.breaks)[of_pieces]
        return {"pieces": pieces, "owners": owners, "breaks": breaks}

    def _cut(self, words: Iterable[str]) -> dict[str, list[int]]:
        distinct, half = list(dict.fromkeys(words)), _PIECES_PER_WORD // 2
        encodings = self._tokenizer.encode_batch_fast([f" {word}" for word in distinct], add_special_tokens=False)
        cut = (encoding.ids or [self.mask] for encoding in encodings)
        return {word: ids[:half] + ids[half:][-half:] for word, ids in zip(distinct, cut, strict=True)}


def _windows(pieces: list[list[int]], breaks: Sequence[bool]) -> Iterator[Window]:
    before = [0, *accumulate(map(len, pieces))]
    first = stop = 0
    while stop < len(pieces):
        while stop < len(pieces) and before[stop + 1] - before[first] <= MOST_PIECES - 2:
            stop += 1
        yield Window(range(first, stop), pieces[first:stop], breaks[first:stop])
        while before[stop] - before[first] > _OVERLAP:
            first += 1
