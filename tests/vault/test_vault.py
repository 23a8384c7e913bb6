import codecs
import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from sewir import Anonymizer, ConfigurationError, InputError, Vault, VaultError

KEY = "a long phrase that only the office knows"
TEXT = "ወ/ሮ ጫልቱ ዋቅጅራ\r\nደወሉ። Call Mrs Rosalind Ashby on 0911234567.\r\n"
TOKENS = Anonymizer(style="token", key=KEY)


@pytest.mark.parametrize(
    "data",
    [TEXT.encode(), codecs.BOM_UTF16_LE + TEXT.encode("utf-16-le"), "We met Ms Renée Dufresne.".encode("cp1252"), b""],
)
def test_a_file_is_restored_byte_for_byte(tmp_path, data):
    (tmp_path / "in.txt").write_bytes(data)
    TOKENS.anonymize_file(tmp_path / "in.txt", tmp_path / "out.txt", vault=tmp_path / "vault")
    assert TOKENS.restore_file(tmp_path / "out.txt", tmp_path / "back.txt", tmp_path / "vault").exact
    assert (tmp_path / "back.txt").read_bytes() == data


def test_the_commands(sewir, tmp_path):
    (tmp_path / "in.txt").write_bytes(TEXT.encode())
    made = sewir("anonymize", "in.txt", "-o", "out.txt", "--style", "pseudonym", "--vault", "v", SEWIR_KEY=KEY)
    back = sewir("restore", "out.txt", "-o", "back.txt", "--vault", "v", SEWIR_KEY=KEY)
    assert (made.returncode, back.returncode, (tmp_path / "back.txt").read_bytes()) == (0, 0, TEXT.encode())
    assert (tmp_path / "v").stat().st_mode & 0o077 == 0
    answer = sewir("restore", "--vault", "v", stdin=b"Ask [PERSON_9].", SEWIR_KEY=KEY)
    assert answer.stdout == b"Ask [PERSON_9]."
    assert b"line 1, column 5: [PERSON_9] was left as it is (not in the vault)" in answer.stderr
    wrong = sewir("anonymize", "in.txt", "--vault", "v", SEWIR_KEY="another")
    assert (wrong.returncode, wrong.stdout, b"another key" in wrong.stderr) == (1, b"", True)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-9], "damaged or cut short"),
        (lambda data: b"", "no vault"),
        (lambda data: data[:70] + bytes([data[70] ^ 1]) + data[71:], "damaged"),
        (lambda data: data.replace(b"vault-2", b"vault-3"), "upgrade Sewir"),
        (lambda data: TEXT.encode("utf-16"), "no vault"),
    ],
)
def test_a_damaged_vault_gives_no_output_and_is_left_alone(tmp_path, damage, cause):
    vault, source = tmp_path / "vault", tmp_path / "in.txt"
    source.write_text(TOKENS.anonymize(TEXT, vault=vault).text, encoding="utf-8")
    vault.write_bytes(damaged := damage(vault.read_bytes()))
    for call in (TOKENS.restore_file, lambda *files: TOKENS.anonymize_file(*files[:2], vault=files[2])):
        with pytest.raises(VaultError, match=cause):
            call(source, tmp_path / "out.txt", vault)
    assert (vault.read_bytes(), (tmp_path / "out.txt").exists()) == (damaged, False)


def test_a_vault_needs_a_key_a_file_and_a_name_of_its_own(tmp_path):
    (tmp_path / "in.txt").write_text(TEXT, encoding="utf-8")
    with pytest.raises(ConfigurationError, match="SEWIR_KEY"):
        Anonymizer().anonymize(TEXT, vault=tmp_path / "vault")
    with pytest.raises(VaultError, match="No such file"):
        TOKENS.restore(TEXT, tmp_path / "vault")
    with pytest.raises(VaultError, match="a name of its own"):
        TOKENS.anonymize_file(tmp_path / "in.txt", tmp_path / "out.txt", vault=tmp_path / "out.txt")
    assert [file.name for file in tmp_path.iterdir()] == ["in.txt"]


def test_a_sealed_vault_shows_nothing_and_opens_with_its_key():
    output = TOKENS.anonymize(TEXT, vault=(vault := Vault())).text
    sealed = vault.seal(KEY)
    assert TOKENS.restore(output, sealed).text == TOKENS.restore(output, Vault.unseal(sealed, KEY)).text == TEXT
    assert not any(
        word in f"{sealed}{vault!r}{TOKENS!r}{TOKENS.restore(output, vault)!r}" for word in ("Ashby", "phrase")
    )


def test_a_vault_of_format_1_opens_and_grows(root, tmp_path):
    vault = shutil.copy(root / "tests/fixtures/vault-1", tmp_path)
    pairs = json.loads((root / "tests/fixtures/vault-1.json").read_text("utf-8"))
    assert [TOKENS.restore(output, vault).text for output, _ in pairs] == [original for _, original in pairs]
    assert (
        TOKENS.anonymize("Mr Tom Garroway met Mrs Rosalind Ashby.", vault=vault).text
        == "Mr [PERSON_3] met Mrs [PERSON_2]."
    )


@pytest.mark.parametrize("name", ["letter.docx", "register.xlsx", "register.csv", "page.html", "message.eml"])
def test_a_document_gets_its_names_back(root, tmp_path, name):
    hidden = json.loads((root / "tests/cases/files/expected.json").read_text("utf-8"))[name]["hide"]
    result = TOKENS.anonymize_file(root / "tests/cases/files" / name, tmp_path / name, vault=(vault := Vault()))
    restored = TOKENS.restore_file(tmp_path / name, tmp_path / f"back-{name}", vault)
    assert hidden[0] not in result.text
    assert hidden[0] in restored.text
    assert "[PERSON_" not in restored.text
    assert TOKENS.restore_file(tmp_path / f"back-{name}", tmp_path / f"again-{name}", vault).text == restored.text


def test_a_pdf_cannot_be_restored(root, tmp_path):
    with pytest.raises(InputError, match="can't be restored"):
        TOKENS.restore_file(root / "tests/cases/files/decision.pdf", tmp_path / "back.pdf", Vault())


WRITER = """
import itertools, sys
from sewir import Anonymizer
anonymizer = Anonymizer(style="token")
for number in itertools.islice(itertools.count(int(sys.argv[1])), int(sys.argv[2])):
    print(anonymizer.anonymize(f"Call 0911{number:06}.", vault="vault").text, flush=True)
"""


def writer(folder, first, count):
    command = [sys.executable, "-c", WRITER, str(first), str(count)]
    return subprocess.Popen(command, cwd=folder, env=os.environ | {"SEWIR_KEY": KEY}, stdout=subprocess.PIPE, text=True)


def test_two_processes_and_a_kill_lose_nothing(tmp_path):
    with writer(tmp_path, 100_000, 10**5) as killed:
        outputs = [killed.stdout.readline()]
        with writer(tmp_path, 500_000, 30) as other:
            others = other.stdout.readlines()
        killed.send_signal(signal.SIGKILL)
        outputs += killed.stdout.readlines()
    vault = Vault(tmp_path / "vault")
    assert len(others) == 30
    for first, lines in ((100_000, outputs), (500_000, others)):
        restored = [TOKENS.restore(line.strip(), vault).text for line in lines]
        assert restored == [f"Call 0911{first + number:06}." for number in range(len(lines))]


def test_threads_share_a_vault():
    vault, texts = Vault(), [f"Call 0911{number}." for number in range(100_000, 100_040)]
    with ThreadPoolExecutor(4) as threads:
        outputs = list(threads.map(lambda text: TOKENS.anonymize(text, vault=vault).text, texts))
    assert [TOKENS.restore(output, vault).text for output in outputs] == texts


KILLED = """
import os, signal, sys
from sewir import Anonymizer
setattr(os, sys.argv[1], lambda *_: os.kill(os.getpid(), signal.SIGKILL))
Anonymizer(style="token").anonymize("Call 0911234567.", vault="vault")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a draft has a name from the start")
@pytest.mark.parametrize(("call", "drafts"), [("fsync", 0), ("replace", 1)])
def test_a_killed_write_leaves_no_draft_or_one_that_the_next_write_removes(tmp_path, call, drafts):
    done = subprocess.run([sys.executable, "-c", KILLED, call], cwd=tmp_path, env=os.environ | {"SEWIR_KEY": KEY})
    assert (done.returncode, len(list(tmp_path.glob("*.tmp")))) == (-signal.SIGKILL, drafts)
    TOKENS.anonymize(TEXT, vault=tmp_path / "vault")
    assert {path.name for path in tmp_path.iterdir()} <= {"vault", ".vault.lock"}


def test_a_file_system_without_unnamed_files(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "O_TMPFILE", os.O_DIRECTORY, raising=False)  # as a kernel that lacks them reads it
    result = TOKENS.anonymize(TEXT, vault=tmp_path / "vault")
    assert TOKENS.restore(result.text, tmp_path / "vault").text == TEXT
    assert not list(tmp_path.glob("*.tmp"))
