import shutil

import pytest

from sewir import Anonymizer
from sewir.corpora.stories import read_stories
from sewir.errors import InputError

SHELTER = (
    "Mayor Lydia Garroway opened the shelter on Monday.\n"
    "Its first guest is Edith Marlow, 34, from Haxwold.\n"
    "Her husband beat her for years, she told the BBC in London."
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SHELTER, ["Edith Marlow", "34", "Haxwold"]),
        ("Tobias Wren loves football. The 14-year-old was diagnosed with leukaemia in May.", ["Tobias Wren", "14"]),
        (
            '"I was raped by my employer," says Hanna Tesfaye. Her lawyer, Paul Ormerod, wants a trial.',
            ["Hanna Tesfaye"],
        ),
        (
            "Owen Tarrant has cancer. His mother, Joan Pike, drives him. Dr Ruth Ames is hopeful.",
            ["Owen Tarrant", "Joan Pike"],
        ),
        ("Health minister Ruth Pemberton has been diagnosed with breast cancer.", ["Ruth Pemberton"]),
        ("Edith Marlow, 34, from Haxwold, won the prize for the best cheese.", []),
        ("ወ/ሮ ዘነቡ አራጋው ጉልት በመሸጥ ይተዳደራሉ። ላለፉት ሁለት ዓመታት በኩላሊት ሕመም ሲሰቃዩ ቆይተዋል።", ["ዘነቡ አራጋው"]),
        ("ትርሲት ድንበሩ ተማሪ ናት። ተጎጂዋ መደፈሯን ኢንስፔክተር ታምሩ ገብሬ ለቢቢሲ ተናግረዋል።", ["ትርሲት ድንበሩ"]),
    ],
)
def test_whom_a_fact_is_about_goes_with_what_leads_to_them(hidden, text, expected):
    assert hidden(text, "sensitive") == expected


def test_a_detail_gives_the_role_and_the_line_of_the_fact():
    text = SHELTER.replace("Her husband beat her for years", "She is being treated for cancer")
    findings = Anonymizer("sensitive").analyze(text).findings
    verdicts = {text[found.start : found.end]: (found.reason, found.detail) for found in findings}
    assert verdicts["Edith Marlow"] == ("sensitive sentence", "patient, from line 3")
    assert verdicts["Haxwold"] == ("sensitive sentence", "leads to: patient, from line 3")
    assert verdicts["Lydia Garroway"] == ("no sensitive sentence", "public")
    assert verdicts["London"] == ("no sensitive sentence", "well known")


@pytest.mark.xfail(reason="a beating is told from other facts too seldom, so the role is `subject`")
def test_someone_who_was_beaten_is_a_victim():
    assert Anonymizer("sensitive").anonymize(SHELTER).edits[0].detail == "victim, from line 3"


def test_a_fact_outside_the_policys_categories_protects_nobody(hidden):
    assert hidden(SHELTER, {"extends": "sensitive", "categories": ["religion"]}) == []


def test_a_protected_persons_phone_number_goes_from_the_next_sentence(hidden):
    text = "Edith Marlow runs a shop. She is HIV positive. Call 0911234567."
    assert hidden(text, "sensitive") == ["Edith Marlow", "0911234567"]
    assert hidden("Mayor Lydia Garroway opened a shop. It sells bread. Call 0911234567.", "sensitive") == []


@pytest.mark.parametrize("sender", ["Edith Marlow", "kuku", "+251 91 123 4567"])
def test_what_speakers_say_of_themselves_is_about_them(hidden, sender):
    chat = f"5/2/24, 8:10 PM - {sender}: hello\n5/2/24, 8:12 PM - {sender}: Bad day. I tested positive for HIV."
    assert hidden(chat, "sensitive") == [sender, sender]
    assert hidden(chat.replace("I tested positive for HIV", "The bus was late"), "sensitive") == []


def test_a_speaker_who_asks_not_to_be_named_goes(hidden):
    text = "Reporter: Was the tender rushed?\nEdith: It was. Please don't use my name.\nReporter: Of course."
    assert hidden(text, "sensitive") == ["Edith"]


@pytest.mark.parametrize("given", ["subject", "only"])
def test_what_leads_to_a_person_whom_the_caller_protects_goes(hidden, given):
    text = "Edith Marlow, 34, from Haxwold, runs a shop. Mayor Lydia Garroway opened a road in Nairobi."
    assert hidden(text, "sensitive", **{given: "Edith Marlow"}) == ["Edith Marlow", "34", "Haxwold"]


def test_a_fact_is_found_anywhere_in_a_long_document(hidden):
    filler = "The road was mended last week. "
    for before in (0, 89, 119, 300):
        text = f"{filler * before}Edith Marlow runs a shop. She is HIV positive. {filler * 200}Marlow sells bread."
        assert hidden(text, "sensitive") == ["Edith Marlow", "Marlow"]


def test_what_a_letters_writer_tells_hides_the_writer(hidden):
    assert "Edith Marlow" in hidden("Dear John,\nI was raped last year.\n\nRegards,\nEdith Marlow\n", "sensitive")


def test_only_leaves_what_leads_to_someone_else(hidden):
    text = "Edith Marlow, 34, has cancer. John Pike, 50, lives in Little Snoring."
    assert hidden(text, "sensitive", only=["Edith Marlow"]) == ["Edith Marlow", "34"]


def test_a_pack_without_the_network_hides_the_private_candidates(root, tmp_path):
    pack = shutil.copytree(root / "langs/english", tmp_path / "english", ignore=shutil.ignore_patterns("stories*"))
    manifest = pack / "models/manifest.json"
    lines = manifest.read_text("utf-8").splitlines()
    manifest.write_text("\n".join(line for line in lines if '"stories.npz"' not in line), encoding="utf-8")
    text = "Mayor Lydia Garroway met Edith Marlow and Joan Pike. She is HIV positive."
    anonymizer = Anonymizer("sensitive", packs=[pack])
    for other in (
        "The mayor thanked Edith Marlow. She has cancer.",
        "Edith Marlow runs a shop. She told Mayor Lydia Garroway that she is HIV positive.",
    ):
        assert "Marlow" not in anonymizer.anonymize(other).text
    edits = anonymizer.anonymize(text).edits
    assert [(text[edit.start : edit.end], edit.detail) for edit in edits] == [
        ("Edith Marlow", "possible subject, from line 1"),
        ("Joan Pike", "possible subject, from line 1"),
    ]


def test_labelled_stories_are_read(tmp_path):
    (file := tmp_path / "stories.txt").write_text("# a\n[Tom|1 patient], [9|age], is ill.{1,0} [Tom|1]\n---\nNo one.")
    story, empty = read_stories(file)
    assert (story.text, empty) == ("Tom, 9, is ill. Tom", ("No one.", []))
    assert [(story.text[label.start : label.end], label.tag) for label in story.labels] == [
        *[("Tom", "patient/1"), ("9", "age"), (".", "fact/1"), (".", "fact/0"), ("Tom", "patient/1")]
    ]
    file.write_text("No one.\n---\n[Tom|2] is ill.")
    with pytest.raises(InputError, match="story 2: a label has neither"):
        read_stories(file)
