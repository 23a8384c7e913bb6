import pytest

from sewir import Anonymizer, Policy, Vault

AMHARIC = "ወ/ሮ ጫልቱ ዋቅጅራ ለአቶ ሙስጠፋ ድንበሩ በ0911234567 ደወሉ።"
ENGLISH = "Mrs Rosalind Ashby wrote to Mr Tom Garroway on 5 March 2012."


def round_trip(style, text, answer, policy="strict"):
    """`answer` makes a new text from the replacements."""
    anonymizer, vault = Anonymizer(policy, style), Vault()
    edits = anonymizer.anonymize(text, vault=vault).edits
    return anonymizer.restore(answer(*(edit.replacement for edit in edits)), vault)


@pytest.mark.parametrize("style", ["token", "numbered", "pseudonym", "random"])
def test_an_answer_is_restored_with_other_clitics(style):
    restored = round_trip(style, AMHARIC, lambda her, him, phone: f"{him}ን ጠሩ። የ{her}ም ስልክ {phone} ነው።")
    assert restored.text == "ሙስጠፋ ድንበሩን ጠሩ። የጫልቱ ዋቅጅራም ስልክ 0911234567 ነው።"
    assert (restored.restored, restored.unmatched, restored.exact) == (3, (), False)


@pytest.mark.parametrize(
    "token", ["[PERSON_2]", "[person_2]", "PERSON_2", "[Person 2]", r"\[PERSON\_2\]", "<PERSON_2>"]
)
def test_a_token_is_restored_as_a_model_may_write_it(token):
    assert round_trip("token", ENGLISH, lambda *_: f"Ask {token}'s wife.").text == "Ask Tom Garroway's wife."


def test_a_pseudonym_is_restored_in_parts_and_in_any_case():
    restored = round_trip("pseudonym", ENGLISH, lambda her, him, _: f"{her.split()[0].lower()} met {him.upper()}.")
    assert restored.text == "Rosalind met TOM GARROWAY."


def test_a_shifted_date_is_restored_in_another_wording():
    def answer(her, him, date):
        day, month, year = date.split()
        return f"That was {month} {day}, {year}."

    assert round_trip("pseudonym", ENGLISH, answer).text == "That was March 5, 2012."


def test_the_mark_goes_with_the_pseudonym():
    restored = round_trip("pseudonym", ENGLISH, lambda her, *_: f"Ask {her} now.", Policy(mark_pseudonyms=True))
    assert restored.text == "Ask Rosalind Ashby now."


def test_what_is_unknown_or_fits_two_is_listed_and_left():
    restored = round_trip("token", ENGLISH, lambda *_: "[PERSON_1] and [PERSON_7], in person 1 day [sic].")
    assert restored.text == "Rosalind Ashby and [PERSON_7], in person 1 day [sic]."
    assert [(one.start, one.text, one.reason) for one in restored.unmatched] == [(15, "[PERSON_7]", "not in the vault")]
    restored = round_trip("substitute", ENGLISH, lambda *_: "[person] wrote on [date].")
    assert restored.text == "[person] wrote on 5 March 2012."
    assert [one.reason for one in restored.unmatched] == ["stands for several values"]


@pytest.mark.parametrize("style", ["substitute", "redact"])
def test_two_inputs_with_one_output_are_not_guessed_between(style):
    anonymizer, vault = Anonymizer(style=style), Vault()
    (output,) = {anonymizer.anonymize(f"Mrs {name} wrote.", vault=vault).text for name in ("Ashby", "Garroway")}
    restored = anonymizer.restore(output, vault)
    assert (restored.text, len(restored.unmatched), restored.exact) == (output, 1, False)


def test_a_pseudonym_that_later_stands_as_a_real_name_is_not_guessed():
    anonymizer, vault = Anonymizer(style="pseudonym"), Vault()
    given, family = anonymizer.anonymize("We met Mrs Rosalind Ashby.", vault=vault).edits[0].replacement.split()
    second = anonymizer.anonymize(f"Mr Tom {family} met Mrs Rosalind Ashby.", keep=[f"Tom {family}"], vault=vault)
    assert second.text.count(family) == 1
    restored = anonymizer.restore(f"{given} {family} met Mr {family}.", vault)
    assert restored.text == f"Rosalind Ashby met Mr {family}."
    assert [one.reason for one in restored.unmatched] == ["also stood in a text as itself"]


def test_numbering_continues_and_a_person_keeps_her_number():
    anonymizer, vault = Anonymizer(style="token"), Vault()
    anonymizer.anonymize(ENGLISH, vault=vault)
    later = anonymizer.anonymize("Mrs Chaltu Wakjira met Mr TOM GARROWAY.", vault=vault)
    assert later.text == "Mrs [PERSON_3] met Mr [PERSON_2]."


def test_each_of_several_texts_is_restored():
    anonymizer, vault, texts = Anonymizer(style="mask"), Vault(), [AMHARIC, ENGLISH]
    results = anonymizer.anonymize_together(texts, vault=vault)
    assert [anonymizer.restore(one.text, vault).text for one in results] == texts


@pytest.mark.parametrize(
    ("text", "answer"), [(ENGLISH, "Ask {0} Jones."), (ENGLISH, "Ask Peter {1}."), (AMHARIC, "{0} ከበደ መጡ።")]
)
def test_a_part_of_a_pseudonym_in_another_name_is_listed(text, answer):
    anonymizer, vault = Anonymizer(style="pseudonym", key="k"), Vault()
    answer = answer.format(*anonymizer.anonymize(text, vault=vault).edits[0].replacement.split())
    restored = anonymizer.restore(answer, vault)
    assert (restored.text, [one.reason for one in restored.unmatched]) == (answer, ["part of another name"])


def test_a_part_of_a_pseudonym_beside_other_capitals_is_restored():
    answer = "Yesterday {0} wrote. Dear Mrs {1}, on Monday {0} left. Why {0} Left"
    restored = round_trip("pseudonym", ENGLISH, lambda her, *_: answer.format(*her.split()))
    assert restored.text == answer.format("Rosalind", "Ashby")


def test_an_amount_is_no_shifted_year():
    restored = round_trip("pseudonym", "She was born in 1984.", lambda year: f"In {year} it cost {year} birr.")
    assert (restored.text[:16], restored.text.count("1984"), len(restored.unmatched)) == ("In 1984 it cost ", 1, 1)


def test_a_phone_is_restored_with_its_countrys_code():
    restored = round_trip("pseudonym", AMHARIC, lambda *values: f"Ring +251{values[-1][1:]}.")
    assert restored.text == "Ring +251911234567."
