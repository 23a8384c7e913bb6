"""Trains the sentence sensitivity detector."""

from random import Random
from typing import Any

import numpy as np
import tensorflow as tf

from sewir.corpora import LabelledSentence, read_sentences
from sewir.errors import InputError
from sewir.networks.features import Line
from sewir.networks.runtime import Networks
from sewir.training.augment import distort
from sewir.training.fit import Example, Report, fit, sample
from sewir.training.inventions import Inventor, read_templates
from sewir.training.layers import Detector
from sewir.training.recipe import Recipe
from sewir.training.sources import Sources

_CATEGORY_WEIGHT = 0.5
_FRAGMENTS, _LONGEST_FRAGMENT = 0.3, 8


def train_detector(
    recipe: Recipe, sources: Sources, networks: Networks, inventor: Inventor, random: Random, report: Report
) -> Detector:
    settings, encoder = recipe.sensitivity, networks.encoder
    sentences = [sentence for name in settings.corpora for sentence in read_sentences(sources.path(name))]
    if settings.stand_off:
        sentences += sources.stand_off_sentences(settings.stand_off)
    sentences = [sentence._replace(text=sources.tokenizer.folder.view(sentence.text).text) for sentence in sentences]
    rows = read_templates(sources.path(settings.templates)) if settings.templates else []
    templates = [LabelledSentence.of(text, codes) for codes, _, text in (row.partition("\t") for row in rows)]
    if strange := {c for sentence in sentences + templates for c in sentence.categories} - {*settings.categories}:
        raise InputError(f"the category {min(strange)} is not among the recipe's")

    def example(sentence: LabelledSentence) -> Example:
        truths = [sentence.sensitive, *(category in sentence.categories for category in settings.categories)]
        _, line = sources.tokenize(distort(sentence.text, recipe.tagger.augment, random))
        return Example(line, {"truths": np.array(truths, dtype=np.float32)})

    def draw_epoch() -> list[Example]:
        drawn = sample(templates, settings.template_share, random)
        invented = [template._replace(text=inventor.fill(template.text).text) for template in drawn]
        examples = [example(sentence) for sentence in sentences + invented if sentence.text.strip()]
        harmless = [one for one in examples if not one.targets["truths"][0]]
        examples += [_fragment(one, random) for one in sample(harmless, _FRAGMENTS, random)]
        lines = networks.without_names([one.line for one in examples])
        return [one._replace(line=line) for one, line in zip(examples, lines, strict=True)]

    detector = Detector(settings, encoder.pieces.get_piece_size(), len(settings.categories))
    weights = tf.constant([1.0] + [_CATEGORY_WEIGHT] * len(settings.categories))

    def loss(inputs: dict[str, Any], targets: dict[str, Any]) -> Any:
        losses = tf.nn.sigmoid_cross_entropy_with_logits(targets["truths"], detector(inputs, training=True))
        return tf.reduce_sum(losses * weights) * 20 / settings.batch_tokens

    fit([detector], loss, draw_epoch, encoder, settings, random, report)
    return detector


def _fragment(example: Example, random: Random) -> Example:
    """Headings, labels and greetings are far shorter than the corpora's sentences."""
    words, breaks = example.line
    first = random.randrange(len(words))
    part = slice(first, first + random.randint(1, _LONGEST_FRAGMENT))
    return example._replace(line=Line(words[part], breaks[part]))
