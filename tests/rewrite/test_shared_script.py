"""Where two packs share a script, the pack of a sentence governs its replacements."""

import datetime
import shutil

import pytest
import yaml

from sewir import Anonymizer, Vault

KEY = "a long phrase that only the office knows"
AMHARIC = "ይህ ደብዳቤ ለአቶ ግርማ ወርቁ የተጻፈ ነው። ጉዳዩ በዚህ ቤት ውስጥ ብቻ ነው።"
SECOND = "ደብዳቤው ትናንት ወደ {} ተልኳል።"
CHANGES = {
    "pack.yaml": {"code": "xx", "name": "Second", "common_words": "ደብዳቤው, ትናንት, ተልኳል", "lookalikes": {}},
    "substitutions.yaml": {"words": {"PERSON": "ሓደ ሰብ"}, "numbered_words": {}},
    "grammar.yaml": {"fused_suffixes": {}, "verbs": {}},
    "terms.yaml": {"calendar": "gregorian", "calendars": {}},
    "words.yaml": {
        "months": ["ጥሪ", "ለካቲት", "መጋቢት", "ሚያዝያ", "ግንቦት", "ሰነ", "ሓምለ", "ነሓሰ", "መስከረም", "ጥቅምቲ", "ሕዳር", "ታሕሳስ"]
    },
}


@pytest.fixture(scope="module")
def packs(root, tmp_path_factory):
    """A second pack in the script of Amharic, with that pack's models, but with no letter folds and other words."""
    source, folder = root / "langs/amharic", tmp_path_factory.mktemp("pack")
    (folder / "models").symlink_to(source / "models")
    for file in source.glob("*.yaml"):
        settings = yaml.safe_load(file.read_text("utf-8")) | CHANGES.get(file.name, {})
        settings.get("script", {}).pop("folds", None)
        (folder / file.name).write_text(yaml.safe_dump(settings, allow_unicode=True, sort_keys=False), "utf-8")
    shutil.copytree(source / "lists", folder / "lists")
    people = "ትርሓስ\tfemale\tTirhas\nለተብርሃን\tfemale\tLetebirhan\tpseudonym\nክብሮም\tmale\tKibrom\tpseudonym\n"
    (folder / "lists/people.tsv").write_text(people, "utf-8")
    (folder / "lists/areas.tsv").write_text(
        "region\tትግራይ ክፍሊ\tTigray\t\tEthiopia\ntown\tመቀሌ\tMekelle\t\tTigray\n", "utf-8"
    )
    return [folder]


def second_sentence(anonymizer, value, **options):
    text = anonymizer.anonymize(f"{AMHARIC}\n\n{SECOND.format(value)}", **options).text
    before, after = SECOND.split("{}")
    return text.partition(before)[2].removesuffix(after)


def test_each_sentence_gets_its_own_placeholder_which_a_second_run_leaves(packs):
    anonymizer = Anonymizer(style="numbered", packs=packs)
    text = anonymizer.anonymize(f"{AMHARIC}\n\n{SECOND.format('ትርሓስ')}", known=["ትርሓስ"]).text
    assert text == f"{AMHARIC.replace('ግርማ ወርቁ', 'ግለሰብ-1')}\n\n{SECOND.format('ሓደ ሰብ-2')}"
    assert second_sentence(anonymizer, "ሓደ ሰብ-2 ወይም ትርሓስ", known=["ትርሓስ"]) == "ሓደ ሰብ-2 ወይም ሓደ ሰብ-3"


def test_a_name_is_looked_up_as_its_own_pack_spells_it(packs):
    assert second_sentence(Anonymizer(style="pseudonym", packs=packs), "ትርሓስ", known=["ትርሓስ"]) == "ለተብርሃን"


def test_a_name_has_one_number_in_both_languages(packs):
    anonymizer, vault = Anonymizer(style="token", packs=packs), Vault()
    assert anonymizer.anonymize("ይህ ደብዳቤ ለትርሓስ ነው።", known=["ትርሓስ"], vault=vault).edits[0].replacement == "[PERSON_1]"
    assert second_sentence(anonymizer, "ትርሓስ", known=["ትርሓስ"], vault=vault) == "[PERSON_1]"


def test_a_suffix_is_restored_by_the_grammar_of_its_sentence(packs):
    anonymizer, vault = Anonymizer(style="pseudonym", key=KEY, packs=packs), Vault()
    word = anonymizer.anonymize("ይህ ደብዳቤ ለአቶ ዘርይሁን ነው።", vault=vault).edits[0].replacement + "ው"
    answer = f"ይህ {word} ብቻ ነው።\n\n{SECOND.format(word)}"
    assert anonymizer.restore(answer, vault).text == f"ይህ ዘርይሁኑ ብቻ ነው።\n\n{SECOND.format('ዘርይሁንው')}"


def test_a_month_is_read_and_written_in_the_calendar_of_its_sentence(packs):
    anonymizer = Anonymizer("strict", "pseudonym", key=KEY, packs=packs)
    month, day, year = second_sentence(anonymizer, "መጋቢት 31 2012").split()
    shifted = datetime.date(int(year), CHANGES["words.yaml"]["months"].index(month) + 1, int(day))
    assert (datetime.date(2012, 3, 31) - shifted).days % 7 == 0


def test_a_wider_place_is_named_by_the_pack_of_its_sentence(packs):
    anonymizer = Anonymizer("strict", "generalize", packs=packs)
    text = anonymizer.anonymize(f"ይህ ሰው በመቀሌ ከተማ ውስጥ ነው።\n\n{SECOND.format('መቀሌ ከተማ')}").text
    assert text == f"ይህ ሰው በትግራይ ክልል ውስጥ ነው።\n\n{SECOND.format('ትግራይ ክፍሊ ክልል')}"


def test_an_index_is_searched_under_the_letter_folds_that_it_was_built_with(packs, sewir, tmp_path):
    (tmp_path / "staff.csv").write_text("Name,Unit\nTom Ashby,ሒሳብ ምርመራ ክፍል\nAnn Rook,ጥበቃ\n", "utf-8")
    assert sewir("knowledge", "build", "staff.csv", "-o", "staff.index").returncode == 0
    anonymizer = Anonymizer("k-anonymity", knowledge=tmp_path / "staff.index", k=2, packs=packs)
    assert second_sentence(anonymizer, "ሒሳብ ምርመራ ክፍል") == "[የተሰወረ]"
