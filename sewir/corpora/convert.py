"""Any corpus as CoNLL or CSV, with its own tag names."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from sewir.corpora.files import table_of
from sewir.corpora.json_formats import read_sentences
from sewir.corpora.labels import Entry, tags_of, tokenized_sentences
from sewir.corpora.readers import is_sensitivity, read_entries
from sewir.errors import InputError
from sewir.files import write_together
from sewir.tokenize.tokenizer import Tokenizer

_Document = list[Entry]


def convert(sources: Sequence[Path], target: Path, tokenizer: Tokenizer) -> int:
    """Gives the number of labels that were left out, since a token has only one tag."""
    ending = target.suffix.lower()
    if ending not in (".csv", ".conll"):
        raise InputError(f"{target}: the name must end in .csv or .conll")
    if of_sentences := list(filter(is_sensitivity, sources)):
        if ending != ".csv" or len(of_sentences) < len(sources):
            raise InputError(f"{of_sentences[0]} holds sensitive sentences, which go only into a CSV of their own")
        rows = (row for path in sources for row in read_sentences(path))
        cells = ((row.text, int(row.sensitive), ",".join(row.categories)) for row in rows)
        write_together({target: table_of(("text", "sensitive", "categories"), cells)})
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
    write_together({target: _csv(documents) if ending == ".csv" else _conll(documents)})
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
    return table_of(("document", "sentence", "token", "tag"), rows)


def _tagged_words(sentence: Entry) -> Iterator[tuple[str, str]]:
    words = (" ".join(sentence.text[start:end].split()) for start, end in sentence.tokens)
    return zip(words, tags_of(sentence), strict=True)
