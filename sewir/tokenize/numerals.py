"""Numbers in Ge'ez numerals, written in digits."""

import re
import unicodedata

NUMERAL = re.compile(r"[፩-፼]+(?: ?ሺህ?(?: ?[፩-፻]+)?)?")
"""A number, which may have the word for a thousand in it: ፪ሺ፲፩."""

_BELOW_100 = "[፲-፺]?[፩-፱]?"
_WELL_FORMED = re.compile(f"(?:{_BELOW_100}፻)?{_BELOW_100}")
_UNITS = re.compile("[፩-፱]+")
_MULTIPLIERS = {"፼": 10_000, "ሺ": 1000, "፻": 100}


def in_digits(text: str) -> str:
    """The text with each number in digits. A run of numerals that spells no number stays as it is."""
    return text if text.isascii() else NUMERAL.sub(lambda match: _digits_of(match[0]), text)


def _digits_of(numerals: str) -> str:
    if _UNITS.fullmatch(numerals):  # typed digit for digit: ፩፪፫
        return "".join(str(unicodedata.digit(numeral)) for numeral in numerals)
    bare = numerals.replace(" ", "").replace("ህ", "")
    groups = re.split("[፼ሺ]", bare)
    return str(_value_of(bare)) if len(groups) <= 2 and all(map(_WELL_FORMED.fullmatch, groups)) else numerals


def _value_of(numerals: str) -> int:
    for sign, factor in _MULTIPLIERS.items():
        if sign in numerals:
            before, _, after = numerals.partition(sign)
            return (_value_of(before) or 1) * factor + _value_of(after)
    return sum(int(unicodedata.numeric(numeral)) for numeral in numerals)
