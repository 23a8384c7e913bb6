from random import Random

import numpy as np
import pytest

pytest.importorskip("gensim")

from gensim.models.fasttext import ft_ngram_hashes

from sewir.embeddings.build import build_embeddings
from sewir.embeddings.settings import VectorSettings
from sewir.models.vectors import WordVectors, subword_hashes

pytestmark = pytest.mark.heavy


def test_subwords_hash_as_in_gensim():
    words = ["ለአበበ", "a", "renée", "👩x", "ገ/ማርያም"]
    hashes, firsts = subword_hashes(words, 2, 5)
    for word, own in zip(words, np.split(hashes, firsts[1:]), strict=True):
        assert sorted(own % 9973) == sorted(ft_ngram_hashes(word, 2, 5, 9973))


def test_a_rare_word_is_not_shipped_and_goes_by_its_subwords(tmp_path):
    random, topics = Random(0), [["walking", "running", "jumping"], ["barley", "millet", "sorghum"]]
    sentences = [random.choices(random.choice(topics), k=8) for _ in range(4000)] + [["Zebulon", "walking"]] * 3
    settings = VectorSettings(texts=(), dimensions=16, buckets=2000, least_count=5, pieces=60, epochs=10)
    build_embeddings(sentences, settings, tmp_path, 1, lambda: None)
    assert not any(b"zebulon" in file.read_bytes().lower() for file in tmp_path.iterdir())
    table, words = WordVectors(tmp_path, settings.subwords), ["walkings", "running", "millet"]
    unseen, alike, unlike = table.look_up(words, table.ranks_of(words))
    assert np.dot(unseen, alike) > np.dot(unseen, unlike)
