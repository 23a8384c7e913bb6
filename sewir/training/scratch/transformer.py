"""A small Transformer encoder with sinusoidal positions."""

from typing import Any

import keras
import numpy as np
from keras import layers, ops

from sewir.training.recipe import Scratch

_LONGEST_WAVE = 1000


class Block(keras.Layer):  # type: ignore[misc]
    def __init__(self, settings: Scratch) -> None:
        super().__init__()
        self.heads, self.units = settings.heads, settings.units
        self.scale = (settings.units // settings.heads) ** -0.5
        self.attention_norm, self.dense_norm = layers.LayerNormalization(), layers.LayerNormalization()
        self.query, self.key, self.value, self.join = (layers.Dense(settings.units) for _ in range(4))
        self.widen, self.narrow = layers.Dense(2 * settings.units, activation="relu"), layers.Dense(settings.units)
        self.drop = layers.Dropout(settings.dropout / 4)

    def call(self, values: Any, present: Any, training: bool = False) -> Any:
        normal, (lines, time, _) = self.attention_norm(values), ops.shape(values)
        by_head = (lines, time, self.heads, self.units // self.heads)
        query, key, value = (ops.reshape(layer(normal), by_head) for layer in (self.query, self.key, self.value))
        odds = ops.where(present[:, None, None], ops.einsum("lqhu,lkhu->lhqk", query, key) * self.scale, -1e4)
        mixed = ops.reshape(ops.einsum("lhqk,lkhu->lqhu", ops.softmax(odds), value), (lines, time, self.units))
        values += self.drop(self.join(mixed), training=training)
        return values + self.drop(self.narrow(self.widen(self.dense_norm(values))), training=training)


class Transformer(keras.Layer):  # type: ignore[misc]
    def __init__(self, settings: Scratch) -> None:
        super().__init__()
        self.heads = settings.heads
        self.entry = layers.Dense(settings.units)
        self.blocks = [Block(settings) for _ in range(settings.layers)]
        self.norm = layers.LayerNormalization()
        pairs, is_cosine = np.divmod(np.arange(settings.units), 2)
        self.frequencies = (_LONGEST_WAVE ** (-2 * pairs / settings.units)).astype(np.float32)
        self.phases = (is_cosine * np.pi / 2).astype(np.float32)

    def call(self, values: Any, present: Any, training: bool = False) -> Any:
        steps = ops.cast(ops.arange(ops.shape(values)[1]), "float32")
        values = self.entry(values) + ops.sin(steps[:, None] * self.frequencies + self.phases)
        for block in self.blocks:
            values = block(values, present, training=training)
        return self.norm(values)
