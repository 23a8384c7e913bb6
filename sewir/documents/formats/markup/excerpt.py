"""Maps text as it reads back to the text as it is written, through any layers of escapes."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

REFERENCE = re.compile(r"&(?:\#[0-9]{1,20};?|\#[xX][0-9a-fA-F]{1,20};?|[A-Za-z][A-Za-z0-9]{1,31};|nbsp|amp(?![\w=]))")
"""A character reference of HTML or Markdown, which spells a character in any encoding."""

Escape = Callable[[str], str]


class Splice(NamedTuple):
    """An edit of the outermost text."""

    start: int
    end: int
    text: str


class _Piece(NamedTuple):
    """A piece of an excerpt. From the offset `at` on, it reads what the parent has from `start` to `end`."""

    at: int
    start: int
    end: int


@dataclass(frozen=True, slots=True, eq=False)
class Excerpt:
    """A text as it reads, with the pieces of its parent that it was decoded from."""

    text: str = field(repr=False)
    parent: "Excerpt | None" = None
    pieces: Sequence[_Piece] = ()
    escape: Escape = str
    """Writes a replacement so that the parent reads it as text."""

    def part(self, start: int, end: int, escape: Escape = str) -> "Excerpt":
        """Return the excerpt of a span. `escape` writes a replacement so that it is text in that place."""
        return Excerpt(self.text[start:end], self, (_Piece(0, start, end),), escape)

    def stripped(self) -> "Excerpt":
        """Return the excerpt without the white space around it."""
        start = len(self.text) - len(self.text.lstrip())
        return self if (bare := self.text.strip()) == self.text else self.part(start, start + len(bare))

    def decoded(self, pattern: re.Pattern[str], decode: Callable[[str], str], escape: Escape = str) -> "Excerpt":
        """Return the excerpt with each match of `pattern` read as `decode` gives it."""
        builder = ExcerptBuilder(self)
        builder.add_decoded(0, len(self.text), pattern, decode)
        return builder.joined(escape)

    def origin(self, offset: int = 0) -> int:
        """Return about where an offset lies in the outermost text."""
        if self.parent is None or not self.pieces:
            return offset
        at, start, end = self.pieces[self._index(offset)]
        return self.parent.origin(min(start + offset - at, end))

    def splices(self, start: int, end: int, replacement: str) -> Iterator[Splice]:
        """Yield the edits of the outermost text that replace a span.

        The replacement goes where the span begins. What stands between its pieces, such as a tag, stays.
        """
        if self.parent is None:
            yield Splice(start, end, replacement)
            return
        replacement = self.escape(replacement)
        for span in self._spans(start, end):
            yield from self.parent.splices(*span, replacement)
            replacement = ""

    def replaced(self, replacement: str) -> Iterator[Splice]:
        """Return the edits of the outermost text that replace the whole excerpt."""
        return self.splices(0, len(self.text), replacement)

    def _index(self, offset: int) -> int:
        return bisect_right(self.pieces, offset, key=itemgetter(0)) - 1

    def _spans(self, start: int, end: int) -> list[tuple[int, int]]:
        """Return the spans of the parent in which a span is written."""
        spans: list[tuple[int, int]] = []
        for index in range(self._index(start), self._index(end - 1) + 1) if start < end else ():
            at, first, last = self.pieces[index]
            until = self.pieces[index + 1].at if index + 1 < len(self.pieces) else len(self.text)
            if until - at == last - first:
                first, last = first + max(start - at, 0), last - max(until - end, 0)
            if spans and spans[-1][1] == first:
                spans[-1] = spans[-1][0], last
            elif first < last:
                spans.append((first, last))
        return spans


class ExcerptBuilder:
    """An excerpt that is being put together from pieces of its parent."""

    def __init__(self, parent: Excerpt) -> None:
        self._parent = parent
        self._texts: list[str] = []
        self._pieces: list[_Piece] = []
        self.length = 0
        self.last = ""

    def add(self, start: int, end: int, reads_as: str | None = None) -> None:
        """Add a span of the parent, which reads as it is written unless `reads_as` is given."""
        text = self._parent.text[start:end] if reads_as is None else reads_as
        if text or start < end:
            self._texts.append(text)
            self._pieces.append(_Piece(self.length, start, end))
            self.length += len(text)
            self.last = text[-1:] or self.last

    def add_decoded(self, start: int, end: int, pattern: re.Pattern[str], decode: Callable[[str], str]) -> None:
        """Add a span of the parent, with each match of `pattern` read as `decode` gives it."""
        for match in pattern.finditer(self._parent.text, start, end):
            self.add(start, match.start())
            self.add(*match.span(), decode(match[0]))
            start = match.end()
        self.add(start, end)

    def joined(self, escape: Escape = str) -> Excerpt:
        """Return the finished excerpt."""
        return Excerpt("".join(self._texts), self._parent, self._pieces, escape)


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """Apply splices to a text. Of those that overlap, all remove their spans, and the first gives the replacement."""
    pieces, position = [], 0
    for start, end, replacement in sorted(splices):
        pieces += [text[position:start], replacement] if start >= position else []
        position = max(position, end)
    return "".join(pieces) + text[position:]
