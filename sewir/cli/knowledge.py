"""The command `sewir knowledge build`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from sewir.anonymizer import Anonymizer
from sewir.cli.options import LanguageOption, PacksOption
from sewir.files import refuse_overwriting
from sewir.knowledge.build import IndexBuilder
from sewir.knowledge.sources import read_source
from sewir.knowledge.sources.registers import RegisterReader


def build(
    sources: Annotated[
        list[Path],
        typer.Argument(metavar="SOURCE...", help="Tables of persons, TSV triples, N-Triples, or texts as JSON Lines."),
    ],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="INDEX", help="The file to write.")],
    name_columns: Annotated[
        list[str] | None, typer.Option("--name-column", help="The header of the names; once for each part of them.")
    ] = None,
    month_first: Annotated[bool, typer.Option("--month-first", help="Read 07/12/1988 as 12 July.")] = False,
    language: LanguageOption = "auto",
    packs: PacksOption = None,
) -> None:
    """Index what is known about persons. The index is as confidential as its sources."""
    refuse_overwriting(sources, [output])
    anonymizer = Anonymizer(language=language, packs=packs or ())
    router = anonymizer.pipeline.router

    def entities(text: str) -> list[str]:
        return [text[found.start : found.end] for found in anonymizer.analyze(text).findings]

    builder, registers = IndexBuilder(router, entities, month_first), RegisterReader(router, name_columns or ())
    readings = [read_source(source, registers, {pack.code for pack in router.packs}) for source in sources]
    for source, (kind, records, warning) in zip(sources, readings, strict=True):
        print(f"{source}: {builder.add(records, source):,} persons, read as {kind}", file=sys.stderr)
        if warning:
            print(f"Warning: {source}: {warning}", file=sys.stderr)
    for note, number in (
        ("Rows left out as sums, or for having no name or nothing else", registers.left_out),
        ("Warning: cells whose values were lost as ??? or ###, and can't be hidden", registers.lost),
        ("Namesakes counted as further persons (one person's rows need one ID, or k is too high)", builder.namesakes),
        ("Namesakes joined across sources by their order alone", builder.guesses),
    ):
        if number:
            print(f"{note}: {number:,}", file=sys.stderr)
    builder.write(output)
    print(f"{output}: {builder.persons:,} persons. Keep it as confidential as its sources.", file=sys.stderr)
