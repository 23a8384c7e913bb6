import io
import json
import random
import re

import docx
import numpy as np
import pytest
import zxingcpp
from PIL import Image, ImageDraw, ImageFilter
from typer.testing import CliRunner

from sewir.cli.app import app
from sewir.documents.formats.pdf import graphics
from sewir.documents.formats.scans.ocr import recognize
from sewir.documents.formats.scans.paint import Typesetter
from sewir.documents.formats.scans.pixels import components
from sewir.documents.formats.scans.tesseract import Tesseract
from sewir.documents.formats.scans.words import Box
from sewir.errors import InputError

LINES = (
    "The witness Mrs Almaz Kebede signed the statement.",
    "The hearing was closed in the afternoon without any delay.",
    "Both sides were told to come back in the following week.",
)
PLACE = Box(150, 480, 450, 700)
SIZE = 400, 300  # points; at 200 dpi
BLUE = 30, 50, 170
LOOPS = "40 40 m " + " ".join(f"{x + 30} 90 {x - 20} 80 {x + 9} {40 + x % 7} c" for x in range(40, 130, 9)) + " S "


def code(kind, text="0911234567"):
    """One pixel a module."""
    picture = zxingcpp.write_barcode_to_image(zxingcpp.create_barcode(text, kind), add_quiet_zones=False)
    return Image.fromarray(np.array(picture))


def scribble(page, colour=BLUE, box=PLACE):
    chance = random.Random(1)
    points = [(chance.randint(box.left, box.right), chance.randint(box.top, box.bottom)) for _ in range(14)]
    ImageDraw.Draw(page).line(points, colour, 3, "curve")


def photo(page):
    tones = np.random.default_rng(1).integers(0, 256, (7, 7, 3), np.uint8)
    page.paste(Image.fromarray(tones).resize((PLACE.width, PLACE.height), Image.Resampling.BICUBIC), PLACE)


def stamp(page):
    draw = ImageDraw.Draw(page)
    draw.ellipse(PLACE, outline=BLUE, width=5)
    draw.text((300, 590), "Office\nCopy", BLUE, anchor="mm", font_size=36)


def pasted(kind):
    return lambda page: page.paste(code(kind).resize((PLACE.width, PLACE.height), Image.Resampling.NEAREST), PLACE)


def blurred(page):
    draw = ImageDraw.Draw(page)
    draw.text((160, 500), "Mr Dawit Alemu\n0911 23 45 67", "black", font_size=34, spacing=30)
    page.paste(page.crop(PLACE).filter(ImageFilter.GaussianBlur(5)), PLACE)


MARKS = {
    "signature": scribble,
    "black signature": lambda page: scribble(page, "black"),
    "faint signature": lambda page: scribble(page, (225, 225, 225)),
    "photo": photo,
    "stamp": stamp,
    "QR code": pasted(zxingcpp.BarcodeFormat.QRCode),
    "barcode": pasted(zxingcpp.BarcodeFormat.Code128),
    "blurred lines": blurred,
}


@pytest.fixture
def page(make, with_ocr):
    return make.picture(*LINES, size=SIZE).convert("RGB")


def png(picture):
    picture.save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


def tones(picture, box):
    return np.asarray(picture.crop(box).convert("L"), int)


def is_only_a_label(picture, box):
    rows, columns = np.nonzero(tones(picture, box) < 245)
    return len(rows) > 0 and np.ptp(rows) < 40 and np.ptp(columns) < 130


def places(released, action="erased"):
    notes = [note for note in released.result.notes if note.action == action]
    return [tuple(map(int, re.findall(r"(\d+)%", note.place))) for note in notes if "unread" in note.what]


@pytest.mark.parametrize("mark", MARKS)
def test_what_was_not_read_is_erased_labelled_and_listed(release, page, mark):
    MARKS[mark](page)
    released = release(png(page), ".png")
    with Image.open(released.path) as out:
        halves = [PLACE.grown(10)] if mark != "blurred lines" else [Box(140, 470, 460, 550), Box(140, 550, 460, 710)]
        assert all(is_only_a_label(out, box) for box in halves)
        assert abs(tones(out, Box(40, 135, 1000, 240)) - tones(page, Box(40, 135, 1000, 240))).mean() < 0.5
    assert places(released) and all(20 < x < 35 and 58 < y < 80 for x, y in places(released))
    assert [edit.type for edit in released.result.edits] == ["PERSON"]


def test_a_policy_keeps_unread_ink_and_says_so(release, page):
    scribble(page)
    released = release(png(page), ".png", unread_ink="keep")
    with Image.open(released.path) as out:
        assert (tones(out, PLACE) == tones(page, PLACE)).all()
    assert ("unread ink", "kept", True) in released.notes


def test_a_signature_goes_from_the_typed_words_that_it_crosses(release, page):
    typed = page.copy()
    scribble(page, box=Box(200, 120, 520, 330))
    released = release(png(Image.fromarray(np.minimum(page, typed))), ".png")
    with Image.open(released.path) as out:
        red, _, blue = np.moveaxis(np.asarray(out, int), 2, 0)
    assert np.count_nonzero(blue - red > 60) < 0.05 * np.count_nonzero(np.ptp(np.asarray(page, int), 2) > 60)
    assert "The hearing was closed in the afternoon" in released.result.text


def test_rules_frames_dotted_lines_and_black_boxes_stay(release, page):
    draw = ImageDraw.Draw(page)
    draw.rectangle((20, 20, 1090, 810), outline="darkgreen", width=9)
    for left in 100, 400, 700:
        draw.rectangle((left, 300, left + 300, 380), outline="black", width=2)
    for left in range(100, 900, 12):
        draw.ellipse((left, 450, left + 3, 453), "black")
    draw.rectangle((100, 560, 400, 610), "black")
    released = release(png(page), ".png")
    with Image.open(released.path) as out:
        assert abs(tones(out, Box(0, 260, 1111, 833)) - tones(page, Box(0, 260, 1111, 833))).max() < 10
    assert not places(released)


def test_digits_in_a_row_of_boxes_go_and_the_boxes_stay(release, page):
    for n in range(8):
        ImageDraw.Draw(page).rectangle(box := Box(100 + 60 * n, 400, 160 + 60 * n, 460), outline="black", width=2)
        scribble(page, box=box.grown(-16))
    with Image.open(release(png(page), ".png").path) as out:
        assert np.ptp(np.asarray(out, int), 2).max() < 20
        assert all(tones(out, Box(98 + 60 * n, 420, 103 + 60 * n, 440)).min(1).max() < 60 for n in range(9))


def test_a_word_that_is_erased_leaves_its_label_in_the_text(release, page):
    word = Box(303, 135, 410, 175)
    page.paste(page.crop(word).filter(ImageFilter.GaussianBlur(5)), word)
    released = release(png(page), ".png")
    assert "The hearing was [hidden] in the afternoon" in released.result.text
    assert ("unread word", "erased", False) in released.notes


def test_small_things_beside_large_type_are_not_taken_for_specks(release, make, with_ocr):
    heading = "".join(make.line(line, 250 - 60 * n, size=54) for n, line in enumerate(["Certificate", "awarded for"]))
    page = make.drawn(heading + make.line("Mrs Almaz Kebede, 0911234567", 120, size=9), size=SIZE).convert("RGB")
    scribble(page, box=(box := Box(600, 700, 900, 730)))
    released = release(png(page), ".png")
    assert "Mrs [person 1], [phone 1]" in released.result.text
    with Image.open(released.path) as out:
        assert is_only_a_label(out, box.grown(10))


@pytest.mark.parametrize(("kind", "size"), [("QRCode", None), ("DataMatrix", None), ("Code128", (180, 8))])
def test_a_code_as_small_as_a_letter_is_erased(release, page, kind, size):
    picture = code(getattr(zxingcpp.BarcodeFormat, kind))
    page.paste(picture.resize(size or picture.size, Image.Resampling.NEAREST), (300, 600))
    with Image.open(release(png(page), ".png").path) as out:
        before, after = (one.resize((3 * one.width, 3 * one.height), Image.Resampling.NEAREST) for one in (page, out))
    assert zxingcpp.read_barcodes(before) and not zxingcpp.read_barcodes(after)


def test_the_paper_beyond_a_banner_stays_paper(release, page):
    ImageDraw.Draw(page).rectangle(banner := Box(0, 290, page.width, 410), (20, 30, 100))
    scribble(page)
    released = release(png(page), ".png")
    with Image.open(released.path) as out:
        assert is_only_a_label(out, Box(0, 440, *page.size))
        assert abs(tones(out, banner) - tones(page, banner)).max() < 10
    assert len(places(released)) == 1


def test_a_region_is_put_back_without_the_faint_ink_in_its_box(page):
    ImageDraw.Draw(page).line((150, 480, 450, 700), BLUE, 4)
    ImageDraw.Draw(page).text((310, 480), "Dawit", (246, 246, 246), font_size=40)
    recognize(page, Tesseract()).erasure.apply(page, Typesetter(), restored={0})
    assert page.getpixel((300, 590)) == BLUE and tones(page, Box(305, 480, 450, 530)).min() > 252


def test_a_blurred_page_is_refused_or_erased_and_flagged(release, page):
    data = png(blurry := page.filter(ImageFilter.GaussianBlur(5)))
    with pytest.raises(InputError, match=r"page 1, can't be read well enough .*% of its writing is unread"):
        release(data, ".png")
    released = release(data, ".png", poor_scans="flag")
    assert [note.check for note in released.result.notes if note.what == "poor scan"] == [True]
    with Image.open(released.path) as out:
        assert np.mean(tones(out, Box(60, 80, 900, 240)) < 235) < 0.1 * np.mean(
            tones(blurry, Box(60, 80, 900, 240)) < 235
        )


def drawn(kind, left, foot, module, height=None):
    """As a PDF's rectangles."""
    modules = np.asarray(code(kind))[: 1 if height else None] < 128
    cells = np.argwhere(modules[::-1])
    return "".join(f"{left + x * module} {foot + y * module} {module} {height or module} re " for y, x in cells) + "f "


@pytest.mark.parametrize(
    "drawing",
    [
        LOOPS,
        "0.85 G " + LOOPS,
        "40 40 m 60 80 l 70 45 l 100 75 l S",
        drawn(zxingcpp.BarcodeFormat.QRCode, 40, 30, 3),
        drawn(zxingcpp.BarcodeFormat.Code128, 30, 40, 0.8, 30),
        drawn(zxingcpp.BarcodeFormat.Code128, 30, 40, 2.4, 40),
        "0 1 -1 0 130 0 cm " + drawn(zxingcpp.BarcodeFormat.Code128, 10, 40, 1, 50),
    ],
    ids=["curves", "pale curves", "a few strokes", "QR code", "barcode", "wide barcode", "turned barcode"],
)
def test_a_pdf_s_drawings_are_erased(release, make, drawing, with_ocr):
    rule = "20 130 360 1 re f "
    released = release(make.pdf(make.line(make.SENTENCE) + rule + drawing))
    picture = released.picture()
    assert is_only_a_label(picture, Box(0, 240, *picture.size))
    assert tones(picture, Box(60, 185, 1050, 200)).min(0).max() < 100
    assert released.text == "The witness Mrs [person 1] signed the statement."


def grid(width, columns):
    """Return a table's rules, with five rows of 14 points."""
    upright = "".join(f"{20 + n * width} 40 m {20 + n * width} 110 l " for n in range(columns + 1))
    return upright + "".join(f"20 {y} m {20 + columns * width} {y} l " for y in range(40, 111, 14)) + "S "


ROUNDED = (
    "30 40 m 370 40 l 376 40 380 44 380 50 c 380 100 l 380 106 376 110 370 110 c "
    "30 110 l 24 110 20 106 20 100 c 20 50 l 20 44 24 40 30 40 c "
)
BORDERS = {
    "narrow columns": "0.5 w " + grid(11, 31),
    "dashed rules": "0.5 w [3 2] 0 d " + grid(60, 6),
    "dotted rules": "1 J [0 3] 0 d " + grid(60, 6),
    "rounded frame": f"0.5 w {ROUNDED} S ",
    "rounded fill": f"0.9 g {ROUNDED} f ",
}


@pytest.mark.parametrize("border", BORDERS)
def test_a_pdf_s_borders_need_no_ocr_and_stay(release, make, border, without_ocr):
    released = release(make.pdf(make.line(make.SENTENCE) + BORDERS[border]))
    place = Box(0, 240, 1111, 555)
    assert abs(tones(released.picture(), place) - tones(make.drawn(BORDERS[border]), place)).mean() < 8
    assert not released.notes


@pytest.mark.parametrize("border", ["dashed rules", "rounded frame", "rounded fill"])
@pytest.mark.parametrize(
    "mark",
    [
        "0 G [] 0 d 84 56 m 94 66 l 98 57 l 108 66 l 112 56 l 124 65 l S",
        "0 g " + drawn(zxingcpp.BarcodeFormat.Code128, 81, 56, 0.5, 10),
        "0 g " + drawn(zxingcpp.BarcodeFormat.Code128, 30, 50, 3, 10),
        "0 g " + "".join(f"{81 + 3.3 * n} 58 1.4 {4 + n % 3 * 3} re " for n in range(40)) + "f",
    ],
    ids=["initials", "barcode", "flat wide barcode", "postal code"],
)
def test_a_mark_among_borders_is_erased(release, make, border, mark, with_ocr):
    assert places(release(make.pdf(make.line(make.SENTENCE) + BORDERS[border] + mark)))


def test_a_header_in_pixels_is_read_once_but_a_mark_beside_it_is_not_missed(release, make, monkeypatch, with_ocr):
    def page(addition):
        return f"q 200 0 0 20 20 175 cm /I0 Do Q {make.line(make.SENTENCE, 60)} {addition}"

    header = make.drawn(make.line("Record of the hearing of Mr Dawit Alemu", 6, 2, 10), 300, (200, 20))
    calls, read = [], graphics.recognize_part
    monkeypatch.setattr(graphics, "recognize_part", lambda *given, **named: calls.append(0) or read(*given, **named))
    filler = "".join(make.line(LINES[n % 2 + 1], 10 + 12 * n, size=9) for n in range(4))
    pages = [page(filler + more) for more in ("", "20 150 90 1 re f", "30 148 150 1 re f", f"1 0 0 1 0 70 cm {LOOPS}")]
    released = release(make.pdf(*pages, images=[header]), pictures="read")
    assert len(calls) == 2 and "Dawit" not in released.text and released.text.count("Record of the hearing") == 4
    assert [note.place[:6] for note in released.result.notes if note.action == "erased"] == ["page 4"]


def test_typeset_words_stay_under_a_drawing_and_on_a_coloured_panel(release, make, with_ocr):
    panel = "0 0 0.6 rg 230 40 m 380 40 l 380 70 l 240 70 230 70 230 60 c f 1 g " + make.line("Public notice", 50, 260)
    plain = make.line(make.SENTENCE) + make.line("with kind regards from the office", 55) + f"q {panel} Q "
    before, after = (release(make.pdf(content)).picture() for content in (plain, plain + LOOPS))
    for box in Box(50, 378, 560, 408), Box(660, 370, 1040, 435):
        assert abs(tones(after, box) - tones(before, box)).mean() < 3
    assert tones(after, Box(660, 370, 1040, 435)).mean() < 100


def test_light_words_keep_their_badge(release, make, with_ocr):
    badge = "0.8 0 0 rg 46 50 m 94 50 l 104 50 104 66 94 66 c 46 66 l 36 66 36 50 46 50 c f 1 g "
    picture = release(make.pdf(make.line(make.SENTENCE) + badge + make.line("Refused", 54, 48))).picture()
    assert 0.1 < np.mean(tones(picture, Box(135, 380, 255, 408)) > 200) < 0.5


def verified(path, *options):
    result = CliRunner().invoke(app, ["verify", str(path), "--json", "--values", *map(str, options)])
    return result.exit_code, json.loads(result.stdout)


def test_verify_reports_unread_ink_and_what_a_code_holds(release, page, tmp_path):
    page.paste(code(zxingcpp.BarcodeFormat.QRCode, "Call 0911234567").resize((210, 210), 0), (600, 480))
    scribble(page)
    released = release(png(page), ".png")
    status, report = verified(tmp_path / "in.png")
    found = [(one["cause"], one["value"]) for one in report["findings"]]
    assert (status, report["all_read"], found.count(("unread", ""))) == (1, False, 2)
    assert ("found", "0911234567") in found
    status, report = verified(released.path, "--original", tmp_path / "in.png")
    assert (status, report["all_read"]) == (0, True)


def test_verify_does_not_say_that_nothing_was_found_in_ink_that_a_policy_keeps(release, page, tmp_path):
    scribble(page)
    (policy := tmp_path / "ours.yaml").write_text("unread_ink: keep")
    path = release(png(page), ".png", unread_ink="keep").path
    result = CliRunner().invoke(app, ["verify", str(path), "--policy", str(policy)])
    assert result.exit_code == 0
    assert "Part of the file was not read" in result.stdout and "Nothing was found" not in result.stdout


def test_verify_reports_the_further_frames_of_a_picture(make, tmp_path, with_ocr):
    first, second = make.picture(LINES[1]), make.picture(LINES[0])
    first.save(tmp_path / "moving.png", save_all=True, append_images=[second])
    status, report = verified(tmp_path / "moving.png")
    assert (status, report["all_read"]) == (1, False)


def test_verify_tells_a_watermark_that_was_kept_from_a_signature_that_was(release, make, tmp_path, with_ocr):
    mark = "0.8 g BT /F 60 Tf 0.87 0.5 -0.5 0.87 200 10 Tm (DRAFT) Tj ET 0 g "
    released = release(make.pdf(mark + make.line(make.SENTENCE) + LOOPS))
    original = (tmp_path / "in.pdf").rename(tmp_path / "original.pdf")
    status, report = verified(released.path, "--original", original)
    assert (status, report["all_read"]) == (0, False)
    careless = release(original.read_bytes(), unread_ink="keep")
    status, report = verified(careless.path, "--original", original)
    assert (status, [one["cause"] for one in report["findings"]].count("unread")) == (1, 1)


def test_verify_finds_a_hidden_number_in_the_barcode_of_a_word_file(tmp_path):
    bars = Image.new("L", (500, 140), 255)
    bars.paste(code(zxingcpp.BarcodeFormat.Code128, "0047213958").resize((360, 100), 0), (70, 20))
    for name, number in ("original", "0047213958"), ("released", "[tax number]"):
        document = docx.Document()
        document.add_paragraph(f"The licence of this shop was renewed today. Its TIN is {number}.")
        document.add_picture(io.BytesIO(png(bars)))
        document.save(tmp_path / f"{name}.docx")
    status, report = verified(tmp_path / "released.docx", "--original", tmp_path / "original.docx")
    survivors = [one for one in report["findings"] if one["cause"] == "survivor"]
    assert status == 1 and [(one["value"], "barcode" in one["place"]) for one in survivors] == [("0047213958", True)]


@pytest.mark.parametrize("seed", range(20))
def test_components_are_what_a_flood_fills(seed):
    chance = np.random.default_rng(seed)
    mask = chance.random(chance.integers(1, 30, 2)) < seed / 19
    labels, boxes = components(mask)
    assert ((labels > 0) == mask).all()
    for number, box in enumerate(boxes, 1):
        points = {*map(tuple, np.argwhere(labels == number).tolist())}
        reached, waiting = set(), [min(points)]
        while waiting:
            reached.add(point := waiting.pop())
            around = {(point[0] + y, point[1] + x) for y in (-1, 0, 1) for x in (-1, 0, 1)} - reached
            waiting += [one for one in around if min(one) >= 0 and mask[one[0] :, one[1] :][:1, :1].any()]
        assert reached == points
        assert box == Box.around(Box(x, y, x + 1, y + 1) for y, x in points)
