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
        ("Before: Judge Helen Marsh\nTom Ashby v. Mary Cole\n\nAshby was dismissed.", "Ashby"),
        ("Before:\nMr Justice Holgate\nMARGARET HOLLOWAY Claimant\nv\nPETER DUNMORE Defendant", "HOLLOWAY"),
        ("Judges: 1. Helen Marsh\n2. Neil Ormerod\n1. Ato Girma Bekele\n2. Ruth Lockyer", "Girma"),
        ("It was heard by Judges Helen Marsh and Neil Ormerod. Girma Bekele pleaded guilty.", "Girma"),
        ("He was represented by Mr Tom Ashby.\nMr Neil Ormerod,\nMrs Helen Marsh, judges,", "Ashby"),
        ("Judges: Helen Marsh, Neil Ormerod\n\nApplicant: Neil Ormerod", "Ormerod"),
        ("Judge Helen Marsh heard the case. Her uncle beat Helen.", "Helen"),
        ("Before the trial judge, Mr Tom Ashby admitted it.", "Ashby"),
        ("The complainant, Judge Mary Cole, was assaulted.", "Cole"),
        ("This is an appeal from the decision in Girma Bekele v. Ruth Lockyer, File No. 45678.", "Girma"),
        ("Tom Ashby v Mary Cole\n\nFor the facts see Tom Ashby v Mary Cole, Case No. 45678.", "45678"),
        ("The court followed Ormerod v Lockyer and Mary Cole was convicted.", "Cole"),
        ("Tom Ashby worked at Harcourt Textiles Ltd until he was dismissed.", "Harcourt"),
        ("ዳኞች፦ ተክሉ ደምሴ\nሂሩት ዘለቀ\nወ/ሮ ትርሲት ዋቅጅራ ........ አመልካች", "ትርሲት"),
        ("ዳኞች፦ ተክሉ ደምሴ\nሂሩት ዘለቀ\nተጎጂ፦\nወ/ሮ ትርሲት ዋቅጅራ", "ትርሲት"),
        ("ዳኞቹ ወ/ሮ ትርሲት ዋቅጅራ እና አቶ ግርማ በቀለ እንዲፋቱ ወስነዋል።", "ትርሲት"),
        ("የሥር ፍርድ ቤት ዳኛ አቶ ግርማ በቀለ ጥፋተኛ ነው ብለዋል።", "ግርማ"),
        ("ተከሳሽ ዳኛ ግርማ በቀለ ጉቦ በመቀበል ተከሰዋል።", "ግርማ"),
        ("የሥር ፍርድ ቤት በመ/ቁ 45678 ገዥው ቤቱን እንዲረከብ ወስኗል።", "45678"),
        ("ዳኞች፦ ተክሉ ደምሴ\nሂሩት ዘለቀ\nአመልካች፦ ትርሲት ዋቅጅራ", "ትርሲት"),
        ("ዳኞች፦ ተክሉ ደምሴ\nሂሩት ዘለቀ\nአመልካቾች፦\nወ/ሮ ትርሲት ዋቅጅራ", "ትርሲት"),
        ("ዳኞች፦ ተክሉ ደምሴ\nሂሩት ዘለቀ\n\nተጠሪ፦ አቶ ተክሉ ደምሴ", "ተክሉ"),
    ],
)
def test_a_party_does_not_pass_for_a_judge_or_a_precedent(rewritten, text, name):
    assert name not in rewritten(text, "court")


@pytest.mark.parametrize(
    "text",
    [
        "Mr Justice Cooke dismissed the claim.",
        "Lord Justice Ormerod agreed. As Garroway LJ said, the claim fails.",
        "   Before:\n            HHJ Ruth Lockyer",
        "The appeal came before Judges Marsh and Ormerod.",
        "Judges:\n- Helen Marsh\n- Neil Ormerod",
        "In Ashby v Pemberton [1932] AC 562 the duty was set out.",
        "See Ashby v. Poland [GC], no. 30210/96, § 5; and Ormerod v. France, no. 25803/94, § 7.",
        "In Cassation File No. 23632 this Bench gave a binding interpretation.",
        "ዳኞች፡– 1ኛ. ተክሉ ደምሴ\n\n2ኛ. ሂሩት ዘለቀ",
        "ዳኞች፡- አቶ ተክሉ ደምሴ\nአቶ ሙስጠፋ አብዱራህማን\n\nእኔ አቶ ተክሉ ደምሴ በውሳኔው አልስማማም።",
        "ሰበር ሰሚ ችሎቱ በሰ/መ/ቁ 23632 ቅጽ 5 ላይ አስገዳጅ የሕግ ትርጉም ሰጥቷል።",
    ],
)
def test_judges_and_precedents_in_their_usual_forms_stay(hidden, text):
    assert hidden(text, "court") == []


@pytest.mark.parametrize(
    ("date", "expected"),
    [("1985-11-23", "1985-[date of birth 1]"), ("23/11/85", "[date of birth 1]/85"), ("1985", "1985")],
)
def test_only_a_year_is_kept(rewritten, date, expected):
    assert rewritten(f"Tom Ashby, born {date}, left.", {"extends": "court", "keep_years": True}).count(expected) == 1


def test_a_lower_courts_number_is_not_the_decisions_own(rewritten):
    text = "Appeal from the Kendal District Court, File No. 11111\nFile No. 22222"
    result = rewritten(text, {"extends": "court", "keep_own_number": True})
    assert ("11111" in result, "22222" in result) == (False, True)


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


@pytest.mark.parametrize(
    ("before", "stays"),
    [("", True), ("የሰ/መ/ቁ 23493\n", False)],
)
def test_a_precedents_number_stays_at_every_mention_unless_it_heads_the_decision(rewritten, before, stays):
    body = "ፍርድ ቤቱ የግራ ቀኙን ክርክር ሰምቶ ውሳኔ ሰጥቷል። " * 15
    cited = "ይህ ሰበር ሰሚ ችሎት በመ/ቁ 23493 ጥር 5 ቀን 2002 ዓ.ም በዋለው ችሎት ክሱ በይርጋ ሊታገድ እንደማይገባ ትርጉም ሰጥቷል። "
    result = rewritten(f"{before}{body}{cited}በመ/ቁ 23493 የተሰጠው ውሳኔ ለዚህ ጉዳይ አግባብነት የለውም።", "court")
    assert result.count("23493") == 2 * stays


def test_a_regions_cassation_number_is_no_precedent(rewritten):
    text = "የክልሉ ሰበር ሰሚ ችሎት በመ/ቁ 23493 ጥር 5 ቀን 2002 ዓ.ም በዋለው ችሎት ክሱ በይርጋ ሊታገድ እንደማይገባ ትርጉም ሰጥቷል።"
    assert "23493" not in rewritten(text, "court")


def test_another_column_does_not_make_the_headings_number_a_precedent(rewritten):
    assert "58214" not in rewritten("የሰ/መ/ቁ. 58214\nበተመሳሳይ ጉዳይ የሰጠውን አስገዳጅ የሕግ ትርጉም\nሰኔ 12 ቀን 2009 ዓ.ም", "court")
