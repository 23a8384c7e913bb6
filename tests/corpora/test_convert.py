import csv
import json

import pytest


def test_documents_become_sentences_of_whole_tokens(sewir, tmp_path):
    rows = [
        {"text": "ለአልማዝ ከበደ ተጻፈ። ሄደች።", "spans": [[1, 5, "GIVEN"], [1, 9, "PER"]]},
        {"text": "See Wow! Ltd today.", "spans": [[4, 12, "ORG"]]},
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    done = sewir("evaluate", "a.jsonl", "--convert", "a.conll")
    assert (done.returncode, done.stderr.strip().endswith(b"overlap another or cover no token: 1")) == (0, True)
    assert (tmp_path / "a.conll").read_text("utf-8").replace("\t", " ").split("\n\n") == [
        "-DOCSTART- O",
        "ለአልማዝ B-PER\nከበደ I-PER\nተጻፈ O\n። O",
        "ሄደች O\n። O",
        "-DOCSTART- O",
        "See O\nWow B-ORG\n! I-ORG\nLtd I-ORG\ntoday O\n. O",
        "",
    ]


def test_a_corpus_keeps_its_tokens_and_no_cell_is_a_formula(sewir, tmp_path):
    (tmp_path / "a.conll").write_text("ዶ/ O\nር O\nሐና S-per\n\n=1+1 O\n@hana S-per\na;-2 O\n", encoding="utf-8")
    sewir("evaluate", "a.conll", "--convert", "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [" ".join(row) for row in csv.reader(file)] == [
            "document sentence token tag",
            *("1 1 ዶ/ O", "1 1 ር O", "1 1 ሐና B-per"),
            *("2 2 '=1+1 O", "2 2 '@hana B-per", "2 2 a;'-2 O"),
        ]


def test_sensitive_sentences_become_a_table(sewir, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Ill.", "sensitive": true, "categories": ["health"]}', "utf-8")
    sewir("evaluate", "a.jsonl", "--convert", "a.csv")
    assert (tmp_path / "a.csv").read_text("utf-8-sig") == "text,sensitive,categories\nIll.,1,health\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--convert", "a.conll"], b"never overwritten"),
        (["--errors", "a.conll"], b"never overwritten"),
        (["--convert", "b.xlsx"], b".csv or .conll"),
        (["--convert", "b.csv", "--plots", "plots"], b"takes none of"),
        (["gone.conll", "--convert", "b.csv"], b"gone.conll can't be read"),
    ],
)
def test_a_refusal_writes_nothing(sewir, tmp_path, arguments, cause):
    (tmp_path / "a.conll").write_bytes(b"Hana B-PER")
    done = sewir("evaluate", "a.conll", *arguments)
    assert (done.returncode, cause in done.stderr) == (1, True)
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"a.conll": b"Hana B-PER"}
