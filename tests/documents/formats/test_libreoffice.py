"""Files that LibreOffice converts. It wrote the fixtures too; the letters' date field was then set to 1998."""

import email
import email.policy
import http.server
import io
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from contextlib import suppress
from email.message import EmailMessage
from functools import cache
from pathlib import Path

import docx
import openpyxl
import psutil
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from PIL import Image

from sewir import Anonymizer, InputError, Policy
from sewir.documents.formats import libreoffice
from sewir.documents.release.targets import MemoryTarget
from sewir.review.draft import ReviewDraft, read_draft
from sewir.review.review import Review

pytestmark = pytest.mark.heavy

FILES = Path(__file__).parents[2] / "fixtures" / "documents" / "converted"
HIDDEN = re.compile("Orla|Pennick|Corwin|Haldane|781098|ብርቄ|ዋቅጅራ")
SENTENCE = "Mrs [person] can be reached on [phone]."
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs a shell")
anonymizer = cache(Anonymizer)


def parts_of(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def text_of(file):
    return re.sub("<[^>]*>", "", b"\n".join(parts_of(file).values()).decode(errors="ignore"))


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """The folder for temporary files, which every test must leave empty."""
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield folder
    assert list(folder.glob("sewir-*")) == []


@needs_libreoffice
@pytest.mark.parametrize(
    ("name", "suffix", "kept"),
    [
        *((f"letter.{old}", ".docx", [SENTENCE, "ትናንት መጡ", "Drafted by", "1998"]) for old in ("doc", "rtf", "odt")),
        *((f"register.{old}", ".xlsx", ["Total", "SUM(C2:C3)"]) for old in ("xls", "ods")),
        *((f"slides.{old}", ".pptx", [SENTENCE, "ትናንት መጡ", "Quarterly review"]) for old in ("ppt", "odp")),
    ],
)
def test_each_format_comes_out_as_its_successor_and_says_so(name, suffix, kept, tmp_path):
    result = anonymizer().anonymize_file(FILES / name, f"{tmp_path}/out/")
    text = text_of((tmp_path / "out" / name).with_suffix(suffix))
    assert not HIDDEN.search(text)
    assert [words for words in kept if words not in text] == []
    assert result.notes[0].action == f"converted to {suffix} by LibreOffice"


def test_an_output_with_the_old_suffix_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"the result is a Word document: end its name in \.docx"):
        anonymizer().anonymize_file(FILES / "letter.doc", tmp_path / "out.doc")


def test_without_libreoffice_the_error_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(libreoffice, "_OTHER_FOLDERS", ())
    with pytest.raises(InputError, match=r"needs LibreOffice.*apt install.*save it as \.xlsx"):
        anonymizer().anonymize_file(FILES / "register.xls", tmp_path / "out.xlsx")


@needs_libreoffice
def test_a_damaged_file_is_refused(tmp_path):
    (tmp_path / "in.doc").write_bytes((FILES / "letter.doc").read_bytes().replace(b"\xec\xa5", b"\0\0"))
    with pytest.raises(InputError, match="has a password or is damaged"):
        anonymizer().anonymize_file(tmp_path / "in.doc", tmp_path / "out.docx")
    assert not (tmp_path / "out.docx").exists()


@needs_libreoffice
def test_a_folder_keeps_files_of_one_stem_apart(sewir, tmp_path):
    (tmp_path / "in").mkdir()
    shutil.copy(FILES / "letter.rtf", tmp_path / "in" / "letter.doc")  # as many programs name RTF
    docx.Document().save(tmp_path / "in" / "letter.docx")
    assert sewir("anonymize", "in", "-o", "out", "--jobs", "1", "--report", "report.json").returncode == 0
    assert SENTENCE in text_of(tmp_path / "out" / "letter.doc.docx")
    assert SENTENCE not in text_of(tmp_path / "out" / "letter.docx")
    files = json.loads((tmp_path / "report.json").read_text("utf-8"))["files"]
    assert {(file["input"]["format"], file["output"]["format"]) for file in files} == {
        ("rtf", "word"),
        ("word", "word"),
    }


@needs_libreoffice
def test_verify_finds_deleted_text_that_an_old_file_still_holds(sewir, tmp_path):
    deleted = "The complaint came from Mrs Thalia Brennock last week.".encode("utf-16-le")
    (tmp_path / "in.doc").write_bytes((FILES / "letter.doc").read_bytes() + deleted.ljust(512, b"\0"))
    findings = json.loads(sewir("verify", "in.doc", "--json", "--values").stdout)["findings"]
    places = {finding["value"]: finding["place"] for finding in findings}
    assert (places["Orla Pennick"], places["Thalia Brennock"]) == ("body, paragraph 1", "the file's bytes")


@needs_libreoffice
def test_a_workbook_that_changes_with_each_conversion_can_be_reviewed():
    data = (FILES / "register.xls").read_bytes()
    draft = ReviewDraft.load(read_draft(anonymizer(), data, "register.xls").dump())
    assert Review(anonymizer(), draft).release(data, memory := MemoryTarget()).public_name == "register.xlsx"
    assert openpyxl.load_workbook(io.BytesIO(memory.data)).active["A2"].value == "[person]"


@needs_libreoffice
def test_an_attachment_and_an_embedded_object_are_declared_as_what_they_become(tmp_path):
    document, message = docx.Document(), EmailMessage()
    workbook = Part(
        PackURI("/word/embeddings/a.xls"), "application/vnd.ms-excel", (FILES / "register.xls").read_bytes()
    )
    link = document.part.relate_to(workbook, f"{OFFICE}/oleObject")
    declared = f'xmlns:o="urn:schemas-microsoft-com:office:office" xmlns:r="{OFFICE}"'
    markup = f'<o:OLEObject {declared} r:id="{link}" ProgID="Excel.Sheet.8"/>'
    document.add_paragraph().add_run()._r.append(parse_xml(markup))
    document.save(stream := io.BytesIO())
    message["Subject"] = "Files"
    message.add_attachment((FILES / "letter.doc").read_bytes(), "application", "msword", filename="letter.doc")
    message.add_attachment(stream.getvalue(), "application", "octet-stream", filename="table.docx")
    (tmp_path / "in.eml").write_bytes(message.as_bytes())
    anonymizer().anonymize_file(tmp_path / "in.eml", tmp_path / "out.eml")

    letter, table = email.message_from_bytes(
        (tmp_path / "out.eml").read_bytes(), policy=email.policy.default
    ).iter_parts()
    assert letter.get_filename() == "letter.docx"
    assert letter.get_content_type().endswith("wordprocessingml.document")
    assert SENTENCE in text_of(io.BytesIO(letter.get_content()))
    parts = parts_of(io.BytesIO(table.get_content()))
    (embedded,) = (data for name, data in parts.items() if name.endswith(".xlsx"))
    assert openpyxl.load_workbook(io.BytesIO(embedded)).active["A2"].value == "[person]"
    assert b'ProgID="Excel.Sheet.12"' in parts["word/document.xml"]
    assert f"{OFFICE}/package".encode() in parts["word/_rels/document.xml.rels"]


@needs_libreoffice
@pytest.mark.parametrize("name", ["in.ods", "in.rtf"])
def test_nothing_is_loaded_from_a_server_or_from_another_file(name, tmp_path):
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def handle(self):
            requests.append(self.client_address)

    Image.new("RGB", (77, 77), "red").save(tmp_path / "private.png")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        links = (tmp_path / "private.png").as_uri(), f"http://127.0.0.1:{server.server_port}/a.png"
        (tmp_path / name).write_bytes((_linking_rtf if name == "in.rtf" else _linking_workbook)(links))
        try:
            Anonymizer(Policy(pictures="keep")).anonymize_file(tmp_path / name, f"{tmp_path}/out/")
        finally:
            server.shutdown()
    (output,) = (tmp_path / "out").iterdir()
    assert (requests, [part for part in parts_of(output) if "media/" in part]) == ([], [])


def _linking_rtf(links):
    fields = (rf'{{\field{{\*\fldinst INCLUDEPICTURE "{link}" \\d}}{{\fldrslt A picture}}}}' for link in links)
    return rf"{{\rtf1 {''.join(fields)}\par}}".encode()


def _linking_workbook(links):
    frame = '<draw:frame svg:width="2cm" svg:height="2cm"><draw:image xlink:href="{}"/></draw:frame>'.format
    shapes = f"<table:shapes>{''.join(map(frame, links))}</table:shapes><table:table-column "
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, data in parts_of(FILES / "register.ods").items():
            archive.writestr(name, data.replace(b"<table:table-column ", shapes.encode(), 1))
    return stream.getvalue()


@pytest.fixture
def hanging(tmp_path, monkeypatch):
    """Puts a LibreOffice on the path that hangs, and gives a function that finds the process that it has started."""
    (tmp_path / "soffice").write_text("#!/bin/sh\nsleep 600 &\nwait\n")
    (tmp_path / "soffice").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    def sleepers():
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.name() == "sleep" and process.cwd().startswith(str(tmp_path)):
                    found.append(process)
        return found

    return sleepers


def _wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@needs_posix
def test_the_time_limit_ends_all_that_libreoffice_has_started(hanging, tmp_path, monkeypatch):
    monkeypatch.setattr(libreoffice, "MOST_SECONDS", 0.5)
    with pytest.raises(InputError, match="LibreOffice took more than"):
        anonymizer().anonymize_file(FILES / "letter.doc", tmp_path / "out.docx")
    _wait_until(lambda: not hanging())


@needs_posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_no_copy_and_no_process_outlives_a_run_that_is_ended(name, hanging, scratch, tmp_path):
    command = [sys.executable, "-m", "sewir", "anonymize", FILES / "letter.doc", "-o", tmp_path / "out.docx"]
    with subprocess.Popen(command, start_new_session=True) as process:
        try:
            _wait_until(hanging)
            assert len(list(scratch.glob("sewir-*/document.doc"))) == 1
        finally:
            os.killpg(process.pid, getattr(signal, name))
    _wait_until(lambda: not hanging() and not any(scratch.glob("sewir-*")))
