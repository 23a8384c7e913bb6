from sewir.models.dictionary import Dictionary, write_dictionary


def test_it_has_all_its_words_and_few_others(tmp_path):
    words, others = ([f"{stem}{number}" for number in range(5000)] for stem in ("ቃል", "word"))
    write_dictionary(tmp_path, words)
    assert Dictionary(tmp_path).has(words).all()
    assert Dictionary(tmp_path).has(others).mean() < 0.01


def test_a_pack_without_one_has_no_words(tmp_path):
    assert Dictionary(tmp_path).has(["word", "ቃል"]).tolist() == [False, False]
