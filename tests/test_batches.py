"""Texts that run together give what they give alone."""

from itertools import count, islice

import pytest

from sewir import Anonymizer, UnsupportedLanguageError

TEXTS = [
    "Mrs Almaz Kebede was arrested in Leeds on 5 May 2012.",
    "ወ/ሮ ሰላም ተሾመ በአዳማ ሆስፒታል በኩላሊት ሕመም ታክመዋል።",
    "በአካባቢው ሰላም ሰፍኗል።",
    "",
    "Almaz",
    "name\tphone\nTom Ashby\t0911408276\nIda Lowell\t0911408277\n",
    "The roof was mended. " * 60 + "and then " * 200 + "Mr Owen Ashby left.",
    "ለአቶ ዘሪሁን ዓለሙ (Zerihun Alemu) በ0911408278 ይደውሉ። Obboleessi koo Tolasaa kaleessa mana hidhaatii ba'e.",
    "12",
]
FRENCH = (
    "Nous avons reçu votre lettre hier et nous vous répondrons dès que le comité aura pris sa décision finale. " * 2
)


@pytest.mark.parametrize("policy", ["default", "sensitive", "strict", "identity", "court"])
def test_a_result_does_not_depend_on_its_neighbours(policy):
    anonymizer, texts = Anonymizer(policy, "numbered"), TEXTS + TEXTS[::-1] + TEXTS[::2]
    assert list(anonymizer.anonymize_many(texts)) == list(map(anonymizer.anonymize, texts))
    assert list(anonymizer.analyze_many(texts)) == list(map(anonymizer.analyze, texts))


def test_many_texts_share_the_calls_to_a_network(monkeypatch):
    from onnxruntime import InferenceSession

    anonymizer, run, calls = Anonymizer(), InferenceSession.run, count()
    monkeypatch.setattr(InferenceSession, "run", lambda *given: (next(calls), run(*given))[1])
    texts = [f"{'Yes, ' * (n % 7)}Mrs Almaz Kebede wrote letter {n}." for n in range(300)]
    assert all("Almaz" not in result.text for result in anonymizer.anonymize_many(texts))
    assert next(calls) < 30


def test_an_error_comes_in_its_texts_turn():
    results = Anonymizer().anonymize_many([*TEXTS[:4], FRENCH, TEXTS[0]])
    assert len(list(islice(results, 4))) == 4
    with pytest.raises(UnsupportedLanguageError):
        next(results)


def test_the_texts_before_a_failing_source_get_their_results():
    def source():
        yield from TEXTS[:4]
        raise OSError("the disk is gone")

    results = Anonymizer().anonymize_many(source())
    assert len(list(islice(results, 4))) == 4
    with pytest.raises(OSError, match="the disk is gone"):
        next(results)


def test_a_long_known_list_is_read_anew_when_it_changes():
    anonymizer, known = Anonymizer(), [f"AB{n:05}" for n in range(200)]
    text = "The bluebird project ended."
    assert anonymizer.anonymize(text, known).text == text
    known[7] = "bluebird"
    assert "bluebird" not in anonymizer.anonymize(text, known).text
    assert anonymizer.anonymize(text, keep=known).text == anonymizer.anonymize(text).text == text
