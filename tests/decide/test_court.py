import pytest

from sewir import Anonymizer

AMHARIC = """የሰ/መ/ቁ 58214
ሰኔ 12 ቀን 2009 ዓ.ም

ዳኞች፦ ተክሉ ደምሴ
ሙስጠፋ አብዱራህማን
ሂሩት ዘለቀ

አመልካች፦ ወ/ሮ ትርሲት ዋቅጅራ - ጠበቃ አቶ ዘርይሁን ድንበሩ ቀረቡ
ተጠሪ፦ አቶ ሓጎስ ገብረመድኅን - አልቀረቡም

ጉዳዩ የተጀመረው በቡታጅራ ወረዳ ፍርድ ቤት በመ/ቁ 04471 ነው። አመልካች በቡታጅራ ከተማ የሚኖሩ ሲሆን ከተጠሪ ጋር ጥር 5 ቀን 1998 ዓ.ም ተጋብተዋል። \
ወ/ሮ ትርሲት በአዋጅ ቁጥር 213/1992 አንቀጽ 62 መሠረት ጠይቀዋል። ይህ ችሎት በሰ/መ/ቁ 23493 አስገዳጅ የሕግ ትርጉም ሰጥቷል።
"""
ENGLISH = """Case No. 4471/19

Before: Judge Philippa Garroway

Mr Owen Tarrant, who lives in Kendal, married Ms Ruth Lockyer on 5 May 2012. The Kendal District Court heard \
the witness Neil Ormerod. Under section 25 of the Matrimonial Causes Act 1973 the house is shared: see \
Ashby v Pemberton [2001] 1 AC 596. Mr Tarrant appeals.
"""


@pytest.mark.parametrize(
    ("text", "gone", "left"),
    [
        (
            AMHARIC,
            ["58214", "04471", "ትርሲት", "ዘርይሁን", "ሓጎስ", "ቡታጅራ ከተማ", "ጥር 5"],
            ["ተክሉ ደምሴ", "ሙስጠፋ አብዱራህማን", "ሂሩት ዘለቀ", "ቡታጅራ ወረዳ ፍርድ ቤት", "213/1992 አንቀጽ 62", "23493"],
        ),
        (
            ENGLISH,
            ["4471", "Tarrant", "Lockyer", "Ormerod", "in Kendal", "5 May"],
            ["Philippa Garroway", "Kendal District Court", "Matrimonial Causes Act 1973", "Ashby v Pemberton [2001]"],
        ),
    ],
)
def test_the_parties_go_and_the_law_stays(rewritten, text, gone, left):
    result = rewritten(text, "court")
    assert [words for words in (*gone, *left) if words in result] == left


def test_a_party_keeps_one_number(rewritten):
    assert rewritten(AMHARIC, "court").count("ወ/ሮ ግለሰብ-1") == rewritten(ENGLISH, "court").count("Mr [person 1]") == 2


@pytest.mark.parametrize(
    ("text", "setting", "left", "gone"),
    [
        (AMHARIC, "keep_own_number", "58214", "04471"),
        (ENGLISH, "keep_own_number", "4471/19", "Tarrant"),
        (AMHARIC, "keep_years", "1998 ዓ.ም", "ጥር 5"),
        (ENGLISH, "keep_years", "2012", "5 May"),
        (AMHARIC, "hide_towns_in_courts", "ወረዳ ፍርድ ቤት", "ቡታጅራ"),
        (ENGLISH, "hide_towns_in_courts", "District Court", "Kendal"),
    ],
)
def test_a_setting(rewritten, text, setting, left, gone):
    result = rewritten(text, {"extends": "court", setting: True})
    assert (left in result, gone in result) == (True, False)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Judge Ashby heard the case. The plaintiff, Mr Tom Ashby, did not come.", "Ashby"),
        ("Owen Tarrant v Ruth Lockyer\n\nThe claim is dismissed.", "Tarrant"),
        ("The judge heard Neil Ormerod.", "Ormerod"),
        ("ዳኞች፦ ተክሉ ደምሴ\nሂሩት ዘለቀ\nአመልካች፦ ትርሲት ዋቅጅራ", "ትርሲት"),
        ("ዳኞች፦ ተክሉ ደምሴ\nሂሩት ዘለቀ\nአመልካቾች፦\nወ/ሮ ትርሲት ዋቅጅራ", "ትርሲት"),
        ("ዳኞች፦ ተክሉ ደምሴ\nሂሩት ዘለቀ\n\nተጠሪ፦ አቶ ተክሉ ደምሴ", "ተክሉ"),
    ],
)
def test_a_party_does_not_pass_for_a_judge_or_a_precedent(rewritten, text, name):
    assert name not in rewritten(text, "court")


def test_a_bench_is_read_across_another_column(hidden):
    lines = ["ዳኞች፦ አቶ ተክሉ ደምሴ", "ውሳኔው ተሽሯል።", "ወ/ሮ ሂሩት ዘለቀ", "አመልካች፦ ወ/ሮ ትርሲት ዋቅጅራ", "ወ/ሮ ሂሩት ዘለቀ"]
    assert hidden("\n".join(lines), "court") == ["ትርሲት ዋቅጅራ"]


def test_a_known_judge_goes(rewritten):
    assert "Garroway" not in rewritten(ENGLISH, "court", known=["Philippa Garroway"])


def test_analysis_says_why_a_finding_stays():
    findings = {ENGLISH[one.start : one.end]: one for one in Anonymizer("court").analyze(ENGLISH).findings}
    verdicts = [findings[words] for words in ("Philippa Garroway", "Kendal District Court", "Owen Tarrant")]
    assert [(one.hidden, one.reason) for one in verdicts] == [
        (False, "judge"),
        (False, "court"),
        (True, "direct identifier"),
    ]
