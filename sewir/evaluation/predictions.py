"""Compares labels with what the whole pipeline finds."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, islice, pairwise
from pathlib import Path

from sewir.anonymizer import Anonymizer
from sewir.corpora.labels import OUTSIDE, Entry, Span, cut, labels_of, tokenized_sentences, touched
from sewir.detect.entities import tagged_runs
from sewir.detect.profile import read_identifiers
from sewir.errors import InputError
from sewir.evaluation.entities import Comparison, Run
from sewir.models.features import Line
from sewir.packs.pack import Pack
from sewir.structure.layout import Layout
from sewir.text.router import Router
from sewir.tokenize.normalizer import Normalizer, View
from sewir.values import PERSON

_TOKEN = re.compile(r"\S+")

_LINES_AT_ONCE = 256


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


def compare_entity_model(
    anonymizer: Anonymizer, entries: Iterable[Entry], type_of: Mapping[str, str], path: Path
) -> Iterator[Comparison]:
    """It reads whole documents, and no pattern or rule corrects it. Titles and end marks don't count."""
    lenience = Lenience(anonymizer.pipeline.router.packs, anonymizer.pipeline.router.tokenizer.normalizer)
    for entry in entries:
        with naming(path, entry.place):
            [doc] = anonymizer.pipeline.detect([Layout.of([entry.text])])
        words = doc.tokens.words
        tokens = list(map(doc.view.original_span, doc.tokens.starts, doc.tokens.ends))
        runs = tagged_runs(doc, read_identifiers(doc, ())[0], lambda kind: 0.5)
        labelled, found = (
            {
                Run(inner, kind): score
                for inside, kind, score in spans
                if (inner := lenience.narrow(without_end_marks(inside, words), kind, words))
            }
            for spans in (
                [(touched(tokens, start, end), type_of[tag], None) for start, end, tag, _ in entry.labels],
                [(run.tokens, run.type, run.score) for run in runs],
            )
        )
        yield Comparison(entry, doc.packs[0].code, tokens, labelled, found)


def compare_tagger(
    router: Router, tier: str, entries: Iterable[Entry], type_of: Mapping[str, str]
) -> Iterator[Comparison]:
    sentences = [sentence for entry in entries for sentence in tokenized_sentences(entry, router.tokenizer)]
    for first in range(0, len(sentences), _LINES_AT_ONCE):
        batch = sentences[first : first + _LINES_AT_ONCE]
        documents = [router.route(sentence.text, refuse=False) for sentence in batch]
        tags: dict[int, list[str]] = {}
        for pack in dict.fromkeys(document.packs[0] for document in documents):
            own = [n for n, document in enumerate(documents) if document.packs[0] is pack]
            words = {n: _words(batch[n], documents[n].view) for n in own}
            of_words = _tag(pack, tier, [_line(batch[n], words[n]) for n in own])
            tags |= {n: _of_tokens(one, words[n]) for n, one in zip(own, of_words, strict=True)}
        for n, sentence in enumerate(batch):
            tokens = sentence.tokens
            labelled = [Run(touched(tokens, start, end), type_of[tag]) for start, end, tag, _ in sentence.labels]
            found = [Run(touched(tokens, start, end), tag) for start, end, tag, _ in labels_of(tokens, tags[n])]
            yield Comparison(sentence, documents[n].packs[0].code, tokens, labelled, dict.fromkeys(found))


def _tag(pack: Pack, tier: str, lines: Sequence[Line]) -> list[list[str]]:
    networks = pack.networks_for(tier)
    names = [OUTSIDE, *(f"{prefix}-{kind}" for kind in networks.manifest.types for prefix in "BI")]
    return [[names[tag] for tag in tags] for tags in networks.tag_sequences(lines)]


def _words(sentence: Entry, view: View) -> list[list[str]]:
    """Each token's: New York may be one token. One that folds to nothing, such as ፡, stays as it is written."""
    return [
        view.text[view.offset(start) : view.offset(end)].split() or sentence.text[start:end].split()
        for start, end in sentence.tokens
    ]


def _line(sentence: Entry, words: Sequence[Sequence[str]]) -> Line:
    gaps = ["", *(sentence.text[end:start] for (_, end), (start, _) in pairwise(sentence.tokens))]
    breaks = [
        n == 0 and ("\n" in gap or "\t" in gap) for gap, own in zip(gaps, words, strict=True) for n in range(len(own))
    ]
    return Line(list(chain.from_iterable(words)), breaks)


def _of_tokens(tags: Iterable[str], words: Sequence[Sequence[str]]) -> list[str]:
    """A token takes the first entity among its words."""
    remaining = iter(tags)
    shares = [list(islice(remaining, len(own))) for own in words]
    return [next((tag for tag in share if tag != OUTSIDE), OUTSIDE) for share in shares]


class Lenience:
    """Some corpora label a title or a detached prefix with its word, as in "Dr. Almaz" and "በ 1990"."""

    def __init__(self, packs: Iterable[Pack], normalizer: Normalizer) -> None:
        lexicons = [pack.lexicon for pack in packs]
        self._folder = normalizer
        self._prefixes = {prefix for lexicon in lexicons for prefix in lexicon.bare_prefixes}
        self._before_names = self._prefixes.union(*(lexicon.titles_and_ranks for lexicon in lexicons), [""])

    def narrow(self, tokens: range, kind: str, words: Sequence[str]) -> range:
        lead_ins = self._before_names if kind == PERSON else self._prefixes
        while tokens and self._folder.letters(words[tokens[0]]).lower().rstrip(".") in lead_ins:
            tokens = tokens[1:]
        return tokens


def without_end_marks(tokens: range, words: Sequence[str]) -> range:
    """Where a corpus has no tokens of its own, nothing says whether the stop in "Ltd." belongs to the word."""
    inner = [index for index in tokens if any(map(str.isalnum, words[index]))]
    return range(inner[0], inner[-1] + 1) if inner else tokens
