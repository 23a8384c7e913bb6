"""Finds legacy fonts in Office files, and converts slides, shapes, charts and WordArt in them to Unicode."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from sewir.documents.formats.legacy_fonts import decode, legacy_font, refusal, share_of_high_codes
from sewir.documents.formats.office.package import Part
from sewir.documents.formats.office.xml import DRAWING, Element, local
from sewir.documents.formats.source import ReadOptions

_FAMILY = re.compile(r"""font-family:\s*"?([^";]*)""")
_OWN_FONT = f"{DRAWING}rPr/{DRAWING}latin"
_AFTER_FONT = {"hlinkClick", "hlinkMouseOver", "rtl", "extLst"}
_SAMPLE = 2000  # characters
_SYMBOLS = re.compile("symbol|dings|math", re.IGNORECASE)


class OfficeFonts:
    """The base of the classes that resolve a format's fonts. It keeps a sample of the text in each font.

    A font that no pack lists may still be a legacy font. Its sample then reads as noise.
    """

    def __init__(self, options: ReadOptions) -> None:
        self.file_name, self._is_legible = options.name, options.is_legible
        self._samples: dict[str, str] = defaultdict(str)

    def _add_sample(self, font_name: str, text: str) -> None:
        """Add a run's text to the sample of its font."""
        if len(self._samples[font_name]) < _SAMPLE:
            self._samples[font_name] += f"{text[:_SAMPLE]} "

    def refuse_unlisted(self) -> None:
        """Raise if the text of an unlisted font is noise."""
        for name, text in self._samples.items():
            is_suspect = len(set(text)) >= 15 and share_of_high_codes(text) > 0.25 and not _SYMBOLS.search(name)
            if name and is_suspect and not legacy_font(name) and not self._is_legible(text):
                raise refusal(self.file_name, name)


def theme_fonts(part: Part) -> dict[str, str]:
    """Return the fonts of a part's theme, for headings ("+mj") and for other text ("+mn")."""
    return {
        key: latin.get("typeface", "")
        for theme in part.related("theme")
        for key, size in (("+mj", "major"), ("+mn", "minor"))
        for latin in theme.root.iterfind(
            f"{DRAWING}themeElements/{DRAWING}fontScheme/{DRAWING}{size}Font/{DRAWING}latin"
        )
    }


def convert_runs(runs: Sequence[Element], font_name: str, file_name: str) -> None:
    """Convert DrawingML runs that follow one another in an old font, and give them a Unicode font."""
    texts = [text for run in runs for text in run.iterchildren(f"{DRAWING}t")]
    pieces, font = [text.text or "" for text in texts], legacy_font(font_name)
    if not font or (decoded := decode("".join(pieces), font_name, file_name)) is None:
        return
    ends, letters = list(accumulate(map(len, pieces))), [list[str]() for _ in pieces]
    for offset, letter in decoded:
        letters[bisect_right(ends, offset)].append(letter)
    for text, share in zip(texts, letters, strict=True):
        text.text = "".join(share)
    for run in runs:
        _set_font(run, font.unicode_font)


def _set_font(run: Element, font_name: str) -> None:
    if (properties := run.find(f"{DRAWING}rPr")) is None:
        run.insert(0, properties := run.makeelement(f"{DRAWING}rPr"))
    slots = [DRAWING + slot for slot in ("latin", "ea", "cs")]
    properties[:] = [child for child in properties if child.tag not in (*slots, f"{DRAWING}sym")]
    position = next(
        (index for index, child in enumerate(properties) if local(child.tag) in _AFTER_FONT), len(properties)
    )
    properties[position:position] = [run.makeelement(slot, {"typeface": font_name}) for slot in slots]


def convert_legacy_fonts(root: Element, default_font: str, file_name: str) -> bool:
    """Convert a part's WordArt, shapes and chart labels. Tell whether a shape's or a chart's text has changed."""
    for art in root.iter("{urn:schemas-microsoft-com:vml}textpath"):
        family = _FAMILY.search(style := art.get("style", ""))
        if family and (font := legacy_font(family[1])):
            art.set("string", _converted(art.get("string", ""), family[1], file_name))
            art.set("style", style.replace(family[1], font.unicode_font))
    old = {latin: font for latin in root.iter(f"{DRAWING}latin") if (font := legacy_font(latin.get("typeface", "")))}
    if not (old or legacy_font(default_font)) or root.tag == f"{DRAWING}theme":
        return False
    defaults = (
        latin.get("typeface", "") for latin in root.iterfind(f".//{DRAWING}defRPr/{DRAWING}latin") if latin in old
    )
    default, has_changed = next(defaults, default_font), False
    for text in root.iter(f"{DRAWING}t", "{*}v"):
        run_font = None if (run := text.getparent()) is None else run.find(_OWN_FONT)
        name, codes = default if run_font is None else run_font.get("typeface", ""), text.text or ""
        if not _is_number(codes):
            text.text = _converted(codes, default_font if name.startswith("+") else name, file_name)
            has_changed |= text.text != codes
    for latin, font in old.items():
        latin.attrib.clear()
        latin.set("typeface", font.unicode_font)
    return has_changed


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+.\dE]*", text))


def _converted(text: str, font_name: str, file_name: str) -> str:
    decoded = decode(text, font_name, file_name)
    return text if decoded is None else "".join(letter for _, letter in decoded)
