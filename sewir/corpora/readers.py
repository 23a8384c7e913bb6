"""Picks the reader by the file's ending."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from sewir.corpora.conll import read_conll
from sewir.corpora.files import ending_of, read_lines
from sewir.corpora.json_formats import holds_sentences, read_benchmark_entities, read_jsonl, read_jsonl_texts
from sewir.corpora.labels import Entry, LabelledText
from sewir.corpora.meaning_bank import read_meaning_bank
from sewir.errors import InputError

_JSON_LINES = (".jsonl", ".ndjson")
_READERS: dict[str, Callable[[Path], Iterable[Entry]]] = {
    ".conll": read_conll,
    ".json": read_benchmark_entities,
    ".xml": read_meaning_bank,
    **dict.fromkeys(_JSON_LINES, read_jsonl),
}


def is_benchmark(path: Path) -> bool:
    return ending_of(path) == ".json"


def is_sensitivity(path: Path) -> bool:
    return ending_of(path) in _JSON_LINES and holds_sentences(path)


def read_entries(path: Path) -> list[Entry]:
    """CoNLL goes by many endings, so it is the format of any other file."""
    if path.is_dir():
        return read_meaning_bank(path)
    if ending_of(path) == ".csv":
        raise InputError(f"{path}: expected entities or sensitive sentences as CoNLL, JSON, JSONL or XML, not as CSV")
    return list(_READERS.get(ending_of(path), read_conll)(path))


def read_entities(path: Path) -> list[LabelledText]:
    return [LabelledText(entry.text, entry.labels) for entry in read_entries(path)]


def read_raw(path: Path) -> Iterator[str]:
    """Lines of text from a plain or a labelled file, which may be compressed with xz."""
    if ending_of(path) in _JSON_LINES:
        yield from (line for text in read_jsonl_texts(path) for line in text.split("\n\n"))
    elif ending_of(path) in _READERS or path.is_dir():
        yield from (entry.text for entry in read_entries(path))
    else:
        yield from read_lines(path)
