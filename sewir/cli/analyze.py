"""The command `sewir analyze`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from sewir.anonymizer import Anonymizer
from sewir.cli.messages import print_notes, print_unmatched
from sewir.cli.options import (
    STDIN,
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
    open_input,
    read_lists,
)
from sewir.cli.terminal import printable
from sewir.documents.formats.kinds import TEXT
from sewir.documents.release.releaser import Releaser
from sewir.link.given import ValueId
from sewir.structure.layout import Layout
from sewir.values import DATE_TIME, LOCATION, ORGANIZATION, PERSON, Analysis, Finding

_COLOURS = {PERSON: "red", LOCATION: "green", ORGANIZATION: "blue", DATE_TIME: "cyan"}


def analyze(
    source: Annotated[Path, typer.Argument(metavar="[INPUT | -]", help="A document, or - for standard input.")] = STDIN,
    as_json: Annotated[bool, typer.Option("--json", help="Print offsets and scores as JSON.")] = False,
    policy: PolicyOption = "default",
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
    """Show every entity and sensitive sentence, and why the policy hides it or not."""
    pipeline = Anonymizer(policy, None, language, tier, knowledge=knowledge, k=k, packs=packs or ()).pipeline
    lists, matched = read_lists(known, keep, subject, only), set[ValueId]()
    given = pipeline.given(*lists).watched(matched)
    with open_input(source) as opened:
        file = Releaser(pipeline).read(opened)
        layout = file.layout
    analysis = pipeline.analysis_of(pipeline.run_whole(layout, given, opened.label))
    print_notes(opened.label, [note for note in file.source.notes if note.check])
    print_unmatched(lists.known, lists.keep, matched, pipeline.router)
    if as_json:
        print(json.dumps(asdict(analysis) | ({} if file.kind is TEXT else _segments(layout)), ensure_ascii=False))
        return
    console = Console(soft_wrap=True)
    for line in _marked(printable(layout.text), analysis):
        console.print(line, end="")


def _segments(layout: Layout) -> dict[str, object]:
    """Return a file's text and segments, without which the offsets mean nothing."""
    places = [(part.place, part.is_shown, *layout.span(index)) for index, part in enumerate(layout.segments)]
    keys = "place", "shown", "start", "end"
    return {"text": layout.text, "segments": [dict(zip(keys, place, strict=True)) for place in places]}


def _note(finding: Finding) -> str:
    why = f"{finding.reason} ({finding.detail})" if finding.detail else finding.reason
    return f"⟦{finding.type} {finding.entity}⟧⟦{'goes' if finding.hidden else 'stays'}: {why}⟧"


def _marked(text: str, analysis: Analysis) -> list[Text]:
    """Return the text sentence by sentence, with the notes inside it, so that they show without colour too."""
    notes = [(span.end, 0, span.start, _note(span), _COLOURS.get(span.type, "magenta")) for span in analysis.findings]
    notes += [(span.end, 0, span.start, f"⟦check: {span.reason}⟧", "yellow") for span in analysis.flags]
    notes += [
        (span.end, 1, span.end, f" ⟦sensitive: {', '.join(span.categories)}⟧" * span.sensitive, "yellow")
        for span in analysis.sentences
    ]
    pieces, position = [Text()], 0
    for end, ends_sentence, start, note, colour in sorted(notes):
        start = max(start, position)
        pieces[-1].append(text[position:start]).append(text[start:end], f"bold {colour}").append(note, colour)
        pieces += [Text()] * ends_sentence
        position = end
    return [*pieces, Text(text[position:] + "\n" * (not text.endswith("\n")))]
