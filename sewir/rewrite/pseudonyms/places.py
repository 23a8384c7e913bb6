"""Invents places, organisations and street addresses."""

from collections.abc import Sequence
from functools import cached_property, lru_cache, partial
from itertools import groupby

import regex

from sewir.packs.pack import Pack
from sewir.region import REGION
from sewir.rewrite.context import KeyedRandom, RewriteContext, in_case_of
from sewir.rewrite.languages import own_words, owner_of
from sewir.rewrite.pseudonyms.identifiers import invent
from sewir.rewrite.styles.shapes import scrambled
from sewir.text.gazetteer import Gazetteer, ListedPlace, gazetteer_of
from sewir.text.layers import Decision

_TOWN, _COUNTRY = "town", "country"
_ACRONYM = regex.compile("[A-Z]{2,4}")
_TRIES = 20  # tries, after which a name gets a second word
_SHORT = 3  # letters, as in a postcode or after a house number


class PlacePseudonyms:
    """Invents the places, organisations and street addresses of one document."""

    def __init__(self, context: RewriteContext) -> None:
        self._context, self._gazetteer = context, gazetteer_of(tuple(context.router.packs))

    def place(self, decision: Decision) -> str | None:
        """Return a decision's text with each place replaced by another listed place of its kind."""
        context, doc, (start, end) = self._context, self._context.doc, decision[:2]
        tokens, words = doc.tokens.touching(start, end), doc.words(start, end)
        if not (pack := owner_of(context.doc, *decision[:2])):
            return None
        if own_words(doc, start, end)[-1] in pack.lexicon.institutions - pack.lexicon.designators:
            return self.organization(decision)
        changes = []
        for name in self._gazetteer.names_in(words):
            if not (own := [tokens[index] for index in name if words[index][0].isalnum()]):
                continue
            if not (other := self._other_place(words[name.start : name.stop], pack)):
                return None
            first, last = max(start, doc.tokens.starts[own[0]]), min(end, doc.tokens.ends[own[-1]])
            original = context.decoded(first, last)
            is_short = len(original.replace(".", "")) <= _SHORT  # UK
            changes.append((first, last, other if is_short else in_case_of(original, other)))
        return context.spliced(start, end, changes) if changes else None

    def organization(self, decision: Decision) -> str | None:
        """Return an invented name with the last words that tell the organisation's kind, or another acronym."""
        context, original = self._context, self._context.original(*decision[:2])
        if _ACRONYM.fullmatch(context.longest_mentions[decision.entity]):
            letters = context.longest_mentions[decision.entity]
            return invent(context, "acronym", letters, lambda random: scrambled(letters, random, ()))
        if not (pack := owner_of(context.doc, *decision[:2])) or not (
            name := self._invented_name(decision, pack, "organization")
        ):
            return None
        doc, generic = context.doc, _generic_words(pack) - pack.lexicon.designators
        words = zip(doc.tokens.touching(*decision[:2]), own_words(doc, *decision[:2]), strict=True)
        runs = [
            [index for index, _ in run] for is_kind, run in groupby(words, lambda pair: pair[1] in generic) if is_kind
        ]
        kind = pack.inventions.organization
        if runs:
            start, end = doc.span(range(runs[-1][0], runs[-1][-1] + 1))
            kind = context.original(max(start, decision.start), min(end, decision.end))
        if kind == original:
            return None
        return in_case_of(original, f"{name} {kind if kind.isupper() else kind.title()}".strip())

    def address(self, decision: Decision) -> str | None:
        """Return an address with invented names and other numbers. Generic words such as "road" stay."""
        context, doc = self._context, self._context.doc
        pack = owner_of(context.doc, *decision[:2]) or context.pack_of(decision)
        changes: list[tuple[int, int, str]] = []
        is_named = False
        for start, end in self._names_in(decision, _generic_words(pack)):
            word = doc.text[start:end]
            if word.isalpha() and len(word) > _SHORT - (not word.isupper()):
                if is_named and changes and doc.text[changes[-1][1] : start].isspace():
                    changes[-1] = changes[-1][0], end, changes[-1][2]
                    continue
                other, is_named = self._invented_name(decision, pack, f"street {word.lower()}"), True
                other = other and in_case_of(word, other)
            else:
                other, is_named = self._other_number(word), False
            if not other:
                return None
            changes.append((start, end, other))
        return context.spliced(*decision[:2], changes) if changes else None

    def _other_place(self, words: Sequence[str], pack: Pack) -> str | None:
        places = [self._gazetteer.in_list_of(pack, place) for place in self._gazetteer.find(words)]
        known = min(
            places, key=lambda place: (place.area.kind != _TOWN, place.area.kind == REGION.district), default=None
        )
        kind, home = (known.area.kind, known.home) if known else (_TOWN, pack)
        key = self._gazetteer.key(known.area.romanized[0].split() if known and known.area.romanized else words)
        # Regions and cities are few. When they run out, a town will do.
        pools = filter(None, (_pool(self._gazetteer, each, home, pack) for each in (kind, _TOWN, REGION.district)))
        names = (
            invent(self._context, f"place {pack.code}", key, partial(self._draw_place, pool, pack)) for pool in pools
        )
        return next(filter(None, names), None)

    def _other_number(self, word: str) -> str | None:
        random = self._context.random("house", word.lower())
        drawn = (scrambled(word, random, self._context.router.packs) for _ in range(_TRIES))
        return next((other for other in drawn if other != word and (other[0] == "0") == (word[0] == "0")), None)

    def _invented_name(self, decision: Decision, pack: Pack, kind: str) -> str | None:
        names, tries = pack.inventions.organizations, iter(range(1 << 16))

        def make(random: KeyedRandom) -> str | None:
            name = " ".join(random.choice(names) for _ in range(1 + next(tries) // _TRIES))
            return None if any(self._context.key_of(word) in self._hidden_words for word in name.split()) else name

        identity = self._context.identities[decision.entity]
        return invent(self._context, f"{kind} {pack.code}", identity, make) if names else None

    def _draw_place(self, pool: Sequence[ListedPlace], pack: Pack, random: KeyedRandom) -> str | None:
        """Draw a place's name. Return None if it is an everyday word, or shares a word with a real name."""
        place = random.choice(pool)
        words = {self._context.key_of(word) for name in place.spellings() for word in (name, *name.split())}
        is_real = any(word in self._context.real_keys or word in self._context.ledger.standing for word in words)
        name = place.name_in(pack) or ""
        return None if is_real or name.lower() in pack.networks.everyday else name

    @cached_property
    def _hidden_words(self) -> set[str]:
        return {word for decision in self._context.doc.decisions for word in self._context.doc.words(*decision[:2])}

    def _names_in(self, decision: Decision, generic: frozenset[str]) -> Sequence[tuple[int, int]]:
        """Return the spans of the words that are not generic."""
        tokens, (start, end) = self._context.doc.tokens, decision[:2]
        words = zip(tokens.touching(start, end), own_words(self._context.doc, start, end), strict=True)
        indexes = [index for index, word in words if word[0].isalnum() and word not in generic]
        return [(max(start, tokens.starts[index]), min(end, tokens.ends[index])) for index in indexes]


@lru_cache(maxsize=64)
def _pool(gazetteer: Gazetteer, kind: str, home: Pack, pack: Pack) -> list[ListedPlace]:
    places = (place for place in gazetteer.places if place.area.kind == kind and place.name_in(pack))
    return [place for place in places if place.home is home or kind == _COUNTRY]


@lru_cache(maxsize=16)
def _generic_words(pack: Pack) -> frozenset[str]:
    return pack.lexicon.institutions | pack.lexicon.designators | pack.lexicon.fold(pack.inventions.generic_words)
