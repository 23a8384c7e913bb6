import pytest

from sewir.packs.pack import load_packs
from sewir.values import DESCRIPTIONS, OTHER, TYPES


@pytest.mark.parametrize(
    ("style", "amharic", "english"),
    [
        ("substitute", "ግለሰብ/ቧ", "[person]"),
        ("numbered", "ግለሰብ-1", "[person 1]"),
        ("token", "[PERSON_1]", "[PERSON_1]"),
        ("label", "<person name>", "<person name>"),
        ("placeholder", "XXX", "XXX"),
    ],
)
def test_style(rewritten, style, amharic, english):
    assert rewritten("ለወ/ሮ አልማዝ ከበደ", style=style) == f"ለወ/ሮ {amharic}"
    assert rewritten("Mrs Almaz Kebede", style=style) == f"Mrs {english}"


@pytest.mark.parametrize("language", ["am", "en"])
def test_every_type_has_a_word_of_its_own(language):
    words = load_packs()[language].substitutions.words
    assert words.keys() == {*TYPES, *DESCRIPTIONS} - {OTHER}
    assert len({*words.values()}) == len(words)


@pytest.mark.parametrize(
    ("style", "first", "second"), [("token", "[PERSON_1]", "[PERSON_2]"), ("numbered", "ግለሰብ-1", "ግለሰብ-2")]
)
def test_a_new_person_takes_no_number_that_the_text_has(rewritten, style, first, second):
    assert rewritten(f"አቶ {first} እና ወ/ሮ አልማዝ ከበደ ቀረቡ።", style=style) == f"አቶ {first} እና ወ/ሮ {second} ቀረቡ።"


def test_a_word_is_taken_as_it_is_written(rewritten):
    assert rewritten("Mrs Almaz Kebede", {"words": {"en": {"PERSON": r"{0}\1(%s"}}}) == r"Mrs {0}\1(%s"


def test_a_name_in_brackets_is_no_placeholder(hidden):
    assert hidden("It was signed by Mrs [Almaz Kebede] today.") == ["Almaz Kebede"]


@pytest.mark.parametrize(
    ("language", "word", "title", "name"), [("am", "ሰው", "አቶ", "ሰውነት ለማ"), ("en", "X", "Mrs", "Xenia Ashby")]
)
def test_a_policys_word_inside_a_name_is_no_placeholder(hidden, language, word, title, name):
    assert hidden(f"{title} {name}", {"words": {language: {"PERSON": word}}}) == [name]
