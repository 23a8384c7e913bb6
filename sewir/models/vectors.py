"""A pack's word vectors: memory-mapped int8 rows for frequent words, and hashed subwords for the rest."""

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
    """Return words with 0 for every digit, as the networks read them."""
    return _DIGIT.sub("0", " ".join(words)).split(" ")


def normalise(words: Sequence[str]) -> list[str]:
    """Return the forms under which normalized words stand in the vocabulary."""
    forms = _DIGIT.sub("0", " ".join(words).lower()).split(" ") if words else []
    return forms if max(map(len, forms), default=0) <= _LONGEST_WORD else [form[:_LONGEST_WORD] for form in forms]


class WordVectors:
    """The word2vec vocabulary of a pack, with its vectors."""

    def __init__(self, folder: Path, subwords: tuple[int, int]) -> None:
        words = (folder / VOCABULARY_FILE).read_text(encoding="utf-8").split("\n")
        self.ranks = dict(zip(words, range(len(words)), strict=True))
        self.capitals: NDArray[np.float32] = np.load(folder / CAPITALS_FILE).astype(np.float32) / 127
        """How often each word has a capital inside a sentence."""
        table = np.asarray(np.load(folder / TABLE_FILE, mmap_mode="r"))
        self._words, self._buckets = table[: len(words)], table[len(words) :]
        self._subwords = subwords
        self.dimensions: int = table.shape[1]

    def is_frequent(self, form: str) -> bool:
        """Tell whether a form is in the vocabulary and shows no number. Digits are all 0 there, unlike numerals."""
        return form in self.ranks and (form.isalpha() or form.isascii() or not any(map(str.isnumeric, form)))

    def ranks_of(self, forms: Sequence[str]) -> NDArray[np.int64]:
        """Return each form's rank by frequency, or -1 if the vocabulary lacks it."""
        return np.fromiter(map(self.ranks.get, forms, repeat(-1)), np.int64, len(forms))

    def look_up(self, forms: Sequence[str], ranks: NDArray[np.int64]) -> NDArray[np.float32]:
        """Return a vector of length one for each form."""
        vectors: NDArray[np.float32] = self._words.take(ranks, axis=0).astype(np.float32)
        if len(rare := np.flatnonzero(ranks < 0)):
            hashes, firsts = subword_hashes([forms[index] for index in rare.tolist()], *self._subwords)
            vectors[rare] = sum_rows(self._buckets, hashes % len(self._buckets), firsts)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6
        return vectors


def subword_hashes(forms: Sequence[str], shortest: int, longest: int) -> tuple[NDArray[np.uint32], NDArray[np.intp]]:
    """Return FastText's hash of every subword of the forms, and where each form's hashes begin.

    The hash is FNV-1a over signed UTF-8 bytes.
    """
    data = np.frombuffer(f"<{'><'.join(forms)}>".encode(), dtype=np.int8)
    sizes = np.fromiter(map(len, forms), np.intp, len(forms)) + 2
    ends = sizes.cumsum()
    is_whole = np.arange(ends[-1])[:, None] + np.arange(shortest, longest + 1) <= ends.repeat(sizes)[:, None]
    letters, lengths = np.nonzero(is_whole)
    offsets = np.append(np.flatnonzero((data & -64) != -128), len(data))
    starts = offsets[letters]
    widths = offsets[letters + lengths + shortest] - starts
    # Row n has the hash of the n bytes from each offset on.
    signed, hashes = data.astype(np.uint32), np.empty((widths.max(initial=0) + 1, len(data)), np.uint32)
    hashes[0] = _FNV_START
    for width in range(len(hashes) - 1):
        hashes[width + 1, : len(data) - width] = (hashes[width, : len(data) - width] ^ signed[width:]) * _FNV_PRIME
    return hashes.take(widths * len(data) + starts), np.searchsorted(letters, ends - sizes)


def sum_rows(table: NDArray[np.int8], rows: NDArray[np.uint32], firsts: NDArray[np.intp]) -> NDArray[np.int16]:
    """Add up the rows of a table for each word. A word's `rows` begin at its place in `firsts`."""
    return np.add.reduceat(table.take(rows, axis=0), firsts, dtype=np.int16)
