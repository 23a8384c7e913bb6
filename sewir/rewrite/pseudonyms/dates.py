"""All of a document's dates move by one number of days."""

from functools import cached_property

from sewir.rewrite.context import RewriteContext
from sewir.text.layers import Decision

# Whole weeks, so that weekdays stay right. Back by more than a year and never by about two, so that every part changes.
_OFFSETS = [-days for days in range(406, 1060, 7) if abs(days - 730) > 35]


class Dates:
    def __init__(self, context: RewriteContext) -> None:
        self._context = context

    def shifted(self, decision: Decision) -> str | None:
        if not self._context.policy.shift_dates or not (dates := self._context.calendars.alone_in(*decision[:2])):
            return None
        changes = []
        for one in dates:
            if not (fields := self._context.calendars.shifted(one, self._days)):
                return None
            changes += fields
            if all(one.date):
                self._context.ledger.dates.setdefault(str((one.ordinal() or 0) + self._days), True)
        return self._context.spliced(decision.start, decision.end, changes)

    @cached_property
    def _days(self) -> int:
        """If possible, an offset that turns no date into one that the document has. A vault keeps its first."""
        context = self._context
        if not context.ledger.days:
            real = {one.ordinal() or 0 for one in context.calendars.within(0, len(context.doc.text)) if one.date.month}
            first = context.draws("days", context.doc.layout.text).below(len(_OFFSETS))
            offsets = _OFFSETS[first:] + _OFFSETS[:first]
            context.ledger.days = min(offsets, key=lambda days: sum(count + days in real for count in real))
        return context.ledger.days
