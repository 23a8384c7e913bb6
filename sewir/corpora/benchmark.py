"""JSON in the shape of the Text Anonymization Benchmark."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from sewir.corpora.files import read_text
from sewir.corpora.labels import Entry
from sewir.corpora.spans import read_span
from sewir.errors import InputError

_Document = TypeVar("_Document")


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
