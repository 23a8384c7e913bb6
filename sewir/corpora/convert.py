"""Conversion of any corpus to CoNLL or CSV, keeping its own tag names."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from sewir.corpora import is_sensitivity, read_entries
from sewir.corpora.files import csv_bytes
from sewir.corpora.json_formats import read_sentences
from sewir.corpora.labels import CorpusEntry, iob_tags, tokenized_sentences
from sewir.errors import InputError
from sewir.files import write_together
from sewir.tokenize.tokenizer import Tokenizer

_Document = list[CorpusEntry]


def convert(sources: Sequence[Path], target: Path, tokenizer: Tokenizer) -> int:
    """Write corpora to one file. Return how many labels were left out because a token can have only one tag."""
    suffix = target.suffix.lower()
    if suffix not in (".csv", ".conll"):
        raise InputError(f"{target}: the name must end in .csv or .conll")
    if sensitivity_files := list(filter(is_sensitivity, sources)):
        if suffix != ".csv" or len(sensitivity_files) < len(sources):
            raise InputError(f"{sensitivity_files[0]} holds sensitive sentences, which go only into a CSV of their own")
        rows = (row for path in sources for row in read_sentences(path))
        cells = ((row.text, int(row.sensitive), ",".join(row.categories)) for row in rows)
        write_together({target: csv_bytes(("text", "sensitive", "categories"), cells)})
        return 0
    documents: list[_Document] = []
    left_out = 0
    for path in sources:
        entries = read_entries(path)
        sentences = [sentence for entry in entries for sentence in tokenized_sentences(entry, tokenizer)]
        if not sentences:
            raise InputError(f"{path} holds no text")
        left_out += sum(len(entry.labels) for entry in entries) - sum(len(entry.labels) for entry in sentences)
        documents += [list(group) for _, group in groupby(sentences, key=attrgetter("document"))]
    write_together({target: _csv(documents) if suffix == ".csv" else _conll(documents)})
    return left_out


def _conll(documents: list[_Document]) -> bytes:
    opening = "-DOCSTART-\tO\n\n" if any(len(document) > 1 for document in documents) else ""
    lines = []
    for document in documents:
        lines.append(opening)
        for sentence in document:
            lines += [*(f"{word}\t{tag}\n" for word, tag in _tagged_words(sentence)), "\n"]
    return "".join(lines).encode(errors="replace")


def _csv(documents: Iterable[_Document]) -> bytes:
    sentences = ((number, sentence) for number, document in enumerate(documents, 1) for sentence in document)
    rows = (
        (document, number, word, tag)
        for number, (document, sentence) in enumerate(sentences, 1)
        for word, tag in _tagged_words(sentence)
    )
    return csv_bytes(("document", "sentence", "token", "tag"), rows)


def _tagged_words(sentence: CorpusEntry) -> Iterator[tuple[str, str]]:
    words = (" ".join(sentence.text[start:end].split()) for start, end in sentence.tokens)
    return zip(words, iob_tags(sentence), strict=True)
