import pytest

from sewir import Anonymizer, ConfigurationError, Policy

ENGLISH = (
    "Rosalind Featherby (born 4 June 1961) grew up in Llandeilo. She worked as a glassblower for "
    "Thackray Fastenings until 1994. Featherby is known for her patience."
)
AMHARIC = "ወ/ሮ ትርሲት ዋቅጅራ የ52 ዓመት አዋላጅ ነርስ ሲሆኑ በቡታጅራ ከተማ ይኖራሉ። በሥራቸው ትጉህ እንደሆኑ ይነገራል።"
ILL = "The applicant, Mr Owen Tarrant, suffers from schizophrenia and was treated for it."


def flagged(text, policy):
    return [(text[flag.start : flag.end], flag.reason) for flag in Anonymizer(policy).anonymize(text).flags]


@pytest.mark.parametrize(
    ("text", "gone", "left"),
    [
        (ENGLISH, ["Featherby", "1961", "glassblower", "Llandeilo", "Thackray", "1994"], ["grew up in", "patience"]),
        (AMHARIC, ["ትርሲት", "52", "ነርስ", "ቡታጅራ"], ["ይኖራሉ", "ትጉህ እንደሆኑ"]),
    ],
)
def test_what_describes_a_person_goes_and_the_rest_stays(rewritten, text, gone, left):
    result = rewritten(text, "identity")
    assert [word for word in (*gone, *left) if word in result] == left


def test_a_text_about_nobody_stays(hidden):
    assert hidden("The Supreme Court sits in public. Section 12 of the Act sets a fee of 40 euros.", "identity") == []


def test_each_edit_says_how_it_identifies():
    reasons = {ENGLISH[edit.start : edit.end]: edit.reason for edit in Anonymizer("identity").anonymize(ENGLISH).edits}
    assert (reasons["Rosalind Featherby"], reasons["Llandeilo"]) == ("direct identifier", "quasi-identifier")


def test_a_higher_threshold_leaves_a_type(rewritten):
    result = rewritten(ENGLISH, {"extends": "identity", "identifier_thresholds": {"LOCATION": 1}})
    assert ("Llandeilo" in result, "Featherby" in result) == (True, False)


def test_keep_and_subject_outrank_the_model(rewritten):
    policy = {"extends": "identity", "identifier_thresholds": {"PERSON": 1}}
    result = rewritten(ENGLISH, policy, keep=["Llandeilo"], subject="Rosalind Featherby")
    assert ("Llandeilo" in result, "Featherby" in result) == (True, False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Colonel Owen Tarrant left.", "[person] left."),
        ("Rev. Dr. Owen Tarrant left.", "[person] left."),
        ("Mrs Almaz Kebede left.", "Mrs [person] left."),
        ("ለቄስ ዘርይሁን ዋቅጅራ ተጻፈ።", "ለግለሰብ/ቧ ተጻፈ።"),
        ("ለአቶ ዘርይሁን ዋቅጅራ ተጻፈ።", "ለአቶ ግለሰብ/ቧ ተጻፈ።"),
    ],
)
def test_a_title_goes_if_it_tells_a_faith_or_a_rank(rewritten, text, expected):
    assert rewritten(text, "identity") == expected


@pytest.mark.parametrize(("text", "word"), [(ILL, "schizophrenia"), ("አቶ ዘርይሁን ዋቅጅራ በካንሰር ታመው ሆስፒታል ገብተዋል።", "ካንሰር")])
def test_confidential_words_are_kept_flagged_or_hidden(rewritten, text, word):
    assert (word in rewritten(text), flagged(text, "default")) == (True, [])
    assert word in rewritten(text, {"confidential": "flag"})
    assert any(
        word in words and why == "confidential: health" for words, why in flagged(text, Policy(confidential="flag"))
    )
    assert word not in rewritten(text, {"confidential": "hide"})
    assert flagged(text, Policy(confidential="hide")) == []


def test_one_sentence_may_tell_of_two_categories(rewritten):
    assert rewritten("Tom Ashby has HIV and is a Muslim.", {"confidential": "hide"}).count("[") == 3


def test_a_title_that_is_also_a_word_passes_the_check_of_a_file(tmp_path):
    (tmp_path / "in.txt").write_text("Major Hall was hurt. The fire began in the major hall.", encoding="utf-8")
    Anonymizer("court").anonymize_file(tmp_path / "in.txt", tmp_path / "out.txt", known=["Hall"])
    assert (tmp_path / "out.txt").read_text("utf-8").startswith("[person 1] was hurt.")


def test_a_policy_can_name_the_entity_models_types(hidden):
    assert hidden("The fee was 40 euros.", {"hide": ["QUANTITY"]}) == ["40 euros"]


def test_a_type_of_ones_own_is_not_the_entity_models(rewritten):
    policy = {"hide": ["QUANTITY"], "lists": {"QUANTITY": ["a dozen"]}}
    assert rewritten("The fee was 40 euros for a dozen.", policy) == "The fee was 40 euros for [hidden]."


def test_an_illness_that_is_nobodys_is_not_confidential():
    assert flagged("The ministry published a leaflet about malaria.", Policy(confidential="flag")) == []


def test_sensitive_flags_what_describes_a_hidden_person():
    text = "Owen Tarrant was diagnosed with HIV. He is the only harbour pilot of the island. The harbour opens in May."
    assert any("pilot" in words and why == "describes a hidden person" for words, why in flagged(text, "sensitive"))
    assert flagged(text.replace("was diagnosed with HIV", "opened the fair"), "sensitive") == []


def test_a_pack_without_an_identifier_model_is_refused_by_name(root):
    packs, text = [root / "tests/fixtures/pack-1"], "Сегодня господин Бавин пришёл домой."
    with pytest.raises(ConfigurationError, match="the pack toy has none"):
        Anonymizer("identity", packs=packs).anonymize(text)
    assert Anonymizer("sensitive", packs=packs).anonymize(text, subject="Бавин").flags == ()
