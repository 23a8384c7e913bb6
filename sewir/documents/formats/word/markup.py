"""WordprocessingML's names."""

from itertools import islice

from sewir.documents.formats.office.xml import Element, local

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
VALUE = f"{W}val"
TEXTS = (f"{W}t", f"{W}delText", f"{MATH}t")


def child(element: Element | None, name: str) -> Element | None:
    return None if element is None else next(element.iterchildren(W + name), None)


def properties_of(element: Element | None) -> Element | None:
    """Of a run, a paragraph, a row or a table. They stand near its start, so the rest is not searched."""
    if element is None:
        return None
    wanted = f"{W}{local(element.tag)}Pr"
    return next((one for one in islice(element, 16) if one.tag == wanted), None)


def value_of(element: Element | None, name: str) -> str | None:
    found = child(element, name)
    return None if found is None else found.get(VALUE, "")


def is_on(properties: Element | None, name: str) -> bool:
    return value_of(properties, name) not in (None, "0", "false", "off")


def number_of(properties: Element | None, name: str, default: int) -> int:
    value = value_of(properties, name) or ""
    return int(value) if value.isdecimal() and len(value) < 5 else default


def unwrap(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        for inner in list(element):
            element.addprevious(inner)
        parent.remove(element)
