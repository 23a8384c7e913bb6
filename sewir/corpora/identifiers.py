"""Readers for documents in which annotators marked what identifies a person."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from sewir.corpora import is_benchmark, read_entities
from sewir.corpora.files import format_suffix, read_text
from sewir.corpora.json_formats import benchmark_text, checked_span, read_benchmark, read_span, typed_mentions
from sewir.corpora.labels import Label
from sewir.errors import InputError

LEVELS = DIRECT, QUASI, EITHER, NO_MASK = "DIRECT", "QUASI", "MASK", "NO_MASK"

_INLINE = re.compile(r"\[([^\[\]|]+)\|(\w+)/(\w+)(!?)\]")
_BROKEN = re.compile(r"\[[^\[\]|]*\|[^\[\]]*\]")


class Mark(NamedTuple):
    """One annotator's judgment of a span: how far it identifies, and whether it is confidential."""

    start: int
    end: int
    level: str
    confidential: bool | None = None
    """None if the annotator did not judge confidentiality."""


class MarkedText(NamedTuple):
    """A document with its entity labels, its annotators' marks, and the name of the person to protect."""

    text: str
    labels: list[Label]
    markings: list[list[Mark]]
    """One list of marks for each annotator."""
    subject: str = ""

    @classmethod
    def from_labels(cls, text: str, labels: Iterable[Label]) -> "MarkedText":
        """Build a document from labels whose tags hold a type and a level, such as LOC/QUASI."""
        parts = [(label, label.tag.split("/")) for label in labels]
        marks = [Mark(label.start, label.end, level) for label, (_, level) in parts]
        return cls(text, [label._replace(tag=tag) for label, (tag, _) in parts], [marks])


def read_marked(path: Path) -> list[MarkedText]:
    """Read marked documents. Those of a corpus that labels only entities have no markings."""
    if is_benchmark(path):
        return read_benchmark(path, lambda document: _from_benchmark(document, str(path)))
    if format_suffix(path) == ".txt":
        return [_from_inline(document, path) for document in inline_documents(path)]
    return [MarkedText(text, labels, []) for text, labels in read_entities(path)]


def inline_documents(path: Path) -> list[str]:
    """Return the documents of a file in which three hyphens part them, without its lines of comment."""
    documents = re.split(r"(?m)^---[^\S\n]*$", re.sub(r"(?m)^#.*\n?", "", read_text(path)))
    return [document.strip() for document in documents if document.strip()]


def _from_benchmark(document: Any, where: str) -> MarkedText:
    text = benchmark_text(document)

    def mark(mention: dict[str, Any]) -> Mark:
        span = checked_span(mention["start_offset"], mention["end_offset"], text, where)
        if mention.get("span_text", text[slice(*span)]).split() != text[slice(*span)].split():
            raise ValueError(f"the span from {span[0]} to {span[1]} is not its `span_text`: count in code points")
        if (level := mention["identifier_type"]) not in LEVELS:
            raise ValueError(f"an identifier_type must be one of {', '.join(LEVELS)}")
        status = mention.get("confidential_status")
        return Mark(*span, level, status and status != "NOT_CONFIDENTIAL")

    annotations = [annotation["entity_mentions"] for annotation in document["annotations"].values()]
    is_marked = any("identifier_type" in mention for mentions in annotations for mention in mentions)
    markings = [list(map(mark, mentions)) for mentions in annotations] if is_marked else []
    labels = sorted(read_span(span, text, where) for span in typed_mentions(document) if "entity_type" in span)
    return MarkedText(text, labels, markings, str(document.get("task") or "").partition("person:")[2].strip())


def _from_inline(marked_up: str, path: Path) -> MarkedText:
    """Parse inline labels such as `[Jimma|LOC/QUASI]`. A `!` after the level marks a confidential span."""
    labels, marks, shift = [], [], 0
    for match in _INLINE.finditer(marked_up):
        words, tag, level, is_confidential = match.groups()
        if level not in LEVELS:
            raise InputError(f"{path}: {level} is none of {', '.join(LEVELS)}")
        span = match.start() - shift, match.start() - shift + len(words)
        labels.append(Label(*span, tag))
        marks.append(Mark(*span, level, bool(is_confidential)))
        shift += len(match[0]) - len(words)
    if _BROKEN.search(text := _INLINE.sub(r"\1", marked_up)):
        raise InputError(f"{path}: a label is not of the form [words|TYPE/LEVEL]")
    return MarkedText(text, labels, [marks])
