"""Prunes and quantizes trained vectors into the table that a pack ships."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sewir.models.vectors import CAPITALS_FILE, TABLE_FILE, VOCABULARY_FILE


def write_table(vectors: Any, capitals: Mapping[str, float], folder: Path) -> None:
    """Writes a row for each word of `capitals`, in its order, then one for each bucket of subwords."""
    words = np.stack([vectors[word] for word in capitals])
    # Only directions are read back, so no scale is stored. Buckets are summed, and so must share one.
    word_rows = _int8(words / np.abs(words).max(axis=1, keepdims=True))
    bucket_rows = _int8(vectors.vectors_ngrams / np.quantile(np.abs(vectors.vectors_ngrams), 0.9999))
    np.save(folder / TABLE_FILE, np.concatenate([word_rows, bucket_rows]))
    np.save(folder / CAPITALS_FILE, _int8(np.array(list(capitals.values()))))
    (folder / VOCABULARY_FILE).write_text("\n".join(capitals), encoding="utf-8", newline="\n")


def _int8(values: NDArray[np.floating[Any]]) -> NDArray[np.int8]:
    return np.asarray(np.round(np.clip(values, -1, 1) * 127), dtype=np.int8)
