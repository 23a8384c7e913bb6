"""The command `sewir verify`."""

import json
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from sewir.anonymizer import Anonymizer
from sewir.cli.messages import print_message, print_notes, print_policy_gaps
from sewir.cli.options import (
    KeepOption,
    KnowledgeOption,
    KnownOption,
    KOption,
    LanguageOption,
    OnlyOption,
    PacksOption,
    PolicyOption,
    SubjectOption,
    TierOption,
    label_of,
    open_input,
    read_lists,
)
from sewir.documents.release.audit import Audit, Auditor
from sewir.documents.release.releaser import Releaser

_FORMAT = 1
_ADVICE = "Check --original, and give the --policy and --known that the file was made with."
_NOTHING = "Nothing was found that the policy would hide."
_IN_PART = "Part of the file was not read: look at it. The rest has no more that the policy would hide."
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
    only: OnlyOption = None,
    knowledge: KnowledgeOption = None,
    k: KOption = None,
    packs: PacksOption = None,
) -> None:
    """Search any file for what a policy would still hide, and for text under black boxes. Exit 0 if there is none."""
    pipeline = Anonymizer(policy, None, language, tier, knowledge=knowledge, k=k, packs=packs or ()).pipeline
    releaser = Releaser(pipeline, pipeline.given(*read_lists(known, keep, subject, only)))
    with ExitStack() as stack:
        files = [releaser.read(stack.enter_context(open_input(path))) for path in (source, original) if path]
        audit = Auditor(releaser).audit(*files)
    if original:
        releaser.given.require_only(label_of(original))
    if as_json:
        print(json.dumps(_as_object(audit, with_values=with_values), ensure_ascii=False))
    else:
        _print_audit(audit, label_of(source), with_values=with_values)
    if not only:
        print_policy_gaps(pipeline.policy)
    elif not original and releaser.given.lacks_only():
        print_message("check this (a misspelt --only name is not found either: --original FILE checks the spelling)")
    raise typer.Exit(int(not audit.is_clean))


def _print_audit(audit: Audit, label: str, *, with_values: bool) -> None:
    for finding in audit.findings:
        quote = f": {finding.value!r}" if with_values and finding.value else ""
        print(f"{finding.place or 'the file'}: {_MESSAGES[finding.cause].format(finding.type)}{quote}")
    print_notes(label, audit.notes)
    if left := sum(finding.needs_hiding for finding in audit.findings):
        print(f"{left:,} left to hide")
    elif not audit.mismatch:
        print(_NOTHING if audit.is_whole else _IN_PART)
    if audit.mismatch:
        print(f"The files don't belong together: {audit.mismatch}. {_ADVICE}")


def _as_object(audit: Audit, *, with_values: bool) -> dict[str, object]:
    keys = ["cause", "place", "type", *["value"] * with_values]
    return {
        "format": _FORMAT,
        "clean": audit.is_clean,
        "all_read": audit.is_whole,
        "mismatch": audit.mismatch,
        "findings": [{key: getattr(finding, key) for key in keys} for finding in audit.findings],
        "notes": list(map(asdict, audit.notes)),
    }
