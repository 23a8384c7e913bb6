"""Handles embedded files and pictures: they are anonymized where possible, else removed or kept as the policy says."""

import io
from collections.abc import Iterator
from functools import partial

from PIL import Image

from sewir.documents.formats import kinds
from sewir.documents.formats.office.archive import Archive
from sewir.documents.formats.office.package import Package, Part
from sewir.documents.formats.office.texts import Texts
from sewir.documents.formats.office.xml import local
from sewir.documents.formats.pictures import MOST_PIXELS, readable_as, without_metadata
from sewir.documents.formats.source import ReadOptions, Source
from sewir.errors import InputError
from sewir.values import Note

OBJECT_KINDS = frozenset({"package", "oleobject", "afchunk"})

_READABLE = {"htm": "html", "html": "html", "xhtml": "html", "txt": "txt", "mht": "eml"}
_PROGRAMS = {kinds.WORD: "Word.Document.12", kinds.EXCEL: "Excel.Sheet.12", kinds.POWERPOINT: "PowerPoint.Show.12"}

_METAFILES = {"emf", "wmf", "emz", "wmz"}
_OBJECTS = {"object", "objectPr", "controlPr", "oleObj", "zmPr"}


def read_objects(package: Package, texts: Texts, options: ReadOptions) -> None:
    """Add the text of each embedded file, or else remove or keep that file."""
    unread, converted = [], {}
    for number, part in enumerate(package.parts(*OBJECT_KINDS), 1):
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
    objects = [link for link in part.relationships.values() if link.part in converted and link.kind != "afchunk"]
    for relationship in objects:
        relationship.type = f"{relationship.type.rpartition('/')[0]}/package"
    for element, _, relationship_id in part.references() if objects else ():
        if (target := part.target(relationship_id)) and target in converted:
            for key in (key for key in element.attrib if local(key).lower() == "progid"):
                element.set(key, _PROGRAMS[converted[target]])


def _open(part: Part, kind: kinds.Kind | None, package: Package, options: ReadOptions) -> Source | None:
    """Return an embedded file as a source, or None if it can't be read. Its size counts towards the outer limits."""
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


def read_pictures(package: Package, texts: Texts, options: ReadOptions) -> None:
    """Read each picture by OCR, keep it or replace it with a blank, as the policy says."""
    previews = set(_previews(package)) if options.pictures != "remove" else set()
    for number, part in enumerate(package.parts("image"), 1):
        place = f"picture {number}"
        part.relationships.clear()
        if options.pictures == "read" and part not in previews and _read_picture(part, texts, options, place):
            texts.notes.append(Note(place, "picture", "read by OCR", check=True))
        elif options.pictures == "keep" and part not in previews and _keep_picture(part):
            texts.notes.append(Note(place, "picture", "kept", check=True))
        else:
            # A faint patch keeps the layout, and hides no text that lay under a stamp.
            part.replace(_png(Image.new("RGBA", (8, 8), (128, 128, 128, 48))), "png", "image/png")
            texts.notes.append(Note(place, "picture", "removed"))


def _previews(package: Package) -> Iterator[Part]:
    """Yield the pictures of embedded objects and of zooms to slides, which show these as they were."""
    for part in package.parts():
        if pictures := part.related("image"):
            if part.kind == "vmldrawing":
                yield from (picture for picture in pictures if picture.suffix in _METAFILES)
            for element, _, relationship_id in part.references():
                is_of_object = any(local(holder.tag) in _OBJECTS for holder in (element, *element.iterancestors()))
                if is_of_object and (target := part.target(relationship_id)):
                    yield target


def _read_picture(part: Part, texts: Texts, options: ReadOptions, place: str) -> bool:
    """Add a picture's text, and tell whether it could be read."""
    data = part.data
    suffix = readable_as(data)
    if not suffix and not (data := _as_png(data)):
        return False
    suffix = suffix or "png"
    try:
        source = options.open_inner(data, f"picture.{suffix}", options)
    except InputError:
        return False
    texts.inner(source, place, lambda written: part.replace(written, suffix, f"image/{suffix}"), is_shown=True)
    return True


def _keep_picture(part: Part) -> bool:
    """Remove a picture's metadata, and tell whether it can be kept."""
    data = part.data
    if (suffix := readable_as(data)) in ("png", "jpeg"):
        part.replace(without_metadata(data), suffix, f"image/{suffix}")
    elif part.suffix not in _METAFILES:
        if not (data := _as_png(data)):
            return False
        part.replace(data, "png", "image/png")
    return True


def _as_png(data: bytes) -> bytes:
    """Return the first frame's pixels as a PNG, or no bytes if they can't be read."""
    try:
        with Image.open(io.BytesIO(data), formats=("GIF", "BMP", "TIFF", "WEBP")) as image:
            if image.width * image.height > MOST_PIXELS:
                return b""
            return _png(Image.frombytes("RGBA", image.size, image.convert("RGBA").tobytes()))
    except Exception:  # Pillow's decoders raise errors of many kinds
        return b""


def _png(image: Image.Image) -> bytes:
    image.save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()
