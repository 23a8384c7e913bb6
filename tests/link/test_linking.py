import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "አቶ ተስፋዬ ገብረ ማርያም ቀረቡ። አቶ ተስፋዬ ገ/ማርያም ሄዱ። አቶ ተስፋዬ ገብረማርያምን ጠሩ።",
            "አቶ ግለሰብ-1 ቀረቡ። አቶ ግለሰብ-1 ሄዱ። አቶ ግለሰብ-1ን ጠሩ።",
        ),
        ("አቶ ዘርይሁን ግርማ ቀረቡ። አቶ ግርማ ወርቁ ሄዱ። አቶ ግርማ ተመለሱ።", "አቶ ግለሰብ-1 ቀረቡ። አቶ ግለሰብ-2 ሄዱ። አቶ ግለሰብ-2 ተመለሱ።"),
        (
            "Ato Tesfaye Alemu came. Ato Tesfay left. Ato Tesfai Alemu wrote.",
            "Ato [person 1] came. Ato [person 1] left. Ato [person 1] wrote.",
        ),
        ("አቶ ተስፋዬ ዓለሙ ቀረቡ። It was signed by Tesfaye Alemu.", "አቶ ግለሰብ-1 ቀረቡ። It was signed by [person 1]."),
        (
            "Mr Colin Ashdown met Mrs Ashdown. Later C. Ashdown left.",
            "Mr [person 1] met Mrs [person 2]. Later [person 1] left.",
        ),
        ("Call 0911234567 or 0922345678, not +251 91 123 4567.", "Call [phone 1] or [phone 2], not [phone 1]."),
        ("Call 0911234567. It reads 911-23-45-67 there.", "Call [phone 1]. It reads [phone 1] there."),
        ("Account no. 5012345678. Pay 5012345678 birr.", "Account no. [account 1]. Pay [account 1] birr."),
        ("Mr Dawit Abebe Kebede met Mr Abebe Kebede.", "Mr [person 1] met Mr [person 2]."),
        (
            "The passport number is XK40417. We copied xk40417 twice.",
            "The passport number is [ID number 1]. We copied [ID number 1] twice.",
        ),
        (
            "He was born on 3 May 1990. The form says 03/05/1990.",
            "He was born on [date of birth 1]. The form says [date of birth 1].",
        ),
    ],
)
def test_the_forms_of_one_entity_share_a_number(rewritten, text, expected):
    assert rewritten(text, style="numbered") == expected


def test_a_short_form_that_fits_two_means_the_one_named_last(rewritten):
    text = "Ato Dawit Alemu came. Ato Dawit sat. Ato Dawit Girma came. Ato Dawit spoke."
    assert (
        rewritten(text, style="token")
        == "Ato [PERSON_1] came. Ato [PERSON_1] sat. Ato [PERSON_2] came. Ato [PERSON_2] spoke."
    )


def test_a_short_form_goes_if_it_may_mean_someone_hidden(hidden):
    text = "Dawit Alemu came in. The mayor, Dawit Girma, opened the fair. Later Dawit spoke."
    assert hidden(text, "sensitive", known=["Dawit Alemu"]) == ["Dawit Alemu", "Dawit"]


def test_an_address_that_spells_a_hidden_name_goes_with_it(hidden):
    text = "Owen Tarrant was diagnosed with HIV. Read more at https://example.org/tarrant and https://example.org/news."
    assert hidden(text, "sensitive") == ["Owen Tarrant", "https://example.org/tarrant"]


def test_the_same_letters_as_an_everyday_word_are_no_mention(hidden):
    assert hidden("Mr Mark Baker said the baker would mark the loaves.") == ["Mark Baker"]


def test_an_address_may_spell_a_name_in_one_word(hidden):
    text = "Owen Tarrant was diagnosed with HIV. The cakes are at https://example.org/OwenTarrant today."
    assert hidden(text, "sensitive") == ["Owen Tarrant", "https://example.org/OwenTarrant"]


@pytest.mark.parametrize("abbreviation", ["ከ/ፍ/ቤት", "በ/ቁ", "የ.ኢ.ት", "ለ/ም"])
def test_an_abbreviation_that_begins_like_a_clitic_stays(rewritten, abbreviation):
    assert (
        rewritten(f"ጠበቃ Samuel Teka ቀርበዋል። የዞኑ {abbreviation} ሰርዞታል።") == f"ጠበቃ ግለሰብ/ቧ ቀርበዋል። የዞኑ {abbreviation} ሰርዞታል።"
    )


@pytest.mark.parametrize(
    "text",
    [
        "Anna Ashby came. Mrs A. Ashby left.",
        "Mrs A. Ashby came. Mrs Anna Ashby left.",
        "Mr T. Lowell came. Tom Lowell left.",
    ],
)
def test_a_name_with_an_initial_is_the_person_with_the_full_name(rewritten, text):
    assert rewritten(text, style="numbered").count("[person 1]") == 2
