"""Finds a pattern's values by their shape, label, context and checksum, and picks the patterns that a batch needs."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache

import regex

from sewir.detect.patterns.expressions import Expression, ExpressionBuilder, compile_fastest
from sewir.detect.patterns.scan import BORDER, BatchScan, CueFinder, cues_of
from sewir.detect.patterns.schema import HINTS, Shape
from sewir.detect.patterns.validators import VALIDATORS
from sewir.region import REGION
from sewir.text.spans import Span

_DIGITS = re.compile("[0-9]+")
_LAST_GROUP = regex.compile(r"[\s.()-]+[^\s.()-]*$")
_SENTENCE_END = regex.compile(
    rf"[{REGION.full_stops}?!{BORDER}]|\.(?<=[a-z]{{4}}.|[0-9{BORDER}].|^.)\s+(?=[A-Z])|\n\s*\n"
)
_BEFORE, _AFTER = 70, 50  # characters in which a word is near a value
_SHORT_VALUE = 3  # characters
_CACHED_OUTLINES, _LONGEST_CACHED = 8192, 64


class PatternMatcher:
    """The search for one pattern. Its expressions are compiled when a text first needs them.

    Spans are those of a scan's joined text. Expressions run on one text at a time, so that none sees its neighbours.
    """

    def __init__(
        self, shape: Shape, builder: ExpressionBuilder, compiler: Callable[[str], Expression] = compile_fastest
    ) -> None:
        self.shape, self.builder, self._compile = shape, builder, compiler
        self._needs, self._beside = (
            frozenset(string.split()[0] for string in builder.fold_phrases(strings))
            for strings in (shape.needs, shape.beside)
        )
        self._labels, self._near, self._unless_near = (
            frozenset(cue for phrase in builder.fold_phrases(phrases) for cue in cues_of(phrase))
            for phrases in (shape.after, shape.near, shape.unless_near)
        )
        self._near = frozenset(cue.strip() if cue[0] == " " else cue for cue in self._near)  # a value may touch it
        self._required = [cues for cues in (self._needs, self._near) if cues]
        self._is_valid = VALIDATORS[shape.validator] if shape.validator else None
        self._search_key = repr([getattr(shape, key) for key in ("regex", "validator", *HINTS)])

        self.cues = self._needs | self._beside | self._labels | self._near | self._unless_near
        """All cues that the search looks at."""
        self.reads_numbers = not shape.after and bool(
            shape.number or (shape.digits and (shape.around or not shape.beside))
        )
        """Whether the search looks at the numbers that `accepts_number` lets through."""
        is_anchored = shape.number or not shape.around
        self.triggers = self._labels or self._needs or self._near or (self._beside if is_anchored else frozenset())
        """A batch needs one of these cues, or such a number, to be searched. With neither, every batch is."""

    def accepts_number(self, outline: str) -> bool:
        """Tell whether a value may stand at a number with this outline."""
        return outline.count("0") >= self.shape.digits and (not self.shape.number or bool(self._number.search(outline)))

    def find(self, scan: BatchScan, numbers: list[Span]) -> list[Span]:
        """Return the values in a batch, in order. `numbers` are those that this pattern accepts."""
        allowed = None
        for cues in self._required:
            if cues.isdisjoint(scan.cues):
                return []
            indexes = scan.indexes_of(scan.spans_of(cues))
            allowed = indexes if allowed is None else allowed & indexes
        if self._labels:
            spans = _within(allowed, scan, sorted(set(self._labelled_values(scan))))
        elif self._search_key in scan.values:
            spans = scan.values[self._search_key]
        else:
            spans = self._bare_values(scan, self._anchors(scan, numbers, allowed))
            if not self._near:
                scan.values[self._search_key] = spans
        return self._in_context(scan, spans) if spans and (self._near or self._unless_near) else spans

    def _anchors(self, scan: BatchScan, numbers: list[Span], allowed: set[int] | None) -> list[Span]:
        """Return the places near which the hints say that values stand, in the `allowed` texts or in all."""
        shape, indexes = self.shape, range(len(scan.texts)) if allowed is None else allowed
        if not (self._beside or shape.around or self.reads_numbers):
            return list(map(scan.whole, indexes))
        anchors = _within(allowed, scan, scan.spans_of(self._beside)) if self._beside else []
        numbers = _within(allowed, scan, numbers)
        if shape.around and not shape.number:
            for index in scan.indexes_of(numbers) if shape.digits else indexes:
                for match in self._landmark.finditer(scan.texts[index]):
                    anchors.append((scan.starts[index] + match.start(), scan.starts[index] + match.end()))
        if anchors and shape.digits:
            anchors = scan.near_numbers(anchors, shape.digits)
        if not shape.around:
            anchors += numbers
        elif shape.number:
            anchors += self._landmarks_at(scan, numbers)
        return anchors

    def _landmarks_at(self, scan: BatchScan, numbers: list[Span]) -> Iterator[Span]:
        """Yield the matches of `around` that begin with a run of digits in one of the numbers."""
        for start, end in numbers:
            text, offset = scan.text_at(start)
            for digits in _DIGITS.finditer(text, start - offset, end - offset):
                if match := self._landmark.match(text, digits.start()):
                    yield offset + match.start(), offset + match.end()

    def _bare_values(self, scan: BatchScan, anchors: Sequence[Span]) -> list[Span]:
        if not anchors:
            return []
        search, match_at, spans = self._value.search, self._value.match, []
        for first, last in scan.windows(anchors):
            text, offset = scan.text_at(first)
            position, stop = first - offset, last - offset
            while position < stop and (match := search(text, position, stop)):
                position = match.start()
                # A value may run on past the window in which it begins.
                whole = match if stop == len(text) else match_at(text, position)
                if span := whole and self._accepted(whole):
                    spans.append((offset + span[0], offset + span[1]))
                position = max(span[1], position + 1) if span else position + 1
        return sorted(set(spans))

    def _labelled_values(self, scan: BatchScan) -> Iterator[Span]:
        for label in self._labels.intersection(scan.cues):
            reached = 0
            for start, _ in scan.cues[label]:
                text, offset = scan.text_at(start)
                match = self._label_and_value.match(text, start - offset) if start >= reached else None
                last = None
                while match and (span := self._accepted(match)) and (not last or self._continues(text, last, span)):
                    last, reached = span, offset + span[1]
                    yield offset + span[0], reached
                    match = self._next_value.match(text, span[1])

    def _continues(self, text: str, last: Span, span: Span) -> bool:
        """Tell whether a value belongs to a label's list. A short one must be like the last one, and be no count."""
        before, value = text[slice(*last)], text[slice(*span)]
        if min(len(before), len(value)) > _SHORT_VALUE:
            return True
        is_close = len(before) == len(value) > 1 and before[0] == value[0]
        return abs(len(value) - len(before)) < 2 and (is_close or not self._after_count.match(text, span[1]))

    def _accepted(self, match: regex.Match[str]) -> Span | None:
        """Return a match's value, less any groups at its end that keep it from passing the validator."""
        start, end = match.span("value" if "value" in match.re.groupindex else 0)
        while self._is_valid and start < end and not self._is_valid(value := match.string[start:end]):
            last = _LAST_GROUP.search(value)
            end = start + last.start() if last else start
        return (start, end) if start < end else None

    def _in_context(self, scan: BatchScan, spans: list[Span]) -> list[Span]:
        """Return the values that have a `near` word close by, and no `unless_near` word."""
        text = scan.joined
        if cues := sorted(scan.spans_of(self._near)):
            # A cue speaks of the values next to it: in "born on X and hired on Y", not of Y.
            ends, starts = [0, *(end for _, end in spans)], [*(start for start, _ in spans[1:]), len(text)]
            spans = [
                span
                for span, first, last in zip(spans, ends, starts, strict=False)
                if _has_cue_close(cues, span) and _is_near(self._near_words, text, span, (first, last))
            ]
        if cues := sorted(scan.spans_of(self._unless_near)):
            spans = [
                span
                for span in spans
                if not (_has_cue_close(cues, span) and _is_near(self._unless_near_words, text, span, (0, len(text))))
            ]
        return spans

    @cached_property
    def _value(self) -> Expression:
        return self._compile(self.builder.fold(self.shape.regex or ""))

    @cached_property
    def _landmark(self) -> Expression:
        return self._compile(self.builder.fold(self.shape.around or ""))

    @cached_property
    def _number(self) -> Expression:
        return self._compile(self.shape.number or "")

    @cached_property
    def _label_and_value(self) -> Expression:
        return self._compile(self.builder.labelled(self.shape.after, self.shape.regex))

    @cached_property
    def _next_value(self) -> Expression:
        return self._compile(self.builder.next_in_list(self.shape.regex))

    @cached_property
    def _after_count(self) -> Expression:
        return self._compile(self.builder.after_count())

    @cached_property
    def _near_words(self) -> Expression:
        return self._compile(self.builder.whole_words(self.shape.near))

    @cached_property
    def _unless_near_words(self) -> Expression:
        return self._compile(self.builder.whole_words(self.shape.unless_near))


class MatcherIndex:
    """Some matchers, indexed by cue and by the outlines of numbers, so that only those that can match are run."""

    def __init__(self, matchers: Sequence[PatternMatcher]) -> None:
        self._order = {matcher: number for number, matcher in enumerate(matchers)}
        whole_words = all(matcher.builder.labels_are_whole_words for matcher in matchers)
        self._finder = CueFinder((cue for matcher in matchers for cue in matcher.cues), whole_words=whole_words)
        self._by_cue: dict[str, list[PatternMatcher]] = defaultdict(list)
        for matcher in matchers:
            for cue in matcher.triggers:
                self._by_cue[cue].append(matcher)
        self._always = [matcher for matcher in matchers if not (matcher.triggers or matcher.reads_numbers)]
        self._reading_numbers = [matcher for matcher in matchers if matcher.reads_numbers]
        self._cached_accepting = lru_cache(_CACHED_OUTLINES)(self._accepting)  # outlines hold no text of a user's

    def find(self, texts: Sequence[str]) -> Iterator[tuple[int, Shape, Span]]:
        """Yield the index of a text, a pattern, and one of the pattern's values in that text."""
        scan = BatchScan(texts, self._finder)
        called: dict[PatternMatcher, list[Span]] = defaultdict(list, {matcher: [] for matcher in self._always})
        for cue in scan.cues:
            for matcher in self._by_cue.get(cue, ()):
                called[matcher] = []
        for outline, numbers in scan.numbers.items():
            for matcher in (self._cached_accepting if len(outline) <= _LONGEST_CACHED else self._accepting)(outline):
                called[matcher] += numbers
        for matcher in sorted(called, key=self._order.__getitem__):
            for start, end in matcher.find(scan, called[matcher]):
                index = bisect_right(scan.starts, start) - 1
                yield index, matcher.shape, (start - scan.starts[index], end - scan.starts[index])

    def _accepting(self, outline: str) -> list[PatternMatcher]:
        return [matcher for matcher in self._reading_numbers if matcher.accepts_number(outline)]


def _within(indexes: set[int] | None, scan: BatchScan, spans: list[Span]) -> list[Span]:
    """Return the spans that lie in the texts with some indexes, or all of them."""
    if indexes is None or len(indexes) == len(scan.texts):
        return spans
    return [span for span in spans if bisect_right(scan.starts, span[0]) - 1 in indexes]


def _has_cue_close(cues: Sequence[Span], span: Span) -> bool:
    index = bisect_left(cues, (span[0] - _BEFORE, 0))
    return index < len(cues) and cues[index][0] < span[1] + _AFTER


def _is_near(words: Expression, text: str, span: Span, bounds: Span) -> bool:
    """Tell whether one of the words stands close to a span, in its sentence and within some bounds."""
    before = _SENTENCE_END.split(text[max(bounds[0], span[0] - _BEFORE) : span[0]])[-1]
    after = _SENTENCE_END.split(text[span[1] : min(bounds[1], span[1] + _AFTER)])[0]
    return bool(words.search(before) or words.search(after))
