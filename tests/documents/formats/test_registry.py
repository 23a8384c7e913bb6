import io
import zipfile
from pathlib import Path

import pytest

from sewir import InputError
from sewir.documents.formats import registry
from sewir.documents.formats.registry import kind_of

OLD = Path(__file__).parents[2] / "fixtures" / "documents" / "converted"
DOC, XLS = (OLD / "letter.doc").read_bytes(), (OLD / "register.xls").read_bytes()
MAIL = b"From: a@example.org\r\nMIME-Version: 1.0\r\nContent-Transfer-Encoding: base64\r\n\r\nQWxtYXo=\r\n"


def zipped(*names, content=""):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, content)
    return data.getvalue()


def renamed(data, old, new):
    """A compound file with another name for a stream."""
    old, new = (f"{name}\0".encode("utf-16-le") for name in (old, new))
    return data.replace(old.ljust(64, b"\0") + bytes([len(old)]), new.ljust(64, b"\0") + bytes([len(new)]))


DOCX = zipped("[Content_Types].xml", "word/document.xml")


@pytest.mark.parametrize(
    ("file_name", "data", "module"),
    [
        ("", DOCX, "word"),
        ("a.DOCX", DOCX, "word"),
        ("a.doc", DOCX, "word"),
        ("a.doc", b"{\\rtf1", "word"),
        pytest.param("", XLS + "WordDocument".encode("utf-16-le"), "excel", id="a workbook with a Word file in it"),
        ("", zipped("mimetype", "content.xml", content="opendocument.spreadsheet"), "excel"),
        ("", zipped("[Content_Types].xml", "ppt/presentation.xml"), "powerpoint"),
        ("a.bin", zipped("[Content_Types].xml", "xl/workbook.xml"), "excel"),
        ("decision 12.03.2016", b"%PDF-1.7", "pdf"),
        ("a.pdf", b"junk\n%PDF-1.7", "pdf"),
        ("a.jpg", b"\x89PNG\r\n", "image"),
        ("", b"<!-- saved -->\n<HTML lang=am>", "html"),
        ("", "<!DOCTYPE html><p>".encode("utf-16"), "html"),
        ("", MAIL, "mail"),
        ("", MAIL.replace(b"base64", b"binary") + bytes(range(8)), "mail"),
        ("", b'[{"a": 1}]\n', "json"),
        ("", b'{"a": 1}\r\n{"a": 2}', "jsonl"),
        ("", b"From: Almaz\nTo: Dawit\nSubject: leave\n\nHello", "text"),
        ("", b"[person] wrote that %PDF-1.7 is a header", "text"),
        ("", b'{"a": 1} is what she sent', "text"),
        ("a.txt", b"<html>", "text"),
        ("a.txt", b"", "text"),
        ("a.tsv", b"a\tb", "csv"),
    ],
)
def test_the_suffix_or_else_the_content_tells(file_name, data, module):
    stream = io.BytesIO(data)
    assert (kind_of(stream, file_name, "it").module, stream.tell()) == (module, 0)


@pytest.mark.parametrize(
    ("file_name", "data", "advice"),
    [
        ("a.docx", b"%PDF-1.7", "is a PDF.*rename it to .pdf"),
        ("a.xlsx", DOCX, "rename it to .docx"),
        ("a.xls", b"<html><table>", "rename it to .html"),
        ("a.txt", MAIL, "rename it to .eml"),
        ("a.pdf", b"Not found", "get a whole copy"),
        ("a.docx", DOCX[:-30], "cut short"),
        ("a.docx", b"", "is empty"),
        ("a.xlsx", DOC, "old Word.*rename it to .doc"),
        ("a.doc", DOC[:1000], "damaged"),
        ("a.docx", renamed(DOC, "WordDocument", "EncryptedPackage"), "encrypted.*password"),
        ("a", zipped("mimetype", "content.xml", content="opendocument.graphics"), "export it as PDF"),
        ("a.docx", zipped("a.docx"), "unpack it"),
        ("a.xml", b'<?xml version="1.0"?><w:wordDocument xmlns:w="w"/>', "saved as XML"),
        ("a.gif", b"GIF89a", "PNG or JPEG"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_what_cannot_be_read_is_refused_with_advice(file_name, data, advice):
    with pytest.raises(InputError, match=advice):
        kind_of(io.BytesIO(data), file_name, "it")


def test_a_file_inside_another_goes_by_its_content():
    assert kind_of(io.BytesIO(DOCX), "a.doc", "it", is_inner=True).module == "word"


def test_an_oversized_file(monkeypatch):
    monkeypatch.setattr(registry, "MOST_BYTES", 4)
    with pytest.raises(InputError, match="split it"):
        kind_of(io.BytesIO(b"%PDF-1.7"), "a.pdf", "it")
