"""An attribute's value or a string, which may be prose, an address, a file, or more markup."""

import re

from sewir.documents.formats import html, json
from sewir.documents.formats.markup import links
from sewir.documents.formats.markup.document import MarkupText
from sewir.documents.formats.markup.excerpt import Excerpt
from sewir.structure import json_tree
from sewir.structure.layout import Column
from sewir.structure.trees import TreeField

_DATA = re.compile(r"(?i)data:(?:[a-z]+/[^,\s]+|;[^,\s]+)?,")
_BASE64 = re.compile(r"(?=[^a-z]*+[a-z])(?=[^A-Z]*+[A-Z])(?:[\w+/-]{60,}+\s*+)++[\w+/-]*+={0,2}", re.ASCII)
_SHORTEST_FILE = 120
_MARKUP = re.compile(r"(?i)</[a-z][a-z0-9:]*>|<br ?/?>|<img\s|&#x?[0-9a-f]+;")
_LINK = re.compile(
    r"(?i)(?:[a-z]+://|mailto:|tel:)\S+|(?=\S*%[0-9a-f]{2})\S+|[\w./-]+\.(?:jpe?g|png|gif|pdf|html?|docx?)"
)
_WEB_ADDRESS = re.compile(r"https?://[^\s%]+")
_OPAQUE = re.compile(r"(?i)(?=[0-9-]*+[a-f])[0-9a-f-]{20,}|#[0-9a-f]{3,8}")
_TELLING = re.compile(r"[^\x00-\x7f]|\w@\w|(?:[0-9][ ./-]?){7}|\b[A-Z][a-z]+ [A-Z]|^[A-Z][a-z]+$|^@\w+$")
_LABEL = re.compile(r"(?!.*://)[^<&%{\[]{1,120}")
_SENTENCE = re.compile(r"(?:\b[A-Za-z]{2,20}[,.:]? ){3}")


def add_value(
    markup: MarkupText, excerpt: Excerpt, column: Column | None = None, *, is_shown: bool = False, is_code: bool = False
) -> None:
    """Most strings of a script are for the machine, so with `is_code` only those that look like words are read."""
    excerpt = excerpt.stripped()
    text = excerpt.text
    if _DATA.match(text) or (len(text) >= _SHORTEST_FILE and _BASE64.fullmatch(text)):
        links.add_data(markup, excerpt)
    elif is_structured(text):
        with markup.nested():
            json.add_json(markup, excerpt, is_shown=is_shown)
    elif _MARKUP.search(text):
        html.add_html(markup, excerpt, is_shown=is_shown)
    elif links.is_vocabulary(text) or (_OPAQUE.fullmatch(text) and not (column and is_shown)):
        markup.add_code(excerpt)
    elif is_code and links.is_resource(text):
        links.add_link(markup, excerpt, must_work=True)
    elif _WEB_ADDRESS.fullmatch(text):
        markup.add_text(excerpt, type="URL", column=column, is_shown=is_shown)
    elif _LINK.fullmatch(text):
        links.add_link(markup, excerpt)
    elif not is_code or _TELLING.search(text) or _SENTENCE.search(text):
        markup.add_text(excerpt, column=column, is_shown=is_shown)
    else:
        markup.add_names(excerpt)


def add_field(markup: MarkupText, excerpt: Excerpt, field: TreeField, *, is_shown: bool) -> None:
    """Add a value of a JSON or XML tree to a draft."""
    if field.is_vocabulary:
        markup.add_code(excerpt)
    elif field.is_label and _LABEL.fullmatch(excerpt.text):
        markup.add_text(excerpt, is_shown=is_shown, is_key=True)
    else:
        add_value(markup, excerpt, field.column, is_shown=is_shown)


def is_structured(text: str) -> bool:
    return text.startswith(("{", "[")) and text.endswith(("}", "]")) and json_tree.is_json(text)
