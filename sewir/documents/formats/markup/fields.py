"""JSON: its strings, numbers and keys, each where it stands."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from operator import attrgetter

from sewir.documents.formats.markup import links, values
from sewir.documents.formats.markup.draft import Draft
from sewir.documents.formats.markup.excerpt import Excerpt, Splice
from sewir.documents.formats.markup.keys import Keys
from sewir.errors import InputError
from sewir.structure.changes import Change, changed
from sewir.structure.json_tree import ESCAPE, parse, unescaped
from sewir.structure.trees import DEEPEST, Field, Node, Path, Span, TooDeepError, fields_of

_KEYWORD = re.compile(r"[@$](?:context|type|id|graph|value|language|vocab|timestamp|schema|ref|defs|oid|date|comment)")
"""Of JSON-LD, JSON Schema and databases, and nobody's user name."""


def add_json(draft: Draft, source: Excerpt, chosen: Sequence[str] = (), *, is_shown: bool) -> set[str]:
    """Add valid JSON to a draft, and return those of the `chosen` fields that it lacks.

    `chosen` are keys or dotted paths. With any, nothing outside them is read.
    """
    try:
        root = parse(source.text)
    except TooDeepError as error:
        raise too_deep(draft, source, error.offset) from None
    missing = set(chosen) - _choose(root, (), frozenset(chosen)) if chosen else set()
    reader = _Reader(draft, source, is_shown)
    for field in _in_file_order(root) if draft.contents.options.is_flat else _keys_first(root):
        reader.add(field)
    return missing


def too_deep(draft: Draft, source: Excerpt, offset: int) -> InputError:
    """Return the error for JSON that is nested too deeply at an offset."""
    name, place = draft.contents.options.name, draft.place(source, offset)
    return InputError(f"{name}, {place}: the JSON is nested more than {DEEPEST} deep: flatten it")


def _keys_first(root: Node) -> list[Field]:
    """As a table's header comes first, so that nothing parts the cells of a row."""
    return sorted(fields_of(root), key=lambda field: not (field.is_of_key and field.is_label))


def _in_file_order(node: Node) -> Iterator[Field]:
    if node.key_span:
        yield Field(node, None, is_of_key=True)
    yield Field(node, None)
    for child in node.children:
        yield from _in_file_order(child)


def _choose(node: Node, path: Path, chosen: frozenset[str], *, is_inside: bool = False) -> set[str]:
    """Takes the spans from all that lies outside the chosen fields, and gives those that were found."""
    found = set(chosen & {path[-1], ".".join(path)}) if path else set()
    is_chosen = is_inside or bool(found)
    node.span, node.key_span = node.span if is_chosen else None, node.key_span if is_inside else None
    for child in node.children:
        found |= _choose(child, (*path, child.key) if child.key_span else path, chosen, is_inside=is_chosen)
    return found


class _Reader:
    def __init__(self, draft: Draft, source: Excerpt, is_shown: bool) -> None:
        self._draft, self._source, self._is_shown = draft, source, is_shown
        self._keys = Keys(draft, attrgetter("replacement"), " ")
        self._escape = partial(_escaped, ascii_only=draft.whole.text.isascii())

    def add(self, field: Field) -> None:
        node = field.node
        if field.is_of_key and node.key_span:
            if node.key.strip() and not _KEYWORD.fullmatch(node.key) and not links.is_vocabulary(node.key):
                self._keys.add(self._string(node.key_span), field.column)
        elif node.span and self._source.text[node.span[0] - 1 : node.span[0]] == '"':
            values.add_field(self._draft, self._string(node.span), field, is_shown=self._is_shown)
        elif node.span:
            number = self._source.part(*node.span)
            writer = partial(self._quoted, number)
            self._draft.add_text(number, column=field.column, is_shown=self._is_shown, writer=writer)

    def _string(self, span: Span) -> Excerpt:
        string = self._source.part(*span, self._escape)
        return string.decoded(ESCAPE, unescaped) if "\\" in string.text else string

    def _quoted(self, number: Excerpt, changes: Sequence[Change]) -> Iterable[Splice]:
        return number.replaced(f'"{self._escape(changed(number.text, changes))}"')


def _escaped(text: str, *, ascii_only: bool) -> str:
    return json.dumps(text, ensure_ascii=ascii_only)[1:-1]
