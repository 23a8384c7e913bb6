"""Sorts the values of a JSON or XML tree into columns, however the tree lays out its records."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, zip_longest
from typing import NamedTuple

from sewir.structure.layout import Column
from sewir.structure.tables import columns_of

DEEPEST = 200

KeyPath = tuple[str, ...]

_HEADER_LISTS = re.compile(r"(?i)col(?:umn)?s|column_?(?:names|headers)|head(?:ers?|ings)?|fields|primary_?key")
_HEADER_KEYS = ("column", "title", "label", "name", "id")
_LABEL_KEYS = ("displayname", "label", "question", "name", "key", "field", "column", "text", "code", "system", "type")
_FIELD_KEY = re.compile(r"(?i)(?:label|question|\w*field|col|column|cell|attribute|param|parameter)s?|propert(?:y|ies)")
_CODING = ("code", "display", "displayName")
_VALUE_KEY = re.compile(r"|(?i:val|value|answer)|value[A-Z][A-Za-z]+")
_FIELD_NAME = re.compile(r"[a-z_@$#][\w./:-]*", re.ASCII)
_CODE_KEY = re.compile(
    r"-?[0-9]+|(?:[^0-9]{0,5}[0-9]){3}.*|(?=.*[0-9][A-Za-z])(?:[a-z]{2,8}_|-?[^\W_]{5})[^\W_]{14,64}"
)
_SCHEMA_KEY = re.compile(r"(?:noNamespaceS|s)chemaLocation|system|codeSystem|[$@](?:schema|context|vocab)")
_ADDRESSES = re.compile(r"(?:\s*+(?>(?:https?://|urn:)[^\s@?]++|[\w./-]{1,200}\.xsd|[012](?:\.[0-9]++){4,}+))++\s*+")
_LETTERS, _DIGITS = re.compile(r"[^\W\d]+"), re.compile(r"\d+")
_LONGEST_LABEL = 120  # characters
_MOST_LISTS = 20  # beside a table's headers and rows
_SAMPLE = 50  # rows


class TooDeepError(ValueError):
    """A tree is nested more than `DEEPEST` deep at an offset of its text."""

    def __init__(self, offset: int) -> None:
        super().__init__(offset)
        self.offset = offset


@dataclass(slots=True, eq=False)
class TreeNode:
    """A value, or an object, list or element with its children. Spans count in the text that was parsed."""

    key: str = field(default="", repr=False)
    """Empty for an item of a JSON list, and for an element's text beside its attributes."""
    key_span: tuple[int, int] | None = None
    text: str = field(default="", repr=False)
    span: tuple[int, int] | None = None
    """Where the value is written, if it is one to read."""
    children: Sequence["TreeNode"] = ()
    is_list: bool = False


class TreeField(NamedTuple):
    """A node's value or its key, with the column that it stands in."""

    node: TreeNode
    column: Column | None
    is_of_key: bool = False
    is_label: bool = False
    """Whether it names other values, as a header does. A key that is a row's number or ID does not."""
    is_vocabulary: bool = False
    """Whether it is the address of a schema or of a system of codes, or a code of that system."""


def fields_of(root: TreeNode) -> Iterator[TreeField]:
    """Yield every key and value of a tree. The cells of a table come row by row, even if it is stored by column."""
    return _FieldWalker(root).fields(root, ())


class _FieldWalker:
    """A walk over a tree, which tells the ways of laying out records apart."""

    def __init__(self, root: TreeNode) -> None:
        self._columns = cache(Column)
        self._keys = set(_keys_in(root))

    def fields(
        self, node: TreeNode, path: KeyPath, header: str | None = None, *, is_row: bool = False
    ) -> Iterator[TreeField]:
        """Yield the fields in a node. `header` is a label for its value that stands elsewhere than in its path."""
        if node.span and _is_address(node):
            yield TreeField(node, None, is_vocabulary=True)
        elif node.span:
            is_label = node.text in self._keys and any(map(_HEADER_LISTS.fullmatch, path[-2:]))
            yield TreeField(node, None, is_label=True) if is_label else TreeField(node, self._column(path, header))
        if not node.children:
            return
        if rows := _rows_in(node):
            yield from self._grid(node, rows, path, ())
        elif node.is_list and not node.children[-1].key:
            for child in node.children:
                yield from self.fields(child, path, header, is_row=len(node.children) > 1)
        elif _is_by_column(node):
            yield from self._by_column(node, path)
        elif _is_by_row(node) or (not is_row and all(map(_has_code_key, node.children))):
            for child in node.children:
                yield from chain(self._index(child, path), self.fields(child, path, header, is_row=True))
        else:
            yield from self._record(node, path, header)

    def _record(self, node: TreeNode, path: KeyPath, header: str | None) -> Iterator[TreeField]:
        """Yield the fields of an object or element whose children are named by their keys."""
        label = _label_in(node)
        heads, table, index = _split_table(node)
        is_coding = any(map(_is_address, node.children))
        for child in node.children:
            if child.children and _has_code_key(child):
                yield from chain(self._index(child, path), self.fields(child, path, is_row=True))
                continue
            yield from _key(child)
            inner = _below(path, child)
            if child is heads:
                yield from (label for head in child.children for label in _labels(head))
            elif child is table and heads:
                yield from self._grid(child, child.children, inner, list(map(_header_of, heads.children)), index)
            elif child.key in _CODING and child.span and is_coding:
                yield TreeField(child, None, is_label=True, is_vocabulary=child.key == "code")
            elif child is label and _is_field_name(label, path) and not _is_address(label):
                yield TreeField(child, None, is_label=True)
            elif child is not index:
                own = (label.text if label else header) if _VALUE_KEY.fullmatch(child.key) else None
                yield from self.fields(child, inner, own)

    def _grid(
        self,
        node: TreeNode,
        rows: Sequence[TreeNode],
        path: KeyPath,
        headers: Sequence[str],
        index: TreeNode | None = None,
    ) -> Iterator[TreeField]:
        """Yield the fields of rows whose cells are known by their position, as a CSV file's are."""
        texts = [{n: text for n, cell in enumerate(_cells_of(row)) if (text := _value_of(cell).text)} for row in rows]
        given = {n: Column(header) for n, header in enumerate(headers)}
        grid = dict(zip(rows, [given] * len(rows) if headers else columns_of(texts), strict=True))
        with_path = cache(lambda column, inner: Column(column.header, inner))
        for row, name in zip_longest(node.children, index.children if index else ()):
            if name:
                yield from [TreeField(name, self._index_column(path))] if name.span else self.fields(name, path)
            if row not in grid:
                yield from self.fields(row, _below(path, row))
                continue
            inner, cells = _below(path, row), _cells_of(row)
            for attribute in row.children[: len(row.children) - len(cells)]:
                yield from self.fields(attribute, _below(inner, attribute))
            for position, cell in enumerate(cells):
                column, value = grid[row].get(position), _value_of(cell)
                if value.span:
                    yield TreeField(value, column and with_path(column, (*inner, cell.key)))
                    for attribute in (child for child in cell.children if child is not value):
                        yield from self.fields(attribute, (*inner, cell.key, attribute.key))
                else:
                    yield from self.fields(cell, (*inner, column.header if column else cell.key))

    def _by_column(self, node: TreeNode, path: KeyPath) -> Iterator[TreeField]:
        """Yield, row by row, the fields of a table that is stored by column."""
        yield from (label for column in node.children for label in _key(column))
        paths = [_below(path, column) for column in node.children]
        for row in zip(*(column.children for column in node.children), strict=True):
            for cell, inner in zip(row, paths, strict=True):
                yield from chain(self._index(cell, path), self.fields(cell, inner))

    def _index(self, node: TreeNode, path: KeyPath) -> Iterator[TreeField]:
        """Yield a key that tells which row this is: its number, an ID or a name."""
        if node.key_span:
            yield TreeField(node, self._index_column(path), is_of_key=True)

    def _index_column(self, path: KeyPath) -> Column:
        return self._columns("", (*path, ""))

    def _column(self, path: KeyPath, header: str | None) -> Column:
        return self._columns("".join(path[-1:]) if header is None else header, path)


def _below(path: KeyPath, child: TreeNode) -> KeyPath:
    return (*path, child.key) if child.key else path


def _keys_in(node: TreeNode) -> Iterator[str]:
    for child in node.children:
        yield child.key
        if child.children:
            yield from _keys_in(child)


def _key(node: TreeNode) -> Iterator[TreeField]:
    if node.key_span:
        yield TreeField(node, None, is_of_key=True, is_label=True)


def _labels(node: TreeNode) -> Iterator[TreeField]:
    """Yield all that a list of headers holds, as labels."""
    if node.span:
        yield TreeField(node, None, is_label=True)
    for child in node.children:
        yield from chain(_key(child), _labels(child))


def _rows_in(node: TreeNode) -> list[TreeNode]:
    """Return the children that are rows of cells, if the node is a table. Lists of numbers alone are no rows."""
    rows = [child for child in node.children if _is_row(child)]
    is_alike = len({row.key for row in rows[len(rows) > 2 :]}) == 1
    is_table = len(rows) > 1 and is_alike and 3 * len(rows) >= 2 * len(node.children)
    return rows if is_table and any(_LETTERS.search(cell.text) for row in rows for cell in row.children) else []


def _is_row(node: TreeNode) -> bool:
    if not node.is_list or node.key_span:
        return False
    return 2 * sum(bool(_value_of(cell).children) for cell in node.children) < len(node.children)


def _cells_of(row: TreeNode) -> Sequence[TreeNode]:
    """Return the cells of a row, without an element's attributes."""
    return [child for child in row.children if child.key == row.children[-1].key]


def _value_of(cell: TreeNode) -> TreeNode:
    """Return the node with a cell's value: an element's text, unless an attribute says what that text is."""
    if cell.is_list or not cell.children or (last := cell.children[-1]).key or not last.span:
        return cell
    return last if (label := _label_in(cell)) is None or label.key.lower() == "type" else cell


def _split_table(node: TreeNode) -> tuple[TreeNode, TreeNode, TreeNode | None] | tuple[None, None, None]:
    """Return the list of headers, the list of rows and the rows' names, if a record holds them apart."""
    lists = [child for child in node.children if child.is_list and child.children][:_MOST_LISTS]
    for heads in (
        candidate
        for candidate in lists
        if _HEADER_LISTS.fullmatch(candidate.key) and not _is_row(candidate.children[0])
    ):
        for table in lists:
            if all(row.is_list for row in table.children) and len(table.children[0].children) == len(heads.children):
                indexes = (
                    candidate
                    for candidate in lists
                    if candidate.key == "index" and len(candidate.children) == len(table.children)
                )
                return heads, table, next((candidate for candidate in indexes if candidate is not table), None)
    return None, None, None


def _header_of(head: TreeNode) -> str:
    texts = {child.key.lower(): child.text for child in head.children}
    return head.text or next(filter(None, map(texts.get, ("", *_HEADER_KEYS))), "")


def _label_in(node: TreeNode) -> TreeNode | None:
    """Return the child that tells what a record's value is, as "field" does in {"field": "phone", "value": "…"}."""
    if not any(_VALUE_KEY.fullmatch(child.key) for child in node.children):
        return None
    labels = {
        child.key.lower(): child for child in node.children if child.span and 0 < len(child.text) <= _LONGEST_LABEL
    }
    return next((labels[key] for key in _LABEL_KEYS if key in labels and _LETTERS.search(labels[key].text)), None)


def _is_address(node: TreeNode) -> bool:
    return bool(_SCHEMA_KEY.fullmatch(node.key) and _ADDRESSES.fullmatch(node.text))


def _is_field_name(label: TreeNode, path: KeyPath) -> bool:
    """Tell whether a label names a field. Under "name", a text with a capital may be a person, with a score."""
    is_of_field = any(map(_FIELD_KEY.fullmatch, (label.key, *path[-1:])))
    return is_of_field or bool(_FIELD_NAME.fullmatch(label.text))


def _is_by_column(node: TreeNode) -> bool:
    """Tell whether an object's children are a table's columns: equally long lists, or objects keyed by row."""
    columns, first = node.children, node.children[0]
    if not first.children or not first.key_span or any(column.is_list != first.is_list for column in columns):
        return False
    keys = [cell.key for cell in first.children]
    if any([cell.key for cell in column.children] != keys for column in columns):
        return False
    is_numbered = all(map(_has_code_key, columns))
    if first.is_list:
        return not is_numbered and not any(cell.children for column in columns for cell in column.children)
    if all(map(str.isdigit, keys)) and not is_numbered:
        return True
    if len(columns) < 2 or not _are_data(first.children):
        return False
    lines = [column.children[:_SAMPLE] for column in columns[:_SAMPLE]]
    return _likeness(lines) > _likeness(zip(*lines, strict=True))


def _is_by_row(node: TreeNode) -> bool:
    """Tell whether a node is an object with a record under each name."""
    rows = node.children
    if len(rows) < 2 or not all(row.children and not row.is_list for row in rows) or not _are_data(rows):
        return False
    counts = Counter(cell.key for row in rows for cell in row.children)
    return 3 * counts.total() > 2 * len(counts) * len(rows)


def _are_data(nodes: Collection[TreeNode]) -> bool:
    """Tell whether the nodes' keys may be values, such as names, and are not written as a program names fields."""
    return all(_has_code_key(node) or (node.key_span and not _FIELD_NAME.fullmatch(node.key)) for node in nodes)


def _has_code_key(node: TreeNode) -> bool:
    return bool(node.key_span and _CODE_KEY.fullmatch(node.key))


def _likeness(lines: Iterable[Sequence[TreeNode]]) -> int:
    """Count the cells that have the commonest shape of their line. A column's cells look alike; a row's do not."""
    shapes = (Counter(_DIGITS.sub("0", _LETTERS.sub("a", cell.text)) for cell in line) for line in lines)
    return sum(max(counts.values()) for counts in shapes)
