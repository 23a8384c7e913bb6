"""A pack's cue phrases, as expressions for the folded text."""

from collections.abc import Iterator
from functools import lru_cache

import regex

from sewir.packs.pack import Pack
from sewir.text.doc import Doc
from sewir.text.spans import Span
from sewir.tokenize.normalizer import Normalizer


def cue_spans(doc: Doc, kind: str) -> Iterator[Span]:
    return (match.span() for cues in _legal(doc, kind, "{}") for match in cues.finditer(doc.text))


def has_cue(doc: Doc, kind: str, text: str, shape: str = "{}") -> bool:
    return any(cues.search(text) for cues in _legal(doc, kind, shape))


def _legal(doc: Doc, kind: str, shape: str) -> Iterator[regex.Pattern[str]]:
    return (any_of(pack, getattr(pack.word_lists.legal, kind), shape) for pack in doc.packs)


@lru_cache(maxsize=256)
def any_of(pack: Pack, sources: tuple[str, ...], shape: str = "{}") -> regex.Pattern[str]:
    """`shape` is an expression around them."""
    source = "|".join(f"(?:{source})" for source in sources) or "(?!)"
    return regex.compile(shape.format(Normalizer([pack.script]).expression(source)), regex.IGNORECASE)
