"""The errors themselves, as a file."""

import json
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path

from sewir.corpora.output import table_of
from sewir.evaluation.report import Mistake, Report

_COLUMNS = [field.name for field in fields(Mistake)]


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
