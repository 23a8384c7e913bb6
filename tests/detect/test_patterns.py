import pytest


@pytest.mark.parametrize(
    ("frame", "value", "kind"),
    [
        ("በ{} ይደውሉ", "0811234567", "PHONE_NUMBER"),
        ("Ring {} today", "+44 20 7946 0958", "PHONE_NUMBER"),
        ("It is {} now", "(202) 555-0143", "PHONE_NUMBER"),
        ("Ring the clerk ({}) today", "0911234567", "PHONE_NUMBER"),
        ("Try {} first", "+254 712 345678", "PHONE_NUMBER"),
        ("ፋይዳ ቁጥር {} ነው", "4827 3619 5047", "ET_FAYDA"),
        ("FAN: {}", "7391052846173024", "ET_FAYDA"),
        ("የግብር ከፋይ መለያ ቁጥር {}", "0047291836", "ET_TIN"),
        ("ወደ {} ገቢ ሆኗል", "1000362958147", "BANK_ACCOUNT"),
        ("The transfer {} arrived", "FT24123ABC45", "BANK_ACCOUNT"),
        ("Pay into {} today", "GB82 WEST 1234 5698 7654 32", "IBAN_CODE"),
        ("Charge {} today", "4539 1482 7605 3187", "CREDIT_CARD"),
        ("It reads {} there", "529-47-3816", "US_SSN"),
        ("የፓስፖርት ቁጥር {} ነው", "EP4827093", "ID_NUMBER"),
        ("የመንጃ ፈቃድ ቁጥር {} ነው", "482913", "ID_NUMBER"),
        ("የካርታ ቁጥር {} የሆነው ቤት", "ቦ/12/4471", "ID_NUMBER"),
        ("መኪናው {} ነው", "01-4142 አ.አ", "LICENSE_PLATE"),
        ("የሰ/መ/ቁ. {}", "123456", "CASE_NUMBER"),
        ("የቤት ቁጥር {} ውስጥ", "1847", "STREET_ADDRESS"),
        ("Send it to {} today", "418 Larkspur Lane", "STREET_ADDRESS"),
        ("ስብሰባው {} ተካሄደ", "ጳጉሜ 3 ቀን 2012 ዓ.ም", "DATE_TIME"),
        ("ስብሰባው {} ተካሄደ", "05/13/2012", "DATE_TIME"),
        ("It met on {} again", "March 14, 1991", "DATE_TIME"),
        ("She was born on {}.", "14 March 1991", "DATE_OF_BIRTH"),
        ("የ{} ዓመት ልጅ ናት", "12", "AGE"),
        ("a {}-year-old girl", "12", "AGE"),
        ("See {}.", "https://example.org/u/almaz?id=7", "URL"),
        ("ወደ{}ይጻፉ", "a.b+c@mail.example.org", "EMAIL_ADDRESS"),
        ("from {}.", "203.0.113.58", "IP_ADDRESS"),
        ("from {} today", "2001:db8::9c:17", "IP_ADDRESS"),
    ],
)
def test_identifier(found, frame, value, kind):
    assert (value, kind) in found(frame.format(value))


@pytest.mark.parametrize(
    "text",
    [
        "በአዋጅ ቁጥር 361/1995 አንቀጽ 41(1) መሠረት",
        "ብር 912,345,678.50 እና 712500000 ብር ተከፍሏል።",
        "ሰበር ችሎቱ በመ/ቁ 43210 አስገዳጅ የሕግ ትርጉም ሰጥቷል።",
        "We moved to version 10.2.14.3 at 12:30:45.",
        "The timestamp is 1766637710 and the total is $1,250,000.",
        "ISBN 978-0-306-40615-7",
        "Article 27(1)(b) of Proclamation No. 1156/2019",
    ],
)
def test_what_only_looks_like_an_identifier_stays(hidden, text):
    assert hidden(text) == []


def test_a_birth_cue_speaks_of_the_nearest_date(hidden):
    assert hidden("It says born on 3 May 1990 and hired on 4 June 2015.", {"hide_in_sensitive_sentences": []}) == [
        "3 May 1990"
    ]


@pytest.mark.parametrize("gap", range(20, 70, 7))
def test_a_value_is_whole_at_any_distance_from_another_number(found, gap):
    for value in ("GB82 WEST 1234 5698 7654 32", "September 14, 1991", "(202) 555-0143 x12"):
        assert value in dict(found(f"12 {'-' * gap} {value} {'-' * gap} 34"))
