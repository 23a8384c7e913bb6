"""Cuts a caller's list into cells, however it was typed, pasted or saved from a spreadsheet."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import regex

from sewir.detect.tables.headers import HeaderKind, HeaderMeaning, HeaderReader
from sewir.region import REGION
from sewir.text.router import Router
from sewir.tokenize.numerals import in_digits
from sewir.values import PERSON

# A comma before a space belongs to its value (Ashby, Tom), and so does one in an amount.
_COMMA = r",(?!\p{Zs})(?!(?<=(?<![0-9])[0-9]{1,3},)[0-9]{3}(?![0-9]))"
_SEPARATOR = rf"[\t;|{REGION.commas}{REGION.semicolons}]|{_COMMA}"
_END = rf"{_SEPARATOR}|\r\n?|\n|\Z"
_CELL = regex.compile(
    rf'(?: *+=?"(?P<quoted>(?:[^"]++|"")*+)" *+|(?P<bare>(?:\([^()\t\r\n]{{1,60}}\)|(?!{_END}).)*+))'
    rf"(?:(?P<separator>{_SEPARATOR})|{_END})"
)
# Typed with a space after each comma, a row shows itself by a phone number or an e-mail address.
_TYPED_ROW = regex.compile(r"(?m)^(?=[^\n]*?(?:@|[0-9](?:[ -]?[0-9]){8}))(?=(?>[^\n]*?, ){2})[^\t;\n]*+$")
_COMMA_AND_SPACE = regex.compile(r'"[^"]*+"(*SKIP)(*FAIL)|, ')
_MAY_BE_SEVERAL = regex.compile(rf'{_SEPARATOR}|[\r\n]|^ *=?"')
_SMALL_CELL = r"(?:\p{N}{1,4}|\p{L}{2,20})"
_SHORT_LINE = regex.compile(rf"(?:\w{{1,20}} )?\w{{1,20}}(?:(?:[\t,;]|[{REGION.commas}] ?){_SMALL_CELL}){{1,2}}")
_DECLARATION = regex.compile(r'(?i)\A"?sep=.*')  # Excel's first line
_NUMBER = regex.compile(rf"\W*([0-9]{{1,9}})[\W{REGION.ordinal_marks}]*")
_VALUE = regex.compile(r"[\p{N}@]")
_SHORTEST_NUMBER = 4  # digits; a shorter one is an age, a count or a row's number
_SHORTEST_WORD = 2


class ListCell(NamedTuple):
    """A piece of a list. It is no value if it is a header, or tells too little to be hidden everywhere."""

    text: str
    is_value: bool
    is_alone: bool = False
    """Whether it is all of its row."""


def cells_of(entries: Iterable[str], router: Router) -> Iterator[ListCell]:
    """Yield the cells of entries, each of which is a value, a row or a whole table. A lone value always counts."""
    tables = list(map(_table, entries))
    reader = cache(lambda: _RowReader(chain.from_iterable(tables), router))
    for rows in tables:
        for number, row in enumerate(rows):
            if len(row) > 1:
                yield from reader().cells(row)
            else:
                may_be_header = number == 0 and len(rows) > 1
                yield ListCell(row[0], not (may_be_header and reader().is_header(row)), is_alone=True)


def short_lines(entries: Iterable[str]) -> Iterator[str]:
    """Yield the lines of a few small cells, which may as well be one value: `March 5,1998` or `Ashby,Tom`."""
    lines = (line.strip() for entry in entries if not entry.replace(" ", "").isalpha() for line in entry.splitlines())
    return filter(_SHORT_LINE.fullmatch, lines)


def _table(entry: str) -> list[list[str]]:
    if entry.replace(" ", "").isalpha():
        return [[entry]]
    text = _TYPED_ROW.sub(lambda row: _COMMA_AND_SPACE.sub("\t", row[0]), entry)
    return _rows(text) if _MAY_BE_SEVERAL.search(text) else [[text]]


def _rows(text: str) -> list[list[str]]:
    rows: list[list[str]] = [[]]
    for match in _CELL.finditer(_DECLARATION.sub("", text)):
        if match["quoted"] is None:
            rows[-1].append(match["bare"].strip())
        else:  # it may hold several values, such as two phone numbers
            rows[-1] += [text for row in _rows(match["quoted"].replace('"', " ")) for text in row] or [""]
        if not match["separator"]:
            rows.append([])
    return [row for row in rows if any(row)]


class _RowReader:
    """Tells the values of a list's rows from its headers and its small cells. Give it the rows in order."""

    def __init__(self, rows: Iterable[Sequence[str]], router: Router) -> None:
        self._router, self._headers = router, HeaderReader(router.packs, {})
        self._counts = Counter(text.lower() for row in rows for text in set(row))
        self._columns: dict[int, HeaderMeaning | None] = {}
        self._last_number = 0

    def is_header(self, row: Sequence[str]) -> bool:
        """Tell whether half of the cells are the packs' words for headers, one of them for something personal."""
        claims = [self._claim(text) for text in row if text]
        is_personal = not {HeaderKind.NAME, HeaderKind.CERTAIN, HeaderKind.BESIDE_PERSONS}.isdisjoint(claims)
        return is_personal and 2 * claims.count(None) <= len(claims) and not _VALUE.search("".join(row))

    def cells(self, row: Sequence[str]) -> Iterator[ListCell]:
        """Yield the cells of a row that has several."""
        filled = [(position, text) for position, text in enumerate(row) if text]
        if self.is_header(row):
            self._columns = {position: self._headers.read(text) for position, text in filled}
            for _, text in filled:  # in case it is no header, a name in it counts
                yield ListCell(text, not (self._claim(text) or _is_short(text) or self._is_everyday(text)))
            return
        if all(map(_is_short, row)) and sum(map(str.isdigit, code := " ".join(row))) >= _SHORTEST_NUMBER:
            yield ListCell(code, True)  # one code with marks in it: 12|345
            return
        if self._is_next_number(filled[0][1]):
            yield ListCell(filled.pop(0)[1], False)
        yield from (ListCell(text, self._is_value(text, self._columns.get(position))) for position, text in filled)

    def _is_value(self, text: str, column: HeaderMeaning | None) -> bool:
        if _is_short(text) or self._claim(text) in (HeaderKind.BLANK, HeaderKind.TOTAL):
            return False
        if self._is_name(text) or (column and column.type == PERSON):
            return True
        # Such as a sex or a status.
        is_category = self._counts[text.lower()] > 1 or (column and column.kind is HeaderKind.THING and " " not in text)
        is_role = self._claim(text) is HeaderKind.ROLE
        return not (is_role or self._is_small_word(text) or (is_category and self._is_everyday(text)))

    def _is_next_number(self, text: str) -> bool:
        number = int(match[1]) if (match := _NUMBER.fullmatch(in_digits(text))) else 0
        is_next = 0 < number < 10 ** (_SHORTEST_NUMBER - 1) or number == self._last_number + 1
        self._last_number = number if is_next else self._last_number
        return is_next

    def _claim(self, text: str) -> HeaderKind | None:
        """Return what a cell would say as a header, if it has no other words."""
        header = None if _VALUE.search(text) or self._is_name(text) else self._headers.read(text)
        return header.kind if header and header.is_whole else None

    def _is_everyday(self, text: str) -> bool:
        words = ((word.lower(), self._router.owner(word)) for word in self._router.tokenizer.words(text))
        is_plain = all(word in pack.networks.everyday if pack else not word.isalnum() for word, pack in words)
        return is_plain and not self._is_name(text)

    def _is_name(self, text: str) -> bool:
        word = self._router.tokenizer.normalizer.letters(text).lower()
        return any(word in pack.lexicon.names for pack in self._router.packs)

    def _is_small_word(self, text: str) -> bool:
        """Tell whether a cell is a title, or a word such as "the". With a capital, that may be a name: Will."""
        word = self._router.tokenizer.normalizer.letters(text).rstrip(".")
        lexicons = (pack.lexicon for pack in self._router.packs)
        return any(word.lower() in lexicon.genders or word in lexicon.common_words for lexicon in lexicons)


def _is_short(text: str) -> bool:
    characters = "".join(filter(str.isalnum, in_digits(text)))
    return len(characters) < (_SHORTEST_NUMBER if characters.isdigit() else _SHORTEST_WORD)
