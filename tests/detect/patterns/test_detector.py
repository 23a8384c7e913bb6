"""Patterns in batches, and with packs that share a script. These tests route texts and run no network."""

import pytest
import yaml

from sewir import Policy
from sewir.detect.patterns.detector import PatternDetector
from sewir.link.codes import link_codes
from sewir.packs.pack import load_packs
from sewir.policy.legal import is_court
from sewir.structure.layout import Layout
from sewir.text.router import Router
from sewir.text.spans import Mention

ENGLISH = "The clerk has read the file. It was sent to the office. "
AMHARIC = "ጉዳዩ ወደ ሌላ ክፍል ተልኮ ነበር። ይህ ደግሞ ትክክል ነው። "
OROMO = {
    "code": "om",
    "script": {"name": "Latin", "word": r"\p{Latin}+", "sentence_end": r"\.(?= )"},
    "clitics": {"suffixes": "tiin"},
    "common_words": "isaa, dha, kan, fi",
}
TIGRINYA = {
    "code": "ti",
    "script": {"name": "Ethiopic", "word": "[ሀ-ፚ]+", "sentence_end": "።", "folds": {"ኸ": "ከ"}},
    "common_words": "እዩ, ናይ, ኣብ",
}
LABELS = {"om": "lakkoofsa eenyummaa", "ti": "መንነት ኣባል"}


@pytest.fixture(scope="module")
def router(tmp_path_factory):
    folders = []
    for pack in (OROMO, TIGRINYA):
        folders.append(folder := tmp_path_factory.mktemp(pack["code"]))
        files = {
            "pack": pack | {"format": 1, "name": pack["code"]},
            "words": {"label_fillers": "isaa", "courts": "ሓይሊ", "codes": {"owners": ["isaa|ኣነ"]}},
            "patterns": {"patterns": [{"type": "ID_NUMBER", "after": LABELS[pack["code"]]}]},
        }
        for name, contents in files.items():
            (folder / f"{name}.yaml").write_text(yaml.safe_dump(contents), "utf-8")
    return Router(load_packs(folders), "auto")


def values(router, texts, *patterns):
    docs = router.route_batch([Layout.of([text]) for text in texts], refuse=False)
    found = PatternDetector(Policy(patterns=patterns).patterns, router.packs).find(docs, lambda kind: 0.5)
    return [
        sorted({(text[value.start : value.end], value.type) for value in matches.values})
        for text, matches in zip(texts, found, strict=True)
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"{ENGLISH}Lakkoofsa eenyummaa isaa 48213 dha.",
        f"{ENGLISH}lakkoofsa eenyummaa 48213",
        "Lakkoofsa eenyummaatiin 48213 kan dha.",
        f"{AMHARIC}ናይ መንነት ኣባል 48213 እዩ።",
        f"{AMHARIC}መንነት ኣባል 48213",
        f"{ENGLISH}ናይ መንነት ኣባል 48213 እዩ።",
        "ናይ ሰብ እዩ። ናይ ቤት እዩ። ሕክምና ቁጥር 48213",
    ],
)
def test_a_packs_label_is_found_beside_another_language_of_its_script(router, text):
    assert values(router, [text]) == [[("48213", "ID_NUMBER")]]


@pytest.mark.parametrize(
    "text",
    [
        f"{AMHARIC}ናይ መንነት አባል 48213 እዩ።",  # only Amharic reads ኣ as አ
        f"{ENGLISH}Lakkoofsa eenyummaaxx 48213 kan dha.",
        f"{ENGLISH}Passporttiin 48213 kan dha.",
    ],
)
def test_a_label_has_only_the_folds_and_suffixes_of_its_own_pack(router, text):
    assert values(router, [text]) == [[]]


def test_a_policys_pattern_is_found_in_the_sentences_of_every_pack(router):
    text = f"{AMHARIC}ይህ ሀከ12 ነው። ናይ ሓኸ34 እዩ። ናይ ሓከ56 እዩ። {ENGLISH}It is ሓኸ78."
    [found] = values(router, [text], {"type": "BADGE", "regex": "ሓኸ[0-9]+"}, {"type": "BADGE", "regex": "ሓከ12"})
    assert {value for value, _ in found} == {"ሀከ12", "ሓኸ34", "ሓከ56", "ሓኸ78"}


def test_no_cue_and_no_value_reaches_into_the_next_text(router):
    texts = ["passport", "48213", "born", "3 May 1990", "0911", "234567", "see also", "case no. 43210", "", "May", "5"]
    found = values(router, texts)
    assert found == [values(router, [text])[0] for text in texts]
    assert [value for own in found for value in own] == [("3 May 1990", "DATE_TIME"), ("43210", "CASE_NUMBER")]


def test_a_hint_for_a_numbers_outline_limits_the_search(router):
    pattern = {"type": "BADGE", "regex": "[A-Za-z]-[0-9]{3}", "number": "A-000"}
    assert values(router, ["Take K-123 now", "Take k-123 now"], pattern) == [[("K-123", "BADGE")], []]


@pytest.mark.parametrize("text", [f"{ENGLISH}Kan isaa 48213 keessas dha.", f"{AMHARIC}ናይ ኣነ 48213 እዩ።"])
def test_a_code_is_read_with_the_words_of_its_sentences_pack(router, text):
    """In English, a word that ends in s would make the number a count."""
    doc = router.route(text)
    link_codes(doc, 0.5)
    assert [text[link.mention.start : link.mention.end] for link in doc.links] == ["48213"]


def test_a_word_for_a_court_is_read_with_its_own_packs_folds(router):
    doc = router.route(text := f"{AMHARIC}ናይ ሓይሊ እዩ።")
    assert is_court(doc, Mention(text.index("ሓይሊ"), text.index(" እዩ"), "ORGANIZATION", 1, "tagger"))


@pytest.mark.parametrize("word", ["badge", "ባጅ"])
def test_a_value_may_touch_the_word_that_is_near_it(router, word):
    pattern = {"type": "ID_NUMBER", "regex": "ZX-[0-9]{4}", "near": word}
    assert values(router, [f"{word}ZX-1234", "badger ZX-1234"], pattern) == [[("ZX-1234", "ID_NUMBER")], []]
