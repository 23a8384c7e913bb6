import pytest

from sewir import Anonymizer

ONLY_KNOWN = {"hide": [], "hide_in_sensitive_sentences": []}


@pytest.mark.parametrize(
    ("name", "later", "expected"),
    [
        ("አቶ ደረጄ ማሞ", "ቤቱ የደረጀን ድርሻ አልያዘም።", "ቤቱ የግለሰብ-1ን ድርሻ አልያዘም።"),
        ("አቶ ወንድማገኘሁ ማሞ", "መሬቱ ለወንድማገኘው ተሰጠ።", "መሬቱ ለግለሰብ-1 ተሰጠ።"),
        ("ወ/ሮ ኢየሩሳሌም ማሞ", "ገንዘቡ ከእየሩሳሌም ተወሰደ።", "ገንዘቡ ከግለሰብ-1 ተወሰደ።"),
        ("ወ/ሮ ሕይወት ሺፈራው", "ወ/ሮ ሂወት ሽፈራው ሄዱ።", "ወ/ሮ ግለሰብ-1 ሄዱ።"),
        ("አቶ ገብረእግዚአብሔር ማሞ", "ቤቱ የገብረእግዛብሔር ነው።", "ቤቱ የግለሰብ-1 ነው።"),
        ("Ato Alemayehu Mamo", "The car is alemayew's.", "The car is [person 1]'s."),
    ],
)
def test_a_variant_is_the_same_person(rewritten, name, later, expected):
    assert rewritten(f"{name}\n\n{later}", style="numbered").split("\n\n")[1] == expected
    assert rewritten(later, ONLY_KNOWN, "numbered", known=[name]) == expected


def test_variants_get_one_pseudonym(rewritten):
    first, second = rewritten("አቶ ደረጄ ሺፈራው\n\nአቶ ደረጀ ሽፈራው", style="pseudonym").split("\n\n")
    assert first == second


@pytest.mark.parametrize(
    ("name", "later", "slip"),
    [
        ("Ida Featherstone", "The Featherston file is open.", "Featherston"),
        ("Ida Featherstone", "Later Ida Faetherstone opened the shop.", "Ida Faetherstone"),
        ("Rosalind Ashby", "we met rosalind ashbey at the shop", "rosalind ashbey"),
        ("ዘርይሁን ዋቅጅራ", "ድርጅቱን አቶ ዘርይሁን ዋቅጀራም መርተዋል።", "ዘርይሁን ዋቅጀራ"),
        ("ሁሴን ዋቅጅራ", "ሱቁን አቶ ሁሰን ከፈቱት።", "ሁሰን"),
        ("ሙሉብርሃን ዋቅጅራ", "ሱቁ የሙሉበርሃን ነው።", "ሙሉበርሃን"),
    ],
)
def test_a_misspelling_of_a_hidden_name_goes(rewritten, name, later, slip):
    result = rewritten(later, ONLY_KNOWN, known=[name])
    assert [word for word in slip.split() if word in result] == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("አበበ ማሞ", "ወ/ሮ አበባ ማሞ ሱቅ ከፈቱ።"),
        ("ታደሰ ተገኘ", "ቤቶቹ ታደሱ። ሰነዶቹም ተገኙ።"),
        ("ከፍያለው ማሞ", "ታክስና ቀረጥ በሙሉ ከፍያለሁ።"),
        ("አገኘሁ ማሞ", "ድርጅቱ በአዋጁ መሠረት በአገኘው መብት ተጠቀመ።"),
        ("Martin Baker", "The banker ordered a martini at the Bakery."),
    ],
)
def test_another_name_or_an_everyday_word_is_no_misspelling(rewritten, name, text):
    assert rewritten(text, ONLY_KNOWN, known=[name]) == text


def test_keeping_a_name_frees_no_name_near_it():
    result = Anonymizer().anonymize("Mr Ivo Quennell met Mr Ivor Quennell.", keep=["Ivo Quennell"])
    assert result.text == "Mr Ivo Quennell met Mr [person]."


def test_a_short_name_goes_where_the_next_speaker_mishears_it(rewritten):
    text = "ጠያቂ፦ ስምዎ ማን ነው?\nመልስ ሰጪ፦ ስሜ ሞገስ ነው።\nጠያቂ፦ ይቅርታ ሞቀስ ነው ያሉኝ?\nመልስ ሰጪ፦ አይደለም፣ አልሰሙኝም።"
    assert "ሞቀስ" not in rewritten(text)
