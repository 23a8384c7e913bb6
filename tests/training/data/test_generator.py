from random import Random

from sewir.corpora import Label, LabelledText
from sewir.packs.pack import load_pack
from sewir.training.data.generator import TextGenerator
from sewir.training.data.sources import CorpusLoader
from sewir.training.recipe import Augmentation


def test_an_ordinary_word_is_neither_labelled_nor_listed(tmp_path):
    generator = TextGenerator(CorpusLoader(load_pack("am"), tmp_path), Augmentation(), Random(0))
    generator.learn_words([LabelledText("ዘቡሎን ለአልማዝ ደብዳቤውን ጻፈላት", [Label(0, 4, "PER")])])
    assert {generator.word() for _ in range(30)} == {"ደብዳቤውን", "ጻፈላት"}
