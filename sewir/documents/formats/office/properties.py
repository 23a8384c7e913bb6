"""A file's properties. No reader needs them, and they tell who wrote it, where, when and about whom."""

from sewir.documents.formats.office.package import Package
from sewir.documents.formats.office.texts import Texts
from sewir.documents.formats.office.xml import local

KINDS = frozenset({"coreproperties", "extendedproperties"})

_PERSONS = {"creator", "lastModifiedBy", "Manager"}
_HARMLESS = {"Application", "AppVersion"}  # LibreOffice lays a file out by the program that wrote it


def clear_properties(package: Package, texts: Texts) -> None:
    for part in package.parts(*KINDS):
        part.root.text = None
        part.root.attrib.clear()
        for element in list(part.root):
            name, element.tail = local(element.tag), None
            if name in _PERSONS:
                for person in (element.text or "").split(";"):
                    texts.person(person, "properties")
            if name not in _HARMLESS or len(element):
                part.root.remove(element)
