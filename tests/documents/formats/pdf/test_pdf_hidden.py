import io

import pytest
from pikepdf import Array, Dictionary, Name
from PIL import Image

from sewir.documents.formats.pdf.pages import covered_text
from sewir.documents.formats.scans.ocr import text_of

SECRET = "BT /F 12 Tf 20 100 Td (a secret remark) Tj ET\n"
BOX = "15 95 120 18 re f 0 g\n"
PHOTO = Image.effect_mandelbrot((120, 90), (-2, -1.2, 1, 1.2), 30)
HIDING = {
    "black box": SECRET + BOX,
    "white box": SECRET + "1 g " + BOX,
    "black on black": BOX + SECRET,
    "white": "1 g " + SECRET,
    "all but white": "0.95 g " + SECRET,
    "not drawn": "3 Tr " + SECRET,
    "clipped": "0 0 1 1 re W n " + SECRET,
    "off the page": "1 0 0 1 900 0 cm " + SECRET,
    "behind other text": "q 1 g 1 0 0 1 0 60 cm " + SECRET + "Q",
    "white on a page with colour": "1 0 0 rg 300 20 50 20 re f 0.95 g " + SECRET,
    "under a picture": SECRET + "130 0 0 40 10 80 cm /I0 Do",
}


@pytest.mark.parametrize("content", HIDING.values(), ids=HIDING)
def test_what_the_page_does_not_show_leaves_no_trace(release, make, content, without_ocr):
    def released(content):
        return release(make.pdf(f"q {content} Q " + make.line("The hearing was closed today."), images=[PHOTO]))

    one, other = released(content), released(content.replace("secret", "public"))
    assert one.text == "The hearing was closed today."
    assert one.path.read_bytes() == other.path.read_bytes()


def test_white_text_in_the_thick_outline_of_other_text_is_hidden(release, make, without_ocr):
    white = "q 1 g " + make.line("secret", 117.5, 24, size=4) + "Q "
    assert release(make.pdf(white + "1 Tr 14 w " + make.line("EEEE", 100, size=20))).text == "EEEE"


def test_text_that_was_painted_out_and_retyped(release, make, without_ocr):
    assert (
        release(make.pdf(SECRET + "1 g " + BOX + make.line("the new wording here", 100))).text == "the new wording here"
    )


def test_light_text_on_a_dark_ground_and_highlighted_text_are_read(release, make, without_ocr):
    pdf = make.pdf("15 150 370 30 re f 1 g " + make.line(make.SENTENCE) + "0 g " + SECRET + "/H gs 1 1 0 rg " + BOX)
    pdf.pages[0].Resources.ExtGState = Dictionary(H=Dictionary(BM=Name.Multiply))
    assert release(pdf).text == "The witness Mrs [person 1] signed the statement. a secret remark"
    assert covered_text(io.BytesIO(make.saved(pdf))) == []


def test_a_name_under_a_box_goes_elsewhere_too(release, make, without_ocr):
    pdf = make.pdf(make.line("Mrs Selam Kebede", 100) + BOX + make.line("A letter from Selam was read."))
    assert release(pdf).text == "A letter from [person 1] was read."


@pytest.mark.parametrize("annotation", [None, {"Subtype": Name.Redact}, {"Subtype": Name.Square, "IC": [0, 0, 0]}])
def test_covered_text_is_found_and_stays_covered(release, make, annotation, without_ocr):
    pdf = make.pdf(make.line("Open words."), SECRET + make.line("Open words.") + ("" if annotation else BOX))
    if annotation:
        pdf.pages[1].Annots = Array([Dictionary(Rect=[15, 95, 135, 113], **annotation)])
    found = covered_text(io.BytesIO(make.saved(pdf)))
    assert [(one.text, one.place) for one in found] == [("a secret remark", "page 2")]
    assert release(pdf).text == "Open words. Open words."


@pytest.mark.parametrize(("pictures", "action"), [("remove", "removed"), ("keep", "kept")])
def test_a_picture_follows_the_policy(release, make, pictures, action, without_ocr):
    pdf = make.pdf(make.line(make.SENTENCE) + "80 0 0 60 20 20 cm /I0 Do", images=[PHOTO])
    released = release(pdf, pictures=pictures)
    darkest, lightest = released.picture(72).convert("L").crop((24, 124, 96, 176)).getextrema()
    assert (lightest - darkest < 10) == (pictures == "remove")
    assert released.notes == {("picture", action, pictures == "keep")}


def test_a_picture_with_text_is_read_if_the_policy_says_so(release, make, with_ocr):
    picture = make.picture("Please call Mr Dawit Alemu today.", size=(240, 60), dpi=300)
    pdf = make.pdf(make.line(make.SENTENCE) + "240 0 0 60 20 40 cm /I0 Do", images=[picture])
    assert release(pdf, pictures="read").seen.endswith("Please call Mr [person 2] today.")
    assert "call" not in release(pdf).seen


def test_an_earlier_revision_is_not_carried_over(release, make, without_ocr):
    data = make.saved(make.pdf(SECRET), compress_streams=False)
    number = int(data[: data.index(b" 0 obj\n<< /Length")].rsplit(b"\n", 1)[1])
    trailer, start = data[data.rindex(b"/Root") :].split(b"/ID")[0], data.split()[-2]
    content = make.line("Second thoughts.").encode()
    update = b"%d 0 obj\n<< /Length %d >>\nstream\n%b\nendstream\nendobj\n" % (number, len(content), content)
    table = b"xref\n%d 1\n%010d 00000 n \ntrailer\n<< %b /Prev %b >>\n" % (number, len(data), trailer, start)
    released = release(data + update + table + b"startxref\n%d\n%%%%EOF\n" % (len(data) + len(update)))
    fresh = release(make.pdf(content.decode()))
    assert released.text == "Second thoughts."
    assert released.path.read_bytes() == fresh.path.read_bytes()


def test_a_name_in_a_watermark_goes_and_the_text_under_it_stays(release, make, with_ocr):
    watermark = "q 0.8 g 0.8 0.6 -0.6 0.8 60 10 cm " + make.line("For Mr Dawit Alemu", 0, 0, 28) + "Q "
    released = release(make.pdf(watermark + make.line("The hearing was closed today and the parties left.", 130)))
    assert "Dawit" not in released.text
    dark = released.picture().convert("L").point(lambda tone: 255 * (tone > 120))
    assert text_of(dark) == "The hearing was closed today and the parties left."
