"""The shipped ONNX files against the shipped Keras weights."""

from itertools import product

import numpy as np
import pytest

pytest.importorskip("tensorflow")

from sewir.networks.crf import tag_probabilities
from sewir.networks.features import Line
from sewir.packs.registry import load_packs
from sewir.training.recipe import Recipe
from sewir.training.scratch.layers import Detector, Tagger

SENTENCES = ["ወ/ሮ አልማዝ ከበደ በአዳማ ሆስፒታል ታክመዋል ።", "Zerihun", "Mrs Almaz Kebede was arrested in Leeds on 5 May ."]


@pytest.mark.parametrize("language", ["am", "en"])
def test_onnx_gives_what_keras_gives(language):
    pack = load_packs()[language]
    networks, recipe = pack.networks, Recipe.model_validate(pack.networks.manifest.recipe)
    lines = [Line(words, [n % 3 == 2 for n in range(len(words))]) for words in map(str.split, SENTENCES)]
    inputs, pieces = networks.encoder.encode(lines), networks.encoder.pieces.get_piece_size()
    tagger = Tagger(recipe.tagger, pieces, len(recipe.tagger.types))
    detector = Detector(recipe.sensitivity, pieces)
    for model, name in ((tagger, "tagger"), (detector, "sensitivity")):
        model(inputs)
        model.load_weights(pack.folder / "models" / f"{name}.weights.h5")

    emissions, transitions, clitics = next(iter(networks.taggers.values())).network(inputs)
    expected = {name: np.array(values) for name, values in tagger(inputs).items()}
    present, odds = expected["present"], np.exp(expected["clitics"])
    np.testing.assert_allclose(emissions.swapaxes(0, 1)[present], expected["emissions"][present], atol=1e-3)
    np.testing.assert_allclose(clitics.swapaxes(0, 1)[present], (odds / odds.sum(3, keepdims=True))[present], atol=1e-3)
    np.testing.assert_allclose(transitions, tagger.transitions())
    np.testing.assert_allclose(
        networks.sensitivity(inputs)[0], 1 / (1 + np.exp(-np.array(detector(inputs)))), atol=1e-3
    )


def test_tag_probabilities_sum_over_all_sequences():
    random = np.random.default_rng(0)
    emissions, moves, lengths = random.normal(size=(4, 2, 3)), random.normal(size=(3, 3)), np.array([4, 2])
    probabilities = tag_probabilities(emissions, moves, lengths)
    for line, length in enumerate(lengths):
        steps, expected = range(length), np.zeros((length, 3))
        for tags in product(range(3), repeat=length):
            expected[steps, tags] += np.exp(emissions[steps, line, tags].sum() + moves[(0, *tags[:-1]), tags].sum())
        np.testing.assert_allclose(probabilities[:length, line], expected / expected.sum(1, keepdims=True))
