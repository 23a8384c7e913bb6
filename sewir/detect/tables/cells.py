"""One cell: what it looks like on its own, and which part of it is a value of its column's type."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

import regex

from sewir.detect.patterns.codes import code_reader
from sewir.detect.tables.identifiers import DRAWN
from sewir.models.networks import Networks
from sewir.structure.layout import Column
from sewir.text.doc import Doc
from sewir.text.spans import Mention, Span, SpanSet
from sewir.values import (
    AGE,
    DATE_OF_BIRTH,
    DATE_TIME,
    LOCATION,
    NRP,
    ORGANIZATION,
    PERSON,
    PHONE_NUMBER,
)

LOOSE_TYPES = (LOCATION, ORGANIZATION, NRP)
STREET_ADDRESS, BANK_ACCOUNT, CREDIT_CARD = "STREET_ADDRESS", "BANK_ACCOUNT", "CREDIT_CARD"
ID_NUMBER = "ID_NUMBER"

_LONGEST_NAME, _LONGEST_VALUE, _LONGEST_ADDRESS = 6, 4, 20  # words
_INSIDE_NAME = frozenset("./-'")
_LEAST_DIGITS = {PHONE_NUMBER: 7, BANK_ACCOUNT: 6, CREDIT_CARD: 12, AGE: 1, "USERNAME": 0}
_USUAL_DIGITS = 2
_DIGITS = regex.compile(r"\(?\+?[0-9](?:[0-9 ().,/-]|[Ee]\+)*(?<=[0-9])")
# Among codes that were drawn by chance, a few have no digit.
_DRAWN = regex.compile(DRAWN + r"|(?:[a-z]{2,8}[_-])?(?=(?:.{0,20}?[a-z][A-Z]){3})[A-Za-z0-9]{14,64}")
_CODE = regex.compile(r"(?=\S*[0-9])(?=\S*[A-Za-z])(?:[A-Za-z]{1,4}+(?![A-Za-z])|[0-9/_.-]){1,64}|" + _DRAWN.pattern)
_ASIDE = regex.compile(r"[(:] ?\p{L}| [-–] ")
_HUMP = regex.compile(r"(?<=[a-z])(?=[A-Z])")
_DIGIT = regex.compile(r"\p{N}")


class TableCell(NamedTuple):
    start: int
    end: int
    tokens: range
    column: Column | None
    is_shown: bool = True


class CellKind(Enum):
    NAME = auto()
    UNKNOWN = auto()
    PLACE = auto()
    PLAIN = auto()
    """Everyday words."""
    BODY = auto()
    """An institution, or no name at all."""


class CellInspector:
    def __init__(self, doc: Doc) -> None:
        self._doc, self._mentions = doc, doc.mentions
        self._persons = SpanSet(one for one in doc.mentions if one.type == PERSON)
        self._values = SpanSet([*doc.placeholders, *(one for one in self._mentions if _is_value(one))])
        self._looks: dict[str, CellKind] = {}
        self._resembles = cache(Networks.is_like_everyday_words)

    def text(self, cell: TableCell) -> str:
        return self._doc.text[cell.start : cell.end]

    def distinct(self, cells: Iterable[TableCell]) -> list[TableCell]:
        """Return one cell for each different text."""
        return list({self.text(cell): cell for cell in cells}.values())

    def found(self, cell: TableCell) -> list[Mention]:
        first = bisect_right(self._mentions, cell.start, key=lambda mention: mention.end)
        return self._mentions[first : bisect_left(self._mentions, cell.end, first, key=lambda mention: mention.start)]

    def has_person(self, cell: TableCell) -> bool:
        """Tell whether a person was found in a cell."""
        return self._persons.touches(cell.start, cell.end)

    def persons_in(self, cell: TableCell) -> Iterator[tuple[TableCell, Mention]]:
        """Yield each person that was found in a cell, as a part of that cell and as a mention."""
        for one in self.found(cell):
            if one.type == PERSON:
                yield TableCell(one.start, one.end, self._doc.tokens.touching(one.start, one.end), cell.column), one

    def has_title(self, index: int) -> bool:
        """Tell whether a title stands before a token in its cell."""
        return bool(self._doc.title_before(index)) and not self._doc.breaks[index]

    def is_everyday_word(self, index: int) -> bool:
        """Tell whether a token is an everyday word, and on no list of names."""
        return self._is_everyday(index) and not self._is_listed(index)

    def is_cited(self, cell: TableCell, header: str) -> bool:
        """Tell whether a header says that a cell's code is a thing's, as "Model" does."""
        line = f"{header}: {self.text(cell)}"
        return code_reader(frozenset(self._doc.packs)).is_cited(line, len(header) + 2, len(line))

    def found_as(self, cell: TableCell) -> str | None:
        """The type of a pattern's value that fills most of the cell."""
        size = cell.end - cell.start
        return next((one.type for one in self.found(cell) if _is_value(one) and 2 * (one.end - one.start) > size), None)

    def look(self, cell: TableCell) -> CellKind:
        if (text := self.text(cell)) not in self._looks:
            self._looks[text] = self._look(cell)
        return self._looks[text]

    def names(self, cell: TableCell) -> list[Span]:
        """The first run of words less its titles, and the further ones that are no remarks."""
        runs = list(self._runs(cell))
        return [
            self._doc.span(range(run[0], run[-1] + 1))
            for run in runs
            if len(run) <= _LONGEST_NAME
            and (run is runs[0] or self._run_look(run) in (CellKind.NAME, CellKind.UNKNOWN))
        ]

    def values(self, cell: TableCell, entity_type: str) -> list[Span]:
        """Nothing if the cell has not the shape of the type: a remark, a "-"."""
        text, least = self.text(cell), _LEAST_DIGITS.get(entity_type, _USUAL_DIGITS)
        size, whole = len(text.split()), [(cell.start, cell.end)]
        if entity_type in (PHONE_NUMBER, BANK_ACCOUNT, CREDIT_CARD) and size > 1:
            numbers = _DIGITS.finditer(self._doc.text, cell.start, cell.end)
            return [
                one.span() for one in numbers if _digits(one[0]) >= least and not self._is_divided(cell, one.span())
            ]
        if entity_type in LOOSE_TYPES:
            return whole * (size <= _LONGEST_NAME and any(map(str.isalpha, text)))
        if entity_type == STREET_ADDRESS:
            return whole * (size <= _LONGEST_ADDRESS and any(map(str.isalnum, text)) and not self.is_place(cell))
        if entity_type == "EMAIL_ADDRESS":
            return whole * (size <= _LONGEST_VALUE and "@" in text)
        if entity_type == ID_NUMBER and _DRAWN.fullmatch(text):
            return whole
        longest = _LONGEST_NAME if entity_type == DATE_OF_BIRTH else _LONGEST_VALUE
        return whole * (size <= longest and _digits(text) >= least and any(map(str.isalnum, text)))

    def is_code(self, cell: TableCell) -> bool:
        """Digits and a few letters, none of them a listed name."""
        return bool(_CODE.fullmatch(self.text(cell))) and not self.has_listed_name(cell)

    def has_listed_name(self, cell: TableCell) -> bool:
        return any(map(self._is_listed, cell.tokens))

    def has_telling_name(self, cell: TableCell) -> bool:
        """Tell whether a cell has a listed name that is no everyday word."""
        return any(self._is_listed(index) and not self._is_everyday(index) for index in cell.tokens)

    def begins_as_name(self, cell: TableCell) -> bool:
        """Tell whether a cell begins with a title, or with a listed name that is no everyday word on its own."""
        if not (run := next(self._runs(cell), None)):
            return False
        if self.has_title(run[0]):
            return True
        is_full = len(run) > 1 and (self.text(cell).istitle() or self.has_person(cell))
        return any(
            self._is_listed(index) and (not self._is_everyday(index) or (is_full and index == run[0]))
            for index in run[:2]
        )

    def has_common_noun(self, cell: TableCell) -> bool:
        """Tell whether a cell has a number, a closing letter, or an unlisted word that is or looks everyday."""
        doc = self._doc
        words = [index for index in cell.tokens if doc.forms[index][0].isalnum() and not self._is_listed(index)]
        forms = [doc.forms[index] for index in words]
        if _DIGIT.search("".join(forms[-1:] if self.text(cell)[0].isdigit() else forms)):
            return True
        if any(self._is_everyday(index) and len(doc.forms[index]) > 1 for index in words):
            return True
        if len(forms) > 1 and len(forms[-1]) == 1 and forms[-1].isascii() and self.text(cell)[-1] != ".":
            return True
        # In a script without capitals, names are made of everyday words.
        rare = ((doc.owners[n], doc.forms[n]) for n in words[-2:] if doc.forms[n].islower())
        return any(pack and len(form) > 3 and self._resembles(pack.networks, form) for pack, form in rare)

    def is_phrase(self, cell: TableCell) -> bool:
        """Tell whether a cell is long, or has an aside or a word such as "for", so that it may speak of somebody."""
        doc = self._doc
        words = ((doc.owners[index], doc.forms[index]) for index in cell.tokens)
        is_joined = any(pack and len(form) > 1 and form in pack.lexicon.common_words for pack, form in words)
        return is_joined or len(self.text(cell).split()) > _LONGEST_VALUE or bool(_ASIDE.search(self.text(cell)))

    def has_place_or_number(self, cell: TableCell) -> bool:
        return bool(_digits(self.text(cell))) or any(one.type == LOCATION for one in self.found(cell))

    def _is_listed(self, index: int) -> bool:
        pack = self._doc.owners[index]
        return pack is not None and pack.lexicon.is_name(self._doc.forms[index])

    def _is_divided(self, cell: TableCell, span: Span) -> bool:
        """Whether patterns have found all of its digits, perhaps as several numbers."""
        rest = (self._doc.text[start:end] for start, end in self._values.outside(*span))
        return not any(map(_digits, rest)) and len(self.found(cell)) > 1

    def _look(self, cell: TableCell) -> CellKind:
        doc = self._doc
        run = next(self._runs(cell), None)
        if run is None or len(run) > _LONGEST_NAME or len(cell.tokens) > 4 * _LONGEST_NAME:
            return CellKind.BODY
        if len(run) == 1 and self.is_camel_case(run[0]):
            return CellKind.BODY
        # In "AB-1234" and "5 kg" the letters are no name. "1. Abebe" is a list's item.
        first = doc.forms[run[0]]
        if len(run) == 1 and ((len(first) < 3 and first.isascii()) or self._is_glued(run[0])):
            return CellKind.BODY
        for index in run:
            if (pack := doc.owners[index]) and doc.forms[index] in pack.lexicon.institutions:
                return CellKind.BODY
        return self._run_look(run)

    def is_camel_case(self, index: int) -> bool:
        """Whether a token joins everyday words as a program does: addsItem and formID, but not hopeStone."""
        pack, parts = self._doc.owners[index], _HUMP.split(self._doc.tokens.words[index])
        if not pack or len(parts) < 2 or not parts[0].islower():
            return False
        words = (one.lower() for one in parts if not one.isupper())
        return all(one in pack.networks.everyday and not pack.lexicon.is_name(one) for one in words)

    def _is_glued(self, index: int) -> bool:
        start, end = self._doc.span(range(index, index + 1))
        return bool(_digits(self._doc.text[end : end + 2] + self._doc.text[start - 1 : start]))

    def _run_look(self, run: list[int]) -> CellKind:
        doc = self._doc
        words = [(n, doc.forms[n], pack.lexicon) for n in run if (pack := doc.owners[n])]
        _, last, lexicon = words[-1]
        if last in lexicon.designators and not lexicon.is_name(last):
            return CellKind.PLAIN
        listed = [lexicon.is_name(form) for _, form, lexicon in words]
        if all(map(self._is_place_word, run)):
            return CellKind.UNKNOWN if all(listed) else CellKind.PLACE
        everyday = [self._is_everyday(index) for index in run]
        is_found = self._persons.contains(*doc.span(range(run[0], run[-1] + 1)))
        is_telling = any(is_listed and not is_everyday for is_listed, is_everyday in zip(listed, everyday, strict=True))
        plain = sum(is_everyday and not is_listed for is_listed, is_everyday in zip(listed, everyday, strict=True))
        if (is_telling and 2 * plain < len(run)) or (len(run) > 1 and (is_found or all(listed))):
            return CellKind.NAME
        if self.has_title(run[0]):
            return CellKind.NAME
        return CellKind.PLAIN if 2 * plain >= len(run) and not is_telling and all(everyday) else CellKind.UNKNOWN

    def _is_everyday(self, index: int) -> bool:
        """A cell begins with a capital whatever it holds."""
        pack = self._doc.owners[index]
        return self._doc.is_everyday(index) or (pack is not None and self._doc.forms[index] in pack.networks.everyday)

    def is_place(self, cell: TableCell) -> bool:
        """A town or a region alone is no street address."""
        words = (index for index in cell.tokens if self._doc.forms[index][0].isalnum())
        return all(map(self._is_place_word, words)) or self._is_found_place(cell)

    def _is_found_place(self, cell: TableCell) -> bool:
        spans = [one[:3] for one in self.found(cell)]
        return spans == [(cell.start, cell.end, LOCATION)] and len(cell.tokens) < 3 and not _digits(self.text(cell))

    def _is_place_word(self, index: int) -> bool:
        pack, form = self._doc.owners[index], self._doc.forms[index]
        return pack is not None and (form in pack.lexicon.places or form in pack.lexicon.designators)

    def _runs(self, cell: TableCell) -> Iterator[list[int]]:
        """The words of each stretch that may be one name."""
        doc = self._doc
        run: list[int] = []
        for index in cell.tokens:
            form, pack = doc.forms[index], doc.owners[index]
            is_free = not self._values.touches(doc.tokens.starts[index], doc.tokens.ends[index])
            is_word = pack is not None and form[0].isalpha() and is_free and form not in pack.word_lists.conjunctions
            is_apart = doc.breaks[index] or not (is_word or form in _INSIDE_NAME)
            if run and (is_apart or (is_word and pack is not doc.owners[run[-1]])):
                yield run
                run = []
            if pack and is_word and (run or form not in pack.lexicon.titles_and_ranks or form in pack.lexicon.names):
                run.append(index)
        if run:
            yield run


def _is_value(mention: Mention) -> bool:
    return mention.source != "tagger" and mention.type not in (PERSON, DATE_TIME)


def _digits(text: str) -> int:
    return len(_DIGIT.findall(text))
