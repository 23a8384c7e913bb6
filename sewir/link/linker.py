"""Completes a document's mentions, and gives those of one person or value one entity number."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import count, takewhile
from typing import Any
from urllib.parse import unquote

from sewir.link.given import KEEP, ONLY, Given, GivenValues
from sewir.link.handles import handles_of
from sewir.link.names import Name, NameKeys, Parts
from sewir.link.people import Individual, People
from sewir.link.spread import spread_names
from sewir.link.values import as_links, is_sure, spread_values, value_key, with_birth_dates, within_decisions
from sewir.text.doc import Doc
from sewir.text.keys import phrase_key
from sewir.text.layers import Link
from sewir.text.router import Router
from sewir.text.spans import Mention, Span, SpanSet, cut_around, unite
from sewir.values import ADDRESSES_WITH_NAMES, OTHER, PERSON

_SURE = 0.9
_LONGEST_WORD, _SHORT_VALUE, _SHORT_NAME = 40, 8, 4  # characters


def link(doc: Doc, given: GivenValues, router: Router) -> None:
    """Set a document's `links`, `roles`, `has_only` and `kept`."""
    doc.has_only = bool(given.only)
    if doc.mentions or given.values:
        _Linker(doc, given, router).link()


class _Linker:
    def __init__(self, doc: Doc, given: GivenValues, router: Router) -> None:
        self._doc, self._given, self._router = doc, given, router
        self._keys = NameKeys(router, given.name_keys if given.names else None)
        self._names: dict[Span, Name] = {}
        self._names_by_words: dict[Hashable, Name] = {}
        self._parts_by_word: dict[str, list[str]] = {}
        self._value_keys: dict[tuple[str, str], str] = {}
        self._numbers: dict[Hashable, int] = defaultdict(count(1).__next__)
        """The entity number of each person, and of each value's key."""

    def link(self) -> None:
        doc = self._doc
        known, kept = list(self._given.to_hide.find(doc)), list(self._given.to_keep.find(doc))
        self._given.note_found(value for match in (*known, *kept) for value in match.value)
        if kept:
            doc.kept = SpanSet((match.start, match.end) for match in kept)
        demanded = [self._known_mention(match.start, match.end, match.value[-1]) for match in known]
        self._number(self._completed(cut_around(demanded, doc.placeholders, doc.text)), demanded)

    def _known_mention(self, start: int, end: int, given: Given) -> Mention:
        found = self._doc.mention_at(start)
        is_value = found is not None and found.type != PERSON and (found.start, found.end) == (start, end)
        is_guess = found is not None and found.source == "tagger" and found.score < _SURE and given.may_be_name
        kind = found.type if found and is_value and not is_guess else PERSON if given.may_be_name else OTHER
        return Mention(start, end, kind, 1, given.role)

    def _completed(self, known: list[Mention]) -> list[Mention]:
        """Return the detected and the known mentions with all that repeats them, sorted and disjoint."""
        doc = self._doc
        persons = [mention for mention in (*doc.mentions, *known) if mention.type == PERSON]
        if (names := list(map(self._name, persons))) or self._given.names:
            persons = unite(persons + spread_names(doc, self._keys, persons, names, self._given))
        others = [mention for mention in doc.mentions if mention.type != PERSON]
        values = with_birth_dates(doc, [mention for mention in others if mention.source != "tagger"])
        guesses = [mention for mention in others if mention.source == "tagger"]
        values = doc.overlay(values, [mention for mention in known if mention.type != PERSON])
        # A user name is not searched for again, since its words would also match prose: "Noor bakes".
        handles = handles_of(doc, persons)
        mentions = doc.overlay(doc.overlay(values, handles) if handles else values, persons)
        repeated = spread_values(doc, [*values, *persons, *guesses])
        if doc.is_volume:
            repeated = within_decisions(doc, repeated, [*values, *guesses])
        for layer in (as_links(filter(is_sure, repeated)), guesses, as_links(repeated)):
            mentions = doc.overlay(mentions, layer) if layer else mentions
        return mentions

    def _number(self, mentions: list[Mention], known: list[Mention]) -> None:
        doc, numbers = self._doc, self._numbers
        persons = (mention for mention in mentions if mention.type == PERSON)
        names = {mention: name for mention in persons if (name := self._name(mention)).parts}
        corrections = self._keys.corrections({name.parts for name in names.values()})
        other_names = {mention: (self._core(mention), *corrections[name.parts]) for mention, name in names.items()}
        self._names, self._names_by_words = {}, {}  # no longer needed, and large for a register
        addresses = {mention: self._parts_in(mention) for mention in mentions if mention.type in ADDRESSES_WITH_NAMES}
        given_names = self._given.names_like(names.values(), other_names.values(), addresses.values())
        people = People([*names.values(), *(name for name, _ in given_names)])
        entities = [numbers[people.meant_by(names[m]) if m in names else self._value_key(m)] for m in mentions]
        found: dict[Hashable, frozenset[int]] = {}

        def rivals(search: Callable[[Any], Iterable[Individual]], clue: Hashable) -> frozenset[int]:
            if (search, clue) not in found:
                found[search, clue] = frozenset(map(numbers.__getitem__, search(clue)))
            return found[search, clue]

        def rivals_of(mention: Mention) -> tuple[frozenset[int], ...]:
            if name := names.get(mention):
                others = [rivals(people.called, parts) for parts in other_names[mention] if parts]
                is_unique = len(people.rivals(name)) == 1  # and then it is no other entity
                return tuple(filter(None, others)) if is_unique else (rivals(people.rivals, name), *others)
            bearers = tuple(rivals(people.bearers, part) for part in addresses.get(mention, ()))
            # With `only`, a brother's address must not go for the father's name that it shares.
            common = frozenset.intersection(*bearers) if bearers and doc.has_only else None
            return (common,) if common else bearers

        doc.links = list(map(Link, mentions, entities, map(rivals_of, mentions)))
        if self._given.values:
            doc.roles = self._roles(known, people, given_names, set(entities))

    def _roles(
        self, known: list[Mention], people: People, given_names: list[tuple[Name, Given]], mentioned: set[int]
    ) -> dict[int, set[str]]:
        """Return the lists that each entity is on, and note which of the caller's values the document has."""
        pairs = [(self._numbers[key], value) for key in self._numbers for value in self._given.by_key.get(key, ())]
        for name, value in given_names:
            # "Abebe Kebede" on a list to keep frees no "Dawit Abebe Kebede", who is his son.
            for person in people.candidates(name):
                fullest = person.names[0].parts
                if value.role != KEEP or (name.parts[:1], name.parts[-1:]) == (fullest[:1], fullest[-1:]):
                    pairs.append((self._numbers[person], value))
        self._given.note_found(value for entity, value in pairs if entity in mentioned)
        roles: dict[int, set[str]] = defaultdict(set)
        for entity, value in pairs:
            roles[entity].add(value.role)
        # "Abebe" as `only` means Abebe Kebede if he is there, and then not his son Dawit Abebe.
        meant = {value.key for entity, value in pairs if entity in mentioned and value.role == ONLY}
        words = (self._doc.words(*mention[:2]) if mention.source == ONLY else [] for mention in known)
        known = [m for m, own in zip(known, words, strict=True) if len(own) != 1 or phrase_key(own) not in meant]
        for role in {mention.source for mention in known}:
            cover = SpanSet(mention for mention in known if mention.source == role)
            for mention, entity, _ in self._doc.links:
                if cover.touches(mention.start, mention.end):
                    roles[entity].add(role)
        return dict(roles)

    def _name(self, mention: Mention) -> Name:
        if (span := mention[:2]) not in self._names:
            doc, first = self._doc, self._doc.tokens.touching(*span).start
            gender = None if (title := doc.title_before(first)) == "any" else title
            key = tuple(doc.whole_words(span)), gender, doc.owners[first]
            if key not in self._names_by_words:
                self._names_by_words[key] = self._keys.name(*key)
            self._names[span] = self._names_by_words[key]
        return self._names[span]

    def _core(self, mention: Mention) -> Parts:
        """Return a name less the everyday words that the tagger may have added by mistake, if it has any."""
        doc, indexes = self._doc, self._doc.tokens.touching(mention.start, mention.end)
        if not any(map(doc.is_everyday, indexes)):
            return ()
        core = [
            word
            for word, index in zip(doc.words(mention.start, mention.end), indexes, strict=True)
            if not ((pack := doc.owners[index]) and doc.is_everyday(index) and not pack.lexicon.is_name(word))
        ]
        return self._keys.name(core, None, doc.owners[indexes[0]]).parts if len(core) < len(indexes) else ()

    def _parts_in(self, address: Mention) -> list[str]:
        """Return the parts of names that an address spells, alone or two in one word."""
        parts: list[str] = []
        # The view leaves a link encoded.
        for form in self._router.tokenizer.words(unquote(self._doc.text[address.start : address.end]).lower()):
            if form not in self._parts_by_word:
                self._parts_by_word[form] = list(self._parts_in_word(form))
            parts += self._parts_by_word[form]
        return parts

    def _parts_in_word(self, form: str) -> Iterator[str]:
        if 2 < len(form) < _LONGEST_WORD and (pack := self._router.owner(form)):
            # Without `only`, an address with an initial and a name goes for its type.
            initialled = [[form[1:]], [form[:-1]]] if self._doc.has_only and len(form) > _SHORT_NAME else []
            for pieces in ([form], *initialled, *([form[:n], form[n:]] for n in range(3, len(form) - 2))):
                keys = list(takewhile(bool, (self._keys.find(piece, pack) or "" for piece in pieces)))
                yield from keys if len(keys) == len(pieces) else ()

    def _value_key(self, mention: Mention) -> str:
        """Return a value's key. That of a short word is remembered, since a column repeats such values."""
        start, end, kind, _, _ = mention
        doc = self._doc
        word = doc.text[start:end] if end - start <= _SHORT_VALUE and (start, end) not in doc.pieces else ""
        if not (key := self._value_keys.get((word, kind))):
            key = value_key(doc.whole_words((start, end)), kind, doc.packs)
            if word.isalnum():
                self._value_keys[word, kind] = key
        return key
