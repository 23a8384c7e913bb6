"""What a review teaches: values for `known` and `keep`, and labelled text for `sewir train --from`."""

import json
from bisect import bisect_left
from collections.abc import Iterator

from sewir.review.review import Review
from sewir.text.spans import Span, SpanSet


def listed(review: Review, *, hidden: bool) -> list[str]:
    """The longest mention of each entity that the reviewer chose to hide, or to keep."""
    state, text = review.state, review.draft.layout.text

    def values(is_hidden: bool, entities: set[int]) -> Iterator[str]:
        for entity in sorted(entities & state.entities.keys()):
            if mentions := [one for one in state.entities[entity] if one.hidden == is_hidden]:
                yield " ".join(max((text[one.start : one.end] for one in mentions), key=len).split())

    # A list can't tell two persons of one name apart, and the one who goes counts for more.
    going = set() if hidden else set(values(True, set(state.entities)))
    return [value for value in dict.fromkeys(values(hidden, state.checked)) if value not in going]


def training_lines(review: Review) -> Iterator[str]:
    """JSON Lines, a sentence each. An entity that stays keeps its label unless it was called wrong."""
    labels = [one for one in review.state.findings if one.entity not in review.state.wrong]
    starts, text = [one.start for one in labels], review.draft.layout.text
    # A box says that something is there, but not what.
    unknown = SpanSet(review.state.blacked_out())
    for start, end in _sentences(review):
        if not unknown.touches(start, end):
            own = labels[bisect_left(starts, start) : bisect_left(starts, end)]
            spans = [{"start": one.start - start, "end": one.end - start, "label": one.type} for one in own]
            yield json.dumps({"text": text[start:end], "spans": spans}, ensure_ascii=False).translate(_LINE_ENDS) + "\n"


_LINE_ENDS = {ord(mark): f"\\u{ord(mark):04x}" for mark in "\x85\u2028\u2029"}


def _sentences(review: Review) -> Iterator[Span]:
    """Those in the main language that a reader sees. None ends inside a finding."""
    layout = review.draft.layout
    document = review.anonymizer.pipeline.router.route(layout.text, refuse=False)
    spans = [
        document.view.original_span(*document.span(tokens))
        for tokens, pack in zip(document.sentences, document.sentence_packs, strict=True)
        if pack.code == review.draft.language
    ]
    shown = SpanSet(span for span in spans if layout.segments[layout.index_at(span[0])].is_shown)
    found = [(one.start, one.end) for one in review.state.findings if shown.touches(one.start, one.end)]
    return iter(SpanSet([*shown, *found]))
