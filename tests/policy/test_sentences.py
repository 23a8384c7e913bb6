import pytest

from sewir import Anonymizer


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("She has been treated for breast cancer since the spring.", "health"),
        ("He was sentenced to six years in prison for armed robbery.", "criminal"),
        ("She divorced her husband and got custody of their two children.", "family"),
        ("ተከሳሹ በስርቆት ወንጀል ሦስት ዓመት እስራት ተፈርዶበታል።", "criminal"),
        ("ወ/ሮ አልማዝ በካንሰር ሕመም ሆስፒታል ተኝተው እየታከሙ ነው።", "health"),
        ("Almaz Kebede, 0911234567", "contact"),
    ],
)
def test_category(text, category):
    (sentence,) = Anonymizer().analyze(text).sentences
    assert sentence.sensitive
    assert category in sentence.categories


@pytest.mark.parametrize(
    "cue",
    [
        "Ruth Pemberton, speaking on condition of anonymity, said the bridge was late.",
        "Ruth Pemberton said the bridge was late. She did not want her name published.",
        "ማንነታቸው እንዳይገለጽ የፈለጉት ወ/ሮ ትርሲት ድንበሩ ሥራው መዘግየቱን ተናግረዋል።",
        "ስሜን አትጥቀሱ ያሉት ወ/ሮ ትርሲት ድንበሩ ሥራው መዘግየቱን ተናግረዋል።",
        "ስማቸውን ለመግለጽ ያልፈለጉት ወ/ሮ ትርሲት ድንበሩ ሥራው መዘግየቱን ተናግረዋል።",
        "ወ/ሮ ትርሲት ድንበሩ ሥራው መዘግየቱን ተናግረዋል። ስማቸው እንዳይጠቀስም ጠይቀዋል።",
    ],
)
def test_who_asked_not_to_be_named_goes(hidden, cue):
    text = f"The mayor, Neil Ormerod, opened the road.\n\n{cue}"
    assert hidden(text, {"extends": "sensitive", "sensitive_from": 1}) == [
        "Ruth Pemberton" if cue.isascii() else "ትርሲት ድንበሩ"
    ]
    assert hidden(text, {"extends": "sensitive", "hide_unnamed": False, "sensitive_from": 1}) == []


def test_the_parties_of_a_civil_case_are_seldom_taken_for_suspects():
    civil = [
        "አመልካች የሟች አክስታቸው ወራሽ ስለሆኑ መኖሪያ ቤቱ እንዲሰጣቸው ጠይቀዋል።",
        "ሟች ያደረጉት ኑዛዜ በተጠሪ ተቃውሞ ቀርቦበታል።",
        "ተከሳሽ ከሳሽን ከሥራ ያሰናበተው ያለ ማስጠንቀቂያ ነው።",
        "ከሳሽ የሁለት ወር ደመወዙ እንዲከፈለው ክስ አቅርቧል።",
        "ተከሳሾች የሟችን የእርሻ መሬት ለመካፈል ፈቃደኛ አልሆኑም።",
    ]
    analyses = Anonymizer().analyze_many(["ተከሳሽ ሟችን በድንጋይ ደብድቦ ገድሎታል።", *civil])
    killing, *others = ("criminal" in analysis.sentences[0].categories for analysis in analyses)
    assert killing
    assert sum(others) <= 1
