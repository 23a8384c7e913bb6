"""Fits the identifier's weights by softmax regression with AdaGrad, and writes them beside the recipe."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import typer
from numpy.typing import NDArray

from sewir.config import load_yaml
from sewir.models.languages import BUCKETS, MODEL_FILE, MOST_EVIDENCE, Language, bounded, features, save_identifier
from sewir.training.language_id.examples import Example, ExampleDrawer
from sewir.training.language_id.recipe import LanguageRecipe

_BATCH, _LEARNING_RATE, _FIRST_SQUARES = 256, 0.15, 1.0
_ALONE = 0.5
_DROPOUT = 0.1  # of subwords, so that a word in a new spelling still counts


def train(recipe: Path, corpora: Path) -> None:
    """Train the language identifier."""
    settings = load_yaml(recipe, LanguageRecipe)
    weights = _fit(ExampleDrawer(settings, corpora).draw(), settings.epochs, np.random.default_rng(settings.seed))
    languages = [Language(language.code, language.name, language.foreign) for language in settings.classes]
    (path := recipe.parent / MODEL_FILE).parent.mkdir(exist_ok=True)
    save_identifier(path, weights, languages)


def _fit(by_class: Sequence[Sequence[Example]], epochs: int, random: np.random.Generator) -> NDArray[np.float32]:
    examples = [example for examples in by_class for example in examples]
    targets = np.eye(len(by_class), dtype=np.float32).repeat(list(map(len, by_class)), axis=0)
    weights = np.zeros((BUCKETS, len(by_class)), np.float32)
    squares = np.full_like(weights, _FIRST_SQUARES)
    for _ in range(epochs):
        for batch in np.array_split(random.permutation(len(examples)), len(examples) // _BATCH + 1):
            rows, gradient = _gradient(weights, [examples[index] for index in batch], targets[batch], random)
            squares[rows] += gradient**2
            weights[rows] -= _LEARNING_RATE * gradient / np.sqrt(squares[rows])
    return weights


def _gradient(
    weights: NDArray[np.float32], batch: Sequence[Example], targets: NDArray[np.float32], random: np.random.Generator
) -> tuple[NDArray[np.uint32], NDArray[np.float32]]:
    """The rows of the weights that a batch uses, and the loss's gradient for each."""
    firsts, buckets = features([word for example in batch for word in example])
    kept = ((random.random(len(buckets)) >= _DROPOUT) / (1 - _DROPOUT)).astype(np.float32)[:, None]
    sizes = np.array(list(map(len, batch)))
    words = bounded(np.add.reduceat(weights[buckets] * kept, firsts))
    errors = (_softmax(np.add.reduceat(words, sizes.cumsum() - sizes)) - targets).repeat(sizes, axis=0)
    # Each word also guesses alone. Otherwise it would learn nothing beside words that already decide.
    errors += _ALONE * (_softmax(words) - targets.repeat(sizes, axis=0))
    of_buckets = (errors * (1 - (words / MOST_EVIDENCE) ** 2)).repeat(np.diff(firsts, append=len(buckets)), axis=0)
    rows, places = np.unique(buckets, return_inverse=True)
    return rows, np.stack([np.bincount(places, column) for column in (of_buckets * kept).T], axis=1, dtype=np.float32)


def _softmax(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    odds = np.exp(scores)
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


if __name__ == "__main__":
    typer.run(train)
