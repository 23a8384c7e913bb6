import runpy
from dataclasses import replace
from types import SimpleNamespace

import pytest

from sewir import Anonymizer, Policy

ILL = "ወ/ሮ ጽጌ ማሞ በኤች አይ ቪ ተይዘው በሆስፒታል እየታከሙ ነው።"
NAME = range(4, 9)


@pytest.fixture(scope="module")
def script(root):
    return SimpleNamespace(**runpy.run_path(str(root / "benchmarks" / "end_to_end.py")))


def test_every_dev_sentence_has_labels_that_leave_titles_and_spaces_out(script, corpora):
    sentences = list(script.read_labelled(corpora))
    names = [text[person.start : person.stop] for text, _, persons in sentences for person in persons]
    assert (len(sentences), len(names)) == (413, 254)
    assert all(name[0].isalpha() and name[-1].isalpha() for name in names)
    assert {word for name in names for word in name.split()}.isdisjoint({"አቶ", "ወ/ሮ", "ዶ/ር", "ዶክተር", "ቄስ"})


@pytest.mark.parametrize(
    ("sensitive_from", "sensitive", "person", "verdicts"),
    [
        (0.01, True, NAME, ["right"]),
        (1, True, NAME, ["detector"]),
        (0.01, True, range(4, len(ILL)), ["tagger"]),
        (1, True, range(4, len(ILL)), ["both"]),
        (1, False, NAME, ["right"]),
        (0.01, False, NAME, ["detector"]),
        (0.01, False, None, ["both"]),
    ],
)
def test_an_error_is_laid_to_its_cause(script, sensitive_from, sensitive, person, verdicts):
    anonymizer = Anonymizer(Policy(hide=[], hide_in_sensitive_sentences=["ALL"], sensitive_from=sensitive_from))
    sentence = script.Labelled(ILL, sensitive, [person] if person else [])
    assert [one.verdict for one in script.judge(anonymizer, sentence, anonymizer.anonymize(ILL))] == verdicts


def test_an_output_that_is_not_what_its_edits_say_is_noticed(script):
    result = Anonymizer().anonymize(ILL)
    assert script.is_substituted(ILL, result, "ግለሰብ/ቧ")
    assert not script.is_substituted(ILL, result, "[ቦታ]")
    assert not script.is_substituted(ILL, replace(result, text=result.text + "ጽጌ"), "ግለሰብ/ቧ")
