"""All that a policy may ask about a document's entities. Each answer is worked out when it is first needed."""

from collections.abc import Sequence
from functools import cached_property

from sewir.policy import legal
from sewir.policy.confidential import Confidential, confidential_spans
from sewir.policy.identifiers import Rating, rate_entities
from sewir.policy.judges import judges
from sewir.policy.sentences import assess_sentences
from sewir.policy.unnamed import unnamed_persons
from sewir.text.doc import Doc
from sewir.text.spans import SpanSet
from sewir.values import Sentence


class Assessment:
    def __init__(self, doc: Doc, sensitive_from: float | None) -> None:
        self.doc = doc
        self._sensitive_from = sensitive_from

    @cached_property
    def sentences(self) -> list[Sentence]:
        return self.some_sentences(range(len(self.doc.sentences)))

    def some_sentences(self, numbers: Sequence[int]) -> list[Sentence]:
        return assess_sentences(self.doc, self.doc.scores, self.doc.links, self._sensitive_from, numbers)

    @cached_property
    def unnamed(self) -> set[int]:
        return unnamed_persons(self.doc, self.doc.links)

    @cached_property
    def ratings(self) -> dict[int, Rating]:
        return rate_entities(self.doc, self.doc.profile, self.doc.links) if self.doc.profile else {}

    @cached_property
    def confidential(self) -> list[Confidential]:
        return confidential_spans(self.doc, self.doc.profile, self.sentences) if self.doc.profile else []

    @cached_property
    def judges(self) -> set[int]:
        return judges(self.doc, self.doc.links)

    @cached_property
    def statutes(self) -> SpanSet:
        return legal.statutes(self.doc)

    @cached_property
    def precedents(self) -> SpanSet:
        return legal.precedents(self.doc, self.doc.links)

    @cached_property
    def own_number(self) -> int | None:
        return legal.own_number(self.doc, self.doc.links)
