"""Converts slides in legacy fonts. A run's font is its own, its shape's, its layout's, its master's or the theme's."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby

from sewir.documents.formats.legacy_fonts import legacy_font
from sewir.documents.formats.office.fonts import OfficeFonts, convert_runs, theme_fonts
from sewir.documents.formats.office.package import Package, Part
from sewir.documents.formats.office.xml import DRAWING, PRESENTATION, Element
from sewir.documents.formats.source import ReadOptions

_PARENTS = {"slide": "slidelayout", "slidelayout": "slidemaster", "notesslide": "notesmaster"}
_PLACEHOLDER = f"{PRESENTATION}nvSpPr/{PRESENTATION}nvPr/{PRESENTATION}ph"
_LIST_STYLE = f"{PRESENTATION}txBody/{DRAWING}lstStyle"
_ROLES = {"title": "title", "ctrTitle": "title", "dt": "dt", "ftr": "ftr", "hdr": "hdr", "sldNum": "sldNum"}


class SlideFonts(OfficeFonts):
    """The fonts that a presentation's text inherits."""

    def __init__(self, package: Package, options: ReadOptions) -> None:
        super().__init__(options)
        self._defaults = package.main.root.find(f"{PRESENTATION}defaultTextStyle")
        self._placeholders = cache(_placeholders)

    def convert(self, part: Part) -> None:
        """Convert a part's runs in a legacy font, and give them a Unicode font. Raise if that font has no table."""
        ancestry = list(_ancestry(part))
        theme = theme_fonts(ancestry[-1])
        for paragraph in part.root.iter(f"{DRAWING}p"):
            inherited, runs = self._inherited(paragraph, ancestry), []
            for run in paragraph.iterchildren(f"{DRAWING}r", f"{DRAWING}fld", f"{DRAWING}br"):
                text = run.findtext(f"{DRAWING}t") or ""
                name = _own_font(run, text) or inherited
                name = theme.get(name[:3], "") if name.startswith("+") else name
                self._add_sample(name, text)
                runs.append((run, name if text else ""))
            # A letter's base and its vowel mark may lie in two runs.
            for name, stretch in groupby(runs, lambda pair: pair[1]):
                if legacy_font(name):
                    convert_runs([run for run, _ in stretch], name, self.file_name)

    def default_font(self, part: Part) -> str:
        """Return the font that a chart or a diagram in this part has, unless it names its own."""
        return theme_fonts(list(_ancestry(part))[-1]).get("+mn", "")

    def _inherited(self, paragraph: Element, ancestry: list[Part]) -> str:
        level = next((properties.get("lvl", "0") for properties in paragraph.iterchildren(f"{DRAWING}pPr")), "0")
        path = f"{DRAWING}lvl{int(level[:1]) + 1 if level.isdecimal() else 1}pPr/{DRAWING}defRPr/{DRAWING}latin"
        shape = next(paragraph.iterancestors(f"{PRESENTATION}sp"), None)
        fonts = (style.find(path) for style in self._styles(shape, ancestry) if style is not None)
        return next((font.get("typeface", "") for font in fonts if font is not None), "+mn")

    def _styles(self, shape: Element | None, ancestry: list[Part]) -> Iterator[Element | None]:
        """Yield the list styles that apply to a shape, the strongest first."""
        if shape is None:
            return
        yield shape.find(_LIST_STYLE)
        if (placeholder := shape.find(_PLACEHOLDER)) is not None:
            role, master = _role(placeholder), ancestry[-1].root
            for parent in ancestry[1:]:
                keys = (placeholder.get("idx", "0"), role) if parent.kind == "slidelayout" else (role,)
                yield next((styles[key] for key in keys if key in (styles := self._placeholders(parent))), None)
            yield master.find(f"{PRESENTATION}notesStyle")
            yield master.find(f"{PRESENTATION}txStyles/{PRESENTATION}{role}Style")
        yield self._defaults


def _ancestry(part: Part) -> Iterator[Part]:
    """Yield the part, its layout and its master."""
    yield part
    for parent in part.related(_PARENTS.get(part.kind, ""))[:1]:
        yield from _ancestry(parent)


def _placeholders(part: Part) -> dict[str, Element | None]:
    """Return the list styles of a layout's or a master's placeholders, by their number and by their role."""
    styles: dict[str, Element | None] = {}
    for shape in part.root.iter(f"{PRESENTATION}sp"):
        if (placeholder := shape.find(_PLACEHOLDER)) is not None:
            for key in (placeholder.get("idx", "0"), _role(placeholder)):
                styles.setdefault(key, shape.find(_LIST_STYLE))
    return styles


def _role(placeholder: Element) -> str:
    return _ROLES.get(placeholder.get("type", ""), "body")


def _own_font(run: Element, text: str) -> str:
    is_symbol = any("\uf020" <= letter <= "\uf0ff" for letter in text)
    fonts = (run.find(f"{DRAWING}rPr/{DRAWING}{slot}") for slot in ("sym", "latin")[not is_symbol :])
    return next((font.get("typeface", "") for font in fonts if font is not None), "")
