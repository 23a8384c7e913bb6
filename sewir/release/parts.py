"""Cuts a huge text, JSON Lines or CSV file into parts that can each be read as a file."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import BinaryIO, NamedTuple

from sewir.errors import InputError
from sewir.formats import kinds
from sewir.formats.kinds import Kind
from sewir.formats.text import encoding_of

HUGE = {kinds.TEXT: 16 << 20, kinds.JSONL: 4 << 20, kinds.CSV: 4 << 20}
"""In bytes. Up to these a file is read whole."""

_SIZE = 200_000  # characters
_LONGEST_RECORD = 5_000_000
_HEAD_ROWS = 12  # hold a title and the header
_SAMPLE = 1 << 20
_WHITE_SPACE = " \t፡።"
_MOST_LINES = 1000  # of one row
_ENDS_INSIDE_QUOTES = re.compile(r'(?:(?:"(?:[^"]|"")*+"[^,;\t|]*+|(?!")[^,;\t|]*+)[,;\t|])*+"(?:[^"]|"")*+')


class Part(NamedTuple):
    text: str
    first_line: int
    borrowed: int
    """How many of its first rows are the head of the table again."""


class Parts:
    def __init__(self, stream: BinaryIO, kind: Kind, name: str) -> None:
        stream.seek(0)
        sample = stream.read(_SAMPLE)
        whole_lines = sample[: sample.rfind(b"\n") + 1] or sample[: sample.rfind(b" ") + 1] or sample
        self.encoding, self.mark = encoding_of(whole_lines, name)
        self._stream, self._kind, self._name = stream, kind, name

    def __iter__(self) -> Iterator[Part]:
        lines = self._lines()
        pieces = _rows(lines) if self._kind is kinds.CSV else lines
        head: list[str] = []
        line = 1
        while some := self._enough(pieces):
            yield Part("".join([*head, *some]), line - "".join(head).count("\n"), len(head))
            line += "".join(some).count("\n")
            head = head or (some[:_HEAD_ROWS] if self._kind is kinds.CSV else [])

    def _enough(self, pieces: Iterator[str]) -> list[str]:
        """Plain text ends with a paragraph if it can."""
        some, size = [], 0
        for piece in pieces:
            some.append(piece)
            if (size := size + len(piece)) >= _SIZE * (2 if self._kind is kinds.TEXT and piece.strip() else 1):
                break
        return some

    def _lines(self) -> Iterator[str]:
        self._stream.seek(len(self.mark))
        reader = io.TextIOWrapper(self._stream, self.encoding, newline="")
        longest, rest = _SIZE if self._kind is kinds.TEXT else _LONGEST_RECORD, ""
        try:
            while line := rest + reader.readline(longest):
                is_cut = len(line) >= longest + len(rest) and line[-1] not in "\r\n"
                if is_cut and self._kind is not kinds.TEXT:
                    raise InputError(f"{self._name} has a line of more than {longest:,} characters: split it")
                end = (max(map(line.rfind, (". ", "።"))) + 1 or max(map(line.rfind, _WHITE_SPACE)) + 1) * is_cut or len(
                    line
                )
                line, rest = line[:end], line[end:]
                yield line
        except UnicodeDecodeError:
            raise InputError(f"{self._name} is not valid {self.encoding} throughout: save it as UTF-8") from None
        finally:
            if not self._stream.closed:
                reader.detach()

    def encoded(self, text: str) -> bytes:
        try:
            return text.encode(self.encoding)
        except UnicodeEncodeError:
            raise InputError(
                f"{self._name} is in {self.encoding}, which lacks a replacement's letters: save it as UTF-8"
            ) from None


def without_rows(text: str, count: int) -> str:
    return text[sum(map(len, islice(_rows(io.StringIO(text, newline="")), count))) :]


def _rows(lines: Iterable[str]) -> Iterator[str]:
    """A line break inside quotes ends no row. A quote in the middle of a cell is a character, as in 5" nails."""
    row, is_open = [], False
    for line in lines:
        row.append(line)
        if '"' in line:
            is_open = bool(_ENDS_INSIDE_QUOTES.fullmatch('"' * is_open + line))
        if not is_open or len(row) > _MOST_LINES:
            yield "".join(row)
            row, is_open = [], False
    if row:
        yield "".join(row)
