"""The source for a Word, Excel or PowerPoint file. Only the kinds of part that are understood are written again."""

import re
from collections.abc import Set
from functools import partial
from typing import BinaryIO

from sewir.documents.formats.kinds import EXCEL, OFFICE, POWERPOINT, WORD
from sewir.documents.formats.office import drawings, embedded
from sewir.documents.formats.office.fonts import convert_legacy_fonts, theme_fonts
from sewir.documents.formats.office.package import Package, Part, Relationship
from sewir.documents.formats.office.texts import Texts
from sewir.documents.formats.office.xml import DRAWING, local
from sewir.documents.formats.source import ReadOptions, within
from sewir.structure.changes import Changes
from sewir.structure.layout import Segment
from sewir.values import Note

_PROPERTIES = frozenset({"coreproperties", "extendedproperties"})
_BINARY = embedded.OBJECT_KINDS | {"image"}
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


class OfficeFile:
    """An Office package with the segments read from it. The reader of each format fills it."""

    def __init__(self, stream: BinaryIO, options: ReadOptions) -> None:
        self.options = options
        self.package = Package(stream, options.name, options.depth)
        self.texts = Texts(options.packs)
        self._read: set[Part] = set()
        if plain := _PLAIN_TYPES.get(self.package.main.content_type.lower()):
            self.package.main.content_type = f"{plain}.main+xml"

    @property
    def segments(self) -> list[Segment]:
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
        if convert_legacy_fonts(part.root, font, self.options.name) and (books := part.related(*embedded.OBJECT_KINDS)):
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
                    texts.address(link.address, "link", partial(setattr, link, "address"))
                elif not link.part:
                    texts.add(Segment(link.address[1:], "link", is_shown=False), partial(_link_to_top, link))
        embedded.read_pictures(package, texts, self.options)
        embedded.read_objects(package, texts, self.options)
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


def _clear_properties(package: Package, texts: Texts) -> None:
    """Remove the file's properties, which tell who wrote it, where, when and about whom. Authors are noted first."""
    for part in package.parts(*_PROPERTIES):
        part.root.text = None
        part.root.attrib.clear()
        for element in list(part.root):
            name, element.tail = local(element.tag), None
            if name in _PERSONS:
                for person in (element.text or "").split(";"):
                    texts.person(person, "properties")
            if name not in _HARMLESS or len(element):
                part.root.remove(element)
