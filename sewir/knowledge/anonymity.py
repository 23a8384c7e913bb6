"""Chooses the terms to hide, and counts the persons that the others fit without trying every combination.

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
TermSpans = Mapping[int, Sequence[Span]]
"""For each term, the spans that would have to be hidden."""

_ROUNDS = 3


class Exposure(NamedTuple):
    """The `others` are the terms together with which a term fits too few `persons`."""

    others: Terms
    persons: int


class PersonGroups:
    """The indexed persons, grouped by which of the terms added so far they have."""

    def __init__(self, persons: int) -> None:
        self._group_of = np.zeros(persons, np.int32)
        self._terms: list[Terms] = [()]

    def copy(self) -> "PersonGroups":
        """Return a copy to which terms can be added on trial."""
        other = PersonGroups(0)
        other._group_of, other._terms = self._group_of.copy(), list(self._terms)
        return other

    def add(self, term: int, persons: Persons) -> None:
        """Split the groups by a further term, which the `persons` have."""
        before = self._group_of[persons]
        groups = np.unique(before)
        self._group_of[persons] = len(self._terms) + groups.searchsorted(before)
        self._terms += [(*self._terms[group], term) for group in groups.tolist()]

    def exposure(self, persons: Persons, k: int) -> Exposure | None:
        """Return a minimal combination that a further term with these persons would bring below k, if any."""
        if len(persons) < k:
            return Exposure((), len(persons))
        sizes = self._sizes(persons)
        others = next((terms for terms in _maximal(sizes) if sizes[terms] < k), None)
        return None if others is None else _minimal_exposure(others, sizes, k)

    def smallest(self) -> int:
        """Return the fewest persons that a combination of the terms fits, if it fits any."""
        sizes = self._sizes(slice(None))
        return min(sizes[terms] for terms in _maximal(sizes))

    def _sizes(self, persons: Persons | slice) -> dict[Terms, int]:
        groups, sizes = np.unique(self._group_of[persons], return_counts=True)
        return dict(zip(map(self._terms.__getitem__, groups.tolist()), sizes.tolist(), strict=True))


def _maximal(groups: Mapping[Terms, int]) -> Iterator[Terms]:
    """Yield the groups whose terms no other group has all of."""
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


def _minimal_exposure(others: Terms, sizes: Mapping[Terms, int], k: int) -> Exposure:
    needed, fitted = frozenset(others), sizes[others]
    shares = Counter[frozenset[int]]()
    for terms, size in sizes.items():
        shares[needed.intersection(terms)] += size
    for term in others:
        rest = needed - {term}
        if (count := sum(size for terms, size in shares.items() if rest <= terms)) < k:
            needed, fitted = rest, count
    return Exposure(tuple(term for term in others if term in needed), fitted)


class TermChoice(NamedTuple):
    """The terms to hide, each with its reason."""

    hidden: dict[int, Exposure]
    groups: PersonGroups
    """The persons, grouped by the terms that stay."""


def choose_terms(index: Index, spans: TermSpans, kept: Set[int], k: int, policy: Policy) -> TermChoice:
    """Let the terms stay in turn, each unless it brings a combination below k. The `kept` ones always stay."""
    order = sorted(spans.keys() - kept, key=lambda term: (-len(set(spans[term])), -len(index.persons_of(term)), term))
    if policy.choice == "random":
        random.Random(policy.seed).shuffle(order)
    settled: dict[int, Exposure] = {}
    for _ in range(_ROUNDS):
        hidden, groups = dict(settled), _groups_of(index, kept)
        for term in order:
            if exposure := groups.exposure(index.persons_of(term), k):
                hidden[term] = exposure
            else:
                groups.add(term, index.persons_of(term))
        # A term that stands only inside hidden ones disappears with them, so no other should be hidden for its sake.
        left = _visible([term for term in order if term not in hidden], spans, hidden)
        if not (covered := set(order) - hidden.keys() - set(left)):
            return TermChoice(hidden, groups)
        inner = SpanSet(span for term in covered for span in spans[term])
        settled |= {
            term: exposure for term, exposure in hidden.items() if any(inner.touches(*span) for span in spans[term])
        }
        order = [term for term in order if term not in covered and term not in settled]
    return TermChoice(hidden, _groups_of(index, {*kept, *left}))


def _groups_of(index: Index, terms: Set[int]) -> PersonGroups:
    groups = PersonGroups(index.about.persons)
    for term in sorted(terms):
        groups.add(term, index.persons_of(term))
    return groups


def _visible(terms: list[int], spans: TermSpans, hidden: Mapping[int, Exposure]) -> list[int]:
    cover = SpanSet(span for term in hidden for span in spans[term])
    return [term for term in terms if not all(cover.contains(*span) for span in spans[term])]
