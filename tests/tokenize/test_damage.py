import lzma
from itertools import pairwise

import pytest

from sewir import Anonymizer, DetectionError
from sewir.packs.pack import load_packs
from sewir.pipeline import Pipeline
from sewir.tokenize.tokenizer import Tokenizer

ROWS = ["ሇለሉሊላሌልሎሏ", "ሏሐሑሒሓሔሕሖ", "ዏዐዑዒዓዔዕዖ", "ዯደዱዲዳዴድዶዷ", "ፇፈፉፊፋፌፍፎፏ", "ፏፐፑፒፓፔፕፖ", "ጏጐ"]
BODY = (
    "ፍርድ ቤቱ ጉዳዩን ከሕጉ ጋር አገናዝቦ መርምሯል። ውሉ እንደፈረሰ በሰነድ ላይ ተገልጿል።\n"
    "ፖሊስ ሐምሌ 5 ቀን 2009 ዓ.ም ያለውን ሁሉ አድርጐ ለፌዴራል መንግሥት ልኳል፤ ሌሎች ግን ይህ ደንብ ሊሻሻል ይችላል ብለዋል።\n"
)
NAME = "ዳዊት ኃይሌ"


def shifted(text, rows=ROWS):
    return text.translate({ord(meant): written for row in rows for written, meant in pairwise(row)})


def view(text):
    return Tokenizer([load_packs()["am"].script]).normalizer.view(text).text


@pytest.mark.parametrize(
    "rows",
    [ROWS, [*ROWS[:2], "ዏዐዑዒ", *ROWS[3:]], ROWS[:4], [row[:2] for row in ROWS[:1] + ROWS[3:5]]],
    ids=["all rows", "a row in part", "some rows", "the signs alone"],
)
def test_each_font_is_worked_out_from_its_text(rows):
    assert view(shifted(BODY, rows)) == view(BODY)


def test_a_name_alone_in_a_line_goes_with_its_neighbours():
    text = f"{BODY}{NAME}\n{BODY}"
    assert view(shifted(text)) == view(text)
    assert view(f"{BODY}{shifted(NAME)}\n{BODY}{shifted(BODY)}") == view(f"{BODY}{shifted(NAME)}\n{BODY}{BODY}")


def test_clean_lines_among_damaged_ones_stay():
    clean = "ዳኛው ሌላ ጉዳይ ላይ ፍርድ ሰጥተዋል።\n"
    assert view(shifted(BODY) + clean + shifted(BODY)) == view(BODY + clean + BODY)


def test_a_slip_of_the_finger_shifts_nothing_else():
    assert view(f"{BODY}አቶ {NAME} ዯረሱ።\n{BODY}") == view(f"{BODY}አቶ {NAME} ደረሱ።\n{BODY}")


def test_latin_vowels_and_zeros_are_read_only_among_their_like():
    assert view("Aቶ ገመዳ ጉርA በ2AA4 Eና በA5/1A/97 በAEምሮ") == view("አቶ ገመዳ ጉርአ በ2004 እና በ05/10/97 በአእምሮ")
    assert view("ክፍል 12A ውስጥ ቫይታሚንA Aለ") == "ክፍል 12A ውስጥ ቫይታሚንA አለ"
    assert view("Aቶ Aበራ ኮድ 3-A54321 IDEA Ltd") == "አቶ አበራ ኮድ 3-A54321 IDEA Ltd"


def test_the_output_keeps_the_damage_outside_the_edits(rewritten):
    text = shifted(BODY + "አቶ {} ቀርበዋል።")
    assert rewritten(text.format(shifted(NAME)), style="token").endswith("አቶ [PERSON_1] ቀርበዋሌ።")


def test_damaged_and_clean_mentions_are_one_person():
    text = f"{BODY}አቶ {NAME} ጉዳዩ ላይ ቀርበዋል።\n{BODY}" + shifted(f"{BODY}ለአቶ {NAME} ተልኳል።\n{BODY}")
    persons = [one for one in Anonymizer().analyze(text).findings if one.type == "PERSON"]
    assert [text[one.start : one.end] for one in persons] == [NAME, shifted(NAME)]
    assert persons[0].entity == persons[1].entity


@pytest.mark.parametrize("spelled", [str, shifted], ids=["clean", "copied from the text"])
def test_given_values_match_damaged_spellings(spelled, tmp_path):
    text = shifted(f"{BODY}ለ{NAME} በሰላም ሆቴል ተከፍሏል። ወ/ሮ ሊዲያ ፋንታ አይተዋል።\n")
    (tmp_path / "in.txt").write_text(text, encoding="utf-8")
    known, keep = [spelled(NAME), spelled("ሰላም ሆቴል")], [spelled("ሊዲያ ፋንታ")]
    result = Anonymizer().anonymize_file(tmp_path / "in.txt", tmp_path / "out.txt", known, keep)
    reasons = {text[edit.start : edit.end]: edit.reason for edit in result.edits}
    assert reasons[shifted(NAME)] == reasons[shifted("ሰላም ሆቴል")] == "known"
    assert shifted("ሊዲያ ፋንታ") in result.text


def test_real_text_is_restored(corpora):
    with lzma.open(corpora / "amharic/raw/mt-legal.txt.xz", "rt", encoding="utf-8") as file:
        text = file.read(50_000)
    pairs = list(zip(view(shifted(text)).split(), view(text).split(), strict=True))
    assert sum(one == other for one, other in pairs) > 0.998 * len(pairs)


def test_the_last_check_finds_a_damaged_mention_that_a_fault_left(tmp_path, monkeypatch):
    (tmp_path / "in.txt").write_text(shifted(f"{BODY}አቶ ታደሉ ገብረሥላሴ ቀረቡ።\n{BODY}ለታደሉ ገብረሥላሴ ተከፍሏል።"), encoding="utf-8")
    rewrite = Pipeline.rewrite

    def rewrite_first_person(self, doc, *given):
        doc.decisions = [decision for decision in doc.decisions if decision.type == "PERSON"][:1]
        return rewrite(self, doc, *given)

    monkeypatch.setattr(Pipeline, "rewrite", rewrite_first_person)
    with pytest.raises(DetectionError, match="PERSON still stands in line 6"):
        Anonymizer().anonymize_file(tmp_path / "in.txt", tmp_path / "out.txt")
