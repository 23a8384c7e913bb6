"""Which mentions go. The decision is made for an entity, and so holds at all of its mentions."""

from collections.abc import Sequence
from functools import cache

from sewir.link.given import KNOWN, SUBJECT
from sewir.text.doc import Doc
from sewir.text.layers import Decision, Verdict
from sewir.text.spans import Mention, cut_around
from sewir.values import PERSON

ELSEWHERE = "hidden elsewhere"


def decide(doc: Doc, verdicts: Sequence[Verdict]) -> list[Decision]:
    """There is a verdict for each link."""
    demanded = {entity for entity, roles in doc.roles.items() if not roles.isdisjoint((KNOWN, SUBJECT))}
    hidden = dict.fromkeys(demanded, PERSON)
    for link, verdict in reversed(list(zip(doc.links, verdicts, strict=True))):
        if verdict.hide:
            hidden[link.entity] = link.mention.type

    @cache
    def first_hidden(rivals: frozenset[int]) -> int | None:
        return min(filter(hidden.__contains__, rivals), default=None)

    decisions = []
    for (mention, entity, rivals), verdict in zip(doc.links, verdicts, strict=True):
        if entity not in hidden:
            if (rival := next(filter(None, map(first_hidden, rivals)), None)) is None:
                continue
            entity = rival if mention.type == PERSON else entity
        pieces = [mention] if entity in demanded else _less_what_is_kept(mention, doc)
        kind, reason = hidden.get(entity, mention.type), verdict.reason if verdict.hide else ELSEWHERE
        decisions += [Decision(piece.start, piece.end, kind, entity, reason) for piece in pieces]
    return decisions


def _less_what_is_kept(mention: Mention, doc: Doc) -> list[Mention]:
    """A kept word inside a name or an identifier goes with it. The tagger's other spans have looser ends."""
    if doc.kept.contains(mention.start, mention.end):
        return []
    is_loose = mention.source == "tagger" and mention.type != PERSON
    return cut_around([mention], doc.kept, doc.text) if is_loose else [mention]
