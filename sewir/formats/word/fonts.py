"""The font of a run: its own, its styles' or the document's."""

import re
from collections import defaultdict
from collections.abc import Iterator

from sewir.errors import InputError
from sewir.formats.legacy_fonts import legacy_font, refusal, share_of_high_codes
from sewir.formats.office.package import Package
from sewir.formats.office.xml import DRAWING, Element
from sewir.formats.source import Reading
from sewir.formats.word.markup import W, child, properties_of, value_of

_Slots = dict[str, str]
"""The fonts for ASCII and for the other Latin codes."""

_SLOTS = ("ascii", "hAnsi")
_LONGEST_CHAIN = 32  # of styles that are based on each other
_SAMPLE = 2000  # characters
_SYMBOLS = re.compile("symbol|dings|math", re.IGNORECASE)


class Fonts:
    def __init__(self, package: Package, reading: Reading) -> None:
        self._reading = reading
        self._samples: dict[str, str] = defaultdict(str)
        self._theme = {
            size: latin.get("typeface", "")
            for theme in package.main.related("theme")
            for size in ("major", "minor")
            for latin in theme.root.iterfind(f".//{DRAWING}{size}Font/{DRAWING}latin")
        }
        self._styles: dict[str | None, Element] = {}
        self._default_style: str | None = None
        self._defaults: _Slots = {}
        self._by_style: dict[str | None, _Slots] = {None: {}}
        for part in package.main.related("styles"):
            self._defaults = self._own(part.root.find(f"{W}docDefaults/{W}rPrDefault/{W}rPr"))
            for style in part.root.iter(f"{W}style"):
                self._styles[style.get(f"{W}styleId", "")] = style
                if style.get(f"{W}type") == "paragraph" and style.get(f"{W}default") in ("1", "true", "on"):
                    self._default_style = style.get(f"{W}styleId")

    def of_paragraph(self, paragraph: Element) -> _Slots:
        table = next(paragraph.iterancestors(f"{W}tbl"), None)
        style = value_of(properties_of(paragraph), "pStyle")
        of_table = self._of_style(value_of(properties_of(table), "tblStyle"))
        return self._defaults | of_table | self._of_style(style if style in self._styles else self._default_style)

    def of_run(self, properties: Element | None, inherited: _Slots, text: str) -> str:
        slots = inherited | self._of_style(value_of(properties, "rStyle")) | self._own(properties)
        low, high = slots.get("ascii", ""), slots.get("hAnsi", "")
        name = high if not text.isascii() and legacy_font(high) else low
        if len(self._samples[name]) < _SAMPLE:
            self._samples[name] += f"{text[:_SAMPLE]} "
        return name

    def refuse_unlisted(self) -> None:
        """A font that no pack lists may still be an old one: then its text is noise."""
        for name, text in self._samples.items():
            is_suspect = len(set(text)) >= 15 and share_of_high_codes(text) > 0.25 and not _SYMBOLS.search(name)
            if name and is_suspect and not legacy_font(name) and not self._reading.is_legible(text):
                raise self.refusal(name)

    def refusal(self, name: str) -> InputError:
        return refusal(self._reading.name, name)

    def _of_style(self, style_id: str | None) -> _Slots:
        if style_id not in self._by_style:
            slots: _Slots = {}
            for style in self._chain(style_id):
                slots = self._own(child(style, "rPr")) | slots
            self._by_style[style_id] = slots
        return self._by_style[style_id]

    def _chain(self, style_id: str | None) -> Iterator[Element]:
        for _ in range(_LONGEST_CHAIN):
            if (style := self._styles.get(style_id)) is None:
                return
            yield style
            style_id = value_of(style, "basedOn")

    def _own(self, properties: Element | None) -> _Slots:
        if (fonts := child(properties, "rFonts")) is None:
            return {}
        named = {slot: self._theme.get(fonts.get(f"{W}{slot}Theme", "")[:5]) or fonts.get(W + slot) for slot in _SLOTS}
        return {slot: name for slot, name in named.items() if name}
