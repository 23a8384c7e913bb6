"""The places that a reviewer should see first, in that order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from sewir.documents.formats.source import UNREAD_INK, UNREAD_WORD
from sewir.link.given import KEEP
from sewir.policy.assessment import Assessment
from sewir.policy.flags import UNREAD
from sewir.policy.policy import Policy, hides_everywhere
from sewir.text.doc import Doc
from sewir.text.spans import SpanSet
from sewir.values import PERSON, Finding, Flag, Note

_SURE = 0.7
_NEAR_NAME, _NEAR = 0.08, 0.25  # the second is for everyday words and other types


@dataclass(frozen=True, slots=True)
class Doubt:
    kind: Literal["low score", "near miss", "sensitive sentence", "flag", "note"]
    start: int = 0
    end: int = 0
    score: float = 0
    type: str = ""
    entity: int = 0
    detail: str = ""
    """A sentence's categories, a flag's reason, or what a note says."""
    place: str = ""


def doubts_of(
    policy: Policy, case: Assessment, findings: Sequence[Finding], flags: Iterable[Flag], notes: Iterable[Note]
) -> list[Doubt]:
    sensitive = sorted((one for one in case.sentences if one.sensitive), key=lambda one: -one.score)
    return [
        *sorted(_low_scores(findings), key=lambda one: one.score),
        *sorted(_near_misses(policy, case, findings), key=lambda one: -one.score),
        *(
            Doubt("sensitive sentence", one.start, one.end, one.score, detail=", ".join(one.categories))
            for one in sensitive
        ),
        # A flag asks whether to hide, and what went unread is hidden already.
        *(Doubt("note" if UNREAD in one.reason else "flag", one.start, one.end, detail=one.reason) for one in flags),
        *_notes(notes),
    ]


def _low_scores(findings: Iterable[Finding]) -> Iterator[Doubt]:
    """What goes, and persons who stay, if none of their mentions is sure."""
    by_entity = defaultdict(list)
    for one in findings:
        by_entity[one.entity].append(one)
    for entity, mentions in by_entity.items():
        best = max(mentions, key=lambda one: (one.source != "link", one.score))
        if best.score < _SURE and (best.hidden or (best.type == PERSON and best.reason != KEEP)):
            yield Doubt("low score", best.start, best.end, best.score, best.type, entity)


def _near_misses(policy: Policy, case: Assessment, findings: Iterable[Finding]) -> Iterator[Doubt]:
    """Words that stay and had some chance of being what would have gone. Each is shown once, at its first place."""
    doc, readings = case.doc, case.doc.scores
    closed, found = SpanSet([*case.doc.kept, *case.doc.placeholders]), SpanSet((f.start, f.end) for f in findings)
    first: dict[str, Doubt] = {}
    for kind, chances in zip(readings.types, readings.belongs.T, strict=True):
        if kind != PERSON and not hides_everywhere(policy, kind):
            continue
        for index in np.flatnonzero(chances >= _NEAR_NAME).tolist():
            span, form = doc.span(range(index, index + 1)), doc.forms[index]
            start, end = doc.view.original_span(*span)
            chance = round(float(chances[index]), 4)
            is_near = chance >= _NEAR or (kind == PERSON and not doc.is_everyday(index))
            is_open = not (closed.touches(*span) or found.touches(start, end))
            if is_near and is_open and _may_name(doc, index) and form not in first:
                first[form] = Doubt("near miss", start, end, chance, kind)
    return iter(first.values())


def _may_name(doc: Doc, index: int) -> bool:
    pack, form = doc.owners[index], doc.forms[index]
    if pack is None or len(form) < 2:
        return False
    lexicon = pack.lexicon
    return form not in lexicon.never_names and (form in lexicon.names or form not in lexicon.titles_and_ranks)


def _notes(notes: Iterable[Note]) -> Iterator[Doubt]:
    """A picture is worth a look even if it was removed, since the file may make no sense without it.

    So is unread ink, once for each page.
    """
    inks = UNREAD_INK, UNREAD_WORD
    notes = (replace(one, place=one.place.partition(",")[0]) if one.what in inks else one for one in notes)
    telling = dict.fromkeys(
        one for one in notes if one.check or one.what in inks or "picture" in one.what or "signature" in one.what
    )
    for note in sorted(telling, key=lambda one: not one.check):
        yield Doubt("note", detail=f"{note.what}: {note.action}", place=note.place)
