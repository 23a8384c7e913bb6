"""Reads and writes numbers in the region's numerals, such as ፲፱፻፺፰ for 1998.

Tens and units add up, and a sign for a hundred or more multiplies what stands before it. Unicode gives the values.
"""

import re
import unicodedata

from sewir.region import REGION

_VALUES = {numeral: int(unicodedata.numeric(numeral)) for numeral in REGION.numerals}
_NUMERAL_OF = {value: numeral for numeral, value in _VALUES.items()}
_THOUSANDS = sorted(REGION.thousand_words, key=len, reverse=True)
# From the greatest down, and a longer spelling before the one that it begins with.
_MULTIPLIERS = sorted(
    [*((word, 1000) for word in _THOUSANDS), *((sign, value) for sign, value in _VALUES.items() if value >= 100)],
    key=lambda pair: -pair[1],
)


def numerals_between(least: int, most: int) -> str:
    """Return the numerals that have these values, to stand inside a regular expression's brackets."""
    return "".join(numeral for numeral, value in _VALUES.items() if least <= value <= most)


THOUSAND = f"(?:{'|'.join(_THOUSANDS)})"
"""A regular expression for the word for a thousand, which has no numeral."""
NUMERAL = re.compile(f"[{REGION.numerals}]+(?: ?{THOUSAND}(?: ?[{numerals_between(1, 100)}]+)?)?")
"""A number, which may have the word for a thousand in it: ፪ሺ፲፩."""

_BELOW_100 = f"[{numerals_between(10, 90)}]?[{numerals_between(1, 9)}]?"
_BELOW_10_000 = f"(?:{_BELOW_100}{_NUMERAL_OF[100]})?{_BELOW_100}"
_WELL_FORMED = re.compile(f"{_BELOW_10_000}(?:(?:{_NUMERAL_OF[10_000]}|{THOUSAND}){_BELOW_10_000})?")
_UNITS = re.compile(f"[{numerals_between(1, 9)}]+")


def number_of(written: str) -> int:
    """Return the value of a number in digits or in numerals. That of an empty string is 0."""
    if written.isdecimal():
        return int(written)
    for sign, factor in _MULTIPLIERS:
        if sign in written:
            before, _, after = written.partition(sign)
            return (number_of(before) or 1) * factor + number_of(after)
    return sum(_VALUES.get(numeral, 0) for numeral in written)


def in_digits(text: str) -> str:
    """Return the text with each number in digits. A run of numerals that spells no number stays as it is."""
    return text if text.isascii() else NUMERAL.sub(lambda match: _digits_of(match[0]), text)


def in_numerals(number: int, like: str = "") -> str:
    """Write a number from 1 to 9,999 in numerals, with the word for a thousand if `like` has one: ፪ሺ፲, or ፳፻፲."""
    thousand = next((word for word in _THOUSANDS if word in like and number % 1000 < 100), "")
    many, rest = divmod(number, 1000 if thousand else 100)
    head, tail = (_NUMERAL_OF.get(part // 10 * 10, "") + _NUMERAL_OF.get(part % 10, "") for part in (many, rest))
    if not many:
        return tail
    return head + thousand + tail if thousand else head * (many > 1) + _NUMERAL_OF[100] + tail


def _digits_of(numerals: str) -> str:
    if _UNITS.fullmatch(numerals):  # typed digit for digit
        return "".join(str(_VALUES[numeral]) for numeral in numerals)
    return str(number_of(numerals)) if _WELL_FORMED.fullmatch(numerals.replace(" ", "")) else numerals
