import shutil

import pytest

from sewir import Anonymizer

KEY = "a long phrase that only these tests use"
TOKENS = Anonymizer("strict", "token", key=KEY)


@pytest.mark.parametrize(
    ("text", "digest", "pseudonym"),
    [
        ("ጥር 5 ቀን 1998 ተወሰነ።", "565bbcbc6088", "መጋቢት 17 ቀን 1996 ተወሰነ።"),
        ("ጥር ፭ ቀን ፲፱፻፺፰ ተወሰነ።", "264c98b70389", "ግንቦት ፰ ቀን ፲፱፻፺፭ ተወሰነ።"),
        ("ጥር ፭ ቀን ፪ሺ፲፩ ተወሰነ።", "1dd84c178198", "መጋቢት ፳፭ ቀን ፪ሺ፰ ተወሰነ።"),
        ("በ፲፱፻፺፰ ዓ.ም. ተወሰነ።", "d21e23fab1ad", "በ፲፱፻፺፯ ዓ.ም. ተወሰነ።"),
        ("ዕድሜ 34 ነው።", "316c9940bd59", "ዕድሜ 31 ነው።"),
        ("ዕድሜ ፴፬ ነው።", "174eb3fa6758", "ዕድሜ ፴፩ ነው።"),
        ("በመዝገብ ቁጥር 4512 ተወሰነ።", "4ce907a140b1", "በመዝገብ ቁጥር 1890 ተወሰነ።"),
        ("በመዝገብ ቁጥር ፵፭፻፲፪ ተወሰነ።", "5987079df897", "በመዝገብ ቁጥር ፺፭፱፩፹ ተወሰነ።"),
        ("በቀበሌ 12 ይኖራሉ።", "fdcb557b8c8d", "በቀበሌ 94 ይኖራሉ።"),
        ("በቀበሌ ፲፪ ይኖራሉ።", "6aba89573091", "በቀበሌ ፫፹ ይኖራሉ።"),
    ],
)
def test_a_value_alone_keeps_the_keyed_outputs_of_the_first_release(text, digest, pseudonym):
    [edit] = Anonymizer("strict", "hash", key=KEY).anonymize(text).edits
    assert edit.replacement.startswith(digest)
    assert Anonymizer("strict", "pseudonym", key=KEY).anonymize(text).text == pseudonym


@pytest.mark.parametrize(
    ("sentence", "digits", "numerals", "other"),
    [
        ("{} ተወሰነ።", "ጥር 5 ቀን 1998", "ጥር ፭ ቀን ፲፱፻፺፰", "ጥር ፮ ቀን ፲፱፻፺፰"),
        ("{} ተወሰነ።", "05/05/2011", "ጥር ፭ ቀን ፪ሺ ፲፩ ዓ.ም.", "ጥር ፭ ቀን ፪ሺ"),
        ("ዕድሜ {} ነው።", "34", "፴፬", "፵፫"),
        ("በቀበሌ {} ይኖራሉ።", "12", "፲፪", "፳፩"),
        ("በመዝገብ ቁጥር {} ተወሰነ።", "123456", "፲፪፼፴፬፻፶፮", "፲፪፻፴፬"),
        ("በመዝገብ ቁጥር {} ተወሰነ።", "123", "፩፪፫", "፫፪፩"),
    ],
)
def test_digits_and_numerals_are_one_value(tmp_path, sentence, digits, numerals, other):
    texts = [sentence.format(one) for one in (numerals, other, digits)]
    first, second, third = (edit.replacement for edit in TOKENS.anonymize("\n".join(texts)).edits)
    assert first == third != second
    apart = TOKENS.anonymize_many(texts, vault=tmp_path / "vault")
    assert [edit.replacement for result in apart for edit in result.edits] == [first, second, third]
    assert numerals[:-1] in TOKENS.restore(f"See {first}", tmp_path / "vault").text


def test_a_hidden_number_goes_in_the_other_numerals_too(hidden):
    assert hidden("በመዝገብ ቁጥር 4512 ተወሰነ። ጉዳዩ (፵፭፻፲፪) ተዘጋ።") == ["4512", "፵፭፻፲፪"]
    assert hidden("በመዝገብ ቁጥር ፵፭፻፲፪ ተወሰነ። ጉዳዩ (4512) ተዘጋ።") == ["፵፭፻፲፪", "4512"]
    assert hidden("በቀበሌ ፲፪ ይኖራሉ። 12 ሰዎች መጡ።") == ["፲፪"]
    assert hidden("ስብሰባው ጥር ፭ ቀን ፲፱፻፺፰ ተካሄደ።", known=["ጥር 5 ቀን 1998"]) == ["ጥር ፭ ቀን ፲፱፻፺፰"]


def test_a_vault_that_has_numbered_both_spellings_keeps_their_numbers(root, tmp_path):
    vault = shutil.copy(root / "tests" / "fixtures" / "vault-1-numerals", tmp_path)
    results = TOKENS.anonymize_many(["ጥር 5 ቀን 1998 መጡ።", "ጥር ፭ ቀን ፲፱፻፺፰ ሄዱ።"], vault=vault)
    assert [one.text for one in results] == ["[DATE_TIME_2] መጡ።", "[DATE_TIME_1] ሄዱ።"]
    assert TOKENS.restore("[DATE_TIME_1], [DATE_TIME_2]", vault).text == "ጥር ፭ ቀን ፲፱፻፺፰, ጥር 5 ቀን 1998"
