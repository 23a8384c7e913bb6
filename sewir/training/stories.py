"""Training of the story network, on labelled stories as the pack's own tagger and detector read them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import keras
import numpy as np
from keras import ops

from sewir.corpora import LabelledText
from sewir.corpora.stories import FACT, LEADS
from sewir.models.batch import Arrays
from sewir.models.features import LETTER_IDS
from sewir.models.story_network import POINTS_TO, PROTECTED_ROLES, ROLES, Operations, StoryNetwork, read_story
from sewir.pipeline import Pipeline
from sewir.policy.story import Story, stories_of
from sewir.policy.story_inputs import StoryInputs
from sewir.structure.layout import Layout
from sewir.training.data.examples import ProgressCallback, learning_rate
from sewir.training.recipe import StoryRecipe
from sewir.values import PERSON

_STORIES_AT_ONCE, _LETTER_UNITS = 16, 4
_WARM_UP = 0.05


def story_examples(texts: Sequence[LabelledText], pipeline: Pipeline, code: str) -> Iterator[Arrays]:
    """Yield the network's inputs and targets for each story, as the pack with a code reads it."""
    pack = next(pack for pack in pipeline.router.packs if pack.code == code)
    docs = pipeline.run_many((Layout.of([text.text]) for text in texts), pipeline.given())
    for text, doc in zip(texts, docs, strict=True):
        for story in stories_of(doc):
            yield StoryInputs(story).for_pack(pack) | _targets(story, text)


def _targets(story: Story, text: LabelledText) -> Arrays:
    """Carry the labels over to the mentions that were found. An entity that has no label is to stay."""
    doc, facts = story.doc, defaultdict[int, set[str]](set)
    roles, numbers = [ROLES.index("none")] * len(story.entities), defaultdict[int, set[str]](set)
    is_lead = np.zeros(len(roles), bool)
    for label in text.labels:
        start, end, (tag, _, number) = (
            doc.view.offset(label.start),
            doc.view.offset(label.end),
            label.tag.partition("/"),
        )
        if tag == FACT:
            facts[doc.sentence_at(start) - story.sentences.start].add(number)
            continue
        for mention in story.mentions:
            if (found := doc.links[mention.link].mention).start < end and start < found.end:
                if tag in LEADS:
                    is_lead[mention.entity] = True
                else:
                    roles[mention.entity] = min(roles[mention.entity], ROLES.index(tag))
                    numbers[mention.entity].add(number)
    named = set[str]().union(*numbers.values())
    told = [bool(facts[tie.sentence] & numbers[tie.person]) for tie in story.ties]
    sensitive = [(bool(facts[number]), bool(facts[number] - named)) for number in range(len(story.sentences))]
    is_protected, mentions = np.less(roles, len(PROTECTED_ROLES)), story.mentions
    may_lead = [mentions[own].type != PERSON and is_protected[mentions[other].entity] for own, other, _ in story.pairs]
    return {
        "is_hidden": (is_lead | is_protected).astype(np.float32),
        "may_lead": np.array(may_lead, np.float32),
        "role": np.array(roles),
        "is_fact": np.array(told, np.float32),
        "is_sensitive": np.array(sensitive, np.float32),
    }


def fit_stories(examples: Sequence[Arrays], settings: StoryRecipe, seed: int, report: ProgressCallback) -> StoryNetwork:
    """Train each of the networks from a seed of its own."""
    members, random = [], Random(seed)
    for member in range(settings.networks):
        keras.utils.set_random_seed(seed + member)
        model, order = StoryObjective(settings, examples[0]), list(examples)
        optimizer = keras.optimizers.AdamW(weight_decay=settings.weight_decay, global_clipnorm=2.0)
        # JAX would compile a step for each batch, since no two have one shape.
        model.compile(optimizer, jit_compile=False, run_eagerly=keras.backend.backend() == "jax")
        for epoch in range(settings.epochs):
            random.shuffle(order)
            for first in range(0, len(order), _STORIES_AT_ONCE):
                done = (epoch + first / len(order)) / settings.epochs
                optimizer.learning_rate = learning_rate(settings.learning_rate, done, _WARM_UP)
                model.train_on_batch(_joined(order[first : first + _STORIES_AT_ONCE]))
            report((member + (epoch + 1) / settings.epochs) / settings.networks)
        members.append({name: np.vstack(layer.get_weights()) for name, layer in model.named_layers.items()})
    return StoryNetwork(members)


def _joined(stories: Sequence[Arrays]) -> Arrays:
    """Put stories one after another, and move their indexes along."""
    joined = {}
    for name in stories[0]:
        parts = [story[name] for story in stories]
        if name in POINTS_TO:
            shifts = np.cumsum([0, *(len(story[POINTS_TO[name]]) for story in stories[:-1])])
            parts = [part + shift for part, shift in zip(parts, shifts, strict=True)]
        joined[name] = np.concatenate(parts)
    return joined


class StoryObjective(keras.Model, Operations):  # type: ignore[misc]
    """The network with its dropout and its loss."""

    library = ops

    def __init__(self, settings: StoryRecipe, sample: Arrays) -> None:
        """Read a sample, since a layer is made when it is first used."""
        super().__init__()
        self.units = settings.units
        self.named_layers: dict[str, Any] = {}
        self.drop = keras.layers.Dropout(settings.dropout)
        self.drop_word = keras.layers.Dropout(settings.dropout, noise_shape=(None, 1))
        read_story(self, sample)

    def dense(self, name: str, values: Any, units: int | None = None) -> Any:
        """Apply a linear layer."""
        if name not in self.named_layers:
            self.named_layers[name] = keras.layers.Dense(units or self.units)
        return self.named_layers[name](values)

    def dropout(self, values: Any) -> Any:
        """Set some values to zero."""
        return self.drop(values, training=True)

    def embed(self, name: str, ids: Any) -> Any:
        """Look up a row for each letter."""
        if name not in self.named_layers:
            self.named_layers[name] = keras.layers.Embedding(LETTER_IDS, _LETTER_UNITS)
        return self.named_layers[name](ids)

    def pool(self, values: Any, groups: Any, like: Any) -> Any:
        """Return each group's largest values."""
        return ops.maximum(ops.segment_max(values, groups, ops.shape(like)[0]), 0)

    def call(self, batch: dict[str, Any]) -> Any:
        """Return a batch's loss. A famous person may be hidden or kept."""
        logits = read_story(self, batch | {"vectors": self.drop_word(batch["vectors"], training=True)})

        def loss(name: str, targets: Any) -> Any:
            return ops.binary_crossentropy(targets, ops.reshape(logits[name], ops.shape(targets)), from_logits=True)

        counts = ops.cast(batch["role"] != ROLES.index("famous"), "float32")
        roles = ops.sparse_categorical_crossentropy(batch["role"], logits["roles"], from_logits=True)
        hidden = loss("hidden", batch["is_hidden"]) + 0.3 * loss("alone", batch["is_hidden"])
        facts = ops.sum(loss("facts", batch["is_fact"])) + 0.5 * ops.sum(loss("sensitive", batch["is_sensitive"]))
        # The labels don't say to which protected person a place leads, so the likeliest one counts.
        of_pairs, may_lead = ops.take(batch["mention_entities"], batch["pair_mentions"]), batch["may_lead"]
        likeliest = self.pool(ops.sigmoid(logits["leads"][:, 0]) * may_lead, of_pairs, counts)
        leads = ops.binary_crossentropy(batch["is_hidden"], likeliest) * self.pool(may_lead, of_pairs, counts)
        return (ops.sum(hidden * counts + 0.5 * (roles + leads)) + 0.5 * facts) / _STORIES_AT_ONCE

    def compute_loss(self, x: Any, y: Any, y_pred: Any, sample_weight: Any = None, training: bool = True) -> Any:
        """Pass on the loss."""
        return y_pred
