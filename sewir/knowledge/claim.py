"""The k that a document has reached. It changes when a wider term takes the place of a hidden one."""

from collections.abc import Iterable
from itertools import count

import numpy as np

from sewir.knowledge.crowds import Crowds
from sewir.knowledge.index import Index, Persons
from sewir.knowledge.search import Search
from sewir.knowledge.terms import Vocabulary
from sewir.text.spans import SpanSet
from sewir.values import Anonymity

_APART = " ; ; ; "  # more marks than a term has between its words


class Claim:
    def __init__(self, index: Index, vocabulary: Vocabulary, crowds: Crowds, k: int, knows_subject: bool) -> None:
        self._index, self._vocabulary, self._crowds, self._k = index, vocabulary, crowds, k
        self._knows_subject = knows_subject
        self._answers: dict[tuple[str, str], bool] = {}
        self._numbers = count(-1, -1)

    def may_widen(self, words: str, members: Iterable[str]) -> bool:
        """If so, it counts from now on: as its own words do, and as one term that all who have a member share."""
        question = words, _APART.join(members)
        if question not in self._answers:
            shared = self._persons(question[1])
            groups = [*self._persons(words), *([np.unique(np.concatenate(shared))] if shared else [])]
            self._answers[question] = self._admits(groups)
        return self._answers[question]

    def anonymity(self) -> Anonymity:
        about, k = self._index.about, self._crowds.smallest() if self._knows_subject else None
        return Anonymity(k, self._k, self._index.name, about.digest, about.persons)

    def _admits(self, groups: list[Persons]) -> bool:
        crowds = self._crowds.copy()
        for persons in groups:
            if crowds.exposure(persons, self._k):
                return False
            crowds.add(next(self._numbers), persons)
        self._crowds = crowds
        return True

    def _persons(self, text: str) -> list[Persons]:
        """Of each term in a text."""
        doc = self._vocabulary.router.route(text, refuse=False)
        terms = {one.term for one in Search(self._index, self._vocabulary, doc, SpanSet(())).occurrences()}
        return [self._index.persons_of(term) for term in sorted(terms)]
