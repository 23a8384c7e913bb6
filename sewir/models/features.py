"""Words as the networks see them. Each distinct word is encoded once, and sentences point into that table."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from sewir.models.vectors import PIECES_FILE, WordVectors, normalise

LETTER_IDS = 1024  # code points modulo this keep Latin and Ethiopic apart
LETTERS_PER_WORD = 16
PIECES_PER_WORD = 6
LIST_FLAGS = 5
_WORD_START = "▁"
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
        """The networks' inputs."""
        words, encoded = tabulate(lines)
        return self.encode_words(words) | encoded

    def encode_words(self, words: list[str]) -> Arrays:
        forms = normalise(words)
        ranks = self.vectors.ranks_of(forms)
        known = ranks >= 0
        bits = np.array(list(map(self._listed, forms)))
        flags = [
            *(bits >> n & 1 for n in range(LIST_FLAGS)),
            *(_truths(map(shape, words)) for shape in _SHAPES),
            _truths(word[0].isupper() for word in words),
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
        cut = [ids[:PIECES_PER_WORD] for ids in self._cut(forms)]
        pieces = np.zeros((len(forms), PIECES_PER_WORD), dtype=np.int32)
        pieces[np.arange(PIECES_PER_WORD) < np.array(list(map(len, cut)))[:, None]] = list(chain.from_iterable(cut))
        return pieces

    def _cut(self, forms: list[str]) -> list[list[int]]:
        """As one text where that gives the same, since a list costs SentencePiece a thread."""
        text = " ".join(forms)
        if _WORD_START not in text and unicodedata.is_normalized("NFKC", text):
            ids = self.pieces.encode(text)
            if len(starts := np.flatnonzero(self._begins_a_word[ids]).tolist()) == len(forms):
                return [ids[start:end] for start, end in pairwise([*starts, len(ids)])]
        return list(map(self.pieces.encode, forms))

    @cached_property
    def _begins_a_word(self) -> NDArray[np.bool_]:
        return np.array([piece[0] == _WORD_START for piece in self.pieces.id_to_piece(list(range(len(self.pieces))))])


def tabulate(lines: Sequence[Line]) -> tuple[list[str], Arrays]:
    """The distinct words, and the lines as rows of them. `tokens` and `breaks` are padded, with time as first axis."""
    running = list(chain.from_iterable(line.words for line in lines))
    words = list(dict.fromkeys([NAME, *running]))
    row_of = dict(zip(words, range(len(words)), strict=True))
    lengths = np.array([len(line.words) for line in lines], dtype=np.int32)
    present = np.arange(lengths.max()) < lengths[:, None]
    tokens, breaks = np.zeros(present.shape, dtype=np.int32), np.zeros(present.shape, dtype=np.float32)
    tokens[present] = np.fromiter(map(row_of.__getitem__, running), np.int32, len(running))
    breaks[present] = _truths(chain.from_iterable(line.breaks for line in lines))
    return words, {"tokens": tokens.T, "breaks": breaks.T, "lengths": lengths}


def _truths(values: Iterable[bool]) -> NDArray[np.uint8]:
    return np.frombuffer(bytes(values), np.uint8)


def _letters(forms: list[str]) -> NDArray[np.int32]:
    half = LETTERS_PER_WORD // 2 - 1
    marked = [f"\2{form}\3" if len(form) <= 2 * half else f"\2{form[:half]}{form[-half:]}\3" for form in forms]
    points = np.array(marked, dtype=f"U{LETTERS_PER_WORD}").view(np.int32)
    return points.reshape(len(forms), LETTERS_PER_WORD) % LETTER_IDS


def select_tokens(encoded: Arrays, batch: list[int]) -> Arrays:
    lengths = encoded["lengths"][batch]
    of_tokens = {name: encoded[name][: lengths.max(), batch] for name in OF_TOKENS if name in encoded}
    return of_tokens | {"lengths": lengths, "vectors": encoded["vectors"]}


def select(encoded: Arrays, batch: list[int]) -> Arrays:
    """The inputs for some of the lines, with only the words that they use."""
    some = select_tokens(encoded, batch)
    is_used = np.bincount(some["tokens"].ravel()) > 0
    used, some["tokens"] = np.flatnonzero(is_used), (is_used.cumsum(dtype=np.int32) - 1)[some["tokens"]]
    return some | {name: encoded[name].take(used, axis=0) for name in OF_WORDS}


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
