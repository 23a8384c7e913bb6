"""A Word or Excel file as a source. Only the kinds of part that somebody reads are written again."""

from collections.abc import Set
from functools import partial
from typing import BinaryIO

from sewir.formats.office import drawings, objects, properties
from sewir.formats.office.old_fonts import convert_old_fonts
from sewir.formats.office.package import Package
from sewir.formats.office.part import Part, Relationship
from sewir.formats.office.pictures import read_pictures
from sewir.formats.office.texts import Texts
from sewir.formats.source import Changes, Reading, Segment
from sewir.values import Note

_BINARY = objects.KINDS | {"image"}
_SHARED = properties.KINDS | drawings.KINDS | _BINARY | {"officedocument"}
_REMOVED = {
    "thumbnail": "thumbnail",
    "customproperties": "custom properties",
    "customxml": "custom XML or ink",
    "origin": "digital signature",
    "vbaproject": "macros",
    "control": "ActiveX control",
    "printersettings": "printer settings",
    "font": "embedded font",
    "people": "list of reviewers",
    "glossarydocument": "building blocks",
}
_WITHOUT_MACROS = {
    "application/vnd.ms-word.document.macroenabled.main+xml": "wordprocessingml.document",
    "application/vnd.ms-excel.sheet.macroenabled.main+xml": "spreadsheetml.sheet",
}


class OfficeFile:
    def __init__(self, stream: BinaryIO, reading: Reading) -> None:
        self.reading = reading
        self.package = Package(stream, reading.name, reading.depth)
        self.texts = Texts()
        if plain := _WITHOUT_MACROS.get(self.package.main.content_type.lower()):
            self.package.main.content_type = f"application/vnd.openxmlformats-officedocument.{plain}.main+xml"

    @property
    def segments(self) -> list[Segment]:
        return self.texts.segments

    @property
    def notes(self) -> list[Note]:
        return self.texts.notes

    def keep_only(self, kinds: Set[str]) -> None:
        """Drops all parts but the shared kinds and these, and all that points outside the file but hyperlinks."""
        removed = ["unused part"] if self.package.has_strays else []
        parts, seen = [self.package.top], set()
        for part in parts:
            if part.kind in _BINARY:
                part.relationships.clear()
            gone = [one for one in part.relationships.values() if not self._stays(one, kinds)]
            removed += (_REMOVED.get(one.kind, "other part") if one.part else "link to another file" for one in gone)
            part.drop(*gone)
            for target in (one.part for one in part.relationships.values()):
                if target and target not in seen:
                    seen.add(target)
                    parts.append(target)
        self.texts.notes += [Note("file", what, "removed") for what in dict.fromkeys(removed)]

    def read_shared(self) -> None:
        """After `keep_only` and the format's own parts: drawings, links, pictures, objects and properties."""
        package, texts = self.package, self.texts
        for part in package.parts():
            if part.kind not in _BINARY:
                place = next((word for word in ("chart", "diagram") if word in part.kind), "drawing")
                convert_old_fonts(part.root, self.reading.name)
                drawings.read_drawings(part, texts, place)
        for part in [package.top, *package.parts()]:
            _drop_unused(part)
            for link in part.relationships.values():
                if not link.part and not link.address.startswith("#"):
                    texts.address(link.address, "link", partial(setattr, link, "address"))
                elif not link.part:
                    texts.add(Segment(link.address[1:], "link", is_shown=False), partial(_to_top, link))
        read_pictures(package, texts, self.reading)
        objects.read_objects(package, texts, self.reading)
        properties.clear_properties(package, texts)

    def write(self, changes: Changes, stream: BinaryIO) -> None:
        self.texts.apply(changes)
        self.package.write(stream)

    def _stays(self, relationship: Relationship, kinds: Set[str]) -> bool:
        kind, part = relationship.kind, relationship.part
        if not part:
            return kind == "hyperlink"
        is_second_main = kind == "officedocument" and part is not self.package.main
        return kind == part.kind and (kind in kinds or kind in _SHARED) and not is_second_main


def _drop_unused(part: Part) -> None:
    """Pictures, objects and links that an editor left behind."""
    if listed := [one for one in part.relationships.values() if one.kind in _BINARY or one.kind == "hyperlink"]:
        used = {reference for _, _, reference in part.references()} if part.name else set()
        part.drop(*(one for one in listed if one.id not in used))


def _to_top(link: Relationship, _: object) -> None:
    link.address = "#_top"
