"""Cuts a huge text, JSON Lines or CSV file into parts that can each be read as a file."""

import io
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

import regex

from sewir.documents.formats import csv, kinds
from sewir.documents.formats.kinds import Kind
from sewir.encoding import decode_beginning
from sewir.errors import InputError
from sewir.policy.volume import headings_of
from sewir.region import REGION
from sewir.structure.text_tables import tables_in
from sewir.text.router import Router

HUGE = {kinds.TEXT: 16 << 20, kinds.JSONL: 4 << 20, kinds.CSV: 4 << 20}
"""For each format, the size in bytes up to which a file is read whole."""

_SIZE = 200_000  # characters
_LONGEST_RECORD = 5_000_000
_LONGEST_QUOTE = 1_000_000  # a quote that is not closed by then is a stray one
_HEAD_ROWS = 12  # hold a title and the header
_OPEN_LINES = 10  # a cell in quotes may have several
_LIST_LINE = regex.compile(r"\s*(\[[^\r\n{]*)(?=[\r\n])")
_LINE_END = regex.compile(r"(?r)\n|\r(?=[^\n])")
_GAPS = [  # from the least to the most likely to lie inside a name or a number, or behind a title
    regex.compile(f"(?r){gap}")
    for gap in (
        r"(?:\n|\r(?!\n))[ \t]*(?:\n|\r\n|\r(?=[^\n]))",
        rf"[{REGION.full_stops}]|\b\p{{Ll}}{{4,20}}[.!?]\s",
        r"\b\p{Ll}{2,20}(?:\r?\n|\r(?=[^\n]))",
        r"\b\p{Ll}{2,20} (?=\p{Ll}{2,20} )",
        _LINE_END.pattern.removeprefix("(?r)"),
        rf"[;,{REGION.commas}{REGION.semicolons}]\s?",
        rf"[\s{REGION.word_dividers}]",
    )
]


class FilePart(NamedTuple):
    """A stretch of a huge file."""

    head: str
    """The first rows of a table again, which tell what its columns hold."""
    body: str
    first_line: int
    """The line of the file that the head would begin in, if it stood right before the body."""


class FileSplitter:
    """Yields the parts of a file, as often as it is iterated."""

    def __init__(self, stream: BinaryIO, kind: Kind, name: str, router: Router | None = None) -> None:
        """With a `router`, a text is cut where a court's decision begins, if one does."""
        beginning = decode_beginning(stream, name)
        self.encoding, self.mark = beginning.encoding, beginning.mark
        self._stream, self._kind, self._name, self._router = stream, kind, name, router
        self._opening = beginning.text[:_SIZE]

    @property
    def huge_from(self) -> int:
        """The size in bytes above which the file is read in parts. A table takes more memory than prose."""
        is_table = self._kind is kinds.TEXT and _open_table(self._opening) is not None
        return HUGE[kinds.CSV if is_table else self._kind]

    def __iter__(self) -> Iterator[FilePart]:
        head, text, line = "", "", 1
        for more in self._blocks():
            text += more
            if end := self._end_of_part(head, text) if more else len(text):
                body, text = text[:end], text[end:]
                yield FilePart(head, body, line - _lines_in(head))
                line += _lines_in(body)
                head = self._next_head(head, body)
            elif len(text) > _LONGEST_RECORD:
                raise InputError(f"{self._name}, line {line:,}, has more than {_LONGEST_RECORD:,} characters: split it")

    def encoded(self, text: str) -> bytes:
        """Encode a part of the output as the input is encoded."""
        try:
            return text.encode(self.encoding)
        except UnicodeEncodeError:
            raise InputError(
                f"{self._name} is in {self.encoding}, which lacks a replacement's letters: save it as UTF-8"
            ) from None

    def _next_head(self, head: str, body: str) -> str:
        if self._kind is kinds.CSV:
            return head or csv.head_of(body, _HEAD_ROWS)
        if self._kind is kinds.JSONL:  # rows as lists have their header in the first line
            return head or (f"{found[1]}\n" if (found := _LIST_LINE.match(body)) else "")
        start = _open_table(text := head + body)
        return "" if start is None else csv.head_of(text[start:], _HEAD_ROWS)

    def _end_of_part(self, head: str, text: str) -> int:
        """Return where in the text the next part ends, or 0 if more must be read."""
        if self._kind is kinds.CSV:
            return max(csv.whole_rows(head + text, trusts_quotes=len(text) < _LONGEST_QUOTE) - len(head), 0)
        if self._kind is kinds.JSONL:
            return found.end() if (found := _LINE_END.search(text)) else 0
        if len(text) < _SIZE:
            return 0
        if self._router and (heading := _last_decision(text, self._router)):
            return heading
        if (start := _open_table(head + text)) is not None:
            end = start + csv.whole_rows((head + text)[start:], trusts_quotes=len(text) < _LONGEST_QUOTE)
            return max(end - len(head), 0)
        return next((found.end() for gap in _GAPS if (found := gap.search(text, len(text) // 2))), len(text))

    def _blocks(self) -> Iterator[str]:
        """Yield the decoded file block by block, and an empty block at its end."""
        self._stream.seek(len(self.mark))
        reader = io.TextIOWrapper(self._stream, self.encoding, newline="")
        try:
            yield from iter(lambda: reader.read(_SIZE), "")
            yield ""
        except UnicodeDecodeError:
            raise InputError(f"{self._name} is not valid {self.encoding} throughout: save it as UTF-8") from None
        finally:
            if not self._stream.closed:
                reader.detach()


def _last_decision(text: str, router: Router) -> int:
    """Return where the last decision of a text begins, or 0."""
    doc = router.route(text, refuse=False)
    return max((doc.view.original_span(*heading)[0] for heading in headings_of(doc)), default=0)


def _open_table(text: str) -> int | None:
    """Return where a table begins that reaches the text's last lines, and so may go on behind it."""
    tables = tables_in(text)
    if not tables or _lines_in(text[tables[-1].span[1] :]) > _OPEN_LINES:
        return None
    return tables[-1].span[0]


def _lines_in(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")
