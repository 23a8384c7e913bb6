"""What the networks make of each word before they read its sentence. That depends on the word alone."""

import threading
from collections.abc import Sequence
from itertools import compress, repeat

import numpy as np
from numpy.typing import NDArray

from sewir.models.features import Arrays, Encoder, Line, tabulate
from sewir.models.onnx_network import Network
from sewir.models.vectors import without_digits

_MOST_WORDS = 1 << 15


class WordStates:
    """Keeps only words of the pack's vocabulary, and every digit as 0: nothing that is rare in a text stays behind."""

    def __init__(self, encoder: Encoder, networks: Sequence[Network], entity_types: int) -> None:
        self._encoder, self._networks, self._entity_types = encoder, networks, entity_types
        self._tables = [np.zeros((_MOST_WORDS, network.state_size), np.float32) for network in networks]
        self._rows: dict[str, int] = {}
        self._lock = threading.Lock()

    def encode(self, lines: Sequence[Line]) -> Arrays:
        """As `Encoder.encode`, with each network's states in place of the words' features."""
        words, encoded = tabulate(lines)
        words = without_digits(words)
        rows = np.fromiter(map(self._rows.get, words, repeat(-1)), np.intp, len(words))
        states = [table.take(rows, axis=0) for table in self._tables]
        if new := list(compress(words, (rows < 0).tolist())):
            # A product of matrices with one row takes another path, and may round differently.
            features = self._encoder.encode_words([*new, new[0]])
            fresh = [network.word_states(features, self._entity_types)[:-1] for network in self._networks]
            for of_network, values in zip(states, fresh, strict=True):
                of_network[rows < 0] = values
            self._keep(new, fresh)
        encoded["vectors"] = np.zeros((0, self._encoder.vectors.dimensions), np.float32)
        return encoded | {network.states_key: values for network, values in zip(self._networks, states, strict=True)}

    def _keep(self, words: list[str], states: list[NDArray[np.float32]]) -> None:
        vocabulary = self._encoder.vectors.ranks
        with self._lock:
            first = len(self._rows)
            places = {word: n for n, word in enumerate(words) if word.lower() in vocabulary and word not in self._rows}
            kept = list(places)[: _MOST_WORDS - first]
            for table, values in zip(self._tables, states, strict=True):
                table[first : first + len(kept)] = values[[places[word] for word in kept]]
            self._rows.update(zip(kept, range(first, first + len(kept)), strict=True))
