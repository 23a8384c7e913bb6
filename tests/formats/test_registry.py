import io
import zipfile

import pytest

from sewir import InputError
from sewir.formats import registry
from sewir.formats.registry import kind_of

OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
MAIL = b"From: a@example.org\r\nMIME-Version: 1.0\r\nContent-Transfer-Encoding: base64\r\n\r\nQWxtYXo=\r\n"


def zipped(*names, content=""):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, content)
    return data.getvalue()


DOCX = zipped("[Content_Types].xml", "word/document.xml")


@pytest.mark.parametrize(
    ("file_name", "data", "module"),
    [
        ("", DOCX, "word"),
        ("a.DOCX", DOCX, "word"),
        ("a.bin", zipped("[Content_Types].xml", "xl/workbook.xml"), "excel"),
        ("decision 12.03.2016", b"%PDF-1.7", "pdf"),
        ("a.pdf", b"junk\n%PDF-1.7", "pdf"),
        ("a.jpg", b"\x89PNG\r\n", "image"),
        ("", b"<!-- saved -->\n<HTML lang=am>", "html"),
        ("", "<!DOCTYPE html><p>".encode("utf-16"), "html"),
        ("", MAIL, "mail"),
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
        ("a.doc", DOCX, "rename it to .docx"),
        ("a.xls", b"<html><table>", "rename it to .html"),
        ("a.txt", MAIL, "rename it to .eml"),
        ("a.pdf", b"Not found", "get a whole copy"),
        ("a.docx", DOCX[:-30], "cut short"),
        ("a.docx", b"", "is empty"),
        ("a.doc", OLE + "WordDocument".encode("utf-16-le"), "old Word.*save it as .docx"),
        ("a.xlsx", OLE + "Workbook".encode("utf-16-le"), "old Excel.*save it as .xlsx"),
        ("a.docx", OLE + "EncryptedPackage".encode("utf-16-le"), "encrypted.*password"),
        ("a.doc", b"{\\rtf1", "RTF.*save it as .docx"),
        ("a.odt", zipped("mimetype", "content.xml"), "OpenDocument text"),
        ("a", zipped("mimetype", "content.xml", content="opendocument.spreadsheet"), "save it as .xlsx"),
        ("a.pptx", zipped("[Content_Types].xml", "ppt/presentation.xml"), "export it as PDF"),
        ("a.docx", zipped("a.docx"), "unpack it"),
        ("a.xml", b'<?xml version="1.0"?><w:wordDocument xmlns:w="w"/>', "saved as XML"),
        ("a.gif", b"GIF89a", "PNG or JPEG"),
    ],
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
