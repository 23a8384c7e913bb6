"""A vault file grows by appended records (format 2)."""

import codecs
import errno
import gc
import json
import os
import shutil

import pytest

from sewir import Anonymizer, Vault, VaultError

KEY = "a long phrase that only the office knows"
TOKENS = Anonymizer(style="token", key=KEY)
TEXTS = ["Call Mrs Rosalind Ashby.", "Write to Mr Tom Garroway.", "ወ/ሮ ጫልቱ ዋቅጅራ ደወሉ።"]
OUTPUTS = ["Call Mrs [PERSON_1].", "Write to Mr [PERSON_2].", "ወ/ሮ [PERSON_3] ደወሉ።"]
LATER = "Ask Ms Renée Dufresne."


def filled(path, texts=TEXTS):
    assert [result.text for result in TOKENS.anonymize_many(texts, vault=path)] == OUTPUTS[: len(texts)]
    return path


def restored(vault, outputs=OUTPUTS):
    return [TOKENS.restore(output, vault).text for output in outputs]


def test_a_vault_of_format_2_opens_and_grows(root, tmp_path):
    vault = shutil.copy(root / "tests/fixtures/vault-2", tmp_path)
    stored = json.loads((root / "tests/fixtures/vault-2.json").read_text("utf-8"))
    assert restored(vault, stored) == list(stored.values())
    text = "Mr Hugh Penhallow met Mrs Rosalind Ashby."
    assert TOKENS.anonymize(text, vault=vault).text == "Mr [PERSON_4] met Mrs [PERSON_1]."


def test_a_vault_of_format_1_loses_nothing_when_it_grows(root, tmp_path):
    vault = shutil.copy(root / "tests/fixtures/vault-1", tmp_path)
    pairs = json.loads((root / "tests/fixtures/vault-1.json").read_text("utf-8"))
    pairs.append([TOKENS.anonymize(LATER, vault=vault).text, LATER])
    for opened in (vault, Vault(vault).seal(KEY)):
        assert restored(opened, [output for output, _ in pairs]) == [text for _, text in pairs]
    assert Vault(vault).seal(KEY).startswith("sewir-vault-1.")


def test_a_document_leaves_the_earlier_records_as_they_are(tmp_path):
    before = filled(vault := tmp_path / "vault").read_bytes().split()
    TOKENS.anonymize(LATER, vault=vault)
    assert vault.read_bytes().split()[1:-1] == before[1:]


@pytest.mark.parametrize("style", ["substitute", "numbered", "pseudonym", "random", "hash"])
def test_a_file_gives_what_a_vault_in_memory_gives(tmp_path, style):
    anonymizer, memory, path = Anonymizer("strict", style, key=KEY), Vault(), tmp_path / "vault"
    texts = ["MRS ROSALIND ASHBY was born on 5 May 1980 in Leeds.", *TEXTS, "W/ro Chaltu Wakjira has 0911234567."]
    outputs = [anonymizer.anonymize(text, vault=memory).text for text in texts]
    assert [anonymizer.anonymize(text, vault=path).text for text in texts] == outputs
    for vault in (memory, path):
        anonymizer.anonymize(outputs[2], keep=[outputs[2]], vault=vault)  # a replacement now stands as itself
    answer = " ".join(outputs)
    assert anonymizer.restore(answer, path) == anonymizer.restore(answer, memory)


@pytest.mark.parametrize("written", [0, 1, 40, -2])
def test_a_crash_in_the_middle_of_a_write_loses_no_earlier_document(tmp_path, written):
    before = filled(vault := tmp_path / "vault", TEXTS[:2]).read_bytes()
    TOKENS.anonymize(LATER, vault=vault)
    vault.write_bytes(before + vault.read_bytes()[len(before) :][:written])
    assert restored(vault, OUTPUTS[:2]) == TEXTS[:2]
    assert TOKENS.anonymize(TEXTS[2], vault=vault).text == OUTPUTS[2]
    assert restored(vault) == TEXTS


def test_zeros_that_a_power_cut_leaves_lose_no_earlier_document(tmp_path):
    before = filled(vault := tmp_path / "vault", TEXTS[:2]).read_bytes()
    TOKENS.anonymize(LATER, vault=vault)
    added = vault.read_bytes()[len(before) :]
    vault.write_bytes(before[:-1] + bytes(20) + added[19:60] + bytes(20) + added[80:])
    assert TOKENS.anonymize(TEXTS[2], vault=vault).text == OUTPUTS[2]
    assert restored(vault) == TEXTS


def test_a_full_disk_leaves_no_part_of_a_record(tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = filled(vault := tmp_path / "vault", TEXTS[:2]).read_bytes()
    with monkeypatch.context() as patch, pytest.raises(VaultError, match="No space"):
        patch.setattr(os, "fsync", fail)
        TOKENS.anonymize(LATER, vault=vault)
    assert vault.read_bytes().split() == before.split()
    assert TOKENS.anonymize(TEXTS[2], vault=vault).text == OUTPUTS[2]
    assert restored(vault) == TEXTS


def test_a_place_that_stood_in_an_earlier_document_is_no_pseudonym(tmp_path):
    anonymizer, text = Anonymizer("strict", "pseudonym", key=KEY), "She was born in Leeds."
    first = anonymizer.anonymize(text)
    anonymizer.anonymize(first.text, keep=[first.edits[0].replacement], vault=(vault := tmp_path / "vault"))
    assert anonymizer.anonymize(text, vault=vault).text != first.text


def test_a_crash_before_the_header_is_written_loses_nothing(tmp_path):
    before = filled(vault := tmp_path / "vault", TEXTS[:2]).read_bytes()
    TOKENS.anonymize(TEXTS[2], vault=vault)
    (copy := tmp_path / "copy").write_bytes(before + vault.read_bytes()[len(before) :])
    assert TOKENS.anonymize(LATER, vault=copy).text == "Ask Ms [PERSON_4]."
    assert restored(copy) == TEXTS


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda own, other: [own[0], own[1], own[3], own[2]], "tampered"),
        (lambda own, other: [own[0], own[1], own[3]], "tampered"),
        (lambda own, other: [*own, own[3]], "tampered"),
        (lambda own, other: [*own, other[3]], "tampered"),
        (lambda own, other: [own[0], *other[1:]], "tampered"),
        (lambda own, other: [own[0], own[1], own[2].swapcase(), own[3]], "damaged"),
        (lambda own, other: [*own[:3], own[3].swapcase()], "damaged"),
        (lambda own, other: own[:3], "cut short"),
        (lambda own, other: own[1:], "no vault"),
    ],
)
def test_records_that_were_moved_changed_dropped_or_brought_in_are_refused(tmp_path, edit, cause):
    lines = (filled(tmp_path / name).read_bytes().splitlines(keepends=True) for name in ("own", "other"))
    (vault := tmp_path / "vault").write_bytes(edited := b"".join(edit(*lines)))
    with pytest.raises(VaultError, match=cause):
        TOKENS.restore(OUTPUTS[0], vault)
    with pytest.raises(VaultError, match=cause):
        TOKENS.anonymize(LATER, vault=vault)
    assert vault.read_bytes() == edited


def test_a_file_that_an_editor_has_saved_opens_and_grows(tmp_path):
    text = filled(vault := tmp_path / "vault", TEXTS[:2]).read_text()
    vault.write_bytes(codecs.BOM_UTF8 + text.strip().replace("\n", "\r\n").encode())
    assert TOKENS.anonymize(TEXTS[2], vault=vault).text == OUTPUTS[2]
    assert restored(vault) == restored(vault.read_text("utf-8-sig")) == TEXTS


def test_a_file_that_is_replaced_or_removed_is_read_anew(tmp_path):
    kept = Vault(path := filled(tmp_path / "vault", TEXTS[:1]))
    backup = path.read_bytes()
    TOKENS.anonymize(LATER, vault=kept)
    assert TOKENS.restore("[PERSON_2]", kept).text == "Renée Dufresne"
    path.write_bytes(backup)
    assert [result.text for result in TOKENS.anonymize_many(TEXTS[1:], vault=path)] == OUTPUTS[1:]
    assert restored(kept) == TEXTS
    path.unlink()
    assert TOKENS.anonymize(LATER, vault=kept).text == "Ask Ms [PERSON_1]."


def test_another_key_is_refused_after_the_right_one(tmp_path):
    kept, other = Vault(filled(tmp_path / "vault")), Anonymizer(style="token", key="another")
    assert restored(kept) == TEXTS
    for call in (other.restore, other.anonymize):
        with pytest.raises(VaultError, match="another key"):
            call(OUTPUTS[0], vault=kept)


def test_no_original_outlives_a_call_that_names_a_file(tmp_path):
    backwards = "drofhtrawkcuq"
    Anonymizer(style="pseudonym", key=KEY).anonymize(f"Call Mr {backwards[::-1].title()}.", vault=tmp_path / "vault")
    gc.collect()
    pending, seen = gc.get_objects(), set()
    while pending := [held for held in gc.get_referents(*pending) if id(held) not in seen]:
        seen.update(map(id, pending))
        assert not any(backwards in held.lower()[::-1] for held in pending if isinstance(held, str))
        pending = [held for held in pending if isinstance(held, dict | list | tuple)]
