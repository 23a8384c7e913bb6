"""What the pipeline gives for a file's segments."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from sewir.detect.mention import Span
from sewir.formats.layout import Layout
from sewir.formats.source import Change, Source, changed
from sewir.values import Edit, Flag, Result


class Outcome(NamedTuple):
    result: Result
    """With the layout's offsets. No edit crosses from one segment into the next."""
    left: list[Span]
    """What stays on purpose."""
    commit: Callable[[Source], None]
    """To be called once the output has passed its check, and before it is named or printed."""


class PartOutcome(NamedTuple):
    """The outcome for a part of a huge file."""

    outcome: Outcome
    values: list[Span]
    """For each edit, the value alone: an edit may also take in a title, an article or a suffix."""


Anonymize = Callable[[Layout], Outcome]
"""An outcome that is only looked at, such as one for a file's name, is never committed."""


def changes_of(layout: Layout, result: Result) -> list[list[Change]]:
    changes: list[list[Change]] = [[] for _ in layout.segments]
    numbers: dict[str, dict[int, int]] = {}
    for edit in result.edits:
        index, of_type = layout.index_at(edit.start), numbers.setdefault(edit.type, {})
        token, start = f"[{edit.type}_{of_type.setdefault(edit.entity, len(of_type) + 1)}]", layout.starts[index]
        changes[index].append(Change(edit.start - start, edit.end - start, edit.replacement, token))
    return changes


def up_to(end: int, outcome: Outcome) -> Outcome:
    """The outcome for the segments before an offset."""
    result = outcome.result
    edits = tuple(edit for edit in result.edits if edit.end <= end)
    text = result.text[: end + (edits[-1].output_end - edits[-1].end if edits else 0)]
    flags = tuple(replace(flag, end=min(flag.end, end)) for flag in result.flags if flag.start < end)
    left = [(start, min(stop, end)) for start, stop in outcome.left if start < end]
    return outcome._replace(result=replace(result, text=text, edits=edits, flags=flags), left=left)


def apart(layout: Layout, result: Result) -> list[Result]:
    """A result for each segment, with that segment's offsets."""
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
            flags[index].append(Flag(start - first, end - first, flag.reason))
    parts = zip(layout.segments, changes_of(layout, result), edits, flags, strict=True)
    return [
        replace(result, text=changed(segment.text, changes), edits=tuple(own), flags=tuple(marked))
        for segment, changes, own, marked in parts
    ]
