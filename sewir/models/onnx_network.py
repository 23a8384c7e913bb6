"""Runs one network on ONNX Runtime.

A network first gives each word a state, which depends on that word alone. It then reads lines of those states.
"""

import re
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from sewir.errors import DetectionError
from sewir.failures import is_out_of_memory
from sewir.models.batch import Arrays, Batch, by_length, padded_positions
from sewir.models.features import Encoder

KNOWN_STATES, WORD_STATES = "known_states", "word_states"
"""The input that takes word states in place of words' features, and the output that gives them."""
TRANSITIONS = "transitions"

_TOKENS_AT_ONCE, _MOST_PADDING = 1024, 48
_WORDS_AT_ONCE = 128
_TYPES = {"tensor(float)": np.float32, "tensor(int32)": np.int32}


class Network:
    """An ONNX graph, with the encoder that makes its inputs. Threads may share it."""

    def __init__(self, path: Path, encoder: Encoder, evidence_size: int = 0) -> None:
        """`evidence_size` is the width of a batch's `evidence`, if the network reads any."""
        onnxruntime.disable_telemetry_events()  # for a program that imported it before Sewir
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # an arena would keep the memory of the largest batch
        options.enable_mem_pattern = False  # no two batches have one shape
        options.log_severity_level = 4
        self._name, self._encoder = path.stem, encoder
        graph = _with_word_states(path.read_bytes())
        try:
            self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        except Exception as error:
            raise self._failure(error) from error
        self._outputs = [node.name for node in self._session.get_outputs() if node.name != WORD_STATES]
        self._empty: Arrays = {
            node.name: np.zeros([size if isinstance(size, int) else 0 for size in node.shape], _TYPES[node.type])
            for node in self._session.get_inputs()
        }
        self._empty["vectors"] = np.zeros((0, encoder.vectors.dimensions), np.float32)
        # A graph always runs whole, so the features of words go in together with a line of one word.
        self._one_word = {"tokens": np.zeros((1, 1), np.int32), "breaks": np.zeros((1, 1), np.float32)}
        self._one_word |= {"lengths": np.ones(1, np.int32), "entities": np.zeros((1, 1, evidence_size), np.float32)}

    def word_states(self, features: Arrays) -> NDArray[np.float32]:
        """Return the state of each word, from what `Encoder.encode_words` gave."""
        count, states = len(features["flags"]), []
        for first in range(0, count, _WORDS_AT_ONCE):
            # A product of matrices with one row takes another path, and may round differently.
            rows = slice(first, first + _WORDS_AT_ONCE) if first < count - 1 else [first, first]
            inputs = {name: values[rows] for name, values in features.items()}
            states += self._run([WORD_STATES], self._one_word | inputs)
        return np.concatenate(states)[:count]

    def read(self, batch: Batch) -> Arrays:
        """Return the outputs by name: the transitions, and the others with a row for each token or each line."""
        if (states := batch.states.get(self)) is None:
            states = self.word_states(self._encoder.encode_words(batch.words))
        size, breaks, lengths = len(batch.tokens), batch.breaks.astype(np.float32), batch.lengths.astype(np.int32)
        results: Arrays = {}
        for lines in map(np.array, by_length(lengths.tolist(), _TOKENS_AT_ONCE, _MOST_PADDING)):
            at = padded_positions(batch.starts[lines], batch.lengths[lines])
            inputs = {
                KNOWN_STATES: states.take(batch.tokens.take(at.ravel()), axis=0),
                "tokens": np.arange(at.size, dtype=np.int32).reshape(at.shape),
                "breaks": breaks.take(at),
                "lengths": lengths[lines],
            }
            if batch.evidence is not None:
                inputs["entities"] = batch.evidence.take(at, axis=0)
            for name, output in zip(self._outputs, self._run(self._outputs, inputs), strict=True):
                if name == TRANSITIONS:
                    results[name] = output
                    continue
                # The last row takes what the padding gives.
                rows, places = (size, at) if output.ndim > 2 else (len(lengths), lines)
                if name not in results:
                    results[name] = np.zeros((rows + 1, *output.shape[places.ndim :]), np.float32)
                results[name][places] = output
        if not all(np.isfinite(values).all() for values in (states, *results.values())):
            raise DetectionError(f"the {self._name} network gave no number")
        return {name: values if name == TRANSITIONS else values[:-1] for name, values in results.items()}

    def _run(self, outputs: list[str], inputs: Arrays) -> list[NDArray[Any]]:
        try:
            return list(self._session.run(outputs, {name: inputs.get(name, v) for name, v in self._empty.items()}))
        except Exception as error:
            raise self._failure(error) from error

    def _failure(self, error: Exception) -> DetectionError:
        fate = "ran out of memory" if is_out_of_memory(error) else f"failed with {type(error).__name__}"
        return DetectionError(f"the {self._name} network {fate}")


def _with_word_states(graph: bytes) -> bytes:
    """Migrate a graph from the earliest packs, which neither takes nor gives word states.

    The states are the tables that it looks tokens up in. These are renamed and set side by side, joined with the known
    states, and split again under their old names. The plain install has no library that edits ONNX, but protocol
    buffers merge when they are concatenated.
    """
    known, given = KNOWN_STATES.encode(), WORD_STATES.encode()
    if known in graph:
        return graph

    def field(number: int, *parts: bytes) -> bytes:
        size = sum(map(len, parts))
        return bytes([number << 3 | 2, *([size] if size < 128 else [size & 127 | 128, size >> 7])]) + b"".join(parts)

    def node(operator: bytes, inputs: list[bytes], outputs: list[bytes], attribute: bytes, value: int) -> bytes:
        names = [*(field(1, name) for name in inputs), *(field(2, name) for name in outputs)]
        return field(1, *names, field(4, operator), field(5, field(1, attribute), bytes([24, value, 160, 1, 2])))

    tables = re.findall(rb"\n.([A-Z][A-Za-z]+_[0-9]+)\n\x06tokens", graph, re.DOTALL)
    renamed, widths = [name.lower() for name in tables], [name + b"_width" for name in tables]
    for old, new in zip(tables, renamed, strict=True):
        graph = graph.replace(field(2, old), field(2, new), 1)
    matrix = field(2, field(1, b"\x08\x01", field(2, field(1), field(1))))  # of floats, with two axes of any size
    return graph + field(
        7,
        *(node(b"Shape", [table], [width], b"start", 1) for table, width in zip(renamed, widths, strict=True)),
        node(b"Concat", widths, [b"widths"], b"axis", 0),
        node(b"Concat", renamed, [given], b"axis", 1),
        node(b"Concat", [known, given], [b"states"], b"axis", 0),
        node(b"Split", [b"states", b"widths"], tables, b"axis", 1),
        field(11, field(1, known), matrix),
        field(12, field(1, given), matrix),
    )
