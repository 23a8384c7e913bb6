"""WordprocessingML's names, and helpers that read its elements."""

from itertools import islice

from sewir.documents.formats.office.xml import Element, local

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
VALUE = f"{W}val"
TEXTS = (f"{W}t", f"{W}delText", f"{MATH}t")


def child(element: Element | None, name: str) -> Element | None:
    """Return an element's first child of some name. None has no children."""
    return None if element is None else next(element.iterchildren(W + name), None)


def properties_of(element: Element | None) -> Element | None:
    """Return the properties of a run, a paragraph, a row or a table. Only its first children are searched."""
    if element is None:
        return None
    wanted = f"{W}{local(element.tag)}Pr"
    return next((inner for inner in islice(element, 16) if inner.tag == wanted), None)


def value_of(element: Element | None, name: str) -> str | None:
    """Return the `val` attribute of an element's child, or None if there is no such child."""
    found = child(element, name)
    return None if found is None else found.get(VALUE, "")


def is_on(properties: Element | None, name: str) -> bool:
    """Tell whether a property such as bold is switched on."""
    return value_of(properties, name) not in (None, "0", "false", "off")


def number_of(properties: Element | None, name: str, default: int) -> int:
    """Return a property's value if it is a small whole number, and else the default."""
    value = value_of(properties, name) or ""
    return int(value) if value.isdecimal() and len(value) < 5 else default


def unwrap(element: Element) -> None:
    """Replace an element with its children."""
    if (parent := element.getparent()) is not None:
        for inner in list(element):
            element.addprevious(inner)
        parent.remove(element)
