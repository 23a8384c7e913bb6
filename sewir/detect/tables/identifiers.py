"""Tells a column of codes or coordinates from one of amounts, counts, dates or row numbers, by its cells."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from operator import not_

from sewir.detect.patterns.codes import candidates

RANDOM_CODE = (
    r"(?=.*[0-9])(?:[0-9a-f-]{16,64}|\{?[0-9A-Fa-f-]{32,36}\}?)"
    r"|(?=.*[0-9])(?=.*[a-z][A-Z][a-z]?[A-Z0-9]|.*[0-9][a-z]+[A-Z])[A-Za-z0-9]{8,32}"
    r"|(?:[a-z]{2,8}[_-])?(?=.*[0-9][A-Za-z])[A-Za-z0-9]{14,64}"
)
"""The pattern of a random code, such as a UUID. Some of its letters may spell a word."""

_NUMBER = re.compile(r"([0-9]{1,27})(?:\.0)?")  # pandas writes whole numbers so where some are missing
_CODE = re.compile(r"(?:\S{1,12} ){0,2}\S{1,64}|[0-9]{2,6}(?: [0-9]{2,6}){1,4}")
_LETTERED = re.compile(r"[^\W\d]{1,6}[/ -]?[0-9]{2,}")
_MEASURE = re.compile(r"[-+(]?[0-9][0-9,. ]*+\)?(?:\s?[^\W\d]{1,12}|\s?%)?")
_SCRAMBLED = re.compile(rf"(?=.*[A-Z][0-9])(?=.*[0-9][A-Z])[A-Z0-9]{{5,20}}|(?=.*[A-Za-z])(?:{RANDOM_CODE})")
_GROUPED = re.compile(r"[0-9]{4}(?: [0-9]{4})+")
_TIME = re.compile(r"1[4-9][0-9]{11}(?:000){0,2}")  # a bank's account of 13 digits begins with 10
_DEGREES = re.compile(r"-?(?:[1-9][0-9]?|1[0-7][0-9])[.,][0-9]{4,8}")
_POINT = re.compile(
    r"(?:POINT ?)?[(\[]?(?:-?[0-9]{1,3}\.[0-9]{4,}[ ,;]{1,2})-?[0-9]{1,3}\.[0-9]{4,}(?: -?[0-9.]+){0,2}[)\]]?"
)
_SAMPLE = 50  # cells
_LEAST_SHARE = 0.75  # of the cells
_PLAIN_DIGITS, _LABELLED_DIGITS, _BEYOND_AMOUNTS = 5, 3, 9


def are_codes(texts: Sequence[str], *, is_labelled: bool, is_figure: bool) -> bool:
    """Tell whether a column's cells are codes.

    Plain numbers are codes if they do not look like amounts or counts. `is_labelled` says that the header speaks of a
    number or a code, and `is_figure` that it speaks of an amount or a date.
    """
    numbers = _numbers_in(texts)
    are_ids = bool(numbers) and _are_ids(numbers, is_labelled=is_labelled, is_figure=is_figure)
    answers = (are_ids if _NUMBER.fullmatch(text) else is_code(text) for text in texts)
    return _most(answers, len(texts))


def is_code(text: str) -> bool:
    """Tell whether a cell is a number or a code, and no date, time or measure."""
    if _NUMBER.fullmatch(text) or _GROUPED.fullmatch(text) or _SCRAMBLED.fullmatch(text):
        return True
    if not _CODE.fullmatch(text) or _MEASURE.fullmatch(text):
        return False
    if _LETTERED.fullmatch(text):
        return text.split()[0].isupper() or " " not in text
    return any(2 * (end - start) >= len(text) for start, end in candidates(text)) and sum(map(str.isdigit, text)) > 2


def is_time(text: str) -> bool:
    """Tell whether a cell may be a recent time in milliseconds since 1970, as pandas writes one."""
    return bool(_TIME.fullmatch(text))


def counts_rows(texts: Sequence[str]) -> bool:
    """Tell whether the cells number the rows from the first. Some rows may have been taken out."""
    numbers = list(map(int, _numbers_in(texts)))
    steps = [after - before for before, after in pairwise(numbers)]
    is_rising = sum(0 < step <= 10 for step in steps) >= _LEAST_SHARE * len(steps)
    return 2 * len(numbers) > len(texts) and numbers[0] < 10 and len(texts[0]) < 4 and is_rising


def is_consecutive(texts: Sequence[str]) -> bool:
    """Tell whether many cells count on by one from any number, as in a later part of a huge file."""
    numbers = list(map(int, _numbers_in(texts)))
    return len(numbers) == len(texts) > _SAMPLE and all(after == before + 1 for before, after in pairwise(numbers))


def are_degrees(texts: Sequence[str]) -> bool:
    """Tell whether the cells may be latitudes or longitudes that are exact to a house."""
    return _most(map(_DEGREES.fullmatch, texts), len(texts))


def are_points(texts: Sequence[str]) -> bool:
    """Tell whether most cells have a latitude and a longitude."""
    return _most(map(_POINT.fullmatch, texts), len(texts))


def _most(answers: Iterable[object], count: int) -> bool:
    """Tell whether enough of `count` answers are true. Stops as soon as too many are false."""
    misses_allowed = count - math.ceil(_LEAST_SHARE * count)
    return not any(islice(filter(None, map(not_, answers)), misses_allowed, None))


def _numbers_in(texts: Sequence[str]) -> list[str]:
    return [match[1] for text in texts if (match := _NUMBER.fullmatch(text))]


def _are_ids(numbers: Sequence[str], *, is_labelled: bool, is_figure: bool) -> bool:
    """Tell IDs, which have one length or leading zeros, from amounts, which differ in length and are often round."""
    length, count = Counter(map(len, numbers)).most_common(1)[0]
    is_serial = all(int(after) == int(before) + 1 for before, after in pairwise(numbers))
    counts_on = is_serial and length == _LABELLED_DIGITS and int(numbers[0]) > 99
    if length < _LABELLED_DIGITS or counts_on or counts_rows(numbers):
        return False
    if any(number.startswith("0") and len(number) == length for number in numbers):
        return not is_figure or length >= _PLAIN_DIGITS
    if is_figure or is_labelled:
        return not is_figure
    if 2 * sum(number.endswith("0") for number in numbers) > len(numbers) or all(map(is_time, numbers)):
        return False
    is_year = length == 4 and all(number.startswith(("19", "20")) for number in numbers)
    is_long = length >= _BEYOND_AMOUNTS or (length >= _PLAIN_DIGITS and count >= 0.9 * len(numbers))
    if is_long and any(candidates(" ; ".join(numbers[:_SAMPLE]))):
        return True
    return is_serial and len(numbers) > 2 and not is_year
