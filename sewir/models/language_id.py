"""The language identifier: each word gives evidence for each language, from its hashed subwords."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from sewir.config import folder_of
from sewir.errors import ConfigurationError
from sewir.models.vectors import normalise, subword_hashes, sum_rows

MODEL_FILE = "models/language_id.npz"
NO_LANGUAGE = "none"
"""The class of names, codes and program text."""
OTHER_LANGUAGE = "other"
MOST_EVIDENCE = 3.0
"""What one word can give a language, as log odds."""
BUCKETS = 2**18

_SUBWORDS = 2, 5
_STEPS = 40  # of a stored weight, in one unit of log odds
_CAPITALS = np.uint32(0x9E3779B9)


class LanguageLabel(NamedTuple):
    """One of the languages that the identifier tells apart."""

    code: str
    name: str
    is_foreign: bool
    """Whether its text can be read only by a pack with its code."""


class LanguageIdentifier:
    """Scores words by language. A text's scores are the sums of its words', as log probabilities up to a constant."""

    def __init__(self, path: Path) -> None:
        try:
            with np.load(path) as model:
                self._weights: NDArray[np.int8] = model["weights"]
                self.languages = list(map(LanguageLabel, *(model[key].tolist() for key in LanguageLabel._fields)))
        except (OSError, ValueError, BadZipFile):
            raise ConfigurationError(f"{path} is missing or damaged; reinstall Sewir") from None

    def scores(self, words: Sequence[str]) -> NDArray[np.float32]:
        """Return a row for each normalized word, with a column for each language."""
        firsts, buckets = features(words)
        sums = sum_rows(self._weights, buckets, firsts)
        return bounded(np.divide(sums, _STEPS, dtype=np.float32))


@cache
def language_identifier() -> LanguageIdentifier:
    """Load the identifier that comes with Sewir, once."""
    return LanguageIdentifier(folder_of("sewir.langs") / "language_id" / MODEL_FILE)


def features(words: Sequence[str]) -> tuple[NDArray[np.intp], NDArray[np.uint32]]:
    """Return where each word's buckets begin, and the buckets. A word with a capital, often a name, has its own."""
    hashes, firsts = subword_hashes(normalise(words), *_SUBWORDS)
    have_capitals = np.fromiter((word[0].isupper() for word in words), np.uint32, len(words))
    return firsts, (hashes + (_CAPITALS * have_capitals).repeat(np.diff(firsts, append=len(hashes)))) % BUCKETS


def bounded(sums: NDArray[np.float32]) -> NDArray[np.float32]:
    """Limit each word's evidence, so that no single odd word decides."""
    return np.asarray(MOST_EVIDENCE * np.tanh(sums / MOST_EVIDENCE))


def save_identifier(path: Path, weights: NDArray[np.float32], languages: Sequence[LanguageLabel]) -> None:
    """Write the file that `LanguageIdentifier` reads."""
    codes, names, are_foreign = zip(*languages, strict=True)
    rounded = np.round(weights * _STEPS).clip(-127, 127).astype(np.int8)
    np.savez_compressed(path, weights=rounded, code=codes, name=names, is_foreign=are_foreign)
