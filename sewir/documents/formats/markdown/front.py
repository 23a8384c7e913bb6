"""The YAML or TOML settings with which a Markdown file may begin."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import partial

from sewir.documents.formats.authors import is_author_field, is_person
from sewir.documents.formats.markup.draft import Draft
from sewir.documents.formats.markup.excerpt import Excerpt, Splice
from sewir.structure.changes import Change, changed
from sewir.values import PERSON

_FRONT = re.compile(r"(---|\+\+\+)[ \t]*\r?\n(?=[\w\"#\[][^\n]*[:=#\]])(.*?)^(?:\1|\.\.\.)[ \t]*\r?$", re.S | re.M)
_LINE = re.compile(r"(?m)^(?P<indent>[ \t]*+)(?P<item>- )?(?:(?P<key>[\w-]++)(?::(?!\S)|[ ]*+=))?(?P<value>[^\r\n]*+)")
_QUOTED = r""""(?P<double>(?:[^"\\]|\\.)*+)"|'(?P<single>(?:[^']|'')*+)'|#(?P<comment>.*)"""
_SCALAR = re.compile(rf"{_QUOTED}|(?P<plain>\S(?:\S|\s++(?=[^#]))*+)")
_ITEM = re.compile(rf"{_QUOTED}|(?P<plain>[^\s,\[\]{{}}:](?:[^\s,\[\]{{}}:]|:(?=\S)|\s++(?=[^#,\]}}]))*+)")
_ESCAPE = re.compile(r"""\\u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|\\["\\/nt]""")
_LONG_TEXT = re.compile(r"\s*[|>][+-]?\s*")


def add_front_matter(draft: Draft) -> int:
    """Gives the offset at which the document begins."""
    if not (front := _FRONT.match(draft.whole.text)):
        return 0
    key, long_text_indent = "", None
    for line in _LINE.finditer(draft.whole.text, *front.span(2)):
        if long_text_indent is not None and (len(line["indent"]) > long_text_indent or not line[0].strip()):
            draft.add_text(draft.whole.part(*line.span()))
            continue
        if line["key"]:
            key = line["key"]
            draft.add_text(draft.whole.part(*line.span("key"), lambda text: re.sub(r"[^\w-]", "", text) or "key"))
        long_text_indent = len(line["indent"]) if _LONG_TEXT.fullmatch(line["value"]) else None
        if long_text_indent is None and (line["key"] or line["item"] or line["value"].startswith(("#", '"', "'"))):
            _add_scalars(draft, draft.whole.part(*line.span("value")), key)
        elif long_text_indent is None:
            draft.add_text(draft.whole.part(*line.span("value"), lambda text: re.sub(r"""[][:#"']""", "", text)))
    return front.end()


def _add_scalars(draft: Draft, line: Excerpt, key: str) -> None:
    for scalar in (_ITEM if line.text.lstrip().startswith(("[", "{")) else _SCALAR).finditer(line.text):
        value = line.part(*scalar.span(scalar.lastgroup or 0))
        if scalar.lastgroup == "comment":
            draft.add_text(value)
            continue
        if scalar.lastgroup == "double":
            value = value.decoded(_ESCAPE, lambda escape: json.loads(f'"{escape}"'))
        elif scalar.lastgroup == "single":
            value = value.decoded(re.compile("''"), lambda _: "'")
        kind = PERSON if is_author_field(key) and is_person(value.text) else None
        writer = partial(_quoted, line.part(*scalar.span()), value.text)
        draft.add_text(value, type=kind, column=draft.column(key) if key else None, writer=writer)


def _quoted(scalar: Excerpt, text: str, changes: Sequence[Change]) -> Iterable[Splice]:
    """Bare, `[person]` would be a list."""
    return scalar.replaced(json.dumps(changed(text, changes), ensure_ascii=False))
