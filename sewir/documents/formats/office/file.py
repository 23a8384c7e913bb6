"""The source for a Word, Excel or PowerPoint file. Only the kinds of part that are understood are written again.

Embedded files and pictures are anonymized where possible, and else removed or kept as the policy says.
"""

import io
import re
from collections.abc import Iterator, Set
from functools import partial
from typing import BinaryIO

from PIL import Image

from sewir.documents.formats import kinds
from sewir.documents.formats.kinds import EXCEL, OFFICE, POWERPOINT, WORD
from sewir.documents.formats.office import drawings
from sewir.documents.formats.office.archive import Archive
from sewir.documents.formats.office.collector import SegmentCollector
from sewir.documents.formats.office.fonts import convert_legacy_fonts, theme_fonts
from sewir.documents.formats.office.package import Package, Part, Relationship
from sewir.documents.formats.office.xml import DRAWING, local
from sewir.documents.formats.pictures import MOST_PIXELS, readable_as, without_metadata
from sewir.documents.formats.source import ReadOptions, Source, within
from sewir.errors import InputError
from sewir.structure.changes import Changes
from sewir.structure.layout import Segment, Segments
from sewir.values import Note

_PROPERTIES = frozenset({"coreproperties", "extendedproperties"})
_OBJECT_KINDS = frozenset({"package", "oleobject", "afchunk"})
_BINARY = _OBJECT_KINDS | {"image"}
_SHARED = _PROPERTIES | drawings.KINDS | _BINARY | {"officedocument"}
_REMOVED = {
    "thumbnail": "thumbnail",
    "customproperties": "custom properties",
    "customxml": "custom XML",
    "origin": "digital signature",
    "vbaproject": "macros",
    "control": "ActiveX control",
    "printersettings": "printer settings",
    "font": "embedded font",
    "people": "list of reviewers",
    "glossarydocument": "building blocks",
    "tags": "tags",
    **dict.fromkeys(("audio", "video", "media"), "sound or video"),
}
_NO_PROPERTIES = re.compile(rb"<Properties [^<>]*+(?:(?<=/)>|></Properties>)")  # LibreOffice writes such a part
_PLAIN_TYPES = {
    "application/vnd.ms-word.document.macroenabled.main+xml": OFFICE[WORD],
    "application/vnd.ms-excel.sheet.macroenabled.main+xml": OFFICE[EXCEL],
    "application/vnd.ms-powerpoint.presentation.macroenabled.main+xml": OFFICE[POWERPOINT],
    "application/vnd.ms-powerpoint.slideshow.macroenabled.main+xml": OFFICE[POWERPOINT],
    "application/vnd.openxmlformats-officedocument.presentationml.slideshow.main+xml": OFFICE[POWERPOINT],
    "application/vnd.openxmlformats-officedocument.presentationml.template.main+xml": OFFICE[POWERPOINT],
}

_PERSONS = {"creator", "lastModifiedBy", "Manager"}
_HARMLESS = {"Application", "AppVersion"}  # LibreOffice lays a file out by the program that wrote it


_READABLE = {"htm": "html", "html": "html", "xhtml": "html", "txt": "txt", "mht": "eml"}
_PROGRAMS = {kinds.WORD: "Word.Document.12", kinds.EXCEL: "Excel.Sheet.12", kinds.POWERPOINT: "PowerPoint.Show.12"}

_METAFILES = {"emf", "wmf", "emz", "wmz"}
_OBJECTS = {"object", "objectPr", "controlPr", "oleObj", "zmPr"}


class OfficeFile:
    """An Office package with the segments read from it. The reader of each format fills it."""

    def __init__(self, stream: BinaryIO, options: ReadOptions) -> None:
        self.options = options
        self.package = Package(stream, options.name, options.depth)
        self.texts = SegmentCollector(options.packs)
        self._read: set[Part] = set()
        if plain := _PLAIN_TYPES.get(self.package.main.content_type.lower()):
            self.package.main.content_type = f"{plain}.main+xml"

    @property
    def segments(self) -> Segments:
        """The texts that have been read so far."""
        return self.texts.segments

    @property
    def notes(self) -> list[Note]:
        """What was removed, kept or anonymized beside the text."""
        return self.texts.notes

    def keep_only(self, kinds: Set[str]) -> None:
        """Drop all parts but those of the shared kinds and of `kinds`, and all outside links but hyperlinks."""
        removed = ["unused part"] if self.package.has_unused_parts else []
        self.package.drop(
            *(part for part in self.package.parts("customproperties") if _NO_PROPERTIES.search(part.data))
        )
        parts, seen = [self.package.top], set()
        for part in parts:
            if part.kind in _BINARY:
                part.relationships.clear()
            gone = [link for link in part.relationships.values() if not self._is_kept(link, kinds)]
            removed += map(_description, gone)
            part.drop(*gone)
            for target in (link.part for link in part.relationships.values()):
                if target and target not in seen:
                    seen.add(target)
                    parts.append(target)
        self.texts.notes += [Note("file", what, "removed") for what in dict.fromkeys(removed)]

    def read_drawings(self, part: Part, place: str) -> None:
        """Read the shapes of a part whose paragraphs have been read."""
        self._read.add(part)
        drawings.read_drawings(part, self.texts, place)

    def read_figure(self, part: Part, place: str, font: str, *, is_shown: bool = True) -> None:
        """Read a chart, a diagram or any other part's drawings, once. Text that names no font of its own has `font`."""
        if part in self._read:
            return
        place = within(place, next((word for word in ("chart", "diagram") if word in part.kind), "drawing"))
        if convert_legacy_fonts(part.root, font, self.options.name) and (books := part.related(*_OBJECT_KINDS)):
            # The workbook has the same codes in another font, so they would be neither converted nor found.
            part.drop(*(link for link in part.relationships.values() if link.part in books))
            self.texts.notes.append(Note(place, "workbook in an old font", "removed"))
        self.read_drawings(part, place)
        for paragraph in part.root.iter(f"{DRAWING}p"):
            drawings.read_paragraph(paragraph, self.texts, place, is_shown=is_shown and part.kind != "diagramdrawing")

    def read_shared(self) -> None:
        """Read drawings, links, pictures, objects and properties, after `keep_only` and the format's own parts."""
        package, texts = self.package, self.texts
        font = theme_fonts(package.main).get("+mn", "")
        for part in package.parts():
            if part.kind not in _BINARY:
                self.read_figure(part, "", font if part.kind in drawings.KINDS else "")
        for part in [package.top, *package.parts()]:
            _drop_unused(part)
            for link in part.relationships.values():
                if not link.part and not link.address.startswith("#"):
                    texts.add_address(link.address, "link", partial(setattr, link, "address"))
                elif not link.part:
                    texts.add(Segment(link.address[1:], "link", is_shown=False), partial(_link_to_top, link))
        _read_pictures(package, texts, self.options)
        _read_objects(package, texts, self.options)
        _clear_properties(package, texts)

    def write(self, changes: Changes, stream: BinaryIO) -> None:
        """Apply the changes, and write the package."""
        self.texts.apply(changes)
        self.package.write(stream)

    def _is_kept(self, relationship: Relationship, kinds: Set[str]) -> bool:
        kind, part = relationship.kind, relationship.part
        if not part:
            return kind == "hyperlink"
        is_second_main = kind == "officedocument" and part is not self.package.main
        return kind == part.kind and (kind in kinds or kind in _SHARED) and not is_second_main


def _description(relationship: Relationship) -> str:
    """Return what the notes call the target of a dropped relationship."""
    if not relationship.part:
        return "link to another file"
    return "handwriting" if "inkml" in relationship.part.content_type else _REMOVED.get(relationship.kind, "other part")


def _drop_unused(part: Part) -> None:
    """Drop the pictures, objects and links that nothing in a part refers to. Editors leave such things behind."""
    if listed := [link for link in part.relationships.values() if link.kind in _BINARY or link.kind == "hyperlink"]:
        used = {reference for _, _, reference in part.references()} if part.name else set()
        part.drop(*(link for link in listed if link.id not in used))


def _link_to_top(link: Relationship, _: object) -> None:
    link.address = "#_top"


def _clear_properties(package: Package, texts: SegmentCollector) -> None:
    """Remove the file's properties, which tell who wrote it, where, when and about whom. Authors are noted first."""
    for part in package.parts(*_PROPERTIES):
        part.root.text = None
        part.root.attrib.clear()
        for element in list(part.root):
            name, element.tail = local(element.tag), None
            if name in _PERSONS:
                for person in (element.text or "").split(";"):
                    texts.add_author(person, "properties")
            if name not in _HARMLESS or len(element):
                part.root.remove(element)


def _read_objects(package: Package, texts: SegmentCollector, options: ReadOptions) -> None:
    """Add the text of each embedded file, or else remove or keep that file."""
    unread, converted = [], {}
    for number, part in enumerate(package.parts(*_OBJECT_KINDS), 1):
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
            texts.add_file(source, place, write, is_shown=is_text)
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


def _read_pictures(package: Package, texts: SegmentCollector, options: ReadOptions) -> None:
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


def _read_picture(part: Part, texts: SegmentCollector, options: ReadOptions, place: str) -> bool:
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
    texts.add_file(source, place, lambda written: part.replace(written, suffix, f"image/{suffix}"), is_shown=True)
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
