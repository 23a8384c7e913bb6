"""Checks a pattern's match by its checksum or its numbering plan. A pattern names its check as `validator`."""

import ipaddress
from collections.abc import Callable
from functools import cache

from sewir.region import REGION


def _digits(value: str) -> str:
    return "".join(filter(str.isdecimal, value))


def _luhn(value: str) -> bool:
    digits = list(map(int, reversed(_digits(value))))
    return bool(digits) and (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


def _card(value: str) -> bool:
    groups = value.replace("-", " ").split()
    return 13 <= len(_digits(value)) <= 19 and all(len(group) >= 4 for group in groups[:-1]) and _luhn(value)


def _iban(value: str) -> bool:
    code = "".join(filter(str.isalnum, value))
    if not (code.isascii() and 15 <= len(code) <= 34 and len(_digits(code)) >= 10):
        return False
    return int("".join(str(int(character, 36)) for character in code[4:] + code[:4])) % 97 == 1


def _ip_address(value: str) -> bool:
    try:
        ipaddress.ip_address(value)
    except ValueError:
        return False
    return len(value) > 4 and bool(_digits(value))


def _us_ssn(value: str) -> bool:
    digits = _digits(value)
    return len(digits) == 9 and digits[:3] != "000" and digits[3:5] != "00" and digits[5:] != "0000"


def _international_phone(value: str) -> bool:
    import phonenumbers  # slow to import, and most documents have no need of it

    try:
        number = phonenumbers.parse("+" + value.lstrip("(+ ").removeprefix("00"))
    except phonenumbers.NumberParseException:
        return False
    if value.startswith("00"):
        return phonenumbers.is_valid_number(number)
    return phonenumbers.is_possible_number_with_reason(number) == phonenumbers.ValidationResult.IS_POSSIBLE


def _national_phone(value: str) -> bool:
    digits = _digits(value)
    return 10 <= len(digits) <= 12 and any(_is_dialled_in(country, digits) for country in REGION.phone_countries)


def _is_dialled_in(country: str, digits: str) -> bool:
    import phonenumbers

    # Parsing takes most of the time, and a number behind its country's trunk prefix needs none.
    trunk, calling_code = _prefixes_of(country)
    if trunk and digits.startswith(trunk) and digits[len(trunk)] != "0":
        number = phonenumbers.PhoneNumber(calling_code, int(digits[len(trunk) :]))
        if phonenumbers.is_valid_number_for_region(number, country):
            return True
    return phonenumbers.is_valid_number(phonenumbers.parse(digits, country))


@cache
def _prefixes_of(country: str) -> tuple[str | None, int]:
    import phonenumbers

    return phonenumbers.ndd_prefix_for_region(country, False), phonenumbers.country_code_for_region(country)


VALIDATORS: dict[str, Callable[[str], bool]] = {
    "luhn": _luhn,
    "card": _card,
    "iban": _iban,
    "ip_address": _ip_address,
    "us_ssn": _us_ssn,
    "international_phone": _international_phone,
    "national_phone": _national_phone,
}
