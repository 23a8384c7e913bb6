"""What the pipeline gives for a file's segments."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sewir.documents.formats.source import Source
from sewir.documents.formats.text import TextFile
from sewir.link.given import GivenValues
from sewir.pipeline import Pipeline
from sewir.rewrite.ledger import Ledger
from sewir.structure.changes import changes_of
from sewir.structure.layout import Layout
from sewir.text.doc import Doc
from sewir.text.spans import Span
from sewir.values import Edit, Result
from sewir.vault.vault import Vault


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


def up_to(end: int, outcome: Outcome) -> Outcome:
    """The outcome for the segments before an offset."""
    result = outcome.result
    edits = tuple(edit for edit in result.edits if edit.end <= end)
    text = result.text[: end + (edits[-1].output_end - edits[-1].end if edits else 0)]
    flags = tuple(replace(flag, end=min(flag.end, end)) for flag in result.flags if flag.start < end)
    left = [(start, min(stop, end)) for start, stop in outcome.left if start < end]
    return outcome._replace(result=replace(result, text=text, edits=edits, flags=flags), left=left)


def outcome_of(pipeline: Pipeline, given: GivenValues, vault: Vault | None, layout: Layout) -> Outcome:
    """Anonymize a file's segments. Replacements go into the vault at once, since another process may be next."""
    [doc] = pipeline.run([layout], given)
    with vault._writing(pipeline.key) if vault else nullcontext() as contents:
        result = pipeline.rewrite(doc, contents.ledger if contents else None)

    def commit(source: Source) -> None:
        if vault:
            shown = [pair for pair in zip(layout.segments, changes_of(layout, result), strict=True) if pair[0].is_shown]
            saved_as = (source.encoding, source.mark.hex()) if isinstance(source, TextFile) else None
            with vault._writing(pipeline.key) as contents:
                contents.record([segment.text for segment, _ in shown], [changes for _, changes in shown], saved_as)

    return Outcome(result, _left_on_purpose(doc, result), commit)


def outcome_of_part(pipeline: Pipeline, given: GivenValues, ledger: Ledger, layout: Layout, end: int) -> PartOutcome:
    """Anonymize a part of a file. The `ledger` has what the other parts were given.

    The part may `end` before the layout does. The segments after it hold values that are hidden in other parts.
    """
    [doc] = pipeline.run([layout], given, hidden_from=end)
    result = pipeline.rewrite(doc, ledger)
    values = [doc.view.original_span(decision.start, decision.end) for decision in doc.decisions]
    return PartOutcome(Outcome(result, _left_on_purpose(doc, result), lambda source: None), values)


def _left_on_purpose(doc: Doc, result: Result) -> list[Span]:
    hidden = {edit.entity for edit in result.edits}
    spans = [(mention.start, mention.end) for mention, entity, _ in doc.links if entity not in hidden]
    return [doc.view.original_span(*span) for span in (*spans, *doc.kept, *doc.protected, *doc.placeholders)]


@dataclass(slots=True)
class EditCounts:
    mentions: Counter[str] = field(default_factory=Counter)
    entities: Counter[str] = field(default_factory=Counter)
    """By type. In a file that is read in parts, one entity counts in each."""
    reasons: Counter[str] = field(default_factory=Counter)

    def add(self, edits: Iterable[Edit]) -> "EditCounts":
        edits = list(edits)
        self.mentions.update(edit.type for edit in edits)
        self.entities.update(kind for kind, _ in {(edit.type, edit.entity) for edit in edits})
        self.reasons.update(edit.reason for edit in edits)
        return self
