"""Draws that depend on a secret and a seed alone, and so are the same in every process and version of Python."""

import hmac
import struct
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple, Protocol, TypeVar

from sewir.keys import Key
from sewir.link.values import value_key, written_key
from sewir.packs.pack import Pack
from sewir.policy.policy import Policy
from sewir.policy.styles import Style
from sewir.rewrite.dates import DocumentDates
from sewir.rewrite.languages import LanguageChooser
from sewir.rewrite.ledger import Ledger
from sewir.rewrite.persons import HiddenPerson, NamePart, persons_of
from sewir.text.doc import Doc
from sewir.text.keys import phrase_key, word_key
from sewir.text.layers import Decision
from sewir.text.router import Router
from sewir.text.spans import SpanSet
from sewir.tokenize.escapes import FILLER, decode
from sewir.values import DATE_OF_BIRTH, DATE_TIME, PERSON

_Item = TypeVar("_Item")


class KeyedRandom:
    def __init__(self, secret: bytes, *seed: str) -> None:
        self._numbers = _numbers(secret, "\0".join(seed).encode(errors="surrogatepass"))

    def below(self, limit: int) -> int:
        return next(self._numbers) % limit

    def choice(self, items: Sequence[_Item]) -> _Item:
        return items[self.below(len(items))]


def _numbers(secret: bytes, seed: bytes) -> Iterator[int]:
    stream = hmac.digest(secret, seed, "sha256")
    for block in count():
        yield from struct.unpack(">8Q", hmac.digest(stream, b"%d" % block, "sha512"))


class Replacement(NamedTuple):
    """A replacement before it is fitted into its sentence. It may take in words beside its decision."""

    start: int
    end: int
    text: str
    is_prose: bool = False
    """Whether the words around it have to agree with it."""
    aside: str = ""
    """What follows it and its suffixes."""


class StyleOperator(Protocol):
    """A style at work on one scene."""

    def __call__(self, decision: Decision, style: Style, /) -> Replacement | None:
        """None if the style has nothing for this value, which then gets its substitute."""


@dataclass(repr=False)
class RewriteContext:
    doc: Doc
    policy: Policy
    router: Router
    key: Key | None
    ledger: Ledger
    is_recorded: bool
    """Whether the ledger is a vault's."""
    may_widen: Callable[[str, Iterable[str]], bool]
    """Whether a wider term may stand, given its words and all that it stands for."""
    free_from: int = 0
    """Where the last edit ended."""

    def original(self, start: int, end: int) -> str:
        return self.doc.view.original(self.doc.layout.text, start, end)

    def decoded(self, start: int, end: int) -> str:
        """Gives a span as it is written, but with its escapes read."""
        written = self.original(start, end)
        return written if (text := decode(written).text) == written else text.replace(FILLER, "")

    def spliced(self, start: int, end: int, changes: Iterable[tuple[int, int, str]]) -> str:
        return self.doc.view.spliced(self.doc.layout.text, start, end, changes)

    def pack_of(self, decision: Decision) -> Pack:
        """The language of its replacement."""
        start, end = decision[:2]
        return self._languages.of_name(start, end) if decision.type == PERSON else self._languages.at(start)

    def key_of(self, text: str) -> str:
        return phrase_key(self.router.tokenizer.words(text))

    def draws(self, *seed: str) -> KeyedRandom:
        return KeyedRandom(self._secret, *seed)

    def is_free(self, start: int, end: int) -> bool:
        """Whether an edit may take in these words beside its own. A blank line may part two texts or cells."""
        is_taken = self.hidden.touches(start, end) or self.doc.kept.touches(start, end)
        is_parted = self.doc.text.count("\n", start, end) > 1
        return start >= self.free_from and not (is_taken or is_parted or self.doc.placeholders.touches(start, end))

    def remember(self, shown: str, original: str, identity: str = "") -> None:
        """For restoring an invented value in a text that was written anew."""
        if self.is_recorded and (key := self.key_of(shown)):
            self.ledger.add_invention(key, identity or self.key_of(original), shown, original)

    @cached_property
    def hidden(self) -> SpanSet:
        return SpanSet(decision[:2] for decision in self.doc.decisions)

    @cached_property
    def mentions(self) -> dict[int, list[Decision]]:
        by_entity = defaultdict(list)
        for decision in self.doc.decisions:
            by_entity[decision.entity].append(decision)
        return by_entity

    @cached_property
    def persons(self) -> dict[int, HiddenPerson]:
        named = {entity: mentions for entity, mentions in self.mentions.items() if mentions[0].type == PERSON}
        return persons_of(self.doc, named, self.router)

    @cached_property
    def hidden_parts(self) -> list[NamePart]:
        return [part for one in self.persons.values() for parts in one.mentions.values() for part in parts]

    @cached_property
    def identities(self) -> dict[int, str]:
        """For each entity, what it is also called in another document."""
        return self._identities(written_key)

    @cached_property
    def identities_in_digits(self) -> dict[int, str]:
        """The same, whichever numerals a value is written in."""
        return self._identities(value_key)

    @cached_property
    def fullest(self) -> dict[int, str]:
        """Each entity's longest mention; of two, one that is not all capitals."""
        texts = {entity: [self.original(*one[:2]) for one in mentions] for entity, mentions in self.mentions.items()}
        return {
            entity: max(forms, key=lambda one: (len(one.split()), not one.isupper())) for entity, forms in texts.items()
        }

    @cached_property
    def real(self) -> set[str]:
        """The keys of the document's words and of its hidden values. Nothing invented may be one of them."""
        stems = set(map(word_key, self.doc.stems()))
        return stems | {phrase_key(self.doc.words(*decision[:2])) for decision in self.doc.decisions}

    @cached_property
    def calendars(self) -> DocumentDates:
        spans = [one[:2] for one in self.doc.decisions if one.type in (DATE_TIME, DATE_OF_BIRTH)]
        return DocumentDates(self.doc, self.router.packs, spans)

    def _identities(self, key_of: Callable[[Sequence[str], str, Iterable[Pack]], str]) -> dict[int, str]:
        identities: dict[str, int] = {}
        for entity, (first, *_) in self.mentions.items():
            if person := self.persons.get(entity):
                identity = " ".join(part.key for part in person.name)
            else:
                identity = key_of(self.doc.words(*first[:2]), first.type, self.doc.packs)
            identities[identity if identity not in identities else f"{identity} #{entity}"] = entity
        return {entity: identity for identity, entity in identities.items()}

    @cached_property
    def _languages(self) -> LanguageChooser:
        return LanguageChooser(self.doc, self.hidden)

    @cached_property
    def _secret(self) -> bytes:
        return self.key.secret("draws") if self.key else bytes.fromhex(self.ledger.secret)


def in_case_of(original: str, text: str) -> str:
    if original.isupper() and sum(map(str.isalpha, original)) > 1:
        return text.upper()
    return text.lower() if original.islower() else text
