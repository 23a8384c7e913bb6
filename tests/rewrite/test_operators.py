import re

import phonenumbers
import pytest
from pydantic import ValidationError

from sewir import Anonymizer, ConfigurationError, Policy, VaultError

TEXT = "Mrs Rosalind Ashby is on 0911234567."


@pytest.mark.parametrize(
    ("options", "phone"),
    [
        ({}, "**********"),
        ({"chars_to_mask": 4}, "****234567"),
        ({"chars_to_mask": 6, "from_end": True, "masking_char": "#"}, "0911######"),
        ({"chars_to_mask": 60, "from_end": True}, "**********"),
    ],
)
def test_mask_and_a_style_for_each_type(rewritten, options, phone):
    policy = {"styles": {"PERSON": "token", "DEFAULT": {"style": "mask", **options}}}
    assert rewritten(TEXT, policy) == f"Mrs [PERSON_1] is on {phone}."


def test_a_chosen_style_is_for_the_types_that_the_policy_does_not_name(rewritten):
    assert rewritten(TEXT, {"styles": {"PHONE_NUMBER": "redact"}}, "numbered") == "Mrs [person 1] is on ."


@pytest.mark.parametrize(
    ("styles", "cause"),
    [
        ({"PERSONS": "mask"}, "unknown type"),
        ({"PERSON": "blur"}, "pseudonym"),
        ({"PERSON": {"style": "hash", "from_end": True}}, "no option from_end"),
    ],
)
def test_a_wrong_style_is_named(styles, cause):
    with pytest.raises(ValidationError, match=cause):
        Policy(styles=styles)


def test_random_keeps_script_and_shape(rewritten):
    result = rewritten("ወ/ሮ ጫልቱ ዋቅጅራ ለጫልቱ ደወሉ። Mrs Rosalind O'Rourke is on 091 123 4567.", style="random")
    pattern = r"ወ/ሮ ([ሀ-ፚ]{3}) [ሀ-ፚ]{4} ለ\1 ደወሉ። Mrs [A-Z][a-z]{7} [A-Z]'[A-Z][a-z]{5} is on \d{3} \d{3} \d{4}\."
    assert re.fullmatch(pattern, result)
    assert not re.search("ጫልቱ|Rosalind|Rourke|4567", result)


@pytest.mark.parametrize(
    ("written", "region"),
    [
        ("0911{:06}", "ET"),
        ("+251 91 1{:06}", "ET"),
        ("0911{:06}/68", "ET"),
        ("+44 7911 {:06}", "GB"),
        ("+254 712 {:06}", "KE"),
        ("(415) 555-{:04} x12", "US"),
    ],
)
def test_a_random_phone_is_nobodys(written, region):
    numbers = [written.format(2000 + 37 * index) for index in range(200)]
    result = Anonymizer(style="random", key="one").anonymize("\n".join(f"Call {one} now." for one in numbers))
    drawn = [edit.replacement for edit in result.edits]
    assert list(map(len, drawn)) == list(map(len, numbers))
    assert len(set(drawn) - set(numbers)) == 200
    dialled = (phonenumbers.parse(re.split("/| [a-z]", one)[0], region) for one in drawn)
    assert not any(map(phonenumbers.is_valid_number, dialled))


@pytest.mark.parametrize(("hash_type", "size"), [("sha256", 64), ("sha512", 128)])
def test_a_hash_depends_on_the_key_and_the_value_alone(hash_type, size):
    def hashes(text, key="one", **options):
        policy = Policy(styles={"DEFAULT": {"style": "hash", "hash_type": hash_type, **options}})
        return [edit.replacement for edit in Anonymizer(policy, key=key).anonymize(text).edits]

    name, phone = hashes(TEXT)
    assert re.fullmatch(f"[0-9a-f]{{{size}}}", name)
    assert hashes("Call +251 91 123 4567 for Mrs ROSALIND ASHBY. Mrs Ashby waits.") == [phone, name, name]
    assert len({name, phone, hashes(TEXT, "two")[0], hashes(TEXT, salt="study 2")[0]}) == 4


def test_encrypt_is_undone_by_the_key_alone():
    anonymizer = Anonymizer(style="encrypt", key="one")
    result = anonymizer.anonymize(TEXT).text
    assert anonymizer.anonymize(TEXT).text == anonymizer.anonymize(result).text == result
    assert Anonymizer(key="one").restore(f"Well: {result}").text == f"Well: {TEXT}"
    with pytest.raises(VaultError, match="another key"):
        Anonymizer(key="two").restore(result)
    damaged = Anonymizer(key="one").restore(result.replace("[enc:", "[enc:A", 1))
    assert [one.reason for one in damaged.unmatched] == ["can't be decrypted"]


@pytest.mark.parametrize("style", ["hash", "encrypt"])
def test_a_style_that_needs_a_key_and_has_none(style):
    with pytest.raises(ConfigurationError, match="SEWIR_KEY"):
        Anonymizer(Policy(styles={"PHONE_NUMBER": style}))


def test_several_texts_are_one_document():
    texts = ["ወ/ሮ ጫልቱ ዋቅጅራ ቀረቡ።", "", "አቶ ሙስጠፋ ድንበሩ\u200b እና", "ጫልቱ"]
    results = Anonymizer(style="numbered").anonymize_together(iter(texts))
    assert [one.text for one in results] == ["ወ/ሮ ግለሰብ-1 ቀረቡ።", "", "አቶ ግለሰብ-2\u200b እና", "ግለሰብ-1"]
    assert [(e.start, e.end, e.output_start, e.output_end) for e in results[2].edits] == [(3, 12, 3, 9)]
    assert Anonymizer().anonymize_together([]) == []
