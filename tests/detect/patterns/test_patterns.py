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
        ("የሒሳብ ቁጥር {} ብር 5000 ገቢ ሆነ", "01320123456700", "BANK_ACCOUNT"),
        ("Sent to {} ETB 500.", "1000123456789", "BANK_ACCOUNT"),
        ("በ{} ብር ላኩለት", "251911234567", "PHONE_NUMBER"),
        ("በ{} ይደውሉ", "0911–23–45–67", "PHONE_NUMBER"),
        ("የመታወቂያ ቁጥር {} ነው", "ቦ/ክ/ከ 458712", "ID_NUMBER"),
        ("የካርታ ቁጥር {} ነው", "ቦሌ 12/345/678", "ID_NUMBER"),
        ("ID {} was shown", "458712", "ID_NUMBER"),
        ("Her passport number, issued in Adama, is {}.", "A1234567", "ID_NUMBER"),
        ("passport no. {}", "AAA123456", "ID_NUMBER"),
        ("Write to {}", "tomXXX@example.org", "EMAIL_ADDRESS"),
        ("a van, code {}, stood there", "2 A12345 AA", "LICENSE_PLATE"),
        ("I went to see the clerk about case no. {}.", "123456", "CASE_NUMBER"),
        ("በመዝገብ ቁጥር {} ቅጽ ሞልተው አቀረቡ", "45678", "CASE_NUMBER"),
        ("የሰ/መ/ቁ. {}", "፻፳፫", "CASE_NUMBER"),
        ("በወረዳ {} ቀበሌ 04 ይኖራሉ", "ሦስት", "STREET_ADDRESS"),
        ("የትውልድ ቀን {}", "05.11.87", "DATE_OF_BIRTH"),
        ("DOB: {}", "19870511", "DATE_OF_BIRTH"),
        ("Date of birth: {}", "11 05 1987", "DATE_OF_BIRTH"),
        ("She was born on the {}.", "twenty-fifth of May 1987", "DATE_OF_BIRTH"),
        ("Tom Ashby, {}, said so", "45", "AGE"),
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
        ("Send it to {} today", "418 Larkspur Lane, Apt. 7B", "STREET_ADDRESS"),
        ("Send it to {} today", "4/18 Larkspur Road West", "STREET_ADDRESS"),
        ("Send it to {} today", "41B, Larkspur Lane", "STREET_ADDRESS"),
        ("The plot is at X 476470, Y   {} today", "1098265.125", "STREET_ADDRESS"),
        ("The van stopped at {}.", "2750 Heron Cove", "STREET_ADDRESS"),
        ("Send it to {} today", "Amselweg 14a", "STREET_ADDRESS"),
        ("Send it to {} today", "Bremer Straße 7", "STREET_ADDRESS"),
        ("Send it to {} today", "Koivukatu 3", "STREET_ADDRESS"),
        ("Send it to {} today", "Akác utca 21", "STREET_ADDRESS"),
        ("Send it to {} today", "9 rue des Tanneurs", "STREET_ADDRESS"),
        ("Send it to {} today", "Calle del Olmo, 27", "STREET_ADDRESS"),
        ("Send it to {} today", "ul. Lipowa 8/2", "STREET_ADDRESS"),
        ("Send it to {} today", "Zelena 40, Flat 3", "STREET_ADDRESS"),
        ("Her address is {}.", "Zelena 40", "STREET_ADDRESS"),
        ("Send it to {} today", "CMR 402, Box 77, APO AE 09180", "STREET_ADDRESS"),
        ("Send it to Amselweg 14, {} Bremen", "28199", "STREET_ADDRESS"),
        ("18 Larkspur Road\r\nGeelong\r\nVictoria {}", "3220", "STREET_ADDRESS"),
        ("It went to Dayton, Ohio {}.", "45402", "STREET_ADDRESS"),
        ("It went to Ottawa {}.", "K2P 1L4", "STREET_ADDRESS"),
        ("Postcode: {}", "3511 AB", "STREET_ADDRESS"),
        ("She turns {} next week.", "40", "AGE"),
        ("He left home when he was {}, they say.", "17", "AGE"),
        ("a {}yo with a cough", "58", "AGE"),
        ("Landline: {}", "555 0143 22", "PHONE_NUMBER"),
        ("Amex {}", "3712 345678 90123", "CREDIT_CARD"),
        ("Thanks {}!", "@tom.ashby", "USERNAME"),
        ("He was logged in as {} then", "tashby84", "USERNAME"),
        ("The password is {}.", "Tr0ut&Lantern", "ID_NUMBER"),
        ("API key: {}", "k7Qw2_Zp90xLmN4vB8rT1yHs", "ID_NUMBER"),
        ("Use {} for now", "hf_kQw_Zp9_xLmN_vBr_TyHs", "ID_NUMBER"),
        ("The well is at {} today", "N 9 01 30 E 38 45 10", "STREET_ADDRESS"),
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
        "ሰበር ችሎቱ በቅጽ 12 በመ/ቁ 43210 ወስኗል።",
        "The rule is settled (see case no. 43210).",
        "We moved to version 10.2.14.3 at 12:30:45.",
        "The timestamp is 1766637710 and the total is $1,250,000.",
        "ISBN 978-0-306-40615-7",
        "Article 27(1)(b) of Proclamation No. 1156/2019",
        "Revise Chapter 3, Unit 2 before the test.",
        "They will address Parliament 3 times.",
        "It went to a secret address. On 14 occasions nobody came.",
        "Via Email 12 people replied.",
        "Brigade 7 was sent home.",
        "Work: 2010-2015",
        "The password is case-sensitive and the token expires.",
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


@pytest.mark.parametrize("text", ["She was 40 minutes late.", "He turned 90 degrees.", "I am 99% sure."])
def test_a_measure_is_no_age(found, text):
    assert "AGE" not in dict(found(text)).values()


def test_the_town_between_a_street_and_its_postcode_stays(hidden):
    text = "Send it to 418 Larkspur Lane, Dayton, Ohio 45402."
    assert hidden(text, {"hide_in_sensitive_sentences": []}) == ["418 Larkspur Lane", "45402"]


@pytest.mark.parametrize(
    ("frame", "title"),
    [
        ("Occupation: {}", "delivery driver"),
        ("Regards,\r\nTom Ashby\r\n{}\r\n", "Senior Payroll Analyst"),
        ("She works as a {} now.", "dental technician"),
    ],
)
def test_only_strict_hides_a_job_title(hidden, rewritten, frame, title):
    assert title in hidden(frame.format(title), "strict")
    assert title in rewritten(frame.format(title))


def test_strict_leaves_a_job_that_is_nobody_s_title(hidden):
    assert hidden("If it hurts,\nplease see a doctor\nand rest.", "strict") == []
