"""Readers for raw text and labelled corpora."""

import csv
import json
import lzma
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from sewir.errors import InputError
from sewir.formats.text import decode

_Document = TypeVar("_Document")


class Label(NamedTuple):
    start: int
    end: int
    tag: str
    exact: bool = True
    """Whether it leaves clitics out, which a label for whole tokens can't."""


class LabelledText(NamedTuple):
    text: str
    labels: list[Label]


class LabelledSentence(NamedTuple):
    text: str
    sensitive: bool
    categories: tuple[str, ...]

    @classmethod
    def of(cls, text: str, categories: str) -> "LabelledSentence":
        """From categories with commas between them, or `-` for none."""
        return cls(text, False, ()) if categories == "-" else cls(text, True, tuple(categories.split(",")))


def find_files(folder: Path, patterns: Iterable[str]) -> list[Path]:
    paths = []
    for pattern in patterns:
        if not (found := sorted(folder.glob(pattern))):
            raise InputError(f"{folder} has no file {pattern}")
        paths += found
    return paths


def read_lines(path: Path) -> list[str]:
    try:
        data = path.read_bytes()
        text = decode(lzma.decompress(data) if path.suffix == ".xz" else data, str(path)).text
    except (OSError, lzma.LZMAError) as error:
        raise InputError(f"{path} can't be read: {error}") from None
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def read_raw(path: Path) -> Iterator[str]:
    """Lines of text from a plain or a labelled file, which may be compressed with xz."""
    if ".jsonl" in path.suffixes:
        yield from (line for (text,) in _records(path, "text") for line in text.split("\n\n"))
    elif path.suffix in (".conll", ".json"):
        yield from (item.text for item in read_entities(path))
    else:
        yield from read_lines(path)


def read_entities(path: Path) -> list[LabelledText]:
    return read_benchmark(path, _by_fullest_annotator) if path.suffix == ".json" else list(_read_conll(path))


def read_benchmark(path: Path, read_document: Callable[[Any], _Document]) -> list[_Document]:
    """Documents in the shape of the Text Anonymization Benchmark."""
    try:
        return [read_document(document) for document in json.loads("\n".join(read_lines(path)))]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is not in the Text Anonymization Benchmark's shape: {error!r}") from None


def read_sentences(path: Path) -> list[LabelledSentence]:
    rows = _records(path, "text", "sensitive", "categories")
    return [LabelledSentence(text, bool(sensitive), tuple(categories)) for text, sensitive, categories in rows]


def read_names(path: Path) -> list[str]:
    """The `name` column of a table with tabs."""
    table = csv.DictReader(read_lines(path), delimiter="\t", quoting=csv.QUOTE_NONE)
    if "name" not in (table.fieldnames or ()):
        raise InputError(f"{path}, line 1: there is no column `name`")
    return [row["name"] for row in table if row["name"]]


def _records(path: Path, *keys: str) -> Iterator[list[Any]]:
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            try:
                record = json.loads(line)
                yield [record[key] for key in keys]
            except (ValueError, KeyError, TypeError):
                raise InputError(f"{path}, line {number}: expected a JSON object with {', '.join(keys)}") from None


def _read_conll(path: Path) -> Iterator[LabelledText]:
    text = ""
    labels: list[Label] = []
    for number, line in enumerate([*read_lines(path), ""], 1):
        if not line.strip() or line.startswith("-DOCSTART-"):
            if text:
                yield LabelledText(text.rstrip(), labels)
            text, labels = "", []
            continue
        word, tab, tag = line.rstrip().rpartition("\t")
        if not tab or not (tag == "O" or tag[:2] in ("B-", "I-")):
            raise InputError(f"{path}, line {number}: expected a token, a tab and a tag such as O, B-PER or I-PER")
        start, end = len(text), len(text) + len(word)
        if tag[0] == "I" and labels and labels[-1].end >= start - 1 and labels[-1].tag == tag[2:]:
            start = labels.pop().start
        if tag != "O":
            labels.append(Label(start, end, tag[2:], exact=False))
        text += word if len(word) > 1 and word.endswith("/") else f"{word} "  # some corpora cut ዶ/ር in two


def _by_fullest_annotator(document: Any) -> LabelledText:
    annotations = (annotation["entity_mentions"] for annotation in document["annotations"].values())
    mentions: list[Any] = document.get("ner_mentions") or max(annotations, key=len, default=[])
    labels = sorted(Label(m["start_offset"], m["end_offset"], m["entity_type"]) for m in mentions)
    return LabelledText(document["text"], labels)
