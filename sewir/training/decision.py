"""Training of the name decision, on texts whose labels the tagger has not seen."""

from collections.abc import Iterator, Sequence
from random import Random

import keras
import numpy as np
from numpy.typing import NDArray

from sewir.corpora import LabelledText
from sewir.detect.name_evidence import name_evidence
from sewir.detect.tagging import tag
from sewir.models.decision import NameDecision
from sewir.packs.pack import FAST
from sewir.structure.cells import divided
from sewir.structure.layout import Layout
from sewir.text.router import Router
from sewir.training.data.augmentation import distort, joined, one_cell, swap_names
from sewir.training.data.generator import TextGenerator
from sewir.training.data.sources import CorpusLoader
from sewir.training.recipe import Recipe

_TEXTS_AT_ONCE, _BATCH_ROWS = 512, 256
_JOINED = 4

_Examples = tuple[NDArray[np.float64], NDArray[np.bool_]]


def decision_texts(recipe: Recipe, sources: CorpusLoader, random: Random) -> list[LabelledText]:
    """Return the held-out texts with their persons: as they are, and in further draws with other names and layouts.

    They also come joined, repeated and in pieces, so that it knows long and short texts, with many names, one or none.
    """
    generator, draws, texts = TextGenerator(sources, recipe.tagger.augment, random), recipe.decision.draws, []
    for corpus in recipe.tagger.corpora:
        generator.learn_from(corpus, held_out := sources.held_out_texts(corpus))
        for text in held_out:
            text = text._replace(labels=[label for label in text.labels if corpus.tags.get(label.tag) == ("PERSON",)])
            texts += [text] * (draws - draws // 2)
            texts += [swap_names(text, corpus, generator, random) for _ in range(draws // 2)]
    texts = [text._replace(text=distort(text.text, recipe.tagger.augment, random)) for text in texts]
    groups = texts, [text for text in texts if not text.labels]
    several = [joined(random.sample(some, _JOINED), "\n\n") for some in groups for _ in range(len(some) // _JOINED**2)]
    several += [joined([text] * random.randint(2, 8), "\n") for text in texts[:: 3 * _JOINED]]  # repeats prove nothing
    return texts + several + [one_cell(text, random) for text in texts if "\n" in text.text for _ in range(2)]


def decision_examples(texts: Sequence[LabelledText], router: Router, code: str) -> Iterator[_Examples]:
    """Yield in batches the evidence on the candidates that one pack reads, and whether each is in a name."""
    for first in range(0, len(texts), _TEXTS_AT_ONCE):
        some = texts[first : first + _TEXTS_AT_ONCE]
        layouts = (Layout.of([text.text]) for text in some)
        docs = router.route_batch([divided(layout) or layout for layout in layouts], refuse=False)
        if not (evidence := name_evidence(docs, tag(docs, FAST))):
            continue
        are_names = [np.zeros(len(doc.ids), bool) for doc in docs]
        for doc, text, is_name in zip(docs, some, are_names, strict=True):
            for label in text.labels:
                is_name[doc.tokens.touching(doc.view.offset(label.start), doc.view.offset(label.end))] = True
        is_own = np.array([bool(pack and pack.code == code) for pack in docs[0].vocabulary.distinct_packs])
        yield evidence.rows[is_own[evidence.packs]], np.concatenate(are_names)[evidence.tokens[is_own[evidence.packs]]]


def fit_decision(batches: Sequence[_Examples], recipe: Recipe) -> NameDecision:
    """Fit the decision by its likelihood, which also calibrates it. The penalty keeps it near the tagger."""
    keras.utils.set_random_seed(recipe.seed)
    settings, (rows, labels) = recipe.decision, map(np.concatenate, zip(*batches, strict=True))
    mean, scale = rows.mean(axis=0), np.maximum(rows.std(axis=0), 0.3)
    evidence, odds = keras.Input(rows.shape[1:]), keras.Input((1,))
    penalty = keras.regularizers.L2(settings.penalty)
    hidden = keras.layers.Dense(settings.units, activation="tanh", kernel_regularizer=penalty)
    output = keras.layers.Dense(1, kernel_regularizer=penalty)
    model = keras.Model([evidence, odds], odds + output(hidden(evidence)))
    steps = settings.epochs * -(-len(rows) // _BATCH_ROWS)
    optimizer = keras.optimizers.Adam(keras.optimizers.schedules.CosineDecay(0.005, steps))
    model.compile(optimizer, keras.losses.BinaryCrossentropy(from_logits=True))
    inputs = [((rows - mean) / scale).astype(np.float32), rows[:, :1].astype(np.float32)]
    model.fit(inputs, labels.astype(np.float32), batch_size=_BATCH_ROWS, epochs=settings.epochs, verbose=0)
    weights, bias = hidden.get_weights()
    unscaled = weights / scale[:, None], bias - mean / scale @ weights
    return NameDecision(*(array.astype(np.float32) for array in (*unscaled, *output.get_weights())))
