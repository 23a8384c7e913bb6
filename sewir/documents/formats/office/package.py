"""An Office file as a graph of parts and relationships. What no relationship leads to is never written."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import count
from typing import BinaryIO

from lxml import etree

from sewir.documents.formats.office import xml
from sewir.documents.formats.office.archive import Archive, key_of, write_archive
from sewir.documents.formats.office.xml import RELATIONSHIP, VML_OFFICE, Element, local
from sewir.errors import InputError

_LEGACY_REFERENCE = f"{VML_OFFICE}relid"
# These stay when what they refer to is gone. Other elements only exist to refer.
_COMPLETE_WITHOUT = {
    "pageSetup",
    "hyperlink",
    "blip",
    "imagedata",
    "fill",
    "stroke",
    "shape",
    "pivotCacheDefinition",
    "oleObj",
}
_FRAMES = {"drawing", "twoCellAnchor", "oneCellAnchor", "absoluteAnchor", "relSizeAnchor", "absSizeAnchor"}

_TYPES_PART = "[Content_Types].xml"
_TYPES = "http://schemas.openxmlformats.org/package/2006/content-types"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"
_DEFAULTS = {"rels": "application/vnd.openxmlformats-package.relationships+xml", "xml": "application/xml"}
_CONTENT_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+", re.ASCII)
# Any other name, such as a picture's own file name, may tell of a person.
_STANDARD_NAME = re.compile(
    r"((word|xl|ppt|docProps|glossary|theme|media|embeddings|charts|diagrams|drawings|worksheets|chartsheets|tables"
    r"|pivotCache|pivotTables|threadedComments|persons|externalLinks|ctrlProps|comments|slides|slideLayouts"
    r"|slideMasters|notesSlides|notesMasters|handoutMasters)/)*"
    r"(document|workbook|sheet|core|app|image|data|layout|quickStyle|colors|style|drawing|person|oleObject|comment"
    r"|ctrlProp|metadata|presentation|(?P<kind>[A-Za-z]+))\d{0,5}\.[a-z]{3,4}"
)


@dataclass(eq=False)
class Relationship:
    """A link from a part to another part, or to an address outside the package."""

    id: str
    type: str
    part: "Part | None"
    address: str = field(default="", repr=False)
    """The address of a target outside the package, which has no `part`."""

    @property
    def kind(self) -> str:
        """The end of the type in lower case, such as "worksheet". It is the same in strict OOXML."""
        return self.type.rpartition("/")[2].replace("-", "").lower()


class Part:
    """One file in a package, with its relationships. It is unpacked and parsed only when needed."""

    def __init__(
        self, name: str, content_type: str, kind: str, load: Callable[[], bytes], parse: Callable[["Part"], Element]
    ) -> None:
        self.name, self.content_type, self.kind = name, content_type, kind
        self.relationships: dict[str, Relationship] = {}
        self._load, self._parse = load, parse
        self._strict: dict[str, str] = {}

    @cached_property
    def root(self) -> Element:
        """The parsed XML, with the usual namespaces even in a strict file. Changes to it are written."""
        root = self._parse(self)
        self._strict = xml.strict_namespaces(root)
        if self._strict:
            return xml.parse(xml.with_namespaces(xml.serialize(root), self._strict), "the file")
        return root

    @property
    def data(self) -> bytes:
        """The bytes that will be written."""
        if "root" not in vars(self):
            return self._load()
        data = xml.serialize(self.root)
        return xml.with_namespaces(data, {new: old for old, new in self._strict.items()}) if self._strict else data

    @property
    def suffix(self) -> str:
        """The suffix of the part's name, in lower case and without the dot."""
        return self.name.rpartition(".")[2].lower()

    def replace(self, data: bytes, suffix: str | None = None, content_type: str | None = None) -> None:
        """Give the part new bytes, and optionally a new suffix and content type."""
        vars(self).pop("root", None)
        self._load, self.content_type = lambda: data, content_type or self.content_type
        if suffix:
            self.name = f"{self.name.rpartition('.')[0]}.{suffix}"

    def related(self, *kinds: str) -> list["Part"]:
        """Return the parts that this one's relationships of some kinds lead to."""
        return [link.part for link in self.relationships.values() if link.part and link.kind in kinds]

    def target(self, relationship_id: str | None) -> "Part | None":
        """Return the part that a relationship leads to, if there is one."""
        relationship = self.relationships.get(relationship_id or "")
        return relationship.part if relationship else None

    def references(self) -> Iterator[tuple[Element, str, str]]:
        """Yield each element and attribute that names a relationship, with that relationship's id."""
        namespaces = {"r": RELATIONSHIP[1:-1], "o": VML_OFFICE[1:-1]}
        for path in ("//@r:*", "//@o:relid"):  # libxml2 takes quadratic time for a union
            for value in self.root.xpath(path, namespaces=namespaces):  # type: ignore[union-attr]
                yield value.getparent(), value.attrname, str(value)  # type: ignore[union-attr,misc]

    def drop(self, *relationships: Relationship) -> None:
        """Remove relationships and the elements that refer to them. A part that nothing leads to is not written."""
        gone = {relationship.id for relationship in relationships}
        self.relationships = {key: link for key, link in self.relationships.items() if key not in gone}
        if not gone or not self.name:
            return
        for element, attribute, relationship_id in list(self.references()):
            if relationship_id in gone:
                _unlink(element, attribute)


def _unlink(element: Element, attribute: str) -> None:
    """Remove a reference, and with it the element or the whole frame that is meaningless without it."""
    del element.attrib[attribute]
    if local(element.tag) in _COMPLETE_WITHOUT or attribute == _LEGACY_REFERENCE or element.getparent() is None:
        return
    ancestors = list(element.iterancestors())
    if local(ancestors[0].tag) == "graphicData" or local(element.tag) in ("contentPart", "webextensionref"):
        element = next((ancestor for ancestor in ancestors if local(ancestor.tag) in _FRAMES), element)
    xml.remove(element)


class Package:
    """All parts of an Office file that can be reached by relationships. `main` is the document itself."""

    def __init__(self, stream: BinaryIO, name: str, depth: int = 0) -> None:
        self._name = name
        self.archive = Archive(stream, name, depth)
        self._types = self._content_types()
        self._by_key: dict[str, Part] = {}
        self.top = Part("", "", "", bytes, self._parse)
        """A part without content that holds the package's own relationships."""
        unread = [self.top]
        while unread:
            unread += self._read_relationships(unread.pop())
        if not (mains := self.top.related("officedocument")):
            raise InputError(f"{name} is damaged (its main part is missing): repair it and save it again")
        self.main = mains[0]
        listed = (key for key in self.archive.keys if not key.endswith(".rels") and key != key_of(_TYPES_PART))
        self.has_unused_parts = any(key not in self._by_key for key in listed)

    def parts(self, *kinds: str) -> list[Part]:
        """Return the parts that relationships still lead to: all of them, or those of some kinds."""
        found, seen = [self.top], {self.top}
        for part in found:
            for target in (relationship.part for relationship in part.relationships.values()):
                if target and target not in seen:
                    seen.add(target)
                    found.append(target)
        return [part for part in found[1:] if not kinds or part.kind in kinds]

    def drop(self, *parts: Part) -> None:
        """Remove parts, with every reference to them."""
        gone = set(parts)
        for part in [self.top, *self.parts()] if gone else []:
            if part not in gone:
                part.drop(*(link for link in part.relationships.values() if link.part in gone))

    def write(self, stream: BinaryIO) -> None:
        """Write the parts, with new lists of their content types and relationships."""
        write_archive(self._entries(), stream)

    def _entries(self) -> Iterator[tuple[str, bytes]]:
        main_type = self.main.content_type
        names = _names_of(
            self.parts(), "word" if "word" in main_type else "ppt" if "presentation" in main_type else "xl"
        )
        types = etree.Element(f"{{{_TYPES}}}Types", nsmap={None: _TYPES})  # type: ignore[dict-item]
        for suffix, content_type in _DEFAULTS.items():
            etree.SubElement(types, f"{{{_TYPES}}}Default", Extension=suffix, ContentType=content_type)
        for part, name in names.items():
            etree.SubElement(types, f"{{{_TYPES}}}Override", PartName=f"/{name}", ContentType=part.content_type)
        yield _TYPES_PART, xml.serialize(types)
        for part, name in {self.top: "", **names}.items():
            if name:
                yield name, part.data
            if part.relationships:
                yield _relationships_name(name), _relationships_of(part, name, names)

    def _parse(self, part: Part) -> Element:
        data = part.data
        if part.suffix != "xml":
            self.archive.count_xml(len(data))
        return xml.parse(data, self._name, is_loose=part.kind == "vmldrawing")  # Excel leaves <br> open there

    def _elements_in(self, key: str) -> list[Element]:
        if key not in self.archive.keys:
            return []
        self.archive.count_xml(len(data := self.archive.read(key)))
        return list(xml.parse(data, self._name))

    def _content_types(self) -> dict[str, str]:
        if not (listing := self._elements_in(key_of(_TYPES_PART))):
            raise InputError(f"{self._name} is a ZIP file, but no Office file: save it as .docx, .xlsx or .pptx")
        return {
            key_of(entry.get("PartName") or f".{entry.get('Extension')}"): entry.get("ContentType", "")
            for entry in listing
            if _CONTENT_TYPE.fullmatch(entry.get("ContentType", ""))
        }

    def _read_relationships(self, part: Part) -> Iterator[Part]:
        """Read a part's relationships, and yield the parts that are met for the first time."""
        for entry in self._elements_in(key_of(_relationships_name(part.name))):
            if local(entry.tag) != "Relationship":
                continue
            relationship = Relationship(entry.get("Id", ""), entry.get("Type", ""), None, entry.get("Target", ""))
            part.relationships[relationship.id] = relationship
            folder = posixpath.join("/", posixpath.dirname(part.name))
            name = posixpath.normpath(posixpath.join(folder, relationship.address.replace("\\", "/"))).lstrip("/")
            if entry.get("TargetMode") == "External" or (key := key_of(name)) not in self.archive.keys:
                continue
            if key not in self._by_key:
                content_type = self._types.get(key) or self._types.get(posixpath.splitext(key)[1], _DEFAULTS["xml"])
                load = partial(self.archive.read, key)
                self._by_key[key] = Part(name, content_type, relationship.kind, load, self._parse)
                yield self._by_key[key]
            relationship.part, relationship.address = self._by_key[key], ""


def _relationships_name(part_name: str) -> str:
    folder, name = posixpath.split(part_name)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _names_of(parts: list[Part], folder: str) -> dict[Part, str]:
    """Return the name that each part is written under. Any but a standard name is replaced by a numbered one."""
    names, taken, numbers = {}, set(), count(100_000)  # past the numbers of usual names
    for part in parts:
        name, usual = part.name, _STANDARD_NAME.fullmatch(part.name)
        if not usual or (usual["kind"] or part.kind).lower() != part.kind or name.lower() in taken:
            suffix = part.suffix if re.fullmatch("[a-z]{3,4}", part.suffix) else "bin"
            stem = {"image": "media/image", "package": "embeddings/package"}.get(part.kind, "part")
            name = f"{folder}/{stem}{next(numbers)}.{suffix}"
        names[part] = name
        taken.add(name.lower())
    return names


def _relationships_of(part: Part, name: str, names: dict[Part, str]) -> bytes:
    root = etree.Element(f"{{{_RELATIONSHIPS}}}Relationships", nsmap={None: _RELATIONSHIPS})  # type: ignore[dict-item]
    for link in part.relationships.values():
        entry = etree.SubElement(root, f"{{{_RELATIONSHIPS}}}Relationship", Id=link.id, Type=link.type)
        if link.part:
            entry.set("Target", posixpath.relpath(f"/{names[link.part]}", f"/{posixpath.dirname(name)}"))
        else:
            entry.set("Target", link.address)
            if not link.address.startswith("#"):
                entry.set("TargetMode", "External")
    return xml.serialize(root)
