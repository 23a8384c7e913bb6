import json

import docx
import pytest


@pytest.fixture
def letter(tmp_path):
    document = docx.Document()
    document.add_paragraph("Mrs Almaz Kebede asked us to call 0911234567.")
    document.save(path := tmp_path / "Almaz_Kebede_letter.docx")
    return path


def test_a_document_through_a_pipe_is_printed_as_text(sewir, letter):
    done = sewir("anonymize", stdin=letter.read_bytes())
    assert (done.returncode, done.stdout) == (0, b"Mrs [person] asked us to call [phone].\n")


def test_several_files_with_one_report(sewir, letter, tmp_path):
    (tmp_path / "Dawit_Tesfaye.doc").write_bytes(b"{\\rtf1")
    done = sewir("anonymize", "Dawit_Tesfaye.doc", letter.name, "-o", "out", "--report", "report.json")
    assert done.returncode == 1 and b"person_letter.docx: 2 hidden" in done.stderr and b"thumbnail" in done.stderr
    report = (tmp_path / "report.json").read_text("utf-8")
    assert [file["status"] for file in json.loads(report)["files"]] == ["refused", "released"]
    assert "Dawit" not in report and "Almaz" not in report
    assert sewir("verify", "out/person_letter.docx", "--original", letter).returncode == 0


def test_verify_gives_places_and_quotes_only_on_request(sewir, letter):
    done = sewir("verify", letter)
    assert done.returncode == 1 and b"the file's name: PERSON" in done.stdout
    assert b"Almaz" not in done.stdout + done.stderr
    findings = json.loads(sewir("verify", letter, "--json", "--values").stdout)["findings"]
    assert [one["value"] for one in findings if one["type"] == "PHONE_NUMBER"] == ["0911234567"]


def test_analyze_gives_the_text_that_its_offsets_count_in(sewir, letter):
    analysis = json.loads(sewir("analyze", letter, "--json").stdout)
    found = [analysis["text"][one["start"] : one["end"]] for one in analysis["findings"]]
    assert found == ["Almaz Kebede", "0911234567"]
