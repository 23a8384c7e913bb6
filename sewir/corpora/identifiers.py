"""Documents in which someone marked what identifies a person."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from sewir.corpora.files import ending_of, read_text
from sewir.corpora.json_formats import checked_span, read_benchmark, read_span, text_of, typed_mentions
from sewir.corpora.labels import Label
from sewir.corpora.readers import is_benchmark, read_entities
from sewir.errors import InputError

LEVELS = DIRECT, QUASI, EITHER, NO_MASK = "DIRECT", "QUASI", "MASK", "NO_MASK"

_INLINE = re.compile(r"\[([^\[\]|]+)\|(\w+)/(\w+)(!?)\]")
_BROKEN = re.compile(r"\[[^\[\]|]*\|[^\[\]]*\]")


class Mark(NamedTuple):
    start: int
    end: int
    level: str
    confidential: bool | None = None
    """None where nobody was asked."""


class MarkedText(NamedTuple):
    text: str
    labels: list[Label]
    markings: list[list[Mark]]
    """Each annotator's."""
    subject: str = ""

    @classmethod
    def of(cls, text: str, labels: Iterable[Label]) -> "MarkedText":
        """From labels with tags such as LOC/QUASI."""
        parts = [(label, label.tag.split("/")) for label in labels]
        marks = [Mark(label.start, label.end, level) for label, (_, level) in parts]
        return cls(text, [label._replace(tag=tag) for label, (tag, _) in parts], [marks])


def read_marked(path: Path) -> list[MarkedText]:
    """A corpus of entities alone has no markings."""
    if is_benchmark(path):
        return read_benchmark(path, lambda document: _of_benchmark(document, str(path)))
    if ending_of(path) == ".txt":
        documents = re.split(r"(?m)^---[^\S\n]*$", re.sub(r"(?m)^#.*\n?", "", read_text(path)))
        return [_of_inline(document.strip(), path) for document in documents if document.strip()]
    return [MarkedText(text, labels, []) for text, labels in read_entities(path)]


def _of_benchmark(document: Any, where: str) -> MarkedText:
    text = text_of(document)

    def mark(mention: dict[str, Any]) -> Mark:
        span = checked_span(mention["start_offset"], mention["end_offset"], text, where)
        if mention.get("span_text", text[slice(*span)]).split() != text[slice(*span)].split():
            raise ValueError(f"the span from {span[0]} to {span[1]} is not its `span_text`: count in code points")
        if (level := mention["identifier_type"]) not in LEVELS:
            raise ValueError(f"an identifier_type must be one of {', '.join(LEVELS)}")
        status = mention.get("confidential_status")
        return Mark(*span, level, status and status != "NOT_CONFIDENTIAL")

    annotations = [one["entity_mentions"] for one in document["annotations"].values()]
    is_marked = any("identifier_type" in mention for mentions in annotations for mention in mentions)
    markings = [list(map(mark, mentions)) for mentions in annotations] if is_marked else []
    labels = sorted(read_span(one, text, where) for one in typed_mentions(document) if "entity_type" in one)
    return MarkedText(text, labels, markings, str(document.get("task") or "").partition("person:")[2].strip())


def _of_inline(marked_up: str, path: Path) -> MarkedText:
    """As in [Jimma|LOC/QUASI]. A ! after the level marks a confidential span."""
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
