"""Invents numbers, codes and internet addresses. They keep their format, and belong to nobody where that allows it."""

import ipaddress
from collections.abc import Callable, Iterator
from functools import cache

import regex
from pydantic import Field

from sewir.config import Settings, TypeName, Words, folder_of, load_yaml
from sewir.detect.patterns.validators import VALIDATORS
from sewir.packs.pack import Pack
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


class _NumberingPlan(Settings):
    digits: int
    unassigned: str
    trunk: str = ""


class ReservedValues(Settings):
    """The ranges that belong to nobody, from `rules/pseudonyms.yaml`."""

    phones: dict[str, _NumberingPlan]
    domains: Words
    ip_networks: Words
    prefixes: dict[TypeName, Words] = Field(default_factory=dict)


@cache
def reserved_values() -> ReservedValues:
    """Return the reserved ranges, which are read once."""
    return load_yaml(folder_of("sewir.rules") / "pseudonyms.yaml", ReservedValues)


def invent(context: RewriteContext, kind: str, value: str, make: Callable[[KeyedRandom], str | None]) -> str | None:
    """Return a value's invention, drawn with `make`. No other value has it, and the document has no such word."""
    random = context.random(kind, value)

    def candidates() -> Iterator[str]:
        return filter(None, (make(random) for _ in range(TRIES)))

    return context.ledger.assign(
        f"{kind} {value}", candidates(), lambda candidate: context.key_of(candidate) not in context.real_keys
    )


class NumberPseudonyms:
    """Invents the codes, phone numbers, ages and amounts of one document."""

    def __init__(self, context: RewriteContext) -> None:
        self._context = context

    def code(self, decision: Decision) -> str | None:
        """Return a code of the same format, with a wrong checksum if it has one. Words without a digit get none."""
        context, kind = self._context, decision.type
        # The letters of a plate in another script are its region, and part of its format.
        offsets = self._offsets(
            decision, lambda c: c.isnumeric() or (c.isalpha() and (c.isascii() or kind != "LICENSE_PLATE"))
        )
        value = "".join(context.doc.text[offset] for offset in offsets).upper()
        if not any(map(str.isnumeric, value)):
            return None
        validator, kept = _CHECKSUMS.get(kind, ("", 0))
        prefix = next(filter(value.startswith, reserved_values().prefixes.get(kind, ())), value[:kept])

        def make(random: KeyedRandom) -> str | None:
            code = prefix + scrambled(value[len(prefix) :], random, context.packs_for(decision))
            if kind == "US_SSN":
                code = f"{code[:3]}00{code[5:]}"[: len(code)]
            is_longer = code[0] == "0" != value[0]  # a spreadsheet would drop the zero
            return None if is_longer or (validator and VALIDATORS[validator](code)) else code

        return self._filled(decision, offsets, invent(context, "code", value, make))

    def phone(self, decision: Decision) -> str | None:
        """Return a phone number of the same shape and country, in a range that is not assigned."""
        text, offsets = self._context.doc.text, self._offsets(decision, str.isdecimal)
        digits = "".join(text[offset] for offset in offsets)
        country, kept = _country_of(digits, is_international=bool(_COUNTRY.match(text, decision.start)))
        plan, national = reserved_values().phones.get(country), digits[kept:]

        def make(random: KeyedRandom) -> str | None:
            number = ((plan.unassigned if plan else "") + scrambled(national, random, ()))[: len(national)]
            return None if _is_valid(country, digits[:kept], number) else number

        other = invent(self._context, "phone", national, make) if national else None
        if other and country:  # an answer may write it with or without the country's code
            for opening in {"", "0", country} - {digits[:kept]}:
                self._context.record_invention(opening + other, opening + national)
        return self._filled(decision, offsets[kept:], other)

    def age(self, decision: Decision) -> str | None:
        """Return an age that is a few years off. A child stays a child, and ages may have to be shared."""
        context, numbers = self._context, list(_NUMBER.finditer(self._context.doc.text, *decision[:2]))
        if len(numbers) != 1 or not (written := numbers[0][0]).isalnum() or len(written) > len("120"):
            return None
        age = number_of(written)
        near = [
            other for years in _YEARS_OFF if (other := age + years) > 0 and (other < _CHILDHOOD) == (age < _CHILDHOOD)
        ]
        own = invent(context, "age", str(age), lambda random: str(random.choice(near)))
        other = int(own or context.random("age", str(age)).choice(near))
        return context.spliced(
            *decision[:2], [(*numbers[0].span(), str(other) if written.isascii() else in_numerals(other))]
        )

    def amount(self, decision: Decision) -> str | None:
        """Return another amount with the same unit and the same last zeros."""
        context, changes = self._context, []
        for match in _NUMBER.finditer(context.doc.text, *decision[:2]):
            head = match[0].rstrip("0,.")

            def make(random: KeyedRandom, head: str = head, tail: str = match[0][len(head) :]) -> str | None:
                drawn = scrambled(head, random, ())
                return None if drawn.startswith("0") else drawn + tail

            if not (other := invent(context, "amount", match[0], make)):
                return None
            changes.append((*match.span(), other))
        return context.spliced(*decision[:2], changes) if changes else None

    def _offsets(self, decision: Decision, changes: Callable[[str], bool]) -> list[int]:
        return [offset for offset in range(decision.start, decision.end) if changes(self._context.doc.text[offset])]

    def _filled(self, decision: Decision, offsets: list[int], value: str | None) -> str | None:
        if not value or len(value) != len(offsets):
            return None
        text = self._context.doc.text
        cased = (new.lower() if text[offset].islower() else new for offset, new in zip(offsets, value, strict=True))
        return self._context.spliced(
            *decision[:2], ((offset, offset + 1, new) for offset, new in zip(offsets, cased, strict=True))
        )


def is_assigned_phone(phone: str) -> bool:
    """Tell whether a phone number is in a range that its country has assigned. No invented one is."""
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
    """Return a number's country code, if that can be told, and how many digits precede the national number."""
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
    """Invents the e-mail addresses, user names, links and IP addresses of one document."""

    def __init__(self, context: RewriteContext, names: NamePseudonyms) -> None:
        self._context, self._names = context, names

    def email(self, decision: Decision) -> str | None:
        """Return an address of the same shape at a reserved domain."""
        value, own = self._value(decision), self._context.packs_for(decision)[0]
        mailbox, tries = (match[0] if (match := _MAILBOX.match(value)) else value), iter(range(1 << 16))

        def make(random: KeyedRandom) -> str:
            number = str(random.below(1000)) if next(tries) else ""
            return f"{self._handle(mailbox, random, own)}{number}@{random.choice(reserved_values().domains)}"

        return self._cased(decision, invent(self._context, "email", value, make))

    def username(self, decision: Decision) -> str | None:
        """Return a long user name that says it is an example, since no service reserves any."""
        value = self._value(decision)
        sign = "@" * value.startswith("@")
        return invent(self._context, "user", value, lambda random: f"{sign}example_{random.below(10**9):09}")

    def url(self, decision: Decision) -> str | None:
        """Return a link to a reserved domain, with a scrambled path."""
        context, value = self._context, self._value(decision)
        opening, path = match.groups() if (match := _URL.fullmatch(value)) else ("", "")

        def make(random: KeyedRandom) -> str:
            host = f"{scrambled('abcde', random, ())}.{random.choice(reserved_values().domains)}"
            return opening + host + scrambled(path, random, context.router.packs)

        return invent(context, "url", value, make)

    def ip_address(self, decision: Decision) -> str | None:
        """Return an address of the same version in a reserved range."""
        value, tries = self._value(decision), iter(range(1 << 16))
        version = 6 if ":" in value else 4
        networks = [
            network
            for network in map(ipaddress.ip_network, reserved_values().ip_networks)
            if network.version == version
        ]

        def make(random: KeyedRandom) -> str:
            network = random.choice(networks[:_SMALL_RANGES] if next(tries) < _SMALL_RANGE_TRIES else networks)
            return str(network[1 + random.below(min(network.num_addresses, 1 << 32) - 2)])

        return invent(self._context, "ip", value, make)

    def _handle(self, mailbox: str, random: KeyedRandom, own: Pack) -> str:
        """Scramble a mailbox. A hidden person's name in it becomes that person's pseudonym."""

        def other(run: regex.Match[str]) -> str:
            pack = self._context.router.owner(run[0], own)
            name = self._names.for_word(run[0], pack) if pack and len(run[0]) > 2 else None
            return name.lower() if name else scrambled(run[0], random, self._context.router.packs)

        return _LETTERS_OR_DIGITS.sub(other, mailbox)

    def _value(self, decision: Decision) -> str:
        return self._context.doc.text[decision.start : decision.end].lower()

    def _cased(self, decision: Decision, text: str | None) -> str | None:
        return text and in_case_of(self._context.original(decision.start, decision.end), text)
