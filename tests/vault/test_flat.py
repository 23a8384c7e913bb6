"""Outputs, a vault and reviews from when JSON was read in file order, and XML as plain text."""

import json

import pytest

from sewir import Anonymizer, InputError, Vault
from sewir.documents.release.targets import MemoryTarget
from sewir.review.draft import ReviewDraft
from sewir.review.review import Review

KEY, AMHARIC = "a key", "ጫልቱ ዋቅጅራ"
ANONYMIZER = Anonymizer(style="substitute", key=KEY)


@pytest.fixture
def stored(root):
    return root / "tests/fixtures/flat-1"


def released(stored, name, data=None):
    review = Review(ANONYMIZER, ReviewDraft.load((stored / "review" / f"{name}.json").read_bytes()))
    release = review.release(data or (stored / "input" / name).read_bytes(), memory := MemoryTarget())
    return memory.data, release.result.notes


@pytest.mark.parametrize("name", ["columns.json", "names.json", "records.jsonl", "register.xml", "broken.xml"])
def test_an_early_output_is_restored_exactly(stored, tmp_path, name):
    assert ANONYMIZER.restore_file(stored / "output" / name, tmp_path / name, stored / "vault").exact
    escaped = json.dumps(AMHARIC)[1:-1]  # as it is written into JSON that has only ASCII
    restored = (tmp_path / name).read_text("utf-8").replace(escaped, AMHARIC)
    assert restored == (stored / "input" / name).read_text("utf-8")


def test_an_early_bounce_gets_its_returned_addresses_back(stored, tmp_path):
    restored = ANONYMIZER.restore_file(stored / "output/bounce.eml", tmp_path / "bounce.eml", stored / "vault")
    assert "To: Dawit Alemu <dawit@example.com>\nSubject: About Almaz Kebede" in restored.text


def test_a_new_output_by_column_is_restored_in_its_own_order(stored, tmp_path):
    ANONYMIZER.anonymize_file(stored / "input/names.json", tmp_path / "out.json", vault=(vault := Vault()))
    assert set(json.loads((tmp_path / "out.json").read_bytes())["name"]) == {"[person]"}
    ANONYMIZER.restore_file(tmp_path / "out.json", tmp_path / "back.json", vault)
    assert (tmp_path / "back.json").read_bytes() == (stored / "input/names.json").read_bytes()


@pytest.mark.parametrize("name", ["columns.json", "records.jsonl", "register.xml"])
def test_an_early_review_gives_the_early_output(stored, name):
    assert released(stored, name)[0] == (stored / "output" / name).read_bytes()


def test_an_early_review_of_a_bounce_is_released(stored):
    data, notes = released(stored, "bounce.eml")
    assert b"could not be delivered" in data and b"Dawit" not in data and not any(note.check for note in notes)


def test_what_an_early_review_did_not_show_is_removed_and_noted(stored):
    data, notes = released(stored, "link.html")
    assert b'Mrs [person] wrote <a href="%5Bhidden%5D">this</a> to Mr [person].' in data
    assert [note.what for note in notes if note.check] == ["text that the review did not show"]


def test_an_early_review_is_not_released_with_another_file(stored):
    with pytest.raises(InputError, match="begin the review anew"):
        released(stored, "columns.json", b'{"name": "Tom Ashby"}')
