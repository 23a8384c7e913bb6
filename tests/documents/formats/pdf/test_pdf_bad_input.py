import io
import random
import struct
import zlib

import pikepdf
import pytest
from pikepdf import Array, Dictionary, Name
from PIL import Image

from sewir.documents.formats import image
from sewir.documents.formats.pdf import structure
from sewir.errors import InputError, SewirError

pytestmark = pytest.mark.usefixtures("without_ocr")


def mutants(data, count):
    chance = random.Random(len(data))
    for _ in range(count):
        mutant = bytearray(data)
        for _ in range(chance.randint(1, 4)):
            start = chance.randrange(len(mutant))
            mutant[start : start + chance.choice((1, 1, 1, 8))] = [chance.choice(b"0189-/[(< \0\xff")]
        yield bytes(mutant)


def test_an_encrypted_file(release, make):
    with pytest.raises(InputError, match="encrypted: open it with its password"):
        release(make.saved(make.pdf(""), encryption=pikepdf.Encryption(user="word", owner="word")))


def test_a_truncated_file(release, make):
    with pytest.raises(InputError, match="cut short"):
        release(make.saved(make.pdf(make.line(make.SENTENCE)))[:-60])


def test_too_many_pages(release, make, monkeypatch):
    monkeypatch.setattr(structure, "MOST_PAGES", 2)
    monkeypatch.setattr(image, "MOST_PAGES", 2)
    with pytest.raises(InputError, match="more than 2 pages"):
        release(make.pdf("", "", ""))
    page = Image.new("1", (9, 9))
    page.save(stream := io.BytesIO(), "TIFF", save_all=True, append_images=[page, page])
    with pytest.raises(InputError, match="more than 2 pages"):
        release(stream.getvalue(), ".tif")


def test_too_many_pixels(release, make):
    pdf = make.pdf("/I0 Do", images=[Image.new("L", (1, 1))])
    pdf.pages[0].Resources.XObject.I0.Width = pdf.pages[0].Resources.XObject.I0.Height = 50_000
    with pytest.raises(InputError, match="pixels"):
        release(pdf)
    Image.new("L", (1, 1)).save(stream := io.BytesIO(), "PNG")
    header = b"IHDR" + struct.pack(">2I", 50_000, 50_000) + stream.getvalue()[24:29]
    with pytest.raises(InputError, match="pixels"):
        release(
            stream.getvalue()[:12] + header + struct.pack(">I", zlib.crc32(header)) + stream.getvalue()[33:], ".png"
        )


def test_content_that_unpacks_without_end(release, make):
    pdf = make.pdf("")
    pdf.pages[0].Contents.write(zlib.compress(b" " * (70 << 20), 1), filter=Name.FlateDecode)
    with pytest.raises(InputError, match="draws more than"):
        release(pdf)


def test_forms_that_multiply(release, make):
    pdf = make.pdf("/X Do")
    form = pdf.make_stream(b"0 0 1 1 re f", Subtype=Name.Form, BBox=[0, 0, 9, 9])
    for _ in range(9):
        inner = Dictionary(XObject=Dictionary(X=form))
        form = pdf.make_stream(b"/X Do " * 10, Subtype=Name.Form, BBox=[0, 0, 9, 9], Resources=inner)
    pdf.pages[0].Resources.XObject.X = form
    with pytest.raises(InputError, match="draws more than"):
        release(pdf)


def test_an_outline_that_loops(release, make):
    pdf = make.pdf(make.line("Plain words."))
    item = pdf.make_indirect(Dictionary(Title="Again"))
    item.Next = item.First = item
    pdf.Root.Outlines = Dictionary(First=item)
    with pikepdf.open(release(pdf).path) as out:
        assert out.Root.Outlines.Count == 1


def test_a_mutated_pdf_gives_a_clean_output_or_a_clear_error(release, make):
    pdf = make.pdf(make.line(make.SENTENCE, 20), size=(320, 50))
    pdf.pages[0].Annots = Array([Dictionary(Subtype=Name.Redact, Rect=[1, 1, 9, 9])])
    pdf.attachments["a.txt"] = b"Plain words."
    written = 0
    for mutant in mutants(make.saved(pdf, compress_streams=False, static_id=True), 80):
        try:
            text = release(mutant).text
        except SewirError as error:
            assert "Almaz" not in str(error)
        else:
            written += 1
            assert "Mrs Almaz Kebede" not in text
    assert written


@pytest.mark.filterwarnings("ignore:::PIL")
@pytest.mark.parametrize("suffix", [".png", ".jpg", ".tif"])
def test_a_mutated_image_gives_a_clean_output_or_a_clear_error(release, suffix):
    exif, outcomes = Image.Exif(), set()
    exif[0x013B] = "Secret"
    Image.new("L", (12, 12), 200).save(stream := io.BytesIO(), Image.registered_extensions()[suffix], exif=exif)
    for mutant in (stream.getvalue() + b"Secret", *mutants(stream.getvalue(), 60)):
        try:
            outcomes.add("leak" if b"Secret" in release(mutant, suffix).path.read_bytes() else "clean")
        except SewirError:
            outcomes.add("error")
    assert outcomes == {"clean", "error"}
