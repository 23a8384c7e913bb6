"""Resolves the font of a run: its own, its styles' or the document's default."""

from collections.abc import Iterator

from sewir.documents.formats.legacy_fonts import legacy_font
from sewir.documents.formats.office.fonts import OfficeFonts, theme_fonts
from sewir.documents.formats.office.package import Package
from sewir.documents.formats.office.xml import Element
from sewir.documents.formats.source import ReadOptions
from sewir.documents.formats.word.markup import W, child, properties_of, value_of

_Slots = dict[str, str]
"""The fonts for ASCII and for the codes above it."""

_SLOTS = ("ascii", "hAnsi")
_LONGEST_CHAIN = 32  # of styles that are based on each other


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
