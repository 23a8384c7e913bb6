"""One reading of dates and numerals serves linking, policies, pseudonyms and indexes."""

import pytest

from sewir import Anonymizer
from sewir.link.values import written_key


@pytest.mark.parametrize(
    ("text", "kind", "key"),
    [
        ("5 March 2012", "DATE_TIME", "5/3/2012"),
        ("March 5th, 2012", "DATE_TIME", "5/3/2012"),
        ("2012-03-05", "DATE_OF_BIRTH", "5/3/2012"),
        ("05/03/12", "DATE_TIME", "5/3/12"),
        ("ጥር 5 ቀን 1998 ዓ.ም.", "DATE_TIME", "5/5/1998"),
        ("ጥር ፭ ቀን ፲፱፻፺፰", "DATE_TIME", "ጥር፭ቀን፲፱፻፺፰"),
        ("ጥር 5 ቀን ፪ሺ፲", "DATE_TIME", "ጥር5ቀን፪ሺ፲"),
        ("5 Tir 1998", "DATE_TIME", "5tir1998"),
        ("March 2012", "DATE_TIME", "march2012"),
        ("17 and 19 March", "DATE_TIME", "17/3/19"),
        ("17-19 March 2012", "DATE_TIME", "17/19/2012"),
        ("10:00:15", "DATE_TIME", "10//15"),
        ("5 March 2012", "ID_NUMBER", "5march2012"),
        ("+251 911 234567", "PHONE_NUMBER", "911234567"),
        ("ጅማ ከተማ", "LOCATION", "ጅማ"),
        ("34", "AGE", "AGE 34"),
        ("፴፬", "AGE", "AGE ፴፬"),
        ("12", "ID_NUMBER", "ID_NUMBER 12"),
    ],
)
def test_a_value_keeps_the_key_that_hashes_pseudonyms_and_vaults_are_made_from(text, kind, key):
    router = Anonymizer().pipeline.router
    assert written_key(router.route(text, refuse=False).forms, kind, router.packs) == key


def test_a_date_in_digits_and_in_numerals_has_one_number(rewritten):
    text = "ጥር 5 ቀን 1998 ተከሰሱ። ጥር ፭ ቀን ፲፱፻፺፰ ቀረቡ። ጥር ፮ ቀን ፲፱፻፺፰ ተፈቱ።"
    assert rewritten(text, "strict", "numbered") == "[ቀን-1] ተከሰሱ። [ቀን-1] ቀረቡ። [ቀን-2] ተፈቱ።"


@pytest.mark.parametrize("year", ["2010", "፳፻፲", "፪ሺ፲", "፪ሺ ፲", "፪ሺህ፲"])
def test_a_year_is_kept_in_any_numerals(rewritten, year):
    policy = {"extends": "strict", "keep_years": True}
    assert rewritten(f"ጥር ፭ ቀን {year} ዓ.ም. ተወሰነ።", policy) == f"[ቀን] {year} ዓ.ም. ተወሰነ።"
