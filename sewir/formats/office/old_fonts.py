"""Shapes, charts and WordArt in fonts older than Unicode. Their few words are converted for good."""

import re

from sewir.formats.legacy_fonts import legacy_font, refusal
from sewir.formats.office.xml import DRAWING, Element

_FAMILY = re.compile(r"""font-family:\s*"?([^";]*)""")
_OWN_FONT = f"{DRAWING}rPr/{DRAWING}latin"


def convert_old_fonts(root: Element, file_name: str) -> None:
    for art in root.iter("{urn:schemas-microsoft-com:vml}textpath"):
        family = _FAMILY.search(style := art.get("style", ""))
        if family and (font := legacy_font(family[1])):
            art.set("string", _converted(art.get("string", ""), family[1], file_name))
            art.set("style", style.replace(family[1], font.unicode_font))
    old = {one: font for one in root.iter(f"{DRAWING}latin") if (font := legacy_font(one.get("typeface", "")))}
    if not old or root.tag == f"{DRAWING}theme":
        return
    defaults = (one for one in root.iterfind(f".//{DRAWING}defRPr/{DRAWING}latin") if one in old)
    default = next(defaults, None)
    for text in root.iter(f"{DRAWING}t", "{*}v"):
        own = None if (run := text.getparent()) is None else run.find(_OWN_FONT)
        latin = default if own is None else own
        if latin is not None and latin in old and not _is_number(text.text or ""):
            text.text = _converted(text.text or "", latin.get("typeface", ""), file_name)
    for latin, font in old.items():
        latin.attrib.clear()
        latin.set("typeface", font.unicode_font)


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+.\dE]*", text))


def _converted(text: str, font_name: str, file_name: str) -> str:
    font = legacy_font(font_name)
    if not font or not font.is_used_for(text):
        return text
    if not font.codes:
        raise refusal(file_name, font_name)
    return "".join(letter for _, letter in font.letters(text))
