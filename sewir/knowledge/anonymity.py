"""How many persons the combinations of some terms fit, without trying every combination.

Persons who have the same of those terms form a group. A combination fits the groups that have all of it, so it fits no
fewer persons than a group whose terms no other group has all of; and that group's own terms fit it alone. The least
that any combination fits, short of nobody, is therefore the size of the smallest such group.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple

import numpy as np

from sewir.knowledge.index import Index, Persons
from sewir.policy.policy import Policy
from sewir.text.spans import Span, SpanSet

Terms = tuple[int, ...]


class Exposure(NamedTuple):
    """A term fits too few persons, together with these others."""

    others: Terms
    persons: int


class PersonGroups:
    """The indexed persons, grouped by which of the terms added so far they have."""

    def __init__(self, persons: int) -> None:
        self._group_of = np.zeros(persons, np.int32)
        self._terms: list[Terms] = [()]

    def copy(self) -> "PersonGroups":
        other = PersonGroups(0)
        other._group_of, other._terms = self._group_of.copy(), list(self._terms)
        return other

    def add(self, term: int, persons: Persons) -> None:
        before = self._group_of[persons]
        groups = np.unique(before)
        self._group_of[persons] = len(self._terms) + groups.searchsorted(before)
        self._terms += [(*self._terms[group], term) for group in groups.tolist()]

    def exposure(self, persons: Persons, k: int) -> Exposure | None:
        """A combination that a further term with these persons would bring below k, with no term that it can spare."""
        if len(persons) < k:
            return Exposure((), len(persons))
        sizes = self._sizes(persons)
        others = next((terms for terms in _fullest(sizes) if sizes[terms] < k), None)
        return None if others is None else _shortened(others, sizes, k)

    def smallest(self) -> int:
        sizes = self._sizes(slice(None))
        return min(sizes[terms] for terms in _fullest(sizes))

    def _sizes(self, persons: Persons | slice) -> dict[Terms, int]:
        groups, sizes = np.unique(self._group_of[persons], return_counts=True)
        return dict(zip(map(self._terms.__getitem__, groups.tolist()), sizes.tolist(), strict=True))


def _fullest(groups: Mapping[Terms, int]) -> Iterator[Terms]:
    """The groups whose terms no other has all of."""
    holders: dict[int, int] = defaultdict(int)  # of each term, one bit for each group given so far that has it
    bit = 1
    for terms in sorted(groups, key=len, reverse=True):
        wider = bit - 1
        for term in terms:
            wider &= holders[term]
        if not wider:
            yield terms
            for term in terms:
                holders[term] |= bit
            bit <<= 1


def _shortened(others: Terms, sizes: Mapping[Terms, int], k: int) -> Exposure:
    needed, fitted = frozenset(others), sizes[others]
    shares = Counter[frozenset[int]]()
    for terms, size in sizes.items():
        shares[needed.intersection(terms)] += size
    for term in others:
        rest = needed - {term}
        if (count := sum(size for terms, size in shares.items() if rest <= terms)) < k:
            needed, fitted = rest, count
    return Exposure(tuple(term for term in others if term in needed), fitted)


_ROUNDS = 3

TermSpans = Mapping[int, Sequence[Span]]
"""Of each term, what would have to be hidden."""


class TermChoice(NamedTuple):
    hidden: dict[int, Exposure]
    crowds: PersonGroups
    """Of the terms that stay."""


def choose(index: Index, places: TermSpans, kept: Set[int], k: int, policy: Policy) -> TermChoice:
    """Lets the terms stay one by one, each unless it brings a combination below k. `kept` terms stay regardless."""
    order = sorted(places.keys() - kept, key=lambda term: (-len(set(places[term])), -len(index.persons_of(term)), term))
    if policy.choice == "random":
        random.Random(policy.seed).shuffle(order)
    settled: dict[int, Exposure] = {}
    for _ in range(_ROUNDS):
        hidden, crowds = dict(settled), _crowds(index, kept)
        for term in order:
            if exposure := crowds.exposure(index.persons_of(term), k):
                hidden[term] = exposure
            else:
                crowds.add(term, index.persons_of(term))
        # A term that stands only inside hidden ones is gone with them, and should not have made others go.
        left = _visible([term for term in order if term not in hidden], places, hidden)
        if not (covered := set(order) - hidden.keys() - set(left)):
            return TermChoice(hidden, crowds)
        inner = SpanSet(span for term in covered for span in places[term])
        settled |= {term: why for term, why in hidden.items() if any(inner.touches(*span) for span in places[term])}
        order = [term for term in order if term not in covered and term not in settled]
    return TermChoice(hidden, _crowds(index, {*kept, *left}))


def _crowds(index: Index, terms: Set[int]) -> PersonGroups:
    crowds = PersonGroups(index.about.persons)
    for term in sorted(terms):
        crowds.add(term, index.persons_of(term))
    return crowds


def _visible(terms: list[int], places: TermSpans, hidden: Mapping[int, Exposure]) -> list[int]:
    cover = SpanSet(span for term in hidden for span in places[term])
    return [term for term in terms if not all(cover.contains(*span) for span in places[term])]
