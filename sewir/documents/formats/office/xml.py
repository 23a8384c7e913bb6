"""Parses and edits XML parts, without entities, comments or outside references."""

import re
from typing import TypeAlias

from lxml import etree

from sewir.errors import InputError

Element: TypeAlias = etree._Element

DEEPEST = 256  # libxml2's own limit
RELATIONSHIP = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
PRESENTATION = "{http://schemas.openxmlformats.org/presentationml/2006/main}"
COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
VML_OFFICE = "{urn:schemas-microsoft-com:office:office}"

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_STRICT = re.compile(r"http://purl\.oclc\.org/ooxml/(\w+)/(\w+)")
_DECLARATION = re.compile(rb'( xmlns(?::[\w.-]+)?=")([^"]*)')
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_KNOWN = (
    *("{http://schemas.openxmlformats.org/", "{http://schemas.microsoft.com/office/", "{urn:schemas-microsoft-com:"),
    "{http://www.w3.org/XML/",
)
_NEVER_EMPTY = {"ext", "extLst", "oleObjects", "controls", "externalReferences", "customProperties", "AlternateContent"}


def parse(data: bytes, name: str, *, is_loose: bool = False) -> Element:
    """Return the root of an XML part. `name` is what errors call the file, and `is_loose` forgives bad markup."""
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True, recover=is_loose
    )
    try:
        root = etree.fromstring(data, parser)
    except (etree.LxmlError, ValueError, LookupError) as error:
        if "depth" in str(error).lower():
            raise InputError(f"{name} has XML that is nested more than {DEEPEST} deep") from None
        root = None
    if root is None:
        raise InputError(f"{name} is damaged (a part is not well-formed XML): open it, repair it and save it again")
    if root.getroottree().docinfo.doctype:  # type: ignore[union-attr]
        raise InputError(f"{name} declares a DTD or XML entities, which no office program writes: save it again")
    return root


def serialize(root: Element) -> bytes:
    """Return a part's XML as UTF-8, with a declaration."""
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)


def strict_namespaces(root: Element) -> dict[str, str]:
    """Return the usual name of each namespace of a part in strict OOXML. Any other part has none."""
    if not _STRICT.match(root.tag[1:]):
        return {}
    used = (match[2].decode() for match in _DECLARATION.finditer(serialize(root)))
    found = filter(None, map(_STRICT.fullmatch, used))
    return {match[0]: f"http://schemas.openxmlformats.org/{match[1]}/2006/{match[2]}" for match in found}


def with_namespaces(data: bytes, renamed: dict[str, str]) -> bytes:
    """Return XML with some of its declared namespaces renamed."""
    return _DECLARATION.sub(lambda match: match[1] + renamed.get(old := match[2].decode(), old).encode(), data)


def local(name: str | bytes) -> str:
    """Return a tag's or an attribute's name without its namespace."""
    return str(name).rpartition("}")[2]


def is_foreign(name: str) -> bool:
    """Tell whether a tag or an attribute belongs to no namespace of Office."""
    return not name.startswith(_KNOWN)


def writable(text: str) -> str:
    """Return a text without the characters that XML forbids."""
    return _FORBIDDEN.sub("", text)


def set_text(element: Element, text: str) -> None:
    """Set an element's text, and mark its spaces as significant where Office would drop them."""
    element.text = writable(text)
    # DrawingML and PresentationML keep spaces anyway, and their schemas have no such attribute.
    if (
        text != " ".join(text.split())
        and local(element.tag) != "v"
        and not re.search("drawing|presentation", element.tag)
    ):
        element.set(_SPACE, "preserve")


def remove(element: Element) -> None:
    """Remove an element, and any wrapper around it that may not be left empty."""
    parent = element.getparent()
    if parent is None:
        return
    parent.remove(element)
    if local(parent.tag) in _NEVER_EMPTY and next(iter(parent), None) is None:
        remove(parent)
    elif parent.tag.startswith(COMPATIBILITY):
        choices = parent.getparent()
        if choices is not None and local(choices.tag) == "AlternateContent" and choices.find("*/*") is None:
            remove(choices)
