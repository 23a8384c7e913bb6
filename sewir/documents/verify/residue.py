"""Searches a result's own text for what it has hidden elsewhere."""

from bisect import bisect_right
from collections.abc import Callable, Iterable

from sewir.documents.verify.hidden import spellings
from sewir.errors import DetectionError
from sewir.text.phrases import PhraseMatcher, phrase_key
from sewir.text.router import Router
from sewir.text.spans import Span, SpanSet
from sewir.values import CONTACT_TYPES, PERSON, Result

_DISTINCTIVE = 7  # characters; a shorter value, like a name of one word, may rightly recur as something else


def check_text(
    original: str, result: Result, left: Iterable[Span], router: Router, place: Callable[[int], str]
) -> None:
    """`left` has the spans of the original that stay on purpose, and `place` names one of its offsets."""
    hidden, titles = {}, {title for pack in router.packs for title in pack.lexicon.telling_titles}
    for words, edit in spellings(original, result.edits, router):
        is_full_name = (
            edit.type == PERSON and sum(word.lower() not in titles for word in words if word[0].isalnum()) > 1
        )
        if len(key := phrase_key(words)) >= _DISTINCTIVE and (edit.type in CONTACT_TYPES or is_full_name):
            hidden[key] = edit.type

    def moved(offset: int) -> int:
        index = bisect_right(result.edits, offset, key=lambda edit: edit.end) - 1
        return offset if index < 0 else offset - result.edits[index].end + result.edits[index].output_end

    if not hidden:
        return
    allowed = SpanSet(
        [*((moved(a), moved(b)) for a, b in left), *((e.output_start, e.output_end) for e in result.edits)]
    )
    document = router.route(result.text, refuse=False)
    for found in PhraseMatcher(hidden).find(document):
        start, end = document.view.original_span(found.start, found.end)
        if not allowed.touches(start, end):
            last = bisect_right(result.edits, start, key=lambda edit: edit.output_end) - 1
            where = place(start if last < 0 else start - result.edits[last].output_end + result.edits[last].end)
            raise DetectionError(f"a hidden {found.value} still stands in {where}, so the result was not kept")
