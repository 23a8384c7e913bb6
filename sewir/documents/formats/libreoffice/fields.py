"""Freezes a document before LibreOffice sees it.

Whatever its settings say, LibreOffice loads some linked files. It also puts today's date and the path of its own
copy into fields, which would falsify a letter. Here such links are cut, and such fields keep their saved text.
"""

import io
import re
from collections.abc import Iterator

from sewir.documents.formats import compound
from sewir.documents.formats.office import xml
from sewir.documents.formats.office.archive import Archive, write_archive
from sewir.documents.formats.source import ReadOptions

_ADDRESS = "{http://www.w3.org/1999/xlink}href"
_OUTSIDE = re.compile(r"\s*(?:[\w+.-]+:|[/\\])|.*(?:\.|%2e){2}", re.IGNORECASE | re.DOTALL)
_WITH_LINKS = ("content.xml", "styles.xml", "meta.xml")
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_RTF_FIELD = re.compile(
    rb"(\\fldinst(?:[\s{}]|\\[a-z]++-?[0-9]*+)*+)(?:INCLUDEPICTURE|INCLUDETEXT|IMPORT|DATE|TIME|FILENAME)\b",
    re.IGNORECASE,
)
# A .doc file lists its fields as three marks of two bytes each. The second byte is the type.
_WORD_FIELD = re.compile(rb"(?<=[\x13\x93])[\x1d\x1f\x20](?=[\x14\x94].[\x15\x95][\x80-\xff])", re.DOTALL)
_WORD_INSTRUCTION = re.compile(rb"(?i)\x13 *(?:DATE|TIME|FILENAME)")
_QUOTE = b"\x23"  # a type that LibreOffice does not work out


def frozen(data: bytes, options: ReadOptions) -> bytes:
    """Return a file whose links and fields LibreOffice leaves alone. An unknown field shows its last result."""
    if data.startswith(compound.SIGNATURE):
        is_affected = _WORD_INSTRUCTION.search(data.replace(b"\0", b""))
        return _WORD_FIELD.sub(_QUOTE, data) if is_affected else data
    if not data.startswith(b"PK"):
        return _RTF_FIELD.sub(rb"\1UNKNOWN", data[data.index(b"{") :])
    write_archive(_entries(Archive(io.BytesIO(data), options.name, options.depth), options.name), out := io.BytesIO())
    return out.getvalue()


def _entries(archive: Archive, name: str) -> Iterator[tuple[str, bytes]]:
    for key in archive.keys:
        data = archive.read(key)
        if key.endswith(_WITH_LINKS) and b"xmlns" in data.replace(b"\0", b""):  # and so not encrypted
            root = xml.parse(data, name)
            for element in root.iterfind(f".//*[@{_ADDRESS}]"):
                if xml.local(element.tag) != "a" and _OUTSIDE.match(element.get(_ADDRESS, "")):
                    del element.attrib[_ADDRESS]
            for field in root.iter(f"{_TEXT}date", f"{_TEXT}time", f"{_TEXT}file-name"):
                if field.text:
                    field.tag = f"{_TEXT}span"
                    field.attrib.clear()
            data = xml.serialize(root)
        yield archive.name_of(key), data
