"""Embedded files: anonymized where they can be read, and otherwise removed or kept as the policy says."""

import io
from functools import partial

from sewir.documents.formats import kinds
from sewir.documents.formats.office.archive import Archive
from sewir.documents.formats.office.package import Package
from sewir.documents.formats.office.part import Part
from sewir.documents.formats.office.texts import Texts
from sewir.documents.formats.office.xml import local
from sewir.documents.formats.source import ReadOptions, Source
from sewir.errors import InputError
from sewir.values import Note

KINDS = frozenset({"package", "oleobject", "afchunk"})

_READABLE = {"htm": "html", "html": "html", "xhtml": "html", "txt": "txt", "mht": "eml"}
_PROGRAMS = {kinds.WORD: "Word.Document.12", kinds.EXCEL: "Excel.Sheet.12", kinds.POWERPOINT: "PowerPoint.Show.12"}


def read_objects(package: Package, texts: Texts, options: ReadOptions) -> None:
    """Add the text of each embedded file, or else remove or keep that file."""
    unread, converted = [], {}
    for number, part in enumerate(package.parts(*KINDS), 1):
        is_text = part.kind == "afchunk"  # Word shows such a file as part of the body
        place = f"{'inserted text' if is_text else 'embedded object'} {number}"
        part.relationships.clear()
        kind = kinds.binary_kind(io.BytesIO(part.data))
        if source := _open(part, kind, package, options):
            write = part.replace
            if kind and kind.written in kinds.OFFICE and (kind.filter or f".{part.suffix}" not in kind.suffixes):
                converted[part] = kind = kind.written
                media_type = kinds.OFFICE[kind] + ".main+xml" * is_text
                write = partial(part.replace, suffix=kind.suffixes[0][1:], content_type=media_type)
            texts.inner(source, place, write, is_shown=is_text)
            texts.notes.append(Note(place, "embedded file", "anonymized"))
        elif is_text:
            raise InputError(
                f"{options.name} has text inserted in a format that can't be read: open it in Word and save it again"
            )
        elif options.objects == "keep":
            texts.notes.append(Note(place, "embedded object", "kept", check=True))
        else:
            unread.append(part)
            texts.notes.append(Note(place, "embedded object", "removed"))
    package.drop(*unread)
    for part in package.parts() if converted else ():
        _follow_conversions(part, converted)


def _follow_conversions(part: Part, converted: dict[Part, kinds.Kind]) -> None:
    """Declare each converted object as the package that it now is, and name the program that opens it."""
    objects = [one for one in part.relationships.values() if one.part in converted and one.kind != "afchunk"]
    for relationship in objects:
        relationship.type = f"{relationship.type.rpartition('/')[0]}/package"
    for element, _, relationship_id in part.references() if objects else ():
        if (target := part.target(relationship_id)) and target in converted:
            for key in (key for key in element.attrib if local(key).lower() == "progid"):
                element.set(key, _PROGRAMS[converted[target]])


def _open(part: Part, kind: kinds.Kind | None, package: Package, options: ReadOptions) -> Source | None:
    suffix = kind.suffixes[0][1:] if kind and kind.written in kinds.OFFICE else _READABLE.get(part.suffix)
    if not suffix:
        return None
    data = part.data
    try:
        size = Archive(io.BytesIO(data), options.name, options.depth + 1).size if data.startswith(b"PK") else 0
    except InputError:
        return None
    package.archive.count(size)
    package.archive.count_xml(size // 2)
    try:
        return options.open_inner(data, f"object.{suffix}", options)
    except InputError:
        return None
