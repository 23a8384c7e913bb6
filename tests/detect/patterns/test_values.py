"""Each kind of value in the forms that people write, beside harmless text that looks like it."""

import csv
import json
import re
from pathlib import Path

import pytest

from sewir import Anonymizer, Policy


def read_cases():
    """Each kind's texts, as pieces of which every second must go."""
    kinds = {}
    for block in Path(__file__).with_name("values.txt").read_text("utf-8").strip().split("\n\n")[1:]:
        kind, *lines = block.split("\n")
        kinds[kind.strip("[]")] = [re.split("[⟦⟧]", line.replace("↵", "\n").replace("→", "\t")) for line in lines]
    return kinds


CASES = read_cases()


@pytest.fixture(scope="module")
def by_type():
    return Anonymizer(Policy(hide_in_sensitive_sentences=[]))


@pytest.mark.parametrize("kind", CASES)
def test_the_values_go_and_nothing_else(by_type, kind):
    wrong = []
    for pieces in CASES[kind]:
        text, must_go = "".join(pieces), [number % 2 for number, piece in enumerate(pieces) for _ in piece]
        types = {place: edit.type for edit in by_type.anonymize(text).edits for place in range(edit.start, edit.end)}
        places = (place for place, character in enumerate(text) if character.isalnum())
        if any(place not in types if must_go[place] else types.get(place, "PERSON") != "PERSON" for place in places):
            wrong.append(text)
    assert wrong == []


@pytest.mark.parametrize("style", ["pseudonym", "random", "generalize", "mask"])
def test_no_style_leaves_a_telling_part_of_a_value(style):
    anonymizer = Anonymizer("default", style, key="a key that makes the draws the same each time")
    formats = {"Kebele", "floor", "house"}  # an invented address keeps its kind
    for pieces in (pieces for cases in CASES.values() for pieces in cases):
        output, rest = anonymizer.anonymize("".join(pieces)).text, " ".join(pieces[::2])
        parts = {part for value in pieces[1::2] for part in re.findall(r"\w{5,}", value)} - formats
        assert not [part for part in parts if re.search(f"{part}(?![a-z])", output) and part not in rest], output


@pytest.mark.parametrize("other", ["a parcel", "passport"])
def test_a_code_goes_at_every_mention_as_one_entity(rewritten, other):
    text = f"Tobias Marlowe holds QL/30562. It rained.\n\nLater that year the office found {other} QL/30562 in a box."
    first, second = re.findall(r"\[ID_NUMBER_\d\]", rewritten(text, style="token"))
    assert first == second


def test_a_code_goes_with_a_person_whom_only_the_caller_or_linking_finds(hidden):
    assert hidden("the parcel QL/30562 is for blue sky") == []
    assert hidden("the parcel QL/30562 is for blue sky", known=["Blue Sky"]) == ["QL/30562", "blue sky"]
    text = "Mr Tobias Marlowe came late. The weather was fine. The parcel QL/30562 is for marlowe and nobody else."
    assert "QL/30562" in hidden(text)


def test_a_kept_code_stays(hidden):
    assert hidden("Tobias Marlowe holds QL/30562.", keep=["QL/30562"]) == ["Tobias Marlowe"]


def test_a_threshold_leaves_unlabelled_codes(hidden):
    assert hidden("Tobias Marlowe holds QL/30562.", {"thresholds": {"ID_NUMBER": 0.7}}) == ["Tobias Marlowe"]


def test_under_sensitive_a_code_goes_with_its_person(hidden):
    assert "QL/30562" in hidden("Tobias Marlowe is being treated for HIV.\nRef: QL/30562", "sensitive")
    assert hidden("Tobias Marlowe opened the new library.\nRef: QL/30562", "sensitive") == []


def test_under_court_a_precedent_keeps_its_number(rewritten):
    text = "አመልካች አቶ ተስፋዬ ጉዲና (ሰ/2290473) በሰ/መ/ቁ 43210 የተሰጠውን አስገዳጅ የሕግ ትርጉም እና አዋጅ ቁጥር 377/96 ጠቅሰዋል።"
    output = rewritten(text, "court")
    assert ("2290473" in output, "43210" in output, "377/96" in output) == (False, True, True)


def test_a_log_s_other_lines_are_no_part_of_a_sentence(hidden):
    text = "2026-03-02 10:15:01 job KX-44812 done\n2026-03-02 10:15:02 Tobias Marlowe opened QL/30562\n"
    assert hidden(text, {"hide_in_sensitive_sentences": []}) == ["Tobias Marlowe", "QL/30562"]


def test_a_column_of_codes_goes_with_the_persons_beside_it(tmp_path):
    rows = [
        ["Full name", "Voucher", "Salary", "Model"],
        ["Tobias Marlowe", "AF-CH-00912", "1245017", "XR-4471"],
        ["Orla Pennick", "AF-CH-00913", "1187533", "XR-4472"],
        ["", "AF-CH-00999", "2432550", "XR-4473"],
    ]
    with (tmp_path / "in.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    Anonymizer().anonymize_file(tmp_path / "in.csv", tmp_path / "out.csv")
    output = list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))
    assert [row[1] == old[1] for row, old in zip(output, rows, strict=True)] == [True, False, False, False]
    assert [row[2:] for row in output] == [row[2:] for row in rows]


def test_a_code_goes_with_the_person_in_its_record(tmp_path):
    (tmp_path / "in.json").write_text(json.dumps([{"voucher": "AF-CH-00912", "full_name": "Tobias Marlowe"}]))
    Anonymizer().anonymize_file(tmp_path / "in.json", tmp_path / "out.json")
    assert "00912" not in (tmp_path / "out.json").read_text()


@pytest.mark.parametrize("user", ["r.quill", "t48213", "nQuill"])
@pytest.mark.parametrize("mark", ["\\", "\\\\"])
def test_a_user_name_in_a_path_may_begin_with_the_letter_of_an_escape(hidden, user, mark):
    assert hidden(f"It is in {mark.join(['C:', 'Users', user, 'Desktop'])} now.") == [user]


def test_columns_of_coordinates_and_secrets_go_beside_persons(tmp_path):
    rows = "name,lat,lon,pin,rooms\nTobias Marlowe,9.0312,38.7512,4827,3\nIda Quennell,8.5414,39.2689,1930,2\n"
    (tmp_path / "in.csv").write_text(rows)
    Anonymizer().anonymize_file(tmp_path / "in.csv", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().split("\n")[1] == "[person],[address],[address],[ID number],3"


@pytest.mark.parametrize(("frame", "words"), [("He read out {} and stopped.", "a dot "), ("እሱ {} ሺህ ብር አለ።", "ሰላሳ፣")])
def test_a_long_run_of_spelled_words_ends(found, frame, words):
    assert "EMAIL_ADDRESS" not in dict(found(frame.format(words * 200))).values()


def test_a_private_key_goes_between_its_markers(rewritten):
    begin, end = (f"-----{word} EC PRIVATE KEY-----" for word in ("BEGIN", "END"))
    body = "\n".join(["Zm9yIGEgdGVzdCBhbmQgbm8ga2V5IGF0IGFsbCwgMTIz"] * 3 + ["YWI="])
    assert rewritten(f"{begin}\n{body}\n{end}", style="token") == f"{begin}\n[ID_NUMBER_1]\n{end}"


@pytest.mark.parametrize("opening", ["ghp_", "sk-", "xoxb-", "sk_live_"])
def test_a_token_is_known_by_its_opening(hidden, opening):
    token = opening + "a1B2c3D4e5" * 4
    assert hidden(f"It printed {token} and stopped.") == [token]


def test_a_user_name_is_hidden_with_its_person_where_user_names_may_stay(hidden):
    assert hidden("Tobias Marlowe signs as marlowe_74.", {"hide": ["PERSON"]}) == ["Tobias Marlowe", "marlowe_74"]


def test_among_many_births_no_other_date_is_taken_for_one(hidden):
    births = "".join(f"One was born on {day} September 1997. " for day in range(11, 20))
    assert "Meskerem 1, 1990" not in hidden(f"{births}\n\nIt opened on Meskerem 1, 1990.", {"hide": ["DATE_OF_BIRTH"]})
