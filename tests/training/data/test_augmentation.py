from random import Random

import pytest

from sewir.corpora import Label, LabelledText
from sewir.packs.pack import load_pack
from sewir.training.data.augmentation import interleave, one_cell, swap_names
from sewir.training.data.generator import TextGenerator
from sewir.training.data.sources import CorpusLoader
from sewir.training.recipe import Augmentation, EntityCorpus, NamePool

CORPUS = EntityCorpus(file="pack:training/office.txt", kind="marked", tags={"PERSON": ("PERSON",)}, held_out=0.1)


def labelled(text, *names):
    return LabelledText(text, [Label(text.index(name), text.index(name) + len(name), "PERSON") for name in names])


def names_of(text):
    return [text.text[label.start : label.end] for label in text.labels]


@pytest.fixture
def sources(tmp_path):
    return CorpusLoader(load_pack("en"), tmp_path)


@pytest.mark.parametrize("seed", range(20))
def test_a_swapped_name_keeps_its_case_and_its_script(sources, seed):
    random, settings = Random(seed), Augmentation(names=(NamePool(file="pack:lists/names.txt"),))
    text = labelled("OWEN TARRANT told ida and ዘቡሎን.", "OWEN TARRANT", "ida", "ዘቡሎን")
    upper, lower, other = names_of(swap_names(text, CORPUS, TextGenerator(sources, settings, random), random))
    assert (upper.isupper(), lower.islower(), other) == (True, True, "ዘቡሎን")
    assert (upper, lower) != ("OWEN TARRANT", "ida")


@pytest.mark.parametrize("seed", range(20))
def test_labels_follow_their_words_into_other_layouts(seed):
    text = labelled("seen by Owen Tarrant\tpaid to Ida Ashby today", "Owen Tarrant", "Ida Ashby")
    other = labelled("the court heard Lydia Garroway on the same day", "Lydia Garroway")
    for changed in (interleave(text, other, Random(seed)), one_cell(text, Random(seed))):
        assert " ".join(names_of(changed)).split() == [word for word in changed.text.split() if word.istitle()]


def test_the_tagger_gets_no_sentence_of_a_held_out_document(tmp_path, sources):
    documents = [f"Case {number} is for [Ida|PERSON/DIRECT]." for number in range(200)]
    (tmp_path / "notes.txt").write_text("\n---\n".join(documents), encoding="utf-8")
    corpus = CORPUS.model_copy(update={"file": "notes.txt"})
    held_out, seen = ({text for text, _ in read(corpus)} for read in (sources.held_out_texts, sources.entity_sentences))
    assert 5 < len(held_out) < 40
    assert (len(held_out | seen), held_out & seen) == (200, set())


def test_amid_another_script_a_pack_learns_from_its_own_words_alone(tmp_path, sources):
    (tmp_path / "notes.txt").write_text("ደብዳቤውን ትናንት ማታ [Ida Ashby|PERSON/DIRECT] በእጅ ወስዳለች።", encoding="utf-8")
    corpus = CORPUS.model_copy(update={"file": "notes.txt", "held_out": 0})
    assert sources.entity_sentences(corpus) == [labelled("Ida Ashby", "Ida Ashby")]
