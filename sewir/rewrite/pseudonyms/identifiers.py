"""Numbers and codes keep their format, and where a format allows it they can be nobody's."""

import ipaddress
from collections.abc import Callable, Iterator
from functools import cache

import regex
from pydantic import Field

from sewir.config import Settings, TypeName, Words, folder_of, load_yaml
from sewir.detect.patterns.validators import VALIDATORS
from sewir.region import REGION
from sewir.rewrite.context import KeyedRandom, RewriteContext, in_case_of
from sewir.rewrite.pseudonyms.names import NamePseudonyms
from sewir.rewrite.styles.shapes import TRIES, scrambled
from sewir.text.layers import Decision
from sewir.tokenize.numerals import in_numerals, number_of

_NUMBER = regex.compile(rf"[0-9][0-9,.]*(?<![,.])|[{REGION.numerals}]+")
_COUNTRY = regex.compile(r"\(?(?:\+|00)")
_CHECKSUMS = {"CREDIT_CARD": ("luhn", 1), "IBAN_CODE": ("iban", 2)}  # and how many first characters tell the kind
_YEARS_OFF = (-3, -2, -1, 1, 2, 3)
_CHILDHOOD = 18


class _Plan(Settings):
    digits: int
    unassigned: str
    trunk: str = ""


class ReservedValues(Settings):
    """rules/pseudonyms.yaml"""

    phones: dict[str, _Plan]
    domains: Words
    ip_networks: Words
    prefixes: dict[TypeName, Words] = Field(default_factory=dict)


@cache
def reserved_values() -> ReservedValues:
    return load_yaml(folder_of("sewir.rules") / "pseudonyms.yaml", ReservedValues)


def invent(context: RewriteContext, kind: str, value: str, make: Callable[[KeyedRandom], str | None]) -> str | None:
    """The same for each mention of a value, and for no other value; never a word or a value of the document."""
    draws = context.draws(kind, value)

    def candidates() -> Iterator[str]:
        return filter(None, (make(draws) for _ in range(TRIES)))

    return context.ledger.assign(f"{kind} {value}", candidates(), lambda one: context.key_of(one) not in context.real)


class NumberPseudonyms:
    def __init__(self, context: RewriteContext) -> None:
        self._context = context

    def code(self, decision: Decision) -> str | None:
        """Words with no digit are no code, and drawn letters would be no pseudonym."""
        context, kind = self._context, decision.type
        # The letters of a plate in another script are its region, and part of its format.
        places = self._places(
            decision, lambda c: c.isnumeric() or (c.isalpha() and (c.isascii() or kind != "LICENSE_PLATE"))
        )
        value = "".join(context.doc.text[place] for place in places).upper()
        if not any(map(str.isnumeric, value)):
            return None
        validator, kept = _CHECKSUMS.get(kind, ("", 0))
        prefix = next(filter(value.startswith, reserved_values().prefixes.get(kind, ())), value[:kept])

        def make(draws: KeyedRandom) -> str | None:
            code = prefix + scrambled(value[len(prefix) :], draws, context.router.packs)
            if kind == "US_SSN":
                code = f"{code[:3]}00{code[5:]}"[: len(code)]
            is_longer = code[0] == "0" != value[0]  # a spreadsheet would drop the zero
            return None if is_longer or (validator and VALIDATORS[validator](code)) else code

        return self._filled(decision, places, invent(context, "code", value, make))

    def phone(self, decision: Decision) -> str | None:
        text, places = self._context.doc.text, self._places(decision, str.isdecimal)
        digits = "".join(text[place] for place in places)
        country, kept = _country_of(digits, is_international=bool(_COUNTRY.match(text, decision.start)))
        plan, national = reserved_values().phones.get(country), digits[kept:]

        def make(draws: KeyedRandom) -> str | None:
            number = ((plan.unassigned if plan else "") + scrambled(national, draws, ()))[: len(national)]
            return None if _is_valid(country, digits[:kept], number) else number

        other = invent(self._context, "phone", national, make) if national else None
        if other and country:  # an answer may write it with or without the country's code
            for opening in {"", "0", country} - {digits[:kept]}:
                self._context.remember(opening + other, opening + national)
        return self._filled(decision, places[kept:], other)

    def age(self, decision: Decision) -> str | None:
        """A child stays a child. There are too few ages for each to have one of its own."""
        context, numbers = self._context, list(_NUMBER.finditer(self._context.doc.text, *decision[:2]))
        if len(numbers) != 1 or not (written := numbers[0][0]).isalnum() or len(written) > len("120"):
            return None
        age = number_of(written)
        near = [one for years in _YEARS_OFF if (one := age + years) > 0 and (one < _CHILDHOOD) == (age < _CHILDHOOD)]
        own = invent(context, "age", str(age), lambda draws: str(draws.choice(near)))
        other = int(own or context.draws("age", str(age)).choice(near))
        return context.spliced(
            *decision[:2], [(*numbers[0].span(), str(other) if written.isascii() else in_numerals(other))]
        )

    def amount(self, decision: Decision) -> str | None:
        """Its unit and its last zeros stay."""
        context, changes = self._context, []
        for match in _NUMBER.finditer(context.doc.text, *decision[:2]):
            head = match[0].rstrip("0,.")

            def make(draws: KeyedRandom, head: str = head, tail: str = match[0][len(head) :]) -> str | None:
                drawn = scrambled(head, draws, ())
                return None if drawn.startswith("0") else drawn + tail

            if not (other := invent(context, "amount", match[0], make)):
                return None
            changes.append((*match.span(), other))
        return context.spliced(*decision[:2], changes) if changes else None

    def _places(self, decision: Decision, changes: Callable[[str], bool]) -> list[int]:
        return [place for place in range(decision.start, decision.end) if changes(self._context.doc.text[place])]

    def _filled(self, decision: Decision, places: list[int], value: str | None) -> str | None:
        if not value or len(value) != len(places):
            return None
        text = self._context.doc.text
        cased = (new.lower() if text[place].islower() else new for place, new in zip(places, value, strict=True))
        return self._context.spliced(
            *decision[:2], ((place, place + 1, new) for place, new in zip(places, cased, strict=True))
        )


def is_assigned_phone(phone: str) -> bool:
    """Whether a phone number is in a range that its country has assigned, as no invented one is."""
    digits = "".join(filter(str.isdecimal, phone))
    country, kept = _country_of(digits, is_international=bool(_COUNTRY.match(phone)))
    return bool(country) and _is_valid(country, digits[:kept], digits[kept:])


def _is_valid(country: str, opening: str, national: str) -> bool:
    import phonenumbers

    if not country:
        return VALIDATORS["national_phone"](opening + national)
    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(f"+{country}{national}"))
    except phonenumbers.NumberParseException:
        return False


def _country_of(digits: str, *, is_international: bool) -> tuple[str, int]:
    """A number's country code, if it can be told, and how many digits stand before the national number."""
    import phonenumbers

    start = len(digits) - len(digits.lstrip("0"))
    for size in (1, 2, 3) if is_international else ():
        if int(code := digits[start : start + size] or "0") in phonenumbers.COUNTRY_CODE_TO_REGION_CODE:
            return code, start + size + digits.startswith("0", start + size)
    for code, plan in reserved_values().phones.items():
        before = digits[: -plan.digits]
        if len(digits) >= plan.digits and before in (code, f"{code}0", *([plan.trunk] if plan.trunk else ["", "0"])):
            return code, len(before)
    return "", min(start, 1)


_MAILBOX = regex.compile(r"(?i).+?(?=@| ?[\[(]at[\])])")
_LETTERS_OR_DIGITS = regex.compile(r"\p{L}+|\p{N}+")
_URL = regex.compile(r"(?i)(?P<opening>(?:[a-z]+://)?(?:www\.)?)[^/?#]*(?P<path>.*)", regex.DOTALL)
_SMALL_RANGES, _SMALL_RANGE_TRIES = 3, 20  # the fourth range is for a document with hundreds of addresses


class InternetPseudonyms:
    def __init__(self, context: RewriteContext, names: NamePseudonyms) -> None:
        self._context, self._names = context, names

    def email(self, decision: Decision) -> str | None:
        value = self._value(decision)
        mailbox, tries = (match[0] if (match := _MAILBOX.match(value)) else value), iter(range(1 << 16))

        def make(draws: KeyedRandom) -> str:
            number = str(draws.below(1000)) if next(tries) else ""
            return f"{self._handle(mailbox, draws)}{number}@{draws.choice(reserved_values().domains)}"

        return self._cased(decision, invent(self._context, "email", value, make))

    def username(self, decision: Decision) -> str | None:
        """No service reserves names, so it is a long one that says what it is."""
        value = self._value(decision)
        sign = "@" * value.startswith("@")
        return invent(self._context, "user", value, lambda draws: f"{sign}example_{draws.below(10**9):09}")

    def url(self, decision: Decision) -> str | None:
        context, value = self._context, self._value(decision)
        opening, path = match.groups() if (match := _URL.fullmatch(value)) else ("", "")

        def make(draws: KeyedRandom) -> str:
            host = f"{scrambled('abcde', draws, ())}.{draws.choice(reserved_values().domains)}"
            return opening + host + scrambled(path, draws, context.router.packs)

        return invent(context, "url", value, make)

    def ip_address(self, decision: Decision) -> str | None:
        value, tries = self._value(decision), iter(range(1 << 16))
        version = 6 if ":" in value else 4
        networks = [one for one in map(ipaddress.ip_network, reserved_values().ip_networks) if one.version == version]

        def make(draws: KeyedRandom) -> str:
            network = draws.choice(networks[:_SMALL_RANGES] if next(tries) < _SMALL_RANGE_TRIES else networks)
            return str(network[1 + draws.below(min(network.num_addresses, 1 << 32) - 2)])

        return invent(self._context, "ip", value, make)

    def _handle(self, mailbox: str, draws: KeyedRandom) -> str:
        """A hidden person's name in it becomes the pseudonym."""

        def other(run: regex.Match[str]) -> str:
            pack = self._context.router.owner(run[0])
            name = self._names.for_word(run[0], pack) if pack and len(run[0]) > 2 else None
            return name.lower() if name else scrambled(run[0], draws, self._context.router.packs)

        return _LETTERS_OR_DIGITS.sub(other, mailbox)

    def _value(self, decision: Decision) -> str:
        return self._context.doc.text[decision.start : decision.end].lower()

    def _cased(self, decision: Decision, text: str | None) -> str | None:
        return text and in_case_of(self._context.original(decision.start, decision.end), text)
