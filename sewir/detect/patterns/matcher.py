"""Finds one pattern's values, by their shape, label, context and checksum."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from string import ascii_lowercase

import regex

from sewir.detect.patterns.schema import Shape
from sewir.detect.patterns.search import Search
from sewir.detect.patterns.validators import VALIDATORS
from sewir.packs.schema import WordLists
from sewir.text.spans import Span

_CODE = (
    r"(?:[A-Z]{1,3} (?=[0-9]{4})"
    r"|[ሀ-ፚ]{1,2}(?:[./][ሀ-ፚ]{1,2}){0,3}\.? (?=[0-9/]{5})(?![0-9]{1,2}/[0-9]{1,2}/))?"
    r"(?=[\p{L}/.-]{0,24}[0-9])(?![a-z]{4})"
    r"[\p{L}0-9]{1,24}(?:(?:[/.-]|(?<=[0-9]{3}) (?=[0-9]{3,4}(?![0-9/,])))[\p{L}0-9]{1,24}){0,8}"
    r"(?<=\S{3})(?<![0-9]\p{Ethiopic}+)(?![0-9A-Za-z]|,[0-9]{3})"
)
_BETWEEN = r"[\s:፦#№.()/–=\"'*_-]{0,6}"
_DATE = r"(?:[0-9]{1,2}/[0-9]{1,2}/|(?:19|20)[0-9]{2}(?![0-9/]))"
_LAST_GROUP = regex.compile(r"[\s.()-]+[^\s.()-]*$")
_SENTENCE_END = regex.compile(r"[።?!]|(?<=[a-z]{4}|[0-9]|^)\.\s+(?=[A-Z])|\n\s*\n")
_BEFORE, _AFTER = 70, 50
_SHORT = 3  # characters


class Matcher:
    def __init__(self, shape: Shape, fold: Callable[[str], str], lists: Sequence[WordLists]) -> None:
        self._shape, self._fold, self._lists = shape, fold, lists
        needs = self._first_words(shape.needs or shape.near)
        self._anchors = frozenset(self._first_words(shape.after))
        self._beside = tuple(self._first_words(shape.beside))
        self.cues = [*needs, *self._anchors, *self._beside]
        # Most patterns are ruled out by these two, with no search.
        self._musts = frozenset(needs or self._anchors or (() if shape.around else self._beside))
        self._least_digits = 0 if shape.after else shape.digits
        self._is_valid = VALIDATORS[shape.validator] if shape.validator else None

    def find(self, search: Search) -> list[Span]:
        text = search.text
        if search.most_digits < self._least_digits or (self._musts and self._musts.isdisjoint(search.cues)):
            return []
        spans = sorted(set(self._labelled(search))) if self._anchors else self._bare(search)
        if spans and self._shape.near:
            # A cue speaks of the values next to it: in "born on X and hired on Y", not of Y.
            ends, starts = [0, *(end for _, end in spans)], [*(start for start, _ in spans[1:]), len(text)]
            spans = [s for s, a, b in zip(spans, ends, starts, strict=False) if _around(self._near, text, s, a, b)]
        if self._shape.unless_near:
            spans = [span for span in spans if not _around(self._unless_near, text, span, 0, len(text))]
        return spans

    def _bare(self, search: Search) -> list[Span]:
        key = self._shape.regex, self._fold, self._landmark, self._beside, self._shape.digits, self._shape.validator
        if key not in search.values:
            search.values[key] = sorted(set(self._values(search)))
        return search.values[key]

    def _values(self, search: Search) -> Iterator[Span]:
        for position, stop in search.stretches(self._landmark, self._beside, self._shape.digits):
            while position < stop and (
                match := self._value.search(search.text, position, stop, timeout=search.timeout)
            ):
                # A value may run on past the stretch in which it begins.
                whole = self._value.match(search.text, match.start(), timeout=search.timeout)
                span = self._accepted(whole) if whole else None
                if span:
                    yield span
                position = max(span[1] if span else 0, match.start() + 1)

    def _labelled(self, search: Search) -> Iterator[Span]:
        text = search.text
        for anchor in search.cues & self._anchors:
            reached = 0
            for position in search.places[anchor]:
                if position < reached or (position and search.lower[position - 1] in ascii_lowercase):
                    continue
                match = self._label_and_value.match(text, position, timeout=search.timeout)
                last = None
                while match and (span := self._accepted(match)) and (not last or self._continues(text, last, span)):
                    yield span
                    last, reached = span, span[1]
                    match = self._next_value.match(text, reached, timeout=search.timeout)

    def _continues(self, text: str, last: Span, span: Span) -> bool:
        """Whether a value belongs to the list that a label began. A short one must be like the last, and no count."""
        before, value = text[slice(*last)], text[slice(*span)]
        if min(len(before), len(value)) > _SHORT:
            return True
        is_close = len(before) == len(value) > 1 and before[0] == value[0]
        return abs(len(value) - len(before)) < 2 and (is_close or not self._counted.match(text, span[1]))

    def _accepted(self, match: regex.Match[str]) -> Span | None:
        """The value, less any groups at its end that keep it from passing its validator."""
        start, end = match.span("value" if "value" in match.re.groupindex else 0)
        while self._is_valid and start < end and not self._is_valid(value := match.string[start:end]):
            last = _LAST_GROUP.search(value)
            end = start + last.start() if last else start
        return (start, end) if start < end else None

    @cached_property
    def _value(self) -> regex.Pattern[str]:
        return regex.compile(self._fold(self._shape.regex or _CODE))

    @cached_property
    def _landmark(self) -> regex.Pattern[str] | None:
        return regex.compile(self._fold(self._shape.around)) if self._shape.around else None

    @cached_property
    def _named_value(self) -> str:
        source = self._value.pattern
        return f"(?:{source})" if "value" in self._value.groupindex else f"(?P<value>{source})"

    @cached_property
    def _label_and_value(self) -> regex.Pattern[str]:
        label = rf"(?<!\p{{Latin}})(?i:{self._any_of(self._shape.after)})(?:(?<=\p{{Ethiopic}})\p{{Ethiopic}}{{0,5}}+)?"
        aside = r"\([^()\n0-9]{1,24}\)"
        filler = rf"(?:{_BETWEEN}(?:(?i:{self._fillers})(?!\p{{L}})|{aside})){{0,4}}"
        return regex.compile(rf"{label}(?!\p{{Latin}}){filler}{_BETWEEN}?{self._named_value}")

    @cached_property
    def _next_value(self) -> regex.Pattern[str]:
        words = self._any_of(word for lists in self._lists for word in (*lists.conjunctions, *lists.range_words))
        link = rf"\s{{0,2}}(?:[,፣]? ?(?:{words}|&)\s{{0,2}}(?:(?i:{self._fillers})\.? ?)??|[,፣/]\s{{0,2}})"
        return regex.compile(rf"{link}(?!{_DATE}| ?\p{{Ll}}{{2,24}} ){self._named_value}")

    @cached_property
    def _fillers(self) -> str:
        return self._any_of(word for lists in self._lists for word in lists.label_fillers)

    @cached_property
    def _counted(self) -> regex.Pattern[str]:
        """What follows a number that is a count, a measure, or the beginning of a date or an address."""
        units = "|".join(self._fold(unit) for lists in self._lists for unit in lists.codes.after_figure) or "(?!)"
        return regex.compile(rf" ?(?i:{units})(?!\p{{L}})| \p{{Lu}}|[,.:/][0-9]")

    @cached_property
    def _near(self) -> regex.Pattern[str]:
        return self._whole_words(self._shape.near)

    @cached_property
    def _unless_near(self) -> regex.Pattern[str]:
        return self._whole_words(self._shape.unless_near)

    def _whole_words(self, phrases: Iterable[str]) -> regex.Pattern[str]:
        return regex.compile(rf"(?<!\p{{Latin}})(?i:{self._any_of(phrases)})(?!\p{{Latin}})")

    def _any_of(self, phrases: Iterable[str]) -> str:
        folded = sorted((self._fold(phrase).lower() for phrase in phrases), key=len, reverse=True)
        return "|".join(r"\s{0,3}".join(map(regex.escape, phrase.split())) for phrase in folded) or "(?!)"

    def _first_words(self, phrases: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(self._fold(phrase).lower().split()[0] for phrase in phrases))


def _around(words: regex.Pattern[str], text: str, span: Span, first: int, last: int) -> bool:
    """Whether one of the words stands close to the span, in its sentence and between `first` and `last`."""
    before = _SENTENCE_END.split(text[max(first, span[0] - _BEFORE) : span[0]])[-1]
    after = _SENTENCE_END.split(text[span[1] : min(last, span[1] + _AFTER)])[0]
    return bool(words.search(before) or words.search(after))
