import pytest

from sewir import Anonymizer, DetectionError
from sewir.documents.formats.text import TextFile
from sewir.policy import decider


@pytest.fixture
def source(tmp_path):
    (tmp_path / "in.txt").write_text("Mrs Almaz Kebede wrote.\nWe thank Almaz Kebede.\n", encoding="utf-8")
    return tmp_path / "in.txt"


def test_a_mention_that_a_fault_left_keeps_the_file_from_appearing(source, monkeypatch):
    decide = decider.decisions_of
    monkeypatch.setattr(decider, "decisions_of", lambda *arguments: decide(*arguments)[:1])
    with pytest.raises(DetectionError, match="PERSON still stands in line 2"):
        Anonymizer().anonymize_file(source, source.with_name("out.txt"))
    assert list(source.parent.iterdir()) == [source]


def test_so_does_a_write_that_went_wrong(source, monkeypatch):
    monkeypatch.setattr(TextFile, "encode", lambda self, text: self.text.encode())
    with pytest.raises(DetectionError, match="does not read back"):
        Anonymizer().anonymize_file(source, source.with_name("out.txt"))
    assert list(source.parent.iterdir()) == [source]


def test_the_same_letters_in_the_name_of_someone_who_stays_pass(source):
    source.write_text("አቶ ከበደ ታምሩ ቀረቡ። አቶ ዘርይሁን ከበደ ታምሩ ሄዱ።", encoding="utf-8")
    Anonymizer().anonymize_file(source, source.with_name("out.txt"), keep=["ዘርይሁን ከበደ ታምሩ"])
    assert source.with_name("out.txt").read_text("utf-8") == "አቶ ግለሰብ/ቧ ቀረቡ። አቶ ዘርይሁን ከበደ ታምሩ ሄዱ።"
