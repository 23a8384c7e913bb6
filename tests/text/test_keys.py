"""Vaults, indexes and keyed pseudonyms store these keys, so no release may change them."""

import pytest

from sewir.text.keys import phrase_key, word_key

WORDS = {
    "Abebe": "abebe",
    "ÉLOÏSE": "eloise",
    "Straße": "strasse",
    "İpek": "ipek",
    "O'Neil": "oneil",
    "ገ/ማርያም": "ገማርያም",
    "ዓ.ም": "ዓም",
    "ሐይሉ": "ሐይሉ",
    "18.47": "18.47",
    "1,234,567": "1234567",
    "0911-23-45-67": "0911234567",
    "፲፱፻፺፰": "፲፱፻፺፰",
    "ﬁle": "file",
    "①": "①",
    "x²": "x2",
    "A1": "a1",
    "-": "",
    "": "",
}
PHRASES = {
    "Almaz Kebede": "almazkebede",
    "ገ / ማርያም": "ገማርያም",
    "+ 251 911 234567": "251911234567",
    "18.47": "18.47",
    "5 . 3 . 1998": "531998",
    "José - María": "josemaria",
    "tom @ example . org": "tomexampleorg",
    "": "",
}


@pytest.mark.parametrize(("word", "key"), WORDS.items())
def test_a_word_keeps_its_key(word, key):
    assert word_key(word) == key


@pytest.mark.parametrize(("words", "key"), PHRASES.items())
def test_a_phrase_keeps_its_key(words, key):
    assert phrase_key(words.split()) == key
