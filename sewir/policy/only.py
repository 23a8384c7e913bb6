"""Narrows a policy to the people whom `only` names: they and what belongs to them go, and everyone else stays."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum

from sewir.link.codes import RecordFinder
from sewir.link.given import HIDING_ROLES, KEEP
from sewir.policy.cues import WHOLE_WORD, cue_pattern
from sewir.policy.policy import Policy, hides_if_sensitive, own_types
from sewir.text.doc import Doc
from sewir.text.layers import Link, Verdict
from sewir.text.spans import Span
from sewir.values import (
    ADDRESSES_WITH_NAMES,
    CASE_NUMBER,
    CODE,
    CONTACT_TYPES,
    DATE_OF_BIRTH,
    ORGANIZATION,
    PERSON,
    PHONE_NUMBER,
    UNKNOWN_SCRIPT,
)

_PERSONAL_TYPES = (*CONTACT_TYPES, *ADDRESSES_WITH_NAMES, "IP_ADDRESS", DATE_OF_BIRTH, CASE_NUMBER, CODE)
_OFFICE_TYPES = (PHONE_NUMBER, "EMAIL_ADDRESS", "URL", "STREET_ADDRESS")
_STAYS = Verdict(False, "not protected")
_REACH = 600  # characters
_MOST_PERSONS = 100


class _Owner(IntEnum):
    """Whose a value is. Of its mentions, the highest counts."""

    UNKNOWN = 0
    OTHER = 1
    UNSURE = 2
    """A protected person or someone else."""
    PROTECTED = 3


_DETAILS = {
    _Owner.UNKNOWN: "owner unknown",
    _Owner.UNSURE: "may be a protected person's",
    _Owner.PROTECTED: "a protected person's",
}


def narrowed_verdicts(policy: Policy, doc: Doc) -> list[Verdict]:
    """Return the verdicts of a document for which `only` was given, from those that the policy has for everyone."""
    owners, personal = _OwnerFinder(doc), {*_PERSONAL_TYPES, *own_types(policy)}
    by_entity: dict[int, _Owner] = {}
    for link in doc.links:
        if link.mention.type in personal:
            by_entity[link.entity] = max(owners.of_value(link), by_entity.get(link.entity, _Owner.UNKNOWN))

    def narrowed(link: Link, verdict: Verdict) -> Verdict:
        kind = link.mention.type
        if verdict.reason in (*HIDING_ROLES, KEEP, "kept column") or kind == UNKNOWN_SCRIPT:
            return verdict
        if kind == PERSON:
            return _STAYS
        if link.mention.source == "list":  # the policy names this very value
            return verdict
        if kind not in personal:
            # A verdict with a detail comes from the story network, which has already asked whose the value is.
            return verdict if not verdict.hide or verdict.detail or owners.is_about_protected(link) else _STAYS
        if (owner := by_entity[link.entity]) is _Owner.OTHER:
            return _STAYS
        if not verdict.hide and hides_if_sensitive(policy, kind):
            verdict = Verdict(True, "type")
        return verdict._replace(detail=_DETAILS[owner]) if verdict.hide else verdict

    return list(map(narrowed, doc.links, doc.verdicts))


class _OwnerFinder:
    """Tells whose a value is, by the persons in its sentence, its row or its form."""

    def __init__(self, doc: Doc) -> None:
        self._doc, self._records = doc, RecordFinder(doc)
        named = {entity for entity, roles in doc.roles.items() if not roles.isdisjoint(HIDING_ROLES)}
        rival_sets = {rivals for link in doc.links for rivals in link.rivals}
        self._with_named = {rivals for rivals in rival_sets if not named.isdisjoint(rivals)}
        # Each list has the offsets at which mentions start.
        self._persons, self._protected, self._by_type = list[int](), list[int](), defaultdict[str, list[int]](list)
        self._types_after: dict[int, set[str]] = {}
        """For each person's mention, the types that follow before the next person."""
        for mention, entity, rivals in doc.links:
            self._by_type[mention.type].append(mention.start)
            if mention.type == PERSON or entity in named:
                self._persons.append(mention.start)
                self._types_after[mention.start] = set()
                if entity in named or not self._with_named.isdisjoint(rivals):
                    self._protected.append(mention.start)
            elif self._persons:
                self._types_after[self._persons[-1]].add(mention.type)

    def of_value(self, link: Link) -> _Owner:
        """Tell whose a contact detail, a code or a birth date is."""
        start, kind = link.mention.start, link.mention.type
        record = next((span for span in self._records_of(link) if _within(self._persons, span)), (0, 0))
        persons, protected = _within(self._persons, record), _within(self._protected, record)
        if self._is_said_by_protected(start) or (persons and persons == protected):
            return _Owner.PROTECTED
        if kind in ADDRESSES_WITH_NAMES and link.rivals and not self._has_possessive(start):
            return _Owner.OTHER if self._with_named.isdisjoint(link.rivals) else _Owner.PROTECTED
        if protected:
            leads = _within(self._by_type[kind], (record[0], persons[0]))
            return _Owner.UNSURE if leads else self._owner_in_list(link, protected)
        sentence, earlier = self._sentence(start), _within(self._protected, (0, start), most=1)
        if earlier and self._has_possessive(start):
            # "Dr Ashby said that her number is" may speak of anyone named before.
            return _Owner.UNSURE if _within(self._persons, sentence) else self._owner_in_list(link, earlier)
        if persons and not self._doc.turn_in(start, start + 1):  # a speaker may repeat another's number
            return _Owner.OTHER
        if _within(self._protected, recent := (start - _REACH, start)):
            return _Owner.UNSURE
        is_of_office = kind in _OFFICE_TYPES and _within(self._by_type[ORGANIZATION], sentence)
        return _Owner.OTHER if is_of_office or (_within(self._persons, recent) and not earlier) else _Owner.UNKNOWN

    def is_about_protected(self, link: Link) -> bool:
        """Tell whether a mention's row or sentence names a protected person, or goes on about one."""
        start = link.mention.start
        if (row := self._records.row_around(start)) and _within(self._persons, row):
            return bool(_within(self._protected, row))
        if self._is_said_by_protected(start) or _within(self._protected, sentence := self._sentence(start)):
            return True
        if _within(self._persons, sentence) and not self._has_possessive(start):
            return False
        before = _within(self._persons, (start - _REACH, sentence[0]), most=1)
        return bool(before and _within(self._protected, self._sentence(before[0])))

    def _owner_in_list(self, link: Link, protected: Sequence[int]) -> _Owner:
        """Tell the owner among several persons. That is sure only if each protected one has such a value."""
        start, kind = link.mention.start, link.mention.type
        if any(kind not in self._types_after[person] for person in protected):
            return _Owner.UNSURE
        last_named = _within(self._persons, (0, start), most=1)
        return _Owner.PROTECTED if last_named == _within(self._protected, (0, start), most=1) else _Owner.OTHER

    def _records_of(self, link: Link) -> Iterator[Span]:
        start, end = link.mention[:2]
        if row := self._records.row_around(start):
            yield row
        yield from self._records.around(start, end, is_telling=False)

    def _is_said_by_protected(self, offset: int) -> bool:
        turn = self._doc.turn_in(offset, offset + 1)
        return bool(turn and _within(self._protected, turn.speaker))

    def _has_possessive(self, offset: int) -> bool:
        """Tell whether a word such as "her" stands before an offset in its sentence, with no name between."""
        doc = self._doc
        start = max(self._sentence(offset)[0], offset - _REACH, *_within(self._persons, (0, offset), most=1))
        pack = doc.sentence_packs[doc.sentence_at(offset)]
        return bool(cue_pattern(pack, pack.word_lists.possessives, WHOLE_WORD).search(doc.text, start, offset))

    def _sentence(self, offset: int) -> Span:
        return self._doc.span(self._doc.sentences[self._doc.sentence_at(offset)])


def _within(starts: list[int], span: Span, *, most: int = _MOST_PERSONS) -> list[int]:
    """Return the last so many of some sorted offsets that lie in a span."""
    stop = bisect_left(starts, span[1])
    return starts[max(bisect_left(starts, span[0]), stop - most) : stop]
