"""Inspects one cell: what it looks like on its own, and which part of it is a value of its column's type."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from operator import attrgetter

import regex

from sewir.detect.patterns.codes import code_reader
from sewir.detect.tables.headers import PLACES_AND_GROUPS, HeaderMeaning
from sewir.detect.tables.identifiers import RANDOM_CODE
from sewir.models.networks import Networks
from sewir.structure.layout import Column
from sewir.text.doc import Doc
from sewir.text.spans import Mention, Span, SpanSet
from sewir.values import AGE, DATE_OF_BIRTH, DATE_TIME, LOCATION, PERSON, PHONE_NUMBER

STREET_ADDRESS, BANK_ACCOUNT, CREDIT_CARD, ID_NUMBER = "STREET_ADDRESS", "BANK_ACCOUNT", "CREDIT_CARD", "ID_NUMBER"

_LONGEST_NAME, _LONGEST_VALUE, _LONGEST_ADDRESS = 6, 4, 20  # words
_INSIDE_NAME = frozenset("./-'")
_LEAST_DIGITS = {PHONE_NUMBER: 7, BANK_ACCOUNT: 6, CREDIT_CARD: 12, AGE: 1, "USERNAME": 0}
_USUAL_DIGITS = 2
_NUMBER = regex.compile(r"\(?\+?[0-9](?:[0-9 ().,/-]|[Ee]\+)*(?<=[0-9])")
# A few random codes have no digit.
_RANDOM = regex.compile(RANDOM_CODE + r"|(?:[a-z]{2,8}[_-])?(?=(?:.{0,20}?[a-z][A-Z]){3})[A-Za-z0-9]{14,64}")
_CODE = regex.compile(r"(?=\S*[0-9])(?=\S*[A-Za-z])(?:[A-Za-z]{1,4}+(?![A-Za-z])|[0-9/_.-]){1,64}|" + _RANDOM.pattern)
_ASIDE = regex.compile(r"[(:] ?\p{L}| [-–] ")
_CAMEL_CASE_STEP = regex.compile(r"(?<=[a-z])(?=[A-Z])")
_DIGIT = regex.compile(r"\p{N}")
_SOURCE = attrgetter("source")


@dataclass(slots=True, eq=False, repr=False)
class TableCell:
    """A segment of a document, or a part of one, with the offsets and the text of the document's view."""

    start: int
    end: int
    text: str
    first_token: int
    token_count: int
    column: Column | None = None
    meaning: HeaderMeaning | None = None
    """What the text would mean as a header, if it has header words alone."""
    mentions: Sequence[Mention] = ()
    """What the detectors found in it."""
    row: int = -1
    """The number of its row among all of the document's, if it has a column."""

    @property
    def span(self) -> Span:
        """The cell's start and end."""
        return self.start, self.end

    @property
    def tokens(self) -> range:
        """The indexes of the cell's tokens."""
        return range(self.first_token, self.first_token + self.token_count)

    @property
    def label(self) -> HeaderMeaning | None:
        """What the cell would mean as a header or a form's label, if it can be one."""
        return self.meaning if self.meaning and self.meaning.is_label else None

    @property
    def is_tagged(self) -> bool:
        """Whether the tagger found something in the cell."""
        return "tagger" in map(_SOURCE, self.mentions)

    @property
    def has_person(self) -> bool:
        """Whether a person was found in the cell."""
        return any(mention.type == PERSON for mention in self.mentions)

    @property
    def has_place_or_number(self) -> bool:
        """Whether the cell has a digit, or a place was found in it."""
        return bool(_DIGIT.search(self.text)) or any(mention.type == LOCATION for mention in self.mentions)

    @property
    def value_type(self) -> str | None:
        """The type of the value that a pattern found, if it fills most of the cell."""
        for mention in self.mentions:
            if _is_value(mention) and 2 * (mention.end - mention.start) > self.end - self.start:
                return mention.type
        return None


def distinct(cells: Iterable[TableCell]) -> list[TableCell]:
    """Return one cell for each different text."""
    return list({cell.text: cell for cell in cells}.values())


class CellKind(Enum):
    """What a cell's first words look like on their own."""

    NAME = auto()
    UNKNOWN = auto()
    PLACE = auto()
    EVERYDAY = auto()
    """Everyday words."""
    OTHER = auto()
    """An institution, a number, a code or a long text."""


class CellInspector:
    """The tests on one document's cells that need its tokens and the packs' word lists."""

    def __init__(self, doc: Doc) -> None:
        self._doc = doc
        self._values = SpanSet([*doc.placeholders, *filter(_is_value, doc.mentions)])
        self._persons = SpanSet(mention for mention in doc.mentions if mention.type == PERSON)
        self._kinds: dict[str, CellKind] = {}
        self._resembles_everyday_words = cache(Networks.is_like_everyday_words)

    def kind_of(self, cell: TableCell) -> CellKind:
        """Return what a cell looks like. All cells with one text get the answer for the first that was asked."""
        if cell.text.isdecimal():
            return CellKind.OTHER
        if cell.text not in self._kinds:
            self._kinds[cell.text] = self._kind_of_cell(cell)
        return self._kinds[cell.text]

    def names(self, cell: TableCell) -> list[Span]:
        """Return the cell's first phrase without its titles, and the further phrases that are no remarks."""
        if self._is_one_phrase(cell):
            return [cell.span] if cell.token_count <= _LONGEST_NAME else []
        return [
            self._span(phrase)
            for number, phrase in enumerate(self._phrases(cell))
            if len(phrase) <= _LONGEST_NAME
            and (not number or self._kind_of_phrase(phrase) in (CellKind.NAME, CellKind.UNKNOWN))
        ]

    def values(self, cell: TableCell, entity_type: str) -> list[Span]:
        """Return the cell's values of a type. A cell without that type's shape, such as a remark or "-", has none."""
        text, least = cell.text, _LEAST_DIGITS.get(entity_type, _USUAL_DIGITS)
        size = len(text.split())
        if entity_type in (PHONE_NUMBER, BANK_ACCOUNT, CREDIT_CARD) and size > 1:
            numbers = _NUMBER.finditer(self._doc.text, cell.start, cell.end)
            spans = (number.span() for number in numbers if _count_digits(number[0]) >= least)
            return [span for span in spans if not self._is_several_values(cell, span)]
        if entity_type in PLACES_AND_GROUPS:
            is_value = size <= _LONGEST_NAME and any(map(str.isalpha, text))
        elif entity_type == STREET_ADDRESS:
            is_value = size <= _LONGEST_ADDRESS and any(map(str.isalnum, text)) and not self.is_place(cell)
        elif entity_type == "EMAIL_ADDRESS":
            is_value = size <= _LONGEST_VALUE and "@" in text
        else:
            longest = _LONGEST_NAME if entity_type == DATE_OF_BIRTH else _LONGEST_VALUE
            is_value = size <= longest and _count_digits(text) >= least and any(map(str.isalnum, text))
            is_value = is_value or (entity_type == ID_NUMBER and bool(_RANDOM.fullmatch(text)))
        return [cell.span] if is_value else []

    def persons_in(self, cell: TableCell) -> Iterator[TableCell]:
        """Yield each person that was found in a cell, as a cell of its own with that one mention."""
        for mention in cell.mentions:
            if mention.type == PERSON:
                start, end = mention.start, mention.end
                tokens = self._doc.tokens.touching(start, end)
                yield TableCell(start, end, self._doc.text[start:end], tokens.start, len(tokens), mentions=[mention])

    def is_blank(self, cell: TableCell) -> bool:
        """Tell whether a cell says "none" or "total" in place of a value."""
        return cell.meaning is not None and cell.meaning.is_blank and not self.has_listed_name(cell)

    def is_code(self, cell: TableCell) -> bool:
        """Tell whether a cell has digits and a few letters that are no listed name."""
        return cell.text.isascii() and bool(_CODE.fullmatch(cell.text)) and not self.has_listed_name(cell)

    def is_code_of_thing(self, cell: TableCell, header: str) -> bool:
        """Tell whether a header says that a cell's code is a thing's, as "Model" does."""
        line = f"{header}: {cell.text}"
        return code_reader(frozenset(self._doc.packs)).is_cited(line, len(header) + 2, len(line))

    def is_place(self, cell: TableCell) -> bool:
        """Tell whether a cell has only a town or a region, which is no street address."""
        if cell.text.isdecimal():
            return False
        if all(self._is_place_word(index) for index in cell.tokens if self._doc.forms[index][0].isalnum()):
            return True
        found = [mention[:3] for mention in cell.mentions]
        return found == [(cell.start, cell.end, LOCATION)] and cell.token_count < 3 and not _DIGIT.search(cell.text)

    def is_remark(self, cell: TableCell) -> bool:
        """Tell whether a cell is long, or has an aside or a word such as "for", so that it may speak of somebody."""
        words = ((self._doc.owners[index], self._doc.forms[index]) for index in cell.tokens)
        is_joined = any(pack and len(form) > 1 and form in pack.lexicon.common_words for pack, form in words)
        return is_joined or len(cell.text.split()) > _LONGEST_VALUE or bool(_ASIDE.search(cell.text))

    def has_listed_name(self, cell: TableCell) -> bool:
        """Tell whether a word of the cell is on a list of names."""
        return any(map(self._is_listed, cell.tokens))

    def has_distinctive_name(self, cell: TableCell) -> bool:
        """Tell whether a cell has a listed name that is no everyday word."""
        return any(self._is_listed(index) and not self._is_everyday(index) for index in cell.tokens)

    def begins_as_name(self, cell: TableCell) -> bool:
        """Tell whether a cell begins with a title, or with a listed name that is no everyday word on its own."""
        if not (phrase := next(self._phrases(cell), None)):
            return False
        if self.has_title(phrase[0]):
            return True
        is_full = len(phrase) > 1 and (cell.text.istitle() or cell.has_person)
        return any(
            self._is_listed(index) and (not self._is_everyday(index) or (is_full and index == phrase[0]))
            for index in phrase[:2]
        )

    def has_common_noun(self, cell: TableCell) -> bool:
        """Tell whether a cell has a number, a closing letter, or an unlisted word that is or looks everyday."""
        doc = self._doc
        words = [index for index in cell.tokens if doc.forms[index][0].isalnum() and not self._is_listed(index)]
        forms = [doc.forms[index] for index in words]
        if _DIGIT.search("".join(forms[-1:] if cell.text[0].isdigit() else forms)):
            return True
        if any(self._is_everyday(index) and len(doc.forms[index]) > 1 for index in words):
            return True
        if len(forms) > 1 and len(forms[-1]) == 1 and forms[-1].isascii() and cell.text[-1] != ".":
            return True
        # In a script without capitals, names are made of everyday words.
        rare = ((doc.owners[index], doc.forms[index]) for index in words[-2:] if doc.forms[index].islower())
        return any(
            pack and len(form) > 3 and self._resembles_everyday_words(pack.networks, form) for pack, form in rare
        )

    def has_title(self, index: int) -> bool:
        """Tell whether a title stands before a token in its cell."""
        return bool(self._doc.title_before(index)) and not self._doc.breaks[index]

    def is_everyday_word(self, index: int) -> bool:
        """Tell whether a token is an everyday word, and on no list of names."""
        return self._is_everyday(index) and not self._is_listed(index)

    def is_camel_case(self, index: int) -> bool:
        """Tell whether a token joins everyday words as a program does: addsItem and formID, but not hopeStone."""
        pack, parts = self._doc.owners[index], _CAMEL_CASE_STEP.split(self._doc.tokens.words[index])
        if not pack or len(parts) < 2 or not parts[0].islower():
            return False
        words = (part.lower() for part in parts if not part.isupper())
        return all(word in pack.networks.everyday and not pack.lexicon.is_name(word) for word in words)

    def _kind_of_cell(self, cell: TableCell) -> CellKind:
        doc = self._doc
        may_be_name = cell.token_count <= 4 * _LONGEST_NAME and any(map(str.isalpha, cell.text))
        phrase = next(self._phrases(cell), None) if may_be_name else None
        if phrase is None or len(phrase) > _LONGEST_NAME or (len(phrase) == 1 and self._is_part_of_code(phrase[0])):
            return CellKind.OTHER
        for index in phrase:
            if (pack := doc.owners[index]) and doc.forms[index] in pack.lexicon.institutions:
                return CellKind.OTHER
        return self._kind_of_phrase(phrase)

    def _kind_of_phrase(self, phrase: list[int]) -> CellKind:
        pack, last = self._doc.owners[phrase[-1]], self._doc.forms[phrase[-1]]
        if pack and last in pack.lexicon.designators and not pack.lexicon.is_name(last):
            return CellKind.EVERYDAY
        listed = list(map(self._is_listed, phrase))
        if all(map(self._is_place_word, phrase)):
            return CellKind.UNKNOWN if all(listed) else CellKind.PLACE
        if len(phrase) > 1 and (all(listed) or self._persons.contains(*self._span(phrase))):
            return CellKind.NAME
        words = list(zip(listed, map(self._is_everyday, phrase), strict=True))
        is_distinctive, is_mostly_everyday = (True, False) in words, 2 * words.count((False, True)) >= len(phrase)
        if (is_distinctive and not is_mostly_everyday) or self.has_title(phrase[0]):
            return CellKind.NAME
        return CellKind.EVERYDAY if is_mostly_everyday and all(everyday for _, everyday in words) else CellKind.UNKNOWN

    def _phrases(self, cell: TableCell) -> Iterator[list[int]]:
        """Yield the tokens of each stretch of words that may be one name, without the titles before it."""
        if self._is_one_phrase(cell):
            yield list(cell.tokens)
            return
        doc, has_values = self._doc, self._values.touches(cell.start, cell.end)
        phrase: list[int] = []
        for index in cell.tokens:
            form, pack = doc.forms[index], doc.owners[index]
            is_word = pack is not None and form[0].isalpha() and form not in pack.word_lists.conjunctions
            is_word = is_word and not (has_values and self._values.touches(*self._span([index])))
            is_apart = doc.breaks[index] or not (is_word or form in _INSIDE_NAME)
            if phrase and (is_apart or (is_word and pack is not doc.owners[phrase[-1]])):
                yield phrase
                phrase = []
            if pack and is_word and (phrase or form not in pack.lexicon.titles_and_ranks or form in pack.lexicon.names):
                phrase.append(index)
        if phrase:
            yield phrase

    def _is_one_phrase(self, cell: TableCell) -> bool:
        """Tell quickly that a cell has only words of one pack on one line, with no title, conjunction or value."""
        doc, tokens = self._doc, slice(cell.first_token, cell.first_token + cell.token_count)
        forms, owners = doc.forms[tokens], doc.owners[tokens]
        if not (pack := owners[0]) or owners.count(pack) < len(owners) or not "".join(forms).isalpha():
            return False
        if forms[0] in pack.lexicon.titles_and_ranks or any(map(pack.word_lists.conjunctions.__contains__, forms)):
            return False
        return not any(doc.breaks[tokens][1:]) and not self._values.touches(cell.start, cell.end)

    def _span(self, tokens: list[int]) -> Span:
        return self._doc.tokens.starts[tokens[0]], self._doc.tokens.ends[tokens[-1]]

    def _is_several_values(self, cell: TableCell, span: Span) -> bool:
        """Tell whether patterns have found all digits of a span, in a cell with more than one mention."""
        rest = (self._doc.text[start:end] for start, end in self._values.outside(*span))
        return len(cell.mentions) > 1 and not any(map(_DIGIT.search, rest))

    def _is_part_of_code(self, index: int) -> bool:
        """Tell whether a lone word is no name, as in "AB-1234", "5 kg" and "formID". "1. Abebe" is a list's item."""
        text, form, (start, end) = self._doc.text, self._doc.forms[index], self._span([index])
        touches_digit = bool(_DIGIT.search(text[end : end + 2] + text[start - 1 : start]))
        return touches_digit or (len(form) < 3 and form.isascii()) or self.is_camel_case(index)

    def _is_listed(self, index: int) -> bool:
        pack = self._doc.owners[index]
        return pack is not None and pack.lexicon.is_name(self._doc.forms[index])

    def _is_everyday(self, index: int) -> bool:
        """Tell whether a token is an everyday word in either case, since a cell may begin with a capital anyway."""
        pack = self._doc.owners[index]
        return self._doc.is_everyday(index) or (pack is not None and self._doc.forms[index] in pack.networks.everyday)

    def _is_place_word(self, index: int) -> bool:
        pack, form = self._doc.owners[index], self._doc.forms[index]
        return pack is not None and (form in pack.lexicon.places or form in pack.lexicon.designators)


def _is_value(mention: Mention) -> bool:
    return mention.source != "tagger" and mention.type not in (PERSON, DATE_TIME)


def _count_digits(text: str) -> int:
    return len(text) if text.isdecimal() else len(_DIGIT.findall(text))
