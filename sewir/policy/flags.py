"""Flags what a person should look at: doubtful words that stay, and sentences that no pack could read."""

from collections.abc import Iterator
from functools import partial

from sewir.detect.profile import has_identifier_models, profiles_of
from sewir.models.networks import IDENTIFIES
from sewir.policy.assessment import Assessment
from sewir.policy.policy import Policy, threshold_of
from sewir.text.doc import Doc
from sewir.text.spans import Mention, SpanSet, cut_around, unite
from sewir.values import DEMOGRAPHIC, LOCATION, ORGANIZATION, OTHER, PERSON, UNKNOWN_SCRIPT, Flag

UNREAD = "unread"
"""How the reason of a flag on hidden text begins."""

_DESCRIBING_TYPES = (DEMOGRAPHIC, LOCATION, ORGANIZATION, OTHER)
_FLAG_FROM = 0.15  # a flag costs less than an edit


def flags_of(policy: Policy, assessment: Assessment) -> tuple[Flag, ...]:
    """Return a document's flags, sorted and disjoint, at the offsets of the original text."""
    doc = assessment.doc
    if policy.confidential == "keep" and not policy.flag_descriptions and not doc.foreign:
        return ()
    settled = [*(decision[:2] for decision in doc.decisions), *doc.kept]
    flagged = []
    if policy.confidential != "keep":
        flagged = [Mention(span.start, span.end, OTHER, 1, span.reason) for span in assessment.confidential]
        flagged = cut_around(flagged, SpanSet(settled), doc.text)
    if policy.flag_descriptions:
        flagged += cut_around(_descriptions(policy, doc), SpanSet([*settled, *flagged]), doc.text)
    for sentence in doc.foreign:
        flagged.append(Mention(*doc.span(sentence.tokens), UNKNOWN_SCRIPT, 1, f"{UNREAD}: {sentence.language.name}"))
    return tuple(Flag(*doc.view.original_span(span.start, span.end), span.source) for span in unite(flagged))


def _descriptions(policy: Policy, doc: Doc) -> Iterator[Mention]:
    """Yield the identifiers in a sentence with a hidden person, and in the next sentence if that names nobody."""
    persons = [decision for decision in doc.decisions if decision.type == PERSON]
    if not persons or not has_identifier_models(doc):
        return
    named = {doc.sentence_at(mention.start) for mention, _, _ in doc.links if mention.type == PERSON}
    about = {doc.sentence_at(person.start) for person in persons}
    about |= {number + 1 for number in about} - named
    subject = {word for person in persons for word in doc.words(person.start, person.end)}
    profile = doc.profile or profiles_of([doc], [subject], partial(threshold_of, policy))[0]
    for mention in profile.mentions:
        is_about = mention.type in _DESCRIBING_TYPES and doc.sentence_at(mention.start) in about
        if is_about and profile.marks[doc.tokens.touching(mention.start, mention.end), IDENTIFIES].mean() >= _FLAG_FROM:
            yield mention._replace(source="describes a hidden person")
