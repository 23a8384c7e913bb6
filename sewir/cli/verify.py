"""sewir verify"""

import json
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from sewir.anonymizer import Anonymizer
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
    tell_notes,
)
from sewir.release.audit import Audit, Auditor

_FORMAT = 1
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
        Path | None, typer.Option("--original", metavar="FILE", help="Also search for what is hidden in this file.")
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
        audit = Auditor(releaser, rule).audit(*files)
    if as_json:
        print(json.dumps(_as_object(audit, with_values), ensure_ascii=False))
    else:
        for one in audit.remnants:
            quote = f": {one.value!r}" if with_values and one.value else ""
            print(f"{one.place or 'the file'}: {_MESSAGES[one.cause].format(one.type)}{quote}")
        tell_notes(name_of(source), audit.notes)
        left = sum(one.is_left for one in audit.remnants)
        print(f"{left:,} left to hide" if left else "Nothing was found that the policy would hide.")
    raise typer.Exit(int(not audit.is_clean))


def _as_object(audit: Audit, with_values: bool) -> dict[str, object]:
    findings = [
        {"cause": one.cause, "place": one.place, "type": one.type} | ({"value": one.value} if with_values else {})
        for one in audit.remnants
    ]
    return {"format": _FORMAT, "clean": audit.is_clean, "findings": findings, "notes": list(map(asdict, audit.notes))}
