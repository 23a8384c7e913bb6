"""The compact forms in which a large table is held and read give the same answers as the plain ones."""

from random import Random

from sewir import Anonymizer
from sewir.structure.layout import Column, Layout, Segment, Segments
from sewir.structure.tables import cell_at, rows_of, values_of
from sewir.text.spans import SpanSet
from sewir.tokenize import tokenizer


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


def test_many_spans_are_tested_as_single_ones():
    random = Random(0)
    spans = [(start := random.randrange(500), start + random.randint(1, 4)) for _ in range(300)]
    for cover in (SpanSet(spans[:40]), SpanSet(())):
        assert cover.touches_each(spans) == [cover.touches(*span) for span in spans]


def test_tokens_in_arrays_give_the_same_result(monkeypatch):
    rows = [f"{number},አበበ ከበደ,09112233{number:02},Mr Dawit Alemu paid." for number in range(1, 9)]
    text, anonymizer = "\n".join(["ተ.ቁ,ሙሉ ስም,ስልክ,ምርመራ", *rows]), Anonymizer(style="numbered")
    in_lists = anonymizer.anonymize(text)
    monkeypatch.setattr(tokenizer, "_MANY_TOKENS", 0)
    assert anonymizer.anonymize(text).edits == in_lists.edits
    assert len(in_lists.edits) == 3 * len(rows)
