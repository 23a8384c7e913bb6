import json
import lzma

import pytest

from sewir import InputError
from sewir.corpora import find_files, read_entities, read_raw, read_sentences

WORDS = ["Almaz", "Kebede", "met", "Owen", "Tarrant", "Hana", "in", "Adama"]
TEXT = " ".join(WORDS)
ENTITIES = [("Almaz Kebede", "PER"), ("Owen Tarrant", "PER"), ("Hana", "PER"), ("Adama", "LOC")]
SPANS = [(TEXT.index(name), TEXT.index(name) + len(name), tag) for name, tag in ENTITIES]
IOB2 = "B-PER I-PER O B-PER I-PER B-PER O B-LOC"


def conll(line="{word}\t{tag}", tags=IOB2):
    pairs = enumerate(zip(WORDS, tags.split(), strict=True), 1)
    return "".join(line.format(n=n, word=word, tag=tag) + "\n" for n, (word, tag) in pairs)


def objects(*keys):
    return [dict(zip(keys, span, strict=True)) for span in SPANS]


def benchmark(mentions):
    return json.dumps([{"text": TEXT, "annotations": {"one": {"entity_mentions": mentions}}}])


def bank(*sentences, doctype='<!DOCTYPE xdrs-output SYSTEM "src/data/boxer/xdrs.dtd">'):
    tokens = "".join(
        f'<tagtoken xml:id="i{1000 * s + n}"><tags><tag type="tok">{word}</tag><tag type="pos">NNP</tag>'
        f'<tag type="namex">{tag}</tag></tags></tagtoken>\n'
        for s, sentence in enumerate(sentences, 1)
        for n, (word, tag) in enumerate(sentence, 1)
    )
    body = f'<xdrs-output><xdrs xml:id="xdrs1"><taggedtokens>{tokens}</taggedtokens></xdrs></xdrs-output>'
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{doctype}\n{body}'


def quoted(path):
    return [(text, [(text[start:end], tag) for start, end, tag, _ in labels]) for text, labels in read_entities(path)]


FORMS = {
    "tabs.conll": conll(),
    "spaces.txt": conll("{word}  {tag} "),
    "eng.testa": "-DOCSTART- -X- -X- O\n\n" + conll("{word} NNP B-NP {tag}"),
    "numbered.iob2": "# sent_id = 1\n# text = Vitamin O\n" + conll("{n}\t{word}\t{tag}\t-\t-"),
    "iob1.conll": conll(tags="I-PER I-PER O I-PER I-PER B-PER O I-LOC"),
    "bioes.conll": conll(tags="B-PER E-PER O B-PER E-PER S-PER O S-LOC"),
    "bilou.conll": conll(tags="B-PER L-PER O B-PER L-PER U-PER O U-LOC"),
    "spans.jsonl": json.dumps({"text": TEXT, "tokens": [{}], "spans": objects("start", "end", "label")}),
    "entities.JSONL": json.dumps({"text": TEXT, "entities": objects("start_offset", "end_offset", "type")[::-1]}),
    "triples.jsonl": json.dumps({"text": TEXT, "labels": SPANS}),
    "tags.jsonl": json.dumps({"tokens": WORDS, "tags": IOB2.split()}),
    "ner_tags.ndjson": json.dumps({"tokens": WORDS, "ner_tags": IOB2.split()}),
    "tab.json": benchmark(objects("start_offset", "end_offset", "entity_type")),
    "boxer.xml": bank(zip(WORDS, IOB2.split(), strict=True)),
}


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_every_format_gives_the_same_entities(tmp_path, name, encoding, newline):
    (tmp_path / name).write_text(FORMS[name], encoding=encoding, newline=newline)
    assert quoted(tmp_path / name) == [(TEXT, ENTITIES)]


@pytest.mark.parametrize("name", ["tabs.conll", "tags.jsonl", "tab.json", "boxer.xml"])
def test_a_compressed_corpus_is_raw_text_too(tmp_path, name):
    (file := tmp_path / f"{name}.xz").write_bytes(lzma.compress(FORMS[name].encode()))
    assert list(read_raw(file)) == [TEXT]


def test_a_hash_sign_may_be_a_token_and_a_token_may_hold_a_space(tmp_path):
    (file := tmp_path / "a.conll").write_text("#\tO\n \tO\n#Adama\tB-LOC\nDire Dawa\tB-LOC\n", encoding="utf-8")
    assert quoted(file) == [("# #Adama Dire Dawa", [("#Adama", "LOC"), ("Dire Dawa", "LOC")])]


def test_the_meaning_banks_folder(tmp_path):
    first = [("Mr.", "per-tit"), ("Owen", "per-giv"), ("Tarrant", "per-fam"), ("left", "O"), ("Adama", "geo-nam")]
    files = {
        "p00/d0001/en.drs.xml": bank(first, [("Jimma", "geo-nam"), ("&amp;", "O")]),
        "p00/d0001/en.raw": "no XML",
        "p01/d0002/en.drs.xml": bank([("Monday", "tim-dow")]),
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content, encoding="utf-8")
    assert quoted(tmp_path) == [
        ("Mr. Owen Tarrant left Adama", [("Mr. Owen Tarrant", "per"), ("Adama", "geo")]),
        ("Jimma &", [("Jimma", "geo")]),
        ("Monday", [("Monday", "tim")]),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.conll", conll() + "Almaz\n", "line 9: expected a token and a tag"),
        ("a.conll", conll("{word} NNP B-NP {tag}") + "Almaz NNP B-NP\n", "line 9: .* 4 columns"),
        ("a.conll", conll("{word} NNP B-NP {tag}", "PER PER O PER PER PER O LOC"), "line .: expected a token"),
        ("a.jsonl", '{"tokens": ["Almaz"], "tags": []}', "1 tokens and 0 tags"),
        ("a.jsonl", '{"tokens": ["Almaz"], "ner_tags": [1]}', "tags are numbers"),
        ("a.jsonl", '\n{"text": "Almaz", "spans": [[0, 6, "PER"]]}', "line 2: .* no span from 0 to 6"),
        ("a.jsonl", '{"text": "Almaz left", "spans": [[5, 5, "PER"]]}', "line 1: the span from 5 to 5 is empty"),
        ("a.json", benchmark([{"start_offset": 2, "end_offset": 2, "entity_type": "X"}]), "document 1: .* is empty"),
        ("a.jsonl", '{"text": "Almaz", "spans": [["Almaz", 5, "PER"]]}', "whole numbers"),
        ("a.jsonl", '{"text": "Almaz", "spans": [{"start": 0, "end": 5}]}', "label or type"),
        ("a.jsonl", '{"text": "a Almaz.", "spans": [{"start": 3, "end": 8, "tag": "X", "text": "Almaz"}]}', "points"),
        ("a.jsonl", '{"text": "Almaz"}', "expected entities"),
        ("a.json", benchmark([{"start_offset": 0, "end_offset": 99, "entity_type": "X"}]), "document 1: .* no span"),
        ("a.xml", "<a>Almaz", "line 1: not XML"),
        ("a.xml", "<a>Almaz</a>", "`tagtoken`"),
        ("a.xml", bank([("Almaz", "")]), "sentence 1: .*namex"),
        ("a.xml", bank([("&b;", "O")], doctype='<!DOCTYPE a [<!ENTITY b "Almaz">]>'), "line 2: entities"),
        ("a.xml", bank([("&b;", "O")], doctype='<!DOCTYPE a [<!ENTITY b SYSTEM "b.txt">]>'), "line 2: entities"),
        ("a.xml", bank([("Almaz&b;", "O")]), "line 3: entities"),
    ],
    ids=lambda value: value[:12],
)
def test_a_fault_is_named_without_the_text(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=cause) as caught:
        read_entities(tmp_path / name)
    assert "Almaz" not in str(caught.value)


def test_categories_are_read_in_any_letter_case(tmp_path):
    (file := tmp_path / "a.jsonl").write_text('{"text": "a", "sensitive": 1, "categories": [" Health"]}', "utf-8")
    assert [sentence[:3] for sentence in read_sentences(file)] == [("a", True, ("health",))]


def test_the_word_false_is_not_taken_for_true(tmp_path):
    (file := tmp_path / "a.jsonl").write_text('{"text": "a", "sensitive": "false", "categories": []}', "utf-8")
    with pytest.raises(InputError, match="true or false"):
        read_sentences(file)


def test_files_are_found_by_an_absolute_path_or_pattern(tmp_path):
    first, second = tmp_path / "a.conll", tmp_path / "b.conll"
    first.touch()
    second.touch()
    assert find_files(tmp_path / "elsewhere", [str(second), str(tmp_path / "*.conll")]) == [second, first, second]
    for missing in (str(tmp_path / "c.conll"), tmp_path.anchor):
        with pytest.raises(InputError, match="there is no file"):
            find_files(tmp_path, [missing])
