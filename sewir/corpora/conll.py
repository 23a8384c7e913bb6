"""The CoNLL reader: a token on each line, tabs or spaces between columns, and an empty line after each sentence."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from sewir.corpora.files import read_lines
from sewir.corpora.labels import CorpusEntry, entry_from_tags, is_tag
from sewir.errors import InputError

_NEW_DOCUMENT = "-DOCSTART-"
_MIN_TAG_SHARE = 0.2  # a column of lemmas may hold a stray word that looks like a tag, such as "U-turn"


class _Row(NamedTuple):
    line: int
    cells: list[str]


class _Layout(NamedTuple):
    """The number of columns, and the index of the column of tags."""

    width: int
    tag: int

    def fits(self, row: _Row) -> bool:
        return len(row.cells) == self.width and is_tag(row.cells[self.tag])


def read_conll(path: Path) -> Iterator[CorpusEntry]:
    """Read a file's sentences. If it has no -DOCSTART- lines, each sentence is a document."""
    rows = [_Row(number, _cells(line)) for number, line in enumerate(read_lines(path), 1) if not _is_blank_token(line)]
    layout = _usual_layout(rows)
    sentences: list[tuple[int, list[_Row]]] = []
    documents = 0
    for are_tokens, group in groupby(rows, key=_is_token):
        if not are_tokens:
            documents += any(row.cells for row in group)
        elif sentence := [row for row in group if layout.fits(row) or not row.cells[0].startswith("#")]:
            if odd := next((row for row in sentence if not layout.fits(row)), None):
                columns = f", in {layout.width} columns as on most lines" if len(odd.cells) != layout.width > 2 else ""
                raise InputError(
                    f"{path}, line {odd.line}: expected a token and a tag such as O, B-PER or I-PER{columns}"
                )
            sentences.append((documents, sentence))
    numbered = layout.tag > 1 and all(
        row.cells[0] == str(place) for _, sentence in sentences for place, row in enumerate(sentence, 1)
    )
    for number, (document, sentence) in enumerate(sentences):
        words, tags = ([row.cells[column] for row in sentence] for column in (int(numbered), layout.tag))
        yield entry_from_tags(words, tags, f"line {sentence[0].line}", document if documents else number)


def _cells(line: str) -> list[str]:
    line = line.strip()
    return [cell.strip() for cell in line.split("\t" if "\t" in line else " ") if cell.strip()]


def _is_blank_token(line: str) -> bool:
    return line[:1].isspace() and len(line.split()) == 1 and is_tag(line.strip())


def _is_token(row: _Row) -> bool:
    return bool(row.cells) and not row.cells[0].startswith(_NEW_DOCUMENT)


def _usual_layout(rows: list[_Row]) -> _Layout:
    """Return the layout of most rows.

    The entities are in the last column of tags: CoNLL-2003 has chunks before it, and other corpora have notes after it.
    """
    tokens = [row.cells for row in rows if _is_token(row)]
    layouts = Counter(_Layout(len(cells), n) for cells in tokens for n in range(1, len(cells)) if is_tag(cells[n]))
    if not layouts:
        return _Layout(2, 1)
    usual, count = layouts.most_common(1)[0]
    return max(
        layout for layout, rows in layouts.items() if layout.width == usual.width and rows >= _MIN_TAG_SHARE * count
    )
