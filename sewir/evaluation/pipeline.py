"""Compares labels with what the whole pipeline finds."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from sewir.anonymizer import Anonymizer
from sewir.corpora.labels import Entry, Span
from sewir.corpora.sentences import cut
from sewir.corpora.tags import touched
from sewir.errors import InputError
from sewir.evaluation.comparison import Comparison, Run
from sewir.evaluation.lenience import Lenience, without_end_marks

_TOKEN = re.compile(r"\S+")


def compare_pipeline(
    anonymizer: Anonymizer, entries: Iterable[Entry], type_of: Mapping[str, str], path: Path
) -> Iterator[Comparison]:
    tokenizer = anonymizer.pipeline.router.tokenizer
    lenience = Lenience(anonymizer.pipeline.router.packs, tokenizer.normalizer)
    for entry in entries:
        with naming(path, entry.place):
            analysis = anonymizer.analyze(entry.text)
        tokens = _whole_words(entry.text) if entry.tokens else cut(entry.text, tokenizer)[0]
        words = [entry.text[start:end] for start, end in tokens]
        labels = [(start, end, type_of[tag], None) for start, end, tag, _ in entry.labels]
        findings = [(one.start, one.end, one.type, one.score) for one in analysis.findings]
        labelled: dict[Run, float | None] = {}
        found: dict[Run, float | None] = {}
        for spans, runs in ((labels, labelled), (findings, found)):
            for start, end, kind, score in spans:
                inside = touched(tokens, start, end)
                if inside := lenience.narrow(inside if entry.tokens else without_end_marks(inside, words), kind, words):
                    runs[Run(inside, kind)] = score
        yield Comparison(entry, analysis.language, tokens, labelled, found)


def _whole_words(text: str) -> list[Span]:
    """A corpus's own tokens, but with ዶ/ር in one piece."""
    return [token.span() for token in _TOKEN.finditer(text)]


@contextmanager
def naming(path: Path, place: str) -> Iterator[None]:
    """Says which text was refused."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{path}, {place}: {error}") from None
