"""Fits the networks' scores to held-out labels, so that 0.3 means three times in ten."""

from collections.abc import Callable, Iterable
from itertools import product
from typing import TypeVar

import numpy as np

from sewir.corpora import read_sentences
from sewir.models.manifest import Voter
from sewir.models.networks import Networks, rescale
from sewir.training.data.entities import Convention
from sewir.training.data.sources import Sources
from sewir.training.recipe import Recipe

_Choice = TypeVar("_Choice")
_TEMPERATURES: list[float] = np.arange(0.5, 3, 0.05).round(2).tolist()
_SLOPES, _SHIFTS = np.arange(0.3, 2, 0.05).round(2).tolist(), np.arange(-2, 2, 0.05).round(2).tolist()


def temperature(voter: Voter, networks: Networks, recipe: Recipe, sources: Sources) -> float:
    examples = []
    for corpus in recipe.calibration.entities:
        sentences = sources.entity_sentences(corpus)
        own_tags = sorted({label.tag for sentence in sentences for label in sentence.labels})
        convention = Convention(corpus, own_tags, recipe.tagger, 0)
        examples += [convention.example(sentence, sources) for sentence in sentences]
    if not examples:
        return 1
    lines = [example.line for example in examples]
    encoded = networks.encoder.encode(lines)
    scores = networks.load(voter).scores(lines, encoded)
    allowed = ~np.concatenate([one.targets["barred"] for one in examples])
    return _likeliest(_TEMPERATURES, lambda one: (scores.tagging(encoded["lengths"], one).tags * allowed).sum(axis=1))


def sensitivity_scale(networks: Networks, recipe: Recipe, sources: Sources) -> tuple[float, float]:
    """For networks that have none yet."""
    sentences = [one for name in recipe.calibration.sentences for one in read_sentences(sources.path(name))]
    if not sentences:
        return 1, 0
    lines = [sources.tokenize(sources.tokenizer.normalizer.view(one.text).text)[1] for one in sentences]
    chances, is_harmless = networks.read(lines).sensitivity[:, 0], np.array([not one.sensitive for one in sentences])
    return _likeliest(product(_SLOPES, _SHIFTS), lambda scale: np.abs(is_harmless - rescale(chances, *scale)))


def _likeliest(choices: Iterable[_Choice], chances_of_truth: Callable[[_Choice], object]) -> _Choice:
    return max(choices, key=lambda choice: np.log(np.asarray(chances_of_truth(choice)) + 1e-9).sum())
