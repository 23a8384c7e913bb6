"""Predictions to compare with a corpus's labels: by the whole pipeline, the identifier network or the tagger."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, islice, pairwise
from pathlib import Path

from sewir.anonymizer import Anonymizer
from sewir.corpora.labels import (
    OUTSIDE,
    CorpusEntry,
    labels_from_tags,
    split_text,
    tokenized_sentences,
    tokens_touching,
)
from sewir.detect.entities import tagged_runs
from sewir.detect.profile import score_identifiers
from sewir.errors import InputError
from sewir.evaluation.entities import Comparison, TokenSpan
from sewir.models.batch import Line
from sewir.packs.pack import Pack
from sewir.structure.layout import Layout
from sewir.text.router import Router
from sewir.tokenize.normalizer import View
from sewir.values import PERSON

_TOKEN = re.compile(r"\S+")

_BATCH_LINES = 256


def compare_pipeline(
    anonymizer: Anonymizer, entries: Sequence[CorpusEntry], type_of: Mapping[str, str], path: Path
) -> Iterator[Comparison]:
    """Compare each entry's labels with the findings of the whole pipeline. `type_of` maps tags to types."""
    tokenizer = anonymizer.pipeline.router.tokenizer
    trimmer = _SpanTrimmer(anonymizer.pipeline.router)
    analyses = anonymizer.analyze_many(entry.text for entry in entries)
    for entry in entries:
        with locating_errors(path, entry.place):
            analysis = next(analyses)
        if entry.tokens:  # the corpus's own, but with a slashed abbreviation in one piece
            tokens = [token.span() for token in _TOKEN.finditer(entry.text)]
        else:
            tokens, _ = split_text(entry.text, tokenizer)
        words = [entry.text[start:end] for start, end in tokens]
        labels = [(start, end, type_of[tag], None) for start, end, tag, _ in entry.labels]
        findings = [(found.start, found.end, found.type, found.score) for found in analysis.findings]
        labelled, found = (
            trimmer.trim(
                [(tokens_touching(tokens, start, end), kind, score) for start, end, kind, score in spans],
                words,
                end_marks=not entry.tokens,
            )
            for spans in (labels, findings)
        )
        yield Comparison(entry, analysis.language, tokens, labelled, found)


@contextmanager
def locating_errors(path: Path, place: str) -> Iterator[None]:
    """Put the file and the place in front of the message of any InputError."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{path}, {place}: {error}") from None


def compare_entity_model(
    anonymizer: Anonymizer, entries: Iterable[CorpusEntry], type_of: Mapping[str, str], path: Path
) -> Iterator[Comparison]:
    """Compare labels with the identifier network's entities, on whole documents and without patterns or rules."""
    trimmer = _SpanTrimmer(anonymizer.pipeline.router)
    for entry in entries:
        with locating_errors(path, entry.place):
            [doc] = anonymizer.pipeline.detect([Layout.of([entry.text])])
        words = doc.tokens.words
        tokens = list(map(doc.view.original_span, doc.tokens.starts, doc.tokens.ends))
        [runs] = tagged_runs([doc], score_identifiers([doc], [()])[0], lambda kind: 0.5)
        labels = [(tokens_touching(tokens, start, end), type_of[tag], None) for start, end, tag, _ in entry.labels]
        labelled = trimmer.trim(labels, words, end_marks=True)
        found = trimmer.trim([(run.tokens, run.type, run.score) for run in runs], words, end_marks=True)
        yield Comparison(entry, doc.packs[0].code, tokens, labelled, found)


def compare_tagger(
    router: Router, tier: str, entries: Iterable[CorpusEntry], type_of: Mapping[str, str]
) -> Iterator[Comparison]:
    """Compare labels with the tagger's best sequence of tags: no patterns, no name rules and no trimming."""
    sentences = [sentence for entry in entries for sentence in tokenized_sentences(entry, router.tokenizer)]
    for first in range(0, len(sentences), _BATCH_LINES):
        batch = sentences[first : first + _BATCH_LINES]
        documents = router.route_batch([Layout.of([sentence.text]) for sentence in batch], refuse=False)
        tags: dict[int, list[str]] = {}
        for pack in dict.fromkeys(document.packs[0] for document in documents):
            own = [n for n, document in enumerate(documents) if document.packs[0] is pack]
            words = {n: _words(batch[n], documents[n].view) for n in own}
            tagged = _tag(pack, tier, [_line(batch[n], words[n]) for n in own])
            tags |= {n: _token_tags(word_tags, words[n]) for n, word_tags in zip(own, tagged, strict=True)}
        for n, sentence in enumerate(batch):
            tokens = sentence.tokens
            labelled = [
                TokenSpan(tokens_touching(tokens, start, end), type_of[tag]) for start, end, tag, _ in sentence.labels
            ]
            found = [
                TokenSpan(tokens_touching(tokens, start, end), tag)
                for start, end, tag, _ in labels_from_tags(tokens, tags[n])
            ]
            yield Comparison(sentence, documents[n].packs[0].code, tokens, labelled, dict.fromkeys(found))


def _tag(pack: Pack, tier: str, lines: Sequence[Line]) -> list[list[str]]:
    networks = pack.networks_for(tier)
    names = [OUTSIDE, *(f"{prefix}-{kind}" for kind in networks.manifest.types for prefix in "BI")]
    return [[names[tag] for tag in tags] for tags in networks.tag_sequences(lines)]


def _words(sentence: CorpusEntry, view: View) -> list[list[str]]:
    """Return the normalized words of each token, since a corpus may have New York as one.

    A token that is normalized to nothing, such as ፡, stays as it is written.
    """
    return [
        view.text[view.offset(start) : view.offset(end)].split() or sentence.text[start:end].split()
        for start, end in sentence.tokens
    ]


def _line(sentence: CorpusEntry, words: Sequence[Sequence[str]]) -> Line:
    gaps = ["", *(sentence.text[end:start] for (_, end), (start, _) in pairwise(sentence.tokens))]
    breaks = [
        n == 0 and ("\n" in gap or "\t" in gap) for gap, own in zip(gaps, words, strict=True) for n in range(len(own))
    ]
    return Line(list(chain.from_iterable(words)), breaks)


def _token_tags(tags: Iterable[str], words: Sequence[Sequence[str]]) -> list[str]:
    """Give each token the first entity tag among those of its words."""
    remaining = iter(tags)
    groups = [list(islice(remaining, len(own))) for own in words]
    return [next((tag for tag in group if tag != OUTSIDE), OUTSIDE) for group in groups]


class _SpanTrimmer:
    """Takes off what may stand inside or outside a span without that being an error.

    Some corpora label a title or a detached prefix with its word, as in "Dr. Almaz" and "በ 1990". Where a corpus has
    no tokens of its own, nothing says whether the stop in "Ltd." belongs to the word.
    """

    def __init__(self, router: Router) -> None:
        lexicons = [pack.lexicon for pack in router.packs]
        self._normalize = router.tokenizer.normalizer.letters
        self._prefixes = {prefix for lexicon in lexicons for prefix in lexicon.bare_prefixes}
        self._before_names = self._prefixes.union(*(lexicon.titles_and_ranks for lexicon in lexicons), [""])

    def trim(
        self, spans: Iterable[tuple[range, str, float | None]], words: Sequence[str], *, end_marks: bool
    ) -> dict[TokenSpan, float | None]:
        """Return the trimmed spans with their scores. With `end_marks`, punctuation at either end goes too."""
        trimmed = {}
        for tokens, kind, score in spans:
            if end_marks and (inner := [index for index in tokens if any(map(str.isalnum, words[index]))]):
                tokens = range(inner[0], inner[-1] + 1)
            lead_ins = self._before_names if kind == PERSON else self._prefixes
            while tokens and self._normalize(words[tokens[0]]).lower().rstrip(".") in lead_ins:
                tokens = tokens[1:]
            if tokens:
                trimmed[TokenSpan(tokens, kind)] = score
        return trimmed
