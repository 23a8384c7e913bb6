"""The best tier with its real encoders, which the first run fetches from the model hub."""

import json

import pytest

pytest.importorskip("transformers")

from sewir import Anonymizer, ConfigurationError, DetectionError
from sewir.models.batch import Batch, Line
from sewir.packs.pack import load_packs

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module")
def best():
    anonymizer = Anonymizer(tier="best", style="numbered")
    try:
        anonymizer.analyze("ሰላም ነው። It is.")
    except ConfigurationError as error:
        if "can't be fetched" not in str(error):
            raise
        pytest.skip("the model hub is out of reach")
    return anonymizer


def test_it_reads_both_languages(best):
    result = best.anonymize("ለወ/ሮ አልማዝ ከበደ በ0911234567 ይደውሉ። Please ask Mrs Lydia Garroway to call.")
    assert result.text == "ለወ/ሮ ግለሰብ-1 በ[ስልክ-1] ይደውሉ። Please ask Mrs [person 2] to call."


def test_the_encoder_finds_a_name_at_any_depth_of_a_long_line(best):
    networks = load_packs()["am"].networks_for("best")
    clause = ["ጉዳዩን", "በዝርዝር", "ከተመለከቱት", "በኋላ", "አቶ", "ደጀኔ", "ቶሎሳ", "ማብራሪያ", "ሰጥተዋል", "፤"]
    lines = [Line(clause * 40, [False] * 400)]
    assert len(list(networks.taggers.values())[-1].splitter.windows(lines)[0]) > 2
    tags = networks.taggings(Batch.of(lines))[-1].tags
    assert (tags[:, 1:3].sum(axis=1) > 0.5).tolist() == [word in ("ደጀኔ", "ቶሎሳ") for word in clause] * 40


@pytest.mark.parametrize("text", ["", " \n", "😀", "x" * 5000, "ሀ" * 5000, "<mask> <pad> </s>"])
def test_odd_texts_come_back(best, text):
    result = best.anonymize(f"Mrs Lydia Garroway called.\n\n{text}")
    assert result.text.startswith("Mrs [person 1] called.\n\n")


def test_an_encoder_that_fails_gives_no_result(best, monkeypatch):
    def fail(*_):
        raise RuntimeError("out of memory")

    monkeypatch.setattr("torch.nn.Linear.forward", fail)
    with pytest.raises(DetectionError, match="pretrained encoder failed"):
        best.anonymize("ወ/ሮ አልማዝ ከበደ")


def test_the_command_needs_no_network_once_it_has_the_encoder(best, sewir):
    done = sewir("analyze", "--tier", "best", "--json", stdin=b"Ask Tom Ashby.", HF_HUB_OFFLINE="1")
    assert [finding["type"] for finding in json.loads(done.stdout)["findings"]] == ["PERSON"]


def test_a_missing_encoder_is_an_error_that_says_where_to_put_it(sewir, tmp_path):
    for variables, advice in (
        ({"SEWIR_ENCODERS": str(tmp_path)}, b"xlm-roberta-base lacks config.json"),
        ({"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path), "SEWIR_ENCODERS": ""}, b"set SEWIR_ENCODERS"),
    ):
        done = sewir("anonymize", "--tier", "best", stdin="ወ/ሮ አልማዝ ከበደ".encode(), **variables)
        assert (done.returncode, done.stdout, advice in done.stderr) == (1, b"", True)
