"""Shows a document's original beside its result, for `sewir anonymize --diff`."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from sewir.cli.terminal import printable
from sewir.documents.release.plain_text import plain_text
from sewir.region import REGION
from sewir.structure.changes import Change, changed, changes_of
from sewir.structure.layout import Layout
from sewir.text.spans import SpanSet
from sewir.values import Result

# These marks take the edits and flags through the layout of a file as text. `printable` leaves none in users' text.
_EDIT, _BY, _FLAG, _END = "\ufdd0\ufdd1\ufdd2\ufdd3"
_PIECE = re.compile(
    rf"{_EDIT}(?P<old>.*?){_BY}(?P<new>.*?){_END}|{_FLAG}(?P<flagged>.*?){_END}|(?P<line_end>\r\n|[\r\n\f\u2028\u2029])"
    rf"|(?P<gap>[ \t{REGION.word_dividers}]+)|[^ \t\r\n\f\u2028\u2029{REGION.word_dividers}{_EDIT}{_FLAG}]+",
    re.DOTALL,
)
_SPACE = re.compile(r"\s")
_UNCHANGED, _CHANGED, _FLAGGED = "|>?"
_NARROWEST = 60  # columns; below this, the result stands under the original
_TAB = "   "


@dataclass
class _Row:
    """The same stretch of the original and of the result."""

    original: Text = field(default_factory=Text)
    result: Text = field(default_factory=Text)
    signs: set[str] = field(default_factory=set)

    def add(self, other: "_Row") -> None:
        self.original.append_text(other.original)
        self.result.append_text(other.result)
        self.signs |= other.signs

    @property
    def sign(self) -> str:
        return _FLAGGED if _FLAGGED in self.signs else _CHANGED if self.signs else _UNCHANGED


def print_diff(label: str, layout: Layout, result: Result) -> None:
    """Print all of a document in two columns, since a missed name stands in a line that has not changed."""
    has_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    console = Console(color_system="auto" if has_colour else None, soft_wrap=True)
    is_narrow = console.width < _NARROWEST
    width = max(console.width - 2 if is_narrow else (console.width - 3) // 2, 2)
    console.print(Text(" ".join(printable(label).split()), "bold"))
    if not is_narrow:
        console.print(Text(f"{'original':{width}} {_UNCHANGED} result", "bold"))
    for row in _rows(_marked_text(layout, result), width):
        for line in (_stacked if is_narrow else _side_by_side)(row, width, console):
            line.rstrip()
            console.print(line)


def _marked_text(layout: Layout, result: Result) -> str:
    """Return a file as text with its edits and flags marked, and then its unseen parts that have any."""
    text = printable(layout.text)
    segments = [replace(segment, text=text[slice(*layout.span(n))]) for n, segment in enumerate(layout.segments)]
    changes = [
        [_marked_edit(segment.text, change) for change in own]
        for segment, own in zip(segments, changes_of(layout, result), strict=True)
    ]
    edited = SpanSet((edit.start, edit.end) for edit in result.edits)
    for kept in (span for flag in result.flags for span in edited.outside(flag.start, flag.end) if not flag.hidden):
        for start, end in layout.pieces(*kept):
            offset = layout.starts[index := layout.index_at(start)]
            changes[index].append(Change(start - offset, end - offset, f"{_FLAG}{text[start:end]}{_END}", ""))
    changes = list(map(sorted, changes))
    unseen = [
        f"\n({segment.place}) {changed(segment.text, own)}"
        for segment, own in zip(segments, changes, strict=True)
        if own and not segment.is_shown and not segment.quotes
    ]
    return plain_text(segments, changes) + "".join(dict.fromkeys(unseen)) + "\n" * bool(unseen)


def _marked_edit(text: str, change: Change) -> Change:
    return change._replace(
        replacement=f"{_EDIT}{text[change.start : change.end]}{_BY}{printable(change.replacement)}{_END}"
    )


def _rows(marked: str, width: int) -> Iterator[_Row]:
    """Break the lines where either side is full, so that the two sides keep in step."""
    row = _Row()
    for word in _words(marked):
        sides = ((row.original, word.original), (row.result, word.result)) if word else ()
        if not word or any(line and line.cell_len + cell_len(new.plain.rstrip()) > width for line, new in sides):
            yield row
            row = _Row()
        if word:
            row.add(word)


def _words(marked: str) -> Iterator[_Row | None]:
    """Yield each word with its clitics and the gap after it, and None at the end of each line."""
    word = _Row()
    for piece in _PIECE.finditer(marked):
        if piece["old"] is not None:
            word.add(_Row(_styled(piece["old"], "red"), _styled(piece["new"], "green"), {_CHANGED}))
        elif flagged := piece["flagged"]:
            word.add(_Row(_styled(flagged, "yellow"), _styled(flagged, "yellow"), {_FLAGGED}))
        elif not piece["line_end"]:
            plain = Text(piece[0].replace("\t", _TAB))
            word.add(_Row(plain, plain))
        if piece["gap"] or piece["line_end"]:
            yield from (word, None) if piece["line_end"] else (word,)
            word = _Row()


def _styled(words: str, colour: str) -> Text:
    return Text().append(_SPACE.sub(" ", words), f"bold {colour}")


def _side_by_side(row: _Row, width: int, console: Console) -> Iterator[Text]:
    sides = (_wrapped(side, width, console) for side in (row.original, row.result))
    for original, result in zip_longest(*sides, fillvalue=Text()):
        yield Text.assemble(original, " " * (width - original.cell_len), f" {row.sign} ", result)


def _stacked(row: _Row, width: int, console: Console) -> Iterator[Text]:
    kept = _FLAGGED if _FLAGGED in row.signs else ""
    sides = [("-", row.original), (f"+{kept}", row.result)] if _CHANGED in row.signs else [(kept, row.result)]
    return (Text.assemble(f"{sign:2}", line) for sign, side in sides for line in _wrapped(side, width, console))


def _wrapped(side: Text, width: int, console: Console) -> Iterable[Text]:
    side.rstrip()
    return [side] if side.cell_len <= width else side.wrap(console, width, overflow="fold")
