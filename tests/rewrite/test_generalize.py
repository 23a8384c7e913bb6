import datetime

import pytest

from sewir import Anonymizer, Policy


def widened(text, known=(), **options):
    policy = Policy(extends="strict", styles={"DEFAULT": {"style": "generalize", **options}})
    return Anonymizer(policy).anonymize(text, known=known).text


@pytest.mark.parametrize(
    ("text", "options", "result"),
    [
        ("በጅማ ከተማ ይኖራሉ።", {}, "በኦሮሚያ ክልል ይኖራሉ።"),
        ("በኩታበር ወረዳ ይኖራሉ።", {"places_to": "zone"}, "በደቡብ ወሎ ዞን ይኖራሉ።"),
        ("በደቡብ ወሎ ዞን ይኖራሉ።", {"places_to": "zone"}, "በአማራ ክልል ይኖራሉ።"),
        ("በጎንደር ከተማ ይኖራሉ።", {"places_to": "zone"}, "በአማራ ክልል ይኖራሉ።"),
        ("በጅማ ከተማ ቀበሌ 03 ይኖራሉ።", {}, "በኦሮሚያ ክልል ይኖራሉ።"),
        ("በቀበሌ 03 ይኖራሉ።", {}, "በአንድ ቀበሌ ይኖራሉ።"),
        ("በቦሌ ክፍለ ከተማ ይኖራሉ።", {}, "በአዲስ አበባ ይኖራሉ።"),
        ("She lives in Dessie, South Wollo.", {}, "She lives in Amhara Region."),
        ("በደቡብ ወሎ ዞን ኩታበር ወረዳ ይኖራሉ።", {}, "በአማራ ክልል ይኖራሉ።"),
        ("He was born on 05/03/29.", {}, f"He was born in {1929 if datetime.date.today().year < 2029 else 2029}."),
        ("She lives in Leeds.", {}, "She lives in England."),
        ("She lives in Marrowby.", {}, "She lives in [place]."),
        ("ውሉ ሐምሌ 5 ቀን 2012 ዓ.ም. ተፈረመ።", {}, "ውሉ 2012 ዓ.ም. ተፈረመ።"),
        ("ውሉ በ05/11/2012 ተፈረመ።", {"dates_to": "month"}, "ውሉ በሐምሌ 2012 ተፈረመ።"),
        ("It was signed on Monday 5 March 2012.", {"dates_to": "month"}, "It was signed in March 2012."),
        ("It was signed on 5 March 2012.", {}, "It was signed in 2012."),
        ("She was born in 1984.", {}, "She was born in the 1980s."),
        ("የ34 ዓመቷ ተከሳሽ", {}, "የ30–39 ዓመቷ ተከሳሽ"),
        ("He is an 83-year-old widower.", {"age_band": 25}, "He is a 75–99-year-old widower."),
    ],
)
def test_a_value_is_widened(text, options, result):
    assert widened(text, **options) == result


@pytest.mark.parametrize(
    ("kind", "value", "text", "result"),
    [
        ("DEMOGRAPHIC", "school nurse", "She was a school nurse.", "She was a health worker."),
        ("DEMOGRAPHIC", "teacher", "She was a teacher.", "She was an educator."),
        ("DEMOGRAPHIC", "ነርስ", "በነርስ ተረዱ።", "በጤና ባለሙያ ተረዱ።"),
        ("DEMOGRAPHIC", "juggler", "She was a juggler.", "She was a [hidden]."),
        ("QUANTITY", "48,750 birr", "She owes 48,750 birr.", "She owes 10,000–50,000 birr."),
    ],
)
def test_occupations_and_amounts(rewritten, kind, value, text, result):
    assert rewritten(text, {"lists": {kind: [value]}}, "generalize") == result


def test_a_preposition_inside_a_date_stays(rewritten):
    policy = {"lists": {"DATE_TIME": ["እስከ ጥቅምት 1993"]}, "hide": ["DATE_TIME"]}
    assert rewritten("እስከ ጥቅምት 1993 ሠሩ።", policy, "generalize") == "እስከ 1993 ሠሩ።"


@pytest.fixture
def staff(sewir, tmp_path):
    towns = ["Dessie", "Gondar", "Woldiya", "Kombolcha", "Jimma", "Mekelle"]
    rows = [f"Person {name},{town}" for name, town in zip("ABCDEF", towns, strict=True)]
    (tmp_path / "staff.csv").write_text("\n".join(["name,town", *rows]), encoding="utf-8")
    assert sewir("knowledge", "build", "staff.csv", "-o", "staff.index").returncode == 0
    return Anonymizer("k-anonymity", "generalize", knowledge=tmp_path / "staff.index", k=3)


def test_k_anonymity_widens_only_as_far_as_k_holds(staff):
    amhara, oromia = staff.anonymize("The clerk is from Dessie."), staff.anonymize("The clerk is from Jimma.")
    assert (amhara.text, amhara.anonymity.k) == ("The clerk is from Amhara Region.", 4)
    assert (oromia.text, oromia.anonymity.k) == ("The clerk is from Ethiopia.", 6)
