"""All of a document's dates move by one number of days."""

from functools import cached_property

from sewir.decide.decisions import Decision
from sewir.rewrite.scene import Scene

# Whole weeks, so that weekdays stay right. Back by more than a year and never by about two, so that every part changes.
_OFFSETS = [-days for days in range(406, 1060, 7) if abs(days - 730) > 35]


class Dates:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def shifted(self, decision: Decision) -> str | None:
        if not self._scene.policy.shift_dates or not (dates := self._scene.calendars.alone_in(*decision[:2])):
            return None
        changes = []
        for one in dates:
            if not (fields := self._scene.calendars.shifted(one, self._days)):
                return None
            changes += fields
            if all(one.date):
                self._scene.ledger.dates.setdefault(str((one.ordinal() or 0) + self._days), True)
        return self._scene.spliced(decision.start, decision.end, changes)

    @cached_property
    def _days(self) -> int:
        """If possible, an offset that turns no date into one that the document has. A vault keeps its first."""
        scene = self._scene
        if not scene.ledger.days:
            real = {one.ordinal() or 0 for one in scene.calendars.within(0, len(scene.document.text)) if one.date.month}
            first = scene.draws("days", scene.text).below(len(_OFFSETS))
            offsets = _OFFSETS[first:] + _OFFSETS[:first]
            scene.ledger.days = min(offsets, key=lambda days: sum(count + days in real for count in real))
        return scene.ledger.days
