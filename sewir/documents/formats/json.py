"""Reads JSON. Outside the edits, the output is the input byte for byte."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from json import JSONDecodeError
from operator import attrgetter
from typing import BinaryIO

from sewir.documents.formats.markup import links, values
from sewir.documents.formats.markup.document import FileContents, MarkupFile, MarkupText
from sewir.documents.formats.markup.excerpt import Excerpt, Splice
from sewir.documents.formats.source import ReadOptions
from sewir.encoding import decode_stream
from sewir.errors import InputError
from sewir.structure import json_tree
from sewir.structure.changes import Change, changed
from sewir.structure.json_tree import ESCAPE, parse, unescaped
from sewir.structure.trees import DEEPEST, KeyPath, TooDeepError, TreeField, TreeNode, fields_of

_VALUE = re.compile(r"[^ \t\r\n]")

_KEYWORD = re.compile(r"[@$](?:context|type|id|graph|value|language|vocab|timestamp|schema|ref|defs|oid|date|comment)")
"""The keywords of JSON-LD, JSON Schema and databases, which look like user names and are none."""


def read(stream: BinaryIO, options: ReadOptions) -> MarkupFile:
    """Read a JSON file. Its keys are the labels of its values."""
    file = decode_stream(stream, options.name)
    markup = MarkupText(file.text, FileContents(options))
    refuse_missing(add_records(markup, [markup.whole]), options)
    return MarkupFile(markup, file.encode)


def add_records(markup: MarkupText, records: Iterable[Excerpt]) -> set[str]:
    """Validate the records of a text and add them. Return the chosen fields that none of them has."""
    options = markup.contents.options
    chosen = () if options.depth else options.json_fields  # the choice is not meant for an attachment
    for record in records:
        _check(markup, record)
    if chosen:
        markup.contents.note("", "fields that were not chosen", "not read", check=True)
    return add_json(markup, markup.whole, chosen, is_shown=True)


def refuse_missing(missing: set[str], options: ReadOptions) -> None:
    """Raise an `InputError` if the file lacks one of the fields that `json_fields` chooses."""
    if missing:
        raise InputError(
            f"{options.name} has no field {min(missing)!r}: correct `json_fields`, which takes keys and dotted paths"
        )


def _check(markup: MarkupText, record: Excerpt) -> None:
    """Raise an `InputError` unless a record is valid JSON. Several values may follow one another, as in exports."""
    position = 0
    while value := _VALUE.search(record.text, position):
        try:
            position = json_tree.DECODER.raw_decode(record.text, value.start())[1]
        except RecursionError:
            raise _too_deep(markup, record, value.start()) from None
        except JSONDecodeError as error:
            name, place = markup.contents.options.name, markup.place(record, error.pos)
            cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
            raise InputError(f"{name}, {place}: this is not valid JSON ({cause}): repair that line") from None


def add_json(markup: MarkupText, source: Excerpt, chosen: Sequence[str] = (), *, is_shown: bool) -> set[str]:
    """Add valid JSON to a text's segments, and return those of the `chosen` fields that it lacks.

    `chosen` are keys or dotted paths. With any, nothing outside them is read.
    """
    try:
        root = parse(source.text)
    except TooDeepError as error:
        raise _too_deep(markup, source, error.offset) from None
    missing = set(chosen) - _choose(root, (), frozenset(chosen)) if chosen else set()
    reader = _FieldReader(markup, source, is_shown)
    for field in _in_file_order(root) if markup.contents.options.is_flat else _keys_first(root):
        reader.add(field)
    return missing


def _too_deep(markup: MarkupText, source: Excerpt, offset: int) -> InputError:
    """Return the error for JSON that is nested too deeply at an offset."""
    name, place = markup.contents.options.name, markup.place(source, offset)
    return InputError(f"{name}, {place}: the JSON is nested more than {DEEPEST} deep: flatten it")


def _keys_first(root: TreeNode) -> list[TreeField]:
    """Return the fields with the keys first, as a table's header is, so that nothing parts the cells of a row."""
    return sorted(fields_of(root), key=lambda field: not (field.is_of_key and field.is_label))


def _in_file_order(node: TreeNode) -> Iterator[TreeField]:
    if node.key_span:
        yield TreeField(node, None, is_of_key=True)
    yield TreeField(node, None)
    for child in node.children:
        yield from _in_file_order(child)


def _choose(node: TreeNode, path: KeyPath, chosen: frozenset[str], *, is_inside: bool = False) -> set[str]:
    """Remove the spans of all that lies outside the chosen fields, and return those fields that were found."""
    found = set(chosen & {path[-1], ".".join(path)}) if path else set()
    is_chosen = is_inside or bool(found)
    node.span, node.key_span = node.span if is_chosen else None, node.key_span if is_inside else None
    for child in node.children:
        found |= _choose(child, (*path, child.key) if child.key_span else path, chosen, is_inside=is_chosen)
    return found


class _FieldReader:
    """A reader of one JSON text's keys, strings and numbers."""

    def __init__(self, markup: MarkupText, source: Excerpt, is_shown: bool) -> None:
        self._markup, self._source, self._is_shown = markup, source, is_shown
        self._keys = values.KeyRenamer(markup, attrgetter("replacement"), " ")
        self._escape = partial(_escaped, ascii_only=markup.whole.text.isascii())

    def add(self, field: TreeField) -> None:
        node = field.node
        if field.is_of_key and node.key_span:
            if node.key.strip() and not _KEYWORD.fullmatch(node.key) and not links.is_vocabulary(node.key):
                self._keys.add(self._string(node.key_span), field.column)
        elif node.span and self._source.text[node.span[0] - 1 : node.span[0]] == '"':
            values.add_field(self._markup, self._string(node.span), field, is_shown=self._is_shown)
        elif node.span:
            number = self._source.part(*node.span)
            writer = partial(self._quoted, number)
            self._markup.add_text(number, column=field.column, is_shown=self._is_shown, writer=writer)

    def _string(self, span: tuple[int, int]) -> Excerpt:
        string = self._source.part(*span, self._escape)
        return string.decoded(ESCAPE, unescaped) if "\\" in string.text else string

    def _quoted(self, number: Excerpt, changes: Sequence[Change]) -> Iterable[Splice]:
        """Return the splices that write a changed number as a string."""
        return number.replaced(f'"{self._escape(changed(number.text, changes))}"')


def _escaped(text: str, *, ascii_only: bool) -> str:
    return json.dumps(text, ensure_ascii=ascii_only)[1:-1]
