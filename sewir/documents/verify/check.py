"""The last check on a written file of any format."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import BinaryIO

from sewir.documents.verify.black_boxes import blacked_out
from sewir.documents.verify.reader.extract import Extract
from sewir.documents.verify.reader.files import extracts_of
from sewir.documents.verify.survivors import _DISTINCTIVE, SurvivorSearch, spellings
from sewir.errors import DetectionError, InputError
from sewir.structure.layout import Segment
from sewir.text.keys import phrase_key
from sewir.text.phrases import PhraseMatcher
from sewir.text.router import Router
from sewir.text.spans import Span, SpanSet
from sewir.values import CONTACT_TYPES, PERSON, Note, Result


def check_file(
    stream: BinaryIO, suffix: str, hidden: SurvivorSearch, chosen: Sequence[Segment] | None = None
) -> list[Note]:
    """Raises `DetectionError` at a mention of what was hidden, and gives what is only worth a look.

    `chosen` has the written values of the JSON fields that a policy chose. The other fields stay on purpose.
    """
    unchosen: dict[str, None] = {}
    fields = (Extract(one.text, one.place) for one in chosen or ())
    try:
        for trace in hidden.traces(chain(fields, extracts_of(stream, suffix, "the written file"))):
            if chosen is None or trace.extract.register != "json":
                where = f" ({trace.extract.place})" if trace.extract.place else ""
                raise DetectionError(
                    f"a hidden {trace.edit.type} still stands in the written file{where}, so it was not kept: "
                    "remove it there, or release the text alone with --to txt"
                )
            unchosen[trace.edit.type] = None
    except InputError as error:
        raise DetectionError(f"{error}, so it was not kept") from None
    boxes = dict.fromkeys(one.place for one in blacked_out(stream, suffix) if not hidden.is_replacement(one.text))
    return [
        *(Note("", f"hidden {kind} in a field that was not chosen", "kept", check=True) for kind in unchosen),
        *(Note(place, "black text on black, which anyone can copy", "kept", check=True) for place in boxes),
    ]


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
