"""Texts about persons, as JSON Lines."""

import json
from collections.abc import Iterator
from pathlib import Path

from sewir.errors import InputError
from sewir.knowledge.sources.lines import lines_of
from sewir.knowledge.sources.records import Record


def read_texts(path: Path) -> Iterator[Record]:
    for number, line in enumerate(lines_of(path), 1):
        if not line.strip():
            continue
        try:
            entry = json.loads(line)
        except (ValueError, RecursionError):
            entry = None
        match entry:
            case {"name": str(name), "text": str(text)} if name.strip():
                yield Record(number, name.strip(), [name], text=text)
            case _:
                raise InputError(f'{path}, line {number}: expected one object a line: {{"name": "...", "text": "..."}}')
