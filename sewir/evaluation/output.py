"""Reports as JSON, as a table on the terminal, and as a file of mistakes."""

import json
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from sewir.corpora.files import csv_bytes
from sewir.evaluation.scores import EvaluationReport, Mistake, format_scores, rounded

_COLUMNS = [field.name for field in fields(Mistake)]


def as_json_object(report: EvaluationReport) -> dict[str, object]:
    """Return a report's scores as `sewir evaluate --json` prints them."""
    scores: dict[str, object] = dict(rounded(report.headline | report.details))
    if not report.confusion:
        return scores
    types = {name: counts.row for name, counts in report.types.items()}
    return scores | {"types": types, "all": report.total.row, "errors": report.mistake_counts}


def print_details(report: EvaluationReport) -> None:
    """Print a table of the scores by type, the further scores, and the numbers of errors."""
    if not report.confusion:
        return
    measures = (Column(name, justify="right") for name in ("precision", "recall", "F1", "labelled", "found"))
    table = Table(Column("type", overflow="fold"), *measures, box=box.SIMPLE_HEAD)
    for number, (name, counts) in enumerate([*report.types.items(), ("all", report.total)]):
        cells = [*(f"{score:.3f}" for score in counts.scores.values()), f"{counts.labelled:,}", f"{counts.found:,}"]
        printable = "".join(filter(str.isprintable, name))
        table.add_row(Text(printable), *cells, style="bold" if number == len(report.types) else None)
    Console().print(table)
    if report.details:
        print(f"  {format_scores(report.details)}")
    errors = ", ".join(f"{count:,} {kind}" for kind, count in report.mistake_counts.items() if count)
    print(f"  errors: {errors or 'none'}\n")


def mistakes_file(reports: Iterable[tuple[Path, EvaluationReport]], target: Path) -> bytes:
    """Return the mistakes as CSV, or as TSV or JSON Lines if the target's name ends in .tsv or .jsonl."""
    header, suffix = ["file", *_COLUMNS], target.suffix.lower()
    rows = (
        [str(path), *(getattr(mistake, column) for column in _COLUMNS)]
        for path, report in reports
        for mistake in report.mistakes
    )
    if suffix == ".jsonl":
        lines = (json.dumps(dict(zip(header, row, strict=True)), ensure_ascii=False) + "\n" for row in rows)
        return "".join(lines).encode(errors="replace")
    return csv_bytes(header, rows, "\t" if suffix == ".tsv" else ",")
