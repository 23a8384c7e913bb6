import html
import io
import re
import zipfile
from functools import cache

import pytest
from lxml import etree

from sewir import Anonymizer, Policy

OFFICE = "http://schemas.openxmlformats.org"
NAMESPACES = {
    "w": f"{OFFICE}/wordprocessingml/2006/main",
    "r": f"{OFFICE}/officeDocument/2006/relationships",
    "m": f"{OFFICE}/officeDocument/2006/math",
    "a": f"{OFFICE}/drawingml/2006/main",
    "c": f"{OFFICE}/drawingml/2006/chart",
    "wp": f"{OFFICE}/drawingml/2006/wordprocessingDrawing",
    "mc": f"{OFFICE}/markup-compatibility/2006",
    "v": "urn:schemas-microsoft-com:vml",
    "o": "urn:schemas-microsoft-com:office:office",
}
DECLARED = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())


@cache
def _anonymizer(style, **policy):
    return Anonymizer(Policy(**policy) if policy else "default", style)


class Released:
    def __init__(self, path, result):
        self.path, self.result = path, result
        with zipfile.ZipFile(path) as archive:
            self.parts = {name: archive.read(name) for name in archive.namelist()}
        self.root = etree.fromstring(self.parts["word/document.xml"])
        self.notes = {(note.what, note.action) for note in result.notes}

    def find(self, path):
        return self.root.xpath(path, namespaces=NAMESPACES)

    @property
    def paragraphs(self):
        return ["".join(one.xpath(".//w:t/text()", namespaces=NAMESPACES)) for one in self.find("//w:p")]

    @property
    def everything(self):
        """Each part's name and content, with its tags and without."""
        raw = "\n".join(f"{name} {data.decode(errors='ignore')}" for name, data in self.parts.items())
        return html.unescape(raw + re.sub("<[^>]*>", "", raw))


class Word:
    """Makes a document of some markup, and releases it."""

    def __init__(self, folder):
        self.folder = folder

    @staticmethod
    def run(text, properties="", tag="t"):
        return f'<w:r><w:rPr>{properties}</w:rPr><w:{tag} xml:space="preserve">{html.escape(text)}</w:{tag}></w:r>'

    def paragraph(self, text, properties=""):
        return f"<w:p>{self.run(text, properties)}</w:p>"

    @staticmethod
    def part(tag, content):
        return f"<{tag} {DECLARED}>{content}</{tag}>"

    def entries(self, body, parts=(), links=(), top=()):
        """A part is a kind, a name and a content; a link is a kind and an address. Ids count from p0 and l0."""

        def listing(parts, links=()):
            listed = [f'Id="p{n}" Type="{NAMESPACES["r"]}/{p[0]}" Target="/{p[1]}"' for n, p in enumerate(parts)]
            for number, (kind, address) in enumerate(links):
                listed += [f'Id="l{number}" Type="{NAMESPACES["r"]}/{kind}" Target="{address}" TargetMode="External"']
            entries = "".join(f"<Relationship {one}/>" for one in listed)
            return f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{entries}</Relationships>'

        main = "officeDocument", "word/document.xml", self.part("w:document", f"<w:body>{body}</w:body>")
        main_type = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
        return {
            "[Content_Types].xml": f'<Types xmlns="{OFFICE}/package/2006/content-types">'
            f'<Override PartName="/word/document.xml" ContentType="{main_type}"/></Types>',
            "_rels/.rels": listing([main, *top]),
            "word/_rels/document.xml.rels": listing(parts, links),
        } | {name: content for _, name, content in (main, *parts, *top)}

    @staticmethod
    def zipped(entries):
        with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in entries.items():
                archive.writestr(name, content)
        return stream.getvalue()

    def release_bytes(self, data, style=None, keep=(), **policy):
        source, target = self.folder / "in.docx", self.folder / "out.docx"
        source.write_bytes(data)
        return Released(target, _anonymizer(style, **policy).anonymize_file(source, target, keep=keep))

    def release(self, body, parts=(), links=(), top=(), **options):
        return self.release_bytes(self.zipped(self.entries(body, parts, links, top)), **options)


@pytest.fixture
def word(tmp_path):
    return Word(tmp_path)
