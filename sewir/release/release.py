"""Writes a file anew in its own format."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from sewir.decide.policy import Policy
from sewir.detect.mention import Span
from sewir.errors import InputError
from sewir.formats.files import write_whole
from sewir.formats.layout import Layout
from sewir.formats.registry import open_inner, open_source
from sewir.formats.source import Change, Reading, Source
from sewir.formats.text import TextFile, decode
from sewir.route.router import Router
from sewir.values import Result
from sewir.verify.residue import verify


class Outcome(NamedTuple):
    result: Result
    """With the layout's offsets. No edit crosses from one segment into the next."""
    left: list[Span]
    """What stays on purpose."""
    commit: Callable[[], None]
    """To be called once the output has passed its check, and before it is named or printed."""


class Releaser:
    def __init__(self, policy: Policy, router: Router) -> None:
        self._policy, self._router = policy, router

    def open(self, stream: BinaryIO, file_name: str, name: str) -> Source:
        policy = self._policy
        options = policy.pictures, policy.objects, policy.poor_scans, policy.json_fields
        return open_source(stream, file_name, Reading(name, open_inner, self._is_legible, *options))

    def release(self, source: Source, target: Path, anonymize: Callable[[Layout], Outcome]) -> Result:
        layout = Layout(source.segments)
        result, left, commit = anonymize(layout)

        def check(draft: Path) -> None:
            if isinstance(source, TextFile):
                verify(decode(draft.read_bytes(), str(target)).text, layout.text, result, left, self._router)
            commit()

        write_whole(target, partial(source.write, changes_of(layout, result)), check)
        return replace(result, notes=tuple(source.notes))

    def _is_legible(self, text: str) -> bool:
        try:
            return not self._router.route(text).noise
        except InputError:
            return False


def changes_of(layout: Layout, result: Result) -> list[list[Change]]:
    changes: list[list[Change]] = [[] for _ in layout.segments]
    numbers: dict[str, dict[int, int]] = {}
    for edit in result.edits:
        index, of_type = layout.index_at(edit.start), numbers.setdefault(edit.type, {})
        token, start = f"[{edit.type}_{of_type.setdefault(edit.entity, len(of_type) + 1)}]", layout.starts[index]
        changes[index].append(Change(edit.start - start, edit.end - start, edit.replacement, token))
    return changes
