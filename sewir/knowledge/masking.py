"""Hides the terms of a document that would single out a person of an index, and tracks the k that it reaches."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path

import numpy as np

from sewir.errors import ConfigurationError
from sewir.knowledge.anonymity import Exposure, PersonGroups, TermChoice, TermSpans, choose_terms
from sewir.knowledge.index import Index, Persons
from sewir.knowledge.search import TermOccurrence, TermSearch
from sewir.knowledge.terms import TermVocabulary, key_of_name
from sewir.link.given import KEEP, SUBJECT, Given
from sewir.policy.policy import LEAST_K, Policy
from sewir.policy.verdicts import BY_TYPE, DIRECT
from sewir.text.doc import Doc
from sewir.text.layers import Decision
from sewir.text.router import Router
from sewir.text.spans import Mention, Span, SpanSet, cut_around
from sewir.values import OTHER, Anonymity

_APART = " ; ; ; "  # more marks than a term has between its words


class AnonymityGuarantee:
    """The k that a document has reached. It changes when a wider term takes the place of a hidden one."""

    def __init__(
        self, index: Index, vocabulary: TermVocabulary, groups: PersonGroups, k: int, knows_subject: bool
    ) -> None:
        self._index, self._vocabulary, self._groups, self._k = index, vocabulary, groups, k
        self._knows_subject = knows_subject
        self._answers: dict[tuple[str, str], bool] = {}
        self._numbers = count(-1, -1)

    def may_widen(self, words: str, members: Iterable[str]) -> bool:
        """Tell whether k still holds with a wider term, and if so count that term from now on.

        It counts as its own `words` do, and as one term that everyone shares who has one of its `members`.
        """
        question = words, _APART.join(members)
        if question not in self._answers:
            shared = self._persons(question[1])
            terms = [*self._persons(words), *([np.unique(np.concatenate(shared))] if shared else [])]
            self._answers[question] = self._admits(terms)
        return self._answers[question]

    def anonymity(self) -> Anonymity:
        """Return the k that holds, with the index that it holds for."""
        about, k = self._index.about, self._groups.smallest() if self._knows_subject else None
        return Anonymity(k, self._k, self._index.name, about.digest, about.persons)

    def _admits(self, terms: list[Persons]) -> bool:
        groups = self._groups.copy()
        for persons in terms:
            if groups.exposure(persons, self._k):
                return False
            groups.add(next(self._numbers), persons)
        self._groups = groups
        return True

    def _persons(self, text: str) -> list[Persons]:
        """Return the persons of each term in a text."""
        doc = self._vocabulary.router.route(text, refuse=False)
        terms = {
            occurrence.term for occurrence in TermSearch(self._index, self._vocabulary, doc, SpanSet(())).occurrences()
        }
        return [self._index.persons_of(term) for term in sorted(terms)]


class Masker:
    """Makes documents k-anonymous against one index."""

    def __init__(self, index: Index, k: int, policy: Policy, router: Router) -> None:
        self._index, self._k, self._policy = index, k, policy
        self._vocabulary = TermVocabulary(router)

    def mask(
        self, doc: Doc, decisions: Sequence[Decision], given: Sequence[Given]
    ) -> tuple[list[Decision], AnonymityGuarantee]:
        """Return the decisions with those that k needs besides, and the guarantee that they give together."""
        hidden = SpanSet([*doc.placeholders, *(decision[:2] for decision in decisions)])
        kept = [link.mention for link in doc.links if KEEP in doc.roles.get(link.entity, ())]
        closed = SpanSet([*hidden, *doc.kept, *kept])
        found = TermSearch(self._index, self._vocabulary, doc, doc.protected).occurrences()
        found = [occurrence for occurrence in found if _outside(occurrence, hidden, doc)]
        spans: dict[int, list[Span]] = defaultdict(list)
        must_stay = set()
        for occurrence in found:
            spans[occurrence.term] += (pieces := _outside(occurrence, closed, doc))
            if not pieces:
                must_stay.add(occurrence.term)
        choice = choose_terms(self._index, spans, must_stay, self._k, self._policy)

        direct = [old._replace(reason=DIRECT) if old.reason == BY_TYPE else old for old in decisions]
        return (
            sorted([*direct, *_united(self._decisions(choice, spans, found, doc))]),
            AnonymityGuarantee(self._index, self._vocabulary, choice.groups, self._k, self._knows_subject(given)),
        )

    def _decisions(
        self, choice: TermChoice, spans: TermSpans, found: Iterable[TermOccurrence], doc: Doc
    ) -> Iterator[Decision]:
        """Yield a decision for each span of a hidden term, with the type and entity of a mention that equals it."""
        links = {link.mention[:2]: link for link in doc.links}
        numbers = count(max((link.entity for link in doc.links), default=0) + 1)
        types = {occurrence.term: occurrence.type for occurrence in found if occurrence.type != OTHER}
        for term, exposure in choice.hidden.items():
            link = next((links[span] for span in spans[term] if span in links), None)
            kind, entity = (link.mention.type, link.entity) if link else (types.get(term, OTHER), next(numbers))
            yield from (Decision(*span, kind, entity, self._reason(exposure)) for span in spans[term])

    def _reason(self, exposure: Exposure) -> str:
        """Say why a term is hidden. Other terms are named by their labels, so nothing of the text is quoted."""
        fits = f"fits {exposure.persons} person{'s' * (exposure.persons > 1)}"
        *labels, last = dict.fromkeys(f"the {self._index.label_of(term)}" for term in exposure.others) or [""]
        return f"with {', '.join(labels)}{' and ' * bool(labels)}{last}, {fits}" if last else fits

    def _knows_subject(self, given: Sequence[Given]) -> bool:
        """Tell whether the subject is in the index. Without a subject, the claim holds for whoever is in it."""
        names = [self._vocabulary.name_parts(" ".join(value.words)) for value in given if value.role == SUBJECT]
        return not names or any(self._index.find(key_of_name(parts)) is not None for parts in names)


def masker_for(
    policy: Policy, knowledge: str | os.PathLike[str] | Index | None, k: int | None, router: Router
) -> Masker | None:
    """Return the masker that the options ask for, if any. Options that do not fit together raise an error."""
    if k is not None and (isinstance(k, bool) or not isinstance(k, int)):
        raise TypeError(f"`k` takes a whole number, not {type(k).__name__}")
    if k is not None and k < LEAST_K:
        raise ConfigurationError(f"k must be at least {LEAST_K}: a term that fits one person names that person")
    k = k or policy.k
    if knowledge is None and k is None:
        return None
    if knowledge is None:
        raise ConfigurationError("k-anonymity needs `knowledge`: an index that `sewir knowledge build` wrote")
    if k is None:
        raise ConfigurationError("this policy has no use for an index: choose the policy k-anonymity, or give `k`")
    index = knowledge if isinstance(knowledge, Index) else Index.read(Path(knowledge))
    if k > index.about.persons:
        raise ConfigurationError(f"k is more than the {index.about.persons:,} persons of the index {index.name}")
    return Masker(index, k, policy, router)


def _outside(found: TermOccurrence, cover: SpanSet, doc: Doc) -> list[Span]:
    return [piece[:2] for piece in cut_around([Mention(found.start, found.end, found.type, 1, "")], cover, doc.text)]


def _united(decisions: Iterable[Decision]) -> list[Decision]:
    """Join overlapping terms into one decision, which has the type and reason of the first and longest."""
    united: list[Decision] = []
    for decision in sorted(decisions, key=lambda decision: (decision.start, -decision.end)):
        if united and decision.start < united[-1].end:
            united[-1] = united[-1]._replace(end=max(united[-1].end, decision.end))
        else:
            united.append(decision)
    return united
