"""Scores for what a policy hides, on documents in the shape of the Text Anonymization Benchmark."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import starmap
from pathlib import Path
from typing import Any, NamedTuple

from sewir.anonymizer import Anonymizer
from sewir.corpora.identifiers import DIRECT, NO_MASK, MarkedText, read_marked
from sewir.corpora.json_formats import benchmark_text, checked_span, read_benchmark
from sewir.errors import InputError
from sewir.evaluation.predictions import locating_errors
from sewir.evaluation.scores import Scores, ratio, with_f1
from sewir.policy.assessment import Assessment
from sewir.structure.layout import Layout
from sewir.text.spans import Span, SpanSet

_WORD = re.compile(r"\w+")


class _Mention(NamedTuple):
    start: int
    end: int
    direct: bool
    entity: str


def score_masking(anonymizer: Anonymizer, path: Path) -> Scores:
    """Score the edits against every annotator.

    Precision and recall are by word. `direct` is the share of direct identifiers of which at most a title is left.
    """
    titles = {title for pack in anonymizer.pipeline.router.packs for title in pack.lexicon.genders}
    counts: Counter[str] = Counter()
    if not (documents := read_benchmark(path, _masked_document)):
        raise InputError(f"{path} holds no text")
    results = anonymizer.anonymize_many(text for text, _ in documents)
    for number, (text, annotations) in enumerate(documents, 1):
        with locating_errors(path, f"document {number}"):
            edits = next(results).edits
        hidden = {offset for edit in edits for offset in range(edit.start, edit.end)}
        masked = [
            word.span() for word in _WORD.finditer("".join(c if n in hidden else " " for n, c in enumerate(text)))
        ]
        for mentions in annotations:
            wanted = {offset for mention in mentions for offset in range(mention.start, mention.end)}
            counts.update(masked=len(masked), correct=sum(not wanted.isdisjoint(range(*span)) for span in masked))
            is_hidden: dict[str, list[bool]] = defaultdict(list)
            for start, end, _, entity in mentions:
                words = (word for word in _WORD.finditer(text, start, end) if word[0].lower() not in titles)
                is_hidden[entity] += [hidden.issuperset(range(*word.span())) for word in words]
            direct = {mention.entity for mention in mentions if mention.direct}
            counts.update(words=sum(map(len, is_hidden.values())), words_hidden=sum(map(sum, is_hidden.values())))
            counts.update(direct=len(direct), direct_hidden=sum(all(is_hidden[entity]) for entity in direct))
    scores = with_f1(ratio(counts["correct"], counts["masked"]), ratio(counts["words_hidden"], counts["words"]))
    return scores | {"direct": ratio(counts["direct_hidden"], counts["direct"])}


def _masked_document(document: Any) -> tuple[str, list[list[_Mention]]]:
    """Return a document's text, and for each annotator the mentions that are to be masked."""
    text = benchmark_text(document)

    def read(mention: dict[str, Any]) -> _Mention:
        start, end = checked_span(mention["start_offset"], mention["end_offset"], text, "entity_mentions")
        return _Mention(start, end, mention["identifier_type"] == DIRECT, str(mention.get("entity_id") or id(mention)))

    return text, [
        [read(mention) for mention in annotation["entity_mentions"] if mention["identifier_type"] != NO_MASK]
        for annotation in document["annotations"].values()
    ]


def score_confidential(anonymizer: Anonymizer, path: Path) -> Scores:
    """Score the spans that were found to be confidential, or return nothing if the file marks none."""
    texts = [text for text in read_marked(path) if is_judged(text)]
    if not any(mark.confidential for text in texts for marking in text.markings for mark in marking):
        return {}
    pipeline, found = anonymizer.pipeline, []
    for text in texts:
        [doc] = pipeline.run([Layout.of([text.text])], pipeline.given())
        confidential = Assessment(doc, pipeline.policy.sensitive_from).confidential
        found.append([doc.view.original_span(*span[:2]) for span in confidential])
    precision, recall = confidential_scores(zip(texts, found, strict=True))
    return {"confidential_precision": precision, "confidential_recall": recall}


def is_judged(text: MarkedText) -> bool:
    """Tell whether any annotator judged what is confidential in a document."""
    return any(mark.confidential is not None for marking in text.markings for mark in marking)


def confidential_scores(results: Iterable[tuple[MarkedText, list[Span]]]) -> tuple[float, float]:
    """Return precision and recall against each annotator who judged confidentiality. Spans that overlap agree."""
    correct: list[bool] = []
    caught: list[bool] = []
    for text, spans in results:
        for marking in (marks for marks in text.markings if any(mark.confidential is not None for mark in marks)):
            wanted = [(mark.start, mark.end) for mark in marking if mark.confidential]
            correct += starmap(SpanSet(wanted).touches, spans)
            caught += starmap(SpanSet(spans).touches, wanted)
    return ratio(sum(correct), len(correct)), ratio(sum(caught), len(caught))
