"""Embedded files: anonymized where they can be read, and otherwise removed or kept as the policy says."""

import io

from sewir.errors import InputError
from sewir.formats.office.archive import Archive
from sewir.formats.office.package import Package
from sewir.formats.office.part import Part
from sewir.formats.office.texts import Texts
from sewir.formats.source import Reading, Source
from sewir.values import Note

KINDS = frozenset({"package", "oleobject", "afchunk"})

_READABLE = {"docx": "docx", "xlsx": "xlsx", "htm": "html", "html": "html", "xhtml": "html", "txt": "txt", "mht": "eml"}


def read_objects(package: Package, texts: Texts, reading: Reading) -> None:
    unread = []
    for number, part in enumerate(package.parts(*KINDS), 1):
        is_text = part.kind == "afchunk"  # Word shows such a file as part of the body
        place = f"{'inserted text' if is_text else 'embedded object'} {number}"
        part.relationships.clear()
        if source := _open(part, package, reading):
            texts.inner(source, place, part.replace, is_shown=is_text)
            texts.notes.append(Note(place, "embedded file", "anonymized"))
        elif is_text:
            raise InputError(
                f"{reading.name} has text inserted in a format that can't be read: open it in Word and save it again"
            )
        elif reading.objects == "keep":
            texts.notes.append(Note(place, "embedded object", "kept", check=True))
        else:
            unread.append(part)
            texts.notes.append(Note(place, "embedded object", "removed"))
    package.drop(*unread)


def _open(part: Part, package: Package, reading: Reading) -> Source | None:
    suffix = "docx" if part.content_type.endswith("document.main+xml") else _READABLE.get(part.suffix)
    if not suffix:
        return None
    data = part.data
    try:
        size = Archive(io.BytesIO(data), reading.name, reading.depth + 1).size if data.startswith(b"PK") else 0
    except InputError:
        return None
    package.archive.count(size)
    package.archive.count_xml(size // 2)
    try:
        return reading.open_inner(data, f"object.{suffix}", reading)
    except InputError:
        return None
