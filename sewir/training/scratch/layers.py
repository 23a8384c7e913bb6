"""The networks in Keras. Time is the first axis of `tokens` and `breaks`, as it is on ONNX Runtime.

Keras stores weights under the names of attributes and of layer classes. Renaming `Reader`, `Transformer.Block` or an
attribute that holds a layer, or reordering a model's layers, stops packs' .weights.h5 files from loading.
"""

from functools import partial
from typing import Any

import keras
import numpy as np
from keras import layers, ops

from sewir.models.crf import FORBIDDEN, valid_moves
from sewir.models.features import CLITIC_LENGTHS, LETTER_IDS, LIST_FLAGS
from sewir.models.networks import MARKS
from sewir.training.recipe import IdentifierRecipe, ScratchSettings, SensitivityRecipe

VECTOR_SCALE = 6.0
LETTERS_PER_ROW = 8  # in a syllabary, a row of code points is one consonant with its vowels
PADDING = -1e4
_LIST_DROPOUT = 0.35  # most invented names come from the lists, but most real ones are on no list

_LONGEST_WAVE = 1000


class Reader(keras.Layer):  # type: ignore[misc]
    """The encoder of all the networks: it embeds each distinct word, then reads the sentences in both directions."""

    def __init__(
        self, settings: ScratchSettings, pieces: int, letter_filters: int, *, reads_entities: bool = False
    ) -> None:
        super().__init__()
        self.supports_masking = True
        self.reads_entities = reads_entities
        self.pieces = layers.Embedding(pieces, settings.piece_units)
        self.letter_filters = letter_filters
        if letter_filters:
            self.letters = layers.Embedding(LETTER_IDS, 32)
            self.letter_rows = layers.Embedding(LETTER_IDS // LETTERS_PER_ROW, 32)
            self.convolution = layers.Conv1D(letter_filters, 3, activation="relu")
        self.word = layers.Dense(settings.word_units, activation="tanh")
        self.family, self.cell = settings.family, settings.cell
        if self.family == "transformer":
            self.transformer = Transformer(settings)
        else:
            cell = partial(layers.LSTM, use_cudnn=False) if self.cell == "lstm" else layers.SimpleRNN
            self.lstm = layers.Bidirectional(cell(settings.units, return_sequences=True))
        self.drop_lightly = layers.Dropout(settings.dropout / 2)
        self.drop_word = layers.Dropout(settings.dropout / 4, noise_shape=(None, 1))
        self.drop_pieces = layers.Dropout(settings.dropout, noise_shape=(None, 1))
        self.drop_lists = layers.Dropout(_LIST_DROPOUT, noise_shape=(None, 1))

    def call(self, inputs: dict[str, Any], training: bool = False) -> tuple[Any, Any]:
        """Return each token's state, by line and then time, and a mask of the tokens that are not padding."""
        pieces = ops.sum(self.pieces(inputs["pieces"]), axis=1)
        listed, shapes = ops.split(inputs["flags"], [LIST_FLAGS], axis=1)
        parts = [
            self.drop_word(inputs["vectors"] * VECTOR_SCALE, training=training),
            ops.sign(self.drop_lists(listed, training=training)),
            shapes,
            self.drop_pieces(pieces, training=training),
        ]
        if self.letter_filters:
            letters = self.letters(inputs["letters"]) + self.letter_rows(inputs["letters"] // LETTERS_PER_ROW)
            parts.append(ops.max(self.convolution(letters), axis=1))
        words = self.word(self.drop_lightly(ops.concatenate(parts, axis=1), training=training))
        tokens = ops.take(words, ops.transpose(inputs["tokens"]), axis=0)
        present = ops.arange(ops.shape(tokens)[1])[None, :] < inputs["lengths"][:, None]
        parts = [self.drop_lightly(tokens, training=training), ops.transpose(inputs["breaks"])[:, :, None]]
        if self.reads_entities:
            parts.append(ops.transpose(inputs["entities"], (1, 0, 2)))
        if self.family == "transformer":
            context = self.transformer(ops.concatenate(parts, axis=2), present, training=training)
        else:
            context = self.lstm(ops.concatenate(parts, axis=2), mask=present)
        return ops.concatenate([ops.where(present[:, :, None], context, 0.0), tokens], axis=2), present


class CrfModel(keras.Model):  # type: ignore[misc]
    """A `Reader` under a CRF. Subclasses add a further output."""

    def __init__(self, settings: ScratchSettings, pieces: int, types: int, *, reads_entities: bool = False) -> None:
        super().__init__()
        tags = 1 + 2 * types
        self.reader = Reader(settings, pieces, letter_filters=96, reads_entities=reads_entities)
        self.drop = layers.Dropout(settings.dropout)
        self.tags = layers.Dense(tags)
        self.moves = self.add_weight(shape=(tags, tags), initializer="zeros")
        self._forbidden = np.where(valid_moves(tags), 0, FORBIDDEN).astype(np.float32)

    def transitions(self) -> Any:
        """Return the CRF's transition scores, with the invalid moves forbidden."""
        return self.moves + self._forbidden

    def read(self, inputs: dict[str, Any], training: bool) -> dict[str, Any]:
        """Return the emissions, the states that they come from, and the padding mask."""
        states, present = self.reader(inputs, training=training)
        states = self.drop(states, training=training)
        return {"emissions": self.tags(states), "states": states, "present": present}


class KerasTagger(CrfModel):
    """The tagger, which also predicts the lengths of a name's prefix and suffix."""

    def __init__(self, settings: ScratchSettings, pieces: int, types: int) -> None:
        super().__init__(settings, pieces, types)
        self.clitics = layers.Dense(2 * CLITIC_LENGTHS)

    def call(self, inputs: dict[str, Any], training: bool = False) -> dict[str, Any]:
        """Return the CRF's inputs and the logits of the clitic lengths."""
        outputs = self.read(inputs, training)
        return outputs | {"clitics": ops.stack(ops.split(self.clitics(outputs["states"]), 2, axis=2), axis=2)}


class KerasIdentifierNetwork(CrfModel):
    """The identifier network. Its input `entities` is the document's evidence."""

    def __init__(self, settings: IdentifierRecipe, pieces: int) -> None:
        super().__init__(settings, pieces, len(settings.types), reads_entities=True)
        self.marks = layers.Dense(len(MARKS), bias_initializer=keras.initializers.Constant(-2))

    def call(self, inputs: dict[str, Any], training: bool = False) -> dict[str, Any]:
        """Return the CRF's inputs and the logits of each token's marks."""
        outputs = self.read(inputs, training)
        return outputs | {"marks": self.marks(outputs["states"])}


class KerasSensitivityDetector(keras.Model):  # type: ignore[misc]
    """The sensitivity detector.

    Each word gives odds, which are added up. If the states were pooled instead, short sentences would score higher.
    """

    def __init__(self, settings: SensitivityRecipe, pieces: int) -> None:
        super().__init__()
        self.reader = Reader(settings, pieces, letter_filters=0, reads_entities=settings.reads_entities)
        self.drop = layers.Dropout(settings.dropout)
        self.sensitivity = layers.Dense(1 + len(settings.categories), bias_initializer=keras.initializers.Constant(-4))

    def call(self, inputs: dict[str, Any], training: bool = False) -> Any:
        """Return the logit that each sentence is sensitive, then one for each category."""
        states, present = self.reader(inputs, training=training)
        votes = self.sensitivity(self.drop(states, training=training))
        return ops.logsumexp(ops.where(present[:, :, None], votes, PADDING), axis=1)


class Transformer(keras.Layer):  # type: ignore[misc]
    """A small Transformer encoder with sinusoidal positions."""

    class Block(keras.Layer):  # type: ignore[misc]
        """One layer: self-attention, then a feed-forward network, each after a layer norm."""

        def __init__(self, settings: ScratchSettings) -> None:
            super().__init__()
            self.heads, self.units = settings.heads, settings.units
            self.scale = (settings.units // settings.heads) ** -0.5
            self.attention_norm, self.dense_norm = layers.LayerNormalization(), layers.LayerNormalization()
            self.query, self.key, self.value, self.join = (layers.Dense(settings.units) for _ in range(4))
            self.widen, self.narrow = layers.Dense(2 * settings.units, activation="relu"), layers.Dense(settings.units)
            self.drop = layers.Dropout(settings.dropout / 4)

        def call(self, values: Any, present: Any, training: bool = False) -> Any:
            """Return the states after this layer. `present` masks the padding."""
            normal, (lines, time, _) = self.attention_norm(values), ops.shape(values)
            by_head = (lines, time, self.heads, self.units // self.heads)
            query, key, value = (ops.reshape(layer(normal), by_head) for layer in (self.query, self.key, self.value))
            logits = ops.where(present[:, None, None], ops.einsum("lqhu,lkhu->lhqk", query, key) * self.scale, PADDING)
            mixed = ops.reshape(ops.einsum("lhqk,lkhu->lqhu", ops.softmax(logits), value), (lines, time, self.units))
            values += self.drop(self.join(mixed), training=training)
            return values + self.drop(self.narrow(self.widen(self.dense_norm(values))), training=training)

    def __init__(self, settings: ScratchSettings) -> None:
        super().__init__()
        self.heads = settings.heads
        self.entry = layers.Dense(settings.units)
        self.blocks = [self.Block(settings) for _ in range(settings.layers)]
        self.norm = layers.LayerNormalization()
        pairs, is_cosine = np.divmod(np.arange(settings.units), 2)
        self.frequencies = (_LONGEST_WAVE ** (-2 * pairs / settings.units)).astype(np.float32)
        self.phases = (is_cosine * np.pi / 2).astype(np.float32)

    def call(self, values: Any, present: Any, training: bool = False) -> Any:
        """Return each token's state in its context."""
        steps = ops.cast(ops.arange(ops.shape(values)[1]), "float32")
        values = self.entry(values) + ops.sin(steps[:, None] * self.frequencies + self.phases)
        for block in self.blocks:
            values = block(values, present, training=training)
        return self.norm(values)
