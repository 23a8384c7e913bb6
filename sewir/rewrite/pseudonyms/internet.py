"""Addresses on the internet, in names and ranges that are reserved for examples."""

import ipaddress

import regex

from sewir.rewrite.chance import Draws
from sewir.rewrite.context import RewriteContext, in_case_of
from sewir.rewrite.pseudonyms.names import Names
from sewir.rewrite.pseudonyms.numbers import invent, reserved
from sewir.rewrite.styles.shapes import scrambled
from sewir.text.layers import Decision

_MAILBOX = regex.compile(r"(?i).+?(?=@| ?[\[(]at[\])])")
_RUN = regex.compile(r"\p{L}+|\p{N}+")
_URL = regex.compile(r"(?i)(?P<opening>(?:[a-z]+://)?(?:www\.)?)[^/?#]*(?P<path>.*)", regex.DOTALL)
_SMALL_RANGES, _CROWDED = 3, 20  # the fourth range is for a document with hundreds of addresses


class Internet:
    def __init__(self, context: RewriteContext, names: Names) -> None:
        self._context, self._names = context, names

    def email(self, decision: Decision) -> str | None:
        value = self._value(decision)
        mailbox, tries = (match[0] if (match := _MAILBOX.match(value)) else value), iter(range(1 << 16))

        def make(draws: Draws) -> str:
            number = str(draws.below(1000)) if next(tries) else ""
            return f"{self._handle(mailbox, draws)}{number}@{draws.choice(reserved().domains)}"

        return self._cased(decision, invent(self._context, "email", value, make))

    def username(self, decision: Decision) -> str | None:
        """No service reserves names, so it is a long one that says what it is."""
        value = self._value(decision)
        sign = "@" * value.startswith("@")
        return invent(self._context, "user", value, lambda draws: f"{sign}example_{draws.below(10**9):09}")

    def url(self, decision: Decision) -> str | None:
        context, value = self._context, self._value(decision)
        opening, path = match.groups() if (match := _URL.fullmatch(value)) else ("", "")

        def make(draws: Draws) -> str:
            host = f"{scrambled('abcde', draws, ())}.{draws.choice(reserved().domains)}"
            return opening + host + scrambled(path, draws, context.router.packs)

        return invent(context, "url", value, make)

    def ip_address(self, decision: Decision) -> str | None:
        value, tries = self._value(decision), iter(range(1 << 16))
        version = 6 if ":" in value else 4
        networks = [one for one in map(ipaddress.ip_network, reserved().ip_networks) if one.version == version]

        def make(draws: Draws) -> str:
            network = draws.choice(networks[:_SMALL_RANGES] if next(tries) < _CROWDED else networks)
            return str(network[1 + draws.below(min(network.num_addresses, 1 << 32) - 2)])

        return invent(self._context, "ip", value, make)

    def _handle(self, mailbox: str, draws: Draws) -> str:
        """A hidden person's name in it becomes the pseudonym."""

        def other(run: regex.Match[str]) -> str:
            pack = self._context.router.owner(run[0])
            name = self._names.for_word(run[0], pack) if pack and len(run[0]) > 2 else None
            return name.lower() if name else scrambled(run[0], draws, self._context.router.packs)

        return _RUN.sub(other, mailbox)

    def _value(self, decision: Decision) -> str:
        return self._context.doc.text[decision.start : decision.end].lower()

    def _cased(self, decision: Decision, text: str | None) -> str | None:
        return text and in_case_of(self._context.original(decision.start, decision.end), text)
