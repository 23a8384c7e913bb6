"""The compact forms in which a large table is held and read give the same answers as the plain ones."""

import gc
import json
from random import Random

from sewir import Anonymizer
from sewir.structure.layout import Column, Layout, Segment, Segments
from sewir.structure.tables import cell_at, rows_of, values_of
from sewir.text.spans import SpanSet

LIMITS = (
    *("tokenize.tokenizer._MANY_TOKENS", "text.spans._SPANS_IN_ARRAYS", "text.vocabulary._MANY_WORDS"),
    *("detect.sensitivity._MANY_WORDS", "link.values._MANY_VALUES", "pipeline._MANY_TOKENS"),
)


def test_values_and_offsets_agree_with_the_full_reader():
    random = Random(0)
    for _ in range(3000):
        text = "".join(random.choices(["a", "ሰ", " ", ",", ",", '"', '"', "\n", "\r"], k=random.randrange(16)))
        full = [[cell for cell in row if cell.value] for row in rows_of(text, ",")]
        quick = [
            [(cell_at(text, ",", offset), value) for offset, value in zip(*row, strict=True) if value]
            for row in values_of(text, ",")
        ]
        assert quick == [[(cell, cell.value) for cell in row] for row in full[: len(quick)]], text
        assert not any(full[len(quick) :]), text


def test_cells_get_their_places_from_a_template():
    column, title, segments = Column("Name"), Segment("Staff", "line {}"), Segments()
    segments.append(title)
    segments.add_cells(["Almaz"], [Segment("", "cell A{}", column=column)], 7)
    layout = Layout(segments, Segment("file"))
    assert list(layout.segments) == [title, Segment("Almaz", "cell A7", column=column), Segment("file")]
    assert layout.place_at(layout.text.index("Almaz")) == layout.segments[1:][0].place == "cell A7"
    assert len(segments) == 2


def test_many_spans_are_handled_as_few(monkeypatch):
    random = Random(0)
    spans = [(start := random.randrange(500), start + random.randint(1, 4)) for _ in range(300)]
    for cover in (SpanSet(spans[:40]), SpanSet(())):
        assert cover.touches_each(spans) == [cover.touches(*span) for span in spans]
        assert cover.contains_each(spans) == [cover.contains(*span) for span in spans]
    in_lists = list(SpanSet(spans))
    monkeypatch.setattr("sewir.text.spans._SPANS_IN_ARRAYS", 0)
    assert list(SpanSet(spans)) == in_lists


def test_the_forms_for_large_documents_give_the_same_results(root, monkeypatch):
    rows = [f"{number},አበበ ከበደ,09112233{number:02},Mr Dawit Alemu rang 09112233{number:02}." for number in range(1, 9)]
    cases = (root / "tests/cases/text.jsonl").read_text("utf-8").splitlines()
    texts = ["\n".join(["ተ.ቁ,ሙሉ ስም,ስልክ,ምርመራ", *rows]), *(json.loads(line)["text"] for line in cases)]
    anonymizer = Anonymizer("strict", style="numbered")
    usual = [result.edits for result in anonymizer.anonymize_many(texts)]
    for limit in LIMITS:
        monkeypatch.setattr(f"sewir.{limit}", 0)
    assert [result.edits for result in anonymizer.anonymize_many(texts)] == usual
    assert len(usual[0]) >= 4 * len(rows)


def test_a_large_tables_release_turns_the_collector_on_again(tmp_path, monkeypatch):
    monkeypatch.setattr("sewir.documents.release.release._MANY_SEGMENTS", 0)
    (tmp_path / "in.csv").write_text("Full name,Phone\nAlmaz Kebede,0911587525\n", "utf-8")
    Anonymizer().anonymize_file(tmp_path / "in.csv", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text("utf-8") == "Full name,Phone\n[person],[phone]\n"
    assert gc.isenabled()
