from concurrent.futures import ThreadPoolExecutor

import pikepdf
import pytest
from pikepdf import Array, Dictionary, Name, OutlineItem
from PIL import ImageChops

from sewir import Anonymizer
from sewir.documents.formats.scans.paint import Typesetter

CLEAN = "The witness Mrs [person 1] signed the statement."


@pytest.fixture
def gazette(root):
    return (root / "tests/fixtures/documents/gazette-libreoffice.pdf").read_bytes()


def test_a_name_goes_from_the_pixels_and_its_replacement_is_printed(release, make, with_ocr):
    released = release(make.pdf(make.line(make.SENTENCE)))
    assert released.text == CLEAN
    assert released.seen == CLEAN


def test_only_the_name_s_pixels_change(release, make, without_ocr):
    first, second = (make.pdf(make.line("The witness Mrs", x=20) + make.line(name, x=115) + make.line("signed.", x=200))
                     for name in ("Almaz Kebede", "Tigist Lemma"))  # fmt: skip
    assert ImageChops.difference(release(first).picture(), release(second).picture()).getbbox() is None


def test_a_bilingual_page_is_read_column_by_column(release, gazette):
    released = release(gazette)
    if Typesetter().can_print("ግለሰብ"):
        assert "ሰው አቶ ግለሰብ-1 ሲሆኑ ገንዘቡን በሙሉ ከፍለው" in released.text
        assert "ውሳኔውም ለግለሰብ-1 ደርሷል። The plaintiff stated" in released.text
    assert "sold to her by Ato [person 3] and that" in released.text
    assert not [name for name in ("ተስፋዬ", "ብርሃኑ", "0911234567", "Selamawit", "Yonas") if name in released.text]
    assert ("picture", "removed", False) in released.notes


def test_columns_are_found_whatever_the_order_of_drawing(release, make, without_ocr):
    left = ["The court has heard the", "statement of Mrs Almaz", "Kebede and has found it", "to be true in all of the",
            "points that matter to it."]  # fmt: skip
    rows = [
        make.line(text, 160 - 15 * n) + make.line("This is the other column.", 160 - 15 * n, 200)
        for n, text in enumerate(left)
    ]
    assert "Mrs [person 1] and has found it to be" in release(make.pdf("".join(rows))).text


def test_without_an_ethiopic_font_tokens_are_printed(release, gazette, amharic_pack):
    pack = amharic_pack(scans={"tesseract": "amh", "fonts": ["no-such-font.ttf"]})
    assert "አቶ [PERSON_1] ሲሆኑ" in release(gazette, packs=(pack,)).text


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_turned_and_cropped_page(release, make, turn, without_ocr):
    def rotated(name):
        pdf = make.pdf(make.line("The witness is Mrs " + name) + make.line("Secret beyond the crop", 10))
        pdf.pages[0].Rotate, pdf.pages[0].CropBox = turn, [10, 60, 390, 190]
        return release(pdf)

    first, second = rotated("Almaz Kebede"), rotated("Tigist Lemma")
    assert sorted(first.text.split()) == sorted(["The", "witness", "is", "Mrs", "[person", "1]"])
    assert first.picture(72).size == ((380, 130) if turn == 180 else (130, 380))
    assert ImageChops.difference(first.picture(), second.picture()).getbbox() is None


def test_outline_title_and_comments_are_anonymized_and_the_rest_is_dropped(release, make, without_ocr):
    pdf = make.pdf(make.line("Dawit came late."), make.line("Second page."))
    pdf.docinfo.update({"/Title": "The case of Mrs Almaz Kebede", "/Author": "Dawit Alemu", "/Keywords": "secret"})
    with pdf.open_outline() as outline:
        outline.root.append(parent := OutlineItem("Witnesses", 0))
        parent.children.append(OutlineItem("Statement of Mrs Almaz Kebede", 1))
    comment = Dictionary(Subtype=Name.Text, Rect=[5, 5, 25, 25], Contents="Call 0911234567", T="Hirut Bekele")
    link = Dictionary(
        Subtype=Name.Link, Rect=[5, 5, 25, 25], A=Dictionary(S=Name.URI, URI="https://example.org/secret")
    )
    pdf.pages[0].Annots = Array([comment, link])
    pdf.Root.OpenAction = Dictionary(S=Name.JavaScript, JS="'secret'")
    released = release(pdf)
    assert "Dawit" not in released.text
    with pikepdf.open(released.path) as out, out.open_outline() as outline:
        assert out.check_pdf_syntax() == []
        assert dict(out.docinfo) == {"/Title": "The case of Mrs [person 2]"}
        assert set(out.Root.keys()) == {"/Type", "/Pages", "/Outlines"}
        assert [str(one.Contents) for one in out.pages[0].Annots] == ["Call [phone 1]"]
        (child,) = outline.root[0].children
        assert (child.title, child.destination[0]) == ("Statement of Mrs [person 2]", out.pages[1].obj)


def test_an_account_s_name_is_no_person(release, make, without_ocr):
    pdf = make.pdf(make.line("The Administrator of the estate agreed."))
    pdf.docinfo["/Author"] = "Administrator"
    assert release(pdf).text == "The Administrator of the estate agreed."


@pytest.mark.parametrize("has_appearance", [True, False])
def test_a_form_field_becomes_part_of_the_page(release, make, has_appearance, without_ocr):
    pdf = make.pdf(make.line("Applicant:"))
    value = "Mrs Almaz Kebede, a nurse"
    field = pdf.make_indirect(
        Dictionary(Subtype=Name.Widget, FT=Name.Tx, T="name", V=value, Rect=[90, 155, 290, 175], F=4)
    )
    if has_appearance:
        shape = {"Subtype": Name.Form, "BBox": [0, 0, 200, 20], "Resources": pdf.pages[0].Resources}
        field.AP = Dictionary(N=pdf.make_stream(make.line(value, 5, 2).encode(), **shape))
    pdf.pages[0].Annots, pdf.Root.AcroForm = Array([field]), Dictionary(Fields=[field])
    released = release(pdf)
    assert released.text == "Applicant: Mrs [person 1], a nurse"
    assert released.picture(72).crop((90, 25, 290, 45)).convert("L").getextrema()[0] < 128


@pytest.mark.parametrize(("objects", "names"), [("remove", [".txt"]), ("keep", [".txt", ".bin"])])
def test_attachments(release, make, objects, names, without_ocr):
    pdf = make.pdf(make.line(make.SENTENCE))
    pdf.attachments["Almaz.txt"] = b"Almaz Kebede lives here."
    pdf.attachments["z.bin"] = bytes(range(256))
    released = release(pdf, objects=objects)
    with pikepdf.open(released.path) as out:
        files = list(out.attachments.values())
        assert [file.filename for file in files] == [f"attachment-{n}{name}" for n, name in enumerate(names, 1)]
        assert files[0].get_file().read_bytes() == b"[person 1] lives here."
    assert any(what == "file that can't be read" for what, _, _ in released.notes)


def test_a_file_that_opens_without_a_password_is_read(release, make, without_ocr):
    data = make.saved(make.pdf(make.line(make.SENTENCE)), encryption=pikepdf.Encryption(owner="owner", user=""))
    assert release(data).text == CLEAN


def test_threads_give_the_same_bytes(tmp_path, make, without_ocr):
    source, anonymizer = tmp_path / "in.pdf", Anonymizer()
    make.pdf(*[make.line(make.SENTENCE)] * 3).save(source)
    targets = [tmp_path / f"{n}.pdf" for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(anonymizer.anonymize_file, [source] * 4, targets))
    assert len({target.read_bytes() for target in targets}) == 1


COLOURS = {
    "text": ("0 0 1 rg BT /F 90 Tf 20 40 Td (I) Tj ET", (0, 0, 255)),
    "dark rule": ("0 0 0.6 rg 20 69 200 2 re f", (0, 0, 153)),
    "pale tint": ("1 1 0.85 rg 20 50 200 40 re f", (255, 255, 217)),
    "grey": ("0.6 g 20 50 200 40 re f", (153, 153, 153)),
}


@pytest.mark.parametrize(("content", "colour"), COLOURS.values(), ids=COLOURS)
def test_a_little_colour_at_the_foot_of_a_large_page_stays(release, make, content, colour, without_ocr):
    released = release(make.pdf(make.line(make.SENTENCE, 800) + content, size=(595, 842)))
    assert released.text.startswith("The witness Mrs [person 1] signed the statement.")
    assert released.picture(288).getpixel((4 * 33, 4 * (842 - 70))) == pytest.approx(colour, abs=30)


def test_a_name_drawn_as_small_squares_among_rules_is_read(release, make, with_ocr):
    letters = make.picture("Please call Mr Dawit Alemu today.", size=(240, 60), dpi=200)
    dots = [(x, y) for y in range(letters.height) for x in range(letters.width) if letters.getpixel((x, y)) < 128]
    squares = "".join(f"{x} {letters.height - y} 1 1 re f " for x, y in dots)
    rules = "10 10 380 180 re S 10 140 m 390 140 l S "
    released = release(make.pdf(rules + make.line("The hearing was closed.") + "0.36 0 0 0.36 20 40 cm " + squares))
    assert released.text == "The hearing was closed. Please call Mr [person 1] today."


def test_a_volume_numbers_each_decision_and_joins_a_name_across_its_pages(make, release):
    def page(number, *lines):
        footer = make.line(f"Reports of the Registry - {number}", y=12, size=8)
        return "".join(make.line(text, y=180 - 15 * row) for row, text in enumerate(lines)) + footer

    pages = [
        page(1, "Case No. 11", "Applicant: Ruth Lockyer", "She says that the house was sold to her by Owen"),
        page(2, "Tarrant in the spring, and that he was paid in full."),
        page(3, "Case No. 12", "Applicant: Neil Ormerod", "He says that he rented the shop from Mary Cole."),
    ]
    edits = release(make.pdf(*pages), find_decisions=True).result.edits
    persons = [edit.replacement[-2] for edit in edits if edit.type == "PERSON"]
    assert persons[:5] == ["1", "2", "2", "1", "2"]
