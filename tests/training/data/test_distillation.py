from collections import Counter
from functools import partial
from itertools import product
from random import Random

import numpy as np
import pytest

from sewir.models.crf import FORBIDDEN, valid_moves
from sewir.models.networks import Prediction
from sewir.packs.pack import load_packs
from sewir.training.data.distillation import (
    add_weak_labels,
    label_with_teacher,
    sample_raw_lines,
    select_uncertain,
    tagger_uncertainty,
)
from sewir.training.data.sources import CorpusLoader
from sewir.training.recipe import DistillationRecipe, load_recipe


def test_no_dev_sentence_and_no_repeat_becomes_a_lesson(tmp_path):
    (tmp_path / "raw.txt").write_text("It rained. Tom Ashby left.\nIt rained.\n", encoding="utf-8")
    (tmp_path / "dev.conll").write_text("Tom\tB-PER\nAshby\tI-PER\nleft\tO\n.\tO\n", encoding="utf-8")
    lines = sample_raw_lines(
        DistillationRecipe(texts=["raw.txt"]), ["dev.conll"], CorpusLoader(load_packs()["en"], tmp_path), Random(0)
    )
    assert [line.words for line in lines] == [("It", "rained", ".")]


def test_each_text_gives_its_share_of_the_lessons(tmp_path):
    for name in ("Rain", "Snow"):
        (tmp_path / f"{name}.txt").write_text("".join(f"{name} fell {n} times.\n" for n in range(99)), encoding="utf-8")
    recipe = DistillationRecipe(texts=["Rain.txt", "Snow.txt"], shares={"Rain.txt": 3}, words=200)
    lines = sample_raw_lines(recipe, [], CorpusLoader(load_packs()["en"], tmp_path), Random(0))
    assert Counter(line.words[0] for line in lines) == {"Rain": 30, "Snow": 10}


def test_sentences_that_the_tagger_doubts_are_preferred(tmp_path):
    pack = load_packs()["en"]
    plain, odd = CorpusLoader(pack, tmp_path).lines("It was very cold. Zorp met Quillon Vask.")
    chosen = select_uncertain([plain, odd] * 100, 250, partial(tagger_uncertainty, pack.networks), Random(0))
    assert (len(chosen), chosen.count(odd) > 35) == (50, True)


@pytest.mark.parametrize(("chance", "raised"), [(0.2, 0.6), (0.01, 0.01)])
def test_a_title_or_a_verb_of_saying_backs_a_name_that_the_teacher_does_not_rule_out(chance, raised, tmp_path):
    pack = load_packs()["am"]
    sources, tags = CorpusLoader(pack, tmp_path), np.tile([1 - chance, chance, *[0] * 7], (7, 1))
    lines = sources.lines("ትናንት አቶ ቆጵሮ መጡ ሲሉ አልማዝ ተናግረዋል")
    lessons = label_with_teacher(
        lines, lambda _: Prediction(tags, np.zeros((7, 2, 5)), np.zeros((1, 10))), lambda _: None
    )
    add_weak_labels(lessons, load_recipe(pack.folder / "recipe.yaml"), ["ተናግረዋል"], sources)
    assert lessons[0].tags[:, 1] == pytest.approx([chance, chance, raised, chance, chance, raised, chance], abs=0.002)


@pytest.mark.heavy
def test_the_crf_loss_is_the_cross_entropy_over_all_sequences():
    """For two tokens and one type, where the teacher's pairs follow from its single tags as the loss assumes."""
    pytest.importorskip("tensorflow")
    from keras import ops

    from sewir.training.scratch.objectives import crf_loss

    random = np.random.default_rng(0)
    choices = np.log(random.dirichlet([1] * 3, (1, 2))).astype(np.float32)
    moves = np.where(valid_moves(3), random.normal(size=(3, 3)), FORBIDDEN).astype(np.float32)
    scores = {
        (a, b): choices[0, 0, a] + choices[0, 1, b] + moves[0, a] + moves[a, b] for a, b in product(range(3), repeat=2)
    }
    logs = {tags: score - np.logaddexp.reduce([*scores.values()]) for tags, score in scores.items()}

    def loss(barred, taught):
        arrays = choices, moves, np.array([barred], dtype=bool), np.array([taught], dtype=np.float32)
        return float(ops.sum(crf_loss(*map(ops.convert_to_tensor, arrays))))

    nothing = np.zeros((2, 3))
    assert loss([[1, 0, 1], [0, 1, 0]], nothing) == pytest.approx(-np.logaddexp(logs[1, 0], logs[1, 2]), abs=1e-4)
    taught = {(0, 0): 0.5, (1, 0): 0.2, (1, 2): 0.3}
    entropy = -sum(share * logs[tags] for tags, share in taught.items())
    assert loss(nothing, [[0.5, 0.5, 0], [0.7, 0, 0.3]]) == pytest.approx(entropy, abs=1e-4)
