"""sewir analyze"""

import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from sewir.anonymizer import Anonymizer
from sewir.cli.messages import tell_notes, tell_unmatched
from sewir.cli.options import (
    STDIN,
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
    read_values,
)
from sewir.documents.formats.kinds import TEXT
from sewir.documents.release.releaser import Releaser
from sewir.link.given import ValueId
from sewir.structure.layout import Layout
from sewir.values import DATE_TIME, LOCATION, ORGANIZATION, PERSON, Analysis, Finding

_COLOURS = {PERSON: "red", LOCATION: "green", ORGANIZATION: "blue", DATE_TIME: "cyan"}
_TERMINAL_CODES = re.compile(r"[\x1b\x80-\x9f]")


def analyze(
    source: Annotated[Path, typer.Argument(metavar="[INPUT | -]", help="A document, or - for standard input.")] = STDIN,
    as_json: Annotated[bool, typer.Option("--json", help="Print offsets and scores as JSON.")] = False,
    policy: PolicyOption = "default",
    language: LanguageOption = "auto",
    tier: TierOption = "fast",
    known: KnownOption = None,
    keep: KeepOption = None,
    subject: SubjectOption = None,
    knowledge: KnowledgeOption = None,
    k: KOption = None,
    packs: PacksOption = None,
) -> None:
    """Show every entity and sensitive sentence, and why the policy hides it or not."""
    anonymizer = Anonymizer(policy, None, language, tier, knowledge=knowledge, k=k, packs=packs or ())
    lists, matched = (read_values(known or ()), read_values(keep or ())), set[ValueId]()
    given = anonymizer.pipeline.given(*lists, subject).watched(matched)
    with opened(Releaser(anonymizer.pipeline), source) as file:
        layout = Layout(file.source.segments)
    text, analysis = layout.text, anonymizer.pipeline.analysis_of(*anonymizer.pipeline.run([layout], given))
    tell_notes(name_of(source), [note for note in file.source.notes if note.check])
    tell_unmatched(*lists, matched, anonymizer.pipeline.router)
    if as_json:
        print(json.dumps(asdict(analysis) | ({} if file.kind is TEXT else _segments(layout)), ensure_ascii=False))
        return
    console = Console(soft_wrap=True)
    for line in _marked(_TERMINAL_CODES.sub("\ufffd", text), analysis):
        console.print(line, end="")


def _segments(layout: Layout) -> dict[str, object]:
    """The offsets mean nothing without the text that they count in."""
    places = [(one.place, one.is_shown, *layout.span(index)) for index, one in enumerate(layout.segments)]
    keys = "place", "shown", "start", "end"
    return {"text": layout.text, "segments": [dict(zip(keys, place, strict=True)) for place in places]}


def _note(finding: Finding) -> str:
    return f"⟦{finding.type} {finding.entity}⟧⟦{'goes' if finding.hidden else 'stays'}: {finding.reason}⟧"


def _marked(text: str, analysis: Analysis) -> list[Text]:
    """Sentence by sentence. The notes stand in the text, so that they survive where there is no colour."""
    notes = [(one.end, 0, one.start, _note(one), _COLOURS.get(one.type, "magenta")) for one in analysis.findings]
    notes += [(one.end, 0, one.start, f"⟦check: {one.reason}⟧", "yellow") for one in analysis.flags]
    notes += [
        (one.end, 1, one.end, f" ⟦sensitive: {', '.join(one.categories)}⟧" * one.sensitive, "yellow")
        for one in analysis.sentences
    ]
    pieces, position = [Text()], 0
    for end, ends_sentence, start, note, colour in sorted(notes):
        start = max(start, position)
        pieces[-1].append(text[position:start]).append(text[start:end], f"bold {colour}").append(note, colour)
        pieces += [Text()] * ends_sentence
        position = end
    return [*pieces, Text(text[position:] + "\n" * (not text.endswith("\n")))]
