"""Which mentions go. The decision is made for an entity, and so holds at all of its mentions."""

from collections.abc import Sequence, Set
from functools import cache
from typing import NamedTuple

from sewir.decide.policy import Policy, hides_everywhere, hides_if_sensitive
from sewir.detect.mention import Mention, cut_around
from sewir.link.given import KEEP, KNOWN, SUBJECT
from sewir.link.linker import Linking
from sewir.route.document import Document
from sewir.values import DATE_TIME, ORGANIZATION, PERSON, Sentence

BY_TYPE, _UNNAMED, _SENSITIVE, _ELSEWHERE = "type", "unnamed", "sensitive sentence", "hidden elsewhere"


class Decision(NamedTuple):
    start: int
    end: int
    type: str
    entity: int
    reason: str


def decide(
    policy: Policy, document: Document, linking: Linking, sentences: Sequence[Sentence], unnamed: Set[int]
) -> list[Decision]:
    roles = linking.roles
    demanded = {entity: role for entity, given in roles.items() for role in (KNOWN, SUBJECT) if role in given}
    reasons = []
    for mention, entity, _ in linking.links:
        is_kept = KEEP in roles.get(entity, ()) or linking.kept.contains(mention.start, mention.end)
        own = None if is_kept else _reason(policy, document, mention, sentences, entity in unnamed)
        reasons.append(demanded.get(entity, own))
    hidden = dict.fromkeys(demanded, PERSON)
    for link, reason in reversed(list(zip(linking.links, reasons, strict=True))):
        if reason:
            hidden[link.entity] = link.mention.type

    @cache
    def first_hidden(rivals: frozenset[int]) -> int | None:
        return min(filter(hidden.__contains__, rivals), default=None)

    decisions = []
    for (mention, entity, rivals), reason in zip(linking.links, reasons, strict=True):
        if entity not in hidden:
            if (rival := next(filter(None, map(first_hidden, rivals)), None)) is None:
                continue
            entity = rival if mention.type == PERSON else entity
        pieces = [mention] if entity in demanded else _less_what_is_kept(mention, linking, document)
        kind = hidden.get(entity, mention.type)
        decisions += [Decision(piece.start, piece.end, kind, entity, reason or _ELSEWHERE) for piece in pieces]
    return decisions


def _reason(
    policy: Policy, document: Document, mention: Mention, sentences: Sequence[Sentence], is_unnamed: bool
) -> str | None:
    if hides_everywhere(policy, mention.type):
        return BY_TYPE
    if is_unnamed:
        return _UNNAMED
    if not hides_if_sensitive(policy, mention.type):
        return None
    first, last = document.sentence_at(mention.start), document.sentence_at(mention.end - 1)
    if not any(category in policy.categories for one in sentences[first : last + 1] for category in one.categories):
        return None
    is_vague = policy.exact_dates_only and mention.type == DATE_TIME and mention.source == "tagger"
    is_court = policy.keep_courts and mention.type == ORGANIZATION and _is_court(document, mention)
    return None if is_vague or is_court else _SENSITIVE


def _is_court(document: Document, mention: Mention) -> bool:
    words = " ".join(document.words(mention.start, mention.end))
    return any(court in words for pack in document.packs for court in pack.lexicon.courts)


def _less_what_is_kept(mention: Mention, linking: Linking, document: Document) -> list[Mention]:
    """A kept word inside a name or an identifier goes with it. The tagger's other spans have looser ends."""
    if linking.kept.contains(mention.start, mention.end):
        return []
    is_loose = mention.source == "tagger" and mention.type != PERSON
    return cut_around([mention], linking.kept, document.text) if is_loose else [mention]
