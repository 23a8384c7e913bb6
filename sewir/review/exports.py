"""Exports a review's decisions: values for `known` and `keep`, and labelled text for `sewir train --from`."""

import json
from bisect import bisect_left
from collections.abc import Iterator

from sewir.review.review import Review
from sewir.text.spans import Span, SpanSet

_LINE_ENDS = {ord(mark): f"\\u{ord(mark):04x}" for mark in "\x85\u2028\u2029"}


def listed_values(review: Review, *, hidden: bool) -> list[str]:
    """Return the longest mention of each entity that the reviewer chose to hide, or to keep."""
    state, text = review.state, review.draft.layout.text

    def values(is_hidden: bool, entities: set[int]) -> Iterator[str]:
        for entity in sorted(entities & state.entities.keys()):
            if mentions := [mention for mention in state.entities[entity] if mention.hidden == is_hidden]:
                yield " ".join(max((text[mention.start : mention.end] for mention in mentions), key=len).split())

    # A list can't tell two persons of one name apart, and hiding matters more than keeping.
    hidden_values = set() if hidden else set(values(True, set(state.entities)))
    return [value for value in dict.fromkeys(values(hidden, state.checked)) if value not in hidden_values]


def training_lines(review: Review) -> Iterator[str]:
    """Yield one line of JSON for each sentence. A kept entity keeps its label unless the reviewer called it wrong."""
    labels = [finding for finding in review.state.findings if finding.entity not in review.state.wrong]
    starts, text = [label.start for label in labels], review.draft.layout.text
    # A box says that something is there, but not what.
    unknown = SpanSet(review.state.blacked_out())
    for start, end in _sentences(review):
        if not unknown.touches(start, end):
            own = labels[bisect_left(starts, start) : bisect_left(starts, end)]
            spans = [
                {"start": mention.start - start, "end": mention.end - start, "label": mention.type} for mention in own
            ]
            yield json.dumps({"text": text[start:end], "spans": spans}, ensure_ascii=False).translate(_LINE_ENDS) + "\n"


def _sentences(review: Review) -> Iterator[Span]:
    """Return the spans of the visible sentences in the main language. None ends inside a finding."""
    layout = review.draft.layout
    document = review.anonymizer.pipeline.router.route(layout.text, refuse=False)
    spans = [
        document.view.original_span(*document.span(tokens))
        for tokens, pack in zip(document.sentences, document.sentence_packs, strict=True)
        if pack.code == review.draft.language
    ]
    shown = SpanSet(span for span in spans if layout.segments[layout.index_at(span[0])].is_shown)
    found = [
        (finding.start, finding.end) for finding in review.state.findings if shown.touches(finding.start, finding.end)
    ]
    return iter(SpanSet([*shown, *found]))
