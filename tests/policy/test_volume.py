"""Volumes of decisions. All people and cases are invented."""

import re

import pytest

from sewir import Anonymizer, Policy, Vault
from sewir.documents.release import parts

KEY = "a key that is long enough for a vault of tests"
PARTIES = [("ትርሲት ዋቅጅራ", "ሓጎስ ገብረመድኅን"), ("ጫልቱ ድንበሩ", "ዘርይሁን ቶሎሳ"), ("መሠረት ጉደታ", "ሓጎስ ገብረመድኅን")]


def amharic(number, applicant, respondent, body=""):
    return f"""የሰ/መ/ቁ. {number}
ሰኔ 12 ቀን 2009 ዓ.ም
ዳኞች፡- ተክሉ ደምሴ
ሙስጠፋ አብዱራህማን
ሂሩት ዘለቀ
አመልካች፡- ወ/ሮ {applicant} ቀረቡ
ተጠሪ፡- አቶ {respondent} አልቀረቡም
መዝገቡን መርምረን የሚከተለውን ፍርድ ሰጥተናል፡፡
ጉዳዩ የቤት ክርክር ሲሆን ወ/ሮ {applicant} በአቶ {respondent} ላይ ክስ አቅርበዋል፡፡ {body}
የማይነበብ የሦስት ዳኞች ፊርማ አለበት፡፡

"""


def english(number, applicant, respondent, body=""):
    return f"""Case No. {number}
Judges: Helen Marsh, Philippa Garroway
Applicant: {applicant}
Respondent: {respondent}

The court heard {applicant} and then {respondent}. {body}

"""


CONTENTS = "ማውጫ\n" + "".join(f"{n}. {one} እና {other} {n}0\n" for n, (one, other) in enumerate(PARTIES, 1)) + "\n"
VOLUME = CONTENTS + "".join(amharic(58214 + n, *pair) for n, pair in enumerate(PARTIES))


def numbers(text, opening="የሰ/መ/ቁ"):
    """The persons' numbers in each decision."""
    return ["".join(re.findall(r"(?:ግለሰብ-|person )(\d+)", part)) for part in text.split(opening)[1:]]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\n\n"])
def test_each_decision_numbers_its_persons_from_one(rewritten, newline):
    text = VOLUME.replace("\n", newline)
    result = rewritten(text, "court")
    assert numbers(result) == ["1212"] * 3
    assert not [word for pair in PARTIES for name in pair for word in name.split() if word in result]
    assert result.count("ተክሉ ደምሴ") == result.count("ሂሩት ዘለቀ") == 3


def test_numbers_run_on_with_a_vault_and_are_restored():
    anonymizer, vault = Anonymizer("court", key=KEY), Vault()
    text = VOLUME.removeprefix(CONTENTS)
    result = anonymizer.anonymize(text, vault=vault).text
    assert numbers(result) == ["1212", "3434", "5252"]
    assert anonymizer.restore(f"{result}።", vault).text == f"{text}።"


def test_a_lone_decision_has_one_count_with_its_cover(rewritten):
    result = rewritten("Mr Neil Ormerod asked for a copy.\n\n" + english(11, "Owen Tarrant", "Ruth Lockyer"), "court")
    assert numbers(result, "Case No") == ["2323"]


def test_a_running_header_begins_no_decision(rewritten):
    body = "ክርክሩ ቀጥሏል፡፡\n14\n\nየሰ/መ/ቁ. 58214\nምስክሩ አቶ ግርማ በቀለ ቀርበዋል፡፡"
    assert numbers(rewritten(amharic(58214, *PARTIES[0], body) + amharic(58215, *PARTIES[1]), "court"))[1] == "3"


def test_a_party_goes_from_a_citation_and_an_index_and_another_precedent_stays(rewritten):
    body = "See Tarrant v Lockyer [2019] 1 AC 12, and see Ashby v Pemberton [2001] 1 AC 596."
    text = english(11, "Neil Ormerod", "Mary Cole", body) + english(12, "Owen Tarrant", "Ruth Lockyer")
    result = rewritten(f"{text}Index\nLockyer, Ruth, 2\nOrmerod, Neil, 1\nTarrant, Owen, 2\n", "court")
    assert re.findall("Tarrant|Lockyer|Ormerod|Ruth|Owen|Ashby v Pemberton", result) == ["Ashby v Pemberton"]
    assert [some[:2] for some in numbers(result, "Case No")] == ["12", "12"]


def test_a_judge_stays_on_the_bench_where_a_namesake_is_a_party_elsewhere(rewritten):
    other = english(12, "Helen Marsh", "Mary Cole").replace("Judges: Helen Marsh", "Judges: Tom Ashby")
    first, second = rewritten(english(11, "Owen Tarrant", "Ruth Lockyer") + other, "court").split("Case No")[1:]
    assert ("Helen Marsh" in first, "Helen Marsh" in second) == (True, False)


def test_each_decision_keeps_its_own_number_if_asked(rewritten):
    result = rewritten(VOLUME, {"extends": "court", "keep_own_number": True})
    assert re.findall(r"5821\d", result) == ["58214", "58215", "58216"]


def test_a_huge_volume_gives_what_it_gives_whole(tmp_path, monkeypatch, rewritten):
    long = "ግራ ቀኙ በቃል ተከራክረዋል፡፡\n" * 120 + "አቶ ግርማ በቀለ መስክረዋል፡፡"
    text = VOLUME + amharic(58217, *PARTIES[1], long) + amharic(58218, *PARTIES[0])
    monkeypatch.setitem(parts.HUGE, parts.kinds.TEXT, 1000)
    monkeypatch.setattr(parts, "_SIZE", 700)
    (tmp_path / "volume.txt").write_text(text, "utf-8")
    result = Anonymizer("court").anonymize_file(tmp_path / "volume.txt", tmp_path / "out.txt")
    assert any("in parts" in note.action for note in result.notes)
    assert numbers(output := (tmp_path / "out.txt").read_text("utf-8")) == [*["1212"] * 3, "12123", "1212"]
    assert output == rewritten(text, "court")


@pytest.mark.parametrize(
    "again",
    [
        "Ashby v Pemberton is not in point here.",
        "The rule in Ashby is narrow.",
        "Pemberton was decided long ago.",
        "The same follows from Garside and Others, cited above.",
    ],
)
def test_a_precedent_named_again_stays(rewritten, again):
    text = english(11, "Owen Tarrant", "Ruth Lockyer", f"See Ashby v Pemberton [2001] 1 AC 596. {again}")
    assert again in rewritten(text, "court")


@pytest.mark.parametrize("again", ["Mr Ashby was dismissed.", "Tom Ashby was dismissed.", "The witness Ashby lied."])
def test_a_namesake_of_a_precedent_goes(rewritten, again):
    assert "Ashby" not in rewritten(f"See Ashby v Pemberton [2001] 1 AC 596. {again}", "court")


@pytest.mark.parametrize(
    "gap",
    ["\n14\n\n", "\r\n\r\n- 14 -\r\n\r\n", "\n\f\n", "\n\nገጽ 3 ከ 9\n\n", "\n14\nየሰበር ችሎት ውሳኔዎች ቅጽ 9\n\n"],
)
def test_a_page_break_does_not_split_a_person(rewritten, gap):
    result = rewritten(f"አቶ ሰላም ቶሎሳ ቀርበዋል፡፡ ቤቱን የገዙት አቶ ግርማ{gap}ሰላም ሲሆኑ አቶ ግርማ ዋጋውን ከፍለዋል፡፡", "court")
    assert result == f"አቶ ግለሰብ-1 ቀርበዋል፡፡ ቤቱን የገዙት አቶ ግለሰብ-2{gap}ግለሰብ-2 ሲሆኑ አቶ ግለሰብ-2 ዋጋውን ከፍለዋል፡፡"


def test_a_footer_is_known_by_standing_on_every_page(rewritten):
    gap = "\n\nPrinted by the Registry\n{}\n\n".format
    text = f"The house was sold by Owen{gap(7)}Tarrant in the spring, and then it stood{gap(8)}empty."
    assert rewritten(text, "court") == text.replace("Owen", "[person 1]").replace("Tarrant", "[person 1]")


def test_two_names_around_a_page_break_are_two_persons(rewritten):
    assert numbers(rewritten("ምስክሮች፦\nግርማ በቀለ\n14\n\nጫልቱ ድንበሩ\n", "court"), "ምስክሮች") == ["12"]


def test_a_bench_goes_on_after_a_page_break(hidden):
    assert hidden("ዳኞች፦ ተክሉ ደምሴ\nሙስጠፋ አብዱራህማን\n14\n\nሂሩት ዘለቀ\n\nጉዳዩ የቤት ክርክር ነው።", "court") == []


@pytest.mark.parametrize(
    ("text", "gone"),
    [
        ("ድርጊቱ በተፈፀመበት ጊዜ የተከሳሹ እድሜ አስራ ሰባት አመት የነበረ መሆኑ ተረጋግጧል፡፡", "አስራ ሰባት"),
        ("ተበዳይዋ ዕድሜዋ 9 ዓመት ነው።", "9"),
        ("ከ፲፬ ዓመቷ ታዳጊ ጋር ተገኝቷል።", "፲፬"),
        ("የሃያ ወር ሕፃን ልጃቸው ከእናቱ ጋር ይኖራል።", "ሃያ"),
        ("The accused was seventeen years old at the time of the offence.", "seventeen"),
        ("Custody of the twenty-month-old child is in dispute.", "twenty"),
    ],
)
def test_a_minors_age_goes(text, gone):
    policy = Policy(extends="court", identifier_thresholds={"AGE": 1})
    assert gone in [text[edit.start : edit.end] for edit in Anonymizer(policy).anonymize(text).edits]


@pytest.mark.parametrize(
    "text",
    [
        "Under Article 627, whoever harms a child under 18 years of age is punishable with fifteen years.",
        "A girl below the age of thirteen years cannot consent.",
        "በወንጀል ሕግ አንቀጽ 626 መሠረት ዕድሜዋ ከአሥራ ሦስት ዓመት በላይ ሆኖ አሥራ ስምንት ዓመት ካልሞላት ልጅ ጋር መፈጸም ያስቀጣል።",
        "ዕድሜው ከ18 ዓመት በታች የሆነ ሰው ውል መዋዋል አይችልም።",
    ],
)
def test_an_age_that_the_law_sets_stays(hidden, text):
    assert hidden(text, "court") == []


@pytest.mark.parametrize(
    ("body", "title"),
    [
        ("ተጠሪ “የበረሃው ጥላ” የተሰኘውን መጽሐፍ ያለፈቃድ አሳትመዋል፡፡", "የበረሃው ጥላ"),
        ("ክርክሩ «የትርሲት ትዝታዎች» በሚል ርዕስ በታተመው መጽሐፍ ላይ ነው፡፡", "የትርሲት ትዝታዎች"),
        ("ተጠሪ “ውጤቶች” በሚል ርዕስ የተደነገገውን አንቀጽ ጠቅሰዋል፡፡", None),
        ("The applicant, Owen Tarrant, wrote the novel “Salt on the Wind”.", "Salt on the Wind"),
        ("Ms Lockyer's book The Life of Owen Tarrant was sold.", "The Life of Owen Tarrant"),
        ("Scholars have written on it in the book “Principles of Contract”.", None),
    ],
)
def test_a_title_that_leads_to_a_party_is_flagged_unless_it_is_hidden(body, title):
    text = amharic(58214, *PARTIES[0], body)
    result = Anonymizer("court").anonymize(text)
    flagged = [text[flag.start : flag.end] for flag in result.flags if flag.reason == "title of a work"]
    assert flagged == [title] * bool(title) or (title and title.split()[0] not in result.text)


def test_a_word_that_is_a_name_in_one_decision_stays_a_word_in_the_others(rewritten):
    body = "ቤቱ በአዲስ አበባ ከተማ አስተዳደር ተመዝግቧል፤ አዲስ ውል አልተደረገም፡፡"
    text = "ማውጫ\nአዲስ ክስ ስለማቅረብ 12\n\n" + amharic(58214, "አዲስ ከተማ", "ሓጎስ አበባ") + amharic(58215, *PARTIES[1], body)
    result = rewritten(text, "court")
    assert ("አዲስ ክስ" in result, numbers(result)) == (True, ["1212"] * 2)


def test_a_name_that_the_columns_of_the_contents_break_goes_whole(rewritten):
    contents = "ማውጫ\n1 የመሬት ይዞታ የሚቀርበት አግባብ አቶ ፈይሳ\nየይዞታና የመጠቀም መብት መደፈር ጋር መንግስቱ\nበተያያዘ የሚነሳ ጥያቄ\nII\n\n"
    result = rewritten(contents + amharic(58214, "ጫልቱ ድንበሩ", "ፈይሳ መንግስቱ") + amharic(58215, *PARTIES[0]), "court")
    assert re.findall("ፈይሳ|መንግስቱ|II", result) == ["II"]


def test_a_decisions_own_contents_do_not_end_it(rewritten):
    text = english(11, "Owen Tarrant", "Ruth Lockyer").replace("\n\nThe", "\n\nContents\n\nMr Tom Ashby spoke. The")
    assert numbers(rewritten(text + english(12, "Neil Ormerod", "Mary Cole"), "court"), "Case No") == ["12312", "1212"]


def test_a_word_of_the_law_is_no_person(rewritten):
    body = "ክሱ በይርጋ ቀሪ ነው፤ የይርጋ ጊዜው አልፏል፤ የይርጋ ክርክር ቀርቧል፡፡ "
    body += "በሌላ በኩል ይኸው 2ኛ ተጠሪ ይርጋን በሚመለከት አልተከራከረም፡፡ ስለዚህ ይርጋው ሊታሰብ ይገባል፡፡\n134\n\nው ሣ ኔ\nትዕዛዙ ፀንቷል፡፡"
    assert body in rewritten(amharic(58214, *PARTIES[0], body), "court")
    assert "አቶ ይርጋ" not in rewritten(amharic(58214, *PARTIES[0], f"{body} ቤቱን የገዙት አቶ ይርጋ ናቸው፡፡"), "court")


def test_this_benchs_precedent_stays_in_a_long_sentence(rewritten):
    between = "ተከሳሹ በሌለበት የተሰጠን ውሳኔ በይግባኝ ለማሳረም የሚችልበት ሁኔታ ምን እንደሆነ " * 3
    body = f"ይህ ችሎት በሰበር መ/ቁ 36999 በቀረበው ጉዳይ ላይ {between}ትርጉም የተሰጠበት ነው፡፡"
    assert "36999" in rewritten(amharic(58214, *PARTIES[0], body), "court")


def test_a_firm_that_is_a_party_goes_under_its_short_name_too(rewritten):
    firm = "ሰማያዊ ሐይቅ ኮንስትራክሽን ኃ/የተ/የግል ማህበር"
    first = amharic(58214, *PARTIES[0], "ባንኩ ለሰማያዊ ሐይቅ የሰጠው ብድር አልተመለሰም፡፡").replace("አቶ ሓጎስ ገብረመድኅን አ", f"{firm} አ")
    text = f"ማውጫ\n1 ብድር ስለመመለስ ሰማያዊ ሐይቅ 12\n\n{first}{amharic(58215, *PARTIES[1])}"
    result = rewritten(text, {"extends": "court", "also_hide": ["ORGANIZATION"]})
    assert ("ሰማያዊ" in result, result.count("ለ[ድርጅት-1]")) == (False, 1)


def test_each_item_of_a_list_of_parties_goes_whole(rewritten):
    items = "1. ጫልቱ ድንበሩ 4. ዘርይሁን ቶሎሳ\n2. መሠረት ጉደታ 5. ጸሐፊው ወንዝ\n3. አቶ ግርማ ተመለሰ 6. ሙስጠፋ ዋቅጅራ\n7. የመንደሩ ማኅበር\n"
    text = amharic(58214, *PARTIES[0]).replace("ተጠሪ፡- ", f"ተጠሪዎች፡- {items}8. ")
    result = rewritten(text, {"extends": "court", "hide_identifiers": False})
    assert re.findall("ጸሐፊው|ወንዝ|ተመለሰ|ማኅበር", result) == ["ማኅበር"]


def test_a_word_of_the_law_stays_beside_a_party_of_that_name(rewritten):
    body = "የተጠሪዎች ጥያቄ በይርጋ የሚታገድ አይደለም፡፡"
    result = rewritten(amharic(58214, "ጫልቱ ድንበሩ", "ይርጋ ቶሎሳ", f"{body} አቶ ይርጋ ተከራክረዋል፡፡"), "court")
    assert (body in result, result.count("ይርጋ")) == (True, 1)


def test_a_title_holds_across_a_page_break(hidden):
    assert hidden("ቤቱን የገዙት ወ/ሮ\n14\n\nሰላም ሲሆኑ ዋጋውን ከፍለዋል፡፡", "court") == ["ሰላም"]


def test_a_state_that_is_sued_is_no_person(rewritten):
    body = "See Ashby v. Latvia [GC], no. 30210/96, § 5. As the Court held in Ashby, the right is not absolute."
    heading = "CASE OF TARRANT v. LATVIA\n(Application no. 4471/19)\n\n"
    result = rewritten(f"{heading}Mr Owen Tarrant applied. {body}", "court")
    assert result.startswith("CASE OF [person 1] v. LATVIA\n")
    assert result.endswith(f"Mr [person 1] applied. {body}")


def test_another_language_around_a_page_break_refuses_nothing(rewritten):
    foreign = "Manni murtii dhimma kana qoratee har'a ganama murtii isaa kennee jira"
    body = f"{'The court read the file and heard both sides. ' * 12}\n\n{foreign}\n14\n\n{foreign}."
    assert "Tarrant" not in rewritten(english(11, "Owen Tarrant", "Ruth Lockyer", body), "court")


def test_the_unit_of_a_hidden_age_stays(rewritten):
    assert "እድሜ [ዕድሜ-1] አመት የነበረ" in rewritten("ድርጊቱ በተፈፀመበት ጊዜ የተከሳሹ እድሜ አስራ ሰባት አመት የነበረ መሆኑ ተረጋግጧል፡፡", "court")


def test_the_unit_of_a_hidden_age_is_no_date(rewritten):
    text = "የግል ተበዳይ ሔለን አሰፋ ዕድሜዋ አሥራ አራት ዓመት ነው።"
    assert "[ዕድሜ-1] ዓመት ነው" in rewritten(text, {"extends": "court", "also_hide": ["DATE_TIME"]})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "He was born on 8 May{}1971 in a village.",
            "He was born on [date of birth 1]{}[date of birth 1] in a village.",
        ),
        ("የተወለዱት መጋቢት 3 ቀን{}1971 ዓ.ም ነው።", "የተወለዱት [የትውልድ ቀን-1]{}[የትውልድ ቀን-1] ነው።"),
        ("Call 0911{}234567 today.", "Call [phone 1]{}[phone 1] today."),
    ],
)
@pytest.mark.parametrize("gap", ["\n\n14\n\n", "\n- 14 -\n"])
def test_a_page_break_does_not_split_a_value(rewritten, text, expected, gap):
    assert rewritten(text.format(gap), "court") == expected.format(gap)


def test_a_precedent_stays_before_its_citation_but_not_as_a_title(rewritten):
    body = "Counsel for the other side relied at length on Ashby v Lowther. See Ashby v Lowther [2001] 1 AC 596."
    first, second = english(11, "Owen Tarrant", "Ruth Lockyer", body), english(12, "Neil Ormerod", "Mary Cole")
    assert body in rewritten(first + second, "court")
    assert "Ashby" not in rewritten("Ashby v Lowther\n\nSee Ashby v Lowther [2001] 1 AC 596.", "court")


def test_a_precedent_stays_whose_name_is_taken_for_a_place(rewritten):
    body = "In Pemberton v Ridley [1998] 2 AC 101 the court held that time runs. The rule in Pemberton applies."
    assert body in rewritten(english(11, "Owen Tarrant", "Ruth Lockyer", body), "court")


@pytest.mark.parametrize("description", ["Afro-Caribbean", "HIV-positive"])
def test_a_description_with_a_hyphen_is_no_unit_of_an_age(hidden, description):
    assert description in hidden(f"Mr Owen Tarrant is {description}.", "court")
