"""Works out the facts about a document that a policy may ask for: sensitive sentences, ratings, confidential words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple

from sewir.link.codes import BESIDE_PERSON
from sewir.models.networks import DIRECT, IDENTIFIES
from sewir.policy import legal
from sewir.policy.cues import cue_pattern, cue_spans
from sewir.text.doc import Doc
from sewir.text.spans import SpanSet
from sewir.values import CONFIDENTIAL_CATEGORIES, CONTACT_TYPES, PERSON, Sentence

_CONTACT, _CONTACT_SCORE = "contact", 0.9
_CATEGORY_SHARE = 0.5  # of the likeliest category's probability
_NO_CATEGORIES: tuple[str, ...] = ()


class Rating(NamedTuple):
    """How far an entity gives a person away, by the identifier network."""

    identifies: float
    is_direct: bool


class ConfidentialSpan(NamedTuple):
    """Words that tell of a person's health, ethnicity, religion, politics or sex life."""

    start: int
    end: int
    category: str | None

    @property
    def reason(self) -> str:
        """The reason that an edit or a flag on these words gives."""
        return f"confidential: {self.category}" if self.category else "confidential"


class Assessment:
    """The facts about one linked document. Each is worked out when it is first needed."""

    def __init__(self, doc: Doc, sensitive_from: float | None) -> None:
        self.doc = doc
        self._sensitive_from = sensitive_from

    @cached_property
    def sentences(self) -> list[Sentence]:
        """All sentences, each with its sensitivity."""
        doc = self.doc
        ratings = zip(doc.sentences, self.rate_sentences(range(len(doc.sentences))), strict=True)
        return [
            Sentence(*doc.view.original_span(*doc.span(tokens)), is_sensitive, round(score, 4), categories)
            for tokens, (is_sensitive, score, categories) in ratings
        ]

    def rate_sentences(self, numbers: Sequence[int]) -> Iterator[tuple[bool, float, tuple[str, ...]]]:
        """Yield whether each of some sentences is sensitive, with its score and its categories."""
        if not numbers:
            return
        doc, sensitivity = self.doc, self.doc.sensitivity
        with_contacts = _sentences_with_contacts(doc)
        for number, (score, *probabilities) in zip(numbers, sensitivity.of(numbers).tolist(), strict=True):
            threshold, categories = self._sensitive_from, _NO_CATEGORIES
            if threshold is None:
                threshold = doc.sentence_packs[number].networks.manifest.sensitive_from
            if score >= threshold:
                least = _CATEGORY_SHARE * max(probabilities)
                categories = tuple(compress(sensitivity.categories, [share >= least for share in probabilities]))
            # The network reads every digit as zero, so only a pattern can tell that a number is a phone's.
            if number in with_contacts and threshold <= _CONTACT_SCORE:
                score, categories = max(score, _CONTACT_SCORE), tuple(dict.fromkeys([*categories, _CONTACT]))
            yield score >= threshold, score, categories

    def sensitive_among(self, numbers: Sequence[int], wanted: frozenset[str]) -> set[int]:
        """Return those of some sentences that are sensitive in one of the wanted categories."""
        ratings = zip(numbers, self.rate_sentences(numbers), strict=True)
        return {number for number, (_, _, categories) in ratings if not wanted.isdisjoint(categories)}

    @cached_property
    def unnamed(self) -> set[int]:
        """The persons who asked not to be named.

        These are the persons and the speaker of a sentence with a cue phrase or, if it says "she", the one named last.
        """
        doc = self.doc
        persons: dict[int, list[int]] = defaultdict(list)
        for mention, entity, _ in doc.links:
            if mention.type == PERSON:
                persons[doc.sentence_at(mention.start)].append(entity)
        unnamed: set[int] = set()
        latest: list[int] = []
        for number, (sentence, pack) in enumerate(zip(doc.sentences, doc.sentence_packs, strict=True)):
            here = persons.get(number, [])
            if doc.turns and (speaker := doc.speaker_of(number)) is not None:
                here = [doc.links[speaker].entity, *here]
            if here or latest:
                lists, text = pack.word_lists, doc.text[slice(*doc.span(sentence))]
                is_about_person = here or cue_pattern(pack, lists.refers_back).search(text)
                if is_about_person and cue_pattern(pack, lists.unnamed).search(text):
                    unnamed.update(here or latest)
            latest = here[-1:] or latest
        return unnamed

    @cached_property
    def ratings(self) -> dict[int, Rating]:
        """Each entity's rating, which is the mean of the network's marks at all of its mentions."""
        doc = self.doc
        if not doc.profile:
            return {}
        tokens: dict[int, list[int]] = defaultdict(list)
        for mention, entity, _ in doc.links:
            tokens[entity] += doc.tokens.touching(mention.start, mention.end)
        means = {entity: doc.profile.marks[indexes].mean(axis=0).tolist() for entity, indexes in tokens.items()}
        return {entity: Rating(marks[IDENTIFIES], marks[DIRECT] >= 0.5) for entity, marks in means.items()}

    @cached_property
    def confidential(self) -> list[ConfidentialSpan]:
        """The spans that the network picks and the packs' listed terms, if any sentence is sensitive.

        The list of terms names a span's category, or else its sentence does.
        """
        doc, profile = self.doc, self.doc.profile
        if not profile or not any(sentence.sensitive for sentence in self.sentences):
            return []
        listed = {index: term.category for term in profile.terms for index in doc.tokens.touching(term.start, term.end)}
        spans = []
        for start, end, *_ in profile.confidential:
            categories = [listed[index] for index in doc.tokens.touching(start, end) if index in listed]
            of_sentence = self.sentences[doc.sentence_at(start)].categories
            categories += [name for name in of_sentence if name in CONFIDENTIAL_CATEGORIES]
            spans.append(ConfidentialSpan(start, end, next(iter(categories), None)))
        picked = SpanSet(profile.confidential)
        spans += [ConfidentialSpan(*term) for term in profile.terms if not picked.touches(term.start, term.end)]
        return sorted(spans, key=lambda span: span.start)

    @cached_property
    def judges(self) -> set[int]:
        """The persons who sat as judges."""
        return legal.judges(self.doc)

    @cached_property
    def statutes(self) -> SpanSet:
        """The citations of laws."""
        return cue_spans(self.doc, "statutes")

    @cached_property
    def precedents(self) -> SpanSet:
        """The citations of other cases."""
        return legal.precedents(self.doc)

    @cached_property
    def own_numbers(self) -> set[int]:
        """The entities that are the decisions' own file numbers."""
        return legal.own_numbers(self.doc)

    @cached_property
    def age_limits(self) -> SpanSet:
        """The ages that a law sets."""
        return cue_spans(self.doc, "age_limits")


def _sentences_with_contacts(doc: Doc) -> set[int]:
    """Return the sentences that have both a person and a contact detail."""
    contacts = [found for found, _, _ in doc.links if found.type in CONTACT_TYPES and found.source != BESIDE_PERSON]
    if not contacts:
        return set()
    with_persons = {doc.sentence_at(mention.start) for mention, _, _ in doc.links if mention.type == PERSON}
    return with_persons.intersection(doc.sentence_at(contact.start) for contact in contacts)
