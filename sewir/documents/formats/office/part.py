"""A part of a package, and its relationships to others."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from sewir.documents.formats.office import xml
from sewir.documents.formats.office.xml import RELATIONSHIP, VML_OFFICE, Element, local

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


@dataclass(eq=False)
class Relationship:
    id: str
    type: str
    part: "Part | None"
    address: str = field(default="", repr=False)
    """Of a target outside the package, which has no `part`."""

    @property
    def kind(self) -> str:
        """The end of the type in small letters, the same in strict OOXML: "worksheet", "extendedproperties"."""
        return self.type.rpartition("/")[2].replace("-", "").lower()


class Part:
    def __init__(
        self, name: str, content_type: str, kind: str, load: Callable[[], bytes], parse: Callable[["Part"], Element]
    ) -> None:
        self.name, self.content_type, self.kind = name, content_type, kind
        self.relationships: dict[str, Relationship] = {}
        self._load, self._parse = load, parse
        self._strict: dict[str, str] = {}

    @cached_property
    def root(self) -> Element:
        """With the usual namespaces, even in a strict file. Changes to it are written."""
        root = self._parse(self)
        self._strict = xml.strict_namespaces(root)
        if self._strict:
            return xml.parse(xml.with_namespaces(xml.serialize(root), self._strict), "the file")
        return root

    @property
    def data(self) -> bytes:
        if "root" not in vars(self):
            return self._load()
        data = xml.serialize(self.root)
        return xml.with_namespaces(data, {new: old for old, new in self._strict.items()}) if self._strict else data

    @property
    def suffix(self) -> str:
        return self.name.rpartition(".")[2].lower()

    def replace(self, data: bytes, suffix: str | None = None, content_type: str | None = None) -> None:
        vars(self).pop("root", None)
        self._load, self.content_type = lambda: data, content_type or self.content_type
        if suffix:
            self.name = f"{self.name.rpartition('.')[0]}.{suffix}"

    def related(self, *kinds: str) -> list["Part"]:
        return [one.part for one in self.relationships.values() if one.part and one.kind in kinds]

    def target(self, relationship_id: str | None) -> "Part | None":
        relationship = self.relationships.get(relationship_id or "")
        return relationship.part if relationship else None

    def references(self) -> Iterator[tuple[Element, str, str]]:
        """Each element and attribute that names a relationship, with the id."""
        namespaces = {"r": RELATIONSHIP[1:-1], "o": VML_OFFICE[1:-1]}
        for path in ("//@r:*", "//@o:relid"):  # libxml2 takes quadratic time for a union
            for value in self.root.xpath(path, namespaces=namespaces):  # type: ignore[union-attr]
                yield value.getparent(), value.attrname, str(value)  # type: ignore[union-attr,misc]

    def drop(self, *relationships: Relationship) -> None:
        """Removes them with what refers to them. A part that nothing leads to any more is not written."""
        gone = {relationship.id for relationship in relationships}
        self.relationships = {key: one for key, one in self.relationships.items() if key not in gone}
        if not gone or not self.name:
            return
        for element, attribute, relationship_id in list(self.references()):
            if relationship_id in gone:
                _unlink(element, attribute)


def _unlink(element: Element, attribute: str) -> None:
    del element.attrib[attribute]
    if local(element.tag) in _COMPLETE_WITHOUT or attribute == _LEGACY_REFERENCE or element.getparent() is None:
        return
    ancestors = list(element.iterancestors())
    if local(ancestors[0].tag) == "graphicData" or local(element.tag) in ("contentPart", "webextensionref"):
        element = next((one for one in ancestors if local(one.tag) in _FRAMES), element)
    xml.remove(element)
