import re

import pytest

AGREEING = {"agreement": True}


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("ደብዳቤው ለአቶ ዘርይሁን ተሰጠ። ዘርይሁንን ጠሩት። ለዘርይሁን ነገሩት።", "ደብዳቤው ለአቶ ግለሰብ/ቧ ተሰጠ። ግለሰብ/ቧን ጠሩት። ለግለሰብ/ቧ ነገሩት።"),
        ("Mrs Ashby's car", "Mrs [person]'s car"),
    ],
)
def test_clitics_attach_to_the_substitute(rewritten, text, result):
    assert rewritten(text) == result


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("ለወ/ሮ አልማዝ", "ለግለሰቧ"),
        ("አቶ አበበ", "ግለሰቡ"),
        ("አቶ አበበ ቀርበዋል። ፖሊስ አበበን ጠየቀ።", "ግለሰቡ ቀርበዋል። ፖሊስ ግለሰቡን ጠየቀ።"),
        ("ዶ/ር ብርሃኔ ታምሩ መጣች።", "ግለሰቧ መጣች።"),
        ("ዶ/ር ብርሃኔ ታምሩ መጥቷል።", "ግለሰቡ መጥቷል።"),
        ("ዶ/ር ብርሃኔ ታምሩ መጡ።", "ዶ/ር ግለሰብ/ቧ መጡ።"),
        ("ለእነ አቶ አበበ ተነገረ።", "ለግለሰቦቹ ተነገረ።"),
        ("አቶ አበበ እና ወ/ሮ አልማዝ ቀረቡ።", "ግለሰቡ እና ግለሰቧ ቀረቡ።"),
        ("Mrs Rosalind Ashby met Mr. Tom Garroway's son.", "The woman met the man's son."),
        ("We saw Mr James' car.", "We saw the man's car."),
        ("SIGNED BY MRS ROSALIND ASHBY", "SIGNED BY THE WOMAN"),
    ],
)
def test_agreement(rewritten, text, result):
    assert rewritten(text, AGREEING) == result


def test_agreement_leaves_a_kept_title_and_a_policys_own_word(rewritten):
    assert rewritten("ለወ/ሮ አልማዝ", AGREEING, keep=["ወ/ሮ"]) == "ለወ/ሮ ግለሰቧ"
    assert rewritten("ለወ/ሮ አልማዝ", AGREEING | {"words": {"am": {"PERSON": "እገሌ"}}}) == "ለወ/ሮ እገሌ"


@pytest.mark.parametrize(
    ("text", "word", "result"),
    [
        ("She is a Kestrel engineer.", "unnamed", "She is an unnamed engineer."),
        ("A Kestrel engineer came.", "unnamed", "An unnamed engineer came."),
        ("She is an Osprey engineer.", "university", "She is a university engineer."),
        ("See Annex A Kestrel today.", "unnamed", "See Annex A unnamed today."),
    ],
)
def test_a_and_an(rewritten, text, word, result):
    policy = {"lists": {"PROJECT": ["Kestrel", "Osprey"]}, "hide": [], "words": {"en": {"PROJECT": word}}}
    assert rewritten(text, policy) == result


def test_the_article_fuses_with_a_consonant(rewritten):
    policy = {"lists": {"PROJECT": ["ጮራ"]}, "words": {"am": {"PROJECT": "ዕቅድ"}}}
    assert rewritten("የጮራው በጀት ጸደቀ። ጮራን አዩ።", policy) == "የዕቅዱ በጀት ጸደቀ። ዕቅድን አዩ።"


def test_a_closing_quote_is_no_possessive(rewritten):
    assert re.fullmatch(
        r"They call him 'Mr \w+' here\.", rewritten("They call him 'Mr Jenkins' here.", style="pseudonym")
    )


@pytest.mark.parametrize(
    ("row", "result"),
    [
        ("አቶ ዘርይሁን ዋቅጅራ senior finance officer of the branch", "አቶ ግለሰብ/ቧ senior finance officer of the branch"),
        ("AA/385051", "[ሌላ]"),
        ("Please call Mr Tom Ashby on 0911234567.", "Please call Mr [person] on [phone]."),
        ("ደብዳቤው ለTom Ashby ተሰጠ።", "ደብዳቤው ለግለሰብ/ቧ ተሰጠ።"),
    ],
)
def test_the_language_of_a_replacement(rewritten, row, result):
    heading = "ከዚህ በታች ያለው ሰንጠረዥ የድርጅቱን ሠራተኞች ስም እና መለያ ቁጥር በዝርዝር ያሳያል።\n\n"
    policy = {"lists": {"STAFF": ["AA/385051"]}, "words": {"am": {"STAFF": "[ሌላ]"}}}
    assert rewritten(heading + row, policy) == heading + result
