"""Readers for raw text and labelled corpora, chosen by a file's suffix."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from sewir.corpora.conll import read_conll
from sewir.corpora.files import find_files, format_suffix, read_lines, read_names
from sewir.corpora.json_formats import (
    has_sensitivity_labels,
    read_benchmark_entities,
    read_jsonl,
    read_jsonl_texts,
    read_sentences,
)
from sewir.corpora.labels import CorpusEntry, Label, LabelledSentence, LabelledText
from sewir.corpora.meaning_bank import read_meaning_bank
from sewir.errors import InputError

__all__ = [
    "Label",
    "LabelledSentence",
    "LabelledText",
    "find_files",
    "read_entities",
    "read_lines",
    "read_names",
    "read_raw",
    "read_sentences",
]

_JSON_LINES = (".jsonl", ".ndjson")
_READERS: dict[str, Callable[[Path], Iterable[CorpusEntry]]] = {
    ".conll": read_conll,
    ".json": read_benchmark_entities,
    ".xml": read_meaning_bank,
    **dict.fromkeys(_JSON_LINES, read_jsonl),
}


def is_benchmark(path: Path) -> bool:
    """Tell whether a file is read as the Text Anonymization Benchmark's JSON."""
    return format_suffix(path) == ".json"


def is_sensitivity(path: Path) -> bool:
    """Tell whether a file holds sensitive sentences."""
    return format_suffix(path) in _JSON_LINES and has_sensitivity_labels(path)


def read_entries(path: Path) -> list[CorpusEntry]:
    """Read a corpus of entities with its tokens and positions. An unknown suffix means CoNLL, which has many."""
    if path.is_dir():
        return read_meaning_bank(path)
    if format_suffix(path) == ".csv":
        raise InputError(f"{path}: expected entities or sensitive sentences as CoNLL, JSON, JSONL or XML, not as CSV")
    return list(_READERS.get(format_suffix(path), read_conll)(path))


def read_entities(path: Path) -> list[LabelledText]:
    """Read the texts and labels of a corpus of entities, in any supported format."""
    return [LabelledText(entry.text, entry.labels) for entry in read_entries(path)]


def read_raw(path: Path) -> Iterator[str]:
    """Yield the lines of a plain file, or the texts of a labelled one."""
    if format_suffix(path) in _JSON_LINES:
        yield from (line for text in read_jsonl_texts(path) for line in text.split("\n\n"))
    elif format_suffix(path) in _READERS or path.is_dir():
        yield from (entry.text for entry in read_entries(path))
    else:
        yield from read_lines(path)
