"""Calibration of the networks' scores on held-out labels, so that 0.3 means three times in ten."""

from collections.abc import Callable, Iterable
from itertools import product
from typing import TypeVar

import numpy as np

from sewir.corpora import read_sentences
from sewir.models.batch import Batch
from sewir.models.manifest import Voter
from sewir.models.networks import Networks, rescale
from sewir.training.data.entities import LabelScheme
from sewir.training.data.sources import CorpusLoader
from sewir.training.recipe import Recipe

_Choice = TypeVar("_Choice")
_TEMPERATURES: list[float] = np.arange(0.5, 3, 0.05).round(2).tolist()
_SLOPES, _SHIFTS = np.arange(0.3, 2, 0.05).round(2).tolist(), np.arange(-2, 2, 0.05).round(2).tolist()


def temperature(voter: Voter, networks: Networks, recipe: Recipe, sources: CorpusLoader) -> float:
    """Return the temperature at which a tagger gives the held-out entities the highest likelihood."""
    examples = []
    for corpus in recipe.calibration.entities:
        sentences = sources.entity_sentences(corpus)
        corpus_tags = sorted({label.tag for sentence in sentences for label in sentence.labels})
        scheme = LabelScheme(corpus, corpus_tags, recipe.tagger, 0)
        examples += [scheme.example(sentence, sources) for sentence in sentences]
    if not examples:
        return 1
    lines = [example.line for example in examples]
    batch = Batch.of(lines)
    scores = networks.load(voter).scores(batch)
    allowed = ~np.concatenate([example.targets["forbidden"] for example in examples])
    return _most_likely(_TEMPERATURES, lambda value: (scores.tagging(batch.lengths, value).tags * allowed).sum(axis=1))


def sensitivity_scale(networks: Networks, recipe: Recipe, sources: CorpusLoader) -> tuple[float, float]:
    """Return the slope and the shift of Platt's scaling, for a detector that is not yet scaled."""
    sentences = [sentence for name in recipe.calibration.sentences for sentence in read_sentences(sources.path(name))]
    if not sentences:
        return 1, 0
    lines = [sources.tokenize(sources.tokenizer.normalizer.view(sentence.text).text)[1] for sentence in sentences]
    probabilities, is_harmless = (
        networks.predict(lines).sensitivity[:, 0],
        np.array([not sentence.sensitive for sentence in sentences]),
    )
    return _most_likely(product(_SLOPES, _SHIFTS), lambda scale: np.abs(is_harmless - rescale(probabilities, *scale)))


def _most_likely(choices: Iterable[_Choice], probabilities_of_labels: Callable[[_Choice], object]) -> _Choice:
    return max(choices, key=lambda choice: np.log(np.asarray(probabilities_of_labels(choice)) + 1e-9).sum())
