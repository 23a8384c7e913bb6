"""Divides the edits of a layout's text among its segments."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from sewir.structure.layout import Layout
from sewir.values import Edit, Flag, Result


class Change(NamedTuple):
    """An edit, with offsets that count from the start of its segment."""

    start: int
    end: int
    replacement: str
    token: str
    """The same entity in ASCII, for a place that can't hold the replacement's letters: `[PERSON_1]`."""

    @property
    def identifier(self) -> str:
        """The token as a name that a tag, an id or a selector can hold: `person_1`."""
        return self.token.strip("[]").lower()


Changes = Sequence[Sequence[Change]]
"""The changes of each segment, sorted and disjoint."""


def changed(text: str, changes: Iterable[Change]) -> str:
    """Return a text with its sorted and disjoint changes applied."""
    pieces, position = [], 0
    for change in changes:
        pieces += [text[position : change.start], change.replacement]
        position = change.end
    return "".join(pieces) + text[position:]


def changes_of(layout: Layout, result: Result) -> list[Sequence[Change]]:
    """Return the edits of a result as the changes of each segment."""
    changes: list[Sequence[Change]] = [()] * len(layout.segments)
    tokens: dict[str, dict[int, str]] = defaultdict(dict)
    for index, edits in groupby(result.edits, lambda edit: layout.index_at(edit.start)):
        start, own = layout.starts[index], []
        for edit in edits:
            if edit.entity not in (of_type := tokens[edit.type]):
                of_type[edit.entity] = f"[{edit.type}_{len(of_type) + 1}]"
            own.append(Change(edit.start - start, edit.end - start, edit.replacement, of_type[edit.entity]))
        changes[index] = own
    return changes


def results_by_segment(layout: Layout, result: Result) -> list[Result]:
    """Return a result for each segment, with that segment's offsets."""
    edits: list[list[Edit]] = [[] for _ in layout.segments]
    flags: list[list[Flag]] = [[] for _ in layout.segments]
    for edit in result.edits:
        own, first = edits[index := layout.index_at(edit.start)], layout.starts[index]
        start = edit.start - first
        output = start + (own[-1].output_end - own[-1].end if own else 0)
        size = len(edit.replacement)
        own.append(replace(edit, start=start, end=edit.end - first, output_start=output, output_end=output + size))
    for flag in result.flags:
        for start, end in layout.pieces(flag.start, flag.end):
            first = layout.starts[index := layout.index_at(start)]
            flags[index].append(replace(flag, start=start - first, end=end - first))
    parts = zip(layout.segments, changes_of(layout, result), edits, flags, strict=True)
    return [
        replace(result, text=changed(segment.text, changes), edits=tuple(own), flags=tuple(marked))
        for segment, changes, own, marked in parts
    ]
