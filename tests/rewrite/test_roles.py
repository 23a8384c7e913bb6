"""The style role. All people and cases are invented."""

import pytest

from sewir import Anonymizer, Vault

KEY = "a key that is long enough for a vault of tests"
AMHARIC = """አመልካች፡- ወ/ሮ ትርሲት ዋቅጅራ - ጠበቃ አቶ ዘርይሁን ድንበሩ ቀረቡ
ተጠሪዎች፡- 1. የከተማው አስተዳደር
2. አቶ ሓጎስ ገብረመድኅን
መዝገቡን መርምረናል፡፡ ለወ/ሮ ትርሲት ቤቱን የሸጡት 2ኛ ተጠሪ አቶ ሓጎስ ናቸው፡፡ ምስክር አቶ ግርማ በቀለ ሕፃን ሐና ቶሎሳን አይተዋል፡፡ \
አመልካች አቶ ሙስጠፋ ጉደታን ጠርተው ከአቶ ግርማ ጋር ተነጋግረዋል፡፡"""
ENGLISH = """Applicant: Mr Owen Tarrant
Respondents: Ruth Lockyer and Neil Ormerod

Mr Tarrant's house was sold to Ms Lockyer. The witness Tom Ashby saw Mary Cole there. Mr Ashby then left."""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            AMHARIC,
            """አመልካች፡- አመልካች - ጠበቃ 1 ቀረቡ
ተጠሪዎች፡- 1. የከተማው አስተዳደር
2. 2ኛ ተጠሪ
መዝገቡን መርምረናል፡፡ ለአመልካች ቤቱን የሸጡት 2ኛ ተጠሪ ናቸው፡፡ ምስክር 1 ሕፃን 1ን አይተዋል፡፡ \
አመልካች አቶ ግለሰብ-1ን ጠርተው ከምስክር 1 ጋር ተነጋግረዋል፡፡""",
        ),
        (
            ENGLISH,
            """Applicant: Applicant
Respondents: Respondent 1 and Respondent 2

Applicant's house was sold to Respondent 1. Witness 1 saw [person 1] there. Witness 1 then left.""",
        ),
        ("Owen Tarrant ........ Appellant\nMr Tarrant appeals.", "Appellant ........ Appellant\nAppellant appeals."),
        ("The second defendant, Mr Tom Ashby, denied it.", "The second defendant, Defendant 2, denied it."),
        ("2ኛ ምስክር አቶ ግርማ በቀለ እና ምስክር ወ/ሮ ጫልቱ ድንበሩ ቀረቡ።", "ምስክር 2 እና ምስክር 1 ቀረቡ።"),
        ("አመልካች፡- ወ/ሮ ጫልቱ ድንበሩ - ከጠበቃ ግርማ በቀለ ጋር ቀረቡ", "አመልካች፡- አመልካች - ከጠበቃ 1 ጋር ቀረቡ"),
        ("ተጠሪ፡- ወ/ሮ ጫልቱ ድንበሩ - አቶ ግርማ በቀለ ቀረቡ", "ተጠሪ፡- ተጠሪ - አቶ ግለሰብ-1 ቀረቡ"),
        ("Witness 1 was not heard. The witness Tom Ashby was.", "Witness 1 was not heard. Witness 2 was."),
        ("The witnesses Ann Boyle, Mr Tom Ashby and Greg Tull agreed.", "Witness 1, Witness 2 and Witness 3 agreed."),
        ("የሟች አቶ ግርማ በቀለ ወራሾች ቀረቡ።", "የሟች 1 ወራሾች ቀረቡ።"),
        ("The witness Ann Boyle and Greg Tull agreed.", "Witness 1 and [person 1] agreed."),
        (
            "Respondent: Mr Peter Quayle\n\nThe child Lucy Quayle cried when Mr Quayle left.",
            "Respondent: Respondent\n\nChild 1 cried when Respondent left.",
        ),
    ],
)
def test_a_person_becomes_their_role(rewritten, text, expected):
    assert rewritten(text, "court", "role") == expected


def test_parties_whom_the_text_does_not_number_get_no_ordinal(rewritten):
    text = "ተከሳሽ አቶ ግርማ በቀለ ቀርበዋል። ተከሳሽ አቶ ሙስጠፋ ጉደታ አልቀረቡም።"
    assert rewritten(text, "court", "role") == "ተከሳሽ አቶ ግለሰብ-1 ቀርበዋል። ተከሳሽ አቶ ግለሰብ-2 አልቀረቡም።"


def test_other_values_are_numbered_under_any_policy(rewritten):
    assert rewritten("The witness Tom Ashby has 0911234567.", style="role") == "Witness 1 has [phone 1]."


def test_a_role_holds_for_one_decision_of_a_volume(rewritten):
    decision = "Case No. {}\nApplicant: {}\n\nThe witness {} was heard.\n\n".format
    text = decision(11, "Owen Tarrant", "Tom Ashby") + decision(12, "Tom Ashby", "Mary Cole")
    assert rewritten(text, "court", "role").count("Applicant: Applicant\n\nWitness 1 was heard.") == 2


def test_a_vault_restores_roles_and_counts_on():
    anonymizer, vault = Anonymizer("court", "role", key=KEY), Vault()
    for text in (AMHARIC, ENGLISH):
        assert anonymizer.restore(output := anonymizer.anonymize(text, vault=vault).text, vault).text == text
    assert "Witness 2 saw" in output
    restored = anonymizer.restore("Witness 2 met Applicant. ምስክር 1ን ጠሩ።", vault)
    assert restored.text == "Tom Ashby met Applicant. ግርማ በቀለን ጠሩ።"
    assert [item.reason for item in restored.unmatched] == ["also stood in a text as itself"]


@pytest.mark.parametrize(
    "words", ["የሕፃኑ አባት አቶ", "የሟች ሚስት ወ/ሮ", "የሟች ወንድም", "የተከሳሽ እህት ወ/ሪት", "የተበዳይ እናት ወ/ሮ", "የሕፃኑ መምህር አቶ"]
)
def test_a_relative_or_teacher_does_not_get_the_role_of_the_other(rewritten, words):
    assert rewritten(f"{words} መሠረት ጉደታ ቀረቡ።", "court", "role").endswith(" ግለሰብ-1 ቀረቡ።")
