"""Two small packs, one in each script, in one document with English and Amharic."""

import json
import shutil
from itertools import permutations

import pytest

from sewir import Anonymizer, Policy, Vault

TAGGED = "QUANTITY"
SENTENCES = {
    "en": "It was said that Mr Owen Ashby answers on 0911408271.",
    "om": "Obbo Tolasaa lakkoofsa eenyummaa 48213 kan qabu Nairobi jira, kun Tolasaatiin akka dhufe hin beekamne.",
    "am": "አቶ ዘሪሁን ዓለሙ ስልካቸው 0911408273 ነው።",
    "ti": "ኣይተ ተኽላይ ሓፈሻዊ መንነት 59324 ዘለዎ እዩ፣ እቲ ደብዳበ ንተኽላይ ካብ ቤት ፍርዲ ተላኢኹ እዩ።",
}
RESULTS = {
    "en": "It was said that Mr [person] answers on [phone].",
    "om": "Obbo [nama] lakkoofsa eenyummaa [eenyummaa] kan qabu Nairobi jira, kun [nama]tiin akka dhufe hin beekamne.",
    "am": "አቶ ግለሰብ/ቧ ስልካቸው [ስልክ] ነው።",
    "ti": "ኣይተ [ሰብ] ሓፈሻዊ መንነት [መንነት] ዘለዎ እዩ፣ እቲ ደብዳበ ን[ሰብ] ካብ ቤት ፍርዲ ተላኢኹ እዩ።",
}
TEXT = " ".join(SENTENCES.values())


@pytest.fixture(scope="module")
def packs(root, tmp_path_factory):
    """The packs borrow the toy pack's networks, whose one type becomes `TAGGED`, which `default` leaves."""
    folder = shutil.copytree(root / "tests/fixtures/shared-scripts", tmp_path_factory.mktemp("packs") / "both")
    for code in ("om", "ti"):
        manifest = shutil.copytree(root / "tests/fixtures/pack-1/models", folder / code / "models") / "manifest.json"
        manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | {"types": [TAGGED]}), encoding="utf-8")
    return [folder / "om", folder / "ti"]


def test_each_sentence_gets_its_own_packs_patterns_titles_clitics_and_substitutes_in_any_order(packs):
    orders = list(permutations(SENTENCES))
    results = Anonymizer(packs=packs).anonymize_many(" ".join(map(SENTENCES.get, order)) for order in orders)
    assert [result.text for result in results] == [" ".join(map(RESULTS.get, order)) for order in orders]


def test_each_sentence_is_tagged_by_its_own_pack(packs):
    findings = Anonymizer(Policy(thresholds={TAGGED: 0.3}), packs=packs).analyze(TEXT).findings

    def types_in(sentence):
        places = range(start := TEXT.index(sentence), start + len(sentence))
        return {finding.type for finding in findings if finding.source == "tagger" and finding.start in places}

    expected = {"en": {"PERSON"}, "om": {TAGGED}, "am": {"PERSON"}, "ti": {TAGGED}}
    assert {code: types_in(sentence) for code, sentence in SENTENCES.items()} == expected


def test_a_names_suffix_is_no_finding_of_its_own(packs):
    text = f"{SENTENCES['om']} Tolasaatiin Margaaf kan kenname dha."
    findings = Anonymizer(Policy(thresholds={TAGGED: 0.1}), packs=packs).analyze(text).findings
    found = [text[finding.start : finding.end] for finding in findings]
    assert (found.count("Tolasaa"), "tiin" in found) == (3, False)


def test_a_sentence_is_folded_by_its_own_pack(packs):
    """Amharic reads ሓ as ሀ, and the Tigrinya pack does not."""
    text = TEXT.replace("ሓፈሻዊ", "ሀፈሻዊ")
    findings = Anonymizer(packs=packs).analyze(text).findings
    assert [text[finding.start : finding.end] for finding in findings if finding.source == "pattern"] == [
        "0911408271",
        "48213",
        "0911408273",
    ]


def test_a_known_value_is_found_with_the_clitics_of_its_sentence(packs):
    text = f"{TEXT} Xalayaan kun Margaatiin akka barreeffame hin beekamne. እቲ ሕቶ ብዓወት ናብ ቤት ፍርዲ ቀሪቡ እዩ።"
    result = Anonymizer(packs=packs).anonymize(text, known=["Margaa", "ዓወት"])
    assert result.text.endswith("Xalayaan kun [nama]tiin akka barreeffame hin beekamne. እቲ ሕቶ ብ[ሰብ] ናብ ቤት ፍርዲ ቀሪቡ እዩ።")


def test_a_pseudonym_comes_from_its_sentences_pack_and_is_restored(packs):
    anonymizer, vault = Anonymizer(style="pseudonym", key="a key for the tests", packs=packs), Vault()
    result = anonymizer.anonymize(TEXT, vault=vault)
    pseudonyms = {TEXT[edit.start : edit.end]: edit.replacement for edit in result.edits}
    for name, pack in zip(("Tolasaa", "ተኽላይ"), packs, strict=True):
        assert f"{pseudonyms[name]}\tmale" in (pack / "lists/people.tsv").read_text(encoding="utf-8")
    answer = "Xalayaan kun {}tiin akka dhiyaate hin beekamne. እቲ ሕቶ ብ{} ናብ ቤት ፍርዲ ቀሪቡ እዩ።"
    restored = anonymizer.restore(answer.format(pseudonyms["Tolasaa"], pseudonyms["ተኽላይ"]), vault)
    assert restored.text == answer.format("Tolasaa", "ተኽላይ")


def test_verify_finds_a_name_that_survives_with_its_packs_clitic(packs, sewir, tmp_path):
    released = " ".join(RESULTS.values())
    (tmp_path / "in.txt").write_text(TEXT, encoding="utf-8")
    (tmp_path / "good.txt").write_text(released, encoding="utf-8")
    (tmp_path / "oromo.txt").write_text(released.replace("[nama]tiin", "Tolasaatiin"), encoding="utf-8")
    (tmp_path / "tigrinya.txt").write_text(released.replace("ን[ሰብ]", "ንተኽላይ"), encoding="utf-8")
    options = ["--original", "in.txt", *(f"--pack={pack}" for pack in packs)]
    statuses = [sewir("verify", f"{name}.txt", *options).returncode for name in ("good", "oromo", "tigrinya")]
    assert statuses == [0, 1, 1]


def test_placeholders_of_every_pack_are_left_alone(packs):
    released = " ".join(RESULTS.values())
    assert Anonymizer(packs=packs).anonymize(released).text == released
