"""A pack's dictionary of the ordinary words that are too rare to have a vector. It is a Bloom filter."""

from collections.abc import Collection
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

DICTIONARY_FILE = "dictionary.npy"

_BITS_PER_WORD, _PROBES = 12, 8  # three other words in a thousand pass for listed ones
_STEP = 0x9E3779B1


class Dictionary:
    """Tells whether words in lower case are ordinary ones. A pack without the file has none."""

    def __init__(self, folder: Path) -> None:
        path = folder / DICTIONARY_FILE
        self._bytes: NDArray[np.uint8] = np.load(path) if path.exists() else np.zeros(1, np.uint8)

    def has(self, forms: Collection[str]) -> NDArray[np.bool_]:
        """Tell for each form whether it is in the dictionary."""
        bits = _bits(forms, 8 * len(self._bytes))
        return np.asarray((self._bytes[bits >> 3] >> (bits & 7) & 1).all(axis=0))


def write_dictionary(folder: Path, forms: Collection[str]) -> None:
    """Write a dictionary of some forms."""
    is_set = np.zeros(8 * (len(forms) * _BITS_PER_WORD // 8 + 1), bool)
    is_set[_bits(forms, len(is_set))] = True
    np.save(folder / DICTIONARY_FILE, np.packbits(is_set, bitorder="little"))


def _bits(forms: Collection[str], size: int) -> NDArray[np.int64]:
    hashes = np.fromiter(map(crc32, map(str.encode, forms)), np.uint32, len(forms))
    steps = (hashes * np.uint32(_STEP) >> 7).astype(np.int64)
    return np.asarray((np.arange(_PROBES)[:, None] * steps + hashes) % size)
