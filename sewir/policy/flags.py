"""What a person should look at: doubtful words that stay, and sentences that went unread."""

from collections.abc import Iterator, Sequence

from sewir.detect.profile import has_identifier_models, profile_of
from sewir.models.networks import IDENTIFIES
from sewir.policy.assessment import Assessment
from sewir.policy.policy import Policy, threshold_of
from sewir.text.doc import Doc
from sewir.text.languages import ForeignText
from sewir.text.layers import Decision
from sewir.text.spans import Mention, SpanSet, cut_around, unite
from sewir.values import DEMOGRAPHIC, LOCATION, ORGANIZATION, OTHER, PERSON, UNKNOWN_SCRIPT, Flag

UNREAD = "unread"
"""How the reason of a flag on hidden text begins."""

_DESCRIBING = (DEMOGRAPHIC, LOCATION, ORGANIZATION, OTHER)
_WORTH_A_LOOK = 0.15  # a flag costs less than an edit
_SINGLES_OUT = "describes a hidden person"


def flags_of(policy: Policy, assessment: Assessment, decisions: Sequence[Decision]) -> tuple[Flag, ...]:
    """Sorted and disjoint, with the offsets of the original text."""
    closed = [*(decision[:2] for decision in decisions), *assessment.doc.kept]
    doubts = []
    if policy.confidential != "keep":
        doubts = [Mention(span.start, span.end, OTHER, 1, span.reason) for span in assessment.confidential]
        doubts = cut_around(doubts, SpanSet(closed), assessment.doc.text)
    if policy.flag_descriptions:
        doubts += cut_around(
            _descriptions(policy, assessment, decisions), SpanSet([*closed, *doubts]), assessment.doc.text
        )
    doubts = unite(doubts + [_unread(assessment.doc, sentence) for sentence in assessment.doc.foreign])
    return tuple(Flag(*assessment.doc.view.original_span(one.start, one.end), one.source) for one in doubts)


def _unread(doc: Doc, sentence: ForeignText) -> Mention:
    return Mention(*doc.span(sentence.tokens), UNKNOWN_SCRIPT, 1, f"{UNREAD}: {sentence.language.name}")


def _descriptions(policy: Policy, assessment: Assessment, decisions: Sequence[Decision]) -> Iterator[Mention]:
    """Identifiers in a sentence with a hidden person, or in the next one if that names nobody."""
    doc, persons = assessment.doc, [one for one in decisions if one.type == PERSON]
    if not persons or not has_identifier_models(doc):
        return
    named = {doc.sentence_at(one.start) for one, _, _ in assessment.doc.links if one.type == PERSON}
    about = {doc.sentence_at(person.start) for person in persons}
    about |= {number + 1 for number in about} - named
    subject = {word for person in persons for word in doc.words(person.start, person.end)}
    profile = assessment.doc.profile or profile_of(doc, subject, lambda kind: threshold_of(policy, kind))
    for one in profile.mentions:
        chance = profile.marks[doc.tokens.touching(one.start, one.end), IDENTIFIES].mean()
        is_about = one.type in _DESCRIBING and doc.sentence_at(one.start) in about
        if is_about and chance >= _WORTH_A_LOOK:
            yield one._replace(source=_SINGLES_OUT)
