import io
import itertools
import zlib
from contextlib import closing
from functools import cache

import pikepdf
import pypdfium2
import pytest
import yaml
from pikepdf import Dictionary, Name

from sewir import Anonymizer, Policy
from sewir.documents.formats.scans import ocr
from sewir.documents.formats.scans.tesseract import Tesseract


@cache
def _anonymizer(packs=(), **keys):
    return Anonymizer(Policy.load("default").model_copy(update=keys), "numbered", packs=packs)


class Released:
    def __init__(self, path, result):
        self.path, self.result = path, result
        self.notes = {(note.what, note.action, note.check) for note in result.notes}

    @property
    def text(self):
        with closing(pypdfium2.PdfDocument(self.path)) as document:
            return " ".join(word for page in document for word in page.get_textpage().get_text_range().split())

    def picture(self, dpi=200):
        with closing(pypdfium2.PdfDocument(self.path)) as document:
            return document[0].render(dpi / 72).to_pil().convert("RGB")

    @property
    def seen(self):
        return " ".join(ocr.text_of(self.picture()).split())


class Maker:
    """Small PDFs in Helvetica, on a page of 400 by 200 points."""

    SENTENCE = "The witness Mrs Almaz Kebede signed the statement."

    @staticmethod
    def line(text, y=160, x=20, size=12):
        return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n"

    @staticmethod
    def pdf(*contents, size=(400, 200), font="/Helvetica", images=()):
        pdf = pikepdf.new()
        fonts = Dictionary(F=Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name(font)))
        objects = Dictionary()
        for n, image in enumerate(images):
            shape = {"Width": image.width, "Height": image.height, "BitsPerComponent": 8, "Filter": Name.FlateDecode}
            pixels = zlib.compress(image.convert("L").tobytes())
            objects[f"/I{n}"] = pdf.make_stream(pixels, Subtype=Name.Image, ColorSpace=Name.DeviceGray, **shape)
        for content in contents:
            page = pdf.add_blank_page(page_size=size)
            page.Contents, page.Resources = pdf.make_stream(content.encode()), Dictionary(Font=fonts, XObject=objects)
        return pdf

    @staticmethod
    def saved(pdf, **options):
        pdf.save(stream := io.BytesIO(), **options)
        return stream.getvalue()

    def picture(self, *lines, dpi=200, size=(400, 200)):
        content = "".join(self.line(line, size[1] - 40 - 20 * n) for n, line in enumerate(lines))
        return self.drawn(content, dpi, size)

    def drawn(self, content, dpi=200, size=(400, 200)):
        with closing(pypdfium2.PdfDocument(self.saved(self.pdf(content, size=size)))) as document:
            return document[0].render(dpi / 72).to_pil().convert("L")


@pytest.fixture
def make():
    return Maker()


@pytest.fixture
def release(tmp_path):
    """Takes a PDF or a file's bytes, and the keys of a policy."""
    numbers = itertools.count()

    def run(file, suffix=".pdf", **keys):
        source, target = tmp_path / f"in{suffix}", tmp_path / f"out{next(numbers)}{suffix}"
        source.write_bytes(file if isinstance(file, bytes) else Maker.saved(file))
        return Released(target, _anonymizer(**keys).anonymize_file(source, target))

    return run


@pytest.fixture
def amharic_pack(root, tmp_path):
    """Makes a copy of the Amharic pack with other keys in its pack.yaml, and returns its folder."""

    def copy(**keys):
        source, folder = root / "langs/amharic", tmp_path / "pack"
        folder.mkdir()
        for path in source.iterdir():
            if path.name != "pack.yaml":
                (folder / path.name).symlink_to(path)
        declaration = yaml.safe_load((source / "pack.yaml").read_text("utf-8")) | keys
        (folder / "pack.yaml").write_text(yaml.safe_dump(declaration, sort_keys=False))
        return folder

    return copy


@pytest.fixture
def with_ocr():
    if not Tesseract().is_installed():
        pytest.skip("Tesseract is not installed with amh and eng")


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setenv("PATH", "")
