import json
import shutil

import pytest

from sewir import Anonymizer, Policy


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("የተረከቡት አቶ አበባ ታደለ በላይ ናቸው።", "አበባ ታደለ በላይ"),
        ("የተቀበሉት ወ/ሮ እመቤት ደስታ ናቸው።", "እመቤት ደስታ"),
        ("ከወ/ሮ ጫልቱ ሀብታሙ ሰላም ጋር ተነጋገሩ።", "ጫልቱ ሀብታሙ ሰላም"),
        ("አቶ ሙስጠፋ ድንበሩ ገበሬ ናቸው።", "ሙስጠፋ ድንበሩ"),
        ("Mr Will Page signed it, and he will come.", "Will Page"),
    ],
)
def test_an_everyday_word_in_a_titled_name_goes_with_it(hidden, text, name):
    assert hidden(text) == [name]


def test_a_files_address_is_a_link(hidden):
    assert hidden("Printed from file:///C:/Users/x/Dawit_Tesfaye.html today") == [
        "file:///C:/Users/x/Dawit_Tesfaye.html"
    ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("ወ/ሮ ጫልቱ ዋቅጅራ የኤችአይቪ ታማሚ ናቸው።", ["ጫልቱ ዋቅጅራ"]),
        ("Chaltu Wakjira\tTolosa Gemechu\tpaid", ["Chaltu Wakjira", "Tolosa Gemechu"]),
        ("ጫልቱ ዋቅጅራ\tጽዳት", ["ጫልቱ ዋቅጅራ"]),
    ],
)
def test_a_name_takes_in_no_neighbour_and_crosses_no_cell(hidden, text, names):
    assert hidden(text) == names


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("tell gemechu that the printer is fixed", ["gemechu"]),
        ("PAID TO TOLOSA GEMECHU FOR FUEL", ["TOLOSA GEMECHU"]),
        ("ሚሚ፦ ደረስሽ?\nቤቲ፦ አዎ፣ ቁልፉን ለናቲ ሰጥቼዋለሁ", ["ሚሚ", "ቤቲ", "ናቲ"]),
        ("ስም / Name: ጫልቱ ዋቅጅራ / CHALTU WAKJIRA", ["ጫልቱ ዋቅጅራ", "CHALTU WAKJIRA"]),
    ],
)
def test_a_name_needs_no_title_and_no_capital(hidden, text, names):
    assert hidden(text) == names


@pytest.mark.parametrize(
    "text",
    [
        "Stock Count\nCeftriaxone Injection\t40\nSurgical Gauze\t120\nPulse Oximeter\t3",
        "የሚያስፈልጉ ዕቃዎች፦\n1. ፕሪንተር\n2. ስቴፕለር\n3. ኤክስቴንሽን ገመድ",
        "ፋይሉን በExcel ከፍተው በTelegram ይላኩ።",
    ],
)
def test_things_in_the_places_of_names_stay(hidden, text):
    assert hidden(text) == []


def test_a_stored_pack_without_a_decision_uses_the_installed_one(root, tmp_path):
    folder = shutil.copytree(root / "langs/english", tmp_path / "ours", ignore=shutil.ignore_patterns("decision.npz"))
    manifest = json.loads((folder / "models/manifest.json").read_bytes())
    del manifest["checksums"]["decision.npz"], manifest["recipe"]["decision"]
    (folder / "models/manifest.json").write_text(json.dumps(manifest), encoding="utf-8")
    text = "Ask Summer about it. Tolosa Gemechu has the key."
    assert Anonymizer(packs=[folder]).analyze(text).findings == Anonymizer().analyze(text).findings != ()


def test_a_title_at_the_end_of_one_text_does_not_reach_into_the_next():
    anonymizer = Anonymizer(Policy(thresholds={"PERSON": 0.01}))
    *_, analysis = anonymizer.analyze_many(["The first batch has one text.", "Dear Dr", "Mercy"])
    assert analysis.findings == anonymizer.analyze("Mercy").findings != ()


def test_the_word_after_a_title_joins_no_name_in_the_next_paragraph(rewritten):
    assert rewritten("Mr Will\n\nOwen Tarrant came.") == "Mr [person]\n\n[person] came."


def test_a_user_name_goes_at_every_mention(hidden):
    assert hidden("Noor Hassan (sunny.baker) joined. Later sunny.baker posted.")[1:] == ["sunny.baker"] * 2


def test_a_listed_name_in_lower_case_goes_though_the_text_names_nobody_else(hidden):
    assert hidden("Pls tell mesfin the Autoclave needs service.") == ["mesfin"]
