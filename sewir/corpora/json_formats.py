"""Readers for JSON Lines, and for JSON in the shape of the Text Anonymization Benchmark.

A line holds a sensitive sentence, a text with spans, or tokens with tags. The parts of a span are accepted under the
names that the common labelling tools give them.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from sewir.corpora.files import read_lines, read_text
from sewir.corpora.labels import CorpusEntry, Label, LabelledSentence, entry_from_tags
from sewir.errors import InputError
from sewir.text.spans import Span

_SPANS = ("spans", "entities", "ents", "labels", "label")
_WORDS = ("tokens", "words")
_TAGS = ("ner_tags", "tags", "ner", "labels")

_Document = TypeVar("_Document")

_STARTS = ("start", "start_offset", "start_char", "start_position", "begin")
_ENDS = ("end", "end_offset", "end_char", "end_position")
_LABELS = ("label", "type", "entity_type", "entity_group", "tag", "labels")


def has_sensitivity_labels(path: Path) -> bool:
    """Tell whether a JSON Lines file holds sensitive sentences rather than entities."""
    return next(("sensitive" in record for _, record in _records(path)), False)


def read_sentences(path: Path) -> list[LabelledSentence]:
    """Read a JSON Lines file of sensitive sentences."""
    return list(sentences_by_line(path).values())


def sentences_by_line(path: Path) -> dict[int, LabelledSentence]:
    """Read sensitive sentences, keyed by line number."""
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
    """Yield the text of each record, labelled or not."""
    for number, record in _records(path):
        yield text if isinstance(text := record.get("text"), str) else _entry(record, path, number).text


def read_jsonl(path: Path) -> Iterator[CorpusEntry]:
    """Read a JSON Lines file of entities."""
    return (_entry(record, path, number) for number, record in _records(path))


def _entry(record: dict[str, Any], path: Path, number: int) -> CorpusEntry:
    place = f"line {number}"
    where = f"{path}, {place}"
    text, spans = record.get("text"), _first_present(record, _SPANS)
    words, tags = _first_present(record, _WORDS), _first_present(record, _TAGS)
    if _are_strings(words) and _are_strings(tags):
        if len(words) != len(tags):
            raise InputError(f"{where}: there are {len(words)} tokens and {len(tags)} tags")
        if not all(tag.strip() and not tag.isdigit() for tag in tags):
            raise InputError(f"{where}: expected tags such as O, B-PER or I-PER")
        pairs = [(word.strip(), tag.strip()) for word, tag in zip(words, tags, strict=True) if word.strip()]
        return entry_from_tags([word for word, _ in pairs], [tag for _, tag in pairs], place, number)
    if isinstance(text, str) and isinstance(spans, list):
        return CorpusEntry(text, sorted(read_span(span, text, where) for span in spans), place, number)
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
    """Parse each document of a benchmark file with `read_document`, and report a wrong shape as an InputError."""
    text = read_text(path)
    try:
        if not isinstance(documents := json.loads(text), list):
            raise TypeError("expected a list of documents")
        return [read_document(document) for document in documents]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        cause = f"there is no {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is not in the Text Anonymization Benchmark's shape: {cause}") from None


def read_benchmark_entities(path: Path) -> Iterator[CorpusEntry]:
    """Read the entities of a benchmark file."""
    for number, (text, mentions) in enumerate(read_benchmark(path, _text_and_mentions), 1):
        labels = sorted(read_span(mention, text, f"{path}, document {number}") for mention in mentions)
        yield CorpusEntry(text, labels, f"document {number}", number)


def has_entity_types(path: Path) -> bool:
    """Tell whether a benchmark file has entity types. One that only says what to mask may leave them out."""
    documents = read_benchmark(path, _text_and_mentions)
    return any("entity_type" in mention for _, mentions in documents for mention in mentions)


def benchmark_text(document: Any) -> str:
    """Return the text of a benchmark document."""
    if not isinstance(text := document["text"], str):
        raise TypeError("`text` must be a string")
    return text


def typed_mentions(document: Any) -> list[dict[str, Any]]:
    """Return a document's `ner_mentions`, or else the mentions of the annotator who has the most."""
    annotations = (annotation["entity_mentions"] for annotation in document["annotations"].values())
    mentions: list[Any] = document.get("ner_mentions") or max(annotations, key=len, default=[])
    keys = ("start_offset", "end_offset", "entity_type")
    return [{key: value for key, value in mention.items() if key in keys} for mention in mentions]


def _text_and_mentions(document: Any) -> tuple[str, list[dict[str, Any]]]:
    return benchmark_text(document), typed_mentions(document)


def _first_present(record: Mapping[str, Any], keys: Iterable[str]) -> Any:
    return next((record[key] for key in keys if record.get(key) is not None), None)


def read_span(span: object, text: str, where: str) -> Label:
    """Read a label from an object, or from a list of start, end and tag. Errors begin with `where`."""
    parts = [_first_present(span, keys) for keys in (_STARTS, _ENDS, _LABELS)] if isinstance(span, dict) else span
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
    """Return the offsets as integers if they are a non-empty span of the text, and raise an InputError if not."""
    if not (isinstance(start, int | float) and isinstance(end, int | float)) or start % 1 or end % 1:
        raise InputError(f"{where}: a span's start and end must be whole numbers")
    if not 0 <= start <= end <= len(text):
        raise InputError(f"{where}: a text of {len(text)} characters has no span from {start} to {end}")
    if start == end:
        raise InputError(f"{where}: the span from {start} to {end} is empty: its end must lie after its last character")
    return int(start), int(end)
