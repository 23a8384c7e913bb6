"""The style pseudonym, which invents a value of the same kind, script and shape."""

from collections.abc import Callable
from functools import cached_property

from sewir.policy.doubtful import doubtful_persons
from sewir.policy.styles import Style
from sewir.rewrite.context import Replacement, RewriteContext
from sewir.rewrite.grammar import without_article
from sewir.rewrite.pseudonyms.identifiers import InternetPseudonyms, NumberPseudonyms
from sewir.rewrite.pseudonyms.names import NamePseudonyms
from sewir.rewrite.pseudonyms.places import PlacePseudonyms
from sewir.text.gazetteer import gazetteer_of
from sewir.text.layers import Decision
from sewir.values import AGE, DATE_OF_BIRTH, DATE_TIME, LOCATION, NRP, ORGANIZATION, PERSON, UNKNOWN_SCRIPT


class Pseudonymizer:
    """Invents the values of one document, each by the method for its type."""

    def __init__(self, context: RewriteContext) -> None:
        self._context, self._names = context, NamePseudonyms(context)
        dates, numbers, places = DateShifter(context), NumberPseudonyms(context), PlacePseudonyms(context)
        internet = InternetPseudonyms(context, self._names)
        self._doubtful, self._code = doubtful_persons(context.doc), numbers.code
        self._inventors: dict[str, Callable[[Decision], str | None]] = {
            LOCATION: places.place,
            ORGANIZATION: places.organization,
            "STREET_ADDRESS": places.address,
            DATE_TIME: dates.shifted,
            DATE_OF_BIRTH: dates.shifted,
            AGE: numbers.age,
            "QUANTITY": numbers.amount,
            "PHONE_NUMBER": numbers.phone,
            "EMAIL_ADDRESS": internet.email,
            "USERNAME": internet.username,
            "URL": internet.url,
            "IP_ADDRESS": internet.ip_address,
            **dict.fromkeys((NRP, "DEMOGRAPHIC", UNKNOWN_SCRIPT), lambda decision: None),
        }

    def __call__(self, decision: Decision, style: Style) -> Replacement | None:
        """Return a decision's pseudonym, or None if none can be invented or its name may be no name at all."""
        if decision.type == PERSON:
            return None if decision.entity in self._doubtful else self._names.pseudonym(decision)
        if not (text := self._inventors.get(decision.type, self._code)(decision)):
            return None
        context = self._context
        context.record_invention(text, context.original(decision.start, decision.end))
        draft = Replacement(decision.start, decision.end, text, is_prose=True)
        is_bare_name = decision.type == LOCATION and gazetteer_of(tuple(context.router.packs)).find(text.split())
        return without_article(context, draft, context.pack_of(decision)) if is_bare_name else draft


# Whole weeks, so that weekdays stay right. Back by more than a year and never by about two, so that every part changes.
_OFFSETS = [-days for days in range(406, 1060, 7) if abs(days - 730) > 35]


class DateShifter:
    """Moves all dates of a document back by one number of days."""

    def __init__(self, context: RewriteContext) -> None:
        self._context = context

    def shifted(self, decision: Decision) -> str | None:
        """Return a decision's text with its dates moved, or None if some of its words can't be."""
        if not self._context.policy.shift_dates or not (dates := self._context.dates.alone_in(*decision[:2])):
            return None
        changes = []
        for found in dates:
            if not (fields := self._context.dates.shifted(found, self._days)):
                return None
            changes += fields
            if all(found.date):
                self._context.ledger.dates.setdefault(str((found.ordinal() or 0) + self._days), True)
        return self._context.spliced(decision.start, decision.end, changes)

    @cached_property
    def _days(self) -> int:
        """The offset. If possible, it turns no date into one that the document has. A vault keeps its first."""
        context = self._context
        if not context.ledger.days:
            real = {
                found.ordinal() or 0 for found in context.dates.within(0, len(context.doc.text)) if found.date.month
            }
            first = context.random("days", context.doc.layout.text).below(len(_OFFSETS))
            offsets = _OFFSETS[first:] + _OFFSETS[:first]
            context.ledger.days = min(offsets, key=lambda days: sum(count + days in real for count in real))
        return context.ledger.days
