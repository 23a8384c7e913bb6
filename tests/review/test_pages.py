import io
import json

import numpy as np
import pikepdf
import pytest
from pikepdf import Dictionary, Name
from PIL import Image

from sewir.documents.formats import image
from sewir.documents.formats.pdf.pages import PageReader
from sewir.documents.formats.scans.tesseract import Tesseract
from sewir.documents.release.report import entry_of
from sewir.errors import InputError
from sewir.review.corrections import BlackOut, History, PutBack, Reject
from sewir.review.draft import ReviewDraft
from sewir.review.exports import training_lines
from sewir.review.preview import preview_of
from sewir.review.review import Review

LINES = [
    "The witness Mrs Almaz Kebede signed the statement.",
    "The safe opens with the word marmalade.",
    "That is all.",
]
SECOND_LINE = BlackOut(page=1, left=0.02, top=0.32, right=0.9, bottom=0.44)


def _refuse(*arguments):
    raise AssertionError("read again")


def test_a_box_takes_the_pixels_and_the_text_under_it(reviewer, monkeypatch):
    review = reviewer.open(reviewer.pdf(LINES, ["Mrs Almaz Kebede then left."]), "statement.pdf")
    monkeypatch.setattr(PageReader, "read", _refuse)
    boxed = review.corrected(SECOND_LINE)
    released = reviewer.released(boxed)
    assert "marmalade" in reviewer.pdf_text(reviewer.released(review))
    assert (
        reviewer.pdf_text(released)
        == "The witness Mrs [person 1] signed the statement. That is all. Mrs [person 1] then left."
    )
    picture, shown = reviewer.pdf_picture(released), boxed.picture(reviewer.data, 0).convert("L")
    assert picture.crop(SECOND_LINE.area.on(picture.size).grown(-2)).getextrema() == (0, 0)
    assert abs(np.asarray(picture.resize(shown.size), int) - np.asarray(shown, int)).mean() < 2
    assert "marmalade" not in "".join(training_lines(boxed))
    before, after = preview_of(review).pages, preview_of(boxed).pages
    assert before[0].digest != after[0].digest and before[1].digest == after[1].digest


def test_a_sentence_that_a_page_cuts_is_shown_once(reviewer):
    pages = ["The court then heard the next witness, who was Mrs Almaz"], ["Kebede, and she spoke of the parrot."]
    review = reviewer.hide(reviewer.open(reviewer.pdf(*pages), "Almaz Kebede.pdf"), "parrot", "OTHER")
    assert review.draft.layout.text.count("witness") == 1
    text = reviewer.pdf_text(reviewer.released(review))
    assert text == " ".join(review.result.text.split()[:-2]) and not {"Almaz", "Kebede,", "parrot."} & {*text.split()}
    assert reviewer.release.public_name == "person-1.pdf"


def test_a_finding_has_its_place_on_the_page(reviewer):
    preview = preview_of(reviewer.open(reviewer.pdf(["Nothing is here."], LINES), "statement.pdf"))
    (area,) = [spot.area for spot in preview.pages[1].spots if spot.start == preview.text.index("Almaz")]
    assert (area.left * 400, area.right * 400, area.bottom * 200) == pytest.approx((111, 189, 41), abs=4)


@pytest.mark.skipif(not Tesseract().is_installed(), reason="Tesseract is not installed with amh and eng")
def test_a_scan_is_read_once(reviewer, monkeypatch):
    reviewer.pdf_picture(reviewer.pdf(LINES), dpi=200).save(scan := io.BytesIO(), "PNG")
    review = reviewer.open(scan.getvalue(), "scan.png")
    monkeypatch.setattr(image, "recognize", _refuse)
    review = reviewer.hide(review, "statement", "OTHER").corrected(SECOND_LINE)
    released, original = (
        Image.open(io.BytesIO(reviewer.released(review))),
        review.picture(reviewer.data, 0, original=True),
    )
    assert released.tobytes() == review.picture(reviewer.data, 0).tobytes() != original.tobytes()
    assert released.crop(SECOND_LINE.area.on(released.size)).getextrema() == (0, 0)


def _release_stored(reviewer, anonymizer, folder):
    draft, history = (folder / "draft.json").read_bytes(), (folder / "history.json").read_bytes()
    reviewer.data = (folder / "input.pdf").read_bytes()
    return reviewer.released(Review(anonymizer, ReviewDraft.load(draft), History.load(history)))


def test_a_review_of_format_1_means_the_same_without_any_model(reviewer, root, monkeypatch):
    anonymizer = reviewer.open("Nothing is here.").anonymizer
    monkeypatch.setattr("sewir.models.onnx_network.Network._run", _refuse)
    released = _release_stored(reviewer, anonymizer, root / "tests" / "fixtures" / "review-1")
    assert reviewer.pdf_text(released) == "Mrs [person 1] met Mr Tom Ashby in [organisation 1]. The [person 1] left."


@pytest.mark.skipif(not Tesseract().is_installed(), reason="Tesseract is not installed with amh and eng")
def test_one_erased_region_is_put_back_and_erased_again(reviewer):
    review = reviewer.open(reviewer.signed_pdf(), "signed.pdf")
    preview = preview_of(review)
    assert [(one.place, one.detail) for one in preview.doubts if one.kind == "note"] == [
        ("page 1", "unread ink: erased")
    ]
    (right,) = [number for number, one in enumerate(preview.pages[0].regions) if one.area.left > 0.5]
    back = review.corrected(PutBack(page=1, region=right))
    again = back.corrected(PutBack(page=1, region=right, is_back=False))
    assert [reviewer.signatures_in(reviewer.released(one)) for one in (review, again, back)] == [[False] * 2] * 2 + [
        [False, True]
    ]
    assert "put back by the reviewer" in {note.action for note in reviewer.release.result.notes}
    assert review.digest == again.digest != back.digest
    assert preview_of(back).pages[0].digest != preview.pages[0].digest
    for page, region in (1, 2), (2, 0), (0, 0):
        with pytest.raises(InputError, match="no erased region"):
            review.corrected(PutBack(page=page, region=region))


def test_a_review_of_format_2_erases_the_same_without_ocr(reviewer, root, monkeypatch):
    anonymizer = reviewer.open("Nothing is here.").anonymizer
    monkeypatch.setattr(PageReader, "read", _refuse)
    released = _release_stored(reviewer, anonymizer, root / "tests" / "fixtures" / "review-2")
    assert reviewer.pdf_text(released) == "The witness Mrs [person 1] signed."
    assert reviewer.signatures_in(released) == [True, False]


def test_a_review_of_format_3_keeps_its_details_and_flags(reviewer, root):
    anonymizer, folder = reviewer.open("Nothing is here.").anonymizer, root / "tests" / "fixtures" / "review-3"
    assert reviewer.pdf_text(_release_stored(reviewer, anonymizer, folder)) == "Mrs [person 1] is ill."
    assert [flag.hidden for flag in reviewer.release.result.flags] == [True]
    assert entry_of(reviewer.release, with_values=False)["by_detail"] == {"patient, from line 1": 1}
    review = Review(anonymizer, ReviewDraft.load((folder / "draft.json").read_bytes()))
    assert [entity.detail for entity in preview_of(review).entities] == ["patient, from line 1"]
    assert [entity.detail for entity in preview_of(review.corrected(Reject(entity=1))).entities] == [""]


def test_a_flag_of_format_2_learns_whether_its_words_are_hidden(root):
    stored = json.loads((root / "tests" / "fixtures" / "review-2" / "draft.json").read_bytes())
    reasons = "unread: Somali", "hidden, but perhaps no name", "kept, but perhaps a name"
    stored["flags"] = [{"start": at, "end": at + 1, "reason": reason} for at, reason in enumerate(reasons)]
    assert [flag.hidden for flag in ReviewDraft.load(json.dumps(stored).encode()).flags] == [True, True, False]


def test_a_form_is_flattened_without_a_copy_on_disk(reviewer, monkeypatch):
    with pikepdf.open(io.BytesIO(reviewer.pdf(["The applicant is:"]))) as pdf:
        field = Dictionary(
            Subtype=Name.Widget, FT=Name.Tx, T="name", V="Mrs Almaz Kebede", Rect=[20, 90, 290, 110], F=4
        )
        pdf.pages[0].Annots = [field := pdf.make_indirect(field)]
        pdf.Root.AcroForm = Dictionary(Fields=[field])
        pdf.save(form := io.BytesIO())
    monkeypatch.delattr("tempfile.TemporaryFile")
    assert reviewer.pdf_text(reviewer.released(reviewer.open(form.getvalue()))) == "The applicant is: Mrs [person 1]"


def test_a_draft_is_stored_under_the_keys_of_format_3(reviewer):
    stored = json.loads(reviewer.open("Nothing is here.").draft.dump())
    assert (stored["format"], stored["stays"], "protected" in stored) == (3, [], False)
