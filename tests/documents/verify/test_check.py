"""The independent reader, on files in which a format is made to have left something."""

import base64
import io
import json
import random
import zipfile
import zlib
from functools import cache
from urllib.parse import quote

import pikepdf
import pytest
from PIL import Image, PngImagePlugin

from sewir import Anonymizer, DetectionError, InputError
from sewir.documents.release.releaser import Releaser
from sewir.documents.verify.black_boxes import blacked_out
from sewir.documents.verify.check import check_file
from sewir.documents.verify.reader.files import extracts_of
from sewir.documents.verify.survivors import SurvivorSearch
from sewir.structure.layout import Layout
from sewir.values import Edit, Result

TEXT = (
    "ወ/ሮ ፀሐይነሽ ኪዳነ በስልክ 0911234567 ደውለዋል። ወ/ሮ ሰላም ታምሩ ቀርበዋል። አቶ ዘርይሁን ሰላም ታምሩ ሄዱ።\n"
    "Mr Mesfin Teshome met Mrs Georgia Light, whose passport number is 4455667."
)
NAME = "ፀሐይነሽ ኪዳነ"


@cache
def hidden():
    pipeline = Anonymizer().pipeline
    outcome = Releaser(pipeline, pipeline.given(["4455667"], ["ዘርይሁን ሰላም ታምሩ"])).anonymize_layout(Layout.of([TEXT]))
    return SurvivorSearch(TEXT, outcome.result, outcome.kept, pipeline.router)


def zipped(content, name="word/document.xml", comment=b""):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
        archive.comment = comment
    return data.getvalue()


def word(body):
    return zipped(f'<w:document xmlns:w="w"><w:p>{body}</w:p></w:document>')


def picture(kind, **options):
    Image.new("L", (8, 8)).save(data := io.BytesIO(), kind, **options)
    return data.getvalue()


def png_with(text):
    (info := PngImagePlugin.PngInfo()).add_itxt("Author", text, zip=True)
    return picture("PNG", pnginfo=info)


def exif_with(tag, value):
    (exif := Image.Exif())[tag] = value
    return exif


def pdf(change=lambda _: None, content=b""):
    document = pikepdf.new()
    page = document.add_blank_page()
    font = pikepdf.Dictionary(Type=pikepdf.Name.Font, Subtype=pikepdf.Name.Type1, BaseFont=pikepdf.Name.Helvetica)
    page.Resources, page.Contents = pikepdf.Dictionary(Font={"/F": font}), document.make_stream(content)
    change(document)
    document.save(data := io.BytesIO())
    return data.getvalue()


def titled(document):
    document.docinfo["/Title"] = NAME


def attached(document):
    document.attachments["a"] = pikepdf.AttachedFileSpec(document, word(f"<w:t>{NAME}</w:t>"))


def revised(data):
    """With an update that empties the title."""
    with pikepdf.open(io.BytesIO(data)) as old:
        info, root, size = old.docinfo.objgen[0], old.Root.objgen[0], old.trailer.Size
    update, previous = f"{info} 0 obj <<>> endobj\n".encode(), int(data.rsplit(b"startxref")[-1].split()[0])
    table = f"xref\n{info} 1\n{len(data):010} 00000 n \ntrailer <</Root {root} 0 R/Size {size}/Prev {previous}>>\n"
    return data + update + f"{table}startxref\n{len(data) + len(update)}\n%%EOF\n".encode()


def b64(data):
    return base64.b64encode(data.encode() if isinstance(data, str) else data).decode()


LEAKS = {
    "split runs.docx": word("<w:r><w:t>ፀሐይ</w:t></w:r><w:delText>x</w:delText><w:r><w:t>ነሽ</w:t></w:r>"),
    "clitics and homophones.docx": word("<w:t>ለጸሀይነሽም</w:t>"),
    "short form.docx": word("<w:t>as Teshome said</w:t>"),
    "attribute.docx": word('<w:bookmarkStart w:name="Mesfin_Teshome"/>'),
    "part name.docx": zipped("<a/>", "word/MesfinTeshome.xml"),
    "archive comment.docx": zipped("<a/>", comment=NAME.encode()),
    "phone as a number.xlsx": zipped("<c><v>251911234567</v></c>"),
    "office escapes.xlsx": zipped("<t>" + "".join(f"_x{ord(letter):04X}_" for letter in NAME) + "</t>"),
    "nested.docx": zipped(zipped(f"<t>{NAME}</t>".encode("utf-16")), "word/embeddings/a.xlsx"),
    "utf-16 in an object.docx": zipped(b"\0\1\2" + NAME.encode("utf-16-le") + b"\0\0\1", "oleObject1.bin"),
    "beside a namesake.docx": word("<w:t>ወ/ሮ ሰላም ታምሩ ቀርበዋል</w:t>"),
    "references.html": f"<p>{NAME}</p>".encode("ascii", "xmlcharrefreplace"),
    "tags.html": b"<p>Mes<b>fin</b></p>",
    "percent.html": f'<a href="/?q={quote(NAME)}">'.encode(),
    "tag name.html": b"<p data-mesfin-teshome>",
    "comment.html": b"<!-- Mesfin Teshome -->",
    "script.html": f"<script>a = {json.dumps(NAME)}</script>".encode(),
    "data address.html": f'<img src="data:image/png;base64,{b64(png_with(NAME))}">'.encode(),
    "escapes.json": json.dumps({"a": [NAME]}).encode(),
    "cell.csv": "a;b\n1;0911 23 45 67\n".encode("utf-16"),
    "emphasis.md": b"Mes**fin**",
    "header.eml": f"Subject: =?utf-8?b?{b64(NAME)}?=\n\nHello".encode(),
    "body.eml": f"Content-Transfer-Encoding: base64\n\n{b64(NAME)}".encode(),
    "file name.eml": f"Content-Disposition: attachment; filename*=utf-8''{quote(NAME)}.txt\n\nHello".encode(),
    "text chunk.png": png_with(NAME),
    "exif.jpg": picture("JPEG", exif=exif_with(0x9C9D, NAME.encode("utf-16-le"))),
    "tag.tif": picture("TIFF", description="Mesfin Teshome"),
    "text layer.pdf": pdf(content=b"BT /F 12 Tf 9 9 Td <4d657366696e> Tj ET"),
    "comment in a stream.pdf": pdf(content=b"% Mesfin Teshome\n"),
    "title.pdf": pdf(titled),
    "attachment.pdf": pdf(attached),
    "earlier revision.pdf": revised(pdf(titled)),
}
HARMLESS = {
    "everyday word.docx": word("<w:t>ሰላም ለእናንተ። The light is on.</w:t>"),
    "kept name.docx": word("<w:t>አቶ ዘርይሁን </w:t><w:t>ሰላም ታምሩ</w:t><w:t> ሄዱ።</w:t>"),
    "fonts.docx": word('<w:rFonts w:ascii="Georgia Light"/><w:style w:styleId="Mesfin"/>'),
    "sizes.docx": word('<a cx="4455667"/><posOffset>4455667</posOffset>'),
    "amounts.xlsx": zipped("<r><v>0.911234567</v><v>911</v><v>234567</v></r>"),
    "cells.csv": b"445,5667\n911,234567\n",
    "style.html": b'<style>p { font-family: "Georgia Light" }</style><td>445</td><td>5667</td>',
    "coordinates.pdf": pdf(content=b"911 234 567 0 re"),
    "plain.png": picture("PNG"),
}


def check(name, data, chosen=None):
    return check_file(io.BytesIO(data), name[name.index(".") :], hidden(), chosen)


@pytest.mark.parametrize("name", LEAKS)
def test_a_leak_is_caught_and_not_quoted(name):
    with pytest.raises(DetectionError, match=r"a hidden (PERSON|PHONE_NUMBER) still stands") as caught:
        check(name, LEAKS[name])
    assert str(caught.value).isascii() and "Mesfin" not in str(caught.value)


@pytest.mark.parametrize("name", HARMLESS)
def test_the_same_letters_as_something_else_pass(name):
    assert check(name, HARMLESS[name]) == []


GARBLED = (  # by a font that has ሇ for ለ, ሊ for ላ and ዴ for ድ
    "አመሌካች አቶ ታምሩ ዴረስ እና ወ/ሮ ዯመቁ ኃይላ ሇፌርዴ ቤቱ አቤቱታ አቅርበዋሌ።\n"
    "ተጠሪ ውለ እስኪፇርስ ዴረስ ሇአመሌካች ዯመወዝ እንዱከፌሌ ተወስኗሌ።\n"
    "ጉዲዩ እንዯገና እንዱታይ የጠየቀው አቶ ገሊን ነው።"
)


def check_garbled(addition="", label="ግለሰብ"):
    """Check a file that has `GARBLED` with a label for each name, and one more paragraph."""
    text, edits = GARBLED, []
    for name in "ታምሩ ዴረስ", "ዯመቁ ኃይላ", "ገሊን":
        start, moved = GARBLED.index(name), text.index(name)
        edits.append(Edit(start, start + len(name), label, "PERSON", len(edits), "type", moved, moved + len(label)))
        text = text.replace(name, label)
    search = SurvivorSearch(GARBLED, Result(text, "am", tuple(edits)), (), Anonymizer().pipeline.router)
    body = "</w:p><w:p>".join(f"<w:t>{line}</w:t>" for line in (*text.splitlines(), addition))
    return check_file(io.BytesIO(word(body)), ".docx", search)


@pytest.mark.parametrize("label", ["ግለሰብ", "[ድረስ]", "ገላን"])
def test_in_a_damaged_font_a_word_that_stays_and_a_replacement_pass(label):
    assert check_garbled(label=label) == []


@pytest.mark.parametrize("name", ["ታምሩ ዴረስ", "ታምሩ ድረስ", "ሇዯመቁ", "ደመቁ", "ኃይላ", "ሀይሌ", "የገሊን", "ገላን"])
def test_a_damaged_font_s_name_is_caught_as_written_and_as_meant(name):
    with pytest.raises(DetectionError, match="a hidden PERSON still stands"):
        check_garbled(name)


def test_a_field_that_was_not_chosen_gets_a_note():
    (note,) = check("a.json", LEAKS["escapes.json"], [])
    assert note.check and "not chosen" in note.what
    with pytest.raises(DetectionError):
        check("a.json", LEAKS["escapes.json"], Layout.of([NAME]).segments)


def test_a_file_that_does_not_open_does_not_pass():
    with pytest.raises(DetectionError, match="damaged"):
        check("a.docx", word("")[:-9])


def test_a_format_that_changes_nothing_releases_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("sewir.documents.release.releaser.changes_of", lambda layout, _: [[] for _ in layout.segments])
    (source := tmp_path / "in.html").write_text(f"<p>{TEXT}</p>", "utf-8")
    with pytest.raises(DetectionError, match="still stands in the written file"):
        Anonymizer().anonymize_file(source, tmp_path / "out.html")
    assert list(tmp_path.iterdir()) == [source]


def test_entities_are_not_resolved(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("Mesfin Teshome", "utf-8")
    assert check("a.docx", zipped(f'<!DOCTYPE a [<!ENTITY e SYSTEM "{secret.as_uri()}">]><a>&e;</a>')) == []


def test_nesting_has_a_limit():
    data = b"x"
    for _ in range(20):
        data = zipped(data, "a.zip")
    with pytest.raises(InputError, match="nested"):
        list(extracts_of(io.BytesIO(data), ".docx", "it"))


@pytest.mark.parametrize("name", LEAKS)
def test_a_mutated_file_is_searched_or_refused(name):
    draw = random.Random(zlib.crc32(name.encode()))
    for _ in range(10):
        data = bytearray(LEAKS[name])
        for _ in range(3):
            data[draw.randrange(len(data))] = draw.randrange(256)
        try:
            assert all(one.text for one in extracts_of(io.BytesIO(data), name[name.index(".") :], "it"))
        except InputError as error:
            assert str(error) == "it is damaged, and can't be searched" or "too much" in str(error)


def run(properties, text):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


@pytest.mark.parametrize(
    ("suffix", "data", "texts"),
    [
        (".docx", word(run('<w:highlight w:val="black"/>', "a") * 2 + run("", "b")), ["aa"]),
        (".docx", word(run('<w:shd w:fill="000000"/><w:color w:val="0D0D0D"/>', "a")), ["a"]),
        (".docx", word(run('<w:shd w:fill="000000"/><w:color w:val="FFFFFF"/>', "a")), []),
        (".docx", word('<w:pPr><w:shd w:fill="000000"/></w:pPr>' + run("", "heading")), []),
        (".html", b'<p>a <span style="background: #000">b</span> c', ["b"]),
        (".html", b"<style>.x { background-color: black; color: rgb(0,0,0) }</style><b class=x>a</b>", ["a"]),
        (".html", b'<td bgcolor="#000000"><font color="white">a</font></td>', []),
    ],
)
def test_black_on_black(suffix, data, texts):
    assert [one.text for one in blacked_out(io.BytesIO(data), suffix)] == texts
