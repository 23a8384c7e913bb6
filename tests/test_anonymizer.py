import subprocess
import sys
from itertools import count, islice

import pytest

from sewir import Anonymizer, ConfigurationError, InputError


def test_an_edit_says_what_where_and_why():
    result = Anonymizer().anonymize("ለወ/ሮ አልማዝ ከበደ ይደውሉ።")
    (edit,) = result.edits
    assert (result.text, result.language) == ("ለወ/ሮ ግለሰብ/ቧ ይደውሉ።", "am")
    assert (edit.start, edit.end, edit.type, edit.entity, edit.reason) == (5, 13, "PERSON", 1, "type")


def test_an_analysis_has_what_the_policy_leaves_too():
    text = "The minister opened a school in Nairobi. Owen Tarrant was diagnosed with HIV."
    analysis = Anonymizer().analyze(text)
    assert analysis.language == "en"
    assert [(text[f.start : f.end], f.type) for f in analysis.findings] == [
        ("Nairobi", "LOCATION"),
        ("Owen Tarrant", "PERSON"),
    ]
    assert [(s.sensitive, s.categories) for s in analysis.sentences] == [(False, ()), (True, ("health",))]


@pytest.mark.parametrize("text", ["", " \n", "\u200b", "።", "12"])
def test_a_text_with_nothing_in_it_comes_back(rewritten, text):
    assert rewritten(text) == text


@pytest.mark.parametrize("method", ["analyze_many", "anonymize_many"])
def test_many_texts_are_taken_lazily(method):
    endless = ("ሰላም ነው" if number % 2 else "All is well" for number in count())
    assert [one.language for one in islice(getattr(Anonymizer(), method)(endless), 3)] == ["en", "am", "en"]


@pytest.mark.parametrize("option", ["policy", "style", "language", "tier"])
def test_a_wrong_option_names_the_choices(option):
    with pytest.raises(ConfigurationError, match=r"default|substitute|auto|fast"):
        Anonymizer(**{option: "nonsense"})


def test_what_is_no_text_is_refused():
    anonymizer = Anonymizer()
    with pytest.raises(TypeError, match="not bytes"):
        anonymizer.anonymize(b"Almaz")
    with pytest.raises(TypeError, match="several texts"):
        anonymizer.anonymize_many("Almaz")
    with pytest.raises(TypeError, match="known"):
        anonymizer.anonymize("Almaz", known=[911234567])


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(InputError, match="20,000,000"):
        Anonymizer().anonymize("a" * 20_000_001)


def test_anonymizing_imports_no_training_library_and_no_server():
    script = "import sys, sewir; sewir.Anonymizer().anonymize('ሰላም Almaz'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "onnxruntime" in modules
    assert not {"tensorflow", "keras", "gensim", "fastapi"} & {*modules}
