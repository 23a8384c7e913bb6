"""Finds codes, and tells those that are explained as an amount, a date, a count, a version or a citation."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

import regex

from sewir.packs.pack import Pack
from sewir.region import REGION
from sewir.text.spans import Span
from sewir.tokenize.normalizer import Normalizer

# Letters of a script that glues clitics to numbers are part of a code only before a slash or a hyphen.
_OTHER_LETTER = rf"[^\P{{L}}{REGION.code_letter}]"
_HEAD = rf"(?:(?:[A-Za-z]{{1,12}}[/_-]|[A-Z]{{1,4}}\.|(?<!\p{{L}}){_OTHER_LETTER}{{1,3}}[/-]){{0,4}}[A-Za-z]{{0,24}})"
_PIECE = (
    r"(?:[/_-]|[.:](?![A-Z]?[a-z]{2})|,(?=[0-9]{3}(?![0-9])))[A-Za-z0-9]++"
    rf"|[/-]{_OTHER_LETTER}{{1,3}}(?:[0-9]++|(?=[/-][0-9]))"
)
_GROUP = r"(?<=(?<![0-9.,:/-])[0-9]{3,6}) [0-9]{3,6}(?![0-9A-Za-z]|[.,:/-][0-9])"
# Most numbers are a year, a short word of their own or a fraction in a cell. They are skipped at once, for speed.
_SMALL_REST = "(?:[0-9]{0,2}|(?<=1)[5-9][0-9]{2}|(?<=2)0[0-9]{2})"
_PLAIN_REST = rf"(?<!\S.)(?:{_SMALL_REST}[,.)]?\s(?![0-9])|[0-9]*+\.[0-9]++\n)(*SKIP)(*FAIL)"
_CANDIDATE = regex.compile(rf"[0-9](?:{_PLAIN_REST}|(?<=(?P<head>{_HEAD}).)[A-Za-z0-9]*+(?:{_PIECE}|{_GROUP})*+)")
_DIGIT, _COMMA = re.compile("[0-9]"), f"[,{REGION.commas}]"

_YEAR, _DAY, _MONTH = "(?:1[5-9]|20)[0-9]{2}", "(?:0?[1-9]|[12][0-9]|3[01])", "(?:0[1-9]|1[0-3])"
_DATE = rf"{_DAY}[/.-]{_DAY}(?:[/.-](?:{_YEAR}|[0-9]{{2}}))?|{_YEAR}[/.-]{_DAY}[/.-]{_DAY}|{_DAY}[/.-]{_YEAR}"
_TIME = r"[0-9]{1,2}(?::[0-9]{2}){1,2}(?:[.,][0-9]+)?[A-Za-z]{0,4}"
_SELF_EXPLAINING = (
    rf"(?:{_DATE}|{_DAY}[/-]?[A-Za-z]{{3,9}}[/-]?[0-9]{{2,4}})(?:[T:_-]{_TIME}(?:-{_TIME})?|[/-](?:{_DATE}))?",
    rf"{_TIME}(?:[/-]{_TIME})?",
    rf"{_YEAR}{_MONTH}[0-3][0-9](?:[T_-]?[0-2][0-9][0-5][0-9](?:[0-5][0-9])?Z?)?",
    rf"{_YEAR}s?(?:[/ -]{_YEAR}s?)*",
    r"(?:[1-9]|1[0-9]|20)[0-9]{2}[:-](?:[1-9]|1[0-9]|20)?[0-9]{2}",  # years long ago, pages
    r"(?!.*[0-9]{5}|[0-9a-f]+$).*[a-z]{4}.*|[0-9]+-(?:to|by|in|of)-[0-9]+",  # words, and the names of files
    r"[0-9]{1,3}(?:[, ][0-9]{3})* 000|.*(?<![0-9])[0-9]{1,3},[0-9]{3}.*",  # thousands
    r"[A-Za-z]{0,3}[0-9]+(?:\.[0-9]+)+(?:[/:-][0-9.]+|[/_-]?[A-Za-z]+[0-9]?)*",  # fractions, versions, sections
    r"[1-9][0-9]{0,2}(?:[/: x-][0-9]{1,3})(?:[/-][0-9]{1,2})*|[0-9]{1,2}(?:[/:-][0-9]{1,2}){1,3}",  # scores, ranges
    r".*(?<![0-9])[0-9]{1,3}(?:\.[0-9]{1,2}){2}(?![0-9]).*",  # a package with its version
    r"[0-9]{1,3}/[0-9]{2}0-[0-9]{1,3}/[0-9]{2}0",  # doses
    r"[1-9][0-9]*0[-/x][1-9][0-9]*0[a-z]*|[0-9.]{1,6}(?:x[0-9.]{1,6}){1,2}[a-z]{0,2}",  # round ranges, sizes
    r"(?:[a-z]{3,}-)*[1-9][0-9]{0,4}(?:st|nd|rd|th|s|(?:-[a-z]{2,})+)|[A-Z]?[a-z]{2,}-[0-9]{1,4}",  # 1500-metre
    r"[A-Z]{1,2}[0-9]{1,5}:[A-Z]{1,2}[0-9]{1,7}|[0-9]{3}/[0-9]{2}Z?R[0-9]{2}",  # a spreadsheet's cells, tyres
    r"(?:DSC[NF]?|IMG|PXL|VID)[_-]?[0-9_]+",  # a camera's files
    r"[0-9]{27,}",  # more digits than any account or card has
    r"[CT]-[0-9]{1,3}/[0-9]{2}[A-Z]*",  # cases of the European Union's courts
    r"(?:CVE|CWE|ISO|IEC|RFC|SHA|UTF|[AS]/RES|[AS](?=/[0-9]{2,4}/)|0x)[0-9A-Fa-f/:.L-]+",  # public registers
)
_EXPLAINED = regex.compile("|".join(f"(?:{shape})" for shape in _SELF_EXPLAINING))
_ZONE = regex.compile(r"(?<=(?::[0-9]{2} ?|UTC|GMT)[+-])[01][0-9][0-5][05](?![0-9])")
_YEARS = regex.compile(rf"(?:\p{{L}}+[/-]?)?{_YEAR}s?(?:[/ -](?:{_YEAR}|[0-9]{{1,2}})s?)*(?:[/-]?\p{{L}}++)*+")
"""Years such as FY2014/15 and post-2015, which are codes only after a label."""
_SET_OFF = regex.compile(rf"(?<=[(\[] ?)[0-9]+ ?[)\],]|(?<={_COMMA} ?)[0-9]+{_COMMA}")
_SENTENCE_END = regex.compile(rf"[{REGION.full_stops}?!\n]|\.\s(?<=\w{{4}}..)")
_FIGURE = regex.compile(rf"(?:[A-Za-z]{{1,3}}|{_OTHER_LETTER}+[/-])??([1-9][0-9]{{0,8}}(?:[ /-][0-9]{{1,7}})*)")
_CITATION = regex.compile(
    rf"(?:{_OTHER_LETTER}+/)*(?!00)[0-9]{{1,7}}(?:[ /-][0-9]{{1,4}}){{0,3}}(?:[/-]\p{{L}}{{1,4}})?"
)
_RUN = regex.compile(r"[0-9]+|[A-Za-z]+")
_BETWEEN = rf"[\s:{REGION.colons}=.()\[/\"'*_|–-]{{0,6}}"
_LEADER = r"(?:[._…]{3,60})?"
_ANSWER = r"[^\n0-9]{0,30}\n(?:\[?[0-9:]{4,8}\]? )?\p{L}[\p{L} /.]{0,20}"
"""The rest of a question, and the name of whoever answers it."""
_IN_GROUPS = regex.compile(rf"(?=.{{7}})[0-9]{{1,4}}(?:[/-][0-9]{{2,5}}){{2,4}}(?<!(?<![0-9/-])(?:{_DATE}))")
_INITIALS = regex.compile(
    rf"(?<=(?<![\w/])(?P<initials>[A-Z]{{1,3}}(?: [0-9]{{2}})?|{_OTHER_LETTER}(?:/{_OTHER_LETTER}){{1,3}}) )"
)
_SCRAMBLED = regex.compile(r"(?=.*[A-Z]{2}[0-9]|.*[0-9][A-Z]+[0-9])(?=.*[0-9][A-Z])[A-Z0-9]{6,}")
_SHORT_CODE = regex.compile(r"(?=.*[0-9]{3}|.*[0-9][A-Z].*[0-9]|[A-Z0-9]{6})(?![0-9]+[A-Z]{1,3}$)[^\p{Ll}]+")
_WITH_YEAR = regex.compile(rf"(?<![0-9]){_YEAR}(?![0-9])")
_LEAST_DIGITS, _AMOUNT_DIGITS, _TELLING_DIGITS, _LONGEST = 5, 6, 8, 200
_NEAR = 80  # characters


def candidates(text: str) -> Iterator[Span]:
    """Yield the words with digits that are long enough for a code, and whose shape does not explain them."""
    return (span for span in words_with_digits(text) if not is_self_explaining(text, *span))


def is_self_explaining(text: str, start: int, end: int) -> bool:
    """Tell whether a word has the shape of a date, a time, an amount, a version or the like."""
    return bool(_EXPLAINED.fullmatch(text, start, end) or _ZONE.match(text, start))


def is_in_groups(text: str, start: int, end: int) -> bool:
    """Tell whether a word has short groups of digits and is no date, as 77-31-09. Only a label makes it a code."""
    return bool(_IN_GROUPS.fullmatch(text, start, end))


def words_with_digits(text: str) -> Iterator[Span]:
    """Yield the words with digits that are long enough for a code."""
    for match in _CANDIDATE.finditer(text, digit.start()) if (digit := _DIGIT.search(text)) else ():
        start, end = match.start("head"), match.end()
        if 3 < end - start <= _LONGEST:
            yield start, end


class CodeReader:
    """Reads the words around a candidate, in the languages of some packs."""

    def __init__(self, packs: Iterable[Pack]) -> None:
        folds = {pack: Normalizer([pack.script]).expression for pack in sorted(packs, key=lambda pack: pack.code)}

        def any_of(kind: str) -> str:
            sources = (fold(source) for pack, fold in folds.items() for source in getattr(pack.word_lists.codes, kind))
            return f"(?i:{'|'.join(sources) or '(?!)'})"

        def before(kind: str, between: str = "") -> regex.Pattern[str]:
            return regex.compile(rf"(?<=(?:(?<!\p{{L}})|(?!\p{{L}})){any_of(kind)}{between}{_BETWEEN}{_OTHER_LETTER}?)")

        links = "|".join(fold(word) for pack, fold in folds.items() for word in pack.word_lists.conjunctions) or "(?!)"
        # A word also speaks of a list of short numbers, but not of the next line, as a table's header would.
        earlier = rf"(?:(?:{_BETWEEN}[0-9][0-9/()]{{0,12}} ?(?:{_COMMA}|{links})){{1,6}}(?= ?[0-9]{{1,5}}\b))?"
        label = rf"(?:{_BETWEEN}(?!(?<=[A-Za-z])[A-Za-z]){any_of('labels')})"
        self._thing = before("things", rf"{label}?{earlier}(?![ \t]{{0,6}}\r?\n)")
        self._label = before("labels", r"(?:\.? \p{Ll}{2,3})?")
        self._owner = before("owners", r"(?:[ ,]{1,2}[\p{L}'./-]{1,20}){0,4},?")
        fillers = rf"(?:{_BETWEEN}(?:{any_of('labels')}|(?<= )\p{{Ll}}{{2,3}})(?!\p{{L}})){{0,2}}"
        self._identifier = before("identifiers", rf"{fillers}(?: ?#|{_ANSWER}(?=[:{REGION.colons} ])|{_LEADER})")
        self._before_figure = before("before_figure")
        self._after_figure = regex.compile(rf"\s{{0,2}}{any_of('after_figure')}(?!\p{{L}})")
        self._amount = regex.compile(any_of("amounts"))
        self._citation = regex.compile(any_of("citations"))

    def is_code(self, text: str, start: int, end: int) -> bool:
        """Tell whether a candidate is long enough, and is no amount, count or measure."""
        value = text[start:end]
        digits, is_labelled = sum(map(str.isdecimal, value)), bool(self._label.match(text, start))
        if not is_labelled and _YEARS.fullmatch(value):
            return False
        if figure := _FIGURE.match(value):
            first, last = start + figure.start(1), start + figure.end(1)
            has_unit = last < end and (unit := self._after_figure.match(text, last)) and unit.end() >= end
            if has_unit or (last == end and first > start and self._before_figure.match(text, first)):
                return False
            if (first, last) == (start, end) and not is_labelled:
                is_counted = self._before_figure.match(text, start) or self._after_figure.match(text, end)
                return digits >= _LEAST_DIGITS and not is_counted and not self._is_amount(text, start, end)
        if is_labelled:
            return digits > 2 or len(_RUN.findall(value)) > 2
        return digits > 3 or (len(value) > _LEAST_DIGITS and len(_RUN.findall(value)) > 3 and value.isalnum())

    def announced_start(self, text: str, start: int, end: int) -> int | None:
        """Return where a code begins that a word such as "card" announces. Its initials may stand apart: TG 093317."""
        value = text[start:end]
        if self._identifier.match(text, start):
            first = start
        elif (apart := _INITIALS.match(text, start)) and self._identifier.match(text, apart.start("initials")):
            first = apart.start("initials")
        else:
            return None
        if self.is_code(text, start, end):
            return first
        if value.isdecimal():
            is_counted = self._after_figure.match(text, end) or self._before_figure.match(text, start)
            is_amount = value.endswith("00") if len(value) >= _LEAST_DIGITS else self._is_amount(text, start, end)
            return None if is_counted or is_amount or _YEARS.fullmatch(value) else first
        return first if _SHORT_CODE.fullmatch(value) and not _YEARS.fullmatch(value) else None

    def is_telling(self, text: str, start: int, end: int) -> bool:
        """Tell whether a code's length, its letters or its label rule out a count, a model and an article of law."""
        value = text[start:end]
        digits = sum(map(str.isdecimal, _WITH_YEAR.sub("", value)))
        if digits >= _TELLING_DIGITS or _SCRAMBLED.fullmatch(value):
            return True
        return value[0].isalpha() and (digits >= _LEAST_DIGITS or bool(self._label.match(text, start)))

    def _is_amount(self, text: str, start: int, end: int) -> bool:
        """Tell whether a plain number is round, or is short and stands in a sentence about money or counts."""
        is_short = end - start <= _AMOUNT_DIGITS
        if text.endswith("00" if is_short else "000", start, end):
            return True
        if not is_short or _SET_OFF.match(text, start):
            return False
        before = _SENTENCE_END.split(text[max(start - _NEAR, 0) : start])[-1]
        return bool(self._amount.search(f"{before} {_SENTENCE_END.split(text[end : end + _NEAR])[0]}"))

    def is_cited(self, text: str, start: int, end: int) -> bool:
        """Tell whether a code is the number of a law, a precedent, a page, a version or some other thing."""
        if self._thing.match(text, start):
            return True
        near = max(start - _NEAR, 0), end + _NEAR
        return bool(_CITATION.fullmatch(text, start, end) and self._citation.search(text, *near))

    def has_owner(self, text: str, start: int) -> bool:
        """Tell whether the words before a code give it to somebody, as "her booking reference is" does."""
        return bool(self._owner.match(text, start))


@lru_cache(maxsize=32)
def code_reader(packs: frozenset[Pack]) -> CodeReader:
    """Return the reader for some packs, which is built once."""
    return CodeReader(packs)
