"""Chooses the terms that go."""

import random
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from sewir.knowledge.crowds import Crowds, Exposure
from sewir.knowledge.index import Index
from sewir.policy.policy import Policy
from sewir.text.spans import Span, SpanSet

_ROUNDS = 3

Places = Mapping[int, Sequence[Span]]
"""Of each term, what would have to be hidden."""


class Choice(NamedTuple):
    hidden: dict[int, Exposure]
    crowds: Crowds
    """Of the terms that stay."""


def choose(index: Index, places: Places, kept: Set[int], k: int, policy: Policy) -> Choice:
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
            return Choice(hidden, crowds)
        inner = SpanSet(span for term in covered for span in places[term])
        settled |= {term: why for term, why in hidden.items() if any(inner.touches(*span) for span in places[term])}
        order = [term for term in order if term not in covered and term not in settled]
    return Choice(hidden, _crowds(index, {*kept, *left}))


def _crowds(index: Index, terms: Set[int]) -> Crowds:
    crowds = Crowds(index.about.persons)
    for term in sorted(terms):
        crowds.add(term, index.persons_of(term))
    return crowds


def _visible(terms: list[int], places: Places, hidden: Mapping[int, Exposure]) -> list[int]:
    cover = SpanSet(span for term in hidden for span in places[term])
    return [term for term in terms if not all(cover.contains(*span) for span in places[term])]
