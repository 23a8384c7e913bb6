import io
import subprocess
from pathlib import Path

import numpy as np
import pikepdf
import pytest
from PIL import Image, ImageDraw, ImageFilter

from sewir.documents.formats.scans.ocr import text_of
from sewir.errors import ConfigurationError, InputError, UnsupportedLanguageError

LINES = "The witness Mrs Almaz Kebede signed the statement.", "Her telephone reads 0911234567 and she answers."
CLEAN = "The witness Mrs [person 1] signed the statement. Her telephone reads [phone 1] and she answers."
WHOLE_PAGE = "q 400 0 0 200 0 0 cm /I0 Do Q "


def saved(image, kind, **options):
    image.save(stream := io.BytesIO(), kind, **options)
    return stream.getvalue()


def read(image):
    return " ".join(text_of(image).split())


def test_an_amharic_scan(release, root, with_ocr):
    released = release((root / "tests/cases/files/scan.pdf").read_bytes())
    for text in released.text, released.seen:
        assert "መልካም ሥነ ምግባር" in text
        assert not [word for word in ("ግዛቸው", "ተሾመ", "ኤልያስ", "ደበበ", "0925490744") if word in text]


def test_a_scan_s_old_layer_is_replaced(release, make, with_ocr):
    old = "3 Tr " + make.line("Tbe wjtness secret fJr./,.r-A-")
    assert release(make.pdf(WHOLE_PAGE + old, images=[make.picture(*LINES)])).text == CLEAN


def test_a_scan_in_strips_under_a_typed_header(release, make, with_ocr):
    picture = make.picture(*LINES)
    strips = [picture.crop((0, top, picture.width, top + 139)) for top in range(0, 556, 139)]
    content = "".join(f"q 400 0 0 50 0 {150 - 50 * n} cm /I{n} Do Q " for n in range(4)) + make.line("Copy", 185)
    assert release(make.pdf(content, images=strips)).text == f"Copy {CLEAN}"


def test_a_layer_that_misnames_its_glyphs_is_not_believed(release, make, with_ocr):
    pdf = make.pdf(make.line(LINES[0]) + make.line(LINES[1], 140))
    shifted = b"begincmap 2 beginbfrange <41> <59> <0042> <61> <79> <0062> endbfrange endcmap"
    pdf.pages[0].Resources.Font.F.ToUnicode = pdf.make_stream(shifted)
    assert release(pdf).text == CLEAN


def test_another_language_is_refused_and_not_read_by_ocr(release, make):
    lines = ("Le tribunal a entendu les parties et il a pris une", "nouvelle position sur la demande qui est dans le",
             "dossier, avec les frais pour une des parties au litige.")  # fmt: skip
    with pytest.raises(UnsupportedLanguageError):
        release(make.pdf("".join(make.line(line, 160 - 15 * n) for n, line in enumerate(lines))))


def test_a_gazette_in_an_old_font_is_read_by_ocr(release, corpora, with_ocr):
    with pikepdf.open(corpora / "amharic/documents/proclamation-481-2005-legacy-font.pdf") as pdf:
        del pdf.pages[:-1]
        text = release(pdf).text
    assert "የሚኒስትሮች ምክር ቤት" in text
    assert "The Council of Ministers may issue regulations" in text
    assert "ወልደጊዮርጊስ" not in text


@pytest.mark.parametrize("angle", [90, 183])
def test_a_turned_and_skewed_image(release, make, angle, with_ocr):
    def rotated(image, angle):
        return image.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")

    released = release(saved(rotated(make.picture(*LINES), angle), "PNG"), ".png")
    with Image.open(released.path) as out:
        assert read(rotated(out, -angle)) == CLEAN


def test_a_photograph_loses_its_exif_and_stands_as_it_was_shown(release, make, with_ocr):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x013B: "A Secret Artist"})
    picture = make.picture(*LINES)
    data = saved(picture.rotate(90, expand=True).convert("RGB"), "JPEG", exif=exif, comment="Secret", quality=90)
    released = release(data + b"Secret trailer", ".jpg")
    assert b"Secret" not in released.path.read_bytes()
    with Image.open(released.path) as out:
        assert (out.format, out.size, dict(out.getexif()), read(out)) == ("JPEG", picture.size, {}, CLEAN)


def test_every_page_of_a_tiff(release, make, with_ocr):
    first, second = (make.picture(line, dpi=300).convert("1", dither=Image.Dither.NONE) for line in LINES)
    data = saved(first, "TIFF", save_all=True, append_images=[second], description="Secret", dpi=(300, 300))
    released, texts = release(data, ".tif"), []
    assert b"Secret" not in released.path.read_bytes()
    with Image.open(released.path) as out:
        for page in range(out.n_frames):
            out.seek(page)
            texts.append(read(out))
        assert (out.mode, out.info["dpi"], " ".join(texts)) == ("1", (300, 300), CLEAN)


def test_what_lies_under_transparency_is_gone(release, make, without_ocr):
    picture = make.picture(*LINES).convert("RGBA")
    picture.putalpha(0)
    with Image.open(release(saved(picture, "PNG"), ".png").path) as out:
        assert out.getcolors() == [(out.width * out.height, (255, 255, 255))]


@pytest.mark.parametrize("order", ["I;16", "I;16B"])
def test_a_tiff_of_16_bits_with_white_as_zero_is_no_negative(release, make, order, with_ocr):
    tones = (255 - np.asarray(make.picture(*LINES))).astype("<u2" if order == "I;16" else ">u2") * 257
    picture = Image.frombytes(order, tones.shape[::-1], tones.tobytes())
    with Image.open(release(saved(picture, "TIFF", tiffinfo={262: 0}), ".tif").path) as out:
        assert (out.getpixel((0, 0)), read(out)) == (255, CLEAN)


def test_damaged_language_data_is_an_error(release, make, tmp_path, monkeypatch, with_ocr):
    listed = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True, check=True).stdout
    installed, folder = Path(listed.split('"')[1]), tmp_path / "tessdata"
    folder.mkdir()
    (folder / "eng.traineddata").symlink_to(installed / "eng.traineddata")
    (folder / "amh.traineddata").write_bytes((installed / "amh.traineddata").read_bytes()[:50_000])
    monkeypatch.setenv("TESSDATA_PREFIX", str(folder))
    with pytest.raises(ConfigurationError, match=r"can't load amh\.traineddata"):
        release(saved(make.picture(*LINES), "PNG"), ".png")


def test_a_poor_scan_is_refused_or_flagged(release, make, with_ocr):
    blurred = make.picture(*LINES, dpi=100).filter(ImageFilter.GaussianBlur(2.4)).point(lambda tone: 255 * (tone > 205))
    pdf = make.pdf(WHOLE_PAGE, images=[blurred])
    with pytest.raises(InputError, match=r"page 1, can't be read.*poor_scans: flag"):
        release(pdf)
    assert [check for what, _, check in release(pdf, poor_scans="flag").notes if what == "poor scan"] == [True]


def test_without_tesseract_the_error_gives_the_command(release, make, without_ocr):
    with pytest.raises(ConfigurationError, match="apt install tesseract-ocr tesseract-ocr-amh"):
        release(make.pdf(WHOLE_PAGE, images=[make.picture(*LINES)]))


def test_ocr_needs_the_language_that_a_pack_names(release, make, amharic_pack, with_ocr):
    pack = amharic_pack(name="Harari", scans={"tesseract": "har_test"})
    with pytest.raises(ConfigurationError, match=r"its Harari and English data.* tesseract-ocr-har-test "):
        release(saved(make.picture(*LINES), "PNG"), ".png", packs=(pack,))


def test_a_pack_that_says_nothing_of_scans_gets_the_installed_settings(release, make, amharic_pack, without_ocr):
    with pytest.raises(ConfigurationError, match="its Amharic and English data"):
        release(saved(make.picture(*LINES), "PNG"), ".png", packs=(amharic_pack(scans={}),))


def test_the_blank_back_of_a_sheet_is_no_poor_scan(release, make, with_ocr):
    back = make.picture()
    for top in (100, 400):
        ImageDraw.Draw(back).ellipse((30, top, 80, top + 50), 0)
    assert release(make.pdf(WHOLE_PAGE, images=[back])).text == ""
