import json
import shutil

import pytest

from sewir import Anonymizer, DetectionError
from sewir.documents.formats.text import TextFile
from sewir.documents.verify.reader.extract import Extract
from sewir.documents.verify.survivors import SurvivorSearch
from sewir.policy import decider
from sewir.values import Edit, Result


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


def test_neighbouring_cells_that_spell_a_hidden_number_pass(tmp_path):
    (source := tmp_path / "in.csv").write_text("Phone,Month,Amount\n0911234567,08,12\n0922334455,0911,234567\n")
    Anonymizer().anonymize_file(source, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "Phone,Month,Amount\n[phone],08,12\n[phone],0911,234567\n"


def test_of_two_equal_paragraphs_only_the_one_that_is_kept_on_purpose_passes(router):
    text = "Almaz Kebede wrote.\n\nWe thank Almaz Kebede.\n\nWe thank Almaz Kebede."
    second, third = text.index("Almaz", 1), text.rindex("Almaz")
    search = SurvivorSearch(text, without(text, "Almaz Kebede"), [(second, second + 12)], router)
    assert [offset for offset, _ in search.in_result()] == [third]


@pytest.fixture(scope="module")
def router(root, tmp_path_factory):
    """A router with a second pack in the Latin script, whose names take the suffix -tiif."""
    folder = shutil.copytree(root / "tests/fixtures/pack-1", tmp_path_factory.mktemp("packs") / "om")
    script = {"name": "Latin", "word": r"\p{Latin}+", "sentence_end": r"\.(?=\s|$)"}
    declaration = {"format": 1, "code": "om", "name": "Own", "script": script, "common_words": "kun, fi, irra, keessa"}
    (folder / "pack.yaml").write_text(json.dumps(declaration | {"clitics": {"suffixes": "tiif"}}))
    (folder / "patterns.yaml").write_text("patterns: []")
    return Anonymizer(packs=[folder]).pipeline.router


def without(text, name):
    """The result that hides only the first mention of a name."""
    start = text.index(name)
    edit = Edit(start, start + len(name), "[x]", "PERSON", 0, "type", start, start + 3)
    return Result(text.replace(name, "[x]", 1), "en", (edit,))


def survivors(router, text, name, extract):
    search = SurvivorSearch(text, without(text, name), (), router)
    return {extract[found.start : found.end] for found in search.in_extracts([Extract(extract, "")])}


def test_a_cell_is_searched_with_the_clitics_of_every_pack_of_its_script(router):
    assert survivors(router, "We met Tolasaa Gammachuu at home.", "Tolasaa Gammachuu", "Gammachuutiif") == {"Gammachuu"}


def test_the_sentence_s_pack_says_whether_a_part_of_a_name_is_an_everyday_word(router):
    english, oromo = "We met Tolasaa Table at the office.", "Namni kun Tolasaa Table mana keessa jiraata fi irra deebi."
    assert survivors(router, english, "Tolasaa Table", "a Table") == set()
    assert survivors(router, oromo, "Tolasaa Table", "a Table") == {"Table"}
