"""The features of a word, from which a network computes its state."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import chain, compress, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from sewir.models.batch import Arrays, Batch, Line
from sewir.models.dictionary import Dictionary
from sewir.models.vectors import PIECES_FILE, WordVectors, normalise

LETTER_IDS = 1024  # a letter is its code point modulo this
LETTERS_PER_WORD = 16
PIECES_PER_WORD = 6
LIST_FLAGS = 5
_WORD_START = "▁"
_SHAPES = (str.islower, str.istitle, str.isupper, str.isalpha, str.isdigit)
FLAGS = LIST_FLAGS + len(_SHAPES) + 4

OF_WORDS = ("vectors", "flags", "letters", "pieces")
OF_TOKENS = ("tokens", "breaks", "entities")
CLITIC_LENGTHS = 5


class Encoder:
    """Turns words into vectors, SentencePiece pieces, letters and flags."""

    def __init__(self, folder: Path, subwords: tuple[int, int], listed: Callable[[Sequence[str]], list[int]]) -> None:
        """Load the vectors and the pieces. `listed` gives each word a bit for each of the pack's lists that has it."""
        self.vectors = WordVectors(folder, subwords)
        self._dictionary = Dictionary(folder)
        self.pieces = SentencePieceProcessor(model_proto=(folder / PIECES_FILE).read_bytes())
        self._listed = listed

    def encode(self, lines: Sequence[Line]) -> Arrays:
        """Return all of a network's inputs for some lines, padded, as Keras takes them in training."""
        batch = Batch.of(lines)
        return self.encode_words(batch.words) | batch.padded()

    def encode_words(self, words: list[str]) -> Arrays:
        """Return the features of some words, with a row for each."""
        forms = normalise(words)
        ranks = self.vectors.ranks_of(forms)
        return {
            "vectors": self.vectors.look_up(forms, ranks),
            "flags": self._flags(words, forms, ranks),
            "letters": _letters(forms),
            "pieces": self._pieces(forms),
        }

    def flags(self, words: list[str]) -> NDArray[np.float32]:
        """Return for each word the lists that have it, its shape, and whether and how it is known to be used."""
        return self._flags(words, forms := normalise(words), self.vectors.ranks_of(forms))

    def _flags(self, words: list[str], forms: list[str], ranks: NDArray[np.int64]) -> NDArray[np.float32]:
        frequent, bits = ranks >= 0, np.array(self._listed(forms))
        known = frequent.copy()
        known[~frequent] = self._dictionary.has(list(compress(forms, (~frequent).tolist())))
        flags = [
            *(bits >> n & 1 for n in range(LIST_FLAGS)),
            *(_truths(map(shape, words)) for shape in _SHAPES),
            _truths(word[0].isupper() for word in words),
            known,
            frequent * (1 - np.log(ranks + 2) / 12),
            frequent * self.vectors.capitals[ranks],
        ]
        return np.array(flags, dtype=np.float32).T.copy()

    def _pieces(self, forms: list[str]) -> NDArray[np.int32]:
        cut = [ids[:PIECES_PER_WORD] for ids in self._cut(forms)]
        pieces = np.zeros((len(forms), PIECES_PER_WORD), dtype=np.int32)
        pieces[np.arange(PIECES_PER_WORD) < np.array(list(map(len, cut)))[:, None]] = list(chain.from_iterable(cut))
        return pieces

    def _cut(self, forms: list[str]) -> list[list[int]]:
        """Split words into pieces. Where that gives the same, they go in as one text: a list starts a thread."""
        text = " ".join(forms)
        if _WORD_START not in text and unicodedata.is_normalized("NFKC", text):
            ids = self.pieces.encode(text)
            if len(starts := np.flatnonzero(self._begins_a_word[ids]).tolist()) == len(forms):
                return [ids[start:end] for start, end in pairwise([*starts, len(ids)])]
        return list(map(self.pieces.encode, forms))

    @cached_property
    def _begins_a_word(self) -> NDArray[np.bool_]:
        return np.array([piece[0] == _WORD_START for piece in self.pieces.id_to_piece(list(range(len(self.pieces))))])


def _truths(values: Iterable[bool]) -> NDArray[np.uint8]:
    return np.frombuffer(bytes(values), np.uint8)


def _letters(forms: list[str]) -> NDArray[np.int32]:
    half = LETTERS_PER_WORD // 2 - 1
    marked = [f"\2{form}\3" if len(form) <= 2 * half else f"\2{form[:half]}{form[-half:]}\3" for form in forms]
    points = np.array(marked, dtype=f"U{LETTERS_PER_WORD}").view(np.int32)
    return points.reshape(len(forms), LETTERS_PER_WORD) % LETTER_IDS


def select(encoded: Arrays, lines: list[int]) -> Arrays:
    """Return the padded inputs for some of the lines, with only the words that they use."""
    lengths = encoded["lengths"][lines]
    some = {name: encoded[name][: lengths.max(), lines] for name in OF_TOKENS if name in encoded}
    is_used = np.bincount(some["tokens"].ravel()) > 0
    used, some["tokens"] = np.flatnonzero(is_used), (is_used.cumsum(dtype=np.int32) - 1)[some["tokens"]]
    return some | {"lengths": lengths} | {name: encoded[name].take(used, axis=0) for name in OF_WORDS}
