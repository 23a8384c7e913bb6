"""The shipped word vectors: memory-mapped int8 rows for frequent words, hashed subwords for the rest."""

import re
from collections.abc import Sequence
from itertools import repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

TABLE_FILE = "vectors.npy"
CAPITALS_FILE = "capitals.npy"
VOCABULARY_FILE = "vocabulary.txt"
PIECES_FILE = "pieces.model"

_LONGEST_WORD = 30
_DIGIT = re.compile(r"[1-9]")
_FNV_START, _FNV_PRIME = np.uint32(2166136261), np.uint32(16777619)


def without_digits(words: Sequence[str]) -> list[str]:
    """With 0 for every digit, as the networks read them."""
    return _DIGIT.sub("0", " ".join(words)).split(" ")


def normalise(words: Sequence[str]) -> list[str]:
    """The forms under which folded words stand in the vocabulary."""
    forms = _DIGIT.sub("0", " ".join(words).lower()).split(" ") if words else []
    return forms if max(map(len, forms), default=0) <= _LONGEST_WORD else [form[:_LONGEST_WORD] for form in forms]


class WordVectors:
    def __init__(self, folder: Path, subwords: tuple[int, int]) -> None:
        words = (folder / VOCABULARY_FILE).read_text(encoding="utf-8").split("\n")
        self.ranks = dict(zip(words, range(len(words)), strict=True))
        self.capitals: NDArray[np.float32] = np.load(folder / CAPITALS_FILE).astype(np.float32) / 127
        """How often each word has a capital inside a sentence."""
        table = np.asarray(np.load(folder / TABLE_FILE, mmap_mode="r"))
        self._words, self._buckets = table[: len(words)], table[len(words) :]
        self._subwords = subwords
        self.dimensions: int = table.shape[1]

    def ranks_of(self, forms: Sequence[str]) -> NDArray[np.int64]:
        """Each form's place by frequency, or -1."""
        return np.fromiter(map(self.ranks.get, forms, repeat(-1)), np.int64, len(forms))

    def look_up(self, forms: Sequence[str], ranks: NDArray[np.int64]) -> NDArray[np.float32]:
        """A vector of length one for each form."""
        vectors: NDArray[np.float32] = self._words.take(ranks, axis=0).astype(np.float32)
        if len(rare := np.flatnonzero(ranks < 0)):
            owners, hashes = subword_hashes([forms[i] for i in rare.tolist()], *self._subwords)
            firsts = np.searchsorted(owners, np.arange(len(rare)))
            vectors[rare] = np.add.reduceat(
                self._buckets.take(hashes % len(self._buckets), axis=0), firsts, dtype=np.int32
            )
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6
        return vectors


def subword_hashes(forms: Sequence[str], shortest: int, longest: int) -> tuple[NDArray[np.intp], NDArray[np.uint32]]:
    """FastText's hash (FNV-1a over signed UTF-8 bytes) of every subword of all forms at once, with its form's index."""
    data = np.frombuffer("".join(f"<{form}>" for form in forms).encode(), dtype=np.int8)
    letter_starts = np.flatnonzero((data & -64) != -128)
    widths = np.diff(letter_starts, append=len(data))
    owners = np.repeat(np.arange(len(forms)), [len(form) + 2 for form in forms])
    signed = data.astype(np.int32).view(np.uint32)
    count = len(owners)
    hashes = np.full((longest + 1, count), _FNV_START)
    whole = np.zeros((longest + 1, count), dtype=bool)
    letter_bytes = [(widths > n, signed.take(letter_starts + n, mode="clip")) for n in range(widths.max())]
    for length in range(1, min(longest, count) + 1):
        fitting = count - length + 1
        running = hashes[length - 1, :fitting]
        for present, byte in letter_bytes:
            running = np.where(present[length - 1 :], (running ^ byte[length - 1 :]) * _FNV_PRIME, running)
        hashes[length, :fitting] = running
        whole[length, :fitting] = (owners[:fitting] == owners[length - 1 :]) & (length >= shortest)
    positions, lengths = np.nonzero(whole.T)
    return owners[positions], hashes[lengths, positions]
