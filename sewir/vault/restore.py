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
    """A restored document, with the changes to each of its segments."""

    restoration: Restoration
    """Its offsets are those of the layout."""
    changes: list[list[Change]]
    record: UndoRecord | None
    """The record that was undone, if the restoration is exact."""


class Restorer:
    """Puts the original values back into anonymized documents."""

    def __init__(self, key: Key | None, router: Router, placeholder: regex.Pattern[str]) -> None:
        self._key, self._router, self._placeholder = key, router, placeholder

    def restore(self, layout: Layout, vault: Vault | None) -> RestoredLayout:
        """Restore a document from a vault. Without one, only what the style `encrypt` wrote is restored."""
        if len(layout.text) > MOST_CHARACTERS:
            raise InputError(f"the text is longer than {MOST_CHARACTERS:,} characters: split it")
        if vault is None:
            if OPENING not in layout.text:
                raise VaultError("name the vault: without one, only the style encrypt can be restored")
            required(self._key, "the style encrypt")
        with (vault or Vault())._reading(self._key) as contents:
            restored = self._restored(layout, contents)
        if not restored.restoration.restored and any(
            item.reason == UNREADABLE for item in restored.restoration.unmatched
        ):
            raise VaultError("the encrypted values were made with another key, or have been changed")
        return restored

    def _restored(self, layout: Layout, contents: VaultContents) -> RestoredLayout:
        shown = [index for index, segment in enumerate(layout.segments) if segment.is_shown]
        records = contents.records_of([layout.segments[index].text for index in shown])
        is_exact = len(records) == 1
        changes: list[list[Change]] = [[] for _ in layout.segments]
        unmatched: list[Unmatched] = []
        if not is_exact or len(shown) < len(layout.segments):
            for index, change in self._matched(layout, contents, unmatched):
                changes[index].append(change)
        if is_exact:
            unmatched = [item for item in unmatched if not layout.segments[layout.index_at(item.start)].is_shown]
            for index, undo in zip(shown, records[0]["undo"], strict=True):
                changes[index] = [Change(start, end, original, original) for start, end, original in undo]
        elif records:
            unmatched += list(_ambiguous(layout, shown, records[-1], changes, unmatched))
            unmatched.sort(key=lambda item: item.start)
        text = Layout.of(changed(segment.text, own) for segment, own in zip(layout.segments, changes, strict=True)).text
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


def _ambiguous(
    layout: Layout,
    shown: Sequence[int],
    record: UndoRecord,
    changes: Sequence[Sequence[Change]],
    listed: Sequence[Unmatched],
) -> Iterator[Unmatched]:
    """Yield the replacements that were neither undone nor listed, in an output that several inputs had."""
    pairs = zip(layout.starts, changes, strict=True)
    undone = [(first + change.start, first + change.end) for first, own in pairs for change in own]
    settled = SpanSet([*undone, *((item.start, item.end) for item in listed)])
    for index, undo in zip(shown, record["undo"], strict=True):
        for start, end in ((layout.starts[index] + start, layout.starts[index] + end) for start, end, _ in undo):
            if not settled.touches(start, end):
                yield Unmatched(start, end, layout.text[start:end], SEVERAL)
