"""The shipped ONNX files against the shipped Keras weights."""

import shutil
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

pytest.importorskip("tensorflow")

import h5py
import keras
import onnx

from sewir.models.batch import Batch, Line
from sewir.models.crf import tag_probabilities
from sewir.models.networks import Networks
from sewir.models.onnx_network import Network
from sewir.packs.pack import load_packs
from sewir.training.recipe import Recipe, ScratchSettings
from sewir.training.scratch.export import export_tagger
from sewir.training.scratch.layers import KerasIdentifierNetwork, KerasSensitivityDetector, KerasTagger

pytestmark = pytest.mark.heavy

SENTENCES = ["ወ/ሮ አልማዝ ከበደ በአዳማ ሆስፒታል ታክመዋል ።", "Zerihun", "Mrs Almaz Kebede was arrested in Leeds on 5 May ."]
IN_INT8 = 0.25  # of scores that span more than 10


@pytest.mark.parametrize("language", ["am", "en"])
def test_onnx_gives_what_keras_gives(language):
    pack = load_packs()[language]
    networks, recipe = pack.networks, Recipe.model_validate(pack.networks.manifest.recipe)
    lines = [Line(words, [n % 3 == 2 for n in range(len(words))]) for words in map(str.split, SENTENCES)]
    batch, pieces = Batch.of(lines), networks.encoder.pieces.get_piece_size()
    batch = networks.for_detector(batch, networks.tag(batch).tags)
    inputs = networks.encoder.encode_words(batch.words) | batch.padded()
    tagger = KerasTagger(recipe.tagger, pieces, len(recipe.tagger.types))
    detector = KerasSensitivityDetector(recipe.sensitivity, pieces)
    for model, name in ((tagger, "tagger"), (detector, "sensitivity")):
        model(inputs)
        model.load_weights(pack.folder / "models" / f"{name}.weights.h5")

    emissions, transitions, clitics = next(iter(networks.taggers.values())).scores(batch)
    expected = {name: np.array(values) for name, values in tagger(inputs).items()}
    present, odds = expected["present"], np.exp(expected["clitics"])
    np.testing.assert_allclose(emissions, expected["emissions"][present], atol=IN_INT8)
    np.testing.assert_allclose(clitics, (odds / odds.sum(3, keepdims=True))[present], atol=0.03)
    np.testing.assert_allclose(transitions, tagger.transitions(), atol=0.02)
    np.testing.assert_allclose(
        networks.sensitivity.read(batch)["sensitivity"], 1 / (1 + np.exp(-np.array(detector(inputs)))), atol=0.02
    )


@pytest.mark.parametrize("language", ["am", "en"])
def test_a_sentences_scores_do_not_depend_on_its_neighbours(language):
    networks = load_packs()[language].networks
    lines = [Line(words, [False] * len(words)) for words in map(str.split, SENTENCES)]
    alone = np.concatenate([networks.predict([line]).tags for line in lines])
    np.testing.assert_allclose(networks.predict(lines).tags, alone, atol=1e-4)


@pytest.mark.parametrize("language", ["am", "en"])
def test_the_identifier_network_gives_what_keras_gives(language):
    pack = load_packs()[language]
    encoder, recipe = pack.networks.encoder, Recipe.model_validate(pack.networks.manifest.recipe)
    network = KerasIdentifierNetwork(recipe.identifiers, encoder.pieces.get_piece_size())
    with h5py.File(weights := pack.folder / "models/identifiers.weights.h5") as stored:
        columns = len(stored["layers/reader/lstm/forward_layer/cell/vars/0"]) - recipe.identifiers.word_units - 1
    batch = Batch.of([Line(words, [False] * len(words)) for words in map(str.split, SENTENCES)])
    batch = replace(batch, evidence=np.zeros((len(batch.tokens), columns), dtype=np.float32))
    inputs = encoder.encode_words(batch.words) | batch.padded()
    network(inputs)
    network.load_weights(weights)

    outputs = Network(pack.folder / "models/identifiers.onnx", encoder, columns).read(batch)
    expected = {name: np.array(values) for name, values in network(inputs).items()}
    present = expected["present"]
    np.testing.assert_allclose(outputs["emissions"], expected["emissions"][present], atol=IN_INT8)
    np.testing.assert_allclose(outputs["marks"], 1 / (1 + np.exp(-expected["marks"][present])), atol=0.03)


@pytest.mark.parametrize("design", [{"cell": "rnn"}, {"family": "transformer"}])
def test_the_other_families_export_what_keras_gives(design, tmp_path):
    encoder = load_packs()["en"].networks.encoder
    inputs = encoder.encode(lines := [Line(words, [False] * len(words)) for words in map(str.split, SENTENCES)])
    keras.utils.set_random_seed(0)
    tagger = KerasTagger(
        ScratchSettings(epochs=1, word_units=16, units=16, **design), encoder.pieces.get_piece_size(), 2
    )
    expected = {name: np.array(values) for name, values in tagger(inputs).items()}
    export_tagger(tagger, tmp_path / "tagger.onnx")
    emissions = Network(tmp_path / "tagger.onnx", encoder).read(Batch.of(lines))["emissions"]
    np.testing.assert_allclose(emissions, expected["emissions"][expected["present"]], atol=0.01)


def test_tag_probabilities_sum_over_all_sequences():
    random = np.random.default_rng(0)
    emissions, moves, lengths = random.normal(size=(4, 2, 3)), random.normal(size=(3, 3)), np.array([4, 2])
    probabilities = np.split(tag_probabilities(np.vstack([emissions[:, 0], emissions[:2, 1]]), moves, lengths), [4])
    for line, length in enumerate(lengths):
        steps, expected = range(length), np.zeros((length, 3))
        for tags in product(range(3), repeat=length):
            expected[steps, tags] += np.exp(emissions[steps, line, tags].sum() + moves[(0, *tags[:-1]), tags].sum())
        np.testing.assert_allclose(probabilities[line], expected / expected.sum(1, keepdims=True))


def test_a_graph_of_the_earliest_packs_is_migrated_and_reads_the_same(tmp_path):
    pack = load_packs()["en"]
    folder = shutil.copytree(pack.folder / "models", tmp_path / "models", ignore=shutil.ignore_patterns("*.h5"))
    for path in (folder / "tagger.onnx", folder / "sensitivity.onnx"):
        graph = (model := onnx.load(path)).graph
        joining = next(node for node in graph.node if "known_states" in node.input)
        next(node for node in graph.node if "tokens" in node.input).input[0] = joining.input[1]
        graph.node.remove(joining)
        graph.node.remove(next(node for node in graph.node if "word_states" in node.output))
        graph.input.remove(next(one for one in graph.input if one.name == "known_states"))
        graph.output.pop()
        onnx.save(model, path)
    (folder / "manifest.json").write_text(
        pack.networks.manifest.model_copy(update={"checksums": {}}).model_dump_json(), "utf-8"
    )
    lines = [Line(words, [False] * len(words)) for words in map(str.split, SENTENCES)]
    for old, new in zip(
        Networks(folder, pack.lexicon.listed).predict(lines), pack.networks.predict(lines), strict=True
    ):
        np.testing.assert_allclose(old, new, atol=1e-5)
