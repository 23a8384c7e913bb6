import io
from contextlib import closing
from functools import cache

import docx
import pikepdf
import pypdfium2
import pytest
from pikepdf import Dictionary, Name

from sewir import Anonymizer
from sewir.documents.release.targets import MemoryTarget
from sewir.review.corrections import Hide
from sewir.review.draft import ReviewDraft, read_draft
from sewir.review.review import Review


@cache
def _anonymizer(policy, style):
    return Anonymizer(policy, style)


class Reviewer:
    """Makes files, and reviews them as a server does: from what was stored."""

    def open(self, data, name="", policy="default", style="numbered", **given):
        self.data = data.encode() if isinstance(data, str) else data
        anonymizer = _anonymizer(policy, style)
        return Review(anonymizer, ReviewDraft.load(read_draft(anonymizer, self.data, name, **given).dump()))

    def released(self, review):
        self.release = review.release(self.data, memory := MemoryTarget())
        return memory.data

    @staticmethod
    def entity(review, value):
        text = review.draft.layout.text
        return next(one.entity for one in review.state.findings if text[one.start : one.end] == value)

    @staticmethod
    def hide(review, words, kind="PERSON"):
        start = review.draft.layout.text.index(words)
        return review.corrected(Hide(start=start, end=start + len(words), type=kind))

    @staticmethod
    def docx(*paragraphs):
        document = docx.Document()
        for paragraph in paragraphs:
            document.add_paragraph(paragraph)
        document.save(stream := io.BytesIO())
        return stream.getvalue()

    @staticmethod
    def docx_text(data):
        return "\n".join(paragraph.text for paragraph in docx.Document(io.BytesIO(data)).paragraphs)

    @staticmethod
    def pdf(*pages):
        """Pages of 400 by 200 points. Their lines begin 20 from the left, at 40, 80 and 120 from the top."""
        pdf = pikepdf.new()
        fonts = Dictionary(F=Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica))
        for lines in pages:
            content = "".join(f"BT /F 12 Tf 20 {160 - 40 * n} Td ({line}) Tj ET\n" for n, line in enumerate(lines))
            page = pdf.add_blank_page(page_size=(400, 200))
            page.Contents, page.Resources = pdf.make_stream(content.encode()), Dictionary(Font=fonts)
        pdf.save(stream := io.BytesIO(), deterministic_id=True)
        return stream.getvalue()

    def signed_pdf(self):
        """One line of text, and two drawn signatures: in the left half of the page, and in the right half."""
        with pikepdf.open(io.BytesIO(self.pdf(["The witness Mrs Almaz Kebede signed."]))) as pdf:
            for left in 40, 260:
                loops = " ".join(f"{x + 30} 90 {x - 20} 80 {x + 9} {40 + x % 7} c" for x in range(left, left + 60, 9))
                pdf.pages[0].contents_add(f"{left} 40 m {loops} S".encode())
            pdf.save(stream := io.BytesIO(), deterministic_id=True)
        return stream.getvalue()

    def signatures_in(self, data):
        """Whether each of the two is on a page."""
        picture = self.pdf_picture(data, dpi=72)
        return [picture.crop((left, 150, left + 80, 162)).getextrema()[0] < 200 for left in (40, 260)]

    @staticmethod
    def pdf_text(data):
        with closing(pypdfium2.PdfDocument(data)) as document:
            return " ".join(word for page in document for word in page.get_textpage().get_text_range().split())

    @staticmethod
    def pdf_picture(data, index=0, dpi=300):
        with closing(pypdfium2.PdfDocument(data)) as document:
            return document[index].render(dpi / 72).to_pil().convert("L")


@pytest.fixture
def reviewer():
    return Reviewer()
