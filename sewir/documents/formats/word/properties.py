"""WordprocessingML's names, and the properties of runs and paragraphs, with the fonts that they inherit."""

from collections.abc import Iterator
from itertools import islice

from sewir.documents.formats.legacy_fonts import legacy_font
from sewir.documents.formats.office.fonts import OfficeFonts, theme_fonts
from sewir.documents.formats.office.package import Package
from sewir.documents.formats.office.xml import Element, local
from sewir.documents.formats.source import ReadOptions

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
VALUE = f"{W}val"
TEXTS = (f"{W}t", f"{W}delText", f"{MATH}t")

_Slots = dict[str, str]
"""The fonts for ASCII and for the codes above it."""

_SLOTS = ("ascii", "hAnsi")
_LONGEST_CHAIN = 32  # of styles that are based on each other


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


class WordFonts(OfficeFonts):
    """The fonts of a Word document's theme and styles."""

    def __init__(self, package: Package, options: ReadOptions) -> None:
        super().__init__(options)
        theme = theme_fonts(package.main)
        self._theme = {"major": theme.get("+mj"), "minor": theme.get("+mn")}
        self._styles: dict[str | None, Element] = {}
        self._default_style: str | None = None
        self._defaults: _Slots = {}
        self._by_style: dict[str | None, _Slots] = {None: {}}
        for part in package.main.related("styles"):
            self._defaults = self._declared(part.root.find(f"{W}docDefaults/{W}rPrDefault/{W}rPr"))
            for style in part.root.iter(f"{W}style"):
                self._styles[style.get(f"{W}styleId", "")] = style
                if style.get(f"{W}type") == "paragraph" and style.get(f"{W}default") in ("1", "true", "on"):
                    self._default_style = style.get(f"{W}styleId")

    def of_paragraph(self, paragraph: Element) -> _Slots:
        """Return the fonts that a paragraph's runs inherit from the defaults, its table and its style."""
        table = next(paragraph.iterancestors(f"{W}tbl"), None)
        style = value_of(properties_of(paragraph), "pStyle")
        of_table = self._of_style(value_of(properties_of(table), "tblStyle"))
        return self._defaults | of_table | self._of_style(style if style in self._styles else self._default_style)

    def of_run(self, properties: Element | None, inherited: _Slots, text: str) -> str:
        """Return the name of the font that a run's text is drawn in, and keep the text as a sample of that font."""
        slots = inherited | self._of_style(value_of(properties, "rStyle")) | self._declared(properties)
        low, high = slots.get("ascii", ""), slots.get("hAnsi", "")
        name = high if not text.isascii() and legacy_font(high) else low
        self._add_sample(name, text)
        return name

    def _of_style(self, style_id: str | None) -> _Slots:
        if style_id not in self._by_style:
            slots: _Slots = {}
            for style in self._style_chain(style_id):
                slots = self._declared(child(style, "rPr")) | slots
            self._by_style[style_id] = slots
        return self._by_style[style_id]

    def _style_chain(self, style_id: str | None) -> Iterator[Element]:
        for _ in range(_LONGEST_CHAIN):
            if (style := self._styles.get(style_id)) is None:
                return
            yield style
            style_id = value_of(style, "basedOn")

    def _declared(self, properties: Element | None) -> _Slots:
        """Return the fonts that some run properties name, directly or through the theme."""
        if (fonts := child(properties, "rFonts")) is None:
            return {}
        named = {slot: self._theme.get(fonts.get(f"{W}{slot}Theme", "")[:5]) or fonts.get(W + slot) for slot in _SLOTS}
        return {slot: name for slot, name in named.items() if name}
