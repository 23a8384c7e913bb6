"""The training loop that the Keras networks share. It runs on TensorFlow, or with KERAS_BACKEND=jax on JAX."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any

import keras
import numpy as np

from sewir.errors import ConfigurationError
from sewir.models.batch import Arrays, Line, by_length
from sewir.models.features import OF_TOKENS, OF_WORDS, select
from sewir.training.data.examples import (
    EpochHistory,
    Example,
    ProgressCallback,
    epoch_metrics,
    learning_rate,
    stack_targets,
)
from sewir.training.recipe import FitSettings

# Keras warns about its own recurrent layers, although they do skip the padding. The export's test checks that.
warnings.filterwarnings("ignore", ".*does not support masking")

_WARM_UP, _AVERAGED = 0.03, 0.1  # shares of all steps
_BATCH_LINES = 16384
_COMPILED_LENGTHS = (16, 28, 44, 72, 128, 512)


class Objective(keras.Model):  # type: ignore[misc]
    """A network with its loss.

    `call` takes a batch's inputs and targets, and returns the sums of `loss`, `correct` and `count`.
    """

    def __init__(self, target_samples: Arrays, settings: FitSettings) -> None:
        super().__init__()
        self.target_samples, self.settings = target_samples, settings

    def compute_loss(self, x: Any, y: Any, y_pred: Any, sample_weight: Any = None, training: bool = True) -> Any:
        """Scale the summed loss by the nominal batch size, so that every token weighs the same in every batch."""
        return y_pred["loss"] * 20 / self.settings.batch_tokens

    def compute_metrics(self, x: Any, y: Any, y_pred: Any, sample_weight: Any = None) -> Any:
        """Pass on the batch's sums, which `fit` adds up."""
        return y_pred


def fit(
    objective: Objective,
    draw_epoch: Callable[[], list[Example]],
    encode: Callable[[Sequence[Line]], Arrays],
    *,
    random: Random,
    report: ProgressCallback,
    after_epoch: Callable[[int], None] = lambda epoch: None,
) -> EpochHistory:
    """Train on freshly drawn examples in each epoch, and leave the layers with the running average of their weights."""
    settings, history = objective.settings, []
    for epoch in range(settings.epochs):
        examples, seen = draw_epoch(), 0
        sums: Counter[str] = Counter()
        random.shuffle(examples)
        for lines, batch in _batches(examples, encode, objective, random):
            if not objective.built:
                objective(batch)
                objective.compile(_optimizer(settings, examples), jit_compile=_is_compiled())
            done = (epoch + (seen := seen + lines) / len(examples)) / settings.epochs
            objective.optimizer.learning_rate = learning_rate(settings.learning_rate, done, _WARM_UP)
            sums.update(objective.train_on_batch(batch, return_dict=True))
            report(done)
        history.append(epoch_metrics(sums))
        after_epoch(epoch + 1)
    objective.optimizer.finalize_variable_values(objective.trainable_variables)
    return history


def load_weights(network: Any, sample: Arrays, path: Path) -> None:
    """Build a network on a sample input, and load a pack's stored weights into it."""
    network(sample)
    try:
        network.load_weights(path)
    except (OSError, ValueError):
        raise ConfigurationError(f"the pack's {path.name} is missing, or does not fit its manifest's recipe") from None


@contextmanager
def blended(network: Any, share: float | None) -> Iterator[None]:
    """Keep only a `share` of the change that the weights undergo in this block, so that they forget far less."""
    before = network.get_weights() if share else []
    yield
    if share:
        network.set_weights([old + share * (new - old) for old, new in zip(before, network.get_weights(), strict=True)])


def _optimizer(settings: FitSettings, epoch: list[Example]) -> Any:
    steps = settings.epochs * sum(len(example.line.words) for example in epoch) / settings.batch_tokens
    momentum = 1 - 1 / max(_AVERAGED * steps, 1)
    return keras.optimizers.AdamW(
        settings.learning_rate, weight_decay=0.02, global_clipnorm=2.0, use_ema=True, ema_momentum=momentum
    )


def _is_compiled() -> bool:
    return bool(keras.backend.backend() == "jax")


def _batches(
    examples: list[Example], encode: Callable[[Sequence[Line]], Arrays], objective: Objective, random: Random
) -> Iterator[tuple[int, Arrays]]:
    """Yield each batch with its number of lines. JAX compiles a step for each shape, so it gets only a few shapes."""
    most = objective.settings.batch_tokens
    for first in range(0, len(examples), _BATCH_LINES):
        chunk = examples[first : first + _BATCH_LINES]
        encoded, lengths = encode([example.line for example in chunk]), [len(example.line.words) for example in chunk]
        if _is_compiled():
            lengths = [next((room for room in _COMPILED_LENGTHS if room >= length), length) for length in lengths]
        groups = list(by_length(lengths, most, 0 if _is_compiled() else most))
        random.shuffle(groups)
        for group in groups:
            inputs, time, lines = select(encoded, group), lengths[group[-1]], len(group)
            if _is_compiled():
                inputs = _padded(inputs, time, lines := max(most // time, 1))
            targets = stack_targets([chunk[index] for index in group], objective.target_samples, lines, time)
            yield len(group), inputs | targets


def _padded(inputs: Arrays, time: int, lines: int) -> Arrays:
    shapes = dict.fromkeys(OF_WORDS, (time * lines + 1,)) | dict.fromkeys(OF_TOKENS, (time, lines))
    padded = {}
    for name, array in inputs.items():
        shape = shapes.get(name, (lines,))
        padded[name] = np.zeros((*shape, *array.shape[len(shape) :]), dtype=array.dtype)
        padded[name][tuple(map(slice, array.shape))] = array
    return padded
