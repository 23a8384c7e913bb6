"""Undoes an anonymization: exactly for an untouched output, and replacement by replacement for any other text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from sewir.errors import InputError, VaultError
from sewir.keys import Key, required
from sewir.rewrite.styles.placeholders import OPENING
from sewir.structure.changes import Change, changed
from sewir.structure.layout import MOST_CHARACTERS, Layout
from sewir.text.router import Router
from sewir.text.spans import SpanSet
from sewir.values import Restoration, Unmatched
from sewir.vault.contents import UndoRecord, VaultContents
from sewir.vault.matching import SEVERAL, UNREADABLE, ReplacementFinder
from sewir.vault.vault import Vault


class RestoredLayout(NamedTuple):
    restoration: Restoration
    """With the layout's offsets."""
    changes: list[list[Change]]
    record: UndoRecord | None
    """The one that was undone, if the restoration is exact."""


class Restorer:
    def __init__(self, key: Key | None, router: Router, placeholder: regex.Pattern[str]) -> None:
        self._key, self._router, self._placeholder = key, router, placeholder

    def restore(self, layout: Layout, vault: Vault | None) -> RestoredLayout:
        """With no vault, only what the style `encrypt` wrote."""
        if len(layout.text) > MOST_CHARACTERS:
            raise InputError(f"the text is longer than {MOST_CHARACTERS:,} characters: split it")
        if vault is None:
            if OPENING not in layout.text:
                raise VaultError("name the vault: without one, only the style encrypt can be restored")
            required(self._key, "the style encrypt")
        with (vault or Vault())._reading(self._key) as contents:
            undoing = self._undoing(layout, contents)
        if not undoing.restoration.restored and any(one.reason == UNREADABLE for one in undoing.restoration.unmatched):
            raise VaultError("the encrypted values were made with another key, or have been changed")
        return undoing

    def _undoing(self, layout: Layout, contents: VaultContents) -> RestoredLayout:
        shown = [index for index, segment in enumerate(layout.segments) if segment.is_shown]
        records = contents.records_of([layout.segments[index].text for index in shown])
        is_exact = len(records) == 1
        changes: list[list[Change]] = [[] for _ in layout.segments]
        unmatched: list[Unmatched] = []
        if not is_exact or len(shown) < len(layout.segments):
            for index, change in self._matched(layout, contents, unmatched):
                changes[index].append(change)
        if is_exact:
            unmatched = [one for one in unmatched if not layout.segments[layout.index_at(one.start)].is_shown]
            for index, undo in zip(shown, records[0]["undo"], strict=True):
                changes[index] = [Change(start, end, original, original) for start, end, original in undo]
        elif records:
            unmatched = sorted(
                [*unmatched, *_disputed(layout, shown, records[-1], changes, unmatched)], key=lambda one: one.start
            )
        text = Layout.of(changed(one.text, own) for one, own in zip(layout.segments, changes, strict=True)).text
        count = sum(bool(change.replacement) for own in changes for change in own)
        return RestoredLayout(
            Restoration(text, count, tuple(unmatched), is_exact), changes, records[0] if is_exact else None
        )

    def _matched(
        self, layout: Layout, contents: VaultContents, unmatched: list[Unmatched]
    ) -> Iterator[tuple[int, Change]]:
        matcher = ReplacementFinder(layout.text, contents.ledger, self._key, self._router, self._placeholder)
        for match in matcher.matches():
            start, end = matcher.view.original_span(match.start, match.end)
            first, last = layout.span(index := layout.index_at(start))
            if match.original is None or end > last:
                unmatched.append(
                    Unmatched(start, end, layout.text[start:end], match.reason or "runs into the next part")
                )
            else:
                yield index, Change(start - first, end - first, match.original, match.original)


def _disputed(
    layout: Layout,
    shown: Sequence[int],
    record: UndoRecord,
    changes: Sequence[Sequence[Change]],
    listed: Sequence[Unmatched],
) -> Iterator[Unmatched]:
    """Several inputs had this output. These are the replacements that matching neither undid nor listed."""
    settled = SpanSet(
        [
            *((one.start, one.end) for one in listed),
            *(
                (first + one.start, first + one.end)
                for first, own in zip(layout.starts, changes, strict=True)
                for one in own
            ),
        ]
    )
    for index, undo in zip(shown, record["undo"], strict=True):
        for start, end in ((layout.starts[index] + start, layout.starts[index] + end) for start, end, _ in undo):
            if not settled.touches(start, end):
                yield Unmatched(start, end, layout.text[start:end], SEVERAL)
