"""Completes a document's mentions and numbers their entities."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from typing import Any
from urllib.parse import unquote

from sewir.link.given import KEEP, Given
from sewir.link.names import Name, NameKeys, Parts
from sewir.link.people import People, Person
from sewir.link.spread import spread_names
from sewir.link.values import as_links, spread_values, value_key
from sewir.text.doc import Doc
from sewir.text.layers import Link
from sewir.text.phrases import PhraseMatcher, phrase_key
from sewir.text.router import Router
from sewir.text.spans import Mention, Span, SpanSet, cut_around, overlay, unite
from sewir.values import ADDRESSES_WITH_NAMES, OTHER, PERSON

_LONGEST_WORD = 40


class Linker:
    """For one document."""

    def __init__(self, doc: Doc, given: Sequence[Given], router: Router) -> None:
        self._doc, self._given = doc, given
        self._router, self._keys = router, NameKeys(router)
        self._names: dict[Span, Name] = {}
        self._given_names = [(self._keys.name(one.words), one.role) for one in given if one.may_be_name]

    def link(self) -> None:
        phrases = PhraseMatcher({phrase_key(one.words): one for one in self._given if one.role != KEEP})
        known = [self._known_mention(one.start, one.end, one.value) for one in phrases.find(self._doc)]
        kept = PhraseMatcher({phrase_key(one.words): one for one in self._given if one.role == KEEP}).find(self._doc)
        mentions = self._completed(cut_around(known, self._doc.placeholders, self._doc.text))
        self._doc.kept = SpanSet((one.start, one.end) for one in kept)
        self._number(mentions, known)

    def _known_mention(self, start: int, end: int, given: Given) -> Mention:
        found = self._doc.mention_at(start)
        is_value = found is not None and found.type != PERSON and (found.start, found.end) == (start, end)
        kind = found.type if found and is_value else PERSON if given.may_be_name else OTHER
        return Mention(start, end, kind, 1, given.role)

    def _completed(self, known: list[Mention]) -> list[Mention]:
        """The detectors' mentions with all that repeats them, sorted and disjoint."""
        doc, text = self._doc, self._doc.text
        persons = [mention for mention in (*doc.mentions, *known) if mention.type == PERSON]
        names, given_names = list(map(self._name, persons)), [name for name, _ in self._given_names]
        if names or given_names:
            persons = unite(persons + spread_names(doc, self._keys, names, given_names))
        others = [mention for mention in doc.mentions if mention.type != PERSON]
        values = [mention for mention in others if mention.source != "tagger"]
        values = overlay(values, [mention for mention in known if mention.type != PERSON], text)
        repeated = spread_values(doc, [*values, *persons, *others])
        mentions = values
        for layer in (
            persons,
            as_links(m for m in repeated if m.source != "tagger" or m.type == PERSON),
            others,
            as_links(repeated),
        ):
            mentions = overlay(mentions, layer, text)
        return mentions

    def _number(self, mentions: list[Mention], known: list[Mention]) -> None:
        doc = self._doc
        names = {
            mention: name for mention in mentions if mention.type == PERSON and (name := self._name(mention)).parts
        }
        people = People([*names.values(), *(name for name, _ in self._given_names)])
        numbers: dict[Hashable, int] = defaultdict(lambda: len(numbers) + 1)
        entities = [
            numbers[people.meant_by(names[m]) if m in names else value_key(doc.words(*m[:2]), m.type, doc.packs)]
            for m in mentions
        ]

        @cache
        def rivals(search: Callable[[Any], Iterable[Person]], clue: Hashable) -> frozenset[int]:
            return frozenset(numbers[person] for person in search(clue))

        misspelt = cache(lambda parts: list(self._keys.misspelt(parts)))

        def rivals_of(mention: Mention) -> tuple[frozenset[int], ...]:
            if mention in names:
                others = (self._core(mention), *misspelt(names[mention].parts))
                return rivals(people.rivals, names[mention]), *(rivals(people.called, parts) for parts in others)
            return tuple(rivals(people.bearers, part) for part in self._parts(mention))

        links = [Link(mention, entity, rivals_of(mention)) for mention, entity in zip(mentions, entities, strict=True)]
        doc.links, doc.roles = links, self._roles(links, known, people, numbers)

    def _roles(
        self, links: list[Link], known: list[Mention], people: People, numbers: dict[Hashable, int]
    ) -> dict[int, set[str]]:
        roles: dict[int, set[str]] = defaultdict(set)
        for name, role in self._given_names:
            # "Abebe Kebede" on a list to keep frees no "Dawit Abebe Kebede", who is his son.
            for person in people.candidates(name):
                fullest = person.names[0].parts
                if role != KEEP or (name.parts[:1], name.parts[-1:]) == (fullest[:1], fullest[-1:]):
                    roles[numbers[person]].add(role)
        for one in self._given:
            for key in one.keys & numbers.keys():
                roles[numbers[key]].add(one.role)
        for role in {mention.source for mention in known}:
            cover = SpanSet(mention for mention in known if mention.source == role)
            for link in links:
                if cover.touches(link.mention.start, link.mention.end):
                    roles[link.entity].add(role)
        return dict(roles)

    def _name(self, mention: Mention) -> Name:
        if (span := mention[:2]) not in self._names:
            gender = self._doc.title_before(self._doc.tokens.touching(*span).start)
            self._names[span] = self._keys.name(self._doc.words(*span), None if gender == "any" else gender)
        return self._names[span]

    def _core(self, mention: Mention) -> Parts:
        """A name less the everyday words in it, which the tagger may have added by mistake."""
        indexes = self._doc.tokens.touching(mention.start, mention.end)
        words = zip(self._doc.words(mention.start, mention.end), indexes, strict=True)
        core = [word for word, index in words if not self._is_stray(word, index)]
        return self._keys.name(core).parts if len(core) < len(indexes) else ()

    def _is_stray(self, word: str, index: int) -> bool:
        pack = self._doc.owners[index]
        return pack is not None and self._doc.is_everyday(index) and not pack.lexicon.is_name(word)

    def _parts(self, mention: Mention) -> Iterable[str]:
        """The parts of names that an address spells, alone or two in one word."""
        if mention.type in ADDRESSES_WITH_NAMES:
            # The view leaves a link encoded.
            for form in self._router.tokenizer.words(unquote(self._doc.text[mention.start : mention.end]).lower()):
                if 2 < len(form) < _LONGEST_WORD and (pack := self._router.owner(form)):
                    for pieces in ([form], *([form[:n], form[n:]] for n in range(3, len(form) - 2))):
                        keys = [self._keys.find(piece, pack) for piece in pieces]
                        yield from filter(None, keys if all(keys) else ())
