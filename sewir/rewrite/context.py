"""What the styles share while one document is rewritten."""

import hmac
import struct
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, filterfalse
from typing import NamedTuple, Protocol, TypeVar

from sewir.keys import Key
from sewir.link.values import value_key, written_key
from sewir.packs.pack import Pack
from sewir.policy.policy import Policy
from sewir.policy.styles import Style
from sewir.rewrite.dates import DocumentDates
from sewir.rewrite.languages import LanguageChooser, owner_of
from sewir.rewrite.ledger import Ledger
from sewir.rewrite.persons import HiddenPerson, NamePart, persons_of
from sewir.text.doc import Doc
from sewir.text.keys import phrase_key, word_key
from sewir.text.layers import Decision
from sewir.text.router import Router
from sewir.text.spans import Span, SpanSet
from sewir.tokenize.escapes import FILLER, decode
from sewir.values import DATE_OF_BIRTH, DATE_TIME, PERSON

_Item = TypeVar("_Item")


class KeyedRandom:
    """Random choices that depend on a secret and a seed alone, so they are the same in every process and Python."""

    def __init__(self, secret: bytes, *seed: str) -> None:
        self._numbers = _numbers(secret, "\0".join(seed).encode(errors="surrogatepass"))

    def below(self, limit: int) -> int:
        """Return a number from 0 up to, but not including, the limit."""
        return next(self._numbers) % limit

    def choice(self, items: Sequence[_Item]) -> _Item:
        """Return one of the items."""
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
    note: str = ""
    """A remark that follows the replacement and its suffixes."""


class StyleOperator(Protocol):
    """A style that is set up for one document."""

    def __call__(self, decision: Decision, style: Style, /) -> Replacement | None:
        """Return a decision's replacement, or None if the value is to get its substitute."""


@dataclass(repr=False)
class RewriteContext:
    """A document that is being rewritten, with its settings and what the styles need to know of it."""

    doc: Doc
    policy: Policy
    router: Router
    key: Key | None
    ledger: Ledger
    is_recorded: bool
    """Whether the ledger is a vault's, which needs the originals too."""
    may_widen: Callable[[str, Iterable[str]], bool]
    """Whether a wider term may replace a value, given its words and all that it stands for."""
    last_edit_end: int = 0

    def original(self, start: int, end: int) -> str:
        """Return a span as it is written in the original text."""
        return self.doc.view.original(self.doc.layout.text, start, end)

    def decoded(self, start: int, end: int) -> str:
        """Return a span as it is written, but with its escapes decoded."""
        written = self.original(start, end)
        return written if (text := decode(written).text) == written else text.replace(FILLER, "")

    def spliced(self, start: int, end: int, changes: Iterable[tuple[int, int, str]]) -> str:
        """Return a span as it is written, with some of its parts changed."""
        return self.doc.view.spliced(self.doc.layout.text, start, end, changes)

    def pack_of(self, decision: Decision) -> Pack:
        """Return the pack that writes a decision's replacement."""
        return self._languages.of(decision)

    def packs_for(self, decision: Decision) -> tuple[Pack, ...]:
        """Return all packs, with the one that reads a decision's words before any other of its script."""
        own = owner_of(self.doc, *decision[:2])
        return tuple(sorted(self.router.packs, key=lambda pack: pack is not own))

    def key_of(self, text: str) -> str:
        """Return the `phrase_key` of a text."""
        return phrase_key(self.router.tokenizer.words(text))

    def random(self, *seed: str) -> KeyedRandom:
        """Return random choices that follow from a seed and the key, or else from the ledger's secret."""
        return KeyedRandom(self._secret, *seed)

    def is_free(self, start: int, end: int) -> bool:
        """Tell whether an edit may take in a span beside its own. A blank line may part two texts or cells."""
        is_taken = self.hidden.touches(start, end) or self.doc.kept.touches(start, end)
        is_parted = self.doc.text.count("\n", start, end) > 1 or self.doc.joints.touches(start, end)
        return start >= self.last_edit_end and not (is_taken or is_parted or self.doc.placeholders.touches(start, end))

    def number_of(self, decision: Decision, word: str, is_taken: Callable[[int], bool]) -> tuple[int, str]:
        """Return a value's number among those of a word, and its identity in the ledger.

        Each decision of a volume counts from 1, unless the ledger is a vault's.
        """
        ledger, identity = self.ledger, str(decision.entity)
        if self.doc.sections and not ledger.runs_on:
            word = f"{word} {self.doc.section_at(decision.start).number}"
        numbers = ledger.numbers.setdefault(word, {})
        # An older vault may have numbered the value under its numerals as they were written.
        if self.is_recorded and (identity := self.identities[decision.entity]) not in numbers:
            identity = self.identities_in_digits[decision.entity]
        if identity not in numbers:
            numbers[identity] = ledger.counts[word] = next(filterfalse(is_taken, count(ledger.counts.get(word, 0) + 1)))
        return numbers[identity], identity

    def record_invention(self, shown: str, original: str, identity: str = "") -> None:
        """Store an invented value in the vault, so that it can be restored in a text that was written anew."""
        if self.is_recorded and (key := self.key_of(shown)):
            self.ledger.add_invention(key, identity or self.key_of(original), shown, original)

    @cached_property
    def hidden(self) -> SpanSet:
        """The spans of all decisions."""
        return SpanSet(decision[:2] for decision in self.doc.decisions)

    @cached_property
    def placeholders(self) -> set[str]:
        """The placeholders that the text already has."""
        return {self.doc.view.common[start:end] for start, end in self.doc.placeholders}

    @cached_property
    def mentions(self) -> dict[int, list[Decision]]:
        """The decisions of each entity."""
        by_entity = defaultdict(list)
        for decision in self.doc.decisions:
            by_entity[decision.entity].append(decision)
        return by_entity

    @cached_property
    def persons(self) -> dict[int, HiddenPerson]:
        """The hidden entities that are persons with a name."""
        named = {entity: mentions for entity, mentions in self.mentions.items() if mentions[0].type == PERSON}
        return persons_of(self.doc, named, self.router)

    @cached_property
    def hidden_parts(self) -> list[NamePart]:
        """The parts of all hidden names, once for each mention."""
        return [part for person in self.persons.values() for parts in person.mentions.values() for part in parts]

    @cached_property
    def identities(self) -> dict[int, str]:
        """For each entity, the key by which it is recognized in another document."""
        return self._identities(written_key)

    @cached_property
    def identities_in_digits(self) -> dict[int, str]:
        """The `identities` with all numerals written as digits."""
        return self._identities(value_key)

    @cached_property
    def longest_mentions(self) -> dict[int, str]:
        """Each entity's longest mention. Of two as long, one that is not all capitals is preferred."""
        return {
            entity: max((self._whole(mention[:2]) for mention in mentions), key=_fullness)
            for entity, mentions in self.mentions.items()
        }

    @cached_property
    def real_keys(self) -> set[str]:
        """The keys of the document's words and of its hidden values. Nothing invented may be one of them."""
        stems = set(map(word_key, self.doc.stems()))
        return stems | {phrase_key(self.doc.words(*decision[:2])) for decision in self.doc.decisions}

    @cached_property
    def dates(self) -> DocumentDates:
        """The dates of the document."""
        spans = [decision[:2] for decision in self.doc.decisions if decision.type in (DATE_TIME, DATE_OF_BIRTH)]
        return DocumentDates(self.doc, self.router.packs, spans)

    def _whole(self, span: Span) -> str:
        return " ".join(self.original(*piece) for piece in self.doc.pieces.get(span, (span,)))

    def _identities(self, key_of: Callable[[Sequence[str], str, Iterable[Pack]], str]) -> dict[int, str]:
        identities: dict[tuple[int, str], int] = {}
        for entity, (first, *_) in self.mentions.items():
            if person := self.persons.get(entity):
                identity = self.router.tokenizer.normalizer.letters(" ".join(part.key for part in person.name))
            else:
                packs = [pack for pack in self.packs_for(first) if pack in self.doc.packs]
                identity = key_of(self.doc.whole_words(first[:2]), first.type, packs)
            # In a volume, one place is an entity of its own in each decision.
            scope = 0 if person else self.doc.section_at(first.start).number
            identities[scope, identity if (scope, identity) not in identities else f"{identity} #{entity}"] = entity
        return {entity: identity for (_, identity), entity in identities.items()}

    @cached_property
    def _languages(self) -> LanguageChooser:
        return LanguageChooser(self.doc, self.hidden)

    @cached_property
    def _secret(self) -> bytes:
        return self.key.secret("draws") if self.key else bytes.fromhex(self.ledger.secret)


def _fullness(text: str) -> tuple[int, bool]:
    return len(text.split()), not text.isupper()


def in_case_of(original: str, text: str) -> str:
    """Return a text in capitals or in lower case if the original is written so, and unchanged otherwise."""
    if original.isupper() and sum(map(str.isalpha, original)) > 1:
        return text.upper()
    return text.lower() if original.islower() else text
