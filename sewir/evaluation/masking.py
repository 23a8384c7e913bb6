"""Scores for what a policy hides, on documents in the shape of the Text Anonymization Benchmark."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import starmap
from pathlib import Path
from typing import Any, NamedTuple

from sewir.anonymizer import Anonymizer
from sewir.corpora.identifiers import MarkedText, read_marked
from sewir.corpora.json_formats import checked_span, read_benchmark, text_of
from sewir.corpora.labels import Span
from sewir.errors import InputError
from sewir.evaluation.predictions import naming
from sewir.evaluation.scores import Scores, share, with_f1
from sewir.policy.assessment import Assessment
from sewir.structure.layout import Layout
from sewir.text.spans import SpanSet

_WORD = re.compile(r"\w+")
_DIRECT, _NO_MASK = "DIRECT", "NO_MASK"


class _Mention(NamedTuple):
    start: int
    end: int
    direct: bool
    entity: str


def score_masking(anonymizer: Anonymizer, path: Path) -> Scores:
    """Precision and recall by word, and the share of direct identifiers of which at most a title is left anywhere."""
    titles = {title for pack in anonymizer.pipeline.router.packs for title in pack.lexicon.genders}
    counts: Counter[str] = Counter()
    if not (documents := read_benchmark(path, _masked_document)):
        raise InputError(f"{path} holds no text")
    for number, (text, annotations) in enumerate(documents, 1):
        with naming(path, f"document {number}"):
            edits = anonymizer.anonymize(text).edits
        hidden = {offset for edit in edits for offset in range(edit.start, edit.end)}
        masked = [
            word.span() for word in _WORD.finditer("".join(c if n in hidden else " " for n, c in enumerate(text)))
        ]
        for mentions in annotations:
            wanted = {offset for mention in mentions for offset in range(mention.start, mention.end)}
            counts.update(masked=len(masked), rightly=sum(not wanted.isdisjoint(range(*span)) for span in masked))
            gone: dict[str, list[bool]] = defaultdict(list)
            for start, end, _, entity in mentions:
                words = (word for word in _WORD.finditer(text, start, end) if word[0].lower() not in titles)
                gone[entity] += [hidden.issuperset(range(*word.span())) for word in words]
            direct = {mention.entity for mention in mentions if mention.direct}
            counts.update(words=sum(map(len, gone.values())), gone=sum(map(sum, gone.values())))
            counts.update(direct=len(direct), direct_gone=sum(all(gone[entity]) for entity in direct))
    scores = with_f1(share(counts["rightly"], counts["masked"]), share(counts["gone"], counts["words"]))
    return scores | {"direct": share(counts["direct_gone"], counts["direct"])}


def _masked_document(document: Any) -> tuple[str, list[list[_Mention]]]:
    text = text_of(document)

    def read(mention: dict[str, Any]) -> _Mention:
        start, end = checked_span(mention["start_offset"], mention["end_offset"], text, "entity_mentions")
        return _Mention(start, end, mention["identifier_type"] == _DIRECT, str(mention.get("entity_id") or id(mention)))

    return text, [
        [read(mention) for mention in one["entity_mentions"] if mention["identifier_type"] != _NO_MASK]
        for one in document["annotations"].values()
    ]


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
