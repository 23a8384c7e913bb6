import random

import numpy as np
import pytest

from sewir import Anonymizer

POLICIES = ["default", "sensitive", "strict"]


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("given", [{"known": ["አቶ ኃይሉ ሠይፉ"]}, {"known": "Hailu Seifu"}, {"subject": "ሐይሉ ሰይፉ"}])
def test_a_given_name_goes_in_all_its_forms(hidden, policy, given):
    assert hidden("ደብዳቤው ለሀይሉ ሰይፉ ተላከ። ኃይሉን ጠሩት።", policy, **given) == ["ሀይሉ ሰይፉ", "ኃይሉ"]


@pytest.mark.parametrize(
    ("value", "text", "expected"),
    [
        ("0911234567", "The desk has +251 91 123 4567.", ["+251 91 123 4567"]),
        ("blue door 7", "Ask at the Blue  Door-7 later.", ["Blue  Door-7"]),
        ("ቀይ በር 7", "በቀይ በር 7 ገቡ።", ["ቀይ በር 7"]),
        ("Renée", "we thank renee for it", ["renee"]),
        ("a.*", "all is well", []),
        ("", "all is well", []),
    ],
)
def test_a_known_value_goes_whatever_it_is(hidden, value, text, expected):
    assert hidden(text, "sensitive", known=[value]) == expected


@pytest.mark.parametrize("policy", POLICIES)
def test_a_kept_name_stays_in_all_its_forms(hidden, policy):
    text = "አቶ ኃይሉ ሠይፉ እና አቶ ዘርይሁን ግርማ በስርቆት ወንጀል ተከሰው ታስረዋል። ለሀይሉ ደውለዋል።"
    assert hidden(text, policy, keep=["ሐይሉ ሰይፉ"]) == ["ዘርይሁን ግርማ"]


def test_a_kept_value_stays_in_another_form(hidden):
    assert hidden("Call +251 11 552 8104 or 0911234567.", keep=["011 552 8104"]) == ["0911234567"]


def test_a_kept_word_frees_no_longer_name_or_address(hidden):
    assert hidden("Mrs Almaz Kebede has almaz@example.org.", keep=["Almaz"]) == ["Almaz Kebede", "almaz@example.org"]


def test_known_wins_over_keep(hidden):
    assert hidden("Mrs Almaz Kebede left.", known=["Almaz Kebede"], keep=["Almaz Kebede"]) == ["Almaz Kebede"]


@pytest.mark.parametrize("value", ["Tom Ashby (plaintiff)", "2. Tom Ashby", "Ashby, Tom", "Ruth Lockyer, Tom Ashby"])
def test_a_name_may_stand_as_in_a_list_of_parties(hidden, value):
    assert hidden("Dr Tom Ashby opened the shop. Ashby came.", "sensitive", known=[value]) == ["Tom Ashby", "Ashby"]


@pytest.mark.parametrize("given", [{"known": ["Will Smithers"]}, {"subject": "will smithers"}])
def test_a_name_may_hold_a_small_word(hidden, given):
    text = "Will Smithers will open the shop. Mr Smithers left."
    assert hidden(text, "sensitive", **given) == ["Will Smithers", "Smithers"]


def test_a_known_institution_is_no_person(hidden):
    text = "Nigat Chora Clinic is new. The Clinic has ten rooms."
    assert hidden(text, {"hide": [], "sensitive_from": 1}, known=["Nigat Chora Clinic"]) == ["Nigat Chora Clinic"]


def test_a_known_phone_number_goes_without_its_nought(hidden):
    assert hidden("Ref 911234567", known=["0911234567"]) == ["911234567"]


@pytest.mark.parametrize(
    ("kept", "other", "frame"),
    [
        ("Abebe Kebede", "Dawit Abebe Kebede", "Judge {} heard Mr {}."),
        ("ሂሩት በቀለ", "ሂሩት በቀለ ታደሰ", "ወ/ሮ {} ጉዳዩን ሰሙ። ወ/ሪት {} ቀረበች።"),
    ],
)
def test_a_kept_name_frees_no_longer_one(hidden, kept, other, frame):
    assert hidden(frame.format(kept, other), keep=[kept]) == [other]


NOTHING = {"hide": [], "hide_in_sensitive_sentences": []}
NOTE = "Tom Ashby (M, 34) is male. His name and phone are in row 3: 0911234567. Ruth Lockyer is no plaintiff."


@pytest.mark.parametrize(
    "known",
    [
        ["Tom Ashby\t0911234567", "Ruth Lockyer\t"],
        ["Tom Ashby; 0911234567;Ruth Lockyer"],
        ["Tom Ashby፣ 0911234567፤ Ruth Lockyer"],
        ["Tom Ashby, 0911234567", "- Ruth Lockyer <r.l@example.org>"],
        ["Ann Other, Tom Ashby, Ruth Lockyer", "Mobile: 0911234567"],
        ["No.\tName\tSex\tAge\tPhone", "3\tTom Ashby\tM\t34\t911234567", "4\tRuth Lockyer\tF\t7\tn/a", "34\t\t"],
        ["2. Ashby, Tom (plaintiff; minor)\t+251911234567", "3. Lockyer, Ruth\tplaintiff"],
        'sep=,\r\nName,Sex,Phone,Row\r\n"Ashby, Tom",Male,"0911234567\n0922334455",3\r\nRuth Lockyer,Female,,4\r\n',
        ['1, "Ashby,\u00a0Tom", M, 34, 0911234567', "Ruth Lockyer"],
        "Name\nTom Ashby\nRuth Lockyer\n0911234567\n",
        "| Name | Phone |\n|---|---|\n| Tom Ashby | 0911234567 |\n| Ruth Lockyer | |",
    ],
)
def test_each_cell_is_a_value_unless_it_is_a_header_or_tells_too_little(hidden, known):
    assert hidden(NOTE, NOTHING, known=known) == ["Tom Ashby", "0911234567", "Ruth Lockyer"]


def test_a_row_may_be_typed_with_spaces_after_its_commas(hidden):
    assert hidden("We met Tom in room ZX-4471.", NOTHING, known=["Tom, 0911234567, ZX-4471"]) == ["Tom", "ZX-4471"]


def test_an_amharic_table(hidden):
    known = "ተ.ቁ\tስም\tጾታ\tስልክ ቁጥር\n፩\tትዝታ\tሴት\t0911234567\n፪\tዘርይሁን ግርማ\tወ\t"
    text = "ስም እና ስልክ ቁጥር ፩ ጊዜ ተጻፈ። አንዲት ሴት ለትዝታ በ0911234567 ደወለች።"
    assert hidden(text, NOTHING, known=known) == ["ትዝታ", "0911234567"]


def test_a_name_that_is_also_a_header_word_counts_in_a_column_of_names(hidden):
    assert hidden("We met Price.", NOTHING, known="Surname;Phone\nPrice;0911234567") == ["Price"]


def test_row_numbers_are_no_values_however_many_rows_there_are(hidden):
    known = [f"{number}\tcode{number}x" for number in range(998, 1003)] + ["4471\tTom Ashby"]
    assert hidden("We paid 1001 to 4471.", NOTHING, known=known) == ["4471"]


@pytest.mark.parametrize("value", ["5,000", "12|345", "7", "1,234,567"])
def test_a_lone_value_counts_whatever_its_marks(hidden, value):
    assert hidden(f"It was {value} then.", NOTHING, known=[value]) == [value]


def test_each_cell_of_a_list_to_keep_stays(hidden):
    assert hidden(NOTE, keep=["Tom Ashby\t0911234567"]) == ["Ruth Lockyer"]


def test_a_name_on_a_line_of_its_own_goes_whatever_else_the_list_holds(hidden):
    chance = random.Random(1)
    pieces = [*'\t;,|፣"()=\n\r .-@', ", ", "3", "፪ሺ", "፻", "Name", "ስም", "M", "0911234567", "sep="]
    for _ in range(200):
        before, after = ("".join(chance.choices(pieces, k=chance.randint(0, 12))) for _ in range(2))
        assert "Tom Ashby" in hidden("We met Tom Ashby.", NOTHING, known=f"{before}\nTom Ashby\n{after}")


@pytest.mark.parametrize("keep", ["First name,Last name\nAlmaz,Tesfaye", "Tesfaye,Almaz", "Almaz\tTesfaye"])
def test_a_kept_name_in_two_cells_frees_nobody_else(rewritten, keep):
    text = "Mayor Almaz Tesfaye spoke. The victim, Almaz Bekele, has HIV. Almaz wept."
    assert rewritten(text, keep=[keep]) == "Mayor Almaz Tesfaye spoke. The victim, [person], has HIV. [person] wept."


@pytest.mark.parametrize("value", ["1,25,000", "12,50", "March 5,1998", "ቦሌ፣ 03፣ 418"])
def test_a_known_value_with_commas_in_it_goes_whole(hidden, value):
    policy = {"hide": [], "hide_in_sensitive_sentences": []}
    assert hidden(f"It reads {value} there.", policy, known=[value]) == [value]


def test_a_list_may_be_an_array():
    result = Anonymizer().anonymize("The bluebird project ended.", known=np.array(["bluebird", "redstart"]))
    assert "bluebird" not in result.text
