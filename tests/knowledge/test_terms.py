import pytest

from sewir import Anonymizer, Policy


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("He works as a PILOT.", "PILOT"),
        ("The pilots met.", "pilots"),
        ("She is German.", "German"),
        ("Two Germans came.", "Germans"),
        ("He is a British citizen.", "British"),
        ("He is from the UK, he told us.", "UK"),
        ("It is a German-made car.", "German"),
        ("She lives in Bahir Dar.", "Bahir Dar"),
        ("She is at the University of\nGondar.", "University of\nGondar"),
        ("It was in 1961.", "1961"),
        ("It was on July 12th that year.", "July 12th"),
        ("The bill came on 1988-07-12.", "1988-07-12"),
        ("The bill came on 07/12/88.", "07/12/88"),
        ("The bill came on 12 July 1988.", "12 July"),
        ("ደብዳቤው በሐምሌ ፭ ቀን ተጻፈ።", "ሐምሌ ፭"),
        ("ደብዳቤው በ፲፱፻፸ ተጻፈ።", "፲፱፻፸"),
        ("ደብዳቤው በ05/11/1980 ዓ.ም. ተጻፈ።", "05/11/1980"),
        ("The bill came in 1978.", "1978"),
        ("ከደብረ ማርቆስም መጡ።", "ደብረ ማርቆስ"),
        ("ከደብረማርቆስ መጡ።", "ደብረማርቆስ"),
        ("በአባይ ወፍጮ ይሠራሉ።", "አባይ ወፍጮ"),
        ("ለመምሕሩ ተነገረ።", "መምሕሩ"),
        ("መምህሮች መጡ።", "መምህሮች"),
        ("ወደኤርትራ ሄዱ።", "ኤርትራ"),
        ("The bill came on July   \n         12, we hear.", "July   \n         12"),
        ("The fair is on 12-14 July.", "12-14 July"),
        ("The fair is on the 12th and 14th of July.", "12th and 14th of July"),
        ("The fair is on July 10 to 12.", "July 10 to 12"),
        ("The fair is from July 1 to 19 March.", "19 March"),
        ("በዓሉ ከሐምሌ 3 እስከ 5 ይከበራል።", "ሐምሌ 3 እስከ 5"),
        ("ብዙ ጀርመናውያን ጎብኚዎች መጡ።", "ጀርመናውያን"),
    ],
)
def test_a_term_in_another_form(index, masked, text, term):
    assert list(masked(index, text)) == [term]


@pytest.mark.parametrize(
    "text",
    [
        "Items 1, 2 and 7 came.",
        "ሰላም ለሁሉም ይሁን።",
        "ቁጥር 5 ተመልሷል።",
        "በአዋጅ ቁጥር 361/1961 መሠረት ተወሰነ።",
        "An Ethiopian teacher from Gondar, at Blue Heron School.",
    ],
)
def test_what_singles_out_nobody_stays(index, masked, text):
    assert masked(index, text) == {}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("The garroway file is late.", "garroway"),
        ("It is for Tesfay.", "Tesfay"),
        ("ለገ/ስላሴ ተሰጠ።", "ገ/ስላሴ"),
        ("ጸሀይ ገብረ ሥላሴን አየን።", "ጸሀይ ገብረ ሥላሴ"),
    ],
)
def test_a_name_that_nothing_else_hides(index, text, name):
    anonymizer = Anonymizer(Policy(extends="k-anonymity", hide=[], k=2), knowledge=index)
    assert [text[edit.start : edit.end] for edit in anonymizer.anonymize(text).edits] == [name]


def test_a_small_number_counts_with_its_header(build):
    index = build({"people.csv": "ስም,ቀበሌ\nአልማዝ ከበደ,03\nዳዊት ለማ,04\nዮናስ ዋቆ,4\n"})
    anonymizer = Anonymizer(Policy(extends="k-anonymity", hide=[], k=2), knowledge=index)
    assert anonymizer.anonymize("በቀበሌ 3 እና በቀበሌ 04 ውስጥ 3 ቤቶች አሉ።").text == "በ[የተሰወረ] እና በቀበሌ 04 ውስጥ 3 ቤቶች አሉ።"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("የሂሳብ ሠራተኛ", "ደብዳቤው ለ|ሂሳብ ሠራተኛ|ው ተሰጠ።"),
        ("የሂሳብ ሠራተኛ", "በ|ሂሳብ ሠራተኛነት| ትሠራለች።"),
        ("የንጋት ንግድ ባንክ", "በ|ንጋት ንግድ ባንክ| ትሠራለች።"),
        ("መካኒክ", "በ|መካኒክነት| ይሠራል።"),
        ("መምህር", "|መምህራኑ| መጡ።"),
        ("መምህር", "|መምህርቷ| መጣች።"),
        ("መምህር", "ለ|መምህራቸው|ም ነገሩ።"),
        ("ጠበቃ", "ለ|ጠበቃውም| ነገሩ።"),
        ("ኤርትራ", "|ኤርትራዊያኑ| መጡ።"),
        ("secretary", "Two |secretaries| came."),
        ("midwife", "Two |midwives| came."),
        ("fisherman", "Two |fishermen| came."),
        ("midwife", "She is a |mid-wife|."),
        ("midwife", "She is a |mid-\r\n  wife|."),
        ("midwife", "She is a |mid\u00ad\nwife|."),
        ("inspector", "She is an |in-\nspector|."),
        ("tax inspector", "She is a |tax in-\nspec-tor|."),
        ("tax inspector", "She is a **|tax** **inspector|**."),
        ("tax inspector", "> > > She is a |tax\n> > > inspector|."),
        ("12/09/1988", "The clerk wrote this to all of us here, and we read it.\n\nደብዳቤው በ|1981| ተጻፈ።"),
    ],
)
def test_a_value_as_running_text_has_it(build, masked, value, text):
    index = build({"people.csv": f"Name,Fact\nAlmaz Kebede,{value}\nDawit Lemma,clerk\nOwen Hale,clerk\n"})
    assert list(masked(index, text.replace("|", ""))) == [text.split("|")[1]]


def test_small_words_and_numbers_are_not_joined_to_make_a_term(build, masked):
    index = build({"people.csv": "Name,Facts\nAlmaz Kebede,IT; income; 4511\nDawit Lemma,clerk\n"})
    assert masked(index, "In come 45-11 do-it-yourself kits, and\nit rains.") == {}
