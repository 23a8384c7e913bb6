import io
import random
import re
import shutil
import struct
import zipfile

import openpyxl
import pytest
from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

from sewir.documents.formats.office import archive
from sewir.errors import InputError, SewirError

SENTENCE = "The claim of Mr Tamrat Gudeta failed."
CLEAN = "The claim of Mr [person] failed."
PICTURE = '<w:p><w:r><w:drawing><a:blip r:embed="p0"/></w:drawing></w:r></w:p>'
OBJECT = '<w:p><w:r><w:object><v:imagedata r:id="p1"/><o:OLEObject r:id="p0"/></w:object></w:r></w:p>'


def picture(kind):
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif[0x013B] = "tamrat"
    text.add_text("Author", "tamrat")
    Image.new("RGB", (40, 30), "red").save(stream := io.BytesIO(), kind, exif=exif, pnginfo=text, comment="tamrat")
    return stream.getvalue() + b"tamrat"


def pictures_of(out):
    return [Image.open(io.BytesIO(data)) for name, data in out.parts.items() if "/media/" in name]


def test_an_office_that_is_an_author_is_no_person(word):
    core = "<core><creator>ማስታወቂያ ቢሮ</creator></core>"
    out = word.release(word.paragraph("ማስታወቂያ ቢሮ ይሂዱ።"), top=[("core-properties", "docProps/core.xml", core)])
    assert out.paragraphs == ["ማስታወቂያ ቢሮ ይሂዱ።"]


def test_properties_go_and_an_author_is_hidden_in_the_text(word):
    core = "<core><creator>Blue Rabbit</creator><lastModifiedBy>Microsoft Office User</lastModifiedBy>"
    top = [
        ("core-properties", "docProps/core.xml", f"{core}<title>tamrat</title></core>"),
        ("extended-properties", "docProps/app.xml", "<app><Company>tamrat</Company></app>"),
        ("custom-properties", "docProps/custom.xml", "<custom>tamrat</custom>"),
        ("thumbnail", "docProps/thumbnail.jpeg", picture("JPEG")),
    ]
    out = word.release(word.paragraph("The user asked blue rabbit for an office."), top=top)
    assert out.paragraphs == ["The user asked [person] for an office."]
    assert not re.search("tamrat|Rabbit", out.everything)
    assert {("thumbnail", "removed"), ("custom properties", "removed")} <= out.notes


@pytest.mark.parametrize("kind", ["customXml", "glossaryDocument", "people", "vbaProject", "printerSettings", "new"])
def test_parts_that_are_not_read_are_not_written(word, kind):
    entries = word.entries(word.paragraph(SENTENCE), [(kind, "word/other.xml", "<a>tamrat</a>")])
    out = word.release_bytes(word.zipped(entries | {"notes/tamrat.txt": "tamrat"}))
    assert set(out.parts) == {"[Content_Types].xml", "_rels/.rels", "word/document.xml"}
    assert len(out.notes) == 2


def test_settings_keep_only_switches(word):
    settings = (
        '<w:attachedTemplate r:id="x"/><w:mailMerge><w:query w:val="tamrat"/></w:mailMerge><w:evenAndOddHeaders/>'
        '<w:docVars><w:docVar w:name="a" w:val="tamrat"/></w:docVars><w:documentProtection w:hash="tamrat"/>'
    )
    out = word.release(word.paragraph(SENTENCE), [("settings", "word/settings.xml", word.part("w:settings", settings))])
    assert re.findall(r"<w:(\w+)", out.parts["word/settings.xml"].decode()) == ["settings", "evenAndOddHeaders"]


def test_only_links_that_tell_nothing_stay(word):
    addresses = ["https://example.org/laws", "tel:+251911234567", "mailto:t%40example.org", "file:///C:/tamrat/a.doc"]
    body = "".join(f'<w:p><w:hyperlink r:id="l{n}">{word.run("here")}</w:hyperlink></w:p>' for n in range(4))
    links = [*(("hyperlink", address) for address in addresses), ("image", "https://example.org/tamrat.png")]
    out = word.release(body + PICTURE.replace('embed="p0"', 'link="l4"'), links=links, keep=addresses[0])
    targets = re.findall('Target="(.*?)"', out.parts["word/_rels/document.xml.rels"].decode())
    assert targets == [addresses[0], *["about:blank"] * 3]
    assert not out.find("//@r:link")


def test_a_picture_is_removed_with_its_name(word):
    out = word.release(word.paragraph(SENTENCE) + PICTURE, [("image", "word/media/tamrat.jpeg", picture("JPEG"))])
    assert [image.size for image in pictures_of(out)] == [(8, 8)]
    assert "tamrat" not in out.everything
    assert ("picture", "removed") in out.notes


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "TIFF"])
def test_a_kept_picture_has_only_its_pixels(word, kind):
    parts = [("image", f"word/media/image1.{kind.lower()}", picture(kind))]
    out = word.release(word.paragraph(SENTENCE) + PICTURE, parts, pictures="keep")
    (image,) = pictures_of(out)
    assert image.size == (40, 30) and image.convert("RGB").getpixel((5, 5))[0] > 250
    assert "tamrat" not in out.everything
    assert [(note.action, note.check) for note in out.result.notes] == [("kept", True)]


@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")
def test_a_picture_is_read_if_the_policy_says_so(word):
    image = Image.new("RGB", (900, 120), "white")
    ImageDraw.Draw(image).text((20, 35), SENTENCE, "black", ImageFont.load_default(44))
    image.save(stream := io.BytesIO(), "PNG")
    out = word.release(PICTURE, [("image", "word/media/image1.png", stream.getvalue())], pictures="read")
    (written,) = pictures_of(out)
    assert CLEAN in out.result.text
    assert written.size == image.size and written.convert("RGB").tobytes() != image.tobytes()


def test_a_picture_that_can_not_be_read_is_removed(word):
    out = word.release(word.paragraph(SENTENCE) + PICTURE, [("image", "word/media/a.emf", "tamrat")], pictures="read")
    assert "tamrat" not in out.everything
    assert ("picture", "removed") in out.notes


@pytest.mark.parametrize(("objects", "stays"), [("remove", False), ("keep", True)])
def test_an_object_follows_the_policy(word, objects, stays):
    parts = [("oleObject", "word/embeddings/oleObject1.bin", "unread"), ("image", "word/media/image1.emf", "preview")]
    out = word.release(word.paragraph(SENTENCE) + OBJECT, parts, objects=objects, pictures="keep")
    assert ("unread" in out.everything) == bool(out.find("//o:OLEObject")) == stays
    assert "preview" not in out.everything


def test_an_embedded_document_is_part_of_the_same_document(word):
    inner = word.zipped(word.entries(word.paragraph("Mrs Hirut Lemessa wrote to Mr Tamrat Gudeta.")))
    parts = [("package", "word/embeddings/Hirut.docx", inner), ("image", "word/media/image1.emf", "preview")]
    out = word.release(word.paragraph(SENTENCE) + OBJECT, parts, style="numbered")
    (written,) = (data for name, data in out.parts.items() if name.endswith(".docx"))
    assert b"Mrs [person 2] wrote to Mr [person 1]." in zipfile.ZipFile(io.BytesIO(written)).read("word/document.xml")
    assert "Hirut" not in out.everything


def test_a_chart_and_its_workbook(word):
    book = openpyxl.Workbook()
    book.active.append(["Mr Tamrat Gudeta", 12])
    book.save(stream := io.BytesIO())
    chart = word.part(
        "c:chartSpace",
        "<c:title><a:p><a:r><a:t>Cases of Mrs Hirut Le</a:t></a:r><a:r><a:t>messa</a:t></a:r></a:p></c:title>"
        "<c:f>'Mr Tamrat Gudeta'!$A$1</c:f><c:strCache><c:v>Mr Tamrat Gudeta</c:v></c:strCache>"
        '<c:numCache><c:v>12</c:v></c:numCache><c:externalData r:id="p0"/>',
    )
    listing = word.entries("", [("package", "word/embeddings/package1.xlsx", stream.getvalue())])
    entries = listing | word.entries(
        word.paragraph("The figures follow."), [("chart", "word/charts/chart1.xml", chart)]
    )
    entries["word/charts/_rels/chart1.xml.rels"] = listing["word/_rels/document.xml.rels"]
    out = word.release_bytes(word.zipped(entries))
    assert not re.search("Tamrat|Hirut|messa", out.everything)
    assert "<c:v>12</c:v>" in out.everything
    rows = openpyxl.load_workbook(io.BytesIO(out.parts["word/embeddings/package1.xlsx"])).active.values
    assert list(rows) == [("Mr [person]", 12)]


def test_a_charts_long_formula_loses_only_its_sheets_name(word):
    chart = word.part("c:chartSpace", f"<c:f>({'A' * 100_000},'Mr Tamrat Gudeta'!$A$1)</c:f>")
    out = word.release(word.paragraph("The figures follow."), [("chart", "word/charts/chart1.xml", chart)])
    assert "AAA,Sheet1!$A$1)" in out.everything


def test_inserted_text_is_rewritten_or_refused(word):
    out = word.release('<w:altChunk r:id="p0"/>', [("aFChunk", "word/afchunk.html", f"<p>{SENTENCE}</p>")])
    assert CLEAN in out.everything and "Tamrat" not in out.everything
    with pytest.raises(InputError, match="open it in Word"):
        word.release('<w:altChunk r:id="p0"/>', [("aFChunk", "word/afchunk.wpd", b"\xffWPC\0Tamrat")])


def test_the_same_input_gives_the_same_bytes(word):
    first, second = (word.release(word.paragraph(SENTENCE)).path.read_bytes() for _ in range(2))
    assert first == second
    assert {entry.date_time[0] for entry in zipfile.ZipFile(io.BytesIO(first)).infolist()} == {1980}


def test_bad_files_get_their_reason(word):
    entries = word.entries(word.paragraph(SENTENCE))
    main, secret = entries["word/document.xml"], word.folder / "secret.txt"
    secret.write_text("Tamrat", "utf-8")
    entity = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{secret.as_uri()}">]>{main.replace("failed", "&e;")}'
    for data, reason in [
        (word.zipped(entries)[:-40], "truncated|damaged"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "damaged or of an unknown kind"),
        (word.zipped({"a.txt": SENTENCE}), "ZIP"),
        (word.zipped(entries | {"word/document.xml": "<workbook/>"}), "no Word document"),
        (word.zipped(entries | {"word/document.xml": main[:-9]}), "well-formed"),
        (word.zipped(entries | {"word/document.xml": entity}), "entities"),
        (word.zipped(word.entries("<w:sdt>" * 300 + "</w:sdt>" * 300)), "256 deep"),
        (word.zipped(entries | dict.fromkeys(map(str, range(archive.MOST_PARTS)), "")), "20,000 parts"),
    ]:
        with pytest.raises(InputError, match=reason) as caught:
            word.release_bytes(data)
        assert "Tamrat" not in str(caught.value)
        assert not (word.folder / "out.docx").exists()


@pytest.mark.parametrize(("size", "reason"), [(2**31, "1,024 MB"), (2**29, "256 MB of XML"), (100, "damaged")])
def test_the_unpacked_size_is_judged_before_unpacking(word, size, reason):
    data = bytearray(word.zipped(word.entries(word.paragraph(SENTENCE))))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, size)
    with pytest.raises(InputError, match=reason):
        word.release_bytes(bytes(data))


def test_a_mutated_file_gives_a_clean_output_or_a_clear_error(word, root):
    original = (root / "tests/fixtures/documents/minutes-libreoffice.docx").read_bytes()
    with zipfile.ZipFile(io.BytesIO(original)) as source:
        entries = {name: source.read(name) for name in source.namelist()}
    draw, outcomes = random.Random(6), set()
    for _ in range(60):
        name = draw.choice([*(name for name in entries if "media" not in name), *["word/document.xml"] * 10])
        spot = draw.choice(list(re.finditer(rb'<[^>]*>| [\w:]+="[^"]*"|(?<==")[^"]*|<\w[^>]*/>', entries[name])))
        other = draw.choice([b"", spot[0] * 2, re.sub(rb'="[^"]*"', b'="-1"', spot[0]), b"<w:p/>"])
        data = word.zipped(entries | {name: entries[name][: spot.start()] + other + entries[name][spot.end() :]})
        if draw.random() < 0.25:
            place = draw.randrange(len(original))
            data = original[:place] + draw.randbytes(2) + original[place + 2 :]
        try:
            assert not re.search("ታምራት|ለሜሳ|Selamawit|0911234567", word.release_bytes(data).everything)
            outcomes.add("clean")
        except SewirError:
            outcomes.add("refused")
    assert outcomes == {"clean", "refused"}
