"""Scores for the identifier network: its entities, and the spans that count as confidential."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import starmap
from pathlib import Path

from sewir.anonymizer import Anonymizer
from sewir.corpora.identifiers import MarkedText, read_marked
from sewir.corpora.labels import Entry, Span
from sewir.corpora.tags import touched
from sewir.detect.profile import read_identifiers
from sewir.detect.tagger import tagged_runs
from sewir.evaluation.comparison import Comparison, Run
from sewir.evaluation.lenience import Lenience, without_end_marks
from sewir.evaluation.measures import Scores, share
from sewir.evaluation.pipeline import naming
from sewir.policy.assessment import Assessment
from sewir.structure.layout import Layout
from sewir.text.spans import SpanSet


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


def score_confidential(anonymizer: Anonymizer, path: Path) -> Scores:
    """Empty for a file that marks nothing as confidential."""
    texts = [text for text in read_marked(path) if is_judged(text)]
    if not any(mark.confidential for text in texts for marking in text.markings for mark in marking):
        return {}
    cases = (
        Assessment(
            anonymizer.pipeline.run([Layout.of([text.text])], anonymizer.pipeline.given())[0],
            anonymizer.pipeline.policy.sensitive_from,
        )
        for text in texts
    )
    found = ([case.doc.view.original_span(*span[:2]) for span in case.confidential] for case in cases)
    precision, recall = confidential_scores(zip(texts, found, strict=True))
    return {"confidential_precision": precision, "confidential_recall": recall}


def is_judged(text: MarkedText) -> bool:
    return any(mark.confidential is not None for marking in text.markings for mark in marking)


def confidential_scores(results: Iterable[tuple[MarkedText, list[Span]]]) -> tuple[float, float]:
    """Precision and recall against each annotator who was asked. Spans that overlap agree."""
    right: list[bool] = []
    caught: list[bool] = []
    for text, spans in results:
        for marking in (marks for marks in text.markings if any(mark.confidential is not None for mark in marks)):
            wanted = [(mark.start, mark.end) for mark in marking if mark.confidential]
            right += starmap(SpanSet(wanted).touches, spans)
            caught += starmap(SpanSet(spans).touches, wanted)
    return share(sum(right), len(right)), share(sum(caught), len(caught))
