"""Matches the packs' legal cues in a document's normalized text."""

from collections.abc import Iterator
from functools import lru_cache

import regex

from sewir.packs.pack import Pack
from sewir.region import REGION
from sewir.text.doc import Doc
from sewir.text.spans import SpanSet
from sewir.tokenize.normalizer import Normalizer

ONLY = r"\A(?:{})*+\Z"
"""The template for a text that has nothing but cues."""
SENTENCE_END = regex.compile(rf"\p{{L}}{{3}} ?[{REGION.full_stops}]|\p{{Ll}}{{4}}\.\s")
"""The end of a sentence of prose, but not that of an abbreviation in a heading."""
WHOLE_WORD = r"(?<!\w)(?:{})(?!\w)"
"""The template for a cue that is no part of a longer word."""

_LONGEST_LINE = 200  # characters on each side


@lru_cache(maxsize=256)
def cue_pattern(pack: Pack, cues: tuple[str, ...], template: str = "{}") -> regex.Pattern[str]:
    """Compile a pack's cue expressions as alternatives inside a `template`, for normalized text."""
    source = "|".join(f"(?:{cue})" for cue in cues) or "(?!)"
    return regex.compile(template.format(Normalizer([pack.script]).expression(source)), regex.IGNORECASE)


def cue_spans(doc: Doc, kind: str) -> SpanSet:
    """Return where the legal cues of one kind stand in a document."""
    return SpanSet(match.span() for cues in _legal_cues(doc, kind, "{}") for match in cues.finditer(doc.text))


def has_cue(doc: Doc, kind: str, text: str, template: str = "{}") -> bool:
    """Tell whether a text has a legal cue of one kind, in any of a document's languages."""
    return any(cues.search(text) for cues in _legal_cues(doc, kind, template))


def end_of_sentence(doc: Doc, offset: int, reach: int) -> int:
    """Return where the first sentence of prose after an offset ends, or the end of the `reach`."""
    found = SENTENCE_END.search(doc.text, offset, offset + reach)
    return found.end() if found else offset + reach


def line_around(text: str, start: int, end: int) -> tuple[str, str]:
    """Return the rest of the line on each side of a span."""
    before, after = text[max(start - _LONGEST_LINE, 0) : start], text[end : end + _LONGEST_LINE]
    return before.rpartition("\n")[2], after.partition("\n")[0]


def _legal_cues(doc: Doc, kind: str, template: str) -> Iterator[regex.Pattern[str]]:
    lists = ((pack, getattr(pack.word_lists.legal, kind)) for pack in doc.packs)
    return (cue_pattern(pack, cues, template) for pack, cues in lists if cues)
