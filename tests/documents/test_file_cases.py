"""The nine case files, read back by other code than Sewir's."""

import email
import email.policy
import html
import json
import re
import shutil
import subprocess
import zipfile
from functools import cache
from pathlib import Path

import pikepdf
import pytest

from sewir import Anonymizer

FILES = Path(__file__).parents[1] / "cases" / "files"
EXPECTED = json.loads((FILES / "expected.json").read_text("utf-8"))


def run(*command):
    return subprocess.run(command, check=True, capture_output=True).stdout.decode("utf-8", "replace")


@cache
def can_look_at_pdfs():
    return all(map(shutil.which, ("tesseract", "pdftotext"))) and "amh" in run("tesseract", "--list-langs").split()


def pdf_texts(path):
    run("pdftoppm", "-r", "200", "-gray", path, path.with_name("page"))
    seen = [run("tesseract", page, "-", "-l", "amh+eng") for page in sorted(path.parent.glob("page*.pgm"))]
    with pikepdf.open(path) as pdf:
        objects = [json.loads(one.to_json(dereference=True)) for one in pdf.objects if isinstance(one, pikepdf.Object)]
    return [run("pdftotext", path, "-"), run("pdfinfo", "-meta", path), json.dumps(objects, ensure_ascii=False), *seen]


def readable(path):
    if path.suffix == ".pdf":
        return "\n".join(pdf_texts(path))
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            texts = [archive.read(name).decode("utf-8", "replace") for name in archive.namelist()]
    elif path.suffix == ".eml":
        parts = list(email.message_from_bytes(path.read_bytes(), policy=email.policy.default).walk())
        texts = [str(value).replace("<", " ") for part in parts for value in part.values()]
        texts += [part.get_content() for part in parts if part.get_content_maintype() == "text"]
    else:
        texts = [path.read_text("utf-16" if "utf16" in path.name else "utf-8")]
    return html.unescape("\n".join(texts + [re.sub("<[^>]*>", "", text) for text in texts]))


@pytest.mark.parametrize("name", EXPECTED)
def test_what_must_go_is_gone_and_the_rest_stays(name, tmp_path, monkeypatch):
    if name.endswith(".pdf") and not can_look_at_pdfs():
        pytest.skip("needs Poppler, and Tesseract with Amharic")
    monkeypatch.setenv("OMP_THREAD_LIMIT", "1")
    Anonymizer().anonymize_file(FILES / name, tmp_path / name)
    text = readable(tmp_path / name)
    letters, words = "".join(text.split()), set(re.findall(r"\w+", text))
    assert [value for value in EXPECTED[name]["keep"] if "".join(value.split()) not in letters] == []
    assert [value for value in EXPECTED[name]["hide"] if "".join(value.split()) in letters] == []
    name_words = {word for value in EXPECTED[name]["hide"] if " " in value for word in value.split()}
    assert name_words & words == set()
