"""JSON Lines: sensitive sentences, texts with spans, or tokens with tags."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from sewir.corpora.files import read_lines, read_text
from sewir.corpora.labels import Entry, Label, LabelledSentence, Span, entry_of
from sewir.errors import InputError

_SPANS = ("spans", "entities", "ents", "labels", "label")
_WORDS = ("tokens", "words")
_TAGS = ("ner_tags", "tags", "ner", "labels")

_Document = TypeVar("_Document")

_STARTS = ("start", "start_offset", "start_char", "start_position", "begin")
_ENDS = ("end", "end_offset", "end_char", "end_position")
_LABELS = ("label", "type", "entity_type", "entity_group", "tag", "labels")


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


def read_benchmark(path: Path, read_document: Callable[[Any], _Document]) -> list[_Document]:
    text = read_text(path)
    try:
        if not isinstance(documents := json.loads(text), list):
            raise TypeError("expected a list of documents")
        return [read_document(document) for document in documents]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        cause = f"there is no {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is not in the Text Anonymization Benchmark's shape: {cause}") from None


def read_benchmark_entities(path: Path) -> Iterator[Entry]:
    for number, (text, mentions) in enumerate(read_benchmark(path, _by_fullest_annotator), 1):
        labels = sorted(read_span(mention, text, f"{path}, document {number}") for mention in mentions)
        yield Entry(text, labels, f"document {number}", number)


def names_types(path: Path) -> bool:
    """A file that only says what to mask may leave the types out."""
    documents = read_benchmark(path, _by_fullest_annotator)
    return any("entity_type" in mention for _, mentions in documents for mention in mentions)


def text_of(document: Any) -> str:
    if not isinstance(text := document["text"], str):
        raise TypeError("`text` must be a string")
    return text


def typed_mentions(document: Any) -> list[dict[str, Any]]:
    """Those of the fullest annotator."""
    annotations = (annotation["entity_mentions"] for annotation in document["annotations"].values())
    mentions: list[Any] = document.get("ner_mentions") or max(annotations, key=len, default=[])
    keys = ("start_offset", "end_offset", "entity_type")
    return [{key: value for key, value in mention.items() if key in keys} for mention in mentions]


def _by_fullest_annotator(document: Any) -> tuple[str, list[dict[str, Any]]]:
    return text_of(document), typed_mentions(document)


def first_of(record: Mapping[str, Any], keys: Iterable[str]) -> Any:
    return next((record[key] for key in keys if record.get(key) is not None), None)


def read_span(span: object, text: str, where: str) -> Label:
    """From an object, or from a list of start, end and label."""
    parts = [first_of(span, keys) for keys in (_STARTS, _ENDS, _LABELS)] if isinstance(span, dict) else span
    match parts:
        case [start, end, str(tag) | [str(tag)]] if tag.strip():
            label = Label(*checked_span(start, end, text, where), tag.strip())
        case _:
            raise InputError(f"{where}: expected each span to have start, end and label or type")
    quoted = span.get("text") if isinstance(span, dict) else None
    if isinstance(quoted, str) and quoted.split() != text[label.start : label.end].split():
        raise InputError(f"{where}: the span from {start} to {end} is not its `text`: count offsets in code points")
    return label


def checked_span(start: object, end: object, text: str, where: str) -> Span:
    if not (isinstance(start, int | float) and isinstance(end, int | float)) or start % 1 or end % 1:
        raise InputError(f"{where}: a span's start and end must be whole numbers")
    if not 0 <= start <= end <= len(text):
        raise InputError(f"{where}: a text of {len(text)} characters has no span from {start} to {end}")
    if start == end:
        raise InputError(f"{where}: the span from {start} to {end} is empty: its end must lie after its last character")
    return int(start), int(end)
