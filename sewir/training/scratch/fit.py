"""The training loop that both networks share."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from sewir.networks.features import Arrays, Encoder, Line, batches
from sewir.training.recipe import Fitting

Report = Callable[[float], None]
"""Is told what share of a job is done."""

_WARM_UP = 0.03


class Example(NamedTuple):
    line: Line
    targets: Arrays


def fit(
    trained: Sequence[keras.Layer],
    loss: Callable[[dict[str, Any], dict[str, Any]], Any],
    draw_epoch: Callable[[], list[Example]],
    encoder: Encoder,
    settings: Fitting,
    random: Random,
    report: Report,
) -> None:
    """Minimises `loss(inputs, targets)`, and leaves the layers with the running average of their last weights."""
    optimizer = keras.optimizers.AdamW(
        settings.learning_rate, weight_decay=0.02, global_clipnorm=2.0, use_ema=True, ema_momentum=0.995
    )
    step = None
    for epoch in range(settings.epochs):
        examples = draw_epoch()
        random.shuffle(examples)
        groups = list(batches([len(example.line.words) for example in examples], settings.batch_tokens))
        random.shuffle(groups)
        for number, group in enumerate(groups):
            done = (epoch + (number + 1) / len(groups)) / settings.epochs
            inputs, targets = _collate([examples[index] for index in group], encoder)
            if step is None:
                loss(inputs, targets)  # builds the layers
                weights = [weight for layer in trained for weight in layer.trainable_variables]
                step = _compile(loss, optimizer, weights, inputs, targets)
            step(inputs, targets, settings.learning_rate * min(done / _WARM_UP, 1.1 - done))
            report(done)
    optimizer.finalize_variable_values(weights)


def _compile(loss: Callable[..., Any], optimizer: Any, weights: list[Any], inputs: Arrays, targets: Arrays) -> Any:
    def step(inputs: dict[str, Any], targets: dict[str, Any], rate: Any) -> None:
        optimizer.learning_rate.assign(rate)
        with tf.GradientTape() as tape:
            value = loss(inputs, targets)
        optimizer.apply([tf.convert_to_tensor(gradient) for gradient in tape.gradient(value, weights)], weights)

    def signature(arrays: Arrays, fixed: Callable[[str], int]) -> dict[str, Any]:
        return {
            name: tf.TensorSpec([None] * min(array.ndim, fixed(name)) + list(array.shape[fixed(name) :]), array.dtype)
            for name, array in arrays.items()
        }

    optimizer.build(weights)
    of_inputs = signature(inputs, lambda name: 2 if name in ("tokens", "breaks") else 1)
    return tf.function(step, input_signature=[of_inputs, signature(targets, lambda _: 2), tf.TensorSpec([])])


def _collate(examples: list[Example], encoder: Encoder) -> tuple[Arrays, Arrays]:
    targets = {name: _pad([example.targets[name] for example in examples]) for name in examples[0].targets}
    return encoder.encode([example.line for example in examples]), targets


def _pad(arrays: list[NDArray[Any]]) -> NDArray[Any]:
    padded = np.zeros((len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]), dtype=arrays[0].dtype)
    for row, array in zip(padded, arrays, strict=True):
        row[: len(array)] = array
    return padded


def sample(items: Sequence[Any], share: float, random: Random) -> list[Any]:
    """Each item `share` times on average."""
    return [*items] * int(share) + random.sample(items, round(len(items) * (share % 1)))
