"""Adds a string or an attribute's value by what it holds (prose, an address, a file, more markup), and its key."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from sewir.documents.formats import html, json
from sewir.documents.formats.markup import links
from sewir.documents.formats.markup.document import MarkupText
from sewir.documents.formats.markup.excerpt import Excerpt, Splice, spliced
from sewir.structure import json_tree
from sewir.structure.changes import Change, Changes
from sewir.structure.layout import Column, Segment
from sewir.structure.trees import TreeField

_DATA = re.compile(r"(?i)data:(?:[a-z]+/[^,\s]+|;[^,\s]+)?,")
_BASE64 = re.compile(r"(?=[^a-z]*+[a-z])(?=[^A-Z]*+[A-Z])(?:[\w+/-]{60,}+\s*+)++[\w+/-]*+={0,2}", re.ASCII)
_SHORTEST_FILE = 120
_MARKUP = re.compile(r"(?i)</[a-z][a-z0-9:]*>|<br ?/?>|<img\s|&#x?[0-9a-f]+;")
_LINK = re.compile(
    r"(?i)(?:[a-z]+://|mailto:|tel:)\S+|(?=\S*%[0-9a-f]{2})\S+|[\w./-]+\.(?:jpe?g|png|gif|pdf|html?|docx?)"
)
_WEB_ADDRESS = re.compile(r"https?://[^\s%]+")
_HEX_CODE = re.compile(r"(?i)(?=[0-9-]*+[a-f])[0-9a-f-]{20,}|#[0-9a-f]{3,8}")
_MAY_BE_PERSONAL = re.compile(r"[^\x00-\x7f]|\w@\w|(?:[0-9][ ./-]?){7}|\b[A-Z][a-z]+ [A-Z]|^[A-Z][a-z]+$|^@\w+$")
_LABEL = re.compile(r"(?!.*://)[^<&%{\[]{1,120}")
_SENTENCE = re.compile(r"(?:\b[A-Za-z]{2,20}[,.:]? ){3}")


def add_value(
    markup: MarkupText, excerpt: Excerpt, column: Column | None = None, *, is_shown: bool = False, is_code: bool = False
) -> None:
    """Add a value by what it holds.

    Most strings of a script are technical, so with `is_code` the models read only those that look like words.
    """
    excerpt = excerpt.stripped()
    text = excerpt.text
    if _DATA.match(text) or (len(text) >= _SHORTEST_FILE and _BASE64.fullmatch(text)):
        links.add_data(markup, excerpt)
    elif is_structured(text):
        with markup.nested():
            json.add_json(markup, excerpt, is_shown=is_shown)
    elif _MARKUP.search(text):
        html.add_html(markup, excerpt, is_shown=is_shown)
    elif links.is_vocabulary(text) or (_HEX_CODE.fullmatch(text) and not (column and is_shown)):
        markup.add_code(excerpt)
    elif is_code and links.is_resource(text):
        links.add_link(markup, excerpt, must_work=True)
    elif _WEB_ADDRESS.fullmatch(text):
        markup.add_text(excerpt, type="URL", column=column, is_shown=is_shown)
    elif _LINK.fullmatch(text):
        links.add_link(markup, excerpt)
    elif not is_code or _MAY_BE_PERSONAL.search(text) or _SENTENCE.search(text):
        markup.add_text(excerpt, column=column, is_shown=is_shown)
    else:
        markup.add_identifiers(excerpt)


def add_field(markup: MarkupText, excerpt: Excerpt, field: TreeField, *, is_shown: bool) -> None:
    """Add a value of a JSON or XML tree."""
    if field.is_vocabulary:
        markup.add_code(excerpt)
    elif field.is_label and _LABEL.fullmatch(excerpt.text):
        markup.add_text(excerpt, is_shown=is_shown, is_key=True)
    else:
        add_value(markup, excerpt, field.column, is_shown=is_shown)


def is_structured(text: str) -> bool:
    """Tell whether a string holds a JSON object or list."""
    return text.startswith(("{", "[")) and text.endswith(("}", "]")) and json_tree.is_json(text)


class KeyRenamer:
    """The keys of a JSON text or the names in XML's tags. Each is read once, and renamed alike wherever it is used.

    `word_for` gives what a change puts into a key, and `gap` stands before the number that keeps two keys apart.
    """

    def __init__(self, markup: MarkupText, word_for: Callable[[Change], str], gap: str) -> None:
        self._markup, self._word_for, self._gap = markup, word_for, gap
        self._keys: dict[str, tuple[Excerpt, int, list[Excerpt]]] = {}
        markup.add_rule(self._renamed)

    def add(self, key: Excerpt, column: Column | None = None) -> None:
        """Add one use of a key. With a `column`, the key is a value itself, such as a row's ID."""
        if key.text not in self._keys:
            is_code = column is not None and any(map(str.isdigit, key.text))
            words = Excerpt(key.text) if is_code else links.as_words(Excerpt(key.text))
            segment = Segment(words.text, self._markup.place(key), column=column, is_shown=False, is_key=not column)
            self._keys[key.text] = words, self._markup.contents.add_segment(segment), []
        self._keys[key.text][2].append(key)

    def _renamed(self, changes: Changes) -> Iterator[Splice]:
        """Yield the splices that rename keys. Keys that differed still do, or a parser would keep only the last."""
        taken = {key for key, (_, index, _) in self._keys.items() if not changes[index]}
        counts = Counter[str]()
        for key, (words, index, uses) in self._keys.items():
            if changes[index]:
                splices = (
                    s
                    for change in changes[index]
                    for s in words.splices(change.start, change.end, self._word_for(change))
                )
                name = first = spliced(key, splices)
                while name in taken:
                    counts[first] += 1
                    name = f"{first}{self._gap}{counts[first] + 1}"
                taken.add(name)
                yield from (splice for use in uses for splice in use.replaced(name))
