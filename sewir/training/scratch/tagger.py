"""Trains the tagger on corpora whose conventions differ.

Each corpus teaches the shipped CRF only what the recipe trusts it for, and a head of its own all that it has.
"""

from random import Random
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from sewir.corpora import LabelledText
from sewir.errors import ConfigurationError
from sewir.networks.features import Encoder
from sewir.networks.runtime import CLITIC_LENGTHS
from sewir.training.augment import distort, mingle, swap_names
from sewir.training.fit import Example, Report, fit, sample
from sewir.training.inventions import Inventor, read_templates
from sewir.training.layers import Tagger
from sewir.training.recipe import EntityCorpus, TaggerRecipe
from sewir.training.sources import Sources

_OWN_HEAD_WEIGHT = 0.5


class Convention:
    """Turns one corpus's labels into targets."""

    def __init__(self, corpus: EntityCorpus, own_tags: list[str], types: tuple[str, ...], first_column: int) -> None:
        if strange := {*corpus.untagged, *(kind for kinds in corpus.tags.values() for kind in kinds)} - {*types, "O"}:
            raise ConfigurationError(f"{corpus.file}: {', '.join(sorted(strange))} is not among the tagger's types")
        self.corpus = corpus
        self.columns = range(first_column, first_column + 1 + 2 * len(own_tags))
        self._own = {tag: first_column + 1 + 2 * n for n, tag in enumerate(own_tags)}
        self._kinds = np.array(["O", *np.repeat(types, 2)])

    def example(self, sentence: LabelledText, sources: Sources) -> Example:
        tokens, line = sources.tokenize(sentence.text)
        count = len(line.words)
        allowed = np.tile(np.isin(self._kinds, ("O", *self.corpus.untagged)), (count, 1))
        own = np.tile(np.array([self.columns.start, self.columns.start, self.columns.stop], dtype=np.int32), (count, 1))
        clitics = np.zeros((count, 2, CLITIC_LENGTHS), dtype=np.float32)
        for label in sentence.labels:
            if not (inside := tokens.touching(label.start, label.end)):
                continue
            first, kinds = inside[0], self.corpus.tags.get(label.tag, ())
            allowed[inside] = np.isin(self._kinds, kinds) if kinds else True
            if len(kinds) == 1:
                allowed[first, 2::2] = allowed[inside[1:], 1::2] = False
            own[inside, 0], own[first, 0] = self._own[label.tag] + 1, self._own[label.tag]
            if label.exact and kinds == ("PERSON",):
                clitics[first, 0, np.clip(label.start - tokens.starts[first], 0, CLITIC_LENGTHS - 1)] = 1
                clitics[inside[-1], 1, np.clip(tokens.ends[inside[-1]] - label.end, 0, CLITIC_LENGTHS - 1)] = 1
        return Example(line, {"allowed": allowed, "own": own, "clitics": clitics})


def train_tagger(
    recipe: TaggerRecipe, sources: Sources, encoder: Encoder, inventor: Inventor, random: Random, report: Report
) -> Tagger:
    corpora, columns = [], 0
    for corpus in recipe.corpora:
        sentences = sources.entity_sentences(corpus)
        own_tags = sorted({label.tag for sentence in sentences for label in sentence.labels})
        corpora.append((Convention(corpus, own_tags, recipe.types, columns), sentences))
        columns = corpora[-1][0].columns.stop
    inventor.learn_words(sentence for _, sentences in corpora for sentence in sentences)
    if recipe.templates:
        invented = Convention(recipe.templates, list(recipe.types), recipe.types, columns)
        templates, columns = read_templates(sources.path(recipe.templates.file)), invented.columns.stop

    def example(sentence: LabelledText, convention: Convention) -> Example:
        if random.random() < recipe.augment.mingle:
            sentence = mingle(sentence, convention.corpus, inventor, random)
        return convention.example(sentence._replace(text=distort(sentence.text, recipe.augment, random)), sources)

    def draw_epoch() -> list[Example]:
        examples = []
        for convention, sentences in corpora:
            for sentence in sample(sentences, convention.corpus.share, random):
                if random.random() < recipe.augment.swap:
                    sentence = swap_names(sentence, convention.corpus, inventor, random)
                examples.append(example(sentence, convention))
        if recipe.templates:
            drawn = sample(templates, recipe.templates.share, random)
            examples += [example(inventor.fill(template), invented) for template in drawn]
        return [example for example in examples if example.line.words]

    tagger = Tagger(recipe, encoder.pieces.get_piece_size(), len(recipe.types))
    own_heads = keras.layers.Dense(columns)

    def loss(inputs: dict[str, Any], targets: dict[str, Any]) -> Any:
        outputs = tagger(inputs, training=True)
        total = (
            _crf_loss(outputs["emissions"], tagger.transitions(), targets["allowed"], outputs["present"])
            + _OWN_HEAD_WEIGHT * _own_head_loss(own_heads(outputs["states"]), targets["own"], outputs["present"])
            - tf.reduce_sum(targets["clitics"] * tf.nn.log_softmax(outputs["clitics"]))
        )
        return total * 20 / recipe.batch_tokens

    fit([tagger, own_heads], loss, draw_epoch, encoder, recipe, random, report)
    return tagger


def _crf_loss(emissions: Any, transitions: Any, allowed: Any, present: Any) -> Any:
    """Minus the log probability of all the tag sequences that the labels allow."""
    weights = tf.nn.softmax(emissions) + 1e-12
    weights = tf.concat([weights, weights * tf.cast(allowed | ~present[:, :, None], tf.float32)], axis=0)
    moves = tf.exp(transitions)

    def advance(before: Any, weight: Any) -> Any:
        return (before / tf.reduce_sum(before, axis=1, keepdims=True)) @ moves * weight

    outside = tf.one_hot(tf.zeros(tf.shape(weights)[0], tf.int32), transitions.shape[0])
    reached = tf.scan(advance, tf.transpose(weights, (1, 0, 2)), outside)
    every, labelled = tf.split(tf.math.log(tf.reduce_sum(reached, axis=2)), 2, axis=1)
    return tf.reduce_sum((every - labelled) * tf.cast(tf.transpose(present), tf.float32))


def _own_head_loss(logits: Any, own: Any, present: Any) -> Any:
    """`own` holds each token's tag and the columns of its corpus's head."""
    columns = tf.range(logits.shape[2])
    logits = tf.where((own[:, :, 1:2] <= columns) & (columns < own[:, :, 2:]), logits, -1e4)
    losses = tf.nn.sparse_softmax_cross_entropy_with_logits(own[:, :, 0], logits)
    return tf.reduce_sum(losses * tf.cast(present, tf.float32))
