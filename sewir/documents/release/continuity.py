"""Makes one document of a huge file's parts: what is hidden in one is hidden in all, under the same replacement."""

import pickle
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import IO

from sewir.documents.release.gathered import Gathered, Value
from sewir.documents.release.names import BOUNDARY, FileName
from sewir.documents.release.outcome import Outcome, PartOutcome, up_to
from sewir.rewrite.ledger import Ledger
from sewir.structure.changes import Change, changed
from sewir.structure.layout import Layout, Segment
from sewir.text.router import Router
from sewir.text.spans import Span
from sewir.values import PERSON, Edit

_GAP = "?"  # in place of what is hidden already: no phrase runs over it


class Continuity:
    """Call `gather` for each part, and then `outcome` for each in the same order.

    The first pass keeps each part's edits in the `spool`, a temporary file that gets none of the part's text. The
    second reads a part again only if something that is hidden elsewhere may stand in it.
    """

    def __init__(
        self, outcome_of_part: Callable[[Ledger, Layout, int], PartOutcome], router: Router, spool: IO[bytes]
    ) -> None:
        self._outcome_of_part, self._spool = outcome_of_part, spool
        self._ledger, self._gathered, self._read_to = Ledger(), Gathered(router), 0

    def gather(self, layout: Layout) -> None:
        """Anonymize a part by itself, and note what it hides."""
        (result, left, _), spans = self._read(layout, ())
        self._gathered.add(values := _values(layout, result.edits, spans))
        if self._tells_persons_apart():
            self._gathered.add_short_forms(values)
        pickle.dump((replace(result, text=""), left, spans), self._spool)

    def outcome(self, layout: Layout) -> Outcome:
        """Return the next part's outcome, given all that the file hides."""
        self._spool.seek(self._read_to)
        result, left, spans = pickle.load(self._spool)
        self._read_to = self._spool.tell()
        own = _values(layout, result.edits, spans)
        missed = self._gathered.found_in(_edited(layout, result.edits, _GAP))
        if self._tells_persons_apart():
            missed += self._gathered.full_names(own)
            self._gathered.add_short_forms(own)
        if not (elsewhere := [value for value in dict.fromkeys(missed) if value not in own]):
            return Outcome(replace(result, text=_edited(layout, result.edits)), left, lambda source: None)
        # The part's own names go along, so that the second reading can't lose one that the first found.
        elsewhere += [value for value in own if value.type == PERSON]
        return up_to(len(layout.text), self._read(layout, elsewhere).outcome)

    def outcome_alone(self, layout: Layout) -> Outcome:
        """Anonymize a text that is no part, such as the file's name, with the file's numbers and pseudonyms."""
        return self._read(layout, ()).outcome

    def mentions_in(self, name: FileName) -> list[Edit]:
        """Return an edit for each mention, in a file's or a folder's name, of what the file hides."""
        if not (values := dict.fromkeys(self._gathered.found_in(name.segment.text))):
            return []
        edits, end = self._read(Layout([name.segment]), values).outcome.result.edits, len(name.segment.text)
        hidden = {edit.entity for edit in edits if edit.start >= end}
        return [edit for edit in edits if edit.end <= end and edit.entity in hidden]

    def _read(self, layout: Layout, elsewhere: Iterable[Value]) -> PartOutcome:
        """Anonymize a text with the values that are hidden `elsewhere` after it, so that it is linked to them."""
        after = [Segment(value.text, type=value.type, is_shown=False) for value in elsewhere]
        both = Layout([*layout.segments, BOUNDARY, *after]) if after else layout
        outcome = self._outcome_of_part(self._ledger, both, len(layout.text))
        self._ledger.forget_originals()
        return outcome

    def _tells_persons_apart(self) -> bool:
        """Whether the style gives numbers or pseudonyms."""
        return bool(self._ledger.numbers or self._ledger.given)


def _values(layout: Layout, edits: Iterable[Edit], spans: Iterable[Span]) -> dict[Value, None]:
    pairs = zip(edits, spans, strict=True)
    return dict.fromkeys(Value(layout.text[start:end], edit.type) for edit, (start, end) in pairs)


def _edited(layout: Layout, edits: Iterable[Edit], replacement: str | None = None) -> str:
    return changed(layout.text, (Change(one.start, one.end, replacement or one.replacement, "") for one in edits))
