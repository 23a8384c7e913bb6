"""The names that people give their own styles."""

import re
from collections.abc import Sequence

from sewir.documents.formats.office.part import Part
from sewir.documents.formats.office.texts import Texts
from sewir.documents.formats.office.xml import Element
from sewir.documents.formats.word.markup import VALUE, W, child
from sewir.structure.changes import Changes
from sewir.structure.layout import Segment

_REFERENCES = ("pStyle", "rStyle", "tblStyle", "basedOn", "next", "link", "styleLink", "numStyleLink")
_WORD = re.compile(r"[^\W\d_]+")
# What Word and LibreOffice make their own styles' names of.
_STOCK = re.compile(
    r"char|style|normal|default|body|text|head(?:ing|er)|footer|(?:sub)?title|list|label|table|contents?|frame|index"
    r"|(?:foot|end)note|comment|subject|balloon|quote|intense|macro|paragraph|font|indent|first|line|plain|caption"
    r"|link|internet|visited|anchor|characters?|symbols?|bullets?|number(?:ing)?|no|spacing|grid|web|html|preformatted"
    r"|document|map|date|signature|closing|salutation|unresolved|mention|apple|converted|space|span|left|right|and"
    r"|bold|italic|cent(?:er|re)(?:ed)?|justified|before|after|pt|ww|num|z|strong|emphasis|user|horizontal|\w",
    re.IGNORECASE,
)


def read_style_names(sheets: Sequence[Part], parts: Sequence[Part], texts: Texts) -> None:
    names = [
        (style, name)
        for sheet in sheets
        for style in sheet.root.iter(f"{W}style")
        if (name := child(style, "name")) is not None and _is_telling(name.get(VALUE, ""), style)
    ]

    def write(changes: Changes) -> None:
        ids = {}
        for number, ((style, name), own) in enumerate(zip(names, changes, strict=True), 1):
            if own:
                ids[style.get(f"{W}styleId")] = new = f"Renamed{number}"
                style.set(f"{W}styleId", new)
                name.set(VALUE, new)
        for part in parts if ids else ():
            for reference in part.root.iter(*(W + tag for tag in _REFERENCES)):
                if renamed := ids.get(reference.get(VALUE)):
                    reference.set(VALUE, renamed)

    texts.together([Segment(name.get(VALUE, ""), "style names", is_shown=False) for _, name in names], write)


def _is_telling(name: str, style: Element) -> bool:
    words = _WORD.findall(name)
    is_own = style.get(f"{W}customStyle") in ("1", "true", "on") and len(words) > 1
    return (is_own or not name.isascii()) and not all(map(_STOCK.fullmatch, words))
