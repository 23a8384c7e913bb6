"""Builds and compiles the regular expressions that a pattern needs, from its YAML and the packs' word lists."""

import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cached_property
from typing import TypeVar, cast

import regex

from sewir.errors import DetectionError
from sewir.packs.pack import Pack
from sewir.region import REGION
from sewir.tokenize.normalizer import Normalizer

Expression = regex.Pattern[str]

_Result = TypeVar("_Result")

_LETTER = REGION.code_letter
_BETWEEN = rf"(?:[._…]{{4,60}}+)?[\s:{REGION.colons}#№.()/–=\"'*_-]{{0,6}}"
_DATE = r"(?:[0-9]{1,2}/[0-9]{1,2}/|(?:19|20)[0-9]{2}(?![0-9/]))"
_LONGEST_ENDING = 5  # letters
# What the standard library lacks or reads otherwise: Unicode classes, set operations, fuzzy and possessive repeats.
_NOT_STANDARD = re.compile(r"\\[pPwWN]|\[\[|\[:\^?\w+:\]|--|&&|~~|\|\||\{[^}]*[a-z]|\)(?:[*+?]|\{[0-9,]+\})\+")

_deadline: ContextVar[float] = ContextVar("deadline")


def compile_fastest(source: str) -> Expression:
    """Compile an expression with the standard library where it means the same there, since that runs twice as fast."""
    if not _NOT_STANDARD.search(source) and (source.isascii() or r"\b" not in source.lower()):
        with suppress(re.error):
            return cast(Expression, re.compile(source))
    return regex.compile(source)


def compile_timed(name: str, source: str) -> Expression:
    """Compile an expression of the policy's pattern `name`, for use inside `time_limit`."""
    return cast(Expression, _TimedExpression(name, regex.compile(source)))


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Make timed expressions raise `DetectionError` once they have together used so much of this thread's time."""
    token = _deadline.set(time.thread_time() + seconds)
    try:
        yield
    finally:
        _deadline.reset(token)


class _TimedExpression:
    def __init__(self, name: str, expression: Expression) -> None:
        self._name, self._expression = name, expression

    def match(self, text: str, start: int) -> regex.Match[str] | None:
        return self._run(lambda seconds: self._expression.match(text, start, timeout=seconds))

    def search(self, text: str, start: int = 0, end: int = sys.maxsize) -> regex.Match[str] | None:
        return self._run(lambda seconds: self._expression.search(text, start, end, timeout=seconds))

    def finditer(self, text: str) -> list[regex.Match[str]]:
        return self._run(lambda seconds: list(self._expression.finditer(text, timeout=seconds)))

    def _run(self, search: Callable[[float], _Result]) -> _Result:
        try:
            return search(_time_left())
        except TimeoutError:
            raise DetectionError(f"the policy's {self._name} ran too long; simplify its regex") from None


def _time_left() -> float:
    if (left := _deadline.get() - time.thread_time()) <= 0:
        raise TimeoutError
    return left


class ExpressionBuilder:
    """Builds expressions for the languages of some packs. A label and its fillers may be in two of them: IMEI ቁጥር."""

    def __init__(self, packs: Iterable[Pack], normalizer: Normalizer | None, *, of_labels: Pack | None = None) -> None:
        """Build for text that `normalizer` has folded. Labels carry the clitics of `of_labels`, or of any pack."""
        self._packs, self._normalizer = sorted(packs, key=lambda pack: pack.code), normalizer
        # In the script of codes, only a listed clitic may touch a label: other letters make another word, or a value.
        own = [of_labels] if of_labels else self._packs
        clitics = [pack.declaration.clitics for pack in own if pack.script.name == REGION.code_script]
        self._prefixes = [prefix for listed in clitics for prefix in listed.prefixes]
        self._suffixes = [suffix for listed in clitics for suffix in listed.suffixes]
        suffixing = {pack.script.name for pack in self._packs if pack.declaration.clitics.suffixes}
        self._suffixing_scripts = [rf"\p{{{name}}}" for name in sorted(suffixing - {REGION.code_script})]

    @property
    def labels_are_whole_words(self) -> bool:
        """Whether no ASCII letter can touch a label."""
        return not (self._prefixes or self._suffixes)

    def fold(self, source: str) -> str:
        """Return an expression as it must be written for normalized text."""
        return self._normalizer.expression(source) if self._normalizer else source

    def fold_phrases(self, phrases: Sequence[str]) -> list[str]:
        """Return phrases as they stand in normalized text, in lower case."""
        return [(self._normalizer.letters(phrase) if self._normalizer else phrase).lower() for phrase in phrases]

    def whole_words(self, phrases: Sequence[str], ending: str = "") -> str:
        """Return an expression for any of some phrases, with the clitics that they may carry."""
        start = f"(?<!{_LETTER})"
        if self._prefixes:
            start = f"(?:{start}|(?<={start}(?i:{self._any_of(self._prefixes)})))"
        if self._suffixes:
            ending += f"(?i:{self._any_of(self._suffixes)})?"
        return f"{start}(?i:{self._any_of(phrases)}){ending}(?!{_LETTER})"

    def labelled(self, labels: Sequence[str], value: str | None) -> str:
        """Return an expression for a label, the filler words after it, and its value."""
        endings = "|".join(f"(?<={script}){script}{{0,{_LONGEST_ENDING}}}+" for script in self._suffixing_scripts)
        aside = r"\([^()\n0-9]{1,24}\)"
        fillers = rf"(?:{_BETWEEN}(?:(?i:{self._fillers})(?!\p{{L}})|{aside})){{0,4}}"
        return f"{self.whole_words(labels, f'(?:{endings})?')}{fillers}{_BETWEEN}?{self._value(value)}"

    def next_in_list(self, value: str | None) -> str:
        """Return an expression for a comma or a conjunction, and one more value."""
        lists, comma = [pack.word_lists for pack in self._packs], f",{REGION.commas}"
        words = self._any_of([word for listed in lists for word in (*listed.conjunctions, *listed.range_words)])
        link = rf"\s{{0,2}}(?:[{comma}]? ?(?:{words}|&)\s{{0,2}}(?:(?i:{self._fillers})\.? ?)??|[{comma}/]\s{{0,2}})"
        return rf"{link}(?!{_DATE}| ?\p{{Ll}}{{2,24}} ){self._value(value)}"

    def after_count(self) -> str:
        """Return an expression for what follows a count, a measure, or the first number of a date or an address."""
        units = "|".join(self.fold(unit) for pack in self._packs for unit in pack.word_lists.codes.after_figure)
        return rf" ?(?i:{units or '(?!)'})(?!\p{{L}})| \p{{Lu}}|[,.:/][0-9]"

    def _value(self, source: str | None) -> str:
        source = self.fold(source) if source else self._any_code
        return f"(?:{source})" if regex.search(r"\(\?P?<value>", source) else f"(?P<value>{source})"

    @cached_property
    def _any_code(self) -> str:
        """Any code with a digit in it. Letters of a script with suffixes may stand before it, and never end it."""
        scripts = "".join(self._suffixing_scripts)
        glued = f"[{scripts}]" if scripts else "(?!)"
        letter = rf"(?:(?=\p{{L}}){glued})"
        return (
            r"(?:[A-Z]{1,3} (?=[0-9]{4})"
            rf"|{letter}{{1,2}}(?:[./]{letter}{{1,2}}){{0,3}}\.? (?=[0-9/]{{5}})(?![0-9]{{1,2}}/[0-9]{{1,2}}/))?"
            r"(?=[\p{L}/.-]{0,24}[0-9])(?![a-z]{4})"
            rf"(?!{letter}?[0-9]{{1,2}}(?:\.[0-9]{{1,2}})?(?![\w/-]|\.\w))"
            r"[\p{L}0-9]{1,32}(?:(?:[/.-]|(?<=[0-9]{3}) (?=[0-9]{3,4}(?![0-9/,])))[\p{L}0-9]{1,24}){0,8}"
            rf"(?<=\S{{3}})(?<![0-9]{glued}+)(?![0-9A-Za-z]|,[0-9]{{3}})"
        )

    @cached_property
    def _fillers(self) -> str:
        return self._any_of([word for pack in self._packs for word in pack.word_lists.label_fillers])

    def _any_of(self, phrases: Sequence[str]) -> str:
        longest_first = sorted(self.fold_phrases(phrases), key=len, reverse=True)
        return "|".join(r"\s{0,3}".join(map(regex.escape, phrase.split())) for phrase in longest_first) or "(?!)"
