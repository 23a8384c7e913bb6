"""A report for people and for programs."""

import json
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from sewir.corpora.files import table_of
from sewir.evaluation.scores import Mistake, Report, listed, rounded

_COLUMNS = [field.name for field in fields(Mistake)]


def as_object(report: Report) -> dict[str, object]:
    scores: dict[str, object] = dict(rounded(report.headline | report.details))
    if not report.confusion:
        return scores
    types = {name: tally.row for name, tally in report.types.items()}
    return scores | {"types": types, "all": report.total.row, "errors": report.mistake_counts}


def print_details(report: Report) -> None:
    if not report.confusion:
        return
    measures = (Column(name, justify="right") for name in ("precision", "recall", "F1", "labelled", "found"))
    table = Table(Column("type", overflow="fold"), *measures, box=box.SIMPLE_HEAD)
    for number, (name, tally) in enumerate([*report.types.items(), ("all", report.total)]):
        cells = [*(f"{score:.3f}" for score in tally.scores.values()), f"{tally.labelled:,}", f"{tally.found:,}"]
        printable = "".join(filter(str.isprintable, name))
        table.add_row(Text(printable), *cells, style="bold" if number == len(report.types) else None)
    Console().print(table)
    if report.details:
        print(f"  {listed(report.details)}")
    errors = ", ".join(f"{count:,} {kind}" for kind, count in report.mistake_counts.items() if count)
    print(f"  errors: {errors or 'none'}\n")


def mistakes_file(reports: Iterable[tuple[Path, Report]], target: Path) -> bytes:
    """CSV, unless the name ends in .tsv or .jsonl."""
    header, ending = ["file", *_COLUMNS], target.suffix.lower()
    rows = (
        [str(path), *(getattr(mistake, column) for column in _COLUMNS)]
        for path, report in reports
        for mistake in report.mistakes
    )
    if ending == ".jsonl":
        lines = (json.dumps(dict(zip(header, row, strict=True)), ensure_ascii=False) + "\n" for row in rows)
        return "".join(lines).encode(errors="replace")
    return table_of(header, rows, "\t" if ending == ".tsv" else ",")
