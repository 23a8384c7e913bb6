"""The two networks, in Keras. Time is the first axis of `tokens` and `breaks`, as on ONNX Runtime."""

from typing import Any

import keras
import numpy as np
from keras import layers, ops

from sewir.networks.features import LETTER_IDS
from sewir.networks.runtime import CLITIC_LENGTHS
from sewir.training.recipe import Fitting

VECTOR_SCALE = 6.0
LINEAR_SCALE = 6.0
LETTERS_PER_ROW = 8  # a row of Ethiopic is one consonant with its vowels
_FORBIDDEN = -30.0


class Reader(keras.Layer):  # type: ignore[misc]
    """Encodes each distinct word, then reads the sentences in both directions."""

    def __init__(self, settings: Fitting, pieces: int, letter_filters: int) -> None:
        super().__init__()
        self.pieces = layers.Embedding(pieces, 32)
        self.letter_filters = letter_filters
        if letter_filters:
            self.letters = layers.Embedding(LETTER_IDS, 32)
            self.letter_rows = layers.Embedding(LETTER_IDS // LETTERS_PER_ROW, 32)
            self.convolution = layers.Conv1D(letter_filters, 3, activation="relu")
        self.word = layers.Dense(settings.word_units, activation="tanh")
        self.lstm = layers.Bidirectional(layers.LSTM(settings.units, return_sequences=True))
        self.drop_lightly = layers.Dropout(settings.dropout / 2)
        self.drop_word = layers.Dropout(settings.dropout / 4, noise_shape=(None, 1))
        self.drop_pieces = layers.Dropout(settings.dropout, noise_shape=(None, 1))

    def call(self, inputs: dict[str, Any], training: bool = False) -> tuple[Any, Any]:
        """Each token's state, by line and then time, and which tokens are no padding."""
        pieces = ops.sum(self.pieces(inputs["pieces"]), axis=1)
        parts = [
            self.drop_word(inputs["vectors"] * VECTOR_SCALE, training=training),
            inputs["flags"],
            self.drop_pieces(pieces, training=training),
        ]
        if self.letter_filters:
            letters = self.letters(inputs["letters"]) + self.letter_rows(inputs["letters"] // LETTERS_PER_ROW)
            parts.append(ops.max(self.convolution(letters), axis=1))
        words = self.word(self.drop_lightly(ops.concatenate(parts, axis=1), training=training))
        tokens = ops.take(words, ops.transpose(inputs["tokens"]), axis=0)
        present = ops.arange(ops.shape(tokens)[1])[None, :] < inputs["lengths"][:, None]
        breaks = ops.transpose(inputs["breaks"])[:, :, None]
        context = self.lstm(
            ops.concatenate([self.drop_lightly(tokens, training=training), breaks], axis=2), mask=present
        )
        return ops.concatenate([context, tokens], axis=2), present


class Tagger(keras.Model):  # type: ignore[misc]
    def __init__(self, settings: Fitting, pieces: int, types: int) -> None:
        super().__init__()
        tags = 1 + 2 * types
        self.reader = Reader(settings, pieces, letter_filters=96)
        self.drop = layers.Dropout(settings.dropout)
        self.tags = layers.Dense(tags)
        self.clitics = layers.Dense(2 * CLITIC_LENGTHS)
        self.moves = self.add_weight(shape=(tags, tags), initializer="zeros")
        before, after = np.indices((tags, tags))
        goes_on_from_nothing = (after > 0) & (after % 2 == 0) & (before != after) & (before != after - 1)
        self._forbidden = (goes_on_from_nothing * _FORBIDDEN).astype(np.float32)

    def transitions(self) -> Any:
        return self.moves + self._forbidden

    def call(self, inputs: dict[str, Any], training: bool = False) -> dict[str, Any]:
        states, present = self.reader(inputs, training=training)
        states = self.drop(states, training=training)
        clitics = ops.stack(ops.split(self.clitics(states), 2, axis=2), axis=2)
        return {"emissions": self.tags(states), "clitics": clitics, "states": states, "present": present}


class Detector(keras.Model):  # type: ignore[misc]
    """Gives the logit that a sentence is sensitive, then one for each category.

    Beside the BiLSTM stands a linear model over word pieces. They learn apart, err apart, and then vote.
    """

    def __init__(self, settings: Fitting, pieces: int, categories: int) -> None:
        super().__init__()
        self.reader = Reader(settings, pieces, letter_filters=0)
        self.verdict = layers.Dense(1 + categories)
        self.linear = layers.Embedding(pieces, 1 + categories, embeddings_initializer="zeros")
        self.prior = self.add_weight(shape=(1 + categories,), initializer=keras.initializers.Constant(-2))
        self.drop = layers.Dropout(settings.dropout)

    def call(self, inputs: dict[str, Any], training: bool = False) -> dict[str, Any]:
        states, present = self.reader(inputs, training=training)
        strongest = ops.max(ops.where(present[:, :, None], states, -1.0), axis=1)
        deep = self.verdict(self.drop(strongest, training=training))
        is_piece = ops.cast(inputs["pieces"] > 0, "float32")[:, :, None]
        words = self.drop(ops.sum(self.linear(inputs["pieces"]) * is_piece, axis=1), training=training)
        tokens = ops.where(present[:, :, None], ops.take(words, ops.transpose(inputs["tokens"]), axis=0), 0.0)
        root_length = ops.sqrt(ops.cast(inputs["lengths"], "float32"))[:, None]
        wide = self.prior + LINEAR_SCALE * ops.sum(tokens, axis=1) / root_length
        return {"deep": deep, "wide": wide, "vote": (deep + wide) / 2}
