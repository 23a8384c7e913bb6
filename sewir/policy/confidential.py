"""The words that tell of a person's health, ethnicity, religion, politics or sex life."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sewir.text.doc import Doc
from sewir.text.layers import Profile, Term
from sewir.text.spans import SpanSet
from sewir.values import CONFIDENTIAL_CATEGORIES, Sentence


class Confidential(NamedTuple):
    start: int
    end: int
    category: str | None

    @property
    def reason(self) -> str:
        return f"confidential: {self.category}" if self.category else "confidential"


def confidential_spans(doc: Doc, profile: Profile, sentences: Sequence[Sentence]) -> list[Confidential]:
    """What the model picks and the listed terms, unless the document discloses nothing about anyone.

    The list names the category, or else the sentence does.
    """
    if not any(sentence.sensitive for sentence in sentences):
        return []

    def categories_at(offset: int) -> list[str]:
        return [name for name in sentences[doc.sentence_at(offset)].categories if name in CONFIDENTIAL_CATEGORIES]

    listed = _by_token(doc, profile.terms)
    spans = []
    for start, end, *_ in profile.confidential:
        categories = [listed[index] for index in doc.tokens.touching(start, end) if index in listed]
        spans.append(Confidential(start, end, next(iter(categories or categories_at(start)), None)))
    picked = SpanSet(profile.confidential)
    spans += [Confidential(*term) for term in profile.terms if not picked.touches(term.start, term.end)]
    return sorted(spans, key=lambda span: span.start)


def _by_token(doc: Doc, terms: Iterable[Term]) -> dict[int, str]:
    return {index: term.category for term in terms for index in doc.tokens.touching(term.start, term.end)}
