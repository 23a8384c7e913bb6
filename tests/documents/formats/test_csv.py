import csv
import io
import json
import random

import pytest

from sewir import Anonymizer, Policy
from sewir.errors import SewirError

REGISTER = "Full name,Phone,Amount\nAlmaz Kebede,0911223344,4250.75\nGatluak Deng,922334455,120\n"
RELEASED = "Full name,Phone,Amount\n[person],[phone],4250.75\n[person],[phone],120\n"


@pytest.fixture(scope="module")
def anonymizer():
    return Anonymizer()


@pytest.fixture
def release(anonymizer, tmp_path):
    def run(data, suffix=".csv", **policy):
        source, target = tmp_path / f"in{suffix}", tmp_path / f"out{suffix}"
        source.write_bytes(data if isinstance(data, bytes) else data.encode())
        (Anonymizer(Policy(**policy)) if policy else anonymizer).anonymize_file(source, target)
        return target.read_bytes() if isinstance(data, bytes) else target.read_bytes().decode()

    return run


def _quoted(text):
    return "".join('"' + line.replace(",", '","') + '"\n' for line in text.splitlines())


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: text.replace(",", ";").replace(".", ",").replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace(",", "\t").encode("utf-16"),
        lambda text: text.replace(",", " | ").replace("\n", "\r").encode(),
        lambda text: ("sep=:\n" + text.replace(",", ":")).encode(),
        lambda text: _quoted(text).rstrip().encode(),
        lambda text: ("Payments, first quarter\n\n,,\n" + text.replace("\n", "\n\n")).encode(),
        lambda text: ("Payments in €\n" + text).encode("cp1252"),
    ],
)
def test_every_byte_outside_the_edits_stays(release, saved):
    assert release(saved(REGISTER)) == saved(RELEASED)


def test_the_register_of_the_cases(release, root):
    folder = root / "tests" / "cases" / "files"
    expected = json.loads((folder / "expected.json").read_text("utf-8"))["register.csv"]
    text = release((folder / "register.csv").read_bytes()).decode()
    assert [part for part in expected["hide"] if part in text] == []
    assert [part for part in expected["keep"] if part not in text] == []
    assert '"=""[ስልክ]"""' in text


def test_a_code_page_that_lacks_the_replacement_gets_a_token(release):
    data = release("Name,Fee\nAlmaz Kebede,5 €\n".encode("cp1252"), words={"en": {"PERSON": "ግለሰብ"}})
    assert data == "Name,Fee\n[PERSON_1],5 €\n".encode("cp1252")


@pytest.mark.parametrize("word", ["=1+1", "+1", "-1", "@SUM(1)", 'a",=1,"b', "a;=1"])
def test_a_replacement_stays_text_in_one_cell(release, word):
    text = 'Name,Note\nAlmaz Kebede,-Almaz Kebede\n"Almaz Kebede","=UPPER(""Almaz Kebede"")"\n'
    rows = list(csv.reader(io.StringIO(release(text, words={"en": {"PERSON": word}}))))
    plain = word if word[0] == "a" else f"'{word}"
    assert rows[1:] == [[plain, f"'-{word}"], [plain, '=UPPER("' + word.replace('"', '""') + '")']]


def test_a_stray_quote_swallows_nothing(release):
    assert release('Name\tSize\nAlmaz Kebede\t"5 inch\nGatluak Deng\t7\n', ".tsv") == (
        'Name\tSize\n[person]\t"5 inch\n[person]\t7\n'
    )


def test_a_mutated_file_is_released_or_refused(release):
    chance, released = random.Random(5), 0
    for _ in range(40):
        data = bytearray(b"Name,Note\n" + b'Almaz Kebede,"call 0911223344, today"\r\n' * 3)
        for _ in range(3):
            data.insert(chance.choice([9, 10, 23, 48, 49, len(data)]), chance.choice(b'",;\t\r\n=\x00\xff'))
        try:
            result = release(bytes(data))
        except SewirError:
            continue
        released += 1
        assert b"Almaz Kebede" not in result
        assert b"0911223344" not in result
    assert released > 10
