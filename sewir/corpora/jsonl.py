"""JSON Lines: sensitive sentences, texts with spans, or tokens with tags."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sewir.corpora.files import read_lines
from sewir.corpora.labels import Entry, LabelledSentence
from sewir.corpora.spans import first_of, read_span
from sewir.corpora.tags import entry_of
from sewir.errors import InputError

_SPANS = ("spans", "entities", "ents", "labels", "label")
_WORDS = ("tokens", "words")
_TAGS = ("ner_tags", "tags", "ner", "labels")


def holds_sentences(path: Path) -> bool:
    return next(("sensitive" in record for _, record in _records(path)), False)


def read_sentences(path: Path) -> list[LabelledSentence]:
    return list(sentences_by_line(path).values())


def sentences_by_line(path: Path) -> dict[int, LabelledSentence]:
    sentences = {}
    for number, record in _records(path):
        match record:
            case {"text": str(text), "sensitive": 0 | 1 as sensitive, "categories": names} if _are_strings(names):
                categories = tuple(name.strip().lower() for name in names)
                sentences[number] = LabelledSentence(text, bool(sensitive), categories, str(record.get("source", "")))
            case _:
                raise InputError(
                    f"{path}, line {number}: expected a JSON object with text, sensitive (true or false) and "
                    "categories (a list)"
                )
    return sentences


def read_jsonl_texts(path: Path) -> Iterator[str]:
    for number, record in _records(path):
        yield text if isinstance(text := record.get("text"), str) else _entry(record, path, number).text


def read_jsonl(path: Path) -> Iterator[Entry]:
    return (_entry(record, path, number) for number, record in _records(path))


def _entry(record: dict[str, Any], path: Path, number: int) -> Entry:
    place = f"line {number}"
    where = f"{path}, {place}"
    text, spans = record.get("text"), first_of(record, _SPANS)
    words, tags = first_of(record, _WORDS), first_of(record, _TAGS)
    if _are_strings(words) and _are_strings(tags):
        if len(words) != len(tags):
            raise InputError(f"{where}: there are {len(words)} tokens and {len(tags)} tags")
        if not all(tag.strip() and not tag.isdigit() for tag in tags):
            raise InputError(f"{where}: expected tags such as O, B-PER or I-PER")
        pairs = [(word.strip(), tag.strip()) for word, tag in zip(words, tags, strict=True) if word.strip()]
        return entry_of([word for word, _ in pairs], [tag for _, tag in pairs], place, number)
    if isinstance(text, str) and isinstance(spans, list):
        return Entry(text, sorted(read_span(span, text, where) for span in spans), place, number)
    if isinstance(tags, list) and any(isinstance(tag, int) for tag in tags):
        raise InputError(f"{where}: the tags are numbers: write their names, such as O, B-PER or I-PER")
    raise InputError(f"{where}: expected entities, as `text` with `spans` or as `tokens` with `tags`")


def _records(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                raise InputError(f"{path}, line {number}: expected a JSON object, all on one line")
            yield number, record


def _are_strings(values: object) -> bool:
    return isinstance(values, list) and all(isinstance(value, str) for value in values)
