import unicodedata

import pytest

from sewir import Anonymizer


@pytest.mark.parametrize(
    "sentences",
    [
        ["ቀረቡ።", "ሄዱ፡፡", "መጡ::", "ማን ነው?", "እሱ ነው!", "የት ነው፧"],
        ["ሐምሌ 5 ቀን 2012 ዓ.ም. ወ/ሮ አልማዝ ቀረቡ።", "ሄዱ።"],
        ["Dr. T. Demissie cited Art. 5 of No. 12.", "It cost 3.50 in the U.S. then.", "“Why?”", "Nobody knew."],
        ["She lay in ward 5C.", "ከዚያ ወጣች።"],
        ["The line is\nwrapped here.", "A heading\n", "\nAnother paragraph"],
    ],
)
def test_sentence_ends(sentences):
    text = " ".join(sentences)
    assert [text[s.start : s.end] for s in Anonymizer().analyze(text).sentences] == [s.strip() for s in sentences]


@pytest.mark.parametrize("number", ["０９１１２３４５６７", "٠٩١١٢٣٤٥٦٧", "ዐ911234567", "0911\u200b234\u00ad567"])
def test_digits_are_read_in_any_form(hidden, number):
    assert hidden(f"ስልክ {number} ነው") == [number]


def test_detached_accents_read_like_composed_ones_and_go_with_their_name(rewritten):
    text = unicodedata.normalize("NFD", "Mr Émile Dupré met Zoë Lélö-Nuçsänâ at the café. Dupré paid.")
    assert rewritten(text) == "Mr [person] met [person] at the cafe\u0301. [person] paid."
