"""With the limits made small, so that a few rows are a huge file."""

import csv
import io
import json

import pytest

from sewir import Anonymizer, InputError, Policy
from sewir.release import parts

NAMES = ["ጫልቱ ዋቅጅራ", "ሙስጠፋ ድንበሩ", "ሰላም ተስፋ"]


@pytest.fixture
def release(tmp_path, monkeypatch):
    def run(name, data, whole=False, **policy):
        with monkeypatch.context() as patch:
            for kind in () if whole else parts.HUGE:
                patch.setitem(parts.HUGE, kind, 1000)
            patch.setattr(parts, "_SIZE", 700)
            (tmp_path / name).write_bytes(data)
            result = Anonymizer(Policy(**policy)).anonymize_file(
                tmp_path / name, f"{tmp_path}/out/", report=tmp_path / "r.json"
            )
        assert any("in parts" in note.action for note in result.notes) != whole
        return (tmp_path / "out" / name).read_bytes(), json.loads((tmp_path / "r.json").read_text("utf-8"))["files"][0][
            "hidden"
        ]

    return run


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_table_gives_what_it_gives_whole(release, encoding):
    rows = [[NAMES[n % 3], f"0911{n:06}", 'two\r\nlines; "quoted"' if n % 4 else "paid"] for n in range(90)]
    csv.writer(table := io.StringIO(), delimiter=";").writerows([["መዝገብ"], [], ["ሙሉ ስም", "ስልክ", "note"], *rows])
    data = table.getvalue().encode(encoding)
    assert release("a.csv", data, style="token") == release("a.csv", data, whole=True, style="token")


def test_records_give_what_they_give_whole_and_a_field_may_be_rare(release):
    records = [{"id": n} | ({"note": f"አቶ {NAMES[n % 2]} ደወሉ።"} if n > 100 else {}) for n in range(130)]
    data = "".join(f"{json.dumps(record)}\n" for record in records).encode()
    assert release("a.jsonl", data, json_fields="note") == release("a.jsonl", data, whole=True, json_fields="note")
    with pytest.raises(InputError, match="no field notes"):
        release("a.jsonl", data, json_fields="notes")


def test_a_bad_line_is_named_and_nothing_is_written(release, tmp_path):
    with pytest.raises(InputError, match=r"with line 141 as line 1.*line 10\b"):
        release("a.jsonl", b'{"id": 1}\n' * 149 + b"{oops\n")
    assert not list(tmp_path.glob("out/*"))


@pytest.mark.parametrize("end", ["\n\n", " "])
def test_a_name_keeps_its_number_and_is_known_in_later_parts(release, end):
    filler = f"The file was read again by the clerk.{end}" * 60
    text = f"Mrs Hope Wells met Mr Tom Ashby. {filler}Mr Tom Ashby left; see hope wells there."
    expected = f"Mrs [PERSON_1] met Mr [PERSON_2]. {filler}Mr [PERSON_2] left; see [PERSON_1] there."
    assert release("a.txt", text.encode(), style="token")[0].decode() == expected
