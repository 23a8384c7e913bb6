"""What a person should look at: doubtful words that stay, and sentences that went unread."""

from collections.abc import Iterator, Sequence

from sewir.assess.assessment import Assessment
from sewir.decide.decisions import Decision
from sewir.decide.policy import Policy, threshold_of
from sewir.detect.mention import Cover, Mention, cut_around, unite
from sewir.detect.profile import has_identifier_models, profile_of
from sewir.networks.identifiers import IDENTIFIES
from sewir.route.document import Document
from sewir.route.languages import Foreign
from sewir.values import DEMOGRAPHIC, LOCATION, ORGANIZATION, OTHER, PERSON, UNKNOWN_SCRIPT, Flag

UNREAD = "unread"
"""How the reason of a flag on hidden text begins."""

_DESCRIBING = (DEMOGRAPHIC, LOCATION, ORGANIZATION, OTHER)
_WORTH_A_LOOK = 0.15  # a flag costs less than an edit
_SINGLES_OUT = "describes a hidden person"


def flags_of(policy: Policy, case: Assessment, decisions: Sequence[Decision]) -> tuple[Flag, ...]:
    """Sorted and disjoint, with the offsets of the original text."""
    closed = [*(decision[:2] for decision in decisions), *case.linking.kept]
    doubts = []
    if policy.confidential != "keep":
        doubts = [Mention(span.start, span.end, OTHER, 1, span.reason) for span in case.confidential]
        doubts = cut_around(doubts, Cover(closed), case.document.text)
    if policy.flag_descriptions:
        doubts += cut_around(_descriptions(policy, case, decisions), Cover([*closed, *doubts]), case.document.text)
    doubts = unite(doubts + [_unread(case.document, sentence) for sentence in case.document.foreign])
    return tuple(Flag(*case.document.view.original_span(one.start, one.end), one.source) for one in doubts)


def _unread(document: Document, sentence: Foreign) -> Mention:
    return Mention(*document.span(sentence.tokens), UNKNOWN_SCRIPT, 1, f"{UNREAD}: {sentence.language.name}")


def _descriptions(policy: Policy, case: Assessment, decisions: Sequence[Decision]) -> Iterator[Mention]:
    """Identifiers in a sentence with a hidden person, or in the next one if that names nobody."""
    document, persons = case.document, [one for one in decisions if one.type == PERSON]
    if not persons or not has_identifier_models(document):
        return
    named = {document.sentence_at(one.start) for one, _, _ in case.linking.links if one.type == PERSON}
    about = {document.sentence_at(person.start) for person in persons}
    about |= {number + 1 for number in about} - named
    subject = {word for person in persons for word in document.words(person.start, person.end)}
    profile = case.profile or profile_of(document, case.detection, subject, lambda kind: threshold_of(policy, kind))
    for one in profile.mentions:
        chance = profile.marks[document.tokens.touching(one.start, one.end), IDENTIFIES].mean()
        is_about = one.type in _DESCRIBING and document.sentence_at(one.start) in about
        if is_about and chance >= _WORTH_A_LOOK:
            yield one._replace(source=_SINGLES_OUT)
