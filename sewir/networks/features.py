"""Words as the networks see them. Each distinct word is encoded once, and sentences point into that table."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from sewir.networks.vectors import PIECES_FILE, WordVectors, normalise

LETTER_IDS = 1024  # code points modulo this keep Latin and Ethiopic apart
LETTERS_PER_WORD = 16
PIECES_PER_WORD = 6
LIST_FLAGS = 5
_SHAPES = (str.islower, str.istitle, str.isupper, str.isalpha, str.isdigit)
FLAGS = LIST_FLAGS + len(_SHAPES) + 4

NAME = "\ue000"
"""Stands for any word of a person's name. It is row 0 of every table of words."""

Arrays = dict[str, NDArray[Any]]
OF_WORDS = ("vectors", "flags", "letters", "pieces")
OF_TOKENS = ("tokens", "breaks", "entities")
CLITIC_LENGTHS = 5


class Line(NamedTuple):
    """A sentence, or a window on one."""

    words: Sequence[str]
    breaks: Sequence[bool]
    """Whether each word begins a line or a column."""


class Encoder:
    def __init__(self, folder: Path, subwords: tuple[int, int], listed: Callable[[str], int]) -> None:
        """`listed` tells, a bit for each, which of the pack's lists have a word."""
        self.vectors = WordVectors(folder, subwords)
        self.pieces = SentencePieceProcessor(model_proto=(folder / PIECES_FILE).read_bytes())
        self._listed = listed

    def encode(self, lines: Sequence[Line]) -> Arrays:
        """The networks' inputs. `tokens` and `breaks` are padded, with time as their first axis."""
        words = list(dict.fromkeys(chain([NAME], *(line.words for line in lines))))
        row_of = dict(zip(words, range(len(words)), strict=True))
        lengths = np.array([len(line.words) for line in lines], dtype=np.int32)
        present = np.arange(lengths.max()) < lengths[:, None]
        tokens = np.zeros(present.shape, dtype=np.int32)
        tokens[present] = [row_of[word] for line in lines for word in line.words]
        breaks = np.zeros(present.shape, dtype=np.float32)
        breaks[present] = list(chain.from_iterable(line.breaks for line in lines))
        return self._encode_words(words) | {"tokens": tokens.T, "breaks": breaks.T, "lengths": lengths}

    def _encode_words(self, words: list[str]) -> Arrays:
        forms = normalise(words)
        ranks = self.vectors.ranks_of(forms)
        known = ranks >= 0
        bits = np.array(list(map(self._listed, forms)))
        flags = [
            *(bits >> n & 1 for n in range(LIST_FLAGS)),
            *(list(map(shape, words)) for shape in _SHAPES),
            [word[0].isupper() for word in words],
            known,
            known * (1 - np.log(ranks + 2) / 12),
            known * self.vectors.capitals[ranks],
        ]
        return {
            "vectors": self.vectors.look_up(forms, ranks),
            "flags": np.array(flags, dtype=np.float32).T.copy(),
            "letters": _letters(forms),
            "pieces": self._pieces(forms),
        }

    def _pieces(self, forms: list[str]) -> NDArray[np.int32]:
        cut = [ids[:PIECES_PER_WORD] for ids in self.pieces.encode(forms, num_threads=1)]
        pieces = np.zeros((len(forms), PIECES_PER_WORD), dtype=np.int32)
        pieces[np.arange(PIECES_PER_WORD) < np.array(list(map(len, cut)))[:, None]] = list(chain.from_iterable(cut))
        return pieces


def _letters(forms: list[str]) -> NDArray[np.int32]:
    half = LETTERS_PER_WORD // 2 - 1
    marked = [f"\2{form}\3" if len(form) <= 2 * half else f"\2{form[:half]}{form[-half:]}\3" for form in forms]
    points = np.array(marked, dtype=f"U{LETTERS_PER_WORD}").view(np.int32)
    return points.reshape(len(forms), LETTERS_PER_WORD) % LETTER_IDS


def select(encoded: Arrays, batch: list[int]) -> Arrays:
    """The inputs for some of the lines, with only the words that they use."""
    lengths = encoded["lengths"][batch]
    of_tokens = {name: encoded[name][: lengths.max(), batch] for name in OF_TOKENS if name in encoded}
    is_used = np.bincount(of_tokens["tokens"].ravel()) > 0
    used, of_tokens["tokens"] = np.flatnonzero(is_used), (is_used.cumsum(dtype=np.int32) - 1)[of_tokens["tokens"]]
    return {name: encoded[name].take(used, axis=0) for name in OF_WORDS} | of_tokens | {"lengths": lengths}


def are_present(lengths: NDArray[np.int32]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The time and the line of each token that is no padding, line after line."""
    lines, places = np.nonzero(np.arange(lengths.max()) < lengths[:, None])
    return places, lines


def batches(lengths: Sequence[int], most_tokens: int, most_padding: float = inf) -> Iterator[list[int]]:
    """Indexes of lines of like length, at most `most_tokens` with their padding."""
    batch: list[int] = []
    filled = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        padded = len(batch) * lengths[index]
        if batch and (padded + lengths[index] > most_tokens or padded - filled > most_padding):
            yield batch
            batch, filled = [], 0
        batch.append(index)
        filled += lengths[index]
    if batch:
        yield batch
