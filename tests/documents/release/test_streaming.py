"""With the limits made small, so that a few rows are a huge file."""

import csv
import io
import json
import re

import pytest

from sewir import Anonymizer, InputError, Policy
from sewir.documents.formats import kinds
from sewir.documents.release import parts
from sewir.pipeline import Pipeline

NAMES = ["ጫልቱ ዋቅጅራ", "ሙስጠፋ ድንበሩ", "ሰላም ተስፋ"]


@pytest.fixture
def release(tmp_path, monkeypatch):
    def run(name, data, whole=False, to=None, target=None, only=(), **policy):
        """The output, and how much was hidden."""
        with monkeypatch.context() as patch:
            for kind in () if whole else parts.HUGE:
                patch.setitem(parts.HUGE, kind, 1000)
            patch.setattr(parts, "_SIZE", 700)
            patch.setattr(parts, "_LONGEST_QUOTE", 1500)
            (tmp_path / name).write_bytes(data)
            result = Anonymizer(Policy(**policy)).anonymize_file(
                tmp_path / name, f"{tmp_path}/out/{target or ''}", to=to, only=only, report=tmp_path / "r.json"
            )
        assert any("in parts" in note.action for note in result.notes) != whole
        entry = json.loads((tmp_path / "r.json").read_text("utf-8"))["files"][0]
        return (tmp_path / "out" / (target or entry["output"]["name"])).read_bytes(), entry["hidden"]

    return run


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_table_gives_what_it_gives_whole(release, encoding):
    rows = [[NAMES[n % 3], f"0911{n:06}", 'two\r\nlines; "quoted"' if n % 4 else "paid"] for n in range(90)]
    csv.writer(table := io.StringIO(), delimiter=";").writerows([["መዝገብ"], [], ["ሙሉ ስም", "ስልክ", "note"], *rows])
    data = table.getvalue().encode(encoding)
    assert release("a.csv", data, style="token") == release("a.csv", data, whole=True, style="token")


def test_records_give_what_they_give_whole_and_a_field_may_be_rare(release):
    records = [{"id": n} | ({"note": f"አቶ {NAMES[n % 2]} ዛሬ ደወሉ።"} if n > 100 else {}) for n in range(130)]
    data = "".join(f"{json.dumps(record)}\n" for record in records).encode()
    assert release("a.jsonl", data, json_fields="note") == release("a.jsonl", data, whole=True, json_fields="note")
    with pytest.raises(InputError, match="no field notes"):
        release("a.jsonl", data, json_fields="notes")


@pytest.mark.parametrize(("end", "to"), [("\r", None), ("\n", "txt")])
def test_a_stray_quote_in_the_head_neither_repeats_nor_loses_a_row(release, end, to):
    rows = [f"{n},{NAMES[n % 3]},paid in full" for n in range(110)]
    rows[2], rows[100] = f'2,"{NAMES[2]},paid', f'100,{NAMES[0]},"paid, at last"'
    data = end.join(["no,ሙሉ ስም,note", *rows]).encode()
    assert release("a.csv", data, to=to) == release("a.csv", data, whole=True, to=to)


def test_records_as_text_are_what_they_are_whole(release):
    data = b'{"note": "Mr Tom Ashby rang."}\n' * 50
    assert release("a.jsonl", data, to="txt") == release("a.jsonl", data, whole=True, to="txt")


@pytest.mark.parametrize("end", [b"\n", b"\r"])
def test_a_bad_line_is_named_and_nothing_is_written(release, tmp_path, end):
    with pytest.raises(InputError) as refusal:
        release("a.jsonl", (b'{"id": 1}' + end) * 149 + b"{oops" + end)
    first, within = re.search(r"with line (\d+) as line 1.*line (\d+)", str(refusal.value)).groups()
    assert int(first) + int(within) - 1 == 150
    assert not list(tmp_path.glob("out/*"))


@pytest.mark.parametrize(
    "piece", ["we met Dr. Tom Ashby on 0911 234 567 and ", "we met Dr. Tom\r\nAshby there and\r\n", "አቶ ሙስጠፋ ድንበሩ መጡ። "]
)
def test_prose_is_not_cut_inside_a_name_or_a_number(monkeypatch, piece):
    monkeypatch.setattr(parts, "_SIZE", 101)
    bodies = [one.body for one in parts.FileSplitter(io.BytesIO((piece * 200).encode("utf-16")), kinds.TEXT, "a")]
    assert "".join(bodies) == piece * 200
    assert max(map(len, bodies)) <= 202
    assert not [body for body in bodies if re.search(r"(Dr\.|Tom|0911|234|አቶ|ሙስጠፋ)\s*$|\r\Z", body)]


def test_an_endless_record_is_refused(release, monkeypatch):
    monkeypatch.setattr(parts, "_LONGEST_RECORD", 2000)
    with pytest.raises(InputError, match="line 2, has more than 2,000"):
        release("a.csv", b"a,b\n" + b"1," * 3000)


@pytest.mark.parametrize("target", [None, "Rosalind_Ashby.txt"])
def test_a_personal_file_name_is_noted_and_stays_out_of_the_report(release, tmp_path, target):
    release("in.txt" if target else "Rosalind_Ashby.txt", b"Mrs Rosalind Ashby wrote again. " * 40, target=target)
    report = (tmp_path / "r.json").read_text("utf-8")
    assert "Ashby" not in report
    assert ("hidden value in the output's name" if target else "changed to person.txt") in report


@pytest.mark.parametrize("end", ["\n\n", " "])
def test_a_name_keeps_its_number_and_is_known_in_later_parts(release, end):
    filler = f"The file was read again by the clerk.{end}" * 60
    text = f"Mrs Hope Wells met Mr Tom Ashby. {filler}Mr Tom Ashby left; see hope wells there."
    expected = f"Mrs [PERSON_1] met Mr [PERSON_2]. {filler}Mr [PERSON_2] left; see [PERSON_1] there."
    assert release("a.txt", text.encode(), style="token")[0].decode() == expected


FILLER = "The file was read again by the clerk."
FOUND = "Mrs Hope Wells and Mr Tom Garroway, passport EP4471820, met ወ/ሮ ሰላም ተስፋ and አቶ ሙስጠፋ ድንበሩ."
MISSED = "see hope wells about EP4471820 and garroway; we hope so. የሰላም ተስፋን ጉዳይ"


def file_of(suffix, lines):
    if suffix == "csv":
        return "".join(f'{number},"{line}"\n' for number, line in [("no", "note"), *enumerate(lines)]).encode()
    return "".join(json.dumps({"note": line}) + "\n" if suffix == "jsonl" else f"{line}\n\n" for line in lines).encode()


@pytest.mark.parametrize("suffix", ["txt", "csv", "jsonl"])
@pytest.mark.parametrize("order", [1, -1])
def test_what_one_part_hides_goes_from_every_part(release, suffix, order):
    data = file_of(suffix, [*[FILLER] * 30, FOUND, *[FILLER] * 60, MISSED, *[FILLER] * 30][::order])
    assert all(word in Anonymizer().anonymize(MISSED).text for word in ("hope wells", "ሰላም ተስፋ"))
    output, hidden = release(f"a.{suffix}", data)
    assert (output, hidden) == release(f"a.{suffix}", data, whole=True)
    assert b"we hope so" in output and not re.search(b"(?i)wells|garroway|4471820", output)


def test_a_misspelling_goes_for_the_name_in_another_part(release):
    missed = "see the garowway folder"
    assert Anonymizer().anonymize(missed).text == missed
    assert b"garowway" not in release("a.txt", file_of("txt", [missed, *[FILLER] * 60, "Mr Tom Garroway rang."]))[0]


@pytest.mark.parametrize("order", [1, -1])
def test_a_short_form_has_the_number_of_the_full_name_in_another_part(release, order):
    data = file_of("txt", ["Mr Tom Ashby rang.", *[FILLER] * 60, "Mr Ashby left."][::order])
    first, second = re.findall(rb"PERSON_\d+", release("a.txt", data, style="token")[0])
    assert first == second


def test_a_name_that_goes_for_one_sentence_goes_from_every_part(release):
    lines = ["Mr Tom Ashby came to the office.", "Mrs Ida Garroway came to the office.", *[FILLER] * 60]
    data = file_of("txt", [*lines, "Mr Tom Ashby was diagnosed with cancer and HIV."])
    output = release("a.txt", data, extends="sensitive")[0]
    assert b"Ashby" not in output and b"Garroway" in output


def test_only_a_part_that_mentions_another_s_value_is_read_twice(release, monkeypatch):
    read, detect = [], Pipeline.detect
    monkeypatch.setattr(Pipeline, "detect", lambda self, parts: read.append(parts[0].text) or detect(self, parts))
    lines = [f"Mr Tom Ashby read page {number} again." for number in range(90)]
    release("a.txt", file_of("txt", ["see will price", *lines, "Mrs Will Price rang."]))
    assert [sum(f"page {number} " in text for text in read) for number in (0, 45, 89)] == [2, 1, 1]


def test_a_file_s_name_loses_what_only_the_last_part_hides(release, tmp_path):
    release("hope wells.txt", file_of("txt", [*[FILLER] * 60, "Mrs Hope Wells rang."]))
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["person.txt"]


def test_only_holds_for_all_parts_and_needs_its_name_in_one(release, tmp_path):
    rows = [f"{NAMES[1] if n == 80 else NAMES[0]},0911{n:06},paid\n" for n in range(90)]
    data = "".join(["ሙሉ ስም,ስልክ,note\n", *rows]).encode()
    with pytest.raises(InputError, match="nowhere"):
        release("a.csv", data, only=["Ruth Lockyer"])
    assert not list((tmp_path / "out").iterdir())
    expected = data.decode().replace(f"{NAMES[1]},0911000080", "[PERSON_1],[PHONE_NUMBER_1]")
    assert release("a.csv", data, only=[NAMES[1]], style="token") == (expected.encode(), 2)
