"""Finds the places where the pipeline may be wrong, in the order in which a reviewer should see them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from sewir.documents.formats.source import UNREAD_INK, UNREAD_WORD
from sewir.link.given import KEEP
from sewir.policy.assessment import Assessment
from sewir.policy.doubtful import CONFIDENT, DOUBTFUL_NAME, POSSIBLE_NAME, may_be_name
from sewir.policy.policy import Policy, hides_everywhere
from sewir.text.spans import SpanSet
from sewir.values import PERSON, Finding, Flag, Note

_NEAR_MISS_OF_NAME, _NEAR_MISS = 0.08, 0.25  # the second is for everyday words and other types


@dataclass(frozen=True, slots=True)
class Doubt:
    """A place that a reviewer should check, and why."""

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
    policy: Policy, assessment: Assessment, findings: Sequence[Finding], flags: Iterable[Flag], notes: Iterable[Note]
) -> list[Doubt]:
    """Return a document's doubts: low scores, near misses, sensitive sentences, flags and notes, in that order."""
    sentences = [
        Doubt("sensitive sentence", sentence.start, sentence.end, sentence.score, detail=", ".join(sentence.categories))
        for sentence in assessment.sentences
        if sentence.sensitive
    ]
    of_words = [
        *sorted(_low_scores(findings), key=lambda doubt: doubt.score),
        *sorted(
            () if assessment.doc.has_only else _near_misses(policy, assessment, findings),
            key=lambda doubt: -doubt.score,
        ),
    ]
    asked = SpanSet((doubt.start, doubt.end) for doubt in of_words)
    flags = (flag for flag in flags if flag.reason != DOUBTFUL_NAME)  # those are among the low scores
    flags = (flag for flag in flags if flag.reason != POSSIBLE_NAME or not asked.touches(flag.start, flag.end))
    return [
        *of_words,
        *sorted(sentences, key=lambda doubt: -doubt.score),
        # A flag asks whether to hide, and what went unread is hidden already.
        *(Doubt("note" if flag.hidden else "flag", flag.start, flag.end, detail=flag.reason) for flag in flags),
        *_notes(notes),
    ]


def _low_scores(findings: Iterable[Finding]) -> Iterator[Doubt]:
    """Yield the hidden entities, and the kept persons, that have no confident mention."""
    by_entity = defaultdict(list)
    for finding in findings:
        by_entity[finding.entity].append(finding)
    for entity, mentions in by_entity.items():
        best = max(mentions, key=lambda mention: (mention.source != "link", mention.score))
        if best.score < CONFIDENT and (best.hidden or (best.type == PERSON and best.reason != KEEP)):
            yield Doubt("low score", best.start, best.end, best.score, best.type, entity)


def _near_misses(policy: Policy, assessment: Assessment, findings: Iterable[Finding]) -> Iterator[Doubt]:
    """Return the kept words that had some probability of being a hidden type. Each is given at its first place."""
    doc, scores = assessment.doc, assessment.doc.scores
    closed = SpanSet([*doc.kept, *doc.placeholders])
    found = SpanSet((finding.start, finding.end) for finding in findings)
    first: dict[str, Doubt] = {}
    for kind, probabilities in zip(scores.types, scores.belongs.T, strict=True):
        if kind != PERSON and not hides_everywhere(policy, kind):
            continue
        for index in np.flatnonzero(probabilities >= _NEAR_MISS_OF_NAME).tolist():
            span, form = doc.span(range(index, index + 1)), doc.forms[index]
            start, end = doc.view.original_span(*span)
            probability = round(float(probabilities[index]), 4)
            is_near = probability >= _NEAR_MISS or (kind == PERSON and not doc.is_everyday(index))
            is_open = not (closed.touches(*span) or found.touches(start, end))
            if is_near and is_open and may_be_name(doc, index) and form not in first:
                first[form] = Doubt("near miss", start, end, probability, kind)
    return iter(first.values())


def _notes(notes: Iterable[Note]) -> Iterator[Doubt]:
    """Yield the notes that deserve a look: those marked for checking, pictures, and unread ink once for each page.

    A picture counts even if it was removed, since the file may make no sense without it.
    """
    inks = UNREAD_INK, UNREAD_WORD
    notes = (replace(note, place=note.place.partition(",")[0]) if note.what in inks else note for note in notes)
    relevant = dict.fromkeys(
        note for note in notes if note.check or note.what in inks or "picture" in note.what or "signature" in note.what
    )
    for note in sorted(relevant, key=lambda note: not note.check):
        yield Doubt("note", detail=f"{note.what}: {note.action}", place=note.place)
