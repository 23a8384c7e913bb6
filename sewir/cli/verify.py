"""sewir verify"""

import json
from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from sewir.anonymizer import Anonymizer
from sewir.cli.messages import tell_notes, tell_what_is_left
from sewir.cli.options import (
    KeepOption,
    KnowledgeOption,
    KnownOption,
    KOption,
    LanguageOption,
    PacksOption,
    PolicyOption,
    SubjectOption,
    TierOption,
    name_of,
    opened,
    pipeline,
)
from sewir.documents.formats import kinds
from sewir.documents.release.audit import Audit, Auditor
from sewir.documents.release.outcome import Anonymize
from sewir.documents.release.releaser import OpenedFile, Releaser
from sewir.documents.verify.pairing import ReleasePair
from sewir.pipeline import Pipeline
from sewir.structure.layout import Layout

_FORMAT = 1
_ADVICE = "Check --original, and give the --policy and --known that the file was made with."
_NOTHING = "Nothing was found that the policy would hide."
_IN_PART = "Part of the file was not read: look at it. The rest has no more that the policy would hide."
_SCANNED = (kinds.PDF, kinds.PNG, kinds.JPEG, kinds.TIFF)
_MESSAGES = {
    "found": "{} is still there",
    "covered": "{} under a black box can still be copied",
    "survivor": "{} of the original survives",
    "unread": "{} that the policy would remove",
    "new": "{} is not the original's, and is taken for invented",
    "doubtful": "{} is doubtful, and is not counted: look at it",
}


def verify(
    source: Annotated[Path, typer.Argument(metavar="FILE", help="A document, or - for standard input.")],
    policy: PolicyOption = "default",
    original: Annotated[
        Path | None,
        typer.Option(
            "--original", metavar="FILE", help="What FILE was made from. Also search for what is hidden in it."
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object.")] = False,
    with_values: Annotated[bool, typer.Option("--values", help="Quote what is found.")] = False,
    language: LanguageOption = "auto",
    tier: TierOption = "fast",
    known: KnownOption = None,
    keep: KeepOption = None,
    subject: SubjectOption = None,
    knowledge: KnowledgeOption = None,
    k: KOption = None,
    packs: PacksOption = None,
) -> None:
    """Search any file for what a policy would still hide, and for text under black boxes. Exit 0 if there is none."""
    anonymizer = Anonymizer(policy, None, language, tier, knowledge=knowledge, k=k, packs=packs or ())
    releaser, rule = pipeline(anonymizer, known, keep, subject)
    with ExitStack() as stack:
        files = [stack.enter_context(opened(releaser, path)) for path in (source, original) if path]
        audit, mismatch = _audited(anonymizer.pipeline, rule, *files)
    is_clean = audit.is_clean and not mismatch
    if as_json:
        verdict = {"format": _FORMAT, "clean": is_clean, "all_read": audit.is_whole, "mismatch": mismatch}
        print(json.dumps(verdict | _as_object(audit, with_values), ensure_ascii=False))
    else:
        for one in audit.remnants:
            quote = f": {one.value!r}" if with_values and one.value else ""
            print(f"{one.place or 'the file'}: {_MESSAGES[one.cause].format(one.type)}{quote}")
        tell_notes(name_of(source), audit.notes)
        left = sum(one.is_left for one in audit.remnants)
        if left or not mismatch:
            print(f"{left:,} left to hide" if left else _NOTHING if audit.is_whole else _IN_PART)
        if mismatch:
            print(f"The files don't belong together: {mismatch}. {_ADVICE}")
    tell_what_is_left(anonymizer.pipeline.policy)
    raise typer.Exit(int(not is_clean))


def _audited(
    pipeline: Pipeline, rule: Anonymize, file: OpenedFile, original: OpenedFile | None = None
) -> tuple[Audit, str | None]:
    """What is left in the file, and why it is no release of the original. Then nothing is taken for invented."""
    audit = Auditor(Releaser(pipeline), rule).audit(file, original)
    if not original:
        return audit, None
    before, after = Layout(original.source.segments), Layout(file.source.segments)
    removed = [(edit.start, edit.end) for edit in rule(before).result.edits]
    if file.kind.written is not original.kind.written:  # --to txt gives only what is shown
        removed += [before.span(index) for index, segment in enumerate(before.segments) if not segment.is_shown]
    pair = ReleasePair(before.text, removed, after.text, pipeline.placeholder, pipeline.router)
    new = {(one.type, one.value) for one in audit.remnants if one.cause == "new"}
    if mismatch := pair.mismatch(new, is_scanned=file.kind in _SCANNED):
        remnants = [replace(one, cause="found") if one.cause == "new" else one for one in audit.remnants]
        audit = audit._replace(remnants=remnants)
    return audit, mismatch


def _as_object(audit: Audit, with_values: bool) -> dict[str, object]:
    findings = [
        {"cause": one.cause, "place": one.place, "type": one.type} | ({"value": one.value} if with_values else {})
        for one in audit.remnants
    ]
    return {"findings": findings, "notes": list(map(asdict, audit.notes))}
