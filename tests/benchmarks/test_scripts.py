"""The scripts reach into private modules, so each runs here on a tiny input, unless it has tests of its own."""

import json
import lzma
import re
import shutil
import subprocess
import sys

import pytest

pytestmark = pytest.mark.heavy

DECISION = "ወ/ሮ ጫልቱ ዋቅጅራ ከአቶ ታደሰ በቀለ ጋር ተገናኙ።\n\nፍርድ ቤቱ መዝገቡን መርምሯል።"
FOREIGN = "Manni murtii dhimma kana qoratee har'a ganama murtii isaa kennee jira."
CONLL = "Mrs O|Rosalind B-PER|Ashby I-PER|left O|. O||We O|met O|hope B-PER|and O|rose B-PER|at O|noon O|. O|"


@pytest.fixture
def script(root, tmp_path):
    """Run a script in a folder that has `dev.json` and `dev.conll`, and return what it prints."""
    (tmp_path / "dev.json").write_text(json.dumps([{"text": DECISION}]), encoding="utf-8")
    (tmp_path / "dev.conll").write_text(CONLL.replace("|", "\n"), encoding="utf-8")

    def run(name, *arguments):
        command = [sys.executable, "-X", "utf8", root / "benchmarks" / f"{name}.py", *map(str, arguments)]
        return subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")

    return run


def test_confidentiality(script, tmp_path):
    pytest.importorskip("tensorflow")
    text = "Owen Tarrant was admitted on 5 May 2012."
    mentions = [
        {"start_offset": start, "end_offset": end, "entity_type": kind, "confidential_status": status}
        | {"identifier_type": "QUASI"}
        for start, end, kind, status in ((0, 12, "PERSON", "NOT_CONFIDENTIAL"), (29, 39, "DATETIME", "HEALTH"))
    ]
    for name in ("tab/train.json", "tab/dev.json", "wiki-bios/train.json"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        document = {"text": text, "annotations": {"clerk": {"entity_mentions": mentions}}}
        (tmp_path / name).write_text(json.dumps([document]), encoding="utf-8")
    assert "| `[TYPE]` | 1.00 |" in script("confidentiality", ".", "--folds", 2, "--epochs", 1)


def test_documents(script):
    printed = script("documents", "--pages", 1, "--formats", "docx", "pptx", "xml")
    hidden = re.findall(r"^\| \w+, 10 pages \| (\d+) \|", printed, re.MULTILINE)
    assert [int(count) > 100 for count in hidden] == [True] * 3


def test_name_rules(script, tmp_path):
    (tmp_path / "titled.conll").write_text("Mr O\nWill B-PER\nPage I-PER\nleft O\n", encoding="utf-8")
    printed = script("name_rules", "titled.conll", "--nameless", "dev.json")
    assert "| nothing | 0 | 4 | 1 |" in printed
    assert printed.count("\n") == 10


def test_knowledge_scale(script):
    assert "| 30,000 words, `k-anonymity`, median of 1 |" in script("knowledge_scale", "--persons", 100)


def test_languages(script, tmp_path):
    for name in ("amharic/tigrinya/ner", "oromo/ner/news", "oromo/ner/injongo", "amharic/parallel", "english"):
        (tmp_path / name).mkdir(parents=True)
        shutil.copy(tmp_path / "dev.conll", tmp_path / name)
    (tmp_path / "amharic/parallel/hornmt.tsv").write_text(f"tir\torm\tsom\taar\n-\t{FOREIGN}\t-\t-\n", encoding="utf-8")
    printed = script("languages", ".")
    assert "english, dev splits: 0 of 2 sentences hidden" in printed
    assert "HornMT orm: 1 of 1 " in printed


def test_pseudonyms(script):
    printed = script("pseudonyms", "dev.json")
    assert "titled: 2 of 2 have their gender" in printed
    assert "dev.json: 1 of 1 restored" in printed


def test_review(script):
    printed = script("review", "dev.conll")
    assert "names: 3\n" in printed
    assert printed.count(" in 6,000 words: ") == 2


@pytest.mark.parametrize(
    ("arguments", "last"),
    [
        (("cores", "--documents", 2), "--jobs 2: "),
        (("length", "--words", 20), "dev.json, no sentence end: "),
        (("stream", "--padding", 400_000, "--megabytes", 1), "1 MB, 3 records: "),
    ],
)
def test_scale(script, arguments, last):
    assert script("scale", arguments[0], "dev.json", *arguments[1:]).splitlines()[-1].startswith(last)


@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")
def test_unread_ink(script, root):
    erased, words = re.findall(
        r"\d+", script("unread_ink", root / "tests/cases/files/decision.pdf", "--pictures", "erased")
    )[:2]
    assert int(erased) < int(words) / 10


def test_voting(script, root, tmp_path):
    (tmp_path / "dev.conll").write_text("Вчера O\nЗуман B-PER\nТелов I-PER\nчитал O\nкнигу O\n. O\n", encoding="utf-8")
    printed = script("voting", root / "tests/fixtures/pack-1", "dev.conll")
    assert "| tagger.onnx | 1.000 |\n| all, hard vote | 1.000 |\n| all, soft vote | 1.000 |" in printed


def test_volumes(script, tmp_path):
    signed = "ፍርድ ቤቱ መዝገቡን መርምሯል።\nየማይነበብ የአምስት ዳኞች ፊርማ አለበት\n"
    text = f"የሰ/መ/ቁ. 58214\nአመልካች፡- ወ/ሮ ጫልቱ ዋቅጅራ\n{signed}" * 3 + signed
    (tmp_path / "amharic/legal").mkdir(parents=True)
    volume = json.dumps({"title": "Volume 14", "text": text}).encode()
    (tmp_path / "amharic/legal/cassation-volumes.jsonl.xz").write_bytes(lzma.compress(volume))
    assert script("volumes", ".", "--formats", "txt", "docx").count("| 4 | 3 (75%) | 0 |") == 2
